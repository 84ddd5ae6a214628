//! The small sections, whose bytes are the same in both formats.

use bytemuck::{bytes_of, cast_slice};
use vxcook_model::Sound;
use vxcook_spec::pak::{
    self as format, AudioHeader, ChunkRecord, ColorHeader, Glyph, MapColor, MeshKind, Meta,
};

use crate::stages::atlas::FlatPages;
use crate::stages::color::Bindings;

/// META, for a pak with this many maps, pages and stamps.
pub(super) fn meta(
    [maps, pages, stamps]: [usize; 3],
    flags: u32,
    flat: &FlatPages,
    bindings: &Bindings,
) -> Vec<u8> {
    let meta = Meta {
        maps: maps as u32,
        pages: pages as u32,
        palettes: bindings.palettes.len() as u32,
        stamps: stamps as u32,
        glyphs: flat.glyphs.len() as u32,
        emote_page: flat
            .emotes
            .map_or(format::NO_EMOTE_PAGE, |page| page as u32),
        screen_width: vxcook_spec::SCREEN_WIDTH as u32,
        screen_height: vxcook_spec::SCREEN_HEIGHT as u32,
        flags,
        padding: 0,
    };
    bytes_of(&meta).to_vec()
}

/// The META flags that these records call for.
pub(super) fn meta_flags(records: &[ChunkRecord]) -> u32 {
    let flags = [
        (MeshKind::TreeBox, format::META_FLAG_TREE_BOXES),
        (MeshKind::TreeCoarse, format::META_FLAG_COARSE_TREES),
        (MeshKind::GroundBake, format::META_FLAG_GROUND_BAKE),
    ];
    let has = |kind| records.iter().any(|record| record.mesh(kind).indices > 0);
    (flags.into_iter())
        .map(|(kind, flag)| u32::from(has(kind)) * flag)
        .sum()
}

/// AUDI.
#[doc(hidden)]
pub fn audio(sound: Option<&Sound>) -> Vec<u8> {
    let Some(sound) = sound else {
        return Vec::new();
    };
    let header = AudioHeader {
        json_len: sound.manifest.len() as u32,
        programs_len: sound.programs.len() as u32,
        padding: [0; 2],
    };
    let mut bytes = [bytes_of(&header), &sound.manifest].concat();
    bytes.resize(bytes.len().next_multiple_of(format::ALIGN), 0);
    bytes.extend_from_slice(&sound.programs);
    bytes
}

/// VPAL.
#[doc(hidden)]
pub fn palettes(bindings: &Bindings) -> Vec<u8> {
    let count = (bindings.palettes.len() as u16).to_le_bytes();
    [&count, cast_slice(bindings.palettes.as_flattened())].concat()
}

/// VCOL, for maps given as their numbers and terrain pages, and each page's palette.
pub(super) fn colors(
    bindings: &Bindings,
    maps: impl Iterator<Item = (u32, u16)>,
    pages: impl Iterator<Item = Option<usize>>,
) -> Vec<u8> {
    let number = |palette: Option<usize>| palette.map_or(format::NONE, |palette| palette as u16);
    let maps: Vec<MapColor> = (maps.zip(&bindings.maps))
        .map(|((id, terrain_page), &palette)| MapColor {
            id,
            palette: number(palette),
            terrain_page,
        })
        .collect();
    let pages: Vec<u16> = pages.map(number).collect();
    let header = ColorHeader {
        version: format::COLOR_VERSION,
        maps: maps.len() as u16,
        pages: pages.len() as u16,
        flags: u16::from(bindings.grouped) * format::COLOR_FLAG_GROUPS,
        padding: [0; 2],
    };
    [bytes_of(&header), cast_slice(&maps), cast_slice(&pages)].concat()
}

/// CMAP.
pub(super) fn glyphs(flat: &FlatPages) -> Vec<u8> {
    let glyph = |(&code_point, &tile)| Glyph { code_point, tile };
    cast_slice(&Vec::from_iter(flat.glyphs.iter().map(glyph))).to_vec()
}
