//! Entities as files for other programs, and as pictures.

mod sheet;
mod view;
mod vox;

pub use sheet::Sheet;
pub use vox::write_vox;
