//! The browser host's WebAssembly half. `page/core.js` calls `exports`, and answers `page`.
#![no_std]
#![doc(hidden)]

extern crate alloc;

mod exports;
mod page;
mod painter;
mod session;
#[cfg(target_arch = "wasm32")]
mod system;
