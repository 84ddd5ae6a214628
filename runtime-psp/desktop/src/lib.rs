//! The desktop host: software renderer, trace replay and preview window.

pub mod window;
