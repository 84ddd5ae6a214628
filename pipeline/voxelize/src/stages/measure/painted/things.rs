//! Finds the separate things in the art that stands on a painted map, and gives each a solid.

use std::collections::BTreeMap;

use vxcook_model::painting::{Painting, Patches, Rgba, Shape, is_green, is_opaque};
use vxcook_model::shapes::{Class, Shapes};

use crate::geometry::flood;
use crate::shapes::solid::{Build, CELL_VOXELS, Silhouette, Solid, VOXEL_PX, is_outline};
use crate::stages::classify::{Parted, class_height};

const SIDE: usize = CELL_VOXELS as usize;
/// The bits of a cell's first column.
const WEST: u64 = 0x0101_0101_0101_0101;

pub(super) struct Thing {
    pub solid: Solid,
    /// The figure that it shows, if it does not show the map's own standing art.
    pub figure: Option<usize>,
    /// Pixels above the ground.
    pub lift: i16,
}

/// A patch with one colour for each voxel's worth of it.
struct Coarse {
    colors: [Rgba; SIDE * SIDE],
    /// A bit for each place, in each part that hangs together.
    parts: Vec<u64>,
    is_leafy: bool,
    /// Whether its east, south, west and north edge is a dark outline.
    outlined: [bool; 4],
}

/// A cell, and one of its parts.
type Part = (usize, usize);

pub(super) fn things(
    painting: &Painting,
    parted: &Parted,
    shapes: &Shapes,
    water_level: i16,
) -> Vec<Thing> {
    let mut coarse = BTreeMap::new();
    let figures = painting
        .figures
        .iter()
        .flat_map(|figure| figure.patches.values().copied());
    for patch in parted.cells.iter().map(|cell| cell.standing).chain(figures) {
        coarse
            .entry(patch)
            .or_insert_with(|| Coarse::of(&parted.patches, patch));
    }
    let cells: Vec<&Coarse> = parted
        .cells
        .iter()
        .map(|cell| &coarse[&cell.standing])
        .collect();
    let thing = |pieces: &[([i32; 2], &Coarse, u64)], shape: Option<Shape>, figure| {
        let silhouette = silhouette(pieces)?;
        let foot = [
            silhouette.corner[0] + silhouette.width / 2,
            silhouette.corner[1] + silhouette.height - 1,
        ];
        let foot = painting.index(foot.map(|at| at.div_euclid(CELL_VOXELS)));
        let lift = match shape {
            Some(Shape::Class(Class::Ground | Class::Void | Class::Water)) => 1 - VOXEL_PX as i16,
            _ if silhouette.height <= 2 * CELL_VOXELS
                && foot.is_some_and(|at| parted.cells[at].land == Some(Patches::EMPTY)) =>
            {
                water_level
            }
            _ => 0,
        };
        let build = shape.map_or_else(
            || silhouette.measure(painting.outdoor),
            |shape| build_of(shape, &silhouette, shapes),
        );
        Some(Thing {
            solid: silhouette.build(build),
            figure,
            lift,
        })
    };
    let mut things = Vec::new();
    let mut taken = vec![0_u32; cells.len()];
    for start in
        (0..cells.len()).flat_map(|cell| (0..cells[cell].parts.len()).map(move |part| (cell, part)))
    {
        let (mut pieces, mut shape) = (Vec::new(), None);
        flood(
            [start],
            |part| joined(painting, &cells, part),
            |(cell, part)| {
                let is_new = taken[cell] >> part & 1 == 0;
                if is_new {
                    taken[cell] |= 1 << part;
                    shape = shape.max(painting.cells[cell].shape);
                    pieces.push((painting.place(cell), cells[cell], cells[cell].parts[part]));
                }
                is_new
            },
        );
        things.extend(thing(&pieces, shape, None));
    }
    for (number, figure) in painting.figures.iter().enumerate() {
        let pieces: Vec<_> = figure
            .patches
            .iter()
            .map(|(&cell, patch)| (cell, &coarse[patch], u64::MAX))
            .collect();
        things.extend(thing(&pieces, figure.shape, Some(number)));
    }
    things
}

impl Coarse {
    fn of(patches: &Patches, patch: u32) -> Self {
        let ([width, height], texels) = (patches.size, &patches.get(patch).texels);
        let span = |at: usize, side: usize| at * side / SIDE..((at + 1) * side).div_ceil(SIDE);
        let colors: [Rgba; SIDE * SIDE] = std::array::from_fn(|at| {
            let rows = texels
                .chunks(patches.area())
                .flat_map(|frame| span(at / SIDE, height).map(move |y| &frame[y * width..]));
            rows.flat_map(|row| &row[span(at % SIDE, width)])
                .copied()
                .find(|&it| is_opaque(it))
                .unwrap_or_default()
        });
        let bits = |test: fn(Rgba) -> bool| {
            (0..).zip(colors).fold(0_u64, |bits, (at, color)| {
                bits | u64::from(test(color)) << at
            })
        };
        let (all, mut parts) = (bits(is_opaque), Vec::new());
        let mut left = all;
        while left != 0 {
            let mut part = left & left.wrapping_neg();
            for _ in 0..SIDE * SIDE {
                let wide = part | (part << 1 & !WEST) | (part & !WEST) >> 1;
                part = (wide | wide << SIDE | wide >> SIDE) & left;
            }
            parts.push(part);
            left &= !part;
        }
        let outlined = std::array::from_fn(|side| {
            let texel = |at: usize| {
                texels[[
                    at * width + width - 1,
                    (height - 1) * width + at,
                    at * width,
                    at,
                ][side]]
            };
            let edge = (0..[height, width][side % 2])
                .map(texel)
                .filter(|&it| is_opaque(it));
            edge.clone().filter(|&it| is_outline(it)).count() * 8 >= edge.count() * 7
        });
        let colored = all & !bits(is_outline);
        Self {
            colors,
            parts,
            is_leafy: bits(is_green).count_ones() * 4 >= colored.count_ones().max(1),
            outlined,
        }
    }
}

/// The parts of the cells around that belong to the same thing.
fn joined(painting: &Painting, cells: &[&Coarse], (cell, part): Part) -> Vec<Part> {
    let mut found = Vec::new();
    for by in [[1, 0], [0, 1], [-1, 0], [0, -1]] {
        let Some(other) = painting.beside(cell, by) else {
            continue;
        };
        let (first, second) = (cell.min(other), cell.max(other));
        let (a, b, axis) = (
            &painting.cells[first],
            &painting.cells[second],
            usize::from(by[1] != 0),
        );
        let stands_alone = |shape| {
            matches!(
                shape,
                Some(Shape::Class(
                    Class::Post | Class::Fence | Class::Grass | Class::Flower
                ))
            )
        };
        for (number, &theirs) in cells[other].parts.iter().enumerate() {
            let own = cells[cell].parts[part];
            let [before, after] = if cell < other {
                [own, theirs]
            } else {
                [theirs, own]
            };
            let contact = [
                before >> (SIDE - 1) & after & WEST,
                before >> (SIDE * (SIDE - 1)) & after,
            ][axis]
                .count_ones();
            let is_alike = !painting.outdoor || cells[first].is_leafy == cells[second].is_leafy;
            // Two outlines back to back are two things, but a dark doorway is part of its wall.
            let is_apart = painting.outdoor
                && a.blocked == b.blocked
                && cells[first].outlined[axis]
                && cells[second].outlined[axis + 2];
            let joins = match (a.shape, b.shape) {
                _ if a.group != b.group
                    || axis == 1 && (stands_alone(a.shape) || stands_alone(b.shape)) =>
                {
                    false
                }
                _ if a.group != 0 => contact > 0 || a.shape == Some(Shape::Building),
                (Some(a), Some(b)) if a != b => false,
                _ => {
                    a.continues[axis] && contact > 0
                        || is_alike
                            && !is_apart
                            && a.shape == b.shape
                            && contact >= if cells[first].is_leafy { 4 } else { 6 }
                }
            };
            found.extend(joins.then_some((other, number)));
        }
    }
    found
}

fn silhouette(pieces: &[([i32; 2], &Coarse, u64)]) -> Option<Silhouette> {
    let places = || {
        pieces.iter().flat_map(|&([x, y], coarse, bits)| {
            let set = (0..CELL_VOXELS * CELL_VOXELS)
                .filter(move |&at| bits >> at & 1 != 0 && is_opaque(coarse.colors[at as usize]));
            set.map(move |at| {
                (
                    [
                        x * CELL_VOXELS + at % CELL_VOXELS,
                        y * CELL_VOXELS + at / CELL_VOXELS,
                    ],
                    coarse.colors[at as usize],
                )
            })
        })
    };
    let along = |axis: usize| places().map(move |(at, _)| at[axis]);
    let corner = [along(0).min()?, along(1).min()?];
    let (width, height) = (
        along(0).max()? + 1 - corner[0],
        along(1).max()? + 1 - corner[1],
    );
    let mut colors = vec![Patches::CLEAR; width as usize * height as usize];
    places().for_each(|([x, y], color)| {
        colors[((y - corner[1]) * width + x - corner[0]) as usize] = color
    });
    Some(Silhouette {
        corner,
        width,
        height,
        colors,
    })
}

fn build_of(shape: Shape, silhouette: &Silhouette, shapes: &Shapes) -> Build {
    use Class::*;
    let Shape::Class(class) = shape else {
        return Build::House;
    };
    let height = (i32::from(class_height(class, shapes)) / VOXEL_PX).max(1);
    match class {
        Ground | Void | Water => Build::Slab(1),
        Ledge | Roof | Bed | Backrest | Relief | Stool => Build::Slab(height),
        StairE | StairDownW => Build::Steps(height, true),
        StairW | StairDownE => Build::Steps(height, false),
        Wall | Cliff | Counter | Table | Desk | Bookcase | Console => Build::Wall(height),
        Tree | Cylinder | Canopy | Stump | Can | Planter | Prop if silhouette.is_single() => {
            Build::Round
        }
        Tree | Cylinder | Canopy | Stump | Can | Planter | Prop => Build::Thicket,
        Grass | Flower | Fence | Sign | Billboard | Signpost | Post | Cutout | Bike
            if silhouette.height < 64 =>
        {
            Build::Cutout
        }
        Grass | Flower | Fence | Sign | Billboard | Signpost | Post | Cutout | Bike => {
            Build::Wall(height)
        }
    }
}
