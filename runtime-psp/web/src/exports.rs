//! What the page calls. Bytes and text come as [`arguments`], given before the call that takes them.
//! A call that answers `false` has told the page why.
#![expect(unsafe_code, reason = "exports keep their names")]

use alloc::vec::Vec;
use core::cell::RefCell;

use vxcook_core::Order;
use vxcook_spec::Quality;

use crate::arguments::{Global, arguments, text};
use crate::page::answer;
use crate::session::{Session, sentence};

static SESSION: Global<Option<Session>> = Global(RefCell::new(None));

/// `vxcook web` looks for this name. Its number changes whenever the page would need another build.
#[unsafe(no_mangle)]
extern "C" fn vxcook_player_1() {}

/// Takes a pak, a bundle or nothing, and the map to start on or nothing.
#[unsafe(no_mangle)]
extern "C" fn open_game() -> bool {
    let [pak, bundle, map] = arguments();
    let map = Some(text(&map)).filter(|it| !it.is_empty());
    let session = Session::open(pak, bundle, map.as_deref());
    answer(session.map(|session| *SESSION.0.borrow_mut() = Some(session)))
}

/// Takes a newly cooked pak.
#[unsafe(no_mangle)]
extern "C" fn swap_pak() -> bool {
    let [pak] = arguments();
    answer(with(|session| session.swap_pak(pak)))
}

#[unsafe(no_mangle)]
extern "C" fn tick(buttons: u32) {
    with(|session| session.tick(buttons as u8));
}

/// Where the next frames of sound are, until the next call.
#[unsafe(no_mangle)]
extern "C" fn sound(frames: usize) -> *const i16 {
    with(|session| session.sound(frames).as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn draw(width: u32, height: u32) -> bool {
    answer(with(|session| session.draw([width, height])))
}

/// For a context that has been lost, with all that it held.
#[unsafe(no_mangle)]
extern "C" fn forget_uploads() {
    with(|session| session.painter.forget());
}

#[unsafe(no_mangle)]
extern "C" fn set_psp_look(on: bool) {
    let quality = if on { Quality::Psp } else { Quality::Desktop };
    with(|session| session.runtime.set_quality(quality));
}

/// Takes a map's name.
#[unsafe(no_mangle)]
extern "C" fn go_to() -> bool {
    let [map] = arguments();
    let order = Order::GoTo(text(&map), None);
    answer(with(|session| session.guest.obey(&order)))
}

/// Takes the character of a key that is no button, and does what it does in the desktop's window.
#[unsafe(no_mangle)]
extern "C" fn shortcut(key: u32) {
    let order = match char::from_u32(key) {
        Some(digit @ '1'..='5') => Order::Pitch(digit as usize - '1' as usize),
        Some('t') => Order::Time(None),
        Some('f') => Order::Battle(None),
        _ => return,
    };
    with(|Session { guest, .. }| guest.obey(&order).unwrap_or_else(|why| guest.notify(&why)));
}

/// Takes an op's numbers and its text, from a trace that plays in the guest's place.
#[unsafe(no_mangle)]
extern "C" fn trace_op(code: u32) -> bool {
    let [numbers, words] = arguments();
    let numbers: Vec<_> = (numbers.as_chunks().0.iter())
        .map(|&bytes| i32::from_le_bytes(bytes))
        .collect();
    let done = with(|session| session.runtime.call(code, &numbers, Some(&text(&words))));
    answer(done.map(drop).map_err(sentence))
}

/// Ends a trace's tick.
#[unsafe(no_mangle)]
extern "C" fn trace_tick() {
    with(|session| session.runtime.tick());
}

fn with<T>(work: impl FnOnce(&mut Session) -> T) -> T {
    let mut session = SESSION.0.borrow_mut();
    work(session.as_mut().expect("the page opens a game first"))
}
