//! How vxcook writes a file: whole or not at all, and pictures as PNG.
#![doc(hidden)]

mod draft;
mod picture;

pub use draft::{Draft, is_draft, remove_abandoned_drafts, replace, replace_if_different};
pub use picture::encode_png;
