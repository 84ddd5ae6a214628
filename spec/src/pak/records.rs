//! The records of a pak, laid out as in the file.

use bytemuck::{Pod, Zeroable};

/// The start of the file. The section table follows it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Header {
    /// [`MAGIC`](super::MAGIC).
    pub magic: [u8; 4],
    /// [`VERSION`](super::VERSION).
    pub version: u16,
    /// Entries in the section table.
    pub sections: u16,
    /// Bytes in the whole file.
    pub file_len: u32,
    /// Zero.
    pub padding: u32,
}

/// Where a section is.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct SectionEntry {
    /// Its name.
    pub tag: [u8; 4],
    /// From the start of the file.
    pub offset: u32,
    /// Its bytes, without the padding after it.
    pub len: u32,
    /// How many maps, palettes, glyphs or pages it holds; 1 for the other sections.
    pub count: u32,
}

/// A section of the pak.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Section {
    /// META: counts and flags.
    Meta,
    /// GAME: JSON for the guest.
    Game,
    /// AUDI: sound programs and their manifest.
    Audio,
    /// CHNK: chunk records, vertices and indices.
    Chunks,
    /// VPAL: a u16 count, then the colours.
    Palettes,
    /// VCOL: which palette and page each draw takes.
    Colors,
    /// CMAP: the UI tile of each character.
    Glyphs,
    /// STMP: removable meshes.
    Stamps,
    /// ATLS: a u16 count, the pages' entries, then their texels.
    Atlas,
}

impl Section {
    /// All of them, as the pak numbers them.
    pub const ALL: [Self; 9] = [
        Self::Meta,
        Self::Game,
        Self::Audio,
        Self::Chunks,
        Self::Palettes,
        Self::Colors,
        Self::Glyphs,
        Self::Stamps,
        Self::Atlas,
    ];

    /// Its name in the file.
    pub(super) fn tag(self) -> &'static str {
        str::from_utf8(&super::SECTION_TAGS[self as usize]).unwrap_or_default()
    }
}

/// The META section.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Meta {
    /// Maps in CHNK.
    pub maps: u32,
    /// Pages in ATLS.
    pub pages: u32,
    /// Palettes in VPAL.
    pub palettes: u32,
    /// Stamps in STMP.
    pub stamps: u32,
    /// Glyphs in CMAP.
    pub glyphs: u32,
    /// The page of bubbles, or [`NO_EMOTE_PAGE`](super::NO_EMOTE_PAGE).
    pub emote_page: u32,
    /// [`SCREEN_WIDTH`](crate::SCREEN_WIDTH).
    pub screen_width: u32,
    /// [`SCREEN_HEIGHT`](crate::SCREEN_HEIGHT).
    pub screen_height: u32,
    /// The `META_FLAG` bits.
    pub flags: u32,
    /// Zero.
    pub padding: u32,
}

/// The start of AUDI. The manifest follows it, then the programs, aligned.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct AudioHeader {
    /// Bytes in the manifest.
    pub json_len: u32,
    /// Bytes in the programs.
    pub programs_len: u32,
    /// Zero.
    pub padding: [u32; 2],
}

/// The start of CHNK. A [`MapEntry`] for each map follows it, then the [`ChunkRecord`]s.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct ChunkHeader {
    /// How many maps.
    pub maps: u16,
    /// Zero.
    pub padding: u16,
    /// How many chunk records.
    pub chunks: u32,
    /// From the start of the section to the vertex pool.
    pub vertex_offset: u32,
    /// Bytes in the vertex pool.
    pub vertex_len: u32,
    /// From the start of the section to the index pool.
    pub index_offset: u32,
    /// Bytes in the index pool.
    pub index_len: u32,
    /// Zero.
    pub reserved: [u32; 2],
}

/// Which chunk records, or which stamps, are one map's.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct MapEntry {
    /// The number that ops call the map by.
    pub id: u32,
    /// Its first record.
    pub first: u32,
    /// How many it has.
    pub count: u32,
}

/// The meshes of a chunk, or of part of a dense one.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct ChunkRecord {
    /// The chunk's column.
    pub x: i16,
    /// The chunk's row.
    pub y: i16,
    /// The least east, up and south of its meshes.
    pub min: [i16; 3],
    /// The greatest.
    pub max: [i16; 3],
    /// The page of its baked ground, or [`NONE`](super::NONE).
    pub bake_page: u16,
    /// The `CHUNK_FLAG` bits.
    pub flags: u16,
    /// One for each [`MeshKind`].
    pub meshes: [MeshRange; super::MESH_KINDS],
}

impl ChunkRecord {
    /// Its mesh of one kind, which may be empty.
    pub fn mesh(&self, kind: MeshKind) -> MeshRange {
        self.meshes[kind as usize]
    }

    /// Whether it is part of the border ring, which only the current map shows.
    pub fn is_ring(&self) -> bool {
        self.flags & super::CHUNK_FLAG_RING != 0
    }

    /// The page that its meshes show in place of the map's, and the ticks of each frame of that.
    pub fn own_page(&self) -> Option<(u16, u32)> {
        let is_own = self.flags & super::CHUNK_FLAG_OWN_PAGE != 0;
        is_own.then_some((self.bake_page, u32::from(self.flags >> 8).max(1)))
    }
}

/// One of a chunk's meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MeshKind {
    /// Ground, walls, buildings and props.
    Terrain,
    /// A flat grid that shows the bake page.
    GroundBake,
    /// The terrain that stands above a baked ground.
    TerrainKeep,
    /// Round scenery, finely carved.
    TreeHull,
    /// The same, carved 2 by 2.
    TreeCoarse,
    /// The same, as boxes.
    TreeBox,
    /// Water.
    Water,
    /// Tufts of tall grass.
    Grass,
    /// Flowers.
    Flower,
}

impl MeshKind {
    /// All of them, as the pak numbers them.
    pub const ALL: [Self; 9] = [
        Self::Terrain,
        Self::GroundBake,
        Self::TerrainKeep,
        Self::TreeHull,
        Self::TreeCoarse,
        Self::TreeBox,
        Self::Water,
        Self::Grass,
        Self::Flower,
    ];
}

/// Triangles in the pools. Ranges may overlap.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct MeshRange {
    /// Its place in the vertex pool, in vertices.
    pub first_vertex: u32,
    /// How many vertices.
    pub vertices: u16,
    /// How many indices: three for each triangle, none for an empty mesh.
    pub indices: u16,
    /// Its place in the index pool, in indices. They count from the first vertex.
    pub first_index: u32,
}

/// A vertex as the PSP's graphics engine reads it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Vertex {
    /// The fraction of the page's width and height, times 32768.
    pub uv: [u16; 2],
    /// The colour that multiplies the texel, as ABGR.
    pub color: u32,
    /// East, up and south, in pixels.
    pub position: [i16; 3],
    /// Zero.
    pub padding: i16,
}

/// The start of VCOL. A [`MapColor`] for each map follows it, then a u16 palette for each page.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct ColorHeader {
    /// [`COLOR_VERSION`](super::COLOR_VERSION).
    pub version: u16,
    /// As many as CHNK has.
    pub maps: u16,
    /// As many as ATLS has.
    pub pages: u16,
    /// The `COLOR_FLAG` bits.
    pub flags: u16,
    /// Zero.
    pub padding: [u32; 2],
}

/// What a map's meshes are drawn with.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct MapColor {
    /// The map.
    pub id: u32,
    /// Its palette, or [`NONE`](super::NONE).
    pub palette: u16,
    /// Its page, or [`NONE`](super::NONE) for the first terrain page.
    pub terrain_page: u16,
}

/// An entry of CMAP. They ascend by code point.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Glyph {
    /// The character.
    pub code_point: u16,
    /// Its tile on the UI page.
    pub tile: u16,
}

/// The start of STMP. A [`MapEntry`] for each map with stamps follows it, then the [`Stamp`]s.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct StampHeader {
    /// How many maps have stamps.
    pub maps: u16,
    /// Zero.
    pub padding: u16,
    /// How many stamps there are in all.
    pub stamps: u32,
}

/// A mesh that a guest can remove.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Stamp {
    /// The column of its cell.
    pub x: i16,
    /// The row of its cell.
    pub y: i16,
    /// Its triangles.
    pub mesh: MeshRange,
}

/// A picture in ATLS. Its swizzled frames lie one after another.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Page {
    /// Texels across.
    pub width: u16,
    /// Texels down.
    pub height: u16,
    /// A [`PageKind`].
    pub kind: u16,
    /// At least one.
    pub frames: u16,
    /// From the start of the section to its first frame.
    pub offset: u32,
    /// Bytes in each frame.
    pub frame_len: u32,
}

/// What a page holds. Its number is also that of its grey palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PageKind {
    /// A tileset, or a baked ground.
    Terrain,
    /// Frames of 16 by 16, one below another.
    Sprites,
    /// Tiles of the UI layer.
    Ui,
    /// A battle picture.
    Picture,
}

impl PageKind {
    /// All of them, as the pak numbers them.
    pub const ALL: [Self; 4] = [Self::Terrain, Self::Sprites, Self::Ui, Self::Picture];
}

// Records are copied to and from the file as they are.
const _: () = {
    assert!(cfg!(target_endian = "little"));
    assert!(size_of::<Header>() == super::HEADER_SIZE);
    assert!(size_of::<SectionEntry>() == super::SECTION_ENTRY_SIZE);
    assert!(size_of::<Meta>() == super::META_SIZE);
    assert!(size_of::<AudioHeader>() == super::AUDIO_HEADER_SIZE);
    assert!(size_of::<ChunkHeader>() == super::CHUNK_HEADER_SIZE);
    assert!(size_of::<ChunkRecord>() == super::CHUNK_RECORD_SIZE);
    assert!(size_of::<ColorHeader>() == super::COLOR_HEADER_SIZE);
    assert!(size_of::<Page>() == super::PAGE_SIZE);
    assert!(size_of::<Stamp>() == super::STAMP_SIZE);
    assert!(size_of::<Vertex>() == super::VERTEX_SIZE);
};
