//! The project file, and which other files make up the project.

use vxcook_model::Diagnostic;

use super::inputs::Db;
use super::layout::Layout;
use crate::Project;
use crate::project::{ProjectFile, Sources};
use crate::report::Outcome;

#[salsa::tracked(no_eq)]
pub(super) fn project_file(db: &dyn Db) -> Outcome<ProjectFile> {
    ProjectFile::read(&db.inputs().root, db.inputs())
}

/// The project file, if it has no fault. What a faulty one leaves out would be reported again as
/// missing, so nothing else is read then.
pub(super) fn sound_project_file(db: &dyn Db) -> Option<&ProjectFile> {
    let Outcome { value, diagnostics } = project_file(db);
    value.as_ref().filter(|_| diagnostics.is_empty())
}

/// The project's settings, as far as they can be read.
pub fn project(db: &dyn Db) -> Project {
    let file = project_file(db).value.as_ref();
    file.map(|file| file.project.clone()).unwrap_or_default()
}

impl Project {
    /// Like [`Self::format`], for a query.
    #[doc(hidden)]
    pub fn tracked_format(db: &dyn Db) -> Option<vxcook_spec::pak::Format> {
        project_file(db).value.as_ref()?.format
    }

    /// `mend` under `[cook]`, or else `unstated`, or else whether there is a cartridge.
    #[doc(hidden)]
    pub fn tracked_mend(db: &dyn Db, unstated: Option<bool>) -> bool {
        let file = project_file(db).value.as_ref();
        file.is_some_and(|file| file.mend.or(unstated).unwrap_or(file.cartridge.is_some()))
    }
}

/// The files to read.
#[derive(Default, PartialEq)]
pub(super) struct Inventory {
    pub layout: Layout,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

#[salsa::tracked]
pub(super) fn inventory(db: &dyn Db) -> Inventory {
    let Some(file) = sound_project_file(db) else {
        return Inventory::default();
    };
    let (root, files, mut diagnostics) = (&db.inputs().root, db.inputs(), Vec::new());
    let mut layout = Layout::scan(root, files, &mut diagnostics);
    // A project may lie in the game's own folder, whose maps and tilesets are not of blocks.
    if let Some(table) = &file.tiled {
        let is_theirs =
            |path: &std::path::PathBuf| table.maps.iter().any(|maps| path.starts_with(maps));
        layout.maps.retain(|path| !is_theirs(path));
        diagnostics
            .retain(|finding| finding.is_error() || !finding.file.as_ref().is_some_and(is_theirs));
        if file.cartridge.is_none() && layout.maps.is_empty() && layout.blocksets.is_empty() {
            layout.sheets.clear();
        }
    }
    let profile = layout.profile.as_deref();
    let sources = Sources::find(file, profile, root, files, &mut diagnostics);
    layout.colors = sources.colors.clone().or(layout.colors);
    // An old tree has no maps.asm.
    layout.is_source_tree |=
        sources.pokered.is_some() && crate::Files::read(files, &root.join("main.asm")).is_ok();
    if sources.pokered.is_some() && layout.is_source_tree {
        // These are the tree's own, and its assembly says which map each one is.
        layout.blks.clear();
    }
    Inventory {
        layout,
        sources,
        diagnostics,
    }
}

/// Apart from the inventory, so that a new map does not import the cartridge again.
#[salsa::tracked]
pub(super) fn sources(db: &dyn Db) -> Sources {
    inventory(db).sources.clone()
}
