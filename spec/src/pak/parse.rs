//! Finds a pak's tables inside their sections.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use bytemuck::Pod;

use super::error::Place;
use super::{
    ALIGN, AudioHeader, COLOR_VERSION, ChunkHeader, ColorHeader, Directory, Error, HEADER_SIZE,
    Header, MAGIC, Meta, SECTION_ENTRY_SIZE, SECTION_TAGS, Section, SectionEntry, Source, Span,
    StampHeader, VERSION, Vertex, check,
};
use crate::{SCREEN_HEIGHT, SCREEN_WIDTH};

const WRONG_COUNT: &str = "its count disagrees with the section table or META";

/// A file that hands out tables: borrowed where it can, copied where it must.
pub(super) trait File<'a> {
    fn size(&self) -> u64;
    fn table<T: Pod>(&mut self, offset: u32, count: usize) -> Result<Cow<'a, [T]>, Error>;
}

pub(super) struct Streamed<'s, S: ?Sized>(pub &'s mut S);

impl<S: Source + ?Sized> File<'static> for Streamed<'_, S> {
    fn size(&self) -> u64 {
        self.0.len()
    }

    fn table<T: Pod>(&mut self, offset: u32, count: usize) -> Result<Cow<'static, [T]>, Error> {
        read_table(self.0, offset, count).map(Cow::Owned)
    }
}

impl<'a> File<'a> for &'a [u8] {
    fn size(&self) -> u64 {
        Source::len(self)
    }

    fn table<T: Pod>(&mut self, offset: u32, count: usize) -> Result<Cow<'a, [T]>, Error> {
        let rest = self.get(offset as usize..);
        let bytes = rest.and_then(|rest| rest.get(..count * size_of::<T>()));
        match bytes.and_then(|bytes| bytemuck::try_cast_slice(bytes).ok()) {
            Some(table) => Ok(Cow::Borrowed(table)),
            // Palettes and page entries follow a u16, so they are never aligned.
            None => read_table(self, offset, count).map(Cow::Owned),
        }
    }
}

pub(super) fn read_table<T: Pod>(
    source: &mut (impl Source + ?Sized),
    offset: u32,
    count: usize,
) -> Result<Vec<T>, Error> {
    let mut table = zeroed(count)?;
    source.read_at(offset.into(), bytemuck::cast_slice_mut(&mut table))?;
    Ok(table)
}

pub(super) fn zeroed<T: Pod>(count: usize) -> Result<Vec<T>, Error> {
    let mut table = Vec::new();
    let needed = count.saturating_mul(size_of::<T>());
    table
        .try_reserve_exact(count)
        .map_err(|_| Error::OutOfMemory { needed })?;
    table.resize(count, T::zeroed());
    Ok(table)
}

/// Reads and checks every table.
pub(super) fn directory<'a, F: File<'a>>(file: &mut F) -> Result<Directory<'a>, Error> {
    let mut found = Directory {
        sections: section_table(file)?,
        ..Directory::default()
    };
    for which in Section::ALL {
        section(file, which, &mut found)?;
    }
    check::references(&found)?;
    Ok(found)
}

/// Reads the tables in one section.
pub(super) fn section<'a>(
    file: &mut impl File<'a>,
    section: Section,
    found: &mut Directory<'a>,
) -> Result<(), Error> {
    let mut reader = SectionReader {
        file,
        entry: found.sections[section as usize],
        place: Place::of(section),
        used: 0,
    };
    match section {
        Section::Meta => reader.meta(found),
        Section::Game => reader.expect_count(1, 1),
        Section::Audio => reader.audio(found),
        Section::Chunks => reader.chunks(found),
        Section::Palettes => reader.palettes(found),
        Section::Colors => reader.colors(found),
        Section::Glyphs => reader.glyphs(found),
        Section::Stamps => reader.stamps(found),
        Section::Atlas => reader.atlas(found),
    }
}

fn section_table<'a>(file: &mut impl File<'a>) -> Result<Cow<'a, [SectionEntry]>, Error> {
    let actual = file.size();
    if actual < HEADER_SIZE as u64 {
        return Err(Error::NotAPak);
    }
    let header = file.table::<Header>(0, 1)?[0];
    if header.magic == super::compact::MAGIC {
        return Err(Error::Compact);
    }
    if header.magic != MAGIC {
        return Err(Error::NotAPak);
    }
    if header.version != VERSION {
        return Err(Error::Version(header.version));
    }
    if u64::from(header.file_len) != actual {
        return Err(Error::Length {
            declared: header.file_len,
            actual,
        });
    }
    let count = SECTION_TAGS.len();
    let mut end = (HEADER_SIZE + count * SECTION_ENTRY_SIZE) as u64;
    let place = Place::default();
    place.require(
        usize::from(header.sections) == count,
        "it has the wrong number of sections",
    )?;
    place.require(end <= actual, "the section table is cut short")?;
    let table = file.table::<SectionEntry>(HEADER_SIZE as u32, count)?;
    for (section, entry) in Section::ALL.into_iter().zip(table.iter()) {
        let place = Place::of(section);
        place.require(
            entry.tag == SECTION_TAGS[section as usize],
            "it is missing or out of order",
        )?;
        place.require(
            entry.offset.is_multiple_of(ALIGN as u32),
            "it is not aligned",
        )?;
        place.require(
            u64::from(entry.offset) >= end,
            "it overlaps what comes before it",
        )?;
        end = u64::from(entry.offset) + u64::from(entry.len);
        place.require(end <= actual, "it runs past the end of the file")?;
    }
    Ok(table)
}

/// Walks through one section, and never out of it.
struct SectionReader<'f, F> {
    file: &'f mut F,
    entry: SectionEntry,
    place: Place,
    used: u32,
}

impl<'a, F: File<'a>> SectionReader<'_, F> {
    fn meta(&mut self, found: &mut Directory<'a>) -> Result<(), Error> {
        self.expect_count(1, 1)?;
        let meta: Meta = self.record()?;
        found.meta = meta;
        self.place.require(
            [meta.screen_width, meta.screen_height] == [SCREEN_WIDTH as u32, SCREEN_HEIGHT as u32],
            "it is for another size of screen",
        )
    }

    fn audio(&mut self, found: &mut Directory<'a>) -> Result<(), Error> {
        self.expect_count(1, 1)?;
        if self.entry.len == 0 {
            return Ok(());
        }
        let header: AudioHeader = self.record()?;
        found.audio_json = self.take(header.json_len.into())?;
        if header.programs_len > 0 {
            self.take(u64::from(self.used.wrapping_neg() % ALIGN as u32))?;
            found.audio_programs = self.take(header.programs_len.into())?;
        }
        Ok(())
    }

    fn chunks(&mut self, found: &mut Directory<'a>) -> Result<(), Error> {
        let header: ChunkHeader = self.record()?;
        self.expect_count(header.maps.into(), found.meta.maps)?;
        found.maps = self.table(header.maps.into())?;
        found.records = self.table(header.chunks)?;
        found.vertex_pool = self.pool::<Vertex>(header.vertex_offset, header.vertex_len)?;
        found.index_pool = self.pool::<u16>(header.index_offset, header.index_len)?;
        Ok(())
    }

    fn palettes(&mut self, found: &mut Directory<'a>) -> Result<(), Error> {
        let count = u32::from(self.record::<u16>()?);
        self.expect_count(count, found.meta.palettes)?;
        found.palettes = self.table(count)?;
        Ok(())
    }

    fn colors(&mut self, found: &mut Directory<'a>) -> Result<(), Error> {
        self.expect_count(1, 1)?;
        let header: ColorHeader = self.record()?;
        self.place
            .require(header.version == COLOR_VERSION, "its version is unknown")?;
        let counts = [header.maps, header.pages].map(u32::from);
        self.place
            .require(counts == [found.meta.maps, found.meta.pages], WRONG_COUNT)?;
        found.map_colors = self.table(found.meta.maps)?;
        found.page_palettes = self.table(found.meta.pages)?;
        Ok(())
    }

    fn glyphs(&mut self, found: &mut Directory<'a>) -> Result<(), Error> {
        self.expect_count(found.meta.glyphs, found.meta.glyphs)?;
        found.glyphs = self.table(found.meta.glyphs)?;
        Ok(())
    }

    fn stamps(&mut self, found: &mut Directory<'a>) -> Result<(), Error> {
        let header: StampHeader = self.record()?;
        self.expect_count(header.maps.into(), header.maps.into())?;
        self.place
            .require(header.stamps == found.meta.stamps, WRONG_COUNT)?;
        found.stamp_maps = self.table(header.maps.into())?;
        found.stamps = self.table(header.stamps)?;
        Ok(())
    }

    fn atlas(&mut self, found: &mut Directory<'a>) -> Result<(), Error> {
        let count = u32::from(self.record::<u16>()?);
        self.expect_count(count, found.meta.pages)?;
        found.pages = self.table(count)?;
        Ok(())
    }

    /// The section's own count must be both the table's and the one `expected` of it.
    fn expect_count(&self, count: u32, expected: u32) -> Result<(), Error> {
        self.place
            .require(count == self.entry.count && count == expected, WRONG_COUNT)
    }

    fn record<T: Pod>(&mut self) -> Result<T, Error> {
        Ok(self.table(1)?[0])
    }

    fn table<T: Pod>(&mut self, count: u32) -> Result<Cow<'a, [T]>, Error> {
        let span = self.take(u64::from(count) * size_of::<T>() as u64)?;
        self.file.table(span.offset, count as usize)
    }

    fn take(&mut self, len: u64) -> Result<Span, Error> {
        let left = self.entry.len - self.used;
        self.place
            .require(len <= left.into(), "it is too short for what it lists")?;
        let span = Span {
            offset: self.entry.offset + self.used,
            len: len as u32,
        };
        self.used += span.len;
        Ok(span)
    }

    fn pool<T>(&self, offset: u32, len: u32) -> Result<Span, Error> {
        let inside = offset
            .checked_add(len)
            .is_some_and(|end| end <= self.entry.len);
        self.place
            .require(inside, "a pool runs past the end of the section")?;
        let whole =
            offset.is_multiple_of(ALIGN as u32) && len.is_multiple_of(size_of::<T>() as u32);
        self.place.require(whole, "a pool is not aligned")?;
        Ok(Span {
            offset: self.entry.offset + offset,
            len,
        })
    }
}
