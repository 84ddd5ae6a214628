//! Keeps what is drawn in memory, and what may be drawn next.
//!
//! A frame waits only for the pieces that it shows. The rest of the shown maps follows in slices
//! between frames, nearest first, so it is there before the player is.

mod arena;
mod plan;

use alloc::collections::{BTreeMap, BinaryHeap};
use alloc::vec::Vec;

use vxcook_spec::pak::compact::Expander;
use vxcook_spec::pak::{Directory, Error, Map, Page, Section, Source};

use self::arena::{Arena, Key};
pub(crate) use self::plan::{Extent, MapPart};
use self::plan::{Plan, Pool};
use crate::detail::Detail;
use crate::math::Vec3;

/// The distance of a block that no shown or expected map has a use for.
const UNWANTED: u32 = u32::MAX;
/// The distance of a map that is expected but not shown: farther than any that is shown.
const EXPECTED: u32 = 1 << 20;
/// Reading ahead displaces only what is this much farther, so two blocks never trade places.
const DISPLACING_MARGIN: u32 = 128;
/// Inflating a byte of a compact pak takes as long as reading this many, so it ends a slice sooner.
const INFLATING_COST: u64 = 16;

/// Bytes that a frame draws from, and the piece that brings them in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    key: Key,
    extent: Extent,
}

#[derive(Debug)]
pub(crate) struct Stream {
    arena: Arena,
    pub expander: Expander,
    detail: Detail,
    plans: BTreeMap<MapPart, Plan>,
    frame: u32,
    pub reads: u64,
    pub bytes_read: u64,
}

impl Need {
    /// Some of a page that is loaded whole, and that anything may share.
    pub fn in_page(page: Extent, extent: Extent) -> Self {
        Self {
            key: Key {
                extent: page,
                indices_of: None,
            },
            extent,
        }
    }
}

impl Stream {
    pub fn new(capacity: usize, detail: Detail) -> Self {
        Self {
            arena: Arena::new(capacity),
            expander: Expander::default(),
            detail,
            plans: BTreeMap::new(),
            frame: 0,
            reads: 0,
            bytes_read: 0,
        }
    }

    pub fn resident_bytes(&self) -> usize {
        self.arena.taken()
    }

    pub fn detail(&self) -> Detail {
        self.detail
    }

    pub fn forget(&mut self) {
        self.plans.clear();
        self.arena.clear();
        self.expander = Expander::default();
    }

    /// Plans for these maps and no others. It comes before every other call in a frame.
    pub fn follow(&mut self, directory: &Directory<'_>, detail: Detail, maps: &[u32]) {
        if self.detail != detail {
            self.detail = detail;
            self.forget();
        }
        self.plans.retain(|part, _| maps.contains(&part.map));
        for &id in maps {
            if !self.plans.contains_key(&MapPart {
                map: id,
                ring: false,
            }) && let Some(map) = directory.map(id)
            {
                for ring in [false, true] {
                    let plan = Plan::new(&map, ring, directory.pages(), detail);
                    self.plans.insert(MapPart { map: id, ring }, plan);
                }
            }
        }
    }

    /// How to get some bytes of a part that is being followed.
    pub fn need(&self, part: MapPart, extent: Extent) -> Option<Need> {
        let piece = self.plans.get(&part)?.piece_around(extent)?;
        Some(Need {
            key: key(part, piece),
            extent,
        })
    }

    /// Reads whatever is missing of a frame's needs, making room as it must.
    pub fn load(
        &mut self,
        source: &mut impl Source,
        directory: &Directory<'_>,
        needs: impl Iterator<Item = Need>,
    ) -> Result<(), Error> {
        self.frame = self.frame.wrapping_add(1);
        // Sorted keys are in file order, which keeps seeks short.
        let mut keys: Vec<_> = needs.map(|need| need.key).collect();
        keys.sort_unstable();
        keys.dedup();
        for &key in &keys {
            self.arena
                .blocks
                .entry(key)
                .and_modify(|block| block.used = self.frame);
        }
        for &key in &keys {
            if !self.arena.blocks.contains_key(&key) && !self.make_room(key) {
                let needed = keys
                    .iter()
                    .map(|key| key.extent.room())
                    .fold(0, usize::saturating_add);
                return Err(Error::OutOfMemory { needed });
            }
            self.fill(source, directory, key, usize::MAX, u64::MAX)?;
        }
        Ok(())
    }

    /// The bytes of a need that has been loaded.
    pub fn bytes(&self, need: Need) -> Option<&[u8]> {
        let skipped = (need.extent.start - need.key.extent.start) as usize;
        self.arena
            .bytes(need.key)?
            .get(skipped..)?
            .get(..need.extent.len())
    }

    /// Reads up to `budget` bytes of `maps`, nearest first, and says how many it read.
    /// Each map comes with the view's centre in its own space, if it is shown.
    pub fn read_ahead(
        &mut self,
        source: &mut impl Source,
        directory: &Directory<'_>,
        maps: &[(Map<'_>, Option<Vec3>)],
        budget: usize,
    ) -> Result<usize, Error> {
        let mut spent = 0;
        let pause_at = self
            .expander
            .inflated()
            .saturating_add(budget as u64 / INFLATING_COST);
        for (distance, key) in self.rank(directory, maps) {
            if spent == budget || (spent > 0 && self.expander.inflated() >= pause_at) {
                break;
            }
            let used = self.frame.wrapping_sub(1);
            let is_full =
                !self.arena.blocks.contains_key(&key) && !self.arena.place(key, used, distance);
            let farther = distance.saturating_add(DISPLACING_MARGIN + 1);
            if is_full && !self.displace(key, used, distance, farther) {
                break;
            }
            spent += self.fill(source, directory, key, budget - spent, pause_at)?;
            // Finding room has looked at every block twice, which on a PSP is a slice's worth.
            if is_full && spent > 0 {
                break;
            }
        }
        Ok(spent)
    }

    /// Gives every block its distance, and lists the pieces still to read, nearest first.
    fn rank(
        &mut self,
        directory: &Directory<'_>,
        maps: &[(Map<'_>, Option<Vec3>)],
    ) -> Vec<(u32, Key)> {
        self.arena
            .blocks
            .values_mut()
            .for_each(|block| block.distance = UNWANTED);
        let mut missing = Vec::new();
        let mut want = |key: Key, distance: u32| {
            let block = self.arena.blocks.get_mut(&key);
            let filled = block.map(|block| {
                block.distance = block.distance.min(distance);
                block.filled
            });
            if filled != Some(key.extent.len()) {
                missing.push((distance, key));
            }
        };
        for (map, centre) in maps {
            if let Some(page) = map
                .terrain_page
                .and_then(|page| directory.pages().get(usize::from(page)))
            {
                want(
                    Key {
                        extent: Extent::page(page),
                        indices_of: None,
                    },
                    centre.map_or(EXPECTED, |_| 0),
                );
            }
            // A neighbour's ring is wanted too: it appears the moment the player crosses over.
            for part in [false, true].map(|ring| MapPart { map: map.id, ring }) {
                for &(piece, bounds) in self.plans.get(&part).iter().flat_map(|plan| &plan.pieces) {
                    let distance = centre.map(|centre| bounds.level_distance(centre) as u32);
                    want(key(part, piece), distance.unwrap_or(EXPECTED).min(EXPECTED));
                }
            }
        }
        missing.sort_unstable();
        missing
    }

    /// Places a block that this frame cannot do without.
    fn make_room(&mut self, key: Key) -> bool {
        if self.arena.place(key, self.frame, 0) || self.displace(key, self.frame, 0, 0) {
            return true;
        }
        if self.arena.free() >= key.extent.room() {
            self.arena.compact();
        }
        self.arena.place(key, self.frame, 0)
    }

    /// Drops blocks, the least wanted first, until one leaves a gap for `key`. It spares those
    /// nearer than `spared` and those that the latest frame shows.
    fn displace(&mut self, key: Key, used: u32, distance: u32, spared: u32) -> bool {
        let mut idle: BinaryHeap<_> = (self.arena.blocks.iter())
            .filter(|(_, block)| block.used != self.frame && block.distance >= spared)
            .map(|(&key, block)| (block.distance, self.frame.wrapping_sub(block.used), key))
            .collect();
        while let Some((.., victim)) = idle.pop() {
            let gap = self.arena.remove(victim);
            if self.arena.place_in(gap, key, used, distance) {
                return true;
            }
        }
        false
    }

    /// Reads up to `limit` more bytes of a placed block, and checks it once it is whole.
    fn fill(
        &mut self,
        source: &mut impl Source,
        directory: &Directory<'_>,
        key: Key,
        limit: usize,
        pause_at: u64,
    ) -> Result<usize, Error> {
        let Some((block, unread)) = self
            .arena
            .unread(key)
            .filter(|(_, unread)| !unread.is_empty())
        else {
            return Ok(0);
        };
        let pool = match key.extent.pool {
            Pool::Vertices => directory.vertex_pool(),
            Pool::Indices => directory.index_pool(),
            Pool::Atlas => directory.section(Section::Atlas),
        };
        let offset = u64::from(pool.offset) + u64::from(key.extent.start) + block.filled as u64;
        let len = unread.len().min(limit);
        let len = (self.expander).read(directory, source, offset, &mut unread[..len], pause_at)?;
        block.filled += len;
        self.reads += 1;
        self.bytes_read += len as u64;
        self.check_indices(key)
            .inspect_err(|_| _ = self.arena.remove(key))?;
        Ok(len)
    }

    fn check_indices(&self, key: Key) -> Result<(), Error> {
        let Some(part) = key.indices_of else {
            return Ok(());
        };
        for mesh in self.plans.get(&part).iter().flat_map(|plan| &plan.meshes) {
            let extent = Extent::indices(*mesh);
            if key.extent.contains(extent)
                && let Some(bytes) = self.bytes(Need { key, extent })
            {
                mesh.check_indices(bytemuck::cast_slice(bytes), part.map)?;
            }
        }
        Ok(())
    }
}

fn key(part: MapPart, extent: Extent) -> Key {
    Key {
        extent,
        indices_of: (extent.pool == Pool::Indices).then_some(part),
    }
}

/// The arena that holds all of `maps` at once. Only the first shows its ring.
pub(crate) fn room_for(maps: &[Map<'_>], pages: &[Page], detail: Detail) -> u64 {
    let mut keys = Vec::new();
    for (slot, map) in maps.iter().enumerate() {
        let page = map
            .terrain_page
            .and_then(|page| pages.get(usize::from(page)));
        keys.extend(page.map(|page| Key {
            extent: Extent::page(page),
            indices_of: None,
        }));
        for ring in [false, true].into_iter().filter(|&ring| slot == 0 || !ring) {
            let pieces = Plan::new(map, ring, pages, detail).pieces;
            keys.extend(
                pieces
                    .iter()
                    .map(|&(piece, _)| key(MapPart { map: map.id, ring }, piece)),
            );
        }
    }
    keys.sort_unstable();
    keys.dedup();
    keys.iter().map(|key| key.extent.room() as u64).sum()
}
