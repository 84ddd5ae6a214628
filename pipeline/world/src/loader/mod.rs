//! Turns a project folder into a world.
//!
//! A load reads every file by itself, in parallel and through a [`memo::Memo`]. It then lays
//! the results over the cartridge's world, or an empty one, and checks that they fit together.

mod art;
mod check;
mod colors;
mod game;
mod glyphs;
pub(crate) mod layout;
mod links;
mod maps;
mod memo;
mod reading;
mod references;
mod shapes;
mod tilesets;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vxcook_model::{Diagnostic, Origins, World};

pub(crate) use self::game::{Hop, ledges_of};
use self::layout::Layout;
use self::reading::{Read, Readers};
use crate::project::{ProjectFile, Sources};
use crate::report::Outcome;
use crate::{Files, Project, names};

/// Loads a project again and again, redoing only what changed.
///
/// A part of the world that a load leaves equal keeps its `Arc`.
#[derive(Default)]
pub struct Loader {
    readers: Readers,
    shapes: shapes::ShapesMemo,
    art: art::ArtMemo,
    tables: game::TablesMemo,
    last: World,
}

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
        let (mut loaded, world) = self.load_draft(project_dir, files);
        if !loaded.diagnostics.iter().any(Diagnostic::is_error) {
            self.last = share(world, &self.last);
            loaded.world = Some(self.last.clone());
        }
        loaded
    }

    /// Loads as much of the world as can be read, whether or not it is sound.
    pub(crate) fn load_draft(&mut self, project_dir: &Path, files: &dyn Files) -> (Loaded, World) {
        let Outcome {
            value,
            mut diagnostics,
        } = ProjectFile::read(project_dir, files);
        // What a faulty project file leaves out would be reported again as missing.
        let Some(file) = value.as_ref().filter(|_| diagnostics.is_empty()) else {
            let project = value.map(|file| file.project).unwrap_or_default();
            return (
                Loaded {
                    project,
                    diagnostics,
                    ..Loaded::default()
                },
                World::default(),
            );
        };
        let mut layout = Layout::scan(project_dir, files, &mut diagnostics);
        let sources = Sources::find(
            file,
            layout.profile.as_deref(),
            project_dir,
            files,
            &mut diagnostics,
        );
        layout.colors = sources.colors.clone().or(layout.colors);
        if sources.pokered.is_some() && layout.is_source_tree {
            // These are the tree's own, and its maps.asm says which map each one is.
            layout.blks.clear();
        }
        let read = self.readers.read(&sources, &layout, files);
        diagnostics.extend(read.diagnostics());
        let mut draft = Draft {
            diagnostics,
            project_file: project_dir.join(Project::FILE_NAME),
            ..Draft::default()
        };
        if file.cartridge.is_none() || read.base().is_some() {
            self.assemble(&mut draft, file, &layout, &read, files);
        }
        let Draft {
            world,
            origins,
            diagnostics,
            ..
        } = draft;
        (
            Loaded {
                world: None,
                project: file.project.clone(),
                origins,
                diagnostics,
            },
            world,
        )
    }

    fn assemble(
        &mut self,
        draft: &mut Draft,
        file: &ProjectFile,
        layout: &Layout,
        read: &Read,
        files: &dyn Files,
    ) {
        if let Some((world, origins)) = read.base() {
            (draft.world, draft.origins) = (world.clone(), origins.clone());
        }
        let mut edits = game::Edits::default();
        tilesets::apply(draft, read, &mut edits);
        maps::apply(draft, read, &mut edits);
        shapes::apply(draft, read, &layout.pins, &mut self.shapes, files);
        art::apply(draft, read, &mut self.art, files);
        colors::apply(draft, read);
        game::apply(draft, read, file, edits, &mut self.tables, files);
        if let Some(sound) = &read.sound {
            draft.world.sound = sound.value.as_ref().map(|(sound, _)| Arc::clone(sound));
            draft.origins.sound.extend_from_slice(&layout.sounds);
        }
        tilesets::check_unused(draft, read, layout);
        glyphs::check(draft, read);
        check::all(draft, read, file);
    }
}

/// A world that is being put together.
#[derive(Default)]
struct Draft {
    world: World,
    origins: Origins,
    diagnostics: Vec<Diagnostic>,
    project_file: PathBuf,
    /// Maps and tilesets that have an error already. Nothing more is said about them.
    broken_maps: BTreeSet<String>,
    broken_tilesets: BTreeSet<String>,
}

/// The parts of a map that a source tree keeps in files of their own.
#[derive(Clone, Copy)]
enum Part {
    Blocks,
    Events,
    Header,
}

impl Draft {
    /// The file to blame for a part of a map.
    fn source_of(&self, map: &str, part: Part) -> Option<PathBuf> {
        let paths = self.origins.maps.get(map)?;
        let mut assembly = paths.iter().filter(|path| names::extension(path) == "asm");
        let own = match part {
            Part::Blocks => None,
            Part::Events => assembly.next(),
            Part::Header => assembly.nth(1),
        };
        own.or(paths.first()).cloned()
    }

    /// Notes that the file at `path` failed to become the map `id`.
    fn break_map(&mut self, id: String, path: &Path) {
        let origins = self.origins.maps.entry(id.clone()).or_default();
        origins.push(path.to_owned());
        self.broken_maps.insert(id);
    }

    fn report(&mut self, file: &Path, finding: Diagnostic) {
        self.diagnostics.push(finding.in_file(file));
    }

    /// Whether there is such a map, or a file that failed to become it.
    fn knows_map(&self, id: &str) -> bool {
        self.world.maps.contains_key(id) || self.broken_maps.contains(id)
    }

    fn knows_tileset(&self, id: &str) -> bool {
        self.world.tilesets.contains_key(id) || self.broken_tilesets.contains(id)
    }
}

/// The error for a second file that defines the same thing.
fn duplicate(what: &str, first: &Path) -> Diagnostic {
    Diagnostic::error(format!(
        "duplicate {what}: {} defines it too",
        first.display()
    ))
    .hint("keep one of the two files")
}

/// Swaps each part that equals its counterpart in `last` for that counterpart.
fn share(mut world: World, last: &World) -> World {
    fn one<T: Eq>(new: &mut Arc<T>, old: &Arc<T>) {
        if !Arc::ptr_eq(new, old) && new == old {
            *new = Arc::clone(old);
        }
    }
    fn each<T: Eq>(new: &mut BTreeMap<String, Arc<T>>, old: &BTreeMap<String, Arc<T>>) {
        for (id, part) in new {
            old.get(id).into_iter().for_each(|old| one(part, old));
        }
    }
    each(&mut world.maps, &last.maps);
    each(&mut world.tilesets, &last.tilesets);
    each(&mut world.shapes, &last.shapes);
    one(&mut world.art, &last.art);
    one(&mut world.colors, &last.colors);
    one(&mut world.game, &last.game);
    if let (Some(new), Some(old)) = (&mut world.sound, &last.sound) {
        one(new, old);
    }
    world
}
