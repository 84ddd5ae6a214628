//! Stage 7: the place of every byte in a VXPK 9 file.
//!
//! Vertices and bakes stay where they are stored; the layout names them by digest.

pub mod gamedata;
mod geometry;
mod layout;
mod least;
mod pages;
mod pool;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bytemuck::{bytes_of, cast_slice};
use vxcook_model::{Diagnostic, Sound};
use vxcook_spec::pak::{self as format, AudioHeader, ColorHeader, Glyph, MapColor, MeshKind, Meta};

pub use geometry::{Bake, Blob, Chunk, MapGeometry};
pub use layout::{Content, Layout, Piece};
pub use least::LeastSize;

use crate::atlas::{FlatPages, Page};
use crate::color::Bindings;
use layout::Section;
use pages::Pages;
use pool::Pool;

/// Everything that goes into a pak.
#[derive(Debug)]
pub struct Contents<'a> {
    /// The cooked maps, at least one, in the order of [`Bindings::maps`].
    pub maps: &'a [CookedMap<'a>],
    /// The pages that are not terrain.
    pub flat: &'a FlatPages,
    /// The palettes.
    pub bindings: &'a Bindings,
    /// The GAME section.
    pub gamedata: Arc<[u8]>,
    /// The AUDI section.
    pub sound: Option<&'a Sound>,
}

/// One map's share of a pak.
#[derive(Debug)]
pub struct CookedMap<'a> {
    /// The number that ops use.
    pub index: u32,
    /// Its chunks.
    pub geometry: &'a MapGeometry,
    /// Its terrain page. Equal pages are stored once.
    pub terrain: &'a Page,
}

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

/// Fails if a pak cannot number this many of something.
///
/// # Errors
/// If `count` needs more than 16 bits, whose highest value means "none".
pub(crate) fn check_count(what: &str, count: usize) -> Result<(), Diagnostic> {
    let most = usize::from(format::NONE) - 1;
    if count <= most {
        return Ok(());
    }
    Err(Diagnostic::error(format!(
        "the pak would need {count} {what} or more, and its format allows {most}"
    ))
    .hint(SPLIT_HINT))
}

/// Fails if a pak cannot be this long.
///
/// # Errors
/// If `bytes` needs more than 32 bits.
pub fn check_size(bytes: u64) -> Result<u32, Diagnostic> {
    u32::try_from(bytes).map_err(|_| {
        let gib = bytes as f64 / f64::from(1 << 30);
        Diagnostic::error(format!(
            "the pak would take {gib:.1} GiB or more, and its format ends at 4 GiB"
        ))
        .hint(SPLIT_HINT)
    })
}

const SPLIT_HINT: &str = "split the world over several paks with --maps, or try --tree-boxes";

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
