//! The place of every byte in a VXPK 9 file.
//!
//! Vertices and bakes stay where they are stored; the layout names them by digest.

use std::sync::Arc;

use vxcook_model::Diagnostic;

use super::contents::Contents;
use super::layout::{Layout, Section};
use super::limits::check_count;
use super::pages::Pages;
use super::pool::Pool;
use super::sections;
use crate::stages::atlas::Page;

/// Lays a VXPK 9 pak out.
///
/// # Errors
/// If the world is beyond the format's sizes or counts.
pub fn lay_out(contents: &Contents<'_>) -> Result<Layout, Diagnostic> {
    lay_out_with_pages(contents, &[])
}

/// The same, given for each map the pages of its own that its records name, with their palettes.
#[doc(hidden)]
pub fn lay_out_with_pages<'a>(
    contents: &Contents<'a>,
    own: &[Vec<(&'a Page, usize)>],
) -> Result<Layout, Diagnostic> {
    let Contents {
        maps,
        flat,
        bindings,
        ..
    } = *contents;
    let pages = Pages::number(maps, flat, own);
    check_count("maps", maps.len())?;
    check_count("pages", pages.count())?;
    check_count("palettes", bindings.palettes.len())?;
    let pool = Pool::fill(maps, &pages);
    let counts = [maps.len(), pages.count(), pool.stamp_count()];
    let meta = sections::meta(counts, sections::meta_flags(&pool.records), flat, bindings);
    let colors = sections::colors(
        bindings,
        (maps.iter().enumerate()).map(|(place, map)| (map.index, pages.terrain_of(place))),
        (0..pages.count()).map(|page| {
            bindings
                .pages
                .get(&page)
                .or(pages.palettes.get(&page))
                .copied()
        }),
    );
    let stamps = pool.stamp_section();
    Layout::of([
        Section::of_shared(1, meta.into()),
        Section::of_shared(1, Arc::clone(&contents.gamedata)),
        Section::of_shared(1, sections::audio(contents.sound).into()),
        pool.chunk_section(),
        Section::of_shared(bindings.palettes.len(), sections::palettes(bindings).into()),
        Section::of_shared(1, colors.into()),
        Section::of_shared(flat.glyphs.len(), sections::glyphs(flat).into()),
        stamps,
        pages.section(),
    ])
}
