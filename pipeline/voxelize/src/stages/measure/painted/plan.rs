//! The plan of a chunk of a painted map, and the art that goes on its pages.
//!
//! Each chunk has pages of its own, so no edit moves another chunk's texture coordinates.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;
use vxcook_model::painting::{Patch, Patches, Rgba};
use vxcook_spec::pak::{MAX_PAGE_SIDE, MIN_SPRITE_PAGE_WIDTH, PALETTE_COLORS};

use crate::shapes::solid::{Columns, Wrap};

/// The colours of a page. The last entry of its palette is clear.
pub(crate) const PAGE_COLORS: usize = PALETTE_COLORS - 1;
/// Each page of a chunk costs a draw call. Beyond this many, colours are given up instead.
const MAX_PAGES: usize = 24;
/// Squares of light along a cell.
pub(crate) const LIGHT_STEPS: i32 = 4;

/// A page of the chunk, and a place on it.
pub(crate) type Slot = [u16; 2];

/// Cells count from the map's corner.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct PaintedPlan {
    pub patch_size: [usize; 2],
    pub pages: Vec<PageLayout>,
    /// Each patch that the floors and solids name.
    pub slots: Vec<Slot>,
    pub water_level: i16,
    /// How long each frame of its pages shows.
    pub frame_ticks: u8,
    pub floors: Vec<Floor>,
    pub solids: Vec<SolidPart>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct PageLayout {
    pub size: [usize; 2],
    /// Patches in a row.
    pub columns: usize,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Floor {
    pub cell: [i32; 2],
    pub ground: usize,
    pub is_low: bool,
    /// What of a low cell is at ground level.
    pub land: Option<usize>,
    /// How low its edge reaches to the south, north, east and west.
    pub drops: [i16; 4],
    /// The light at each corner of its squares, row by row.
    pub light: [[u8; LIGHT_STEPS as usize + 1]; LIGHT_STEPS as usize + 1],
}

/// As much of a thing as stands in the chunk.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct SolidPart {
    pub wrap: Wrap,
    pub lift: i16,
    pub cells: BTreeMap<[i32; 2], Columns>,
    /// The patch on each cell of the flat picture that its faces show.
    pub art: BTreeMap<[i32; 2], usize>,
    pub stripes: Option<usize>,
}

/// What a chunk's pages hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ChunkArt {
    pub pages: Vec<PageArt>,
    /// The patches that make up the flat picture, from the bottom up, each with its cell.
    pub flat: Vec<([i32; 2], Slot)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PageArt {
    pub layout: PageLayout,
    pub patches: Vec<Arc<Patch>>,
    pub colors: BTreeSet<Rgba>,
}

impl PageLayout {
    fn holding(count: usize, [width, height]: [usize; 2]) -> Self {
        let rows = |side: usize| count.div_ceil(side / width);
        let mut side = width.next_power_of_two().max(MIN_SPRITE_PAGE_WIDTH);
        while rows(side) * height > side && side < MAX_PAGE_SIDE {
            side *= 2;
        }
        Self {
            size: [side, (rows(side) * height).next_multiple_of(8)],
            columns: side / width,
        }
    }

    /// The first texel of a place.
    pub fn corner(&self, place: usize, [width, height]: [usize; 2]) -> [usize; 2] {
        [place % self.columns * width, place / self.columns * height]
    }
}

/// Deals patches out to pages, and says where each went.
pub(super) fn paginate(wanted: &[u32], patches: &Patches) -> (Vec<PageArt>, Vec<Slot>) {
    let room = (MAX_PAGE_SIDE / patches.size[0]) * (MAX_PAGE_SIDE / patches.size[1]);
    let deal = |fits: &dyn Fn(&PageArt, &Patch) -> bool| {
        let mut pages: Vec<PageArt> = Vec::new();
        let slots = wanted.iter().map(|&patch| {
            let patch = patches.get(patch);
            // A page that moves is stored once for each frame, so still art keeps off it.
            let found = pages.iter().position(|page| {
                page.patches.len() < room
                    && page.patches[0].texels.len() == patch.texels.len()
                    && fits(page, patch)
            });
            let number = found.unwrap_or_else(|| {
                pages.push(PageArt {
                    layout: PageLayout::holding(1, patches.size),
                    patches: Vec::new(),
                    colors: BTreeSet::new(),
                });
                pages.len() - 1
            });
            let page = &mut pages[number];
            page.colors.extend(&patch.colors);
            page.patches.push(Arc::clone(patch));
            page.layout = PageLayout::holding(page.patches.len(), patches.size);
            [number as u16, page.patches.len() as u16 - 1]
        });
        let slots: Vec<Slot> = slots.collect();
        (pages, slots)
    };
    let exact = deal(&|page, patch| {
        let mut new = patch
            .colors
            .iter()
            .filter(|color| !page.colors.contains(*color));
        PAGE_COLORS
            .checked_sub(page.colors.len())
            .is_some_and(|free| new.nth(free).is_none())
    });
    match exact.0.len() <= MAX_PAGES {
        true => exact,
        false => deal(&|page, _| page.patches.len() < wanted.len().div_ceil(MAX_PAGES)),
    }
}
