//! Lays what the project's files say over its base.

use std::sync::Arc;

use super::draft::Draft;
use super::inputs::Db;
use super::inventory::{inventory, project_file, sound_project_file};
use super::parse::Read;
use super::{
    art, base, borrowed, colors, game, glyphs, maps, models, painted, refine, shapes, tilesets,
};
use crate::Project;

/// Runs at every save, so each step that costs more than a pass over the ids has its own query.
#[salsa::tracked(no_eq)]
pub(super) fn layered(db: &dyn Db) -> Draft {
    let mut draft = Draft {
        diagnostics: project_file(db).diagnostics.clone(),
        project_file: db.inputs().root.join(Project::FILE_NAME),
        ..Draft::default()
    };
    let Some(project) = sound_project_file(db) else {
        return draft;
    };
    let (inventory, read) = (inventory(db), &Read::gather(db));
    draft.diagnostics.extend_from_slice(&inventory.diagnostics);
    draft.diagnostics.extend(read.diagnostics());
    match read.base() {
        Some((world, origins)) => (draft.world, draft.origins) = (world.clone(), origins.clone()),
        None if project.cartridge.is_some() => return draft,
        None => {}
    }

    let (layout, mut edits) = (&inventory.layout, game::Edits::default());
    base::apply(&mut draft, db);
    tilesets::apply(&mut draft, read, &mut edits);
    if layout.has_makefile && !layout.is_source_tree {
        tilesets::apply_polished(&mut draft, read);
    }
    maps::apply(&mut draft, read, &mut edits);
    painted::add_tileset(&mut draft, db);
    shapes::apply(&mut draft, read, &layout.pins);
    refine::tilesets(&mut draft, read);
    art::apply(&mut draft, read);
    refine::pictures(
        &mut draft,
        read,
        project.tiled.is_some() && project.cartridge.is_none(),
    );
    if project.tiled.is_some() {
        borrowed::apply(&mut draft);
    }
    painted::add_maps(&mut draft, db, &mut edits);
    models::apply(&mut draft, db);
    colors::apply(&mut draft, read);
    game::apply(&mut draft, read, project, edits);
    painted::choose_start(&mut draft, db, project);
    if let Some(sound) = read.sound {
        draft.world.sound = sound.value.as_ref().map(|(sound, _)| Arc::clone(sound));
        draft.origins.sound.extend_from_slice(&layout.sounds);
    }
    tilesets::check_unused(&mut draft, read, layout);
    glyphs::check(&mut draft, read);
    draft.is_layered = true;
    draft
}
