//! Pictures of a tileset's blocks, which Tiled paints maps with and no cook reads.

use std::io::Cursor;
use std::path::PathBuf;

use vxcook_model::{
    Digest, GREYS, Origins, Palette, Rgb, TILE_SIDE, Tileset, TilesetColors, World,
};

use super::own::own_file;
use super::tileset::{BLOCK, BLOCKS_PER_ROW, tile_at};
use crate::{Files, Staged, picture};

/// The PNG text that holds the hash of the pixels as they were drawn here.
const SEAL: &str = "vxcook preview";
/// What lies past the last block.
const BLANK: Rgb = [0x80; 3];

pub(super) fn path(tileset: &str, extension: &str) -> PathBuf {
    format!("tilesets/blocks_{tileset}.{extension}").into()
}

/// The tilesets that have a picture, a file in the project, or a map in it.
pub(super) fn wanted<'a>(world: &'a World, origins: &Origins, staged: &Staged) -> Vec<&'a Tileset> {
    let is_wanted = |tileset: &&Tileset| {
        let paths = origins.tilesets.get(&tileset.id);
        let mut maps = world.maps.values().filter(|map| map.tileset == tileset.id);
        staged.is_taken(path(&tileset.id, "png"))
            || (own_file(paths, "tilesets").or(own_file(paths, "blocksets"))).is_some()
            || maps.any(|map| own_file(origins.maps.get(&map.id), "maps").is_some())
    };
    let tilesets = world.tilesets.values().map(|tileset| &**tileset);
    tilesets.filter(is_wanted).collect()
}

pub(super) fn png(world: &World, tileset: &Tileset) -> Vec<u8> {
    let pixels = draw(world, tileset);
    let seal = Digest::of_bytes(pixels.as_flattened()).to_string();
    picture::encode(BLOCKS_PER_ROW * BLOCK, &pixels, Some((SEAL, &seal)))
}

fn draw(world: &World, tileset: &Tileset) -> Vec<Rgb> {
    let palettes = palettes(world, &tileset.id);
    let width = BLOCKS_PER_ROW * BLOCK;
    let height = tileset.blocks.len().div_ceil(BLOCKS_PER_ROW).max(1) * BLOCK;
    let pixels = (0..width * height).map(|at| {
        let (x, y) = (at % width, at / width);
        tile_at(tileset, x / TILE_SIDE, y / TILE_SIDE).map_or(BLANK, |tile| {
            let shade = tileset.tile(tile)[y % TILE_SIDE][x % TILE_SIDE];
            palettes[usize::from(tile)][usize::from(shade)]
        })
    });
    pixels.collect()
}

/// The colours that each tile wears on the tileset's first map.
fn palettes(world: &World, tileset: &str) -> [Palette; Tileset::MAX_TILES] {
    let colors = &world.colors;
    let maps = world.maps.values().filter(|map| map.tileset == tileset);
    let first = maps.min_by_key(|map| map.index).map(|map| &map.id);
    let pack = colors.pack.as_ref();
    let Some(own) = pack.and_then(|pack| pack.tilesets.get(tileset)) else {
        let position = first.and_then(|map| colors.map_palettes.get(map));
        let screen = colors.screen_palettes.get(position.copied().unwrap_or(0));
        return [screen.map_or(GREYS, |(_, palette)| *palette); Tileset::MAX_TILES];
    };
    let roof = pack.and_then(|pack| pack.maps.get(first?)?.roof);
    std::array::from_fn(|tile| {
        let group = own.groups.get(&(tile as u8)).copied();
        let group = group.unwrap_or(TilesetColors::DEFAULT_GROUP);
        let mut palette = own.palettes[usize::from(group)];
        if let Some(roof) = roof.filter(|_| own.roof_group == Some(group)) {
            palette[1..3].copy_from_slice(&roof);
        }
        palette
    })
}

/// Each stale picture, drawn again. `kept` gets those that someone else has drawn or painted on.
pub(super) fn redrawn(
    project: &Staged,
    world: &World,
    kept: &mut Vec<PathBuf>,
) -> Vec<(PathBuf, Vec<u8>)> {
    let mut fresh = Vec::new();
    for tileset in world.tilesets.values() {
        let path = path(&tileset.id, "png");
        let Ok(file) = project.read(&path) else {
            continue;
        };
        match sealed_pixels(&file.bytes).filter(|_| project.is_inside(&path)) {
            Some(pixels) if pixels == draw(world, tileset).as_flattened() => {}
            Some(_) => fresh.push((path, png(world, tileset))),
            None => kept.push(path),
        }
    }
    fresh
}

/// A picture's samples, if they are still those that its seal was made of.
fn sealed_pixels(bytes: &[u8]) -> Option<Vec<u8>> {
    const MAX_SAMPLES: usize = Tileset::MAX_BLOCKS * BLOCK * BLOCK * size_of::<Rgb>();
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let texts = &reader.info().uncompressed_latin1_text;
    let seal = texts.iter().find(|text| text.keyword == SEAL)?.text.clone();
    let mut samples = vec![0; reader.output_buffer_size().filter(|&n| n <= MAX_SAMPLES)?];
    reader.next_frame(&mut samples).ok()?;
    (Digest::of_bytes(&samples).to_string() == seal).then_some(samples)
}
