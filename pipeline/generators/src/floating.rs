//! Finds the voxels that no chain of faces joins to the ground.
//!
//! It joins runs along x and not voxels, since a fine model has tens of millions of those.

use std::ops::Range;

use crate::entity::is_air;
use crate::{AIR, Entity};

/// The stretches of cells that float. Roles whose ids are in `loose` count as air.
pub(crate) fn stretches(entity: &Entity, loose: &[&str]) -> Vec<Range<usize>> {
    let mut firm = [true; 256];
    firm[usize::from(AIR)] = false;
    for (firm, role) in firm[1..].iter_mut().zip(&entity.roles) {
        *firm = !loose.contains(&role.id);
    }
    let [width, _, depth] = entity.size;
    let mut islands = Islands::default();
    // For each row, its runs' places in `islands`.
    let mut rows: Vec<Range<usize>> = Vec::new();
    for ([y, z], cells) in entity.rows() {
        let first = islands.runs.len();
        if !is_air(cells) {
            islands.add_row(rows.len() * width, cells, &firm);
        }
        let row = first..islands.runs.len();
        for back in [(z > 0).then_some(1), (y > 0).then_some(depth)]
            .into_iter()
            .flatten()
        {
            islands.join_rows(rows[rows.len() - back].clone(), row.clone(), back * width);
        }
        rows.push(row);
    }
    // An island is named after its first run, and the lowest layer's runs come first.
    let floats = |run: usize| {
        let first = islands.first_of(run);
        (islands.runs[first].start >= width * depth).then(|| islands.runs[run].clone())
    };
    let all = 0..rows.last().map_or(0, |row| row.end);
    all.filter_map(floats).collect()
}

/// Runs of voxels, in sets that touch.
#[derive(Default)]
struct Islands {
    runs: Vec<Range<usize>>,
    parents: Vec<usize>,
}

impl Islands {
    fn add_row(&mut self, offset: usize, cells: &[u8], firm: &[bool; 256]) {
        let next = |from: usize, wanted: bool| {
            let found = cells[from..]
                .iter()
                .position(|&cell| firm[usize::from(cell)] == wanted);
            found.map(|step| from + step)
        };
        let mut end = 0;
        while let Some(start) = next(end, true) {
            end = next(start, false).unwrap_or(cells.len());
            self.parents.push(self.runs.len());
            self.runs.push(offset + start..offset + end);
        }
    }

    /// Joins the runs that overlap in two rows, whose cells lie `distance` apart.
    fn join_rows(&mut self, mut earlier: Range<usize>, mut later: Range<usize>, distance: usize) {
        while !earlier.is_empty() && !later.is_empty() {
            let (a, b) = (
                self.runs[earlier.start].clone(),
                self.runs[later.start].clone(),
            );
            if a.start + distance < b.end && b.start < a.end + distance {
                let (one, other) = (self.first_of(earlier.start), self.first_of(later.start));
                self.parents[one.max(other)] = one.min(other);
            }
            if a.end + distance < b.end {
                earlier.start += 1;
            } else {
                later.start += 1;
            }
        }
    }

    fn first_of(&mut self, mut run: usize) -> usize {
        while self.parents[run] != run {
            self.parents[run] = self.parents[self.parents[run]];
            run = self.parents[run];
        }
        run
    }
}
