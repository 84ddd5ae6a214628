//! Reads a project's cartridge and files into the world model.

mod assembly;
pub mod cartridge;
pub mod color_pack;
pub mod data;
pub mod eject;
mod files;
mod hex;
mod image;
mod lineage;
mod loader;
mod markers;
mod names;
#[doc(hidden)]
pub mod notes;
mod painted;
mod paths;
mod picture;
mod pokered;
pub mod profile;
mod project;
mod report;
mod settings;
pub mod sound;
mod source;
mod staged;
mod text;
mod tiled;
mod vox;

pub use files::{DirEntry, Disk, File, Files};
pub use loader::{Loaded, Loader};
#[doc(hidden)]
pub use painted::{TiledSurvey, survey_tiled};
#[doc(hidden)]
pub use project::LOCAL_FILE_NAME;
pub use project::{CartridgePaths, GuestScript, Project, PspSettings, cartridge_paths, parse_size};
pub use staged::Staged;

/// The loader's salsa queries, for a database that has more on top of them.
#[doc(hidden)]
pub mod db {
    pub use crate::loader::{
        Content, Db, Inputs, TrackedMap, TrackedTileset, TrackedWorld, inputs_in_use, load,
        load_for, notes, project, refresh, world,
    };
}
