//! Each rule of the pak reader, broken on its own.

use std::mem::offset_of;

use vxcook_spec::pak::*;

use crate::sample::{self, MAPS};

/// Where each kind of record starts in the sample.
struct Layout(Vec<SectionEntry>);

impl Layout {
    fn section(&self, section: Section) -> usize {
        self.0[section as usize].offset as usize
    }

    fn entry(section: Section) -> usize {
        HEADER_SIZE + section as usize * SECTION_ENTRY_SIZE
    }
}

#[test]
fn each_broken_rule_is_named_by_both_readers() {
    let good = sample::pak(1, 1);
    let layout = Layout(Directory::read(&mut &good[..]).unwrap().sections().to_vec());
    let entry = Layout::entry(Section::Chunks);
    let meta = layout.section(Section::Meta);
    let chunks = layout.section(Section::Chunks);
    let second_map = chunks + CHUNK_HEADER_SIZE + size_of::<MapEntry>();
    let record = chunks + CHUNK_HEADER_SIZE + MAPS as usize * size_of::<MapEntry>();
    let mesh = record + offset_of!(ChunkRecord, meshes);
    let colors = layout.section(Section::Colors);
    let map_color = colors + COLOR_HEADER_SIZE;
    let page_palette = map_color + MAPS as usize * size_of::<MapColor>();
    let stamp = layout.section(Section::Stamps)
        + size_of::<StampHeader>()
        + MAPS as usize * size_of::<MapEntry>();
    let page = layout.section(Section::Atlas) + size_of::<u16>();

    // Each case writes one u16.
    #[rustfmt::skip]
    let cases = [
        (offset_of!(Header, sections), 8, "its header: it has the wrong number of sections"),
        (entry, 0, "CHNK: it is missing or out of order"),
        (entry + offset_of!(SectionEntry, offset), 1001, "CHNK: it is not aligned"),
        (entry + offset_of!(SectionEntry, offset), 16, "CHNK: it overlaps what comes before it"),
        (entry + offset_of!(SectionEntry, len) + 2, 0xffff, "CHNK: it runs past the end of the file"),
        (entry + offset_of!(SectionEntry, count), 2, "CHNK: its count disagrees"),
        (meta + offset_of!(Meta, screen_width), 320, "META: it is for another size of screen"),
        (meta + offset_of!(Meta, emote_page), 4, "META: the emote page does not exist"),
        (meta + offset_of!(Meta, palettes), 6, "VPAL: its count disagrees"),
        (meta + offset_of!(Meta, stamps), 9, "STMP: its count disagrees"),
        (chunks + offset_of!(ChunkHeader, chunks) + 2, 0xffff, "CHNK: it is too short for what it lists"),
        (chunks + offset_of!(ChunkHeader, index_len) + 2, 0xffff, "CHNK: a pool runs past the end"),
        (chunks + offset_of!(ChunkHeader, vertex_len), 8, "CHNK: a pool is not aligned"),
        (second_map, 0, "CHNK: a map is listed twice"),
        (second_map + offset_of!(MapEntry, first), 5, "CHNK, at map 1: its records do not exist"),
        (second_map + offset_of!(MapEntry, count), 3, "CHNK: maps share records"),
        (record + offset_of!(ChunkRecord, min), 999, "chunk record 0: its bounds are inside out"),
        (record + offset_of!(ChunkRecord, flags), 4, "chunk record 0: it has an unknown flag"),
        (record + offset_of!(ChunkRecord, bake_page), 4, "chunk record 0: its bake page does not exist"),
        (mesh + 2, 0xffff, "chunk record 0: a mesh lies outside the pools"),
        (mesh + offset_of!(MeshRange, indices), 5, "chunk record 0: a mesh is not whole triangles"),
        (stamp + offset_of!(Stamp, mesh), 9999, "STMP, at stamp 0: a mesh lies outside the pools"),
        (colors, 2, "VCOL: its version is unknown"),
        (map_color, 7, "VCOL: its maps are not those of CHNK"),
        (map_color + offset_of!(MapColor, palette), 5, "VCOL, at map 0: its palette does not exist"),
        (map_color + offset_of!(MapColor, terrain_page), 4, "VCOL, at map 0: its page does not exist"),
        (page_palette, 5, "VCOL, at page 0: its palette does not exist"),
        (page + offset_of!(Page, frames), 0, "ATLS, at page 0: it is empty"),
        (page + offset_of!(Page, frames), 99, "ATLS, at page 0: it runs past the end"),
        (page + offset_of!(Page, kind), 4, "ATLS, at page 0: its kind is unknown"),
        (page + offset_of!(Page, width), 17, "ATLS, at page 0: its length does not fit its size"),
        (page + offset_of!(Page, offset), 88, "ATLS, at page 0: it is not aligned"),
    ];
    for (at, value, expected) in cases {
        let mut bytes = good.clone();
        bytes[at..at + 2].copy_from_slice(&u16::to_le_bytes(value));
        let error = Pak::parse(&bytes).map(drop).expect_err(expected);
        assert!(error.to_string().contains(expected), "{expected}: {error}");
        assert_eq!(Directory::read(&mut &bytes[..]), Err(error));
    }
}

#[test]
fn bytes_that_are_not_aligned_cannot_be_borrowed_but_can_be_read() {
    let shifted = [&[0][..], &sample::pak(1, 1)].concat();
    assert_eq!(Pak::parse(&shifted[1..]).map(drop), Err(Error::Unaligned));
    assert!(Directory::read(&mut &shifted[1..]).is_ok());
}
