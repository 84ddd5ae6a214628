//! Reads one block: checks it, and inflates it into no more than its stated size.

use alloc::boxed::Box;
use alloc::vec::Vec;

use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF as WHOLE;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress};

use super::index::Index;
use crate::pak::error::{Error, Place};
use crate::pak::source::Source;

/// The decompressor's tables, kept from one block to the next.
#[derive(Default)]
pub(super) struct Inflater {
    state: Option<Box<DecompressorOxide>>,
    /// The bytes of all the blocks that it has read.
    pub total: u64,
}

impl Inflater {
    pub fn block(
        &mut self,
        index: &Index,
        source: &mut (impl Source + ?Sized),
        number: u32,
        place: Place,
    ) -> Result<Vec<u8>, Error> {
        let block = index.blocks[number as usize];
        let place = place.at("block", number as usize);
        let mut stored = alloc::vec![0; block.stored as usize];
        source.read_at(block.offset.into(), &mut stored)?;
        place.require(
            crc32fast::hash(&stored) == block.checksum,
            "its checksum is wrong",
        )?;
        self.total += u64::from(block.len);
        if block.stored == block.len {
            return Ok(stored);
        }
        let state = self.state.get_or_insert_default();
        state.init();
        let mut bytes = alloc::vec![0; block.len as usize];
        let (status, read, written) = decompress(state, &stored, &mut bytes, 0, WHOLE);
        place.require(
            status != TINFLStatus::HasMoreOutput,
            "it inflates past its stated size",
        )?;
        let is_whole = (status, read, written) == (TINFLStatus::Done, stored.len(), bytes.len());
        place.require(is_whole, "it does not inflate to its stated size")?;
        Ok(bytes)
    }
}

/// What was decoded last, by block, up to a number of bytes. The newest always stays.
pub(super) struct Recent<T, const BYTES: usize>(Vec<(u32, Vec<T>)>);

impl<T, const BYTES: usize> Default for Recent<T, BYTES> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T, const BYTES: usize> Recent<T, BYTES> {
    /// Bounds the search when blocks are tiny.
    const MOST: usize = 256;

    #[inline]
    pub fn get(
        &mut self,
        key: u32,
        load: impl FnOnce() -> Result<Vec<T>, Error>,
    ) -> Result<&[T], Error> {
        match self.0.iter().rposition(|(known, _)| *known == key) {
            Some(place) if place + 1 == self.0.len() => {}
            Some(place) => self.0[place..].rotate_left(1),
            None => self.add(key, load()?),
        }
        Ok(self.0.last().map_or(&[], |(_, items)| items))
    }

    fn add(&mut self, key: u32, items: Vec<T>) {
        let mut held = size_of_val(&*items);
        let kept = self
            .0
            .iter()
            .rev()
            .take(Self::MOST)
            .take_while(|(_, items)| {
                held += size_of_val(&**items);
                held <= BYTES
            });
        let dropped = self.0.len() - kept.count();
        self.0.drain(..dropped);
        self.0.push((key, items));
    }
}
