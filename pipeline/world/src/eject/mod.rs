//! Writes parts of a world as the files that would override them.
//!
//! The files are loaded before they are written, and refused unless the world stays the same.

mod add;
mod classes;
mod insert;
mod json;
mod map;
mod markers;
mod own;
mod polished;
mod preview;
mod tileset;
mod workspace;
mod world_file;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use vxcook_model::{Diagnostic, Map, Origins, Tileset, World};

#[doc(hidden)]
pub use self::add::{Added, add_map};
use self::json::Release;
use self::markers::Markers;
use self::own::{is_in, own_file};
#[doc(hidden)]
pub use self::workspace::{Workspace, show_in_tiled};
use crate::loader::ledges_of;
use crate::report::suggest;
use crate::source::blk;
use crate::{Loader, Project, Staged, names, profile};

/// What to write. Names may be typed in any letter case.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Maps.
    pub maps: Vec<String>,
    /// Every map that is not yet a file of the project.
    pub all_maps: bool,
    /// Tilesets whose picture and tile properties are wanted.
    pub art: Vec<String>,
    /// Tilesets whose blocks are wanted.
    pub blocksets: Vec<String>,
    /// Tilesets or maps whose pins are wanted.
    pub pins: Vec<String>,
    /// Add the files that Tiled needs, where they are missing, and bring them up to date.
    pub previews: bool,
    /// The format of maps and blocksets.
    pub format: Format,
}

/// The editor that maps and blocksets are written for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// `.tmj`.
    #[default]
    Tiled,
    /// `.blk` and `.bst`.
    PolishedMap,
}

/// What was done. Paths are within the project's folder.
#[derive(Clone, Debug, Default)]
pub struct Ejected {
    /// The files that were written.
    pub written: Vec<PathBuf>,
    /// What else the user should know.
    pub notes: Vec<String>,
}

/// Writes the requested parts of the project in `project_dir`, and never overwrites a user's file.
///
/// The project may have errors, since mending one can take an ejected file.
pub fn eject(project_dir: &Path, request: &Request) -> Result<Ejected, Vec<Diagnostic>> {
    let here = Path::new("");
    let mut loader = Loader::default();
    let staged = Staged::new(project_dir);
    let (loaded, world) = loader.load_draft(here, &staged);
    let mut faults = loaded.diagnostics;
    faults.retain(Diagnostic::is_error);
    if world.tilesets.is_empty() && !faults.is_empty() {
        return Err(faults);
    }
    let notes = loader.notes(&staged);
    let workspace = Workspace::new(&world, &loaded.origins, &notes);
    let mut job = Job {
        workspace,
        release: workspace.release(&staged),
        markers: Markers::of(&world, &staged),
        world: &world,
        origins: &loaded.origins,
        faults: &faults,
        format: request.format,
        staged,
        errors: Vec::new(),
        notes: Vec::new(),
    };
    job.stage(request);
    if !job.errors.is_empty() {
        return Err([&*faults, &job.errors].concat());
    }
    if let Some(part) = difference(&world, &loader.load_draft(here, &job.staged).1) {
        let error = Diagnostic::error(format!(
            "the files would not give {part} back unchanged, so none was written"
        ));
        let error = error.hint("mend any errors above, or try the other `--as` format");
        return Err([&*faults, &[error]].concat());
    }
    job.staged.write()?;
    let mut ejected = Ejected {
        written: job.staged.added().map(Path::to_owned).collect(),
        notes: job.notes,
    };
    // What a project with errors lacks would drop out of the lists.
    if request.previews || request.format == Format::Tiled && faults.is_empty() {
        let mut kept = Vec::new();
        ejected
            .written
            .extend(workspace.refresh(project_dir, &mut kept)?);
        ejected
            .notes
            .extend(kept.iter().filter(|_| request.previews).map(|path| {
                format!(
                    "Kept {}, which another program saved; delete it to have it drawn again",
                    path.display()
                )
            }));
    }
    Ok(ejected)
}

/// Names the first part in which two worlds differ.
fn difference(before: &World, after: &World) -> Option<String> {
    let map = (before.maps.iter()).find(|&(id, map)| after.maps.get(id) != Some(map));
    let tileset = (before.tilesets.iter()).find(|&(id, set)| after.tilesets.get(id) != Some(set));
    (tileset.map(|(id, _)| format!("the tileset {id}")))
        .or_else(|| map.map(|(id, _)| format!("the map {id}")))
        .or_else(|| (before != after).then(|| "the world".to_owned()))
}

struct Job<'a> {
    workspace: Workspace<'a>,
    release: Release,
    markers: Markers,
    world: &'a World,
    origins: &'a Origins,
    /// The errors that the project has already.
    faults: &'a [Diagnostic],
    format: Format,
    staged: Staged,
    errors: Vec<Diagnostic>,
    notes: Vec<String>,
}

impl<'a> Job<'a> {
    fn stage(&mut self, request: &Request) {
        let world = self.world;
        let mut maps = BTreeSet::new();
        for typed in &request.maps {
            maps.extend(self.find_map(typed).and_then(|map| {
                let own = self
                    .own_map_file(&map.id)
                    .filter(|file| !self.takes_over(map, file));
                self.is_free(own, &format!("the map {}", map.id))
                    .then_some(&map.id)
            }));
        }
        if request.all_maps {
            let is_foreign = |id: &&String| self.own_map_file(id).is_none();
            maps.extend(world.maps.keys().filter(is_foreign));
        }
        for &id in &maps {
            self.map(&world.maps[id], maps.len() == 1);
        }
        for typed in &request.art {
            if let Some(tileset) = self.find_foreign_tileset(typed, "tilesets", "the art") {
                self.art(tileset);
            }
        }
        let mut blocksets = Vec::new();
        for typed in &request.blocksets {
            if let Some(tileset) = self.find_foreign_tileset(typed, "blocksets", "the blockset") {
                self.blockset(tileset);
                blocksets.push(tileset);
            }
        }
        // A source tree has all that Polished Map needs.
        let is_polished = self.format == Format::PolishedMap && !self.staged.is_taken("main.asm");
        if is_polished && !(maps.is_empty() && blocksets.is_empty()) {
            let maps: Vec<&Map> = maps.iter().map(|&id| &*world.maps[id]).collect();
            polished::stage(&mut self.staged, world, &maps, &blocksets);
        }
        request.pins.iter().for_each(|typed| self.pins(typed));
        if request.previews {
            for tileset in preview::wanted(world, self.origins, &self.staged) {
                self.workspace.stage_preview(&mut self.staged, tileset);
            }
        }
        let is_tiled = self.format == Format::Tiled;
        if request.previews || is_tiled && !(maps.is_empty() && request.blocksets.is_empty()) {
            self.workspace
                .stage(&mut self.staged, is_tiled && !maps.is_empty());
        }
    }

    /// The project's own file of a map. A project inside a source tree shares `maps/` with it,
    /// and a tree's .blk is the one that its events follow.
    fn own_map_file(&self, id: &str) -> Option<&'a Path> {
        let paths = self.origins.maps.get(id)?;
        let is_trees = |at: usize| {
            paths
                .get(at + 1)
                .is_some_and(|next| names::extension(next) == "asm")
        };
        let own = paths
            .iter()
            .enumerate()
            .find(|&(at, path)| is_in(path, "maps") && !is_trees(at));
        own.map(|(_, path)| &**path)
    }

    /// Lets a Tiled map succeed the project's .blk file, which has no events to edit.
    fn takes_over(&mut self, map: &Map, file: &Path) -> bool {
        // A file that failed to load comes last, and the map does not have its blocks.
        let is_loaded = self.origins.maps[&map.id]
            .first()
            .is_some_and(|first| first == file);
        let takes_over =
            self.format == Format::Tiled && names::extension(file) == "blk" && is_loaded;
        if takes_over {
            let backup = self.staged.retire(file);
            self.notes.push(format!(
                "The Tiled map has the blocks of {}, which is now {}",
                file.display(),
                backup.display()
            ));
        }
        takes_over
    }

    fn find_map(&mut self, typed: &str) -> Option<&'a Map> {
        let world = self.world;
        let found = world.maps.get(&blk::map_id(typed, world));
        if found.is_none() {
            let hint = match tileset_named(world, typed) {
                Some(_) => "that is a tileset; use --art, --blocks or --pins".to_owned(),
                None => suggest(&names::constant(typed), ids(world.maps.keys())),
            };
            self.unknown("map", typed, hint);
        }
        found.map(|map| &**map)
    }

    /// The tileset, or that of the map, called `typed`, unless `folder` holds `part` of it already.
    fn find_foreign_tileset(
        &mut self,
        typed: &str,
        folder: &str,
        part: &str,
    ) -> Option<&'a Tileset> {
        let world = self.world;
        let of_map = || {
            let map = world.maps.get(&blk::map_id(typed, world))?;
            world.tilesets.get(&map.tileset).map(|tileset| &**tileset)
        };
        let Some(tileset) = tileset_named(world, typed).or_else(of_map) else {
            let hint = suggest(&names::constant(typed), ids(world.tilesets.keys()));
            self.unknown("tileset", typed, hint);
            return None;
        };
        let own = own_file(self.origins.tilesets.get(&tileset.id), folder);
        self.is_free(own, &format!("{part} of {}", tileset.id))
            .then_some(tileset)
    }

    fn unknown(&mut self, kind: &str, typed: &str, hint: String) {
        self.errors
            .push(Diagnostic::error(format!("unknown {kind} `{typed}`")).hint(hint));
    }

    /// Whether no file of the project defines `what` yet. It is an error if one does.
    fn is_free(&mut self, own: Option<&Path>, what: &str) -> bool {
        self.errors.extend(own.map(|path| {
            Diagnostic::error(format!("{what} is already a file of this project"))
                .in_file(path)
                .hint("edit that file; to start over, move it out of the project first")
        }));
        own.is_none()
    }

    fn map(&mut self, map: &Map, is_alone: bool) {
        let id = &map.id;
        match (self.format, self.world.tilesets.get(&map.tileset)) {
            (Format::Tiled, tileset) => {
                let block_count = tileset.map_or(0, |tileset| tileset.blocks.len());
                let root = map::tmj(map, block_count, &[], &self.markers);
                self.staged
                    .add(format!("maps/{id}.tmj"), self.release.text(root));
                tileset.inspect(|tileset| self.workspace.stage_preview(&mut self.staged, tileset));
            }
            (Format::PolishedMap, _) => {
                self.staged.add(format!("maps/{id}.blk"), &*map.blocks);
                if is_alone {
                    self.notes.push(format!(
                        "{id} is {}×{} blocks of the tileset {}",
                        map.width, map.height, map.tileset
                    ));
                }
            }
        }
    }

    fn art(&mut self, tileset: &Tileset) {
        let stem = format!("tilesets/tiles_{}", tileset.id);
        let ledges = ledges_of(&self.world.game, &tileset.id);
        self.staged
            .add(format!("{stem}.png"), tileset::png(tileset));
        self.staged.add(
            format!("{stem}.tsj"),
            self.release.text(tileset::tiles_tsj(tileset, &ledges)),
        );
    }

    fn blockset(&mut self, tileset: &Tileset) {
        let id = &tileset.id;
        if self.format == Format::PolishedMap {
            let bytes = tileset.blocks.as_flattened();
            return self.staged.add(format!("blocksets/{id}.bst"), bytes);
        }
        // Tiled paints blocks from the art, so that comes along.
        let paths = self.origins.tilesets.get(id).into_iter().flatten();
        let own: Vec<_> = paths.filter(|path| is_in(path, "tilesets")).collect();
        let sheet = match own.last() {
            Some(path) => path.to_path_buf(),
            None => {
                self.art(tileset);
                format!("tilesets/tiles_{id}.tsj").into()
            }
        };
        self.staged.add(
            format!("blocksets/{id}.tmj"),
            self.release.text(tileset::blockset_tmj(tileset, &sheet)),
        );
    }

    fn pins(&mut self, typed: &str) {
        let world = self.world;
        let (id, paths, text) = if let Some(Tileset { id, .. }) = tileset_named(world, typed) {
            let profile = self.origins.shapes.get(id).and_then(|paths| paths.first());
            let is_faulty = |fault: &Diagnostic| match profile {
                Some(_) => fault.file.as_ref() == profile,
                None => fault.file.as_deref() == Some(Path::new(Project::FILE_NAME)),
            };
            // The file would replace the profile's entry with the part that could be read.
            if self.faults.iter().any(is_faulty) {
                let error = Diagnostic::error(format!("the pins of {id} could not all be read"));
                return self.errors.push(error.hint("mend the errors above first"));
            }
            let text = profile::write_tileset_pins(&world.shapes[id]);
            (id, self.origins.shapes.get(id), text)
        } else if let Some(map) = world.maps.get(&blk::map_id(typed, world)) {
            (
                &map.id,
                self.origins.maps.get(&map.id),
                map::PINS.to_owned(),
            )
        } else {
            let known = ids(world.tilesets.keys().chain(world.maps.keys()));
            let hint = suggest(&names::constant(typed), known);
            return self.unknown("tileset or map", typed, hint);
        };
        if self.is_free(own_file(paths, "pins"), &format!("the pin list of {id}")) {
            self.staged.add(format!("pins/{id}.json"), text);
        }
    }
}

fn ids<'a>(keys: impl Iterator<Item = &'a String>) -> impl Iterator<Item = &'a str> {
    keys.map(String::as_str)
}

fn tileset_named<'a>(world: &'a World, typed: &str) -> Option<&'a Tileset> {
    let mut tilesets = world.tilesets.values().map(|tileset| &**tileset);
    tilesets.find(|tileset| names::alike(&tileset.id, typed))
}
