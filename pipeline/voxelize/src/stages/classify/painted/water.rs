//! Tells water from land along a shore, texel by texel.

use std::collections::BTreeMap;

use vxcook_model::painting::{Painting, Patches, Wetness, is_blue};

use super::parted::{Parted, count, tone};

pub(super) fn sink(painting: &Painting, parted: &mut Parted) {
    let open_water = painting
        .cells
        .iter()
        .filter(|cell| cell.wetness == Wetness::Water);
    let tones = parted.tones(&count(open_water.map(|cell| cell.ground)));
    let enough = (tones.iter().sum::<usize>() / 200).max(1);
    let mut known = BTreeMap::new();
    for (index, cell) in painting.cells.iter().enumerate() {
        let ground = parted.cells[index].ground;
        parted.cells[index].land = match cell.wetness {
            Wetness::Dry => None,
            Wetness::Water => Some(Patches::EMPTY),
            Wetness::Shore => *known.entry(ground).or_insert_with(|| {
                let texels = parted.patches.still(ground).iter();
                let is_land: Vec<bool> = texels
                    .map(|&it| !is_blue(it) && tones[tone(it)] < enough)
                    .collect();
                let is_land = smoothed(&is_land, parted.patches.size);
                is_land
                    .contains(&false)
                    .then(|| parted.mixed(&is_land, ground, Patches::EMPTY))
            }),
        };
    }
}

/// Each texel as most of those around it are, or foam would stand on stilts.
fn smoothed(mask: &[bool], [width, height]: [usize; 2]) -> Vec<bool> {
    let reach = (width / 16).max(1);
    let around = |at: usize, side: usize| at.saturating_sub(reach)..(at + reach + 1).min(side);
    let texel = |at: usize| {
        let (columns, rows) = (around(at % width, width), around(at / width, height));
        let set = rows
            .clone()
            .flat_map(|y| &mask[y * width..][columns.clone()])
            .filter(|&&set| set);
        set.count() * 2 >= columns.len() * rows.len()
    };
    (0..mask.len()).map(texel).collect()
}
