//! The palettes of a painted map. Its pages share as few as hold all their colours.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use vxcook_model::painting::{Painting, Patch, Rgba};
use vxcook_model::{Bitmap, Diagnostic, Place, quantise};
use vxcook_spec::pak::{PALETTE_COLORS, unswizzle};
use vxcook_spec::{CELL_PX, CHUNK_PX};

use crate::stages::atlas::{Page, painted_page};
use crate::stages::measure::{ChunkPos, Measured, PAGE_COLORS};

/// A painted map's finished pages.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
#[non_exhaustive]
pub struct OwnPages {
    /// Each distinct page, with its position in `palettes`.
    pub pages: Vec<(Page, usize)>,
    pub palettes: Vec<[u32; PALETTE_COLORS]>,
    /// For each page of each chunk, its position in `pages`.
    pub of_chunks: BTreeMap<ChunkPos, Vec<usize>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Colours the pages of a painted map.
#[doc(hidden)]
pub fn own_pages(painting: &Painting, measured: &Measured) -> OwnPages {
    let mut own = OwnPages::default();
    let mut sets: Vec<BTreeSet<Rgba>> = Vec::new();
    let (mut distinct, mut known) = (Vec::new(), BTreeMap::new());
    for (&chunk, art) in &measured.art {
        let numbers = art.pages.iter().map(|page| {
            let digests: Vec<_> = page.patches.iter().map(|patch| patch.digest).collect();
            *known.entry(digests).or_insert_with(|| {
                // Only the latest few are tried, or a map of many colours would take quadratic time.
                let mut latest = (0..sets.len()).rev().take(8);
                let set = latest
                    .find(|&set| sets[set].union(&page.colors).nth(PAGE_COLORS).is_none())
                    .unwrap_or_else(|| {
                        sets.push(BTreeSet::new());
                        sets.len() - 1
                    });
                sets[set].extend(&page.colors);
                distinct.push((page, set, chunk));
                distinct.len() - 1
            })
        });
        own.of_chunks.insert(chunk, numbers.collect());
    }
    let entries: Vec<_> = sets
        .iter()
        .map(|colors| palette(colors, &mut own.palettes))
        .collect();
    let mut indexed = BTreeMap::new();
    for &(page, set, _) in &distinct {
        let index = |patch: &Patch| {
            let entry = |texel: &Rgba| {
                entries[set]
                    .binary_search_by_key(texel, |it| it.0)
                    .map_or(Bitmap::CLEAR, |at| entries[set][at].1)
            };
            Rc::clone(
                indexed
                    .entry((patch.digest, set))
                    .or_insert_with(|| patch.texels.iter().map(entry).collect()),
            )
        };
        own.pages
            .push((painted_page(page, painting.patches.size, index), set));
    }
    if let Some((page, _, chunk)) = distinct.iter().find(|it| it.0.colors.len() > PAGE_COLORS) {
        let [x, y] = [chunk.x, chunk.y].map(|at| i32::from(at) * CHUNK_PX / CELL_PX);
        let message = format!(
            "art with {} colours in one place is reduced to {PAGE_COLORS}",
            page.colors.len()
        );
        let hint = "a tile keeps 765 colours on the ground and 255 above it, and 8 by 8 tiles together some thousands; save the tileset with fewer";
        own.diagnostics.push(
            Diagnostic::warning(message)
                .at(Place::Cell(x, y))
                .hint(hint),
        );
    }
    own
}

/// Adds the palette of these colours, and gives each one's entry in it.
fn palette(colors: &BTreeSet<Rgba>, palettes: &mut Vec<[u32; PALETTE_COLORS]>) -> Vec<(Rgba, u8)> {
    let colors: Vec<Rgba> = colors.iter().copied().collect();
    let stand_ins = match colors.len() > PAGE_COLORS {
        true => quantise(&colors, PAGE_COLORS),
        false => colors.iter().map(|&color| (color, color)).collect(),
    };
    let kept = Vec::from_iter(stand_ins.values().copied().collect::<BTreeSet<_>>());
    palettes.push(std::array::from_fn(|at| {
        kept.get(at).map_or(0, |&color| u32::from_le_bytes(color))
    }));
    stand_ins
        .into_iter()
        .map(|(color, stand_in)| (color, kept.partition_point(|&it| it < stand_in) as u8))
        .collect()
}

/// The map from straight above, drawn from the first frame of its finished pages.
#[doc(hidden)]
pub fn flat_painting(painting: &Painting, measured: &Measured, own: &OwnPages) -> Vec<Rgba> {
    let ([left, top, width, height], size) = (painting.view, painting.patches.size);
    let mut pixels = vec![[0; 4]; width as usize * height as usize];
    let plain = |(page, _): &(Page, usize)| {
        let first = &page.texels[..page.texels.len() / usize::from(page.frames)];
        unswizzle(page.width.into(), page.height.into(), first).unwrap_or_default()
    };
    let texels: Vec<Vec<u8>> = own.pages.iter().map(plain).collect();
    for (chunk, art) in &measured.art {
        for &(cell, [page, place]) in &art.flat {
            let (layout, number) = (
                art.pages[usize::from(page)].layout,
                own.of_chunks[chunk][usize::from(page)],
            );
            let corner = layout.corner(place.into(), size);
            for (u, v) in (0..size[1]).flat_map(|v| (0..size[0]).map(move |u| (u, v))) {
                let texel = texels[number][(corner[1] + v) * layout.size[0] + corner[0] + u];
                let [x, y] = [
                    cell[0] * size[0] as i32 + u as i32 - left,
                    cell[1] * size[1] as i32 + v as i32 - top,
                ];
                if texel != Bitmap::CLEAR && (0..width).contains(&x) && (0..height).contains(&y) {
                    pixels[y as usize * width as usize + x as usize] =
                        own.palettes[own.pages[number].1][usize::from(texel)].to_le_bytes();
                }
            }
        }
    }
    pixels
}
