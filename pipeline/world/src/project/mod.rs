//! `vxcook.toml`.

mod file;
mod guest;
mod local;
mod options;
mod scripts;
mod sources;

pub(crate) use file::ProjectFile;
pub use file::parse_size;
pub use guest::GuestScript;
pub use local::LOCAL_FILE_NAME;
pub use options::{Project, PspSettings};
pub(crate) use sources::Sources;
pub use sources::{CartridgePaths, cartridge_paths};

impl Project {
    /// The settings of the project in `dir` without its world, or `None` if they cannot be read.
    pub fn read(dir: &std::path::Path) -> Option<Self> {
        Some(ProjectFile::read(dir, &crate::Disk).value?.project)
    }

    /// The pak's format, if the project in `dir` names one.
    #[doc(hidden)]
    pub fn format(dir: &std::path::Path) -> Option<vxcook_spec::pak::Format> {
        ProjectFile::read(dir, &crate::Disk).value?.format
    }
}
