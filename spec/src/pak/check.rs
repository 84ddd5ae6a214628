//! Checks that everything a pak's tables point at exists.

use alloc::vec::Vec;

use super::error::Place;
use super::{
    ALIGN, CHUNK_FLAG_RING, Directory, Error, MapEntry, MeshRange, NO_EMOTE_PAGE, NONE, PageKind,
    Section, VERTEX_SIZE, swizzled_len,
};

pub(super) fn references(directory: &Directory<'_>) -> Result<(), Error> {
    let emotes = directory.meta.emote_page;
    Place::of(Section::Meta).require(
        emotes == NO_EMOTE_PAGE || emotes < directory.meta.pages,
        "the emote page does not exist",
    )?;
    let ascending = directory
        .glyphs
        .is_sorted_by(|a, b| a.code_point < b.code_point);
    Place::of(Section::Glyphs).require(ascending, "its characters are out of order")?;
    chunks(directory)?;
    stamps(directory)?;
    colors(directory)?;
    pages(directory)
}

fn chunks(directory: &Directory<'_>) -> Result<(), Error> {
    let place = Place::of(Section::Chunks);
    map_entries(place, &directory.maps, &directory.records)?;
    for (number, record) in directory.records.iter().enumerate() {
        let place = place.at("chunk record", number);
        let ordered = (0..3).all(|axis| record.min[axis] <= record.max[axis]);
        place.require(ordered, "its bounds are inside out")?;
        place.require(
            record.flags & !CHUNK_FLAG_RING == 0
                || record.own_page().is_some() && record.flags & 0xfc == 0,
            "it has an unknown flag",
        )?;
        let page = none_or_in(record.bake_page, &directory.pages);
        place.require(page, "its bake page does not exist")?;
        for range in &record.meshes {
            mesh(place, directory, range)?;
        }
    }
    Ok(())
}

fn stamps(directory: &Directory<'_>) -> Result<(), Error> {
    let place = Place::of(Section::Stamps);
    map_entries(place, &directory.stamp_maps, &directory.stamps)?;
    let mut stamps = directory.stamps.iter().enumerate();
    stamps.try_for_each(|(number, stamp)| mesh(place.at("stamp", number), directory, &stamp.mesh))
}

fn map_entries<T>(place: Place, entries: &[MapEntry], table: &[T]) -> Result<(), Error> {
    for entry in entries {
        let place = place.at("map", entry.id as usize);
        place.require(entry.of(table).is_some(), "its records do not exist")?;
    }
    // Maps that shared records could make a small file take very long to go through.
    let claimed: u64 = entries.iter().map(|entry| u64::from(entry.count)).sum();
    place.require(claimed <= table.len() as u64, "maps share records")?;
    let ids = sorted(entries.iter().map(|entry| entry.id));
    place.require(ids.is_sorted_by(|a, b| a < b), "a map is listed twice")
}

fn mesh(place: Place, directory: &Directory<'_>, mesh: &MeshRange) -> Result<(), Error> {
    if mesh.indices == 0 {
        return Ok(());
    }
    let end =
        |first: u32, count: u16, size: usize| (u64::from(first) + u64::from(count)) * size as u64;
    let vertices = end(mesh.first_vertex, mesh.vertices, VERTEX_SIZE);
    let indices = end(mesh.first_index, mesh.indices, size_of::<u16>());
    place.require(
        vertices <= directory.vertex_pool.len.into() && indices <= directory.index_pool.len.into(),
        "a mesh lies outside the pools",
    )?;
    let triangles = mesh.indices.is_multiple_of(3) && mesh.vertices > 0;
    place.require(triangles, "a mesh is not whole triangles")?;
    let aligned = mesh
        .first_index
        .is_multiple_of((ALIGN / size_of::<u16>()) as u32);
    place.require(aligned, "a mesh's indices are not aligned")
}

fn colors(directory: &Directory<'_>) -> Result<(), Error> {
    let place = Place::of(Section::Colors);
    let colored = sorted(directory.map_colors.iter().map(|color| color.id));
    let meshed = sorted(directory.maps.iter().map(|map| map.id));
    place.require(colored == meshed, "its maps are not those of CHNK")?;
    for color in directory.map_colors.iter() {
        let place = place.at("map", color.id as usize);
        place.require(
            none_or_in(color.palette, &directory.palettes),
            "its palette does not exist",
        )?;
        place.require(
            none_or_in(color.terrain_page, &directory.pages),
            "its page does not exist",
        )?;
    }
    for (number, &palette) in directory.page_palettes.iter().enumerate() {
        let exists = none_or_in(palette, &directory.palettes);
        place
            .at("page", number)
            .require(exists, "its palette does not exist")?;
    }
    Ok(())
}

fn pages(directory: &Directory<'_>) -> Result<(), Error> {
    let room = u64::from(directory.section(Section::Atlas).len);
    for (number, page) in directory.pages.iter().enumerate() {
        let place = Place::of(Section::Atlas).at("page", number);
        place.require(
            page.width > 0 && page.height > 0 && page.frames > 0,
            "it is empty",
        )?;
        let kind = usize::from(page.kind);
        place.require(kind < PageKind::ALL.len(), "its kind is unknown")?;
        place.require(
            kind < directory.palettes.len(),
            "its kind has no grey palette",
        )?;
        let frame_len = swizzled_len(page.width.into(), page.height.into());
        place.require(
            page.frame_len as usize == frame_len,
            "its length does not fit its size",
        )?;
        place.require(
            page.offset.is_multiple_of(ALIGN as u32),
            "it is not aligned",
        )?;
        let end = u64::from(page.offset) + u64::from(page.frame_len) * u64::from(page.frames);
        place.require(end <= room, "it runs past the end of the section")?;
    }
    Ok(())
}

fn none_or_in<T>(number: u16, table: &[T]) -> bool {
    number == NONE || usize::from(number) < table.len()
}

fn sorted(ids: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut ids: Vec<_> = ids.collect();
    ids.sort_unstable();
    ids
}
