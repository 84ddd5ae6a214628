//! Covers the exposed faces of one layer of voxels with few rectangles.
//!
//! A rectangle samples the sheet from one texel, moving by a texel or not at all for each column
//! and for each row. It may cover any face that looks like the texel that it samples there, and
//! may pass through the inside of the model, where nothing is seen.

use super::drawing::{Paint, Texel};
use super::face::Face;

/// The furthest that a rectangle runs unseen. More saves little and costs time and fill rate.
const MAX_BURIED_RUN: usize = 16;

/// The ways to move on the sheet, the plainest first.
const STEPS: [[i32; 2]; 5] = [[0, 0], [1, 0], [0, -1], [0, 1], [-1, 0]];

/// The look of each texel that a model shows, and 0 for the others.
pub(super) struct Looks(Vec<u32>);

impl Default for Looks {
    fn default() -> Self {
        Self(vec![0; usize::from(Texel::SIDE * Texel::SIDE)])
    }
}

impl Looks {
    #[inline]
    pub fn learn(&mut self, paint: Paint) {
        if let Some(texel) = paint.texel() {
            self.0[usize::from(texel.0)] = paint.look();
        }
    }

    #[inline]
    fn at(&self, [u, v]: [i32; 2]) -> u32 {
        let side = i32::from(Texel::SIDE);
        if (0..side).contains(&u) && (0..side).contains(&v) {
            self.0[(v * side + u) as usize]
        } else {
            0
        }
    }
}

/// A rectangle of a layer, and how it samples the sheet.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub start: [usize; 2],
    pub size: [usize; 2],
    /// What its first cell shows.
    pub paint: Paint,
    /// How far it moves on the sheet for each column, and for each row.
    steps: [[i32; 2]; 2],
}

impl Patch {
    /// The place on the sheet of the corner at the start or the end of the columns and the rows.
    pub fn uv(&self, at_end: [bool; 2]) -> [u16; 2] {
        let texel = i32::from(Face::UV_STEPS);
        let to_edge = texel / 2 - i32::from(Face::INSET);
        let mut uv = self.texel([0, 0]).map(|at| at * texel + texel / 2);
        for ((step, size), at_end) in self.steps.into_iter().zip(self.size).zip(at_end) {
            let far = (size as i32 - 1) * texel + to_edge;
            let reach = if at_end { far } else { -to_edge };
            uv = [uv[0] + step[0] * reach, uv[1] + step[1] * reach];
        }
        uv.map(|at| at as u16)
    }

    #[inline]
    fn texel(&self, [column, row]: [usize; 2]) -> [i32; 2] {
        let [u, v] = self.paint.texel().map_or([0; 2], Texel::position);
        let [across, down] = self.steps;
        let (column, row) = (column as i32, row as i32);
        [
            i32::from(u) + across[0] * column + down[0] * row,
            i32::from(v) + across[1] * column + down[1] * row,
        ]
    }
}

/// An exposed face of a voxel.
#[derive(Clone, Copy)]
pub(super) struct Exposed {
    /// Its layer, and its column and row there.
    pub depth: u16,
    pub at: [u16; 2],
    pub paint: Paint,
}

/// The look of the face that is exposed there, or 0, and a bit for whether a patch covers it.
#[derive(Clone, Copy, Default)]
struct Cell(u32);

impl Cell {
    const COVERED: u32 = 1 << 31;

    #[inline]
    fn look(self) -> u32 {
        self.0 & !Self::COVERED
    }

    #[inline]
    fn is_bare(self) -> bool {
        (1..Self::COVERED).contains(&self.0)
    }
}

/// Scratch space, kept from one layer to the next. Between layers every cell is empty.
pub(super) struct Merger {
    /// The most cells along a rectangle.
    max_side: usize,
    cells: Vec<Cell>,
    /// One past the last column and row that have a face.
    end: [usize; 2],
}

impl Merger {
    pub fn new(max_side: usize) -> Self {
        Self {
            max_side,
            cells: Vec::new(),
            end: [0; 2],
        }
    }

    /// Covers `faces`, which come row by row. No rectangle holds both row `seam` and the one before.
    pub fn merge(
        &mut self,
        faces: &[Exposed],
        seam: usize,
        looks: &Looks,
        buried: impl Fn([usize; 2]) -> bool,
        mut emit: impl FnMut(Patch),
    ) {
        let faces = (faces.iter()).map(|face| (face.at.map(usize::from), face.paint));
        let ends = faces.clone().map(|(at, _)| [at[0] + 1, at[1] + 1]);
        self.end = ends.fold([0; 2], |a, b| [a[0].max(b[0]), a[1].max(b[1])]);
        let area = self.end[0] * self.end[1];
        self.cells
            .resize(area.max(self.cells.len()), Cell::default());
        for (at, paint) in faces.clone() {
            *self.cell(at) = Cell(paint.look());
        }
        for (at, paint) in faces.clone() {
            if self.cell(at).is_bare() {
                let last_row = if at[1] < seam { seam } else { usize::MAX };
                let room = [self.end[0] - at[0], self.end[1].min(last_row) - at[1]];
                let room = room.map(|cells| cells.min(self.max_side));
                let patch = self.best_patch(at, paint, room, looks, &buried);
                self.cover(&patch);
                emit(patch);
            }
        }
        for (at, _) in faces {
            *self.cell(at) = Cell::default();
        }
    }

    /// The rectangle from `start` that covers the most faces that are still bare.
    fn best_patch(
        &self,
        start: [usize; 2],
        paint: Paint,
        room: [usize; 2],
        looks: &Looks,
        buried: &impl Fn([usize; 2]) -> bool,
    ) -> Patch {
        let steps = match paint.texel() {
            Some(_) => &STEPS[..],
            None => &STEPS[..1],
        };
        let single = Patch {
            start,
            size: [1, 1],
            paint,
            steps: [[0; 2]; 2],
        };
        let mut best = (1, single);
        for &across in steps {
            if best.0 == room[0] * room[1] {
                break;
            }
            let mut patch = single;
            patch.steps[0] = across;
            let first = self.scan_row(&patch, 0, room[0], looks, buried);
            if first.width == 1 && across != [0, 0] {
                continue;
            }
            for &down in steps {
                // Moving along one axis of the sheet for both would shear the texels.
                if across[0] * down[0] + across[1] * down[1] == 0 {
                    patch.steps[1] = down;
                    patch.size = [first.width, 1];
                    self.deepen(patch, first.bare, room[1], looks, buried, &mut best);
                }
            }
        }
        best.1
    }

    /// Adds rows to a patch, narrowing it as needed, and notes in `best` any size that beats it.
    fn deepen(
        &self,
        mut patch: Patch,
        mut bare: usize,
        rows: usize,
        looks: &Looks,
        buried: &impl Fn([usize; 2]) -> bool,
        best: &mut (usize, Patch),
    ) {
        let mut idle_rows = 0;
        loop {
            if bare > best.0 {
                *best = (bare, patch);
            }
            let at_most = bare + (rows - patch.size[1]) * patch.size[0];
            if at_most <= best.0 || idle_rows == MAX_BURIED_RUN {
                return;
            }
            let row = self.scan_row(&patch, patch.size[1], patch.size[0], looks, buried);
            if row.reach == 0 {
                return;
            }
            if row.reach < patch.size[0] {
                patch.size[0] = row.reach;
                bare = self.count_bare(&patch);
            }
            patch.size[1] += 1;
            bare += row.bare;
            idle_rows = if row.bare == 0 { idle_rows + 1 } else { 0 };
        }
    }

    #[inline(always)]
    fn scan_row(
        &self,
        patch: &Patch,
        row: usize,
        limit: usize,
        looks: &Looks,
        buried: &impl Fn([usize; 2]) -> bool,
    ) -> Row {
        let [left, top] = patch.start;
        let cells = &self.cells[(top + row) * self.end[0] + left..][..limit];
        let buried = |column: usize| buried([left + column, top + row]);
        match patch.steps {
            [[0, 0], [0, 0]] => Row::scan(cells, |_| patch.paint.look(), buried),
            [[du, dv], _] => {
                let [u, v] = patch.texel([0, row]);
                let look = |column: i32| looks.at([u + du * column, v + dv * column]);
                Row::scan(cells, look, buried)
            }
        }
    }

    fn count_bare(&self, patch: &Patch) -> usize {
        let rows = patch.start[1]..patch.start[1] + patch.size[1];
        rows.flat_map(|row| &self.cells[row * self.end[0] + patch.start[0]..][..patch.size[0]])
            .filter(|cell| cell.is_bare())
            .count()
    }

    fn cover(&mut self, patch: &Patch) {
        for row in patch.start[1]..patch.start[1] + patch.size[1] {
            for cell in &mut self.cells[row * self.end[0] + patch.start[0]..][..patch.size[0]] {
                cell.0 |= u32::from(cell.0 != 0) * Cell::COVERED;
            }
        }
    }

    #[inline]
    fn cell(&mut self, [column, row]: [usize; 2]) -> &mut Cell {
        &mut self.cells[row * self.end[0] + column]
    }
}

/// How far along a row a patch can go.
#[derive(Clone, Copy, Default)]
struct Row {
    /// Cells that it may cover.
    reach: usize,
    /// Cells up to the last face that is still bare.
    width: usize,
    /// Faces among them that are still bare.
    bare: usize,
}

impl Row {
    /// `look` is what the patch shows in a column.
    #[inline]
    fn scan(cells: &[Cell], look: impl Fn(i32) -> u32, buried: impl Fn(usize) -> bool) -> Self {
        let mut found = Self::default();
        for (column, cell) in cells.iter().enumerate() {
            let fits = match cell.look() {
                0 => column - found.width < MAX_BURIED_RUN && buried(column),
                exposed => exposed == look(column as i32),
            };
            if !fits {
                break;
            }
            found.reach = column + 1;
            if cell.is_bare() {
                found.width = column + 1;
                found.bare += 1;
            }
        }
        found
    }
}
