//! A painted map's cells as layers.

use std::collections::BTreeMap;

use vxcook_model::painting::{Painting, Patches, Rgba, is_opaque};

/// A painted map, classified.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Parted {
    /// The painting's patches under the same numbers, and those cut from them.
    pub(crate) patches: Patches,
    /// In step with the painting's cells.
    pub(crate) cells: Vec<Layers>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layers {
    pub ground: u32,
    /// If the ground lies low, as water: the part of it that is land.
    pub land: Option<u32>,
    pub standing: u32,
}

impl Parted {
    pub(super) fn of(painting: &Painting) -> Self {
        let cells = painting.cells.iter().map(|cell| Layers {
            ground: cell.ground,
            land: None,
            standing: cell.standing,
        });
        Self {
            patches: painting.patches.clone(),
            cells: cells.collect(),
        }
    }

    /// The patch that shows `chosen` where the mask is set, and `other` elsewhere.
    pub(super) fn mixed(&mut self, mask: &[bool], chosen: u32, other: u32) -> u32 {
        let [chosen, other] = [chosen, other].map(|patch| &self.patches.get(patch).texels);
        let texel = |at: usize| {
            let from = if mask[at % mask.len()] { chosen } else { other };
            from[at % from.len()]
        };
        let texels = (0..chosen.len().max(other.len())).map(texel).collect();
        self.patches.add(texels)
    }

    /// How many opaque texels of each tone these patches have, given how often each is used.
    pub(super) fn tones(&self, uses: &BTreeMap<u32, usize>) -> Vec<usize> {
        let mut counts = vec![0; TONES];
        for (&patch, &times) in uses {
            let texels = self
                .patches
                .still(patch)
                .iter()
                .filter(|&&it| is_opaque(it));
            texels.for_each(|&texel| counts[tone(texel)] += times);
        }
        counts
    }
}

pub(super) const TONES: usize = 1 << 15;

/// A colour in five bits a channel, so that smooth art has common colours too.
#[inline]
pub(super) fn tone([red, green, blue, _]: Rgba) -> usize {
    usize::from(red >> 3) << 10 | usize::from(green >> 3) << 5 | usize::from(blue >> 3)
}

pub(super) fn count(patches: impl Iterator<Item = u32>) -> BTreeMap<u32, usize> {
    let mut counts = BTreeMap::new();
    patches.for_each(|patch| *counts.entry(patch).or_default() += 1);
    counts
}
