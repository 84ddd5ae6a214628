//! Numbers the pages and the blocks of a compact pak, and writes its index.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use vxcook_model::Diagnostic;
use vxcook_spec::pak::compact::{self as format, Header, put, put_all};
use vxcook_spec::pak::{ALIGN, Section};

use super::block::{Block, PackedPage, deflate};
use super::map::PackedMap;
use super::pieces::ModelPieces;
use crate::stages::atlas::FlatPages;
use crate::stages::color::Bindings;
use crate::stages::pak::layout::{Content, Extent, Layout};
use crate::stages::pak::limits::{check_count, check_section, check_size};
use crate::stages::pak::sections;

/// Everything that goes into a compact pak.
#[derive(Debug)]
pub struct Contents<'a> {
    /// The cooked maps, at least one, in the order of [`Bindings::maps`].
    pub maps: &'a [CookedMap<'a>],
    pub flat: &'a FlatPages,
    /// In step with the pages of `flat`.
    pub flat_pages: &'a [PackedPage],
    pub bindings: &'a Bindings,
    /// The GAME section.
    pub gamedata: &'a [Block],
    /// [`sections::audio`].
    pub audio: &'a [Block],
    /// [`sections::palettes`].
    pub palettes: &'a [Block],
}

/// One map's share of a compact pak.
#[derive(Debug)]
pub struct CookedMap<'a> {
    /// The number that ops use.
    pub index: u32,
    pub packed: &'a PackedMap,
    /// In step with the packed map's models.
    pub models: &'a [Arc<ModelPieces>],
    /// Its terrain page, then any others that its records name, each with its own palette if any.
    pub pages: Vec<(&'a PackedPage, Option<usize>)>,
}

/// Lays a compact pak out.
///
/// # Errors
/// If the world is beyond the format's sizes or counts.
pub fn lay_out(contents: &Contents<'_>) -> Result<Layout, Diagnostic> {
    let Contents {
        maps,
        flat,
        bindings,
        ..
    } = *contents;
    let (pages, pages_of_maps) = number_pages(contents);
    let totals = || maps.iter().map(|map| map.packed.totals);
    let page_count = pages.len() + totals().map(|it| it.bakes).sum::<usize>();
    check_count("maps", maps.len())?;
    check_count("pages", page_count)?;
    check_count("palettes", bindings.palettes.len())?;

    let counts = [maps.len(), page_count, totals().map(|it| it.stamps).sum()];
    let flags = totals().fold(0, |flags, it| flags | it.meta_flags);
    let page_palettes = pages.iter().map(|&(_, palette)| palette);
    let colors = sections::colors(
        bindings,
        (maps.iter().zip(&pages_of_maps)).map(|(map, pages)| (map.index, pages[0] as u16)),
        page_palettes
            .chain(std::iter::repeat(None))
            .take(page_count),
    );
    let [meta, colors, glyphs] = [
        sections::meta(counts, flags, flat, bindings),
        colors,
        sections::glyphs(flat),
    ]
    .map(|it| deflate(&it));

    let mut index = Index::default();
    for section in format::PLAIN_SECTIONS {
        let (count, blocks) = match section {
            Section::Meta => (1, &meta[..]),
            Section::Game => (1, contents.gamedata),
            Section::Audio => (1, contents.audio),
            Section::Palettes => (bindings.palettes.len(), contents.palettes),
            Section::Colors => (1, &colors[..]),
            _ => (flat.glyphs.len(), &glyphs[..]),
        };
        put(&mut index.body, count as u32);
        check_section(index.stream(blocks))?;
    }
    put(&mut index.body, pages.len() as u32);
    for (page, _) in pages {
        (page.fields.iter()).for_each(|&field| put(&mut index.body, field.into()));
        index.stream(&page.blocks);
    }
    put(&mut index.body, maps.len() as u32);
    put(&mut index.body, totals().map(|it| it.records as u32).sum());
    for (map, pages) in maps.iter().zip(&pages_of_maps) {
        index.map(map, pages);
    }
    // The reader counts in the expanded pak, with its shared indices and its padding.
    let unstored = usize::from(u16::MAX) * size_of::<u16>() + Section::ALL.len() * ALIGN;
    check_size(
        index.expanded + unstored as u64 + totals().map(|it| it.expanded_bytes).sum::<u64>(),
    )?;
    index.into_file()
}

type PageWithPalette<'a> = (&'a PackedPage, Option<usize>);

/// The pages in VXPK 9's order, which traces rely on, and the numbers of each map's.
fn number_pages<'a>(contents: &Contents<'a>) -> (Vec<PageWithPalette<'a>>, Vec<Vec<u32>>) {
    let first = contents.maps[0].pages[0];
    let palettes = (FlatPages::UI_PAGE..).map(|page| contents.bindings.pages.get(&page).copied());
    let mut pages: Vec<_> = [first]
        .into_iter()
        .chain(contents.flat_pages.iter().zip(palettes))
        .collect();
    let mut known = FxHashMap::from_iter([(first, 0)]);
    let mut number = |&page: &PageWithPalette<'a>| {
        *known.entry(page).or_insert_with(|| {
            pages.push(page);
            pages.len() as u32 - 1
        })
    };
    let numbers = contents
        .maps
        .iter()
        .map(|map| map.pages.iter().map(&mut number).collect());
    let numbers = numbers.collect();
    (pages, numbers)
}

/// The index after its table of blocks. Equal blocks get one number.
#[derive(Default)]
struct Index<'a> {
    body: Vec<u8>,
    blocks: Vec<&'a Block>,
    numbers: FxHashMap<&'a Block, u32>,
    /// The bytes that the streams so far inflate to.
    expanded: u64,
}

impl<'a> Index<'a> {
    fn block(&mut self, block: &'a Block) {
        let number = *self.numbers.entry(block).or_insert_with(|| {
            self.blocks.push(block);
            self.blocks.len() as u32 - 1
        });
        put(&mut self.body, number);
    }

    /// Lists blocks, and gives their inflated length.
    fn stream(&mut self, blocks: &'a [Block]) -> u64 {
        put(&mut self.body, blocks.len() as u32);
        blocks.iter().for_each(|block| self.block(block));
        let len = blocks.iter().map(|block| u64::from(block.len)).sum();
        self.expanded += len;
        len
    }

    fn map(&mut self, map: &CookedMap<'a>, pages: &[u32]) {
        let packed = map.packed;
        put(&mut self.body, map.index);
        put_all(&mut self.body, pages);
        put(&mut self.body, packed.table.len() as u32);
        self.body.extend_from_slice(&packed.table);
        let pieces = (packed.layers.iter()).flat_map(|&(model, layer)| &map.models[model].0[layer]);
        let blocks = packed.own.iter().chain(pieces.map(|piece| &piece.block));
        blocks
            .chain(&packed.blocks)
            .for_each(|block| self.block(block));
    }

    fn into_file(self) -> Result<Layout, Diagnostic> {
        let stored: usize = self.blocks.iter().map(|block| block.stored.len()).sum();
        let mut file = Vec::with_capacity(
            format::HEADER_SIZE + 10 * (self.blocks.len() + 1) + self.body.len() + stored,
        );
        file.resize(format::HEADER_SIZE, 0);
        put(&mut file, self.blocks.len() as u32);
        for block in &self.blocks {
            put(&mut file, block.stored.len() as u32);
            put(&mut file, block.len);
            file.extend(block.checksum.to_le_bytes());
        }
        file.extend(self.body);
        let index = &file[format::HEADER_SIZE..];
        check_section(index.len() as u64)?;
        let header = Header {
            magic: format::MAGIC,
            version: format::VERSION,
            padding: 0,
            file_len: check_size((file.len() + stored) as u64)?,
            index_len: index.len() as u32,
            index_checksum: crc32fast::hash(index),
        };
        file[..format::HEADER_SIZE].copy_from_slice(bytemuck::bytes_of(&header));
        (self.blocks.iter()).for_each(|block| file.extend_from_slice(&block.stored));
        Ok(Layout {
            size: file.len() as u64,
            pieces: vec![Extent {
                offset: 0,
                content: Content::Bytes(file.into()),
            }],
        })
    }
}
