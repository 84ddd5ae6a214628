//! Lays sheets and blocksets over the cartridge's tilesets, or makes new ones of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vxcook_model::{Diagnostic, Ring, TileAnimation, Tileset, did_you_mean};
use vxcook_spec::animation::FRAMES;

use super::draft::{Draft, duplicate};
use super::game::{Edits, Hop};
use super::inputs::file;
use super::layout::Layout;
use super::parse::{Read, blockset_file, sheet_file};
use crate::report::MAX_SUGGESTIONS;
use crate::source::blockset::Blockset;
use crate::source::map::unusable_id;
use crate::source::polished;
use crate::source::sheet::{Mark, Sheet, Traits};
use crate::{Files, names};

/// The files that make up one tileset.
#[derive(Default)]
struct TilesetFiles<'a> {
    sheet: Option<(&'a Path, &'a Sheet)>,
    blockset: Option<(&'a Path, &'a Blockset)>,
}

pub(super) fn apply(draft: &mut Draft, read: &Read, edits: &mut Edits) {
    let mut tilesets = BTreeMap::<String, TilesetFiles<'_>>::new();
    for (path, outcome) in &read.own.sheets {
        match &outcome.value {
            Some(Some(sheet)) => {
                let parts = tilesets.entry(known_id(draft, &sheet.tileset)).or_default();
                if let Some((first, _)) = parts.sheet.replace((path, sheet)) {
                    draft.report(
                        path,
                        duplicate(&format!("art for the tileset {}", sheet.tileset), first),
                    );
                }
            }
            Some(None) => {}
            None => break_tileset(draft, path),
        }
    }
    for (path, outcome) in &read.own.blocksets {
        let Some(blockset) = &outcome.value else {
            break_tileset(draft, path);
            continue;
        };
        let parts = tilesets
            .entry(known_id(draft, &blockset.tileset))
            .or_default();
        if let Some((first, _)) = parts.blockset.replace((path, blockset)) {
            draft.report(
                path,
                duplicate(
                    &format!("blockset for the tileset {}", blockset.tileset),
                    first,
                ),
            );
        }
    }
    for (id, parts) in tilesets {
        if !draft.broken_tilesets.contains(&id) {
            build(draft, &id, &parts, edits);
        }
    }
}

/// Takes what was changed in the copies of tilesets that Polished Map works on.
pub(super) fn apply_polished(draft: &mut Draft, read: &Read) {
    let (db, root) = (read.db, &read.db.inputs().root);
    let input = |path: PathBuf| {
        let path = root.join(path);
        db.inputs().read(&path).is_ok().then(|| file(db, &path))
    };
    let Some((base, _)) = read.base() else { return };
    for (id, stock) in &base.tilesets {
        let Some(mut tileset) = draft.world.tilesets.get(id).cloned() else {
            continue;
        };
        if let Some((path, outcome)) =
            input(polished::blockset_path(id)).map(|it| blockset_file(db, it))
        {
            draft.diagnostics.extend_from_slice(&outcome.diagnostics);
            if let Some(copy) = &outcome.value
                && takes_over(
                    draft,
                    id,
                    path,
                    [&copy.blocks, &tileset.blocks, &stock.blocks],
                )
            {
                Arc::make_mut(&mut tileset).blocks.clone_from(&copy.blocks);
            }
        }
        if let Some((path, outcome)) = input(polished::art_path(id)).map(|it| sheet_file(db, it)) {
            draft.diagnostics.extend_from_slice(&outcome.diagnostics);
            if let Some(Some(copy)) = &outcome.value {
                // Polished Map drops the blank rows at the bottom.
                let mut copy = Sheet {
                    tiles: copy.tiles.clone(),
                    ..Sheet::default()
                };
                copy.tiles
                    .resize(copy.tiles.len().max(stock.tiles.len()), Default::default());
                if takes_over(draft, id, path, [&copy.tiles, &tileset.tiles, &stock.tiles]) {
                    animate(&copy, Arc::make_mut(&mut tileset));
                }
            }
        }
        draft.world.tilesets.insert(id.clone(), tileset);
    }
}

/// Whether the copy at `path` is changed, and no other file of the project has changed that part.
fn takes_over<T: PartialEq>(
    draft: &mut Draft,
    id: &str,
    path: &Path,
    [copy, current, stock]: [&T; 3],
) -> bool {
    if copy == current || copy == stock {
        return false;
    }
    let origins = draft.origins.tilesets.entry(id.to_owned()).or_default();
    if current == stock {
        origins.insert(0, path.to_owned());
    } else {
        let message = format!(
            "the file is not cooked, since the project changes {id} in tilesets/ or blocksets/ too"
        );
        draft.report(
            path,
            Diagnostic::warning(message).hint("make the change there, and delete this file"),
        );
    }
    current == stock
}

/// Warns of pictures and new tilesets that seem meant to change the world, and do not.
pub(super) fn check_unused(draft: &mut Draft, read: &Read, layout: &Layout) {
    let sheets = || {
        (read.own.sheets.iter())
            .filter_map(|(path, outcome)| Some((path, outcome.value.as_ref()?.as_ref()?)))
    };
    let is_unused = |picture: &&PathBuf| {
        names::extension(picture) == "png"
            && sheets().all(|(_, sheet)| {
                !names::alike(&names::stem(&sheet.picture), &names::stem(picture))
            })
    };
    for picture in layout.sheets.iter().filter(is_unused) {
        if let Some((path, sheet)) =
            sheets().find(|(path, _)| path.file_stem() == picture.file_stem())
        {
            let message = format!(
                "the picture is not cooked, since {} names {}",
                path.display(),
                sheet.picture.display()
            );
            draft.report(
                picture,
                Diagnostic::warning(message)
                    .hint("choose this picture in the tileset's properties, or remove it"),
            );
        }
    }

    let Some((base, _)) = read.base() else { return };
    for (path, Sheet { tileset: id, .. }) in sheets() {
        let is_idle = draft.world.tilesets.contains_key(id)
            && !base.tilesets.contains_key(id)
            && draft.world.maps.values().all(|map| map.tileset != *id);
        let stock = base.tilesets.keys().map(String::as_str);
        if let Some(slip) = did_you_mean(id, stock.filter(|_| is_idle)) {
            let message = format!("this makes a new tileset {id}, which no map uses");
            draft.report(path, Diagnostic::warning(message).hint(slip));
        }
    }
}

/// Notes that the file at `path` failed to become a part of the tileset that it is named after.
fn break_tileset(draft: &mut Draft, path: &Path) {
    let id = known_id(draft, &names::tileset(&names::stem(path)));
    let origins = draft.origins.tilesets.entry(id.clone()).or_default();
    origins.push(path.to_owned());
    draft.broken_tilesets.insert(id);
}

/// Lets `redshouse1.bst` find `REDS_HOUSE_1`.
fn known_id(draft: &Draft, id: &str) -> String {
    let known = draft
        .world
        .tilesets
        .keys()
        .find(|known| names::alike(known, id));
    known.map_or(id, String::as_str).to_owned()
}

fn build(draft: &mut Draft, id: &str, parts: &TilesetFiles<'_>, edits: &mut Edits) {
    let sheet_files = parts
        .sheet
        .into_iter()
        .flat_map(|(path, sheet)| [sheet.picture.as_path(), path]);
    let mut paths: Vec<PathBuf> = sheet_files
        .chain(parts.blockset.map(|part| part.0))
        .map(Path::to_owned)
        .collect();
    paths.dedup();
    let original = draft.world.tilesets.get(id).cloned();
    if let Some(finding) = original
        .is_none()
        .then(|| incomplete(draft, id, parts))
        .flatten()
    {
        if finding.is_error() {
            draft.broken_tilesets.insert(id.to_owned());
        }
        return draft.report(&paths[paths.len() - 1], finding);
    }
    let mut tileset = original.as_deref().cloned().unwrap_or_else(|| Tileset {
        id: id.to_owned(),
        ..Tileset::default()
    });
    if let Some((path, blockset)) = parts.blockset {
        tileset.blocks.clone_from(&blockset.blocks);
        apply_traits(draft, path, &blockset.traits, &mut tileset, edits);
    }
    if let Some((path, sheet)) = parts.sheet {
        if original.is_some() && parts.blockset.is_none() && sheet.columns != Tileset::SHEET_COLUMNS
        {
            let message = format!(
                "the picture is {} tiles wide, which gives the tiles of {id} other numbers",
                sheet.columns
            );
            let hint = "keep it 128 pixels wide, and add tiles at the bottom";
            draft.report(&sheet.picture, Diagnostic::warning(message).hint(hint));
        }
        apply_sheet(sheet, &mut tileset);
        apply_traits(draft, path, &sheet.traits, &mut tileset, edits);
        if let Some(ledges) = &sheet.ledges {
            let hops = ledges.iter().flat_map(|ledge| {
                let from = ledge
                    .from
                    .clone()
                    .unwrap_or_else(|| tileset.walkable.iter().copied().collect());
                from.into_iter().map(|from| Hop {
                    ledge: ledge.tile,
                    direction: ledge.direction.to_owned(),
                    from,
                })
            });
            edits.ledges.insert(id.to_owned(), hops.collect());
        }
    }
    if original.is_none() && tileset.animation_name.is_none() {
        let name = match (tileset.animations.is_empty(), tileset.flower) {
            (true, _) => "TILEANIM_NONE",
            (false, None) => "TILEANIM_WATER",
            (false, Some(_)) => "TILEANIM_WATER_FLOWER",
        };
        tileset.animation_name = Some(name.to_owned());
    }
    let origins = draft.origins.tilesets.entry(id.to_owned()).or_default();
    origins.splice(..0, paths);
    draft
        .world
        .tilesets
        .insert(id.to_owned(), Arc::new(tileset));
}

/// Why these files cannot make a new tileset.
fn incomplete(draft: &Draft, id: &str, parts: &TilesetFiles<'_>) -> Option<Diagnostic> {
    let may_suggest = draft.diagnostics.len() < MAX_SUGGESTIONS;
    let known = draft.world.tilesets.keys().take_while(|_| may_suggest);
    let slip = did_you_mean(id, known.map(String::as_str));
    let (finding, remedy) = match (parts.sheet, parts.blockset) {
        (Some(_), Some(_)) => return (!names::is_plain(id)).then(|| unusable_id(id)),
        (Some(_), None) => (
            Diagnostic::warning(format!(
                "the tileset {id} has no blockset, so it is not cooked"
            )),
            format!("paint its blocks in blocksets/{id}.tmj"),
        ),
        (None, _) => (
            Diagnostic::error(format!("the tileset {id} has no art")),
            format!("add tilesets/tiles_{id}.tsj"),
        ),
    };
    Some(finding.hint(slip.unwrap_or(remedy)))
}

fn apply_traits(
    draft: &mut Draft,
    path: &Path,
    traits: &Traits,
    tileset: &mut Tileset,
    edits: &mut Edits,
) {
    tileset.outdoor = traits.outdoor.unwrap_or(tileset.outdoor);
    tileset.ring = traits.ring.unwrap_or(tileset.ring);
    tileset.animation_name = traits.animation.clone().or(tileset.animation_name.take());
    if let Some(cuts) = &traits.cuts {
        tileset.cuttable_blocks = cuts.iter().map(|&[before, _]| before).collect();
        edits.cuts.insert(tileset.id.clone(), cuts.clone());
    }
    let wall = traits.ring.and_then(|ring| {
        if let Ring::TreeWall(block) = ring {
            Some(("ring", block))
        } else {
            None
        }
    });
    let cut = traits
        .cuts
        .iter()
        .flatten()
        .flatten()
        .map(|&block| ("cuts", block));
    for (property, block) in cut
        .chain(wall)
        .filter(|&(_, block)| usize::from(block) >= tileset.blocks.len())
        .take(1)
    {
        let error = Diagnostic::error(format!("`{property}` names the unknown block {block}"));
        draft.report(
            path,
            error.hint(format!(
                "{} has the blocks 0 to {}",
                tileset.id,
                tileset.blocks.len().saturating_sub(1)
            )),
        );
        draft.broken_tilesets.insert(tileset.id.clone());
    }
}

/// A mark that no tile of the sheet mentions stays as the cartridge has it.
fn apply_sheet(sheet: &Sheet, tileset: &mut Tileset) {
    let marked = |mark| sheet.marks.get(&mark);
    animate(sheet, tileset);
    let sets = [
        (Mark::Walkable, &mut tileset.walkable),
        (Mark::Water, &mut tileset.water),
        (Mark::Shore, &mut tileset.shore),
        (Mark::Door, &mut tileset.doors),
        (Mark::Warp, &mut tileset.warps),
    ];
    for (tiles, set) in sets
        .into_iter()
        .filter_map(|(mark, set)| Some((marked(mark)?, set)))
    {
        // An editor cannot show, and so drops, what is said about tiles beyond the picture.
        set.retain(|&tile| usize::from(tile) >= sheet.tiles.len());
        set.extend(tiles);
    }
    if let Some(tiles) = marked(Mark::Counter) {
        let counters = &mut tileset.counters;
        counters.retain(|&tile| tiles.contains(&tile) || usize::from(tile) >= sheet.tiles.len());
        let added: Vec<_> = tiles
            .iter()
            .filter(|tile| !counters.contains(tile))
            .collect();
        counters.extend(added);
    }
    tileset.grass = marked(Mark::Grass).map_or(tileset.grass, |tiles| tiles.first().copied());
    tileset.flower = marked(Mark::Flower).map_or(tileset.flower, |tiles| tiles.first().copied());
}

/// Takes the sheet's art, and brings the animations up to date with it.
fn animate(sheet: &Sheet, tileset: &mut Tileset) {
    let (rippling, drawn): (Vec<_>, Vec<_>) = tileset
        .animations
        .iter()
        .cloned()
        .partition(|old| *old == TileAnimation::ripple(old.tile, tileset.tile(old.tile)));
    let before: Vec<_> = drawn.iter().map(|old| *tileset.tile(old.tile)).collect();
    tileset.tiles.clone_from(&sheet.tiles);
    let rippling: BTreeSet<u8> = match sheet.marks.get(&Mark::Animated) {
        Some(tiles) => tiles.clone(),
        None => rippling.iter().map(|old| old.tile).collect(),
    };
    // Frames that the cartridge keeps outside the sheet would hide a redrawn tile.
    let kept = drawn
        .into_iter()
        .zip(before)
        .filter(|(old, art)| tileset.tile(old.tile) == art)
        .map(|(old, _)| old);
    let ripples = rippling
        .into_iter()
        .map(|tile| TileAnimation::ripple(tile, tileset.tile(tile)));
    let framed = sheet.frames.iter().map(|(&tile, frames)| match **frames {
        [a, b, c] => TileAnimation::sway(tile, &[a, b, c].map(|frame| *tileset.tile(frame))),
        _ => TileAnimation {
            tile,
            frames: std::array::from_fn(|step| *tileset.tile(frames[step * frames.len() / FRAMES])),
        },
    });
    let mut by_tile: BTreeMap<u8, _> = kept
        .chain(ripples)
        .chain(framed)
        .map(|animation| (animation.tile, animation))
        .collect();
    let mut animations: Vec<_> = tileset
        .animations
        .iter()
        .filter_map(|old| by_tile.remove(&old.tile))
        .collect();
    animations.extend(by_tile.into_values());
    tileset.animations = animations;
}
