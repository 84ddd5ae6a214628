//! The PSP program: the core's draw list on the graphics engine, its synth on the speaker, and the
//! playtest or a script on the pad.
//!
//! Everything runs on one thread, but for the speaker's and the system's callbacks. Those two never
//! allocate.
#![no_std]
#![no_main]
#![feature(alloc_error_handler, asm_experimental_arch, rustc_attrs)]
#![cfg_attr(feature = "script", feature(c_variadic))]
#![allow(internal_features, reason = "the panic handler needs `rustc_attrs`")]

extern crate alloc;

mod files;
mod graphics;
mod heap;
#[cfg(feature = "script")]
mod libc;
mod module;
mod pad;
mod play;
mod replay;
mod report;
mod screen;
#[cfg(feature = "script")]
mod script;
mod session;
mod speaker;
mod system;

use graphics::Graphics;
use session::Session;

fn main() -> ! {
    system::start();
    graphics::vram::start();
    heap::claim_memory();
    screen::show("Loading", format_args!(""));
    let mut graphics = Graphics::new();
    let mut session = screen::until_it_works(Session::open);
    match session.launch.tape.clone() {
        Some(tape) => replay::run(&tape, &mut session, &mut graphics),
        None => play::run(&mut session, &mut graphics),
    }
}
