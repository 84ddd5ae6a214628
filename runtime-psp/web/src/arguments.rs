//! Bytes and text on their way in from the page.
#![expect(unsafe_code, reason = "an export keeps its name, and shares its state")]

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::RefCell;

static ARGUMENTS: Global<Vec<Vec<u8>>> = Global(RefCell::new(Vec::new()));

/// State that lasts from one of the page's calls to the next.
pub struct Global<T>(pub RefCell<T>);

// SAFETY: the module's memory is not shared, so it has one thread.
unsafe impl<T> Sync for Global<T> {}

/// Makes room for the next argument, for the page to fill.
#[unsafe(no_mangle)]
extern "C" fn argument(len: usize) -> *mut u8 {
    let mut bytes = vec![0; len];
    let start = bytes.as_mut_ptr();
    ARGUMENTS.0.borrow_mut().push(bytes);
    start
}

/// All that the page has given since the last time.
pub fn arguments<const N: usize>() -> [Vec<u8>; N] {
    let given = ARGUMENTS.0.take().try_into().ok();
    given.expect("the page gives each call its arguments")
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
