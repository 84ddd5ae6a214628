//! Stage 7: the place of every byte in a VXPK 9 file.
//!
//! Vertices and bakes stay where they are stored; the layout names them by digest.

mod arrange;
mod contents;
mod expand;
pub mod gamedata;
mod layout;
mod least;
mod limits;
mod pages;
mod pool;
mod records;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bytemuck::{bytes_of, cast_slice};
use vxcook_model::{Diagnostic, Sound};
use vxcook_spec::pak::{self as format, AudioHeader, ColorHeader, Glyph, MapColor, MeshKind, Meta};

pub use arrange::{Bake, Chunk, MapGeometry};
pub use contents::{Contents, CookedMap};
pub use expand::expand;
use layout::Section;
pub use layout::{Blob, Content, Extent, Layout};
pub use least::LeastSize;
use limits::check_count;
pub use limits::check_size;
use pages::Pages;
use pool::Pool;
pub use records::{ChunkLayout, Record};

/// Lays a pak out.
///
/// # Errors
/// If the world is beyond the format's sizes or counts.
pub fn lay_out(contents: &Contents<'_>) -> Result<Layout, Diagnostic> {
    let Contents {
        maps,
        flat,
        bindings,
        ..
    } = *contents;
    let pages = Pages::number(maps, flat);
    check_count("maps", maps.len())?;
    check_count("pages", pages.count())?;
    check_count("palettes", bindings.palettes.len())?;
    let pool = Pool::fill(maps, &pages);
    let meta = Meta {
        maps: maps.len() as u32,
        pages: pages.count() as u32,
        palettes: bindings.palettes.len() as u32,
        stamps: pool.stamp_count() as u32,
        glyphs: flat.glyphs.len() as u32,
        emote_page: flat
            .emotes
            .map_or(format::NO_EMOTE_PAGE, |page| page as u32),
        screen_width: vxcook_spec::SCREEN_WIDTH as u32,
        screen_height: vxcook_spec::SCREEN_HEIGHT as u32,
        flags: meta_flags(&pool),
        padding: 0,
    };
    let glyphs: Vec<Glyph> = (flat.glyphs.iter())
        .map(|(&code_point, &tile)| Glyph { code_point, tile })
        .collect();
    let palette_count = (bindings.palettes.len() as u16).to_le_bytes();
    let stamps = pool.stamp_section();
    Layout::of([
        Section::of_bytes(1, &[bytes_of(&meta)]),
        Section::of_shared(1, Arc::clone(&contents.gamedata)),
        audio_section(contents.sound),
        pool.chunk_section(),
        Section::of_bytes(
            bindings.palettes.len(),
            &[&palette_count, cast_slice(bindings.palettes.as_flattened())],
        ),
        color_section(contents, &pages),
        Section::of_bytes(glyphs.len(), &[cast_slice(&glyphs)]),
        stamps,
        pages.section(),
    ])
}

fn meta_flags(pool: &Pool) -> u32 {
    let flags = [
        (MeshKind::TreeBox, format::META_FLAG_TREE_BOXES),
        (MeshKind::TreeCoarse, format::META_FLAG_COARSE_TREES),
        (MeshKind::GroundBake, format::META_FLAG_GROUND_BAKE),
    ];
    flags
        .into_iter()
        .filter(|&(kind, _)| pool.has(kind))
        .map(|(_, flag)| flag)
        .sum()
}

fn audio_section(sound: Option<&Sound>) -> Section {
    let Some(sound) = sound else {
        return Section::new(1);
    };
    let header = AudioHeader {
        json_len: sound.manifest.len() as u32,
        programs_len: sound.programs.len() as u32,
        padding: [0; 2],
    };
    let mut section = Section::of_bytes(1, &[bytes_of(&header), &sound.manifest]);
    section.push(Content::Bytes(sound.programs.as_slice().into()));
    section
}

fn color_section(contents: &Contents<'_>, pages: &Pages<'_>) -> Section {
    let Contents { maps, bindings, .. } = *contents;
    let number = |palette: Option<&usize>| palette.map_or(format::NONE, |&palette| palette as u16);
    let header = ColorHeader {
        version: format::COLOR_VERSION,
        maps: maps.len() as u16,
        pages: pages.count() as u16,
        flags: if bindings.grouped {
            format::COLOR_FLAG_GROUPS
        } else {
            0
        },
        padding: [0; 2],
    };
    let of_maps: Vec<MapColor> = (maps.iter().enumerate())
        .map(|(place, map)| MapColor {
            id: map.index,
            palette: number(bindings.maps[place].as_ref()),
            terrain_page: pages.terrain_of(place),
        })
        .collect();
    let of_pages: Vec<u16> = (0..pages.count())
        .map(|page| number(bindings.pages.get(&page)))
        .collect();
    Section::of_bytes(
        1,
        &[
            bytes_of(&header),
            cast_slice(&of_maps),
            cast_slice(&of_pages),
        ],
    )
}
