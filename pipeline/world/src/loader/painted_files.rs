//! One query for each kind of file that the `[tiled]` table leads to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use vxcook_model::Diagnostic;

use super::inputs::{Db, Input, file};
use super::inventory::sound_project_file;
use crate::image::Image;
use crate::painted::folder::{self, Found};
use crate::painted::{self, PaintedFile, Rules};
use crate::report::{Outcome, Report};
use crate::tiled::{self, ArtTileset, Library};

#[salsa::tracked]
pub(super) fn found(db: &dyn Db) -> Found {
    let table = sound_project_file(db).and_then(|project| project.tiled.as_ref());
    table
        .map(|table| folder::find(db.inputs(), table))
        .unwrap_or_default()
}

/// Apart from the project file, so that another setting does not compose every map again.
#[salsa::tracked]
fn rules(db: &dyn Db) -> Rules {
    let table = sound_project_file(db).and_then(|project| project.tiled.as_ref());
    table.map(|table| table.rules.clone()).unwrap_or_default()
}

#[salsa::tracked(no_eq)]
pub(super) fn painted_file(db: &dyn Db, file: Input) -> Outcome<PaintedFile> {
    let path = file.path(db);
    Report::run(path, |report| {
        painted::read(db.inputs(), &Queries(db), path, rules(db), report)
    })
}

#[salsa::tracked(no_eq)]
pub(super) fn tileset_file(db: &dyn Db, file: Input) -> Result<Arc<ArtTileset>, Diagnostic> {
    ArtTileset::read(db.inputs(), file.path(db)).map(Arc::new)
}

#[salsa::tracked(no_eq)]
fn image_file(db: &dyn Db, file: Input) -> Result<Arc<Image>, Diagnostic> {
    Image::read(db.inputs(), file.path(db)).map(Arc::new)
}

#[salsa::tracked(no_eq)]
pub(super) fn world_file(db: &dyn Db, file: Input) -> Outcome<Vec<(usize, [i64; 2])>> {
    let maps: Vec<PathBuf> = found(db)
        .maps
        .iter()
        .map(|(_, path)| path.clone())
        .collect();
    Report::run(file.path(db), |_| {
        tiled::read_world(db.inputs(), file.path(db), &maps)
    })
}

struct Queries<'a>(&'a dyn Db);

impl Library for Queries<'_> {
    fn tileset(&self, path: &Path) -> Result<Arc<ArtTileset>, Diagnostic> {
        tileset_file(self.0, file(self.0, path)).clone()
    }

    fn image(&self, path: &Path) -> Result<Arc<Image>, Diagnostic> {
        image_file(self.0, file(self.0, path)).clone()
    }
}
