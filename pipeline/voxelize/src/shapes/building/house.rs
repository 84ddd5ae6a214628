//! A facade drawn back over its plot, under a roof that follows the drawing's top edge.

use std::ops::Range;

use vxcook_model::shapes::House;

use super::cut_drawing::CutDrawing;
use super::spans::{LIGHTING, cycle, range};
use crate::geometry::{BLACK, DARK, Drawing, Face, Facing, Grid, Paint};

/// How far an awning juts out.
const AWNING_PX: i32 = 2;

/// A house as a function from a place to a voxel. `x` runs east, `y` up and `z` south.
pub(super) struct Solid<'a> {
    art: &'a CutDrawing,
    house: &'a House,
    depth: i32,
    /// The depth of the roof, with its eave.
    roof_depth: i32,
    /// The height of the ridge's top, or of the walls' if there is no slab.
    height: i32,
    /// For each column that has a roof, the first row that is drawn: how far it is below the ridge.
    drops: Vec<Option<i32>>,
    /// The outermost columns that have a roof.
    roof_ends: [i32; 2],
}

impl<'a> Solid<'a> {
    pub fn new(art: &'a CutDrawing, house: &'a House, depth: i32) -> Self {
        let drops: Vec<_> = (0..art.width)
            .map(|x| (0..art.facade).find(|&y| art.is_solid(x, y)))
            .collect();
        let ends = [
            drops.iter().position(Option::is_some),
            drops.iter().rposition(Option::is_some),
        ];
        Self {
            art,
            house,
            depth,
            roof_depth: depth + i32::from(house.front_eave),
            height: art.ground - art.facade + i32::from(house.slab),
            roof_ends: ends.map(|x| x.unwrap_or(0) as i32),
            drops,
        }
    }

    /// The exposed faces.
    ///
    /// A large house has millions of voxels, but between its two ends only the roof's surface
    /// changes. So the ends and one slice of the middle are meshed, and that slice is drawn out.
    pub fn faces(&self) -> Vec<Face> {
        let [_, _, whole] = self.bounds();
        let front = self.depth - 1;
        let mut faces = self.roof_surface();
        if front <= 1 {
            faces.extend(self.slices(whole, |_, _| true));
            return faces;
        }
        faces.extend(self.slices(whole.start..2, |z, _| z < 1));
        // Sunken panes are faces of the slice behind the front.
        let in_front = |z, facing| z >= front || facing == Facing::South;
        faces.extend(self.slices(front - 1..whole.end, in_front));
        let lengthwise = |_, facing: Facing| facing.normal()[2] == 0;
        for face in self.slices(1..2, lengthwise) {
            faces.extend(drawn_out(face, 1..front));
        }
        faces
    }

    pub fn bounds(&self) -> [Range<i32>; 3] {
        let awning = if self.house.ledge.is_some() {
            AWNING_PX
        } else {
            0
        };
        let south = self.roof_depth.max(self.depth + awning);
        [0..self.art.width, 0..self.height, -awning..south]
    }

    /// The faces within some depths that `wanted` picks, except those of the roof's surface.
    fn slices(&self, depths: Range<i32>, wanted: impl Fn(i32, Facing) -> bool) -> Vec<Face> {
        let [columns, heights, _] = self.bounds();
        let grid = Grid::from_fn([columns, heights, depths], |at| self.voxel(at));
        grid.faces_with(&LIGHTING, |at @ [_, y, z], facing, paint| {
            let on_ground = y == 0 && facing == Facing::Down;
            let shown = wanted(z, facing) && !on_ground && !self.is_surface(at);
            if shown { paint } else { Paint::AIR }
        })
    }

    /// The faces of the voxels that wear the roof's art, one level at a time.
    fn roof_surface(&self) -> Vec<Face> {
        let mut levels = std::collections::BTreeMap::<i32, Vec<i32>>::new();
        for x in self.roof_ends[0] + 1..self.roof_ends[1] {
            if let Some(top) = self
                .slab(x)
                .and_then(|slab| slab.last())
                .filter(|&top| top >= 0)
            {
                levels.entry(top).or_default().push(x);
            }
        }
        let depths = 1..self.roof_depth - 1;
        let mut faces = Vec::new();
        for (y, columns) in levels {
            let mut grid = Grid::new([0..self.art.width, y..y + 1, depths.clone()]);
            for z in depths.clone() {
                let row = self.roof_row(z);
                for &x in &columns {
                    grid.set([x, y, z], self.surface(x, row));
                }
            }
            let may_be_open_below = self.house.slab == 1 && y > 0;
            faces.extend(grid.faces_with(&LIGHTING, |[x, y, z], facing, paint| {
                let [dx, dy, dz] = facing.normal();
                let shown = match facing {
                    Facing::Up => true,
                    Facing::Down if !may_be_open_below => false,
                    _ => self.voxel([x + dx, y + dy, z + dz]).is_air(),
                };
                if shown { paint } else { Paint::AIR }
            }));
        }
        faces
    }

    #[inline(always)]
    pub fn voxel(&self, at @ [x, y, z]: [i32; 3]) -> Paint {
        match self.slab(x) {
            Some(slab) if y >= slab.start => {
                if y >= slab.end || !(0..self.roof_depth).contains(&z) {
                    Paint::AIR
                } else if self.is_surface(at) {
                    self.surface(x, self.roof_row(z))
                } else if self.is_rim(x, z) && (y == slab.start || y == slab.end - 1) {
                    // The rim repeats the eave as it is drawn: a dark band between two outlines.
                    self.art.swatch(BLACK)
                } else {
                    self.art.swatch(DARK)
                }
            }
            _ => self.wall(at),
        }
    }

    #[inline(always)]
    fn wall(&self, [x, y, z]: [i32; 3]) -> Paint {
        let art = self.art;
        let mut row = art.ground - 1 - y;
        if !(0..self.depth).contains(&z) {
            let juts = (-AWNING_PX..self.depth + AWNING_PX).contains(&z)
                && self
                    .house
                    .ledge
                    .is_some_and(|rows| range(rows).contains(&row));
            return if juts { art.paint(x, row) } else { Paint::AIR };
        }
        // The last row is often a threshold that is narrower than the walls, which must not float.
        if y == 0 && !art.is_solid(x, row) {
            row -= 1;
        }
        if z == self.depth - 1 && art.is_sunk(x, row) {
            Paint::AIR
        } else if z == 0 || z == self.depth - 1 {
            art.paint(x, row)
        } else {
            art.side(x, row, &(0..art.width))
        }
    }

    #[inline]
    fn drop(&self, x: i32) -> Option<i32> {
        *self.drops.get(x as usize)?
    }

    /// The heights that the roof fills in a column.
    #[inline]
    fn slab(&self, x: i32) -> Option<Range<i32>> {
        let top = self.height - self.drop(x)?;
        Some(top - i32::from(self.house.slab)..top)
    }

    #[inline]
    fn is_rim(&self, x: i32, z: i32) -> bool {
        self.roof_ends.contains(&x) || z <= 0 || z >= self.roof_depth - 1
    }

    #[inline]
    fn is_surface(&self, [x, y, z]: [i32; 3]) -> bool {
        self.slab(x).and_then(|slab| slab.last()) == Some(y) && !self.is_rim(x, z)
    }

    /// The row of the drawing that lies at a depth. The drawn roof is shallower than the plot, so
    /// its two edges keep their rows and the middle repeats, in step with the north edge.
    fn roof_row(&self, z: i32) -> i32 {
        let from_south = self.roof_depth - 1 - z;
        if z < i32::from(self.house.roof_back) {
            z
        } else if from_south < i32::from(self.house.roof_front) {
            self.art.facade - 1 - from_south
        } else {
            let rows = range(self.house.roof_cycle);
            cycle(&rows, z - rows.start)
        }
    }

    /// Above a slope the drawing shows background, so a column's first row stands in there.
    #[inline]
    fn surface(&self, x: i32, row: i32) -> Paint {
        let row = row.max(self.drop(x).unwrap_or(0));
        self.art.raw(x, row.min(self.art.height - 1))
    }
}

/// Whether a column of the drawing is sure to reach the ground. Dark pixels are never background,
/// so this needs no search for the outline and is cheap enough to ask while measuring.
pub(super) fn stands_on(drawing: &Drawing, house: &House, x: i32) -> bool {
    let is_dark = |y| drawing.shade(x, y) >= DARK;
    let roof_rows = i32::from(house.roof_rows);
    let wall_rows = drawing.height() - roof_rows;
    // A slope that falls by more than the house is high leaves nothing of the column.
    let steepest = roof_rows.min(wall_rows + i32::from(house.slab));
    let is_left = steepest == roof_rows || (0..steepest).any(is_dark);
    wall_rows > 0 && is_dark(drawing.height() - 1) && is_left
}

/// A face of the slice at `depths.start`, repeated in lengths that cover all of `depths`.
fn drawn_out(face: Face, depths: Range<i32>) -> impl Iterator<Item = Face> {
    let Range { start, end } = depths;
    depths.step_by(Face::MAX_SIDE as usize).map(move |from| {
        let to = end.min(from + i32::from(Face::MAX_SIDE));
        let moved = |z| if i32::from(z) == start { from } else { to } as i16;
        let corners = face.corners.map(|[x, y, z]| [x, y, moved(z)]);
        Face { corners, ..face }
    })
}
