//! The map that is being checked.

use vxcook_model::{Diagnostic, Map, Tileset};

use crate::loader::draft::MapPart;
use crate::loader::inputs::Db;
use crate::loader::tracked::{TrackedMap, TrackedWorld};
use crate::names;
use crate::report::{MAX_SUGGESTIONS, NO_SUGGESTION, hint_for};

/// A map in its world. Whatever a check reads through this decides when salsa runs it again.
#[derive(Clone, Copy)]
pub(super) struct Subject<'db> {
    pub db: &'db dyn Db,
    pub world: TrackedWorld<'db>,
    pub tracked: TrackedMap<'db>,
    pub map: &'db Map,
    /// Whether unknown names are worth comparing with every known one.
    suggests: bool,
}

impl<'db> Subject<'db> {
    pub fn new(
        db: &'db dyn Db,
        world: TrackedWorld<'db>,
        tracked: TrackedMap<'db>,
        suggests: bool,
    ) -> Self {
        Self {
            db,
            world,
            tracked,
            map: tracked.map(db),
            suggests,
        }
    }

    pub fn tileset(&self) -> Option<&'db Tileset> {
        Some(self.tracked.known_tileset(self.db)?.tileset(self.db))
    }

    /// Whether its events are in a source tree.
    pub fn is_assembly(&self) -> bool {
        let events = MapPart::Events.among(self.tracked.files(self.db));
        events.is_some_and(|file| names::extension(&file) == "asm")
    }

    pub fn may_suggest(&self, found: &[Diagnostic]) -> bool {
        self.suggests && found.len() < MAX_SUGGESTIONS
    }

    /// The hint for an unknown name that comes after the findings `found`.
    pub fn hint<'a>(
        &self,
        typed: &str,
        known: impl IntoIterator<Item = &'a String>,
        found: &[Diagnostic],
    ) -> String {
        match self.suggests {
            true => hint_for(typed, known, found.len()),
            false => NO_SUGGESTION.to_owned(),
        }
    }
}
