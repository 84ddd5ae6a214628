//! Makes any stretch of the expanded pak from a compact one's blocks.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use bytemuck::Pod;

use super::block::{Inflater, Recent};
use super::index::{Content, Index, Piece, Region};
use super::piece::{self, Quad};
use super::placement::{self, Listed};
use super::table::{BAKE_PICTURE_TILES, BakeSize};
use crate::generated::constants::{BLOCK_TILES, TILE_PX};
use crate::pak::error::Place;
use crate::pak::{Directory, Error, SWIZZLE_WIDTH, Section, Source, parse, swizzled_offset};

const QUAD_BYTES: usize = size_of::<Quad>();
const QUAD_CORNERS: [usize; 6] = [0, 1, 2, 0, 2, 3];
/// The tiles that a bake can name, along each side of a terrain page.
const SHEET_TILES: usize = 16;
const TILE: usize = TILE_PX as usize;

/// Reads a pak of either format at the offsets that its directory gives. It keeps the blocks that
/// it decoded last, about half a MiB of them, so it serves only one pak.
#[derive(Default)]
pub struct Expander {
    inflater: Inflater,
    bytes: Recent<u8, { 48 << 10 }>,
    /// By region.
    lists: Recent<Listed, { 96 << 10 }>,
    pieces: Recent<Quad, { 384 << 10 }>,
}

impl core::fmt::Debug for Expander {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Expander").finish_non_exhaustive()
    }
}

impl Expander {
    /// The bytes that it has inflated so far, which is where its time goes.
    pub fn inflated(&self) -> u64 {
        self.inflater.total
    }

    /// Fills `into` from `offset` on, and says how far it got. That is all the way, unless
    /// [`Self::inflated`] reaches `pause_at` first, and it is always some of the way.
    pub fn read(
        &mut self,
        directory: &Directory<'_>,
        source: &mut (impl Source + ?Sized),
        offset: u64,
        into: &mut [u8],
        pause_at: u64,
    ) -> Result<usize, Error> {
        let Some(index) = &directory.compact else {
            source.read_at(offset, into)?;
            return Ok(into.len());
        };
        let mut done = 0;
        while done < into.len() && (done == 0 || self.inflated() < pause_at) {
            let (at, rest) = (offset + done as u64, &mut into[done..]);
            let end = |region: &Region| u64::from(region.start) + u64::from(region.len);
            let number = index.regions.partition_point(|region| end(region) <= at);
            let region = index.regions.get(number);
            let region = Place::default().expect(region, "a span lies outside the pak")?;
            let Some(skip) = at.checked_sub(region.start.into()).map(|it| it as usize) else {
                let gap = rest.len().min((u64::from(region.start) - at) as usize);
                rest[..gap].fill(0);
                done += gap;
                continue;
            };
            let mut len = rest.len().min(region.len as usize - skip);
            let into = &mut rest[..len];
            match region.content {
                Content::Bytes { block } => {
                    into.copy_from_slice(
                        &self.block(index, source, block, region.section)?[skip..][..len],
                    );
                }
                Content::Indices => indices(skip, into),
                Content::Quads { .. } => {
                    len = self.vertices(index, source, number, skip, into, pause_at)?
                }
                Content::Bake {
                    block,
                    skip: first,
                    size,
                    terrain,
                } => {
                    let sheet = self.sheet(directory, source, terrain)?;
                    let tiles = &self.block(index, source, block, Section::Atlas)?[first.into()..];
                    into.copy_from_slice(&bake(size, tiles, &sheet)[skip..][..len]);
                }
            }
            done += len;
        }
        Ok(done)
    }

    /// Copies out `count` records.
    pub(in crate::pak) fn items<T: Pod>(
        &mut self,
        directory: &Directory<'_>,
        source: &mut (impl Source + ?Sized),
        offset: u32,
        count: usize,
    ) -> Result<Vec<T>, Error> {
        let mut items = parse::zeroed(count)?;
        let into = bytemuck::cast_slice_mut(&mut items);
        self.read(directory, source, offset.into(), into, u64::MAX)?;
        Ok(items)
    }

    fn block(
        &mut self,
        index: &Index,
        source: &mut (impl Source + ?Sized),
        block: u32,
        section: Section,
    ) -> Result<&[u8], Error> {
        (self.bytes).get(block, || {
            self.inflater
                .block(index, source, block, Place::of(section))
        })
    }

    /// The tiles of a terrain page's first frame, swizzled.
    fn sheet(
        &mut self,
        directory: &Directory<'_>,
        source: &mut (impl Source + ?Sized),
        terrain: u16,
    ) -> Result<Vec<u8>, Error> {
        const SIDE: usize = SHEET_TILES * TILE;
        let page = directory.pages[usize::from(terrain)];
        let place = Place::of(Section::Atlas).at("page", terrain.into());
        place.require(
            usize::from(page.width) == SIDE,
            "it is too narrow or too wide for a bake",
        )?;
        let offset = directory.section(Section::Atlas).offset + page.offset;
        self.items(
            directory,
            source,
            offset,
            (page.frame_len as usize).min(SIDE * SIDE),
        )
    }

    /// Fills some of `into` from a placement list's vertices, and says how much.
    fn vertices(
        &mut self,
        index: &Index,
        source: &mut (impl Source + ?Sized),
        region: usize,
        skip: usize,
        into: &mut [u8],
        pause_at: u64,
    ) -> Result<usize, Error> {
        let (first, within) = ((skip / QUAD_BYTES) as u32, skip % QUAD_BYTES);
        let whole = into.len() / QUAD_BYTES * QUAD_BYTES;
        if let (0, Ok(quads @ [_, ..])) = (within, bytemuck::try_cast_slice_mut(&mut into[..whole]))
        {
            return Ok(self.quads(index, source, region, first, quads, pause_at)? * QUAD_BYTES);
        }
        let mut one = [Quad::default()];
        self.quads(index, source, region, first, &mut one, pause_at)?;
        let len = into.len().min(QUAD_BYTES - within);
        into[..len].copy_from_slice(&bytemuck::bytes_of(&one)[within..][..len]);
        Ok(len)
    }

    /// Fills some of `into` with a list's quads from `first` on, and says how many.
    fn quads(
        &mut self,
        index: &Index,
        source: &mut (impl Source + ?Sized),
        region: usize,
        first: u32,
        into: &mut [Quad],
        pause_at: u64,
    ) -> Result<usize, Error> {
        let Region {
            len,
            content: Content::Quads { block, pieces },
            ..
        } = &index.regions[region]
        else {
            return Ok(0);
        };
        let pieces = &index.pieces[pieces.start as usize..pieces.end as usize];
        let place = Place::of(Section::Chunks);
        let list = self.lists.get(region as u32, || {
            let bytes = self.inflater.block(index, source, *block, place)?;
            let shared = pieces.last().map_or(0, |piece| piece.quads.end);
            let list = placement::decode(&bytes, len / QUAD_BYTES as u32, shared);
            place
                .at("block", *block as usize)
                .expect(list, "it is not the placements that the index lists")
        })?;
        let mut shared = Shared {
            index,
            source,
            pieces,
            inflater: &mut self.inflater,
            recent: &mut self.pieces,
        };

        let next = list.partition_point(|listed| listed.end <= first);
        let mut start = list[..next].last().map_or(0, |listed| listed.end);
        let mut done = 0;
        for group in list[next..].chunk_by(|a, b| a.end == b.end) {
            let skip = first + done as u32 - start;
            let len = (into.len() - done).min((group[0].end - start - skip) as usize);
            let window = &mut into[done..][..len];
            if let [Listed { placement, .. }] = group {
                // A large model has many pieces, so there may be a pause between two of them.
                let mut filled = 0;
                while filled < len {
                    let quads = shared.from(placement.first + skip + filled as u32)?;
                    for (slot, quad) in window[filled..].iter_mut().zip(quads) {
                        *slot = moved(quad, placement.at);
                    }
                    filled = len.min(filled + quads.len());
                    if shared.inflater.total >= pause_at {
                        return Ok(done + filled);
                    }
                }
            } else {
                shared.interleave(group, skip..skip + len as u32, window)?;
            }
            (start, done) = (group[0].end, done + len);
            if done == into.len() || shared.inflater.total >= pause_at {
                break;
            }
        }
        Ok(done)
    }
}

/// A map's shared quads, decoded piece by piece.
struct Shared<'a, S: ?Sized, const BYTES: usize> {
    index: &'a Index,
    source: &'a mut S,
    pieces: &'a [Piece],
    inflater: &'a mut Inflater,
    recent: &'a mut Recent<Quad, BYTES>,
}

impl<S: Source + ?Sized, const BYTES: usize> Shared<'_, S, BYTES> {
    /// The quad `first`, and those after it in its piece.
    #[inline]
    fn from(&mut self, first: u32) -> Result<&[Quad], Error> {
        let piece = &self.pieces[self
            .pieces
            .partition_point(|piece| piece.quads.end <= first)];
        let place = Place::of(Section::Chunks).at("block", piece.block as usize);
        const WRONG: &str = "it is not the piece that the index lists";
        let quads = self.recent.get(piece.block, || {
            let bytes = self
                .inflater
                .block(self.index, self.source, piece.block, place)?;
            place.expect(piece::decode(&bytes, piece.quads.len()), WRONG)
        })?;
        // Two maps could give one block different lengths.
        place.require(quads.len() == piece.quads.len(), WRONG)?;
        Ok(&quads[(first - piece.quads.start) as usize..])
    }

    /// The `wanted` part of a group's quads: each member's first, then each one's second, and so on.
    fn interleave(
        &mut self,
        group: &[Listed],
        wanted: Range<u32>,
        into: &mut [Quad],
    ) -> Result<(), Error> {
        // For each round, where its next quad goes.
        let longest = group.iter().map(|it| it.placement.count).max().unwrap_or(0);
        let mut next = vec![0_u32; longest.into()];
        group
            .iter()
            .for_each(|it| next[usize::from(it.placement.count) - 1] += 1);
        let (mut members, mut start) = (group.len() as u32, 0);
        for slot in &mut next {
            let ending = core::mem::replace(slot, start);
            (start, members) = (start + members, members - ending);
        }
        let first_round = next.partition_point(|&start| start <= wanted.start) - 1;
        let rounds = next.partition_point(|&start| start < wanted.end);
        for Listed { placement, .. } in group {
            let (mut round, end) = (first_round, rounds.min(placement.count.into()));
            while round < end {
                let quads = self.from(placement.first + round as u32)?;
                for (slot, quad) in next[round..end].iter_mut().zip(quads) {
                    if wanted.contains(slot) {
                        into[(*slot - wanted.start) as usize] = moved(quad, placement.at);
                    }
                    *slot += 1;
                }
                round += quads.len();
            }
        }
        Ok(())
    }
}

#[inline]
fn moved(quad: &Quad, by: [i16; 3]) -> Quad {
    let mut quad = *quad;
    for vertex in &mut quad {
        for (at, by) in vertex.position.iter_mut().zip(by) {
            *at = at.saturating_add(by);
        }
    }
    quad
}

/// The shared index list's bytes from `skip` on.
fn indices(skip: usize, into: &mut [u8]) {
    const BYTES: usize = QUAD_CORNERS.len() * size_of::<u16>();
    let (mut quad, mut within, mut rest) = (skip / BYTES, skip % BYTES, into);
    while !rest.is_empty() {
        let bytes: [u8; BYTES] =
            bytemuck::cast(QUAD_CORNERS.map(|corner| (quad * 4 + corner) as u16));
        let (now, later) = rest.split_at_mut(rest.len().min(BYTES - within));
        now.copy_from_slice(&bytes[within..][..now.len()]);
        (quad, within, rest) = (quad + 1, 0, later);
    }
}

/// A bake's swizzled page. What no tile covers is zero.
fn bake(size: BakeSize, tiles: &[u8], sheet: &[u8]) -> Vec<u8> {
    const SIDE: usize = BLOCK_TILES as usize;
    let ([width, height], columns) = (size.texels().map(usize::from), usize::from(size.columns));
    let mut page = vec![0; width * height];
    for (at, &tile) in tiles[..usize::from(size.pictures) * BAKE_PICTURE_TILES]
        .iter()
        .enumerate()
    {
        let (picture, within, tile) = (
            at / BAKE_PICTURE_TILES,
            at % BAKE_PICTURE_TILES,
            usize::from(tile),
        );
        let (x, y) = (
            picture % columns * SIDE + within % SIDE,
            picture / columns * SIDE + within / SIDE,
        );
        let to = swizzled_offset(width, x * TILE, y * TILE);
        let from = swizzled_offset(
            SHEET_TILES * TILE,
            tile % SHEET_TILES * TILE,
            tile / SHEET_TILES * TILE,
        );
        for row in (0..TILE).map(|row| row * SWIZZLE_WIDTH) {
            if let Some(texels) = sheet.get(from + row..from + row + TILE) {
                page[to + row..][..TILE].copy_from_slice(texels);
            }
        }
    }
    page
}
