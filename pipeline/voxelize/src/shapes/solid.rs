//! Gives depth to a piece of full-colour art.
//!
//! Such art shows heights by drawing them further north: a point at `x`, `y`, `z` is drawn at
//! `x`, `z - y`. Any solid whose faces take their texels by that rule looks like the art from the
//! art's own angle, so the forms here only have to guess how deep each part lies.
//!
//! All measures are in voxels, which are two pixels wide.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use vxcook_model::painting::{Rgba, is_green, is_opaque, lightness};

pub(crate) const VOXEL_PX: i32 = 2;
pub(crate) const CELL_VOXELS: i32 = 8;
/// The tallest solid: a bit of a column for each voxel.
pub(crate) const MAX_HEIGHT: i32 = 64;
/// Anything larger is many things that have grown together.
const MAX_SINGLE: i32 = 52;

/// A cell's columns of voxels, row by row.
pub(crate) type Columns = [[u64; CELL_VOXELS as usize]; CELL_VOXELS as usize];

/// A thing's art, with one colour for each voxel's worth of it.
pub(crate) struct Silhouette {
    pub corner: [i32; 2],
    pub width: i32,
    pub height: i32,
    pub colors: Vec<Rgba>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Build {
    /// Swells from its outline, like a tree or a rock.
    Round,
    /// Upright and thin.
    Cutout,
    /// A bumpy canopy over many trees.
    Thicket,
    /// A front of this height under a level top.
    Wall(i32),
    House,
    /// The art on top of a block of this height.
    Slab(i32),
    /// A slab that rises to this height towards the east or the west.
    Steps(i32, bool),
}

/// How a solid's faces take their texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Wrap {
    /// All as the art shows them.
    Round,
    /// The same, but the sides and the back, which the art does not show, are striped like the front.
    Walled,
    /// The top from straight above, and all else striped.
    Topped,
}

pub(crate) struct Solid {
    pub wrap: Wrap,
    pub cells: BTreeMap<[i32; 2], Columns>,
    /// The colour of its sides at each height.
    pub stripes: Vec<Rgba>,
}

pub(crate) fn is_outline(color: Rgba) -> bool {
    lightness(color) < 32
}

impl Silhouette {
    fn color(&self, x: i32, y: i32) -> Option<Rgba> {
        let is_inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        is_inside
            .then(|| self.colors[(y * self.width + x) as usize])
            .filter(|&it| is_opaque(it))
    }

    fn row(&self, y: i32) -> impl Iterator<Item = Rgba> {
        (0..self.width).filter_map(move |x| self.color(x, y))
    }

    /// Each unbroken run of rows, with its column.
    fn runs(&self) -> Vec<(i32, Range<i32>)> {
        let mut runs: Vec<(i32, Range<i32>)> = Vec::new();
        for (x, y) in (0..self.width).flat_map(|x| (0..self.height).map(move |y| (x, y))) {
            match runs.last_mut() {
                _ if self.color(x, y).is_none() => {}
                Some((column, run)) if (*column, run.end) == (x, y) => run.end += 1,
                _ => runs.push((x, y..y + 1)),
            }
        }
        runs
    }

    pub fn is_single(&self) -> bool {
        self.width <= MAX_SINGLE && self.height <= MAX_SINGLE
    }

    /// The form that its outline and colours suggest.
    pub fn measure(&self, outdoor: bool) -> Build {
        let runs = self.runs();
        let area: usize = runs.iter().map(|(_, run)| run.len()).sum();
        let fill = area * 100 / self.colors.len();
        let share = |test: fn(Rgba) -> bool| {
            self.colors
                .iter()
                .filter(|&&it| is_opaque(it) && test(it))
                .count()
        };
        // Indoors, anything green that is larger than a plant is wallpaper.
        let is_leafy = (outdoor || self.width <= 2 * CELL_VOXELS && fill < 90)
            && share(is_green) * 5 >= (area - share(is_outline)).max(1) * 2;
        let level = runs
            .iter()
            .filter(|(_, run)| run.end + 1 >= self.height)
            .count() as i32;
        let is_square = fill >= 75 && level * 100 >= self.width * 72;
        let is_roomy = self.width >= 20 && (20..=3 * MAX_SINGLE).contains(&self.height);
        let mut lengths: Vec<i32> = runs.iter().map(|(_, run)| run.len() as i32).collect();
        lengths.sort_unstable();
        let usual = lengths.get(lengths.len() * 2 / 3).copied().unwrap_or(1);
        match () {
            () if is_leafy
                && (fill < 90 || !is_square)
                && self.width <= 40
                && self.height <= 44
                && (self.height <= 3 * CELL_VOXELS || self.height * 2 <= self.width * 3) =>
            {
                Build::Round
            }
            () if is_leafy && (self.height > 2 * CELL_VOXELS || !is_square) => Build::Thicket,
            () if outdoor
                && is_roomy
                && (is_square || fill >= 75 && level * 2 >= self.width)
                && self.width <= 3 * MAX_SINGLE =>
            {
                Build::House
            }
            () if outdoor
                && self.height <= CELL_VOXELS
                && (fill < 60 || fill < 90 && self.width > 2 * self.height) =>
            {
                Build::Cutout
            }
            () if !is_square
                && self.is_single()
                && (outdoor || self.width <= 12)
                && (fill >= 55 || self.width <= 24) =>
            {
                Build::Round
            }
            () => Build::Wall((usual * 2 / 3).clamp(1, if outdoor { 8 } else { 14 })),
        }
    }

    pub fn build(&self, build: Build) -> Solid {
        let wrap = match build {
            Build::Round | Build::Cutout | Build::Thicket => Wrap::Round,
            Build::Wall(_) | Build::House => Wrap::Walled,
            Build::Slab(_) | Build::Steps(..) => Wrap::Topped,
        };
        let mut solid = Solid {
            wrap,
            cells: BTreeMap::new(),
            stripes: Vec::new(),
        };
        let mut put = |x: i32, z: i32, heights: Range<i32>| {
            let (low, high) = (heights.start.max(0), heights.end.min(MAX_HEIGHT));
            let at = [x + self.corner[0], z + self.corner[1]];
            if low < high {
                let [x, z] = at.map(|at| at.rem_euclid(CELL_VOXELS) as usize);
                solid
                    .cells
                    .entry(at.map(|at| at.div_euclid(CELL_VOXELS)))
                    .or_default()[z][x] |= u64::MAX >> (MAX_HEIGHT - high + low) << low;
            }
        };
        let runs = self.runs();
        let each = || {
            runs.iter()
                .flat_map(|(x, run)| run.clone().map(move |y| (*x, y)))
        };
        let mut front = 0;
        match build {
            Build::Round | Build::Cutout => self.round(each(), build == Build::Cutout, put),
            Build::Thicket => self.thicket(&runs, put),
            Build::House => front = self.house(&runs, put),
            Build::Slab(height) => each().for_each(|(x, y)| put(x, y, 0..height)),
            Build::Steps(height, east) => each().for_each(|(x, y)| {
                let step = if east { x } else { self.width - 1 - x } / 2 + 1;
                put(x, y, 0..(height * step * 2 / self.width).max(1));
            }),
            Build::Wall(height) => {
                for (x, run) in &runs {
                    let height = height.min(run.len() as i32 - 1).max(1);
                    ((run.start + height).min(run.end - 1)..run.end)
                        .for_each(|z| put(*x, z, 0..height));
                }
                front = height;
            }
        }
        if wrap != Wrap::Round {
            solid.stripes = self.stripes(&runs, front);
        }
        solid
    }

    /// For each place, how far it is from the outline, in thirds of a voxel.
    fn depths(&self) -> Vec<i32> {
        let mut depths: Vec<i32> = self
            .colors
            .iter()
            .map(|&it| if is_opaque(it) { 999 } else { 0 })
            .collect();
        let count = depths.len() as i32;
        for (at, sign) in (0..count)
            .map(|at| (at, -1))
            .chain((0..count).rev().map(|at| (at, 1)))
        {
            for (dx, dy, cost) in [(1, 0, 3), (0, 1, 3), (1, 1, 4), (-1, 1, 4)] {
                let (x, y) = (at % self.width + sign * dx, at / self.width + sign * dy);
                let beyond = self
                    .color(x, y)
                    .map_or(0, |_| depths[(y * self.width + x) as usize]);
                depths[at as usize] = depths[at as usize].min(beyond + cost);
            }
        }
        depths
    }

    /// Stands the art up, leaning back a little, and swells it along the line of sight.
    fn round(
        &self,
        places: impl Iterator<Item = (i32, i32)>,
        is_thin: bool,
        mut put: impl FnMut(i32, i32, Range<i32>),
    ) {
        let depths = self.depths();
        let radius = depths.iter().copied().max().unwrap_or(0);
        let quarters = if is_thin {
            4
        } else if self.height <= CELL_VOXELS {
            2
        } else {
            3
        };
        for (x, y) in places {
            let depth = depths[(y * self.width + x) as usize];
            let swell = if is_thin {
                1
            } else {
                ((depth * (2 * radius - depth)).isqrt() / 5).clamp(1, depth / 3)
            };
            let middle = (self.height - 1 - y) * quarters / 4;
            (middle - swell..middle + swell)
                .for_each(|height| put(x, y + height, height..height + 1));
        }
    }

    /// Artists light the crowns and shade the gaps between them, so lighter is higher.
    fn thicket(&self, runs: &[(i32, Range<i32>)], mut put: impl FnMut(i32, i32, Range<i32>)) {
        let depths = self.depths();
        let light: Vec<i32> = self
            .colors
            .iter()
            .map(|&it| {
                if is_opaque(it) {
                    lightness(it) as i32
                } else {
                    -1
                }
            })
            .collect();
        let (near, far) = (
            self.blurred(&self.blurred(&light, 2), 1),
            self.blurred(&light, 7),
        );
        for (x, run) in runs {
            let mut last: Option<(i32, i32)> = None;
            for y in run.clone() {
                let at = (y * self.width + x) as usize;
                let bump = ((near[at] - far[at]) * 14 / far[at].max(20)).clamp(-4, 3);
                let height = (4 + (depths[at].min(18) * 3).isqrt() + bump)
                    .min(run.end - y)
                    .max(1);
                let z = y + height - 1;
                let (from, lower) =
                    last.map_or((z, height), |(z, before)| (z + 1, before.min(height)));
                (from..z).for_each(|z| put(*x, z, 0..lower));
                put(*x, z, 0..height);
                last = Some((z, height));
            }
        }
    }

    /// The mean of the values within `reach` of each. Those below zero are no part of it.
    fn blurred(&self, values: &[i32], reach: i32) -> Vec<i32> {
        [[1, 0], [0, 1]]
            .into_iter()
            .fold(values.to_vec(), |values, [dx, dy]| {
                let mean = |at: i32| {
                    let line = (-reach..=reach)
                        .map(|step| (at % self.width + step * dx, at / self.width + step * dy));
                    let seen = line
                        .filter(|&(x, y)| self.color(x, y).is_some())
                        .map(|(x, y)| values[(y * self.width + x) as usize]);
                    let (sum, count) =
                        seen.fold((0, 0), |(sum, count), value| (sum + value, count + 1));
                    sum / count.max(1)
                };
                (0..values.len() as i32)
                    .map(|at| {
                        if values[at as usize] < 0 {
                            -1
                        } else {
                            mean(at)
                        }
                    })
                    .collect()
            })
    }

    /// Builds walls under a roof whose ridge runs east and west, and returns their height.
    fn house(&self, runs: &[(i32, Range<i32>)], mut put: impl FnMut(i32, i32, Range<i32>)) -> i32 {
        let mean = |rows: Range<i32>| {
            let add = |sum: [i32; 4], it: Rgba| {
                [
                    sum[0] + i32::from(it[0]),
                    sum[1] + i32::from(it[1]),
                    sum[2] + i32::from(it[2]),
                    sum[3] + 1,
                ]
            };
            let sum = rows.flat_map(|y| self.row(y)).fold([0; 4], add);
            [0, 1, 2].map(|channel| sum[channel] / sum[3].max(1))
        };
        // The eaves are where the colours above differ most from those below.
        let contrast = |walls: &i32| {
            let [above, below] =
                [0..self.height - walls, self.height - walls..self.height].map(mean);
            (0..3)
                .map(|channel| (above[channel] - below[channel]).abs())
                .sum::<i32>()
        };
        // Only a tower is more wall than roof.
        let highest = (self.height * 9 / 20)
            .max(self.height - 24)
            .min(MAX_HEIGHT * 3 / 4);
        let walls = ((self.height * 3 / 10).min(highest)..=highest)
            .max_by_key(contrast)
            .unwrap_or(0)
            .max(1);
        let (depth, roof) = ((self.height - walls).max(1), mean(0..self.height - walls));
        let is_concrete = roof
            .iter()
            .all(|&channel| channel > 150 && (channel - roof[0]).abs() < 30);
        for (x, run) in runs {
            let bottom = Some(self.height - run.end)
                .filter(|&gap| gap > 2)
                .unwrap_or(0);
            for back in 0..depth {
                let rise = if is_concrete {
                    0
                } else {
                    back.min(depth - 1 - back).min(24) / 2
                };
                let z = self.height - 1 - back;
                put(
                    *x,
                    z,
                    (bottom - back).max(0).max(bottom.min(walls - 1))
                        ..(walls + rise).min((z - run.start).max(1)),
                );
            }
        }
        walls
    }

    /// The usual colour of each row of a front that is `front` high, and above it that of the whole.
    fn stripes(&self, runs: &[(i32, Range<i32>)], front: i32) -> Vec<Rgba> {
        let usual = |colors: &mut dyn Iterator<Item = Rgba>| {
            let mut counts = BTreeMap::<Rgba, usize>::new();
            // An outline is everywhere, and would make every side black.
            colors.for_each(|color| {
                *counts.entry(color).or_default() += if is_outline(color) { 1 } else { 6 }
            });
            counts
                .into_iter()
                .max_by_key(|it| it.1)
                .map(|([red, green, blue, _], _)| [red, green, blue, u8::MAX])
        };
        let row = |height: i32| {
            runs.iter()
                .filter(move |(_, run)| run.len() as i32 > height)
                .filter_map(move |(x, run)| self.color(*x, run.end - 1 - height))
        };
        let whole = usual(&mut (0..if front > 0 { front } else { CELL_VOXELS }).flat_map(row))
            .unwrap_or([0, 0, 0, u8::MAX]);
        (0..MAX_HEIGHT)
            .map(|height| {
                (height < front)
                    .then(|| usual(&mut row(height)))
                    .flatten()
                    .unwrap_or(whole)
            })
            .collect()
    }
}
