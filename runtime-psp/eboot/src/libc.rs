//! The C functions that QuickJS needs, and that neither the compiler nor the `psp` crate has.
//!
//! Each keeps its namesake's contract, and libc/libc.h declares them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ffi::{CStr, VaList, c_char, c_int, c_long, c_void};
use core::ptr::null;

/// The script's `Date` never shows this clock.
#[unsafe(no_mangle)]
extern "C" fn gettimeofday(time: &mut [u64; 2], _: *mut c_void) -> c_int {
    *time = [0; 2];
    0
}

#[unsafe(no_mangle)]
extern "C" fn localtime_r(_: *const i64, offset: &mut c_long) -> *mut c_long {
    *offset = 0;
    offset
}

#[unsafe(no_mangle)]
extern "C" fn abort() -> ! {
    panic!("QuickJS gave up")
}

// These are QuickJS's defaults, which are linked but never called: its memory comes from Rust.
core::arch::global_asm!(
    ".text",
    ".global malloc, calloc, realloc, free",
    "malloc: calloc: realloc: free: j abort",
    "nop"
);

/// Only the main thread runs the script, so this need not be atomic.
#[unsafe(no_mangle)]
extern "C" fn __atomic_fetch_add_8(counter: &mut u64, more: u64, _: c_int) -> u64 {
    core::mem::replace(counter, counter.wrapping_add(more))
}

#[unsafe(no_mangle)]
extern "C" fn lrint(value: f64) -> c_long {
    libm::rint(value) as c_long
}

#[unsafe(no_mangle)]
extern "C" fn scalbn(value: f64, exponent: c_int) -> f64 {
    libm::scalbn(value, exponent)
}

#[unsafe(no_mangle)]
extern "C" fn frexp(value: f64, exponent: &mut c_int) -> f64 {
    let fraction;
    (fraction, *exponent) = libm::frexp(value);
    fraction
}

/// # Safety
/// The text ends in a zero, which the result leaves out.
unsafe fn bytes<'a>(text: *const c_char) -> &'a [u8] {
    // SAFETY: the caller says so.
    unsafe { CStr::from_ptr(text) }.to_bytes()
}

fn pointer(text: *const c_char, place: Option<usize>) -> *const c_char {
    place.map_or(null(), |place| text.wrapping_add(place))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn memchr(start: *const c_char, byte: c_int, len: usize) -> *const c_char {
    // SAFETY: C's callers pass that many bytes.
    let found = (0..len).find(|&at| unsafe { *start.add(at) } == byte as c_char);
    pointer(start, found)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strchr(text: *const c_char, byte: c_int) -> *const c_char {
    // SAFETY: C's callers pass a string, and its zero counts here.
    unsafe { memchr(text, byte, bytes(text).len() + 1) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strrchr(text: *const c_char, byte: c_int) -> *const c_char {
    // SAFETY: C's callers pass a string.
    let all = unsafe { CStr::from_ptr(text) }.to_bytes_with_nul();
    pointer(text, all.iter().rposition(|&it| it == byte as u8))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strstr(text: *const c_char, part: *const c_char) -> *const c_char {
    // SAFETY: C's callers pass strings.
    let (all, part) = unsafe { (bytes(text), bytes(part)) };
    pointer(
        text,
        (0..=all.len()).find(|&at| all[at..].starts_with(part)),
    )
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strcmp(one: *const c_char, other: *const c_char) -> c_int {
    // SAFETY: C's callers pass strings.
    unsafe { bytes(one).cmp(bytes(other)) as c_int }
}

/// QuickJS gives it the digits of a number in JSON, and does not ask where they end.
#[unsafe(no_mangle)]
unsafe extern "C" fn strtod(text: *const u8, _: *mut *const u8) -> f64 {
    // SAFETY: C's callers pass a string, and reading stops at its zero at the latest.
    let all = (0..).map(|at| char::from(unsafe { *text.add(at) }));
    let digits = all.take_while(|it| it.is_ascii_digit() || "+-.eE".contains(*it));
    String::from_iter(digits).parse().unwrap_or(0.0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn snprintf(out: *mut u8, room: usize, form: *const c_char, all: ...) -> c_int {
    // SAFETY: the contract is the same.
    unsafe { vsnprintf(out, room, form, all) }
}

/// It knows the conversions that QuickJS uses: integers, characters and strings.
#[unsafe(no_mangle)]
unsafe extern "C" fn vsnprintf(
    out: *mut u8,
    room: usize,
    form: *const c_char,
    mut all: VaList<'_>,
) -> c_int {
    let mut text = Vec::new();
    // SAFETY: C's callers pass a string, the arguments that it names, and `room` bytes.
    unsafe {
        let mut form = bytes(form);
        while let Some(&byte) = form.split_off_first() {
            match byte {
                b'%' => text.extend(convert(&mut form, &mut all)),
                _ => text.push(byte),
            }
        }
        if let Some(len) = room.checked_sub(1).map(|most| most.min(text.len())) {
            out.copy_from(text.as_ptr(), len);
            *out.add(len) = 0;
        }
    }
    text.len() as c_int
}

/// Takes one conversion off `form`, from just after its `%`.
///
/// # Safety
/// The next arguments are those that it names.
unsafe fn convert(form: &mut &[u8], all: &mut VaList<'_>) -> Vec<u8> {
    let mut take = |set: &[u8]| {
        let len = form.iter().take_while(|it| set.contains(it)).count();
        str::from_utf8(form.split_off(..len).unwrap_or_default()).unwrap_or_default()
    };
    let figure = b"*0123456789";
    let (flags, width) = (take(b"+-0# "), take(figure));
    let (precision, is_wide) = (
        (!take(b".").is_empty()).then(|| take(figure)),
        take(b"hlz") == "ll",
    );
    let kind = form.split_off_first().copied().unwrap_or(b'%');
    // SAFETY: the caller says so.
    unsafe {
        let mut read = |figure: &str| match figure {
            "*" => all.arg::<c_int>().max(0) as usize,
            _ => figure.parse().unwrap_or(0),
        };
        let (width, precision) = (read(width), precision.map(read));
        let number: i128 = match (kind, is_wide) {
            (b'%', _) => return [b'%'].into(),
            (b'c', _) => return [all.arg::<c_int>() as u8].into(),
            (b's', _) => {
                let start = all.arg::<*const u8>();
                let text = (0..precision.unwrap_or(usize::MAX)).map(|at| *start.add(at));
                return text.take_while(|&byte| byte != 0).collect();
            }
            (b'd' | b'i', true) => all.arg::<i64>().into(),
            (b'd' | b'i', false) => all.arg::<i32>().into(),
            (_, true) => all.arg::<u64>().into(),
            (_, false) => all.arg::<u32>().into(),
        };
        let zeros = if flags.contains('0') { width } else { 0 };
        let digits = match kind {
            b'x' | b'p' => format!("{number:0zeros$x}"),
            b'X' => format!("{number:0zeros$X}"),
            _ if flags.contains('+') => format!("{number:+0zeros$}"),
            _ => format!("{number:0zeros$}"),
        };
        format!("{digits:>width$}").into()
    }
}
