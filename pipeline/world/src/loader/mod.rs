//! Turns a project folder into a world.

use std::path::Path;

use vxcook_model::{Diagnostic, Origins, World};

use crate::{Files, Project};

/// Loads a project again and again, redoing only what changed.
#[derive(Default)]
pub struct Loader {}

/// The outcome of a load.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    /// The world; `None` exactly when a diagnostic is an error.
    pub world: Option<World>,
    /// The project's settings, as far as they could be read.
    pub project: Project,
    /// The file that each part came from.
    pub origins: Origins,
    /// Everything that was found wrong.
    pub diagnostics: Vec<Diagnostic>,
}

impl Loader {
    /// Loads the project in `project_dir`.
    pub fn load(&mut self, project_dir: &Path, files: &dyn Files) -> Loaded {
        let path = project_dir.join(Project::FILE_NAME);
        let error = match crate::files::require(files, &path, "the project file") {
            Ok(_) => Diagnostic::error("the project has no maps").in_file(path),
            Err(error) => error,
        };
        Loaded {
            diagnostics: vec![error],
            ..Loaded::default()
        }
    }
}
