//! One painted map, as far as its own file defines it.

use std::path::Path;
use std::sync::Arc;

use vxcook_model::Diagnostic;
use vxcook_model::painting::Painting;

use super::events::{self, Events};
use super::rules::Rules;
use super::walking::Walking;
use super::{compose, guess};
use crate::Files;
use crate::report::Report;
use crate::tiled::{Library, Scene};

#[derive(Debug)]
pub(crate) struct PaintedFile {
    pub painting: Arc<Painting>,
    /// Whether anything in it says what rises.
    pub has_clue: bool,
    pub(super) walking: Walking,
    pub(super) events: Events,
    /// Where its corner lies from the point that a world places, in pixels.
    pub(super) corner: [i64; 2],
    pub(super) start: Option<[i32; 2]>,
}

pub(crate) fn read(
    files: &dyn Files,
    library: &dyn Library,
    path: &Path,
    rules: &Rules,
    report: &mut Report,
) -> Result<PaintedFile, Diagnostic> {
    let scene = Scene::read(files, library, path)?;
    PaintedFile::of(&scene, &guess::complete(rules, &scene), library, report)
}

impl PaintedFile {
    pub(super) fn of(
        scene: &Scene,
        rules: &Rules,
        library: &dyn Library,
        report: &mut Report,
    ) -> Result<Self, Diagnostic> {
        if scene.is_automapping_rules() {
            return Err(Diagnostic::error("the map holds automapping rules")
                .hint("add its name to `skip` under [tiled] in vxcook.toml"));
        }
        let (painting, has_clue) = compose::compose(scene, rules, library, report)?;
        let walking = Walking::of(&painting, scene.size);
        let events = events::read(scene, rules, &walking, report);
        Ok(Self {
            painting: Arc::new(painting),
            has_clue,
            corner: [0, 1].map(|axis| i64::from(scene.first_tile[axis]) * scene.grid[axis] as i64),
            start: events.start.or_else(|| walking.good_start()),
            walking,
            events,
        })
    }

    /// Where play begins on it, and whether an object says so.
    pub fn start(&self) -> Option<([u16; 2], bool)> {
        Some((self.start?.map(|at| at as u16), self.events.start.is_some()))
    }
}
