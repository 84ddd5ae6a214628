//! Lays the project's pictures over the cartridge's, and makes species of them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use vxcook_model::{Art, Bitmap, Diagnostic, SpeciesPictures, UiSheet};

use super::base::base;
use super::draft::{Draft, duplicate};
use super::inputs::Db;
use super::parse::{Read, game_file, pictures};
use crate::names;
use crate::report::{Mention, Report};
use crate::source::art::{FIRST_FONT_TILE, Role, default_charmap};
use crate::source::game::GameFile;

pub(super) fn apply(draft: &mut Draft, read: &Read) {
    let own = &read.own;
    if own.pictures.is_empty() && own.game.is_none() {
        return;
    }
    let (art, diagnostics) = composed_art(read.db);
    draft.world.art = Arc::clone(art);
    draft.diagnostics.extend_from_slice(diagnostics);
    let paths = own.pictures.iter().map(|(_, (path, _))| path);
    let paths = paths.chain(own.game.map(|(path, _)| path));
    draft.origins.art.extend(paths.cloned());
}

fn key_of(name: &str) -> String {
    crate::text::composed(name.trim()).to_lowercase()
}

#[salsa::tracked(no_eq)]
fn composed_art(db: &dyn Db) -> (Arc<Art>, Vec<Diagnostic>) {
    let base = base(db).map_or_else(Arc::default, |(world, _)| Arc::clone(&world.art));
    let mut art = Art::clone(&base);
    let mut diagnostics = Vec::new();
    let mut seen = BTreeMap::<_, &Path>::new();
    for (role, (path, outcome)) in pictures(db) {
        let key = key_of(&names::stem(path));
        if let Some(first) = seen.insert((role as u8, key.clone()), path) {
            diagnostics.push(duplicate(&format!("picture `{key}`"), first).in_file(path));
        }
        // An unreadable picture keeps its name, so that what uses it is not reported too.
        let bitmap = outcome.value.clone().unwrap_or_default();
        match role {
            Role::Sprite => drop(art.sprites.insert(key, bitmap)),
            Role::Front => drop(art.fronts.insert(key, bitmap)),
            Role::Back => drop(art.backs.insert(key, bitmap)),
            Role::Emotes => art.emotes = Some(bitmap),
            Role::PlayerBack => {
                art.player_back =
                    Some((art.player_back.take().map_or(key, |(name, _)| name), bitmap))
            }
            Role::Font => {
                art.ui.push(UiSheet {
                    first_tile: FIRST_FONT_TILE,
                    bitmap,
                });
                if art.charmap.is_empty() {
                    art.charmap = default_charmap();
                }
            }
        }
    }
    if let Some((path, game)) = game_file(db)
        .as_ref()
        .and_then(|(path, outcome)| Some((path, outcome.value.as_ref()?)))
    {
        let mut report = Report::new(path);
        name_species(&mut art, game, &mut report);
        art.charmap.splice(..0, game.charmap.iter().cloned());
        diagnostics.extend(report.finish());
    }
    for front in art
        .fronts
        .keys()
        .filter(|&front| !base.fronts.contains_key(front))
    {
        if !art
            .species
            .values()
            .any(|pictures| pictures.front.as_ref() == Some(front))
        {
            let pictures = art.species.entry(names::constant(front)).or_default();
            pictures.front = Some(front.clone());
            pictures.back = art
                .backs
                .contains_key(front)
                .then(|| front.clone())
                .or(pictures.back.take());
        }
    }
    (Arc::new(art), diagnostics)
}

fn name_species(art: &mut Art, game: &GameFile, report: &mut Report) {
    for species in &game.species {
        let old = art.species.remove(&species.id).unwrap_or_default();
        let mut choose = |named: &Option<Mention>,
                          old: Option<String>,
                          kind,
                          known: &BTreeMap<String, Bitmap>| {
            let key = key_of(named.as_ref().map_or(&species.id, |named| &named.name));
            match named {
                Some(named) if !known.contains_key(&key) => {
                    report.unknown(named, kind, known.keys());
                    None
                }
                Some(_) => Some(key),
                None => old.or(known.contains_key(&key).then_some(key)),
            }
        };
        let front = choose(&species.front, old.front, "front picture", &art.fronts);
        let back = choose(&species.back, old.back, "back picture", &art.backs);
        art.species
            .insert(species.id.clone(), SpeciesPictures { front, back });
    }
}
