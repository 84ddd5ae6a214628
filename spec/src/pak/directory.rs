//! Everything in a pak but the bulk.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::compact::{self, Expander, Share};
use super::error::Place;
use super::parse::{self, Streamed};
use super::{
    ChunkRecord, Error, Format, Glyph, MapColor, MapEntry, MeshRange, Meta, NONE, PALETTE_COLORS,
    Page, PageKind, Section, SectionEntry, Source, Stamp,
};

/// A pak's tables, checked against each other: every range in them lies inside the file.
///
/// It holds no vertices, indices, texels, sound or game data, only where they are. For a
/// compact pak those places are in the pak that it expands to, which [`Self::read_span`] reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Directory<'a> {
    pub(super) sections: Cow<'a, [SectionEntry]>,
    pub(super) meta: Meta,
    pub(super) audio_json: Span,
    pub(super) audio_programs: Span,
    pub(super) vertex_pool: Span,
    pub(super) index_pool: Span,
    pub(super) maps: Cow<'a, [MapEntry]>,
    pub(super) records: Cow<'a, [ChunkRecord]>,
    pub(super) palettes: Cow<'a, [[u32; PALETTE_COLORS]]>,
    pub(super) map_colors: Cow<'a, [MapColor]>,
    pub(super) page_palettes: Cow<'a, [u16]>,
    pub(super) glyphs: Cow<'a, [Glyph]>,
    pub(super) stamp_maps: Cow<'a, [MapEntry]>,
    pub(super) stamps: Cow<'a, [Stamp]>,
    pub(super) pages: Cow<'a, [Page]>,
    pub(super) compact: Option<compact::Index>,
}

/// What one map is drawn from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Map<'a> {
    /// The number that ops call it by.
    pub id: u32,
    /// Its chunks, the border ring's included.
    pub records: &'a [ChunkRecord],
    /// Its removable meshes.
    pub stamps: &'a [Stamp],
    /// The page that its meshes sample, unless the pak has no terrain page.
    pub terrain_page: Option<u16>,
    /// Its own palette.
    pub palette: Option<u16>,
}

/// Consecutive bytes of the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The first one.
    pub offset: u32,
    /// How many.
    pub len: u32,
}

impl Span {
    /// Copies these bytes out of a VXPK 9 file. [`Directory::read_span`] serves both formats.
    pub fn read(self, source: &mut (impl Source + ?Sized)) -> Result<Vec<u8>, Error> {
        parse::read_table(source, self.offset, self.len as usize)
    }
}

impl Directory<'static> {
    /// Reads and checks the tables, and nothing else.
    pub fn read(source: &mut (impl Source + ?Sized)) -> Result<Self, Error> {
        match parse::directory(&mut Streamed(source)) {
            Err(Error::Compact) => compact::directory(source),
            other => other,
        }
    }
}

impl Directory<'_> {
    /// Copies out a span that this directory gives, from the pak that it was read from.
    pub fn read_span(
        &self,
        span: Span,
        source: &mut (impl Source + ?Sized),
    ) -> Result<Vec<u8>, Error> {
        Expander::default().items(self, source, span.offset, span.len as usize)
    }

    /// How the pak is stored.
    pub fn format(&self) -> Format {
        self.compact
            .as_ref()
            .map_or(Format::Vxpk9, |_| Format::Compact)
    }

    /// What the bytes of a compact pak's file go to.
    #[doc(hidden)]
    pub fn compact_shares(&self) -> Option<Vec<Share>> {
        self.compact.as_ref().map(compact::Index::shares)
    }

    /// The section table, in the order of [`Section::ALL`].
    pub fn sections(&self) -> &[SectionEntry] {
        &self.sections
    }

    /// Where a section is.
    pub fn section(&self, section: Section) -> Span {
        let entry = self
            .sections
            .get(section as usize)
            .copied()
            .unwrap_or_default();
        Span {
            offset: entry.offset,
            len: entry.len,
        }
    }

    /// The counts and flags.
    pub fn meta(&self) -> &Meta {
        &self.meta
    }

    /// Where the sound manifest is. It is empty in a silent pak.
    pub fn audio_json(&self) -> Span {
        self.audio_json
    }

    /// Where the banks of sound programs are.
    pub fn audio_programs(&self) -> Span {
        self.audio_programs
    }

    /// Where the vertices are.
    pub fn vertex_pool(&self) -> Span {
        self.vertex_pool
    }

    /// Where the indices are.
    pub fn index_pool(&self) -> Span {
        self.index_pool
    }

    /// Every map, in the pak's order.
    pub fn maps(&self) -> impl ExactSizeIterator<Item = Map<'_>> {
        self.maps.iter().map(|entry| self.gather(entry))
    }

    /// The map with this id.
    pub fn map(&self, id: u32) -> Option<Map<'_>> {
        let entry = self.maps.iter().find(|entry| entry.id == id)?;
        Some(self.gather(entry))
    }

    fn gather(&self, entry: &MapEntry) -> Map<'_> {
        let id = entry.id;
        let stamps = self.stamp_maps.iter().find(|entry| entry.id == id);
        let color = self.map_colors.iter().find(|color| color.id == id);
        let own_page = color.and_then(|color| given(color.terrain_page));
        Map {
            id,
            records: entry.of(&self.records).unwrap_or_default(),
            stamps: stamps
                .and_then(|entry| entry.of(&self.stamps))
                .unwrap_or_default(),
            terrain_page: own_page.or_else(|| self.first_page(PageKind::Terrain)),
            palette: color.and_then(|color| given(color.palette)),
        }
    }

    /// Every page.
    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// The number of the first page of a kind.
    pub fn first_page(&self, kind: PageKind) -> Option<u16> {
        let found = self.pages.iter().position(|page| page.kind == kind as u16);
        found.map(|number| number as u16)
    }

    /// Every palette, as ABGR colours.
    pub fn palettes(&self) -> &[[u32; PALETTE_COLORS]] {
        &self.palettes
    }

    /// A page's own palette.
    pub fn page_palette(&self, page: u16) -> Option<u16> {
        given(*self.page_palettes.get(usize::from(page))?)
    }

    /// The UI tile that shows a character.
    pub fn glyph(&self, character: char) -> Option<u16> {
        let code_point = u16::try_from(u32::from(character)).ok()?;
        let found = self
            .glyphs
            .binary_search_by_key(&code_point, |glyph| glyph.code_point);
        Some(self.glyphs.get(found.ok()?)?.tile)
    }
}

fn given(number: u16) -> Option<u16> {
    (number != NONE).then_some(number)
}

impl MapEntry {
    /// The map's share of a table.
    pub(super) fn of<'t, T>(&self, table: &'t [T]) -> Option<&'t [T]> {
        table.get(self.first as usize..)?.get(..self.count as usize)
    }
}

impl Map<'_> {
    /// Every mesh that has triangles, stamps included.
    pub fn meshes(&self) -> impl Iterator<Item = MeshRange> {
        let chunks = self.records.iter().flat_map(|record| record.meshes);
        let stamps = self.stamps.iter().map(|stamp| stamp.mesh);
        chunks.chain(stamps).filter(|mesh| mesh.indices > 0)
    }
}

impl MeshRange {
    /// Checks what the directory cannot: that the mesh's `indices` name only its own vertices.
    pub fn check_indices(&self, indices: &[u16], map: u32) -> Result<(), Error> {
        let greatest = indices.iter().copied().max();
        Place::of(Section::Chunks).at("map", map as usize).require(
            greatest.is_none_or(|index| index < self.vertices),
            "an index names a vertex outside its mesh",
        )
    }
}
