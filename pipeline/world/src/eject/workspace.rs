//! The files that Tiled needs and no cook reads, kept in step with the world.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use vxcook_model::{Diagnostic, Origins, Place, World};
use vxcook_spec::{BLOCK_PX, CELL_PX, TILE_PX};

use super::json::{self, Release};
use super::markers::{self, Markers};
use super::own::{is_in, own_tiled_map};
use super::{classes, preview, tileset, world_file};
use crate::notes::Notes;
use crate::{Files, Staged, data, names, text};

const EXTENSION: &str = "extensions/vxcook/vxcook.js";
/// Tiled runs an extension again when a file beside it changes, which is how news gets there.
const FINDINGS: &str = "extensions/vxcook/findings.json";
/// More than this would only slow Tiled down.
const MOST_FINDINGS: usize = 500;
const MAX_DEPTH: usize = 32;

/// A project's world, as far as it could be loaded.
#[derive(Clone, Copy, Debug)]
pub struct Workspace<'a> {
    pub(super) world: &'a World,
    pub(super) origins: &'a Origins,
    pub(super) notes: &'a Notes,
    has_same_art: bool,
}

impl<'a> Workspace<'a> {
    /// The workspace of a loaded project.
    pub fn new(world: &'a World, origins: &'a Origins, notes: &'a Notes) -> Self {
        Self {
            world,
            origins,
            notes,
            has_same_art: false,
        }
    }

    /// Says which files differ since the last [`Self::keep_up`]. Maps alone change no picture.
    #[must_use]
    pub fn after_changes_to(self, files: &[PathBuf]) -> Self {
        let has_same_art = !files.is_empty() && files.iter().all(|file| is_in(file, "maps"));
        Self {
            has_same_art,
            ..self
        }
    }

    /// Brings the project in `root` up to date, and names the files that it wrote. Missing ones are
    /// added only if it has vxcook's Tiled project.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn keep_up(self, root: &Path) -> Result<Vec<PathBuf>, Vec<Diagnostic>> {
        let mut project = Staged::new(root);
        if project.is_taken(classes::FILE_NAME) {
            self.stage_pictures(&mut project, false);
            project.write()?;
        }
        let mut written = self.refresh(root, &mut Vec::new())?;
        written.extend(project.added().map(Path::to_owned));
        Ok(written)
    }

    /// Adds what is missing. `gains_maps` says that there are Tiled maps among the staged files.
    pub(super) fn stage(self, staged: &mut Staged, gains_maps: bool) {
        if lacks(staged, "tiled-project") {
            let mut project = classes::blank();
            classes::update(&mut project, self.world, self.notes);
            staged.add(classes::FILE_NAME, json::indented(&project));
        }
        if !staged.is_taken(EXTENSION) {
            staged.add(EXTENSION, include_str!("extension/vxcook.js"));
            let ignore = Path::new(EXTENSION).with_file_name(".gitignore");
            add_if_missing(staged, ignore, || b"/findings.json\n".into());
        }
        self.stage_pictures(staged, gains_maps);
    }

    /// These show a cartridge's content, so a project gets them only with maps to use them on.
    fn stage_pictures(self, staged: &mut Staged, gains_maps: bool) {
        let Self { world, origins, .. } = self;
        let has_maps = (world.maps.keys()).any(|id| own_tiled_map(origins, id).is_some());
        if !(has_maps || gains_maps) {
            return;
        }
        let mut maps = world.maps.values();
        if lacks(staged, "world") && maps.any(|map| !map.connections.is_empty()) {
            let mut root = world_file::blank();
            world_file::update(&mut root, world, origins, staged);
            staged.add(world_file::FILE_NAME, json::indented(&root));
        }
        if self.has_same_art && staged.is_taken(markers::path("tsj")) {
            return;
        }
        let markers = Markers::of(world, staged);
        add_if_missing(staged, markers::path("png"), || markers.png(world));
        add_if_missing(staged, markers::path("tsj"), || {
            Release::OLDEST.text(markers.tsj()).into()
        });
        for tileset in preview::wanted(world, origins, staged) {
            self.stage_preview(staged, tileset);
        }
    }

    /// Adds what Tiled paints a map with, where it is missing.
    pub(super) fn stage_preview(self, staged: &mut Staged, tileset: &vxcook_model::Tileset) {
        let [picture, entry] = ["png", "tsj"].map(|end| preview::path(&tileset.id, end));
        add_if_missing(staged, picture, || preview::png(self.world, tileset));
        add_if_missing(staged, entry, || {
            Release::OLDEST.text(tileset::blocks_tsj(tileset)).into()
        });
    }

    /// Replaces what is stale. `kept` gets the previews that are left alone as someone else's.
    pub(super) fn refresh(
        self,
        root: &Path,
        kept: &mut Vec<PathBuf>,
    ) -> Result<Vec<PathBuf>, Vec<Diagnostic>> {
        let (
            Self {
                world,
                origins,
                notes,
                has_same_art,
            },
            project,
        ) = (self, &Staged::new(root));
        let mut fresh = match has_same_art {
            true => Vec::new(),
            false => preview::redrawn(project, world, kept),
        };
        let mut edit = |name: &str, change: &dyn Fn(&mut Value)| {
            if let Some(old) = read_json(project, name.as_ref()) {
                let mut new = old.clone();
                change(&mut new);
                fresh.extend((new != old).then(|| (name.into(), json::indented(&new))));
            }
        };
        edit(classes::FILE_NAME, &|root| {
            classes::update(root, world, notes)
        });
        edit(world_file::FILE_NAME, &|root| {
            world_file::update(root, world, origins, project)
        });
        if !has_same_art && let Some(old) = read_json(project, &markers::path("tsj")) {
            let markers = Markers::of(world, project);
            let (tsj, png) = (markers.tsj(), markers.png(world));
            let count = |root: &Value| root["tiles"].as_array().map(Vec::len);
            if count(&old) != count(&tsj) {
                fresh.push((markers::path("tsj"), Release::OLDEST.text(tsj).into()));
            }
            if (project.read(&markers::path("png"))).is_ok_and(|old| *old.bytes != *png) {
                fresh.push((markers::path("png"), png));
            }
        }
        fresh.retain(|(path, _)| project.is_inside(path));
        let written = fresh
            .into_iter()
            .map(|(path, bytes)| replace(root, &path, &bytes).map(|()| path));
        written
            .collect::<Result<_, _>>()
            .map_err(|error| vec![error])
    }

    /// The newest Tiled that has saved one of the project's maps.
    pub(super) fn release(self, files: &dyn Files) -> Release {
        let own = (self.world.maps.keys()).filter_map(|id| own_tiled_map(self.origins, id));
        let saved =
            own.filter_map(|path| Release::of(&text::decode(&files.read(path).ok()?.bytes)));
        saved.fold(Release::OLDEST, Release::max)
    }
}

/// Hands findings to the extension of the project in `root`, if it has one.
///
/// # Errors
/// If their file cannot be written.
pub fn show_in_tiled(root: &Path, findings: &[Diagnostic]) -> Result<(), Diagnostic> {
    let project = Staged::new(root);
    let is_wanted = project.is_taken(EXTENSION) && project.is_inside(FINDINGS.as_ref());
    if !is_wanted || findings.is_empty() && !project.is_taken(FINDINGS) {
        return Ok(());
    }
    let entries = findings.iter().take(MOST_FINDINGS).map(|finding| {
        let area = match finding.place {
            Some(Place::Tile(x, y)) => Some(([x, y], TILE_PX)),
            Some(Place::Cell(x, y)) => Some(([x, y], CELL_PX)),
            Some(Place::Block(x, y)) => Some(([x, y], BLOCK_PX)),
            _ => None,
        };
        let area = area.map(|(at, side)| {
            let [x, y] = at.map(|at| i64::from(at) * i64::from(side));
            json!({ "x": x, "y": y, "side": side })
        });
        let file = finding.file.as_deref().filter(|file| file.is_relative());
        json!({
            "severity": finding.severity, "message": finding.message, "hint": finding.hint,
            "file": file.map(json::path), "map": finding.map, "area": area,
            "place": finding.place.map(|place| place.to_string()),
        })
    });
    replace(root, FINDINGS.as_ref(), &json::indented(&entries.collect()))
}

pub(super) fn replace(root: &Path, path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    vxcook_output::replace_if_different(&root.join(path), bytes)
        .map_err(|error| Diagnostic::error(format!("cannot write the file: {error}")).in_file(path))
}

/// A file that cannot be read, as in the middle of a merge, is left alone.
fn read_json(files: &dyn Files, path: &Path) -> Option<Value> {
    let root = data::parse_json(&text::decode(&files.read(path).ok()?.bytes), MAX_DEPTH);
    Some(root.ok()?.to_json())
}

/// Whether the top of the project has no file of a kind.
fn lacks(staged: &Staged, extension: &str) -> bool {
    let entries = staged.list(Path::new("")).unwrap_or_default();
    !(entries.iter()).any(|entry| names::extension(entry.name.as_ref()) == extension)
}

fn add_if_missing(staged: &mut Staged, path: PathBuf, bytes: impl FnOnce() -> Vec<u8>) {
    if !staged.is_taken(&path) && !staged.added().any(|added| added == path) {
        staged.add(path, bytes());
    }
}
