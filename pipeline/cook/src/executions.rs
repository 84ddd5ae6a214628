//! Keeps the journal from salsa's own events, so that it counts what really ran.

use salsa::plumbing::FromId;
use salsa::{Event, EventKind};
use vxcook_world::db::{TrackedMap, TrackedTileset};

use crate::queries::{Chunk, Coloring};
use crate::report::{Journal, Stage, Subject};

/// Notes a query that is about to run, if it is a stage's.
pub(crate) fn note(journal: &Journal, event: &Event) {
    let EventKind::WillExecute { database_key } = event.kind else {
        return;
    };
    // Only the fields that identify a key are read, which adds no dependency to a query.
    salsa::with_attached_database(|db| {
        let key = database_key.key_index();
        let map = || TrackedMap::from_id(key).id(db).clone();
        let chunk = || {
            let chunk = Chunk::from_id(key);
            Subject::Chunk(chunk.map(db).id(db).clone(), chunk.pos(db))
        };
        let (stage, subject) = match &*db.ingredient_debug_name(database_key.ingredient_index()) {
            "classified" | "parted" => (Stage::Classify, Subject::Map(map())),
            "measured" => (Stage::Measure, Subject::Map(map())),
            "workload" => return journal.with(|entries| _ = entries.to_mesh.insert(map())),
            "meshed" => (Stage::Mesh, chunk()),
            "baked" => (Stage::Atlas, chunk()),
            "terrain_frames" => {
                let tileset = TrackedTileset::from_id(key).id(db);
                (Stage::Atlas, Subject::Tileset(tileset.clone()))
            }
            "flat_pages" => (Stage::Atlas, Subject::FlatArt),
            "terrain_page" => {
                let tileset = Coloring::from_id(key).tileset(db).id(db);
                (Stage::Color, Subject::TerrainPage(tileset.clone(), key))
            }
            "painted_pages" => (Stage::Color, Subject::Map(map())),
            "bindings" => (Stage::Color, Subject::Palettes),
            "culled" => (Stage::Cull, chunk()),
            "layout" => (Stage::Pak, Subject::Pak),
            _ => return,
        };
        journal.count(stage, subject, 1);
    });
}
