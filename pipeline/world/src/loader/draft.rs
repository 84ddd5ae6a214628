//! A world that is being put together.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vxcook_model::painting::Painting;
use vxcook_model::{ColoredTiles, Diagnostic, Origins, PictureKind, Rgb, VoxModel, World};

use crate::names;
use crate::notes::Notes;

/// As much of a world as could be read, whether or not it is sound.
#[derive(Default)]
pub(super) struct Draft {
    pub world: World,
    pub extras: Extras,
    pub origins: Origins,
    pub notes: Notes,
    pub diagnostics: Vec<Diagnostic>,
    pub project_file: PathBuf,
    /// Maps and tilesets that have an error already. Nothing more is said about them.
    pub broken_maps: BTreeSet<String>,
    pub broken_tilesets: BTreeSet<String>,
    /// False if the project file or the base has an error, which leaves nothing to build on.
    pub is_layered: bool,
}

/// What a world has beyond the fields of [`World`], which is released and cannot grow.
#[derive(Default)]
pub(super) struct Extras {
    /// By map id: its art, if it is painted.
    pub paintings: BTreeMap<String, Arc<Painting>>,
    /// By map id: further members of its record in the game data, as JSON.
    pub members: BTreeMap<String, Arc<str>>,
    /// By map id, and then by the path that a prop names.
    pub models: BTreeMap<String, BTreeMap<String, Arc<VoxModel>>>,
    /// By tileset id.
    pub colored: BTreeMap<String, Arc<ColoredTiles>>,
    /// By key in the art, for pictures whose pixels are entries of a palette of their own.
    pub palettes: BTreeMap<(PictureKind, String), Vec<Rgb>>,
}

/// The parts of a map that a source tree keeps in files of their own.
#[derive(Clone, Copy)]
pub(super) enum MapPart {
    Blocks,
    Events,
    Header,
}

impl MapPart {
    /// Which of a map's files holds this part.
    pub fn among(self, paths: &[PathBuf]) -> Option<PathBuf> {
        let mut assembly = paths.iter().filter(|path| names::extension(path) == "asm");
        let own = match self {
            Self::Blocks => None,
            Self::Events => assembly.next(),
            Self::Header => assembly.nth(1),
        };
        own.or(paths.first()).cloned()
    }
}

impl Draft {
    /// The file to blame for a part of a map.
    pub fn source_of(&self, map: &str, part: MapPart) -> Option<PathBuf> {
        part.among(self.origins.maps.get(map)?)
    }

    /// Notes that the file at `path` failed to become the map `id`.
    pub fn break_map(&mut self, id: String, path: &Path) {
        let origins = self.origins.maps.entry(id.clone()).or_default();
        origins.push(path.to_owned());
        self.broken_maps.insert(id);
    }

    pub fn report(&mut self, file: &Path, finding: Diagnostic) {
        self.diagnostics.push(finding.in_file(file));
    }

    /// Whether there is such a map, or a file that failed to become it.
    pub fn knows_map(&self, id: &str) -> bool {
        self.world.maps.contains_key(id) || self.broken_maps.contains(id)
    }

    pub fn knows_tileset(&self, id: &str) -> bool {
        self.world.tilesets.contains_key(id) || self.broken_tilesets.contains(id)
    }
}

/// The error for a second file that defines the same thing.
pub(super) fn duplicate(what: &str, first: &Path) -> Diagnostic {
    Diagnostic::error(format!(
        "duplicate {what}: {} defines it too",
        first.display()
    ))
    .hint("keep one of the two files")
}
