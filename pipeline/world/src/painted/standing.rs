//! Decides which of a map's marks are water, which stand up, and which lie flat.

use std::collections::{BTreeMap, BTreeSet};

use vxcook_model::painting::{Shape, Wetness};
use vxcook_model::shapes::Class;

use super::drawing::{Drawing, EDGE_POINTS};
use super::marks::{Mark, Marked};
use super::rules::Rules;

/// In the order of [`Drawing::edges`].
const SIDES: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
/// Fainter art than this is a shadow or a glow.
const MIN_OPACITY: u8 = 192;

pub(super) struct Judge<'a> {
    pub marked: &'a mut Marked,
    pub drawings: &'a [Drawing],
}

impl Judge<'_> {
    pub fn run(&mut self, rules: &Rules) {
        let often_blocked = self.often_blocked();
        let is_wet = self.find_water(&often_blocked, rules);
        let first_layer = self.marked.marks.first().map_or(0, |mark| mark.layer);
        let can_stand: Vec<bool> = (0..self.marked.marks.len())
            .map(|at| !is_wet[at] && self.can_stand(at, first_layer))
            .collect();
        let seeds = (0..can_stand.len()).filter(|&at| {
            let Mark {
                traits,
                drawing,
                home,
                ..
            } = self.marked.marks[at];
            let is_blocked = often_blocked.contains(&drawing)
                && (!traits.is_ground || self.marked.blocks[home] == Some(true));
            can_stand[at]
                && (traits
                    .shape
                    .or(self.marked.painting.cells[home].shape)
                    .is_some()
                    || traits.is_overhead
                    || is_blocked)
        });
        let mut open = can_stand.clone();
        // A crown and a door are not blocked, but belong to something that is.
        for at in self.gather(seeds.collect(), &mut open, |a, b, side| {
            (self.marked.has_collisions || !self.marked.marks[a].traits.is_overhead)
                && self.continues(a, b, side)
        }) {
            self.marked.marks[at].stands = true;
        }
        for (open, mark) in open.iter_mut().zip(&self.marked.marks) {
            *open &= !mark.traits.is_ground;
        }
        for at in 0..open.len() {
            if open[at] {
                let same_layer =
                    |a: usize, b: usize| self.marked.marks[a].layer == self.marked.marks[b].layer;
                let part = self.gather(vec![at], &mut open, |a, b, side| {
                    self.continues(a, b, side)
                        || same_layer(a, b) && self.contact(a, b, side) > EDGE_POINTS / 3
                });
                let stands = self.is_scenery(&part);
                part.into_iter()
                    .for_each(|at| self.marked.marks[at].stands = stands);
            }
        }
        self.cover_water(&is_wet);
        self.note_continuations();
    }

    fn drawing(&self, mark: usize) -> &Drawing {
        &self.drawings[self.marked.marks[mark].drawing]
    }

    fn on(&self, cell: Option<usize>) -> impl DoubleEndedIterator<Item = usize> + Clone {
        cell.map_or(&[][..], |cell| &self.marked.on_cell[cell])
            .iter()
            .map(|&mark| mark as usize)
    }

    fn beside(&self, mark: usize, by: [i32; 2]) -> impl Iterator<Item = usize> + Clone {
        self.on(self
            .marked
            .painting
            .beside(self.marked.marks[mark].home, by))
    }

    /// A forest that nobody can reach has no collisions, but its trees have elsewhere.
    fn often_blocked(&self) -> BTreeSet<usize> {
        let mut counts = BTreeMap::<usize, [usize; 2]>::new();
        for mark in &self.marked.marks {
            let count = counts.entry(mark.drawing).or_default();
            count[usize::from(self.marked.blocks[mark.home] == Some(true))] += 1;
        }
        counts
            .into_iter()
            .filter(|(_, [open, blocked])| blocked * 4 >= *open && *blocked > 0)
            .map(|it| it.0)
            .collect()
    }

    /// By mark, whether it shows water or its edge.
    fn find_water(&mut self, often_blocked: &BTreeSet<usize>, rules: &Rules) -> Vec<bool> {
        let marks = &self.marked.marks;
        // A blue roof is blocked too, but its tiles do not repeat both ways.
        let fills = |at: usize| {
            [[1, 0], [0, 1], [1, 1]].iter().all(|&by| {
                self.beside(at, by)
                    .any(|other| marks[other].drawing == marks[at].drawing)
            })
        };
        let is_blue = |at: usize| {
            !rules.ignores_blue
                && self.drawing(at).blue >= 60
                && marks[at].traits.shape.is_none()
                && marks[at].tile.is_some()
        };
        let pools = (0..marks.len()).filter(|&at| {
            is_blue(at)
                && self.marked.painting.outdoor
                && often_blocked.contains(&marks[at].drawing)
                && fills(at)
        });
        let pools: BTreeSet<usize> = pools.map(|at| marks[at].drawing).collect();
        let is_named = |mark: &Mark| {
            mark.traits.water > 0 || mark.traits.shape == Some(Shape::Class(Class::Water))
        };
        let is_animated =
            |at: usize| self.drawing(at).frames.len() > 1 && self.drawing(at).cover >= 90;
        let mut is_wet: Vec<bool> = (0..marks.len())
            .map(|at| {
                is_named(&marks[at])
                    || is_blue(at) && (is_animated(at) || pools.contains(&marks[at].drawing))
            })
            .collect();
        let wetness = |at: usize| match (marks[at].traits.water, self.drawing(at)) {
            (1..100, _) => Wetness::Shore,
            (_, drawing) if drawing.cover < 100 || (5..97).contains(&drawing.blue) => {
                Wetness::Shore
            }
            _ => Wetness::Water,
        };
        let cells = 0..self.marked.on_cell.len();
        let mut wet: Vec<Wetness> = cells
            .map(|cell| {
                self.on(Some(cell))
                    .rfind(|&at| is_wet[at])
                    .map_or(Wetness::Dry, wetness)
            })
            .collect();
        let painting = &self.marked.painting;
        let around = |cell: usize| {
            (0..9).filter_map(move |at| painting.beside(cell, [at % 3 - 1, at / 3 - 1]))
        };
        // A second round reaches the far side of a bank that is two tiles wide.
        for _ in 0..2 {
            let is_shore = |&at: &usize| {
                let (mark, drawing) = (&marks[at], self.drawing(at));
                let is_rim = drawing
                    .edges
                    .iter()
                    .any(|edge| edge.count_ones() as usize == EDGE_POINTS);
                let is_bank = match wet[mark.home] {
                    Wetness::Dry => {
                        drawing.blue >= 8 && around(mark.home).any(|cell| wet[cell] != Wetness::Dry)
                    }
                    _ => drawing.blue >= 8 || drawing.cover < 100 && mark.traits.in_terrain,
                };
                !is_wet[at]
                    && is_rim
                    && is_bank
                    && mark.traits.shape.is_none()
                    && !mark.traits.is_overhead
            };
            for at in (0..marks.len()).filter(is_shore).collect::<Vec<_>>() {
                (is_wet[at], wet[marks[at].home]) = (true, Wetness::Shore);
            }
        }
        for (cell, wetness) in self.marked.painting.cells.iter_mut().zip(wet) {
            cell.wetness = wetness;
        }
        is_wet
    }

    fn can_stand(&self, at: usize, first_layer: usize) -> bool {
        let (mark, drawing) = (&self.marked.marks[at], self.drawing(at));
        let has_floor = self
            .on(Some(mark.home))
            .any(|other| other < at && self.drawing(other).cover >= 50);
        let shape = mark
            .traits
            .shape
            .or(self.marked.painting.cells[mark.home].shape);
        let lies = matches!(
            shape,
            Some(Shape::Class(Class::Ground | Class::Void | Class::Water))
        );
        let is_floor = mark.traits.in_terrain
            && mark.traits.solid_terrain == 0
            && shape.is_none()
            && drawing.edges.contains(&u16::MAX)
            && self.marked.blocks[mark.home] != Some(true);
        mark.tile.is_some()
            && mark.layer != first_layer
            && mark.opacity >= MIN_OPACITY
            && drawing.cover > 0
            && (has_floor || drawing.cover < 90)
            && !lies
            && !is_floor
    }

    /// The `open` marks that can be reached from `pending`, which are then no longer open.
    fn gather(
        &self,
        mut pending: Vec<usize>,
        open: &mut [bool],
        joins: impl Fn(usize, usize, usize) -> bool,
    ) -> Vec<usize> {
        pending.iter().for_each(|&at| open[at] = false);
        let mut next = 0;
        while let Some(&at) = pending.get(next) {
            for (side, by) in SIDES.into_iter().enumerate() {
                for other in self.beside(at, by) {
                    if open[other] && joins(at, other, side) {
                        open[other] = false;
                        pending.push(other);
                    }
                }
            }
            next += 1;
        }
        pending
    }

    /// At how many points two neighbours touch.
    fn contact(&self, a: usize, b: usize, side: usize) -> usize {
        (self.drawing(a).edges[side] & self.drawing(b).edges[(side + 2) % 4]).count_ones() as usize
    }

    /// Whether two neighbours touch, and are neighbours in their tileset too.
    fn continues(&self, a: usize, b: usize, side: usize) -> bool {
        let placed = |at: usize| self.marked.marks[at].tile.zip(self.drawing(at).in_sheet);
        let (Some((tile, from)), Some((other, to))) = (placed(a), placed(b)) else {
            return a == b;
        };
        let step = [0, 1].map(|axis| {
            if tile.flips[axis] {
                -SIDES[side][axis]
            } else {
                SIDES[side][axis]
            }
        });
        let step = if tile.flips[2] {
            [step[1], step[0]]
        } else {
            step
        };
        a == b
            || (tile.tileset, tile.flips) == (other.tileset, other.flips)
                && [to[0] - from[0], to[1] - from[1]] == step
                && self.contact(a, b, side) > 0
    }

    /// Whether marks that nothing says anything about are a thing, and not a path, a rug or a pier.
    fn is_scenery(&self, part: &[usize]) -> bool {
        let marks = &self.marked.marks;
        let cover = part.iter().map(|&at| self.drawing(at).cover).sum::<usize>() / part.len();
        let is_standing = |by: [i32; 2]| {
            part.iter().any(|&at| {
                self.beside(at, by)
                    .any(|other| marks[other].stands && self.drawing(other).cover > 50)
            })
        };
        if part.len() <= 2 && cover > 50 && [[1, 0], [-1, 0], [0, -1]].into_iter().all(is_standing)
        {
            // A door.
            return true;
        }
        if self.marked.has_collisions {
            let is_rim = |&at: &usize| {
                self.drawing(at)
                    .edges
                    .iter()
                    .any(|edge| edge.count_ones() as usize > EDGE_POINTS * 3 / 4)
            };
            return part.len() <= 6 && cover < 70 && !part.iter().any(is_rim);
        }
        let kinds = part
            .iter()
            .map(|&at| marks[at].drawing)
            .collect::<BTreeSet<_>>()
            .len();
        let wet = part
            .iter()
            .filter(|&&at| self.marked.painting.cells[marks[at].home].wetness != Wetness::Dry)
            .count();
        let open_water = part
            .iter()
            .filter(|&&at| self.marked.painting.cells[marks[at].home].wetness == Wetness::Water)
            .count();
        let is_pier = part.len() >= 3 && cover >= 45 && wet * 3 >= part.len() * 2
            || part.len() >= 6 && cover >= 45 && open_water * 2 >= part.len();
        let is_path = part.len() >= 12 && kinds * 3 <= part.len() && cover >= 80;
        !is_pier && !is_path
    }

    /// What lies flat on water is land.
    fn cover_water(&mut self, is_wet: &[bool]) {
        for cell in 0..self.marked.on_cell.len() {
            let above = self.on(Some(cell)).rev().take_while(|&at| !is_wet[at]);
            let cover = above
                .filter(|&at| !self.marked.marks[at].stands)
                .map(|at| self.drawing(at).cover)
                .max();
            let wetness = &mut self.marked.painting.cells[cell].wetness;
            match cover {
                Some(100) => *wetness = Wetness::Dry,
                Some(1..) if *wetness == Wetness::Water => *wetness = Wetness::Shore,
                _ => {}
            }
        }
    }

    fn note_continuations(&mut self) {
        let shown = |cell: Option<usize>| -> Vec<usize> {
            let standing: Vec<usize> = self
                .on(cell)
                .filter(|&at| self.marked.marks[at].stands)
                .collect();
            if standing.is_empty() {
                self.on(cell).next_back().into_iter().collect()
            } else {
                standing
            }
        };
        let continues = |cell: usize| {
            let own = shown(Some(cell));
            [0, 1].map(|side| {
                let next = shown(self.marked.painting.beside(cell, SIDES[side]));
                own.iter()
                    .any(|&a| next.iter().any(|&b| self.continues(a, b, side)))
            })
        };
        let all: Vec<_> = (0..self.marked.on_cell.len()).map(continues).collect();
        for (cell, continues) in self.marked.painting.cells.iter_mut().zip(all) {
            cell.continues = continues;
        }
    }
}
