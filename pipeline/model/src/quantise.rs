//! Fewer colours, for art that no page could hold.

use std::collections::BTreeMap;

use crate::painting::Rgba;

/// A stand-in for each of the distinct `colors`, with at most `most` different stand-ins.
///
/// The widest box of colours is halved until there are enough, which keeps the worst error small.
/// Methods that minimise the mean error would lose a rare colour, such as a lit window's.
pub fn quantise(colors: &[Rgba], most: usize) -> BTreeMap<Rgba, Rgba> {
    let with_ends = |colors: Vec<Rgba>| {
        let along = |channel: usize| {
            let values = colors.iter().map(|color| color[channel]);
            values.fold([u8::MAX, 0], |[low, high], value| {
                [low.min(value), high.max(value)]
            })
        };
        (std::array::from_fn::<_, 4, _>(along), colors)
    };
    let mut boxes = vec![with_ends(colors.to_vec())];
    while boxes.len() < most {
        let sides = boxes.iter().enumerate().flat_map(|(at, (ends, _))| {
            (0..4).map(move |channel| {
                (
                    ends[channel][1].saturating_sub(ends[channel][0]),
                    at,
                    channel,
                )
            })
        });
        let Some((1.., at, channel)) = sides.max() else {
            break;
        };
        let (ends, colors) = boxes.swap_remove(at);
        let middle = ends[channel][0].midpoint(ends[channel][1]);
        let (low, high) = colors
            .into_iter()
            .partition(|color| color[channel] <= middle);
        boxes.extend([with_ends(low), with_ends(high)]);
    }
    let stand_ins = boxes.into_iter().flat_map(|(ends, colors)| {
        let middle = ends.map(|[low, high]| low.midpoint(high));
        colors.into_iter().map(move |color| (color, middle))
    });
    stand_ins.collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_gradient_stays_close_and_a_lone_colour_stays() {
        let gradient = (0..64).flat_map(|x| (0..64).map(move |y| [x * 4, y * 4, 90, 255]));
        let colors: Vec<Rgba> = gradient.chain([[255, 255, 255, 255]]).collect();
        let stand_ins = quantise(&colors, 255);
        assert_eq!(stand_ins.values().collect::<BTreeSet<_>>().len(), 255);
        assert_eq!(stand_ins[&[255; 4]], [255; 4]);
        for color in colors {
            assert!((0..4).all(|at| color[at].abs_diff(stand_ins[&color][at]) <= 16));
        }
    }
}
