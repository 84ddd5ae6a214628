//! The browser host's WebAssembly half. `page/core.js` calls `exports`, and answers `page`.
#![no_std]
#![doc(hidden)]

extern crate alloc;

mod arguments;
mod exports;
mod page;
mod painter;
#[cfg(feature = "script")]
mod script;
mod session;
#[cfg(target_arch = "wasm32")]
mod system;
