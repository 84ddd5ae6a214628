//! Cuts scenery out of ground that it was drawn into.
//!
//! Many games have one layer, where a tree's tile brings its own grass. The colours of the open
//! floor are flooded away from outside, and what the flood does not reach stands up.

use std::collections::{BTreeMap, BTreeSet};

use vxcook_model::painting::{Painting, Patches, Shape, Wetness, is_opaque, lightness};
use vxcook_model::shapes::Class;

use super::parted::{Parted, TONES, count, tone};
use crate::geometry::flood;

const STEPS: [[i32; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];
/// How many cells a roof or a crown may reach beyond what is blocked.
const OVERHANG: usize = 3;
/// The most cells of an open place that is taken for the inside of something.
const MAX_POCKET: usize = 16;

pub(super) fn lift_scenery(painting: &Painting, parted: &mut Parted) {
    let cells = &painting.cells;
    let trodden = count(cells.iter().filter(|it| !it.blocked).map(|it| it.ground));
    let mut covers = BTreeMap::new();
    let is_bare: Vec<bool> = (cells.iter())
        .map(|cell| {
            let cover = *covers.entry(cell.standing).or_insert_with(|| {
                parted
                    .patches
                    .still(cell.standing)
                    .iter()
                    .filter(|&&it| is_opaque(it))
                    .count()
            });
            let lies = matches!(
                cell.shape,
                Some(Shape::Class(Class::Ground | Class::Void | Class::Water))
            );
            // A room's wall rises with whatever hangs on it.
            let is_wall = !painting.outdoor && !trodden.contains_key(&cell.ground);
            (cover * 10 < parted.patches.area() || is_wall)
                && cell.wetness == Wetness::Dry
                && cell.ground != Patches::EMPTY
                && !lies
        })
        .collect();
    let grounds = |wanted: &dyn Fn(usize) -> bool| {
        count(
            (0..cells.len())
                .filter(|&at| wanted(at))
                .map(|at| cells[at].ground),
        )
    };
    let open = grounds(&|at| is_bare[at] && !cells[at].may_rise && cells[at].shape.is_none());
    let blocked = grounds(&|at| is_bare[at] && cells[at].may_rise && cells[at].blocked);
    let uses = |counts: &BTreeMap<u32, usize>, patch| counts.get(&patch).copied().unwrap_or(0);
    let pockets = pockets(painting);
    // The top of a tree or a wall is often left open, and is no sample of the floor.
    let is_sample = |at: usize| {
        is_bare[at]
            && !cells[at].may_rise
            && cells[at].shape.is_none()
            && !pockets[at]
            && painting
                .beside(at, [0, 1])
                .is_none_or(|south| !cells[south].blocked)
    };
    let samples = Some(grounds(&is_sample))
        .filter(|samples| !samples.is_empty())
        .unwrap_or_else(|| open.clone());
    let rarely_blocked = samples
        .iter()
        .filter(|&(&patch, &times)| uses(&blocked, patch) <= times * 4);
    // Grass comes in many variants and a path in one, so the commonest tile need not be the plain one.
    let tones = parted.tones(&samples);
    let typical = |patch: u32| {
        parted
            .patches
            .still(patch)
            .iter()
            .map(|&it| tones[tone(it)])
            .sum::<usize>()
    };
    let plain = rarely_blocked
        .max_by_key(|(patch, times)| {
            (
                typical(**patch) * (**times).min(3),
                **times,
                parted.patches.get(**patch).digest,
            )
        })
        .map(|it| *it.0);
    // Plain floor that is blocked is an unseen barrier, and a wall that is not lies out of reach.
    let is_seed = |at: usize| {
        let (cell, blocked) = (&cells[at], uses(&blocked, cells[at].ground));
        let weight = if cell.may_rise { 8 } else { 2 };
        let is_scenery = (pockets[at] && uses(&samples, cell.ground) == 0
            || blocked > 0 && blocked * weight >= uses(&open, cell.ground)
            || cell.may_rise && !cell.blocked)
            && Some(cell.ground) != plain;
        is_bare[at]
            && (cell.shape.is_some()
                && cell.standing == Patches::EMPTY
                && (cell.group == 0
                    || cell.shape != Some(Shape::Building)
                    || Some(cell.ground) != plain)
                || is_scenery)
    };
    let seeds: Vec<bool> = (0..cells.len()).map(is_seed).collect();
    if !seeds.contains(&true) {
        return;
    }
    let is_behind = |at: usize| {
        painting
            .beside(at, [0, 1])
            .is_some_and(|south| seeds[south])
    };
    let is_clear = |at: usize| is_bare[at] && !seeds[at] && !is_behind(at) && !cells[at].blocked;
    let floor = grounds(&|at| is_clear(at) || cells[at].wetness == Wetness::Water);
    let floor = floor_tones(parted, &floor, &grounds(&|at| seeds[at]), plain);
    let mut cutter = Cutter {
        painting,
        floor,
        masks: vec![Vec::new(); cells.len()],
    };
    cutter.choose_cells(&seeds, &is_bare);
    cutter.flood_floor();
    cutter.drop_specks(&seeds);
    let is_cut: Vec<bool> = cutter
        .masks
        .iter()
        .map(|mask| mask.contains(&true))
        .collect();
    let mut known = BTreeMap::new();
    for (at, mut mask) in cutter.masks.into_iter().enumerate() {
        let (cell, kept) = (&cells[at], mask.iter().filter(|&&set| set).count());
        let is_meant = cell.shape.is_some() && cell.group == 0
            || cell.group > 0 && cell.shape != Some(Shape::Building);
        if is_meant && seeds[at] && kept == 0 {
            // It has the colours of the floor, and was asked to rise all the same.
            mask.fill(true);
        } else if kept == 0 {
            continue;
        }
        // What the floor looks like under it, nobody drew.
        let near = (0..25)
            .filter_map(|step| painting.beside(at, [step % 5 - 2, step / 5 - 2]))
            .filter(|&it| is_clear(it) && !is_cut[it]);
        let near = count(near.map(|it| cells[it].ground));
        // A path that passes by does not go on behind a house.
        let is_elsewhere = plain.is_none_or(|plain| !near.contains_key(&plain));
        let near = near.into_iter().filter(|it| is_elsewhere && it.1 > 5);
        let under = near
            .max_by_key(|it| (it.1, parted.patches.get(it.0).digest))
            .map(|it| it.0)
            .or(plain)
            .unwrap_or(cell.ground);
        let [ground, standing] = *known
            .entry((cell.ground, cell.standing, under, mask))
            .or_insert_with_key(|(.., mask)| {
                let own: Vec<bool> = parted
                    .patches
                    .still(cell.standing)
                    .iter()
                    .map(|&it| is_opaque(it))
                    .collect();
                let cut = parted.mixed(mask, cell.ground, Patches::EMPTY);
                [
                    parted.mixed(mask, under, cell.ground),
                    parted.mixed(&own, cell.standing, cut),
                ]
            });
        (parted.cells[at].ground, parted.cells[at].standing) = (ground, standing);
    }
}

/// By cell, whether it is open but walled in, as the middle of a house often is.
fn pockets(painting: &Painting) -> Vec<bool> {
    let mut left: Vec<bool> = painting.cells.iter().map(|cell| !cell.blocked).collect();
    let mut pockets = vec![false; left.len()];
    let around = |at: usize| {
        STEPS
            .into_iter()
            .filter_map(move |by| painting.beside(at, by))
    };
    for start in 0..left.len() {
        let mut region = Vec::new();
        flood([start], around, |at| {
            region.extend(left[at].then_some(at));
            std::mem::take(&mut left[at])
        });
        if region.len() <= MAX_POCKET
            && region.len() * 5 < left.len()
            && region.iter().all(|&at| around(at).count() == STEPS.len())
        {
            region.into_iter().for_each(|at| pockets[at] = true);
        }
    }
    pockets
}

/// By tone, whether the open floor has much of it, and no less than the scenery has. Outlines are
/// dark, and must hold the flood.
fn floor_tones(
    parted: &Parted,
    open: &BTreeMap<u32, usize>,
    scenery: &BTreeMap<u32, usize>,
    plain: Option<u32>,
) -> Vec<bool> {
    let [open, scenery, plain] =
        [open, scenery, &count(plain.into_iter())].map(|uses| parted.tones(uses));
    let [all_open, all_scenery] = [&open, &scenery].map(|counts| counts.iter().sum::<usize>());
    let is_floor = |tone: usize| {
        let is_dark =
            lightness([tone >> 10, tone >> 5, tone, 0].map(|bits| (bits << 3) as u8)) < 40;
        let is_common = open[tone] > 0 && open[tone] * if is_dark { 4 } else { 150 } >= all_open;
        is_common
            && 4 * open[tone] as u128 * all_scenery as u128
                >= 3 * scenery[tone] as u128 * all_open as u128
            || plain[tone] * if is_dark { 4 } else { 40 } >= parted.patches.area()
    };
    (0..TONES).map(is_floor).collect()
}

struct Cutter<'a> {
    painting: &'a Painting,
    floor: Vec<bool>,
    /// By cell, the texels that stand. It is empty for a cell that is not cut.
    masks: Vec<Vec<bool>>,
}

/// A cell, and a texel of it.
type Spot = (usize, usize);

impl Cutter<'_> {
    fn texels(&self, cell: usize) -> &[[u8; 4]] {
        self.painting
            .patches
            .still(self.painting.cells[cell].ground)
    }

    /// Takes the seeds, and the cells over and beside them that show more of the same.
    fn choose_cells(&mut self, seeds: &[bool], is_bare: &[bool]) {
        let painting = self.painting;
        let mut chosen = seeds.to_vec();
        let mut known = BTreeMap::new();
        for _ in 0..OVERHANG {
            let mut is_more = |at: usize| {
                // A gap in the near wall of a room is the way out, and its mat lies flat.
                let is_gap = !painting.outdoor
                    && painting
                        .beside(at, [0, -1])
                        .is_none_or(|north| !chosen[north]);
                let near = [[0, 1], [1, 0], [-1, 0]]
                    .into_iter()
                    .take(if is_gap { 1 } else { 3 })
                    .filter_map(|by| painting.beside(at, by));
                let near: BTreeSet<u32> = near
                    .filter(|&it| {
                        chosen[it] && (painting.cells[it].blocked || !painting.cells[it].may_rise)
                    })
                    .map(|it| painting.cells[it].ground)
                    .collect();
                !near.is_empty()
                    && *known
                        .entry((painting.cells[at].ground, near))
                        .or_insert_with_key(|(_, near)| {
                            let mut theirs = vec![false; TONES];
                            near.iter()
                                .flat_map(|&it| &painting.patches.get(it).colors)
                                .for_each(|&it| theirs[tone(it)] = true);
                            let odd = self
                                .texels(at)
                                .iter()
                                .map(|&it| tone(it))
                                .filter(|&it| !self.floor[it]);
                            let [all, alike] = odd.fold([0, 0], |[all, alike], it| {
                                [all + 1, alike + usize::from(theirs[it])]
                            });
                            all > 0 && alike * 10 >= all * 8
                        })
            };
            let more: Vec<usize> = (0..chosen.len())
                .filter(|&at| is_bare[at] && !chosen[at] && is_more(at))
                .collect();
            more.into_iter().for_each(|at| chosen[at] = true);
        }
        for at in (0..chosen.len()).filter(|&at| chosen[at]) {
            self.masks[at] = self.texels(at).iter().map(|&it| is_opaque(it)).collect();
        }
    }

    fn flood_floor(&mut self) {
        let (painting, mut masks) = (self.painting, std::mem::take(&mut self.masks));
        let is_shore = |&spot: &Spot| {
            around(painting, spot)
                .any(|(cell, at)| masks[cell].is_empty() || !is_opaque(self.texels(cell)[at]))
        };
        let shore: Vec<Spot> = spots(&masks).filter(is_shore).collect();
        flood(
            shore,
            |spot| around(painting, spot),
            |(cell, at)| {
                masks[cell].get(at) == Some(&true)
                    && self.floor[tone(self.texels(cell)[at])]
                    && std::mem::take(&mut masks[cell][at])
            },
        );
        self.masks = masks;
    }

    /// Leaves on the ground what is tiny, and what touches nothing that blocks.
    fn drop_specks(&mut self, seeds: &[bool]) {
        let (painting, mut left) = (self.painting, self.masks.clone());
        let all: Vec<Spot> = spots(&self.masks).collect();
        for start in all {
            let mut piece = Vec::new();
            flood(
                [start],
                |spot| around(painting, spot),
                |(cell, at)| {
                    let is_new = left[cell].get_mut(at).is_some_and(std::mem::take);
                    piece.extend(is_new.then_some((cell, at)));
                    is_new
                },
            );
            if piece.len() * 12 < painting.patches.area()
                || !piece.iter().any(|&(cell, _)| seeds[cell])
            {
                piece
                    .into_iter()
                    .for_each(|(cell, at)| self.masks[cell][at] = false);
            }
        }
    }
}

fn spots(masks: &[Vec<bool>]) -> impl Iterator<Item = Spot> {
    (0..masks.len()).flat_map(move |cell| {
        (0..masks[cell].len())
            .filter(move |&at| masks[cell][at])
            .map(move |at| (cell, at))
    })
}

#[inline]
fn around(painting: &Painting, (cell, at): Spot) -> impl Iterator<Item = Spot> {
    let [width, height] = painting.patches.size.map(|side| side as i32);
    let [x, y] = [at as i32 % width, at as i32 / width];
    STEPS.into_iter().filter_map(move |[dx, dy]| {
        let (x, y) = (x + dx, y + dy);
        match (0..width).contains(&x) && (0..height).contains(&y) {
            true => Some((cell, (y * width + x) as usize)),
            false => Some((
                painting.beside(cell, [dx, dy])?,
                (y.rem_euclid(height) * width + x.rem_euclid(width)) as usize,
            )),
        }
    })
}
