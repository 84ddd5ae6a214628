//! The ATLS section: page numbers, and each distinct page stored once.

use bytemuck::cast_slice;
use rustc_hash::FxHashMap;
use vxcook_spec::pak::{self as format, PageKind, swizzled_len};

use super::arrange::Bake;
use super::contents::CookedMap;
use super::layout::{Content, Section, aligned};
use crate::stages::atlas::{FlatPages, Page};

/// All pages in the pak's order: a terrain page, the flat pages, other terrain pages, then bakes
/// map by map.
pub(super) struct Pages<'a> {
    whole: Vec<&'a Page>,
    bakes: Vec<&'a Bake>,
    /// By map, its terrain page's number.
    terrain_numbers: Vec<u16>,
    /// By map, the number of each page that its records name: its bakes, its terrain page, its own.
    bake_numbers: Vec<Vec<u16>>,
    /// By number, the palettes of the maps' own pages.
    pub palettes: FxHashMap<usize, usize>,
}

impl<'a> Pages<'a> {
    /// Numbers beyond 16 bits are cut short; the caller refuses such a count.
    pub fn number(
        maps: &[CookedMap<'a>],
        flat: &'a FlatPages,
        own: &[Vec<(&'a Page, usize)>],
    ) -> Self {
        let mut whole: Vec<&Page> = maps
            .iter()
            .take(1)
            .map(|map| map.terrain)
            .chain(&flat.pages)
            .collect();
        let terrain_numbers: Vec<u16> = (maps.iter())
            .map(|map| {
                let same = |page: &&Page| {
                    std::ptr::eq(*page, map.terrain)
                        || (page.kind == PageKind::Terrain && *page == map.terrain)
                };
                whole.iter().position(same).unwrap_or_else(|| {
                    whole.push(map.terrain);
                    whole.len() - 1
                }) as u16
            })
            .collect();

        let (mut palettes, mut known) = (FxHashMap::default(), FxHashMap::default());
        let mut own_number = |&(page, palette): &(&'a Page, usize)| {
            *known
                .entry((page.width, page.frames, &page.texels, palette))
                .or_insert_with(|| {
                    palettes.insert(whole.len(), palette);
                    whole.push(page);
                    (whole.len() - 1) as u16
                })
        };
        let own_numbers: Vec<Vec<u16>> = own
            .iter()
            .map(|pages| pages.iter().map(&mut own_number).collect())
            .collect();

        let mut bakes = Vec::new();
        let mut known = FxHashMap::default();
        let mut number_of = |bake: &'a Bake| {
            *known.entry(bake).or_insert_with(|| {
                bakes.push(bake);
                (whole.len() + bakes.len() - 1) as u16
            })
        };
        let mut bake_numbers: Vec<Vec<u16>> = (maps.iter())
            .map(|map| map.geometry.bakes.iter().map(&mut number_of).collect())
            .collect();
        for (map, own) in own_numbers.into_iter().enumerate() {
            bake_numbers[map].push(terrain_numbers[map]);
            bake_numbers[map].extend(own);
        }
        Self {
            palettes,
            whole,
            bakes,
            terrain_numbers,
            bake_numbers,
        }
    }

    pub fn count(&self) -> usize {
        self.whole.len() + self.bakes.len()
    }

    pub fn terrain_of(&self, map: usize) -> u16 {
        self.terrain_numbers[map]
    }

    pub fn bakes_of(&self, map: usize) -> &[u16] {
        &self.bake_numbers[map]
    }

    pub fn section(&self) -> Section {
        let count = (self.count() as u16).to_le_bytes();
        let start = aligned((count.len() + self.count() * format::PAGE_SIZE) as u64);
        let mut texels = Section::new(0);
        let mut table = Vec::with_capacity(self.count());
        let mut add = |width: u16, height: u16, kind: PageKind, frames: u16, content: Content| {
            table.push(format::Page {
                width,
                height,
                kind: kind as u16,
                frames,
                frame_len: swizzled_len(width.into(), height.into()) as u32,
                offset: (start + texels.push(content)) as u32,
            });
        };
        for page in &self.whole {
            add(
                page.width,
                page.height,
                page.kind,
                page.frames,
                Content::Bytes(page.texels.as_slice().into()),
            );
        }
        for bake in &self.bakes {
            add(
                bake.width,
                bake.height,
                PageKind::Terrain,
                1,
                Content::Stored(bake.texels, 0..bake.texels.len),
            );
        }
        let mut section = Section::of_bytes(self.count(), &[&count, cast_slice(&table)]);
        section.append(texels);
        section
    }
}
