//! The pages of a painted map's chunks.

use vxcook_model::Bitmap;
use vxcook_model::painting::Patch;
use vxcook_spec::pak::PageKind;

use super::page::{Page, filled};
use crate::stages::measure::PageArt;

/// Lays patches out on their page. `indexed` gives a patch's texels as palette entries.
pub(crate) fn painted_page(
    art: &PageArt,
    size @ [width, height]: [usize; 2],
    mut indexed: impl FnMut(&Patch) -> std::rc::Rc<[u8]>,
) -> Page {
    let [page_width, page_height] = art.layout.size;
    let count = art.patches[0].texels.len() / (width * height);
    let mut frames = vec![filled(page_width, page_height, Bitmap::CLEAR); count];
    for (place, patch) in art.patches.iter().enumerate() {
        let [left, top] = art.layout.corner(place, size);
        for (line, row) in indexed(patch).chunks_exact(width).enumerate() {
            frames[line / height].pixels[(top + line % height) * page_width + left..][..width]
                .copy_from_slice(row);
        }
    }
    Page::new(PageKind::Terrain, &frames)
}
