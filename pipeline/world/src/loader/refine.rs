//! What the art and the maps of a project say beyond a cartridge's means: full colour, and shapes.

use std::sync::Arc;

use vxcook_model::{Bitmap, ColoredTiles, PictureKind, Rgb, TileAnimation, Tileset};

use super::draft::Draft;
use super::inputs::{Db, Input, file};
use super::parse::Read;
use crate::names;
use crate::picture::Picture;
use crate::report::Outcome;
use crate::source::art::Role;
use crate::source::buildings;
use crate::source::sheet::Sheet;

/// A picture as entries of a palette of its own, if it is in full colour.
#[salsa::tracked(no_eq)]
fn own_colors(db: &dyn Db, file: Input, any_color: bool) -> Option<Outcome<(Bitmap, Vec<Rgb>)>> {
    let picture = Picture::read(db.inputs(), file.path(db)).ok()?;
    let is_colored = picture.is_full_color() || any_color && picture.has_color();
    is_colored.then(|| {
        crate::report::Report::run(file.path(db), |report| {
            Ok(picture.with_clear_surroundings().indexed(report))
        })
    })
}

/// Gives full-colour sprites and battle pictures their own colours. With `any_color`, four colours are enough.
pub(super) fn pictures(draft: &mut Draft, read: &Read, any_color: bool) {
    for (role, (path, _)) in read
        .own
        .pictures
        .iter()
        .filter(|(role, (_, it))| *role != Role::Font && it.value.is_some())
    {
        let Some(Outcome {
            value: Some((bitmap, palette)),
            diagnostics,
        }) = own_colors(read.db, file(read.db, path), any_color)
        else {
            continue;
        };
        draft.diagnostics.extend_from_slice(diagnostics);
        let (art, key) = (
            Arc::make_mut(&mut draft.world.art),
            crate::text::composed(names::stem(path).trim()).to_lowercase(),
        );
        let (kind, own) = match role {
            Role::Sprite => (PictureKind::Sprite, art.sprites.get_mut(&key)),
            Role::Front => (PictureKind::Front, art.fronts.get_mut(&key)),
            Role::Back => (PictureKind::Back, art.backs.get_mut(&key)),
            Role::PlayerBack => (
                PictureKind::PlayerBack,
                art.player_back.as_mut().map(|it| &mut it.1),
            ),
            Role::Emotes | Role::Font => (PictureKind::Emotes, art.emotes.as_mut()),
        };
        own.into_iter().for_each(|own| own.clone_from(bitmap));
        draft.extras.palettes.insert((kind, key), palette.clone());
    }
}

/// Comes after the profile and the pin files, which the tiles' and the maps' own shapes outrank.
pub(super) fn tilesets(draft: &mut Draft, read: &Read) {
    for sheet in read
        .own
        .sheets
        .iter()
        .filter_map(|(_, outcome)| outcome.value.as_ref()?.as_ref())
    {
        let Some((id, tileset)) = draft
            .world
            .tilesets
            .iter()
            .find(|(id, _)| names::alike(id, &sheet.tileset))
        else {
            continue;
        };
        draft
            .extras
            .colored
            .extend(colored(sheet, tileset).map(|colored| (id.clone(), Arc::new(colored))));
        if let Some(shapes) = draft
            .world
            .shapes
            .get_mut(id)
            .filter(|_| !sheet.shapes.is_empty())
        {
            Arc::make_mut(shapes).pins.extend(&sheet.shapes);
        }
    }
    for own in read
        .own
        .maps
        .iter()
        .filter_map(|(_, outcome)| outcome.value.as_ref())
        .filter(|it| !it.buildings.is_empty())
    {
        let (map, world) = (&own.map, &mut draft.world);
        if let Some((tileset, shapes)) = world
            .tilesets
            .get(&map.tileset)
            .zip(world.shapes.get_mut(&map.tileset))
        {
            let templates = own
                .buildings
                .iter()
                .flat_map(|plot| buildings::templates(plot, map, tileset));
            Arc::make_mut(shapes).buildings.splice(..0, templates);
        }
    }
}

fn colored(sheet: &Sheet, shaded: &Tileset) -> Option<ColoredTiles> {
    let (tiles, palette) = sheet.colors.clone()?;
    let mut tileset = Tileset {
        tiles,
        ..shaded.clone()
    };
    for at in 0..tileset.animations.len() {
        let TileAnimation { tile, frames } = shaded.animations[at];
        // A frame that the cartridge keeps outside the sheet stays in shades, which the palette starts with.
        let shown = |frame| {
            sheet
                .frames
                .get(&tile)?
                .iter()
                .find(|&&id| *shaded.tile(id) == frame)
                .map(|&id| *tileset.tile(id))
        };
        tileset.animations[at] =
            match shaded.animations[at] == TileAnimation::ripple(tile, shaded.tile(tile)) {
                true => TileAnimation::ripple(tile, tileset.tile(tile)),
                false => TileAnimation {
                    tile,
                    frames: frames.map(|frame| shown(frame).unwrap_or(frame)),
                },
            };
    }
    Some(ColoredTiles::new(tileset, palette))
}
