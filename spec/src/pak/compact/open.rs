//! Reads and checks the index, and lays out the pak that it expands to.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use bytemuck::Pod;

use super::expand::Expander;
use super::index::{Block, Content, Header, Index, PLAIN_SECTIONS, Piece, Region};
use super::piece::Quad;
use super::table::{BAKE_PICTURE_TILES, MapTable};
use super::varint::Cursor;
use crate::generated::constants::compact::{
    HEADER_SIZE, MAX_BLOCK_BYTES, MAX_PIECE_QUADS, MAX_SECTION_BYTES, VERSION,
};
use crate::pak::error::Place;
use crate::pak::{
    ALIGN, Directory, Error, MapEntry, MeshRange, NONE, Page, PageKind, SECTION_TAGS, Section,
    SectionEntry, Source, Span, check, parse, swizzled_len,
};

/// As many whole quads' indices as a mesh can count.
const INDEX_BYTES: u32 = u16::MAX as u32 / 6 * 6 * size_of::<u16>() as u32;

/// The tables of a pak that starts with the compact format's magic.
pub(in crate::pak) fn directory(
    source: &mut (impl Source + ?Sized),
) -> Result<Directory<'static>, Error> {
    let header = header(source)?;
    let bytes: Vec<u8> = parse::read_table(source, HEADER_SIZE as u32, header.index_len as usize)?;
    let place = Place::default();
    place.require(
        crc32fast::hash(&bytes) == header.index_checksum,
        "the index's checksum is wrong",
    )?;
    let mut builder = Builder {
        cursor: Cursor(&bytes),
        index: Index {
            header,
            ..Index::default()
        },
        found: Directory::default(),
        size: 0,
        place,
    };
    let is_whole = builder.read().is_some();
    builder.place.require(
        is_whole,
        "the index contradicts itself or is beyond the format's limits",
    )?;
    let Builder {
        mut index,
        mut found,
        ..
    } = builder;
    drop(bytes);
    index.regions.shrink_to_fit();
    index.pieces.shrink_to_fit();

    // The plain sections' parser wants the directory, and the expander only its index and pages.
    let sources = Directory {
        compact: Some(index),
        ..Directory::default()
    };
    let mut file = Expanded(&sources, Expander::default(), source);
    for section in PLAIN_SECTIONS {
        parse::section(&mut file, section, &mut found)?;
    }
    found.compact = sources.compact;
    let counts = [found.maps.len(), found.pages.len(), found.stamps.len()];
    Place::of(Section::Meta).require(
        [found.meta.maps, found.meta.pages, found.meta.stamps].map(|it| it as usize) == counts,
        "its counts disagree with the index",
    )?;
    check::references(&found)?;
    Ok(found)
}

fn header(source: &mut (impl Source + ?Sized)) -> Result<Header, Error> {
    let (place, actual) = (Place::default(), source.len());
    place.require(actual >= HEADER_SIZE as u64, "it is cut short")?;
    let header = parse::read_table::<Header>(source, 0, 1)?[0];
    if header.version != VERSION {
        return Err(Error::CompactVersion(header.version));
    }
    if u64::from(header.file_len) != actual {
        let declared = header.file_len;
        return Err(Error::Length { declared, actual });
    }
    place.require(header.padding == 0, "its padding is not zero")?;
    let room = MAX_SECTION_BYTES.min(header.file_len - HEADER_SIZE as u32);
    place.require(header.index_len <= room, "the index is too long")?;
    Ok(header)
}

struct Expanded<'a, S: ?Sized>(&'a Directory<'a>, Expander, &'a mut S);

impl<S: Source + ?Sized> parse::File<'static> for Expanded<'_, S> {
    fn size(&self) -> u64 {
        self.2.len()
    }

    fn table<T: Pod>(&mut self, offset: u32, count: usize) -> Result<Cow<'static, [T]>, Error> {
        self.1.items(self.0, self.2, offset, count).map(Cow::Owned)
    }
}

/// Goes through the index once. `None` means that it is damaged at `place`.
struct Builder<'a> {
    cursor: Cursor<'a>,
    index: Index,
    found: Directory<'static>,
    /// Of the expanded pak so far.
    size: u32,
    place: Place,
}

impl Builder<'_> {
    fn read(&mut self) -> Option<()> {
        let entry = |tag| SectionEntry {
            tag,
            ..SectionEntry::default()
        };
        self.found.sections = SECTION_TAGS.map(entry).to_vec().into();
        self.blocks()?;
        for section in PLAIN_SECTIONS {
            let start = self.begin(section)?;
            let count = self.cursor.number()?;
            Some(self.stream(section)?).filter(|&len| len <= MAX_SECTION_BYTES)?;
            self.end(section, start, count);
        }

        // Bakes are listed with their maps, but lie with the other pages.
        let atlas = self.begin(Section::Atlas)?;
        for _ in 0..self.cursor.short()? {
            self.page(atlas)?;
        }
        let mut lists = Vec::new();
        let whole_pages = self.found.pages.len();
        let maps = self.cursor.short()?;
        let records =
            Some(self.cursor.number()? as usize).filter(|&it| it <= self.cursor.0.len())?;
        self.found
            .records
            .to_mut()
            .try_reserve_exact(records)
            .ok()?;
        let mut quads = 0;
        for _ in 0..maps {
            quads = self.map(atlas, whole_pages, quads, &mut lists)?;
        }
        self.end(Section::Atlas, atlas, self.found.pages.len() as u32);

        let chunks = self.begin(Section::Chunks)?;
        self.add(Section::Chunks, INDEX_BYTES, Content::Indices)?;
        self.found.index_pool = Span {
            offset: chunks,
            len: INDEX_BYTES,
        };
        let offset = self.begin(Section::Chunks)?;
        for (quads, list) in lists {
            self.add(
                Section::Chunks,
                quads.checked_mul(size_of::<Quad>() as u32)?,
                list,
            )?;
        }
        self.found.vertex_pool = Span {
            offset,
            len: self.size - offset,
        };
        self.end(Section::Chunks, chunks, maps.into());
        self.end(
            Section::Stamps,
            self.size,
            self.found.stamp_maps.len() as u32,
        );
        (self.cursor.0.is_empty() && self.found.records.len() == records).then_some(())
    }

    fn blocks(&mut self) -> Option<()> {
        let Header {
            index_len,
            file_len,
            ..
        } = self.index.header;
        let mut end = HEADER_SIZE as u32 + index_len;
        self.index.blocks = self.cursor.list(|cursor| {
            let (offset, stored, len) = (end, cursor.number()?, cursor.number()?);
            let checksum = u32::from_le_bytes(cursor.bytes(size_of::<u32>())?.try_into().ok()?);
            end = end.checked_add(stored)?;
            let fits = 0 < stored && stored <= len && len as usize <= MAX_BLOCK_BYTES;
            fits.then_some(Block {
                offset,
                stored,
                len,
                checksum,
            })
        })?;
        (end == file_len).then_some(())
    }

    fn page(&mut self, atlas: u32) -> Option<()> {
        self.place = Place::of(Section::Atlas).at("page", self.found.pages.len());
        let mut field = || self.cursor.short();
        let page = self::page(
            [field()?, field()?],
            [field()?, field()?],
            self.size - atlas,
        )?;
        let len = self.stream(Section::Atlas)?;
        self.found.pages.to_mut().push(page);
        (page.frame_len.checked_mul(page.frames.into())? == len).then_some(())
    }

    /// Adds a map whose quads follow the `before` of earlier maps, and gives the new total.
    fn map(
        &mut self,
        atlas: u32,
        whole_pages: usize,
        before: u32,
        lists: &mut Vec<(u32, Content)>,
    ) -> Option<u32> {
        let id = self.cursor.number()?;
        self.place = Place::of(Section::Chunks).at("map", id as usize);
        let page =
            |cursor: &mut Cursor<'_>| cursor.short().filter(|&it| usize::from(it) < whole_pages);
        let own_pages = self.cursor.list(page)?;
        let len = self.cursor.number()?;
        let mut table = MapTable::decode(self.cursor.bytes(len as usize)?)?;

        let (first_piece, mut shared) = (self.index.pieces.len() as u32, 0_u32);
        for &quads in &table.pieces {
            (1..=MAX_PIECE_QUADS)
                .contains(&(quads as usize))
                .then_some(())?;
            let (block, quads) = (self.block()?, shared..shared.checked_add(quads)?);
            shared = quads.end;
            self.index.pieces.push(Piece { block, quads });
        }
        let mut after = before;
        for &quads in &table.lists {
            let (block, pieces) = (self.block()?, first_piece..self.index.pieces.len() as u32);
            after = after.checked_add(quads).filter(|&after| after < 1 << 26)?;
            lists.push((quads, Content::Quads { block, pieces }));
        }
        let mut pages = Vec::new();
        for sizes in &table.bakes {
            let (block, terrain, mut skip) = (self.block()?, *own_pages.first()?, 0);
            for &size in sizes {
                pages.push(
                    u16::try_from(self.found.pages.len())
                        .ok()
                        .filter(|&it| it != NONE)?,
                );
                let page = self::page(
                    size.texels(),
                    [PageKind::Terrain as u16, 1],
                    self.size - atlas,
                )?;
                self.found.pages.to_mut().push(page);
                let bake = Content::Bake {
                    block,
                    skip: u16::try_from(skip).ok()?,
                    size,
                    terrain,
                };
                self.add(Section::Atlas, page.frame_len, bake)?;
                skip += usize::from(size.pictures) * BAKE_PICTURE_TILES;
            }
            (skip == self.index.blocks[block as usize].len as usize).then_some(())?;
        }
        pages.extend(own_pages);

        let shift = |mesh: &mut MeshRange| {
            if mesh.vertices > 0 {
                let end = mesh.first_vertex.checked_add(mesh.vertices.into())?;
                (end <= (after - before) * 4).then(|| mesh.first_vertex += before * 4)?;
            }
            Some(())
        };
        for record in &mut table.records {
            record.meshes.iter_mut().try_for_each(shift)?;
            if record.bake_page != NONE {
                record.bake_page = *pages.get(usize::from(record.bake_page))?;
            }
        }
        table
            .stamps
            .iter_mut()
            .try_for_each(|stamp| shift(&mut stamp.mesh))?;
        let found = &mut self.found;
        let entry = |first: usize, count: usize| MapEntry {
            id,
            first: first as u32,
            count: count as u32,
        };
        found
            .maps
            .to_mut()
            .push(entry(found.records.len(), table.records.len()));
        found.records.to_mut().append(&mut table.records);
        if !table.stamps.is_empty() {
            found
                .stamp_maps
                .to_mut()
                .push(entry(found.stamps.len(), table.stamps.len()));
            found.stamps.to_mut().append(&mut table.stamps);
        }
        Some(after)
    }

    /// Adds a list of blocks that expand to their own bytes, and gives their length.
    fn stream(&mut self, section: Section) -> Option<u32> {
        let start = self.size;
        for _ in 0..self.cursor.number()? {
            let block = self.block()?;
            self.add(
                section,
                self.index.blocks[block as usize].len,
                Content::Bytes { block },
            )?;
        }
        Some(self.size - start)
    }

    fn block(&mut self) -> Option<u32> {
        (self.cursor.number()).filter(|&block| (block as usize) < self.index.blocks.len())
    }

    fn add(&mut self, section: Section, len: u32, content: Content) -> Option<()> {
        let start = self.size;
        self.size = start.checked_add(len).filter(|_| len > 0)?;
        self.index.regions.try_reserve(1).ok()?;
        self.index.regions.push(Region {
            start,
            len,
            section,
            content,
        });
        Some(())
    }

    fn begin(&mut self, section: Section) -> Option<u32> {
        self.place = Place::of(section);
        self.size = self.size.checked_next_multiple_of(ALIGN as u32)?;
        Some(self.size)
    }

    fn end(&mut self, section: Section, offset: u32, count: u32) {
        let entry = &mut self.found.sections.to_mut()[section as usize];
        (entry.offset, entry.len, entry.count) = (offset, self.size - offset, count);
    }
}

fn page([width, height]: [u16; 2], [kind, frames]: [u16; 2], offset: u32) -> Option<Page> {
    let frame_len = swizzled_len(width.into(), height.into()).try_into().ok()?;
    Some(Page {
        width,
        height,
        kind,
        frames,
        offset,
        frame_len,
    })
}
