//! One fixed block of memory, shared out among the pieces of a pak.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use vxcook_spec::pak::ALIGN;

use super::plan::{Extent, MapPart};

/// Names a piece in memory. Maps that read the same bytes share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub extent: Extent,
    /// Indices are not shared, since they are checked against their own part's meshes.
    pub indices_of: Option<MapPart>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    at: usize,
    /// How much of it has been read.
    pub filled: usize,
    /// The last frame that drew from it.
    pub used: u32,
    /// How far it is from being wanted.
    pub distance: u32,
}

#[derive(Debug)]
pub(super) struct Arena {
    memory: Vec<u8>,
    /// The aligned part of `memory`.
    start: usize,
    end: usize,
    pub blocks: BTreeMap<Key, Block>,
    /// The blocks by address.
    layout: BTreeMap<usize, Key>,
    taken: usize,
}

impl Arena {
    pub fn new(capacity: usize) -> Self {
        // Zeroed bytes cost a desktop nothing until they are touched.
        let memory = vec![0; capacity + ALIGN];
        let start = memory.as_ptr().addr().wrapping_neg() % ALIGN;
        Self {
            memory,
            start,
            end: start + capacity,
            blocks: BTreeMap::new(),
            layout: BTreeMap::new(),
            taken: 0,
        }
    }

    pub fn taken(&self) -> usize {
        self.taken
    }

    pub fn free(&self) -> usize {
        self.end - self.start - self.taken
    }

    /// Puts an unread block in the first gap that holds it, if there is one.
    pub fn place(&mut self, key: Key, used: u32, distance: u32) -> bool {
        let room = key.extent.room();
        let mut at = self.start;
        for (&next, other) in &self.layout {
            if next - at >= room {
                break;
            }
            at = next + other.extent.room();
        }
        self.place_in(at..self.end, key, used, distance)
    }

    /// Puts an unread block at the start of a gap, if it fits.
    pub fn place_in(&mut self, gap: Range<usize>, key: Key, used: u32, distance: u32) -> bool {
        let (at, room) = (gap.start, key.extent.room());
        let fits = gap.len() >= room;
        if fits {
            self.blocks.insert(
                key,
                Block {
                    at,
                    filled: 0,
                    used,
                    distance,
                },
            );
            self.layout.insert(at, key);
            self.taken += room;
        }
        fits
    }

    /// Gives the whole gap that the block leaves.
    pub fn remove(&mut self, key: Key) -> Range<usize> {
        let Some(block) = self.blocks.remove(&key) else {
            return 0..0;
        };
        self.layout.remove(&block.at);
        self.taken -= key.extent.room();
        let below = self.layout.range(..block.at).next_back();
        let above = self.layout.range(block.at..).next();
        let start = below.map_or(self.start, |(at, key)| at + key.extent.room());
        start..above.map_or(self.end, |(at, _)| *at)
    }

    pub fn clear(&mut self) {
        self.blocks.clear();
        self.layout.clear();
        self.taken = 0;
    }

    /// Slides every block down, which joins all the gaps into one.
    pub fn compact(&mut self) {
        let mut at = self.start;
        for (from, key) in core::mem::take(&mut self.layout) {
            if from != at {
                self.memory.copy_within(from..from + key.extent.len(), at);
            }
            self.blocks.entry(key).and_modify(|block| block.at = at);
            self.layout.insert(at, key);
            at += key.extent.room();
        }
    }

    /// A block's bytes, once all of them have been read.
    pub fn bytes(&self, key: Key) -> Option<&[u8]> {
        let block = self.blocks.get(&key)?;
        (block.filled == key.extent.len()).then(|| &self.memory[block.at..][..block.filled])
    }

    /// A block, and the bytes of it that are still to be read.
    pub fn unread(&mut self, key: Key) -> Option<(&mut Block, &mut [u8])> {
        let block = self.blocks.get_mut(&key)?;
        let bytes = &mut self.memory[block.at + block.filled..block.at + key.extent.len()];
        Some((block, bytes))
    }
}
