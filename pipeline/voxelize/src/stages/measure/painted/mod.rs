//! Measures a painted map: its things, their shadows, and a plan for each chunk.

mod plan;
mod things;

use std::collections::BTreeMap;
use std::sync::Arc;

use vxcook_model::painting::{Painting, Patches, Rgba};
use vxcook_model::shapes::{Class, Shapes};
use vxcook_spec::{CELL_PX, CHUNK_PX};

pub(crate) use plan::{ChunkArt, Floor, LIGHT_STEPS, PAGE_COLORS, PageArt, PaintedPlan, SolidPart};
use things::Thing;

use crate::shapes::solid::{CELL_VOXELS, Columns, Wrap};
use crate::stages::classify::Parted;

/// A chunk's row and column.
type Place = [i16; 2];

const CHUNK_CELLS: i32 = CHUNK_PX / CELL_PX;
/// Deeper than a cartridge's, since no drawn rim has to line up with it.
const WATER_LEVEL: i16 = -4;
/// How far down the map's edge shows, like the board that a model stands on.
const BOARD_LEVEL: i16 = -12;
/// The most times that a cell of ground is drawn in order to keep its colours.
const MAX_SHEETS: usize = 3;
/// How many steps towards the sun are tried, and how far it climbs in each, in voxels.
const SUN_STEPS: i32 = 6;
const SUN_CLIMB: i32 = 2;

/// The plan and the art of each chunk that has any.
pub(super) fn plans(
    painting: &Painting,
    parted: &Parted,
    shapes: &Shapes,
) -> BTreeMap<Place, (PaintedPlan, ChunkArt)> {
    let water_level = shapes
        .heights
        .get(&Class::Water)
        .map_or(WATER_LEVEL, |&level| level.clamp(BOARD_LEVEL, 0));
    let things = things::things(painting, parted, shapes, water_level);
    let mut planner = Planner {
        painting,
        parted,
        patches: parted.patches.clone(),
        water_level,
        tops: Tops::of(painting, &things),
        chunks: BTreeMap::new(),
    };
    (0..painting.cells.len()).for_each(|index| planner.add_cell(index));
    things.iter().for_each(|thing| planner.add_thing(thing));
    let finish = |(position, mut chunk): (Place, Draft)| {
        let (pages, slots) = plan::paginate(&chunk.patches, &planner.patches);
        let flat = chunk
            .flat
            .iter()
            .map(|&(cell, patch)| (cell, slots[patch]))
            .collect();
        chunk.plan.pages = pages.iter().map(|page| page.layout).collect();
        let moves = pages
            .iter()
            .any(|page| page.patches[0].texels.len() > painting.patches.area());
        let plan = PaintedPlan {
            frame_ticks: if moves { painting.frame_ticks } else { 0 },
            patch_size: painting.patches.size,
            slots,
            water_level,
            ..chunk.plan
        };
        (position, (plan, ChunkArt { pages, flat }))
    };
    planner.chunks.into_iter().map(finish).collect()
}

#[derive(Default)]
struct Draft {
    plan: PaintedPlan,
    /// The map's number for each patch that the plan names.
    patches: Vec<u32>,
    flat: Vec<([i32; 2], usize)>,
}

impl Draft {
    fn number(&mut self, patch: u32) -> Option<usize> {
        (patch != Patches::EMPTY).then(|| {
            self.patches
                .iter()
                .position(|&known| known == patch)
                .unwrap_or_else(|| {
                    self.patches.push(patch);
                    self.patches.len() - 1
                })
        })
    }
}

struct Planner<'a> {
    painting: &'a Painting,
    parted: &'a Parted,
    patches: Patches,
    water_level: i16,
    tops: Tops<'a>,
    chunks: BTreeMap<Place, Draft>,
}

fn chunk_of(cell: [i32; 2]) -> Place {
    let [x, y] = cell.map(|at| at.div_euclid(CHUNK_CELLS) as i16);
    [y, x]
}

impl Planner<'_> {
    fn add_cell(&mut self, index: usize) {
        let (cell, layers) = (self.painting.place(index), self.parted.cells[index]);
        if layers.ground == Patches::EMPTY && layers.standing == Patches::EMPTY {
            return;
        }
        let drop = |by| match self
            .painting
            .beside(index, by)
            .map(|other| self.parted.cells[other])
        {
            Some(other) if other.land.is_some() => self.water_level,
            Some(other) if other.ground != Patches::EMPTY || other.standing != Patches::EMPTY => 0,
            _ => BOARD_LEVEL,
        };
        let drops = [[0, 1], [0, -1], [1, 0], [-1, 0]].map(drop);
        let chunk = self.chunks.entry(chunk_of(cell)).or_default();
        for (nth, part) in by_colors(&mut self.patches, layers.ground)
            .into_iter()
            .enumerate()
        {
            let Some(ground) = chunk.number(part) else {
                continue;
            };
            let (land, light) = (
                layers
                    .land
                    .filter(|_| nth == 0)
                    .and_then(|land| chunk.number(land)),
                self.tops.light(cell),
            );
            chunk.plan.floors.push(Floor {
                cell,
                ground,
                is_low: layers.land.is_some(),
                land,
                drops,
                light,
            });
            chunk.flat.push((cell, ground));
        }
        let standing = chunk.number(layers.standing);
        chunk.flat.extend(standing.map(|standing| (cell, standing)));
    }

    fn add_thing(
        &mut self,
        Thing {
            solid,
            figure,
            lift,
        }: &Thing,
    ) {
        // Each column of the patch holds a cell's height of stripes.
        let ([width, height], side) = (self.patches.size, CELL_VOXELS as usize);
        let stripe = |at: usize| {
            solid.stripes[at % width * side / width * side + side - 1 - at / width * side / height]
        };
        let stripes = (solid.wrap != Wrap::Round)
            .then(|| self.patches.add((0..width * height).map(stripe).collect()));
        let mut parts = BTreeMap::new();
        for (&cell, columns) in &solid.cells {
            let chunk = self.chunks.entry(chunk_of(cell)).or_default();
            let part = parts.entry(chunk_of(cell)).or_insert_with(|| SolidPart {
                wrap: solid.wrap,
                lift: *lift,
                cells: BTreeMap::new(),
                art: BTreeMap::new(),
                stripes: stripes.and_then(|stripes| chunk.number(stripes)),
            });
            part.cells.insert(cell, *columns);
            let top = columns
                .as_flattened()
                .iter()
                .fold(0, |all, column| all | column);
            let reach = if solid.wrap == Wrap::Topped {
                0
            } else {
                (u64::BITS - top.leading_zeros()).div_ceil(side as u32)
            };
            for shown in (0..=reach as i32).map(|north| [cell[0], cell[1] - north]) {
                let patch = match figure {
                    Some(figure) => self.painting.figures[*figure].patches.get(&shown).copied(),
                    None => self
                        .painting
                        .index(shown)
                        .map(|index| self.parted.cells[index].standing),
                };
                part.art.extend(
                    patch
                        .and_then(|patch| chunk.number(patch))
                        .map(|patch| (shown, patch)),
                );
            }
        }
        for (position, part) in parts {
            self.chunks
                .entry(position)
                .or_default()
                .plan
                .solids
                .push(part);
        }
    }
}

/// A patch as a few that each fit a page, and show what the others leave clear.
fn by_colors(patches: &mut Patches, number: u32) -> Vec<u32> {
    let patch = Arc::clone(patches.get(number));
    if !(2..=MAX_SHEETS).contains(&patch.colors.len().div_ceil(PAGE_COLORS)) {
        return vec![number];
    }
    let part = |colors: &[Rgba]| {
        let kept = |texel: &Rgba| {
            colors
                .binary_search(texel)
                .map_or(Patches::CLEAR, |_| *texel)
        };
        patches.add(patch.texels.iter().map(kept).collect())
    };
    patch.colors.chunks(PAGE_COLORS).map(part).collect()
}

/// The voxels over each place of the map.
struct Tops<'a> {
    painting: &'a Painting,
    /// By cell, if anything is over it.
    cells: Vec<Option<Box<Columns>>>,
}

impl<'a> Tops<'a> {
    fn of(painting: &'a Painting, things: &[Thing]) -> Self {
        let mut cells: Vec<Option<Box<Columns>>> = vec![None; painting.cells.len()];
        for (&cell, columns) in things
            .iter()
            .filter(|it| it.lift >= 0)
            .flat_map(|it| &it.solid.cells)
        {
            if let Some(index) = painting.index(cell) {
                let all = cells[index].get_or_insert_default().as_flattened_mut();
                all.iter_mut()
                    .zip(columns.as_flattened())
                    .for_each(|(all, own)| *all |= own);
            }
        }
        Self { painting, cells }
    }

    fn column(&self, at: [i32; 2]) -> u64 {
        let cell = self.painting.index(at.map(|at| at.div_euclid(CELL_VOXELS)));
        let [x, z] = at.map(|at| at.rem_euclid(CELL_VOXELS) as usize);
        cell.and_then(|cell| self.cells[cell].as_ref())
            .map_or(0, |columns| columns[z][x])
    }

    /// The sun stands high in the west-north-west, as it does in most art.
    fn light(
        &self,
        [x, y]: [i32; 2],
    ) -> [[u8; LIGHT_STEPS as usize + 1]; LIGHT_STEPS as usize + 1] {
        let is_near = (0..9)
            .filter_map(|at| self.painting.index([x + at % 3 - 1, y + at / 3 - 1]))
            .any(|it| self.cells[it].is_some());
        let at = |column: usize, row: usize| {
            let [x, z] = [(x, column), (y, row)]
                .map(|(cell, step)| cell * CELL_VOXELS + step as i32 * CELL_VOXELS / LIGHT_STEPS);
            let beside = [[-1, -1], [0, -1], [-1, 0], [0, 0]].map(|[dx, dz]| [x + dx, z + dz]);
            let is_shaded = |&&[x, z]: &&[i32; 2]| {
                (0..=SUN_STEPS).any(|step| {
                    self.column([x - step, z - step / 2]) >> (step * SUN_CLIMB).min(8) != 0
                })
            };
            let is_close =
                |&&[bx, bz]: &&[i32; 2]| self.column([2 * bx - x, 2 * bz - z]) & 0xfe != 0;
            u8::MAX
                - 17 * beside.iter().filter(is_shaded).count() as u8
                - 9 * beside.iter().filter(is_close).count() as u8
        };
        std::array::from_fn(|row| {
            std::array::from_fn(|column| if is_near { at(column, row) } else { u8::MAX })
        })
    }
}
