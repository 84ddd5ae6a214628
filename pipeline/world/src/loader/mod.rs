//! Turns a project folder into a world, as salsa queries.
//!
//! Every file, folder listing and variable is one of the [`inputs`]. The [`inventory`] says which
//! file is what, and [`parse`] and [`base`] read each by itself. [`layers`] lays the results over
//! the cartridge's world, or an empty one. [`tracked`] splits that world into parts that change
//! separately, and [`check`] finds out whether they fit together.

mod art;
mod base;
mod borrowed;
mod check;
mod colors;
mod doors;
mod draft;
mod game;
mod glyphs;
mod inputs;
mod inventory;
mod layers;
pub(crate) mod layout;
mod lent;
mod maps;
mod models;
mod painted;
mod painted_files;
mod parse;
mod references;
mod refine;
mod shapes;
#[cfg(test)]
mod tests;
mod tilesets;
mod tracked;

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use vxcook_model::{Diagnostic, Origins, World};

pub(crate) use self::game::{Hop, ledges_of};
pub use self::inputs::{Content, Db, Inputs, refresh};
pub use self::inventory::project;
use self::lent::Lent;
pub use self::tracked::{TrackedMap, TrackedTileset, TrackedWorld, world};
use crate::notes::Notes;
use crate::{Files, Project};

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

/// Loads the project that the inputs describe. Not to be called from a query.
pub fn load<D: Db + Clone>(db: &D) -> Loaded {
    load_for(db, None)
}

/// Like [`load`], for a cook of these maps rather than the project's choice.
pub fn load_for<D: Db + Clone>(db: &D, maps: Option<&[String]>) -> Loaded {
    parse::in_parallel(db);
    let draft = layers::layered(db);
    let mut diagnostics = draft.diagnostics.clone();
    let project = project(db);
    if let Some(chosen) = maps.or(project.maps.as_deref()) {
        base::excuse_others(db, chosen, &mut diagnostics);
    }
    // While the project file or the base is broken nobody asks for the tracked world, so salsa
    // keeps all that was made of it for when the fault is mended.
    if draft.is_layered {
        diagnostics.extend_from_slice(check::findings(db));
    }
    let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
    Loaded {
        world: is_sound.then(|| world(db).to_world(db)),
        project,
        origins: draft.origins.clone(),
        diagnostics,
    }
}

/// What the project says beside its world.
pub fn notes(db: &dyn Db) -> Notes {
    let mut notes = layers::layered(db).notes.clone();
    if let Some(project) = inventory::sound_project_file(db) {
        notes.allowances.extend_from_slice(&project.allowances);
    }
    if let Some(imported) = base::imported(db) {
        notes.stock = Some(imported.cartridge.world.clone());
        notes.manifest_search = Some(imported.manifest_search.clone());
    }
    notes
}

/// Every input that the project is loaded from as it now stands, some more than once.
pub fn inputs_in_use(db: &dyn Db) -> impl Iterator<Item = (&Path, &Content)> {
    let asked = layers::layered::accumulated::<inputs::Asked>(db).into_iter();
    asked.map(|asked| (&**asked.0.path(db), asked.0.content(db)))
}

/// Loads a project again and again, redoing only what changed.
///
/// A part of the world that a load leaves equal keeps its `Arc`.
#[derive(Default)]
pub struct Loader(Mutex<Option<Database>>);

impl Loader {
    /// Loads the project in `project_dir`.
    pub fn load(&mut self, project_dir: &Path, files: &dyn Files) -> Loaded {
        self.load_draft(project_dir, files).0
    }

    /// Like [`Self::load`], for a cook of these maps rather than the project's choice.
    #[doc(hidden)]
    pub fn load_for(&mut self, project_dir: &Path, files: &dyn Files, maps: &[String]) -> Loaded {
        let db = self.refreshed(project_dir, files);
        db.lent.during(files, || load_for(db, Some(maps)))
    }

    /// Loads as much of the world as can be read, whether or not it is sound.
    pub(crate) fn load_draft(&mut self, project_dir: &Path, files: &dyn Files) -> (Loaded, World) {
        let db = self.refreshed(project_dir, files);
        (db.lent).during(files, || (load(db), layers::layered(db).world.clone()))
    }

    fn refreshed(&mut self, project_dir: &Path, files: &dyn Files) -> &Database {
        let db = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        db.take_if(|db| db.inputs.root != project_dir);
        let db = db.get_or_insert_with(|| Database::new(project_dir, Default::default()));
        refresh(db, files, |_| false);
        db
    }

    /// What the last load, which read `files`, found beside the world.
    pub(crate) fn notes(&mut self, files: &dyn Files) -> Notes {
        let db = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        (db.as_ref()).map_or_else(Notes::default, |db| db.lent.during(files, || notes(db)))
    }
}

/// A database with no stages on top.
#[salsa::db]
#[derive(Clone)]
struct Database {
    storage: salsa::Storage<Self>,
    inputs: Arc<Inputs>,
    lent: Arc<Lent>,
}

impl Database {
    fn new(root: &Path, storage: salsa::Storage<Self>) -> Self {
        let lent = Arc::<Lent>::default();
        Self {
            storage,
            inputs: Arc::new(Inputs::new(root, lent.clone())),
            lent,
        }
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn inputs(&self) -> &Inputs {
        &self.inputs
    }
}
