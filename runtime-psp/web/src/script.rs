//! What the browser gives a script: the page's storage, its console and a clock.
#![expect(unsafe_code, reason = "imports can only be declared as unsafe")]

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;

use vxcook_core::{Bundle, Guest};
use vxcook_script::{Host, Script};

use crate::arguments::{Global, arguments, text};
use crate::page::{self, Topic, answer};

/// An edited script, until the next tick takes it up.
static EDITED: Global<Option<Bundle>> = Global(RefCell::new(None));

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// If there is such a save, it gives its text as an argument.
    safe fn load_save(name: *const u8, name_len: usize) -> bool;
    safe fn store_save(name: *const u8, name_len: usize, text: *const u8, len: usize) -> bool;
    safe fn seconds() -> u32;
}

struct Browser {
    save_name: String,
}

/// The guest that plays a bundle.
pub fn start(bundle: Vec<u8>, map: Option<&str>) -> Result<Box<dyn Guest>, String> {
    let bundle = Bundle::parse(bundle)?;
    let save_name = bundle.save_name().into();
    let host = Box::new(Browser { save_name });
    Ok(Box::new(Script::new(bundle, map.map(String::from), host)))
}

/// Takes an edited bundle. `vxcook web` knows a player that runs scripts by this name.
#[unsafe(no_mangle)]
extern "C" fn swap_script() -> bool {
    let [bundle] = arguments();
    answer(Bundle::parse(bundle).map(|bundle| *EDITED.0.borrow_mut() = Some(bundle)))
}

impl Host for Browser {
    fn load(&mut self) -> Result<Option<String>, String> {
        let found = load_save(self.save_name.as_ptr(), self.save_name.len());
        Ok(found.then(arguments).map(|[save]| text(&save)))
    }

    fn save(&mut self, text: &str) -> Result<(), String> {
        let name = &self.save_name;
        match store_save(name.as_ptr(), name.len(), text.as_ptr(), text.len()) {
            true => Ok(()),
            false => Err("the browser's storage is full or turned off".into()),
        }
    }

    fn print(&mut self, line: &str) {
        page::tell(Topic::Console, line);
    }

    fn stopped(&mut self, why: &str) {
        page::tell(Topic::ScriptError, why);
    }

    fn newer_bundle(&mut self) -> Option<Bundle> {
        EDITED.0.take()
    }

    fn seconds(&self) -> u32 {
        seconds()
    }
}
