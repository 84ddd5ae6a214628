//! Pictures of maps without a guest: whole, from a chosen spot, or many on one sheet.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use vxcook_core::draw::label_rects;
use vxcook_core::{Bounds, Camera, Error, Runtime, Source, Surface, Vec3};
use vxcook_spec::{BLOCK_PX, CELL_PX, MAP_SLOTS, Op, SCREEN_HEIGHT, SCREEN_WIDTH, entity, overlay};

use crate::{Picture, Renderer};

/// A whole map is drawn smaller rather than longer than this.
const MAX_SIDE: f32 = 4096.0;
/// How much of the border ring shows around a whole map.
const MARGIN_PX: f32 = CELL_PX as f32;
const THUMBNAIL: [usize; 2] = [320, 240];
const SHEET_MARGIN: usize = 4;
const SHEET_COLOR: u32 = 0xff20_2020;
const LABEL_COLOR: u32 = 0xffff_ffff;

/// The names and neighbours of a pak's maps, from its GAME section.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Gazetteer {
    maps: BTreeMap<String, Entry>,
    cooked_maps: Vec<String>,
    #[serde(default)]
    map_palette: BTreeMap<String, i32>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    /// A painted map's size and seams, which need not be whole blocks.
    cells: Option<[u16; 2]>,
    #[serde(default)]
    cell_offsets: BTreeMap<String, i16>,
    index: i32,
    width: u16,
    height: u16,
    /// An object by direction, or an empty list.
    #[serde(default)]
    connections: serde_json::Value,
}

/// How a map is looked at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// The cell to look at as the game would, with the neighbours, or none for the whole map.
    pub cell: Option<[i32; 2]>,
    /// Degrees from straight down.
    pub pitch: f32,
    /// Picture pixels for each world pixel. The game has 2.
    pub scale: u32,
    /// Whether the sky shows, or black in its place.
    pub sky: bool,
}

impl Gazetteer {
    /// Reads a GAME section.
    pub fn parse(game: &[u8]) -> serde_json::Result<Self> {
        serde_json::from_slice(game)
    }

    /// The maps that were cooked.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.cooked_maps
            .iter()
            .map(String::as_str)
            .filter(|name| self.maps.contains_key(*name))
    }

    /// A map's columns and rows of cells.
    pub fn cells(&self, name: &str) -> Option<[i32; 2]> {
        Some(self.maps.get(name)?.size().map(|pixels| pixels / CELL_PX))
    }

    /// Resets the scene and draws a map, if the pak has it.
    pub fn shoot(
        &self,
        runtime: &mut Runtime<impl Source>,
        name: &str,
        shot: Shot,
    ) -> Result<Option<Picture>, Error> {
        self.shoot_all(runtime, &[(name, [0; 2])], &[], shot)
    }

    /// Draws maps, each with its corner in pixels, and then these `ent` ops. There may be more of
    /// either than a scene has slots for.
    #[doc(hidden)]
    pub fn shoot_all(
        &self,
        runtime: &mut Runtime<impl Source>,
        maps: &[(&str, [i32; 2])],
        characters: &[Op<'_>],
        shot: Shot,
    ) -> Result<Option<Picture>, Error> {
        let extents = maps.iter().filter_map(|&(name, corner)| {
            let entry = self.maps.get(name)?;
            let records = runtime.directory().map(entry.index as u32)?.records;
            let top = records.iter().map(|record| record.max[1]).max()?;
            let [west, north] = corner.map(|at| at as f32 - MARGIN_PX);
            let [east, south] =
                [0, 1].map(|axis| (corner[axis] + entry.size()[axis]) as f32 + MARGIN_PX);
            Some([[west, 0.0, north], [east, top.max(0).into(), south]])
        });
        let Some([min, max]) = extents.reduce(|[min, max], [low, high]| {
            [
                [0, 1, 2].map(|at| min[at].min(low[at])),
                [0, 1, 2].map(|at| max[at].max(high[at])),
            ]
        }) else {
            return Ok(None);
        };
        let [min, max] = [min, max].map(|[x, y, z]| Vec3::new(x, y, z));
        let (camera, [width, height]) = match shot.cell {
            Some(cell) => {
                let [x, z] = cell.map(|it| (it as f32 + 0.5) * CELL_PX as f32);
                let size =
                    [SCREEN_WIDTH, SCREEN_HEIGHT].map(|it| it as usize * shot.scale as usize / 2);
                (Camera::field(x, z, shot.pitch), size)
            }
            None => framed(Bounds { min, max }, shot),
        };
        let mut renderer = Renderer::new(width, height);
        let known = (maps.iter()).filter_map(|&(name, at)| Some((name, self.maps.get(name)?, at)));
        for (pass, (name, entry, [x, y])) in known.enumerate() {
            runtime.op(Op::Reset);
            // Only the first slot shows a map's ring, which in a region would cover other maps.
            let (slot, map) = (i32::from(maps.len() > 1), entry.index);
            runtime.op(Op::MapShow { slot, map, x, y });
            runtime.op(Op::Palette {
                index: self.map_palette.get(name).copied().unwrap_or(-1),
            });
            runtime.op(Op::Sky {
                on: shot.sky.into(),
            });
            let neighbours = self.neighbours(entry).filter(|_| shot.cell.is_some());
            for (slot, (other, [x, y])) in (1..MAP_SLOTS as i32).zip(neighbours) {
                let map = self.maps[other].index;
                runtime.op(Op::MapShow { slot, map, x, y });
            }
            let list = runtime.frame_from(camera)?;
            match pass {
                0 => renderer.draw(&list),
                _ => renderer.draw_more(&list),
            };
        }
        for batch in characters.chunks(entity::SLOTS) {
            (0..MAP_SLOTS as i32).for_each(|slot| runtime.op(Op::MapHide { slot }));
            (0..entity::SLOTS as i32).for_each(|slot| runtime.op(Op::EntHide { slot }));
            batch.iter().for_each(|&op| runtime.op(op));
            renderer.draw_more(&runtime.frame_from(camera)?);
        }
        Ok(Some(renderer.into_picture()))
    }

    /// A map and the cooked maps that can be walked to from it, each with its corner in pixels.
    #[doc(hidden)]
    pub fn region<'a>(&'a self, first: &'a str) -> Vec<(&'a str, [i32; 2])> {
        /// Positions in a scene have 16 bits.
        const FARTHEST: i32 = 24_000;
        let mut left: BTreeSet<&str> = self.names().filter(|&name| name != first).collect();
        let (mut region, mut next) = (vec![(first, [0; 2])], 0);
        while let Some(&(name, [x, y])) = region.get(next) {
            let beyond = self
                .maps
                .get(name)
                .into_iter()
                .flat_map(|it| self.neighbours(it));
            let placed = beyond.map(|(other, [east, south])| (other, [x + east, y + south]));
            region.extend(placed.filter(|(other, corner)| {
                corner.iter().all(|at| at.abs() <= FARTHEST) && left.remove(other)
            }));
            next += 1;
        }
        region
    }

    /// Each connected map, with its corner in pixels of this one.
    fn neighbours<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = (&'a str, [i32; 2])> {
        let [width, height] = entry.size();
        let connections = entry.connections.as_object().into_iter().flatten();
        connections.filter_map(move |(side, connection)| {
            let name = connection["map"].as_str()?;
            let other = self.maps.get(name)?;
            let along = i32::from(i16::try_from(connection["offset"].as_i64()?).ok()?) * BLOCK_PX;
            let along = entry
                .cell_offsets
                .get(side)
                .map_or(along, |&cells| i32::from(cells) * CELL_PX);
            let offset = match side.as_str() {
                "north" => [along, -other.size()[1]],
                "south" => [along, height],
                "west" => [-other.size()[0], along],
                "east" => [width, along],
                _ => return None,
            };
            Some((name, offset))
        })
    }
}

impl Entry {
    fn size(&self) -> [i32; 2] {
        let whole = [self.width, self.height].map(|blocks| i32::from(blocks) * BLOCK_PX);
        self.cells
            .map_or(whole, |cells| cells.map(|cells| i32::from(cells) * CELL_PX))
    }
}

/// A camera that shows all of `bounds`, and a picture of the same shape.
fn framed(bounds: Bounds, shot: Shot) -> (Camera, [usize; 2]) {
    let Vec3 {
        x: width,
        y: up,
        z: deep,
    } = bounds.max - bounds.min;
    let (sin, cos) = libm::sincosf(shot.pitch.to_radians());
    let seen = [width, deep * cos + up * sin];
    let scale = (shot.scale as f32).min(MAX_SIDE / seen[0].max(seen[1]));
    let size = seen.map(|side| ((side * scale) as usize).max(1));
    (
        Camera::overview(bounds, shot.pitch, size[0] as f32 / size[1] as f32),
        size,
    )
}

/// A picture averaged down to fit a cell of a contact sheet.
pub fn thumbnail(picture: &Picture) -> Picture {
    let fit = |axis: usize, side: usize| THUMBNAIL[axis] as f32 / side as f32;
    let scale = fit(0, picture.width).min(fit(1, picture.height)).min(1.0);
    let [width, height] =
        [picture.width, picture.height].map(|it| ((it as f32 * scale) as usize).max(1));
    let mut sums = vec![[0u32; 5]; width * height];
    for (y, row) in picture.pixels.chunks(picture.width.max(1)).enumerate() {
        for (x, pixel) in row.iter().enumerate() {
            let sum = &mut sums[y * height / picture.height * width + x * width / picture.width];
            let parts = pixel.to_le_bytes().into_iter().chain([1]);
            sum.iter_mut()
                .zip(parts)
                .for_each(|(sum, part)| *sum += u32::from(part));
        }
    }
    let mean = |[channels @ .., count]: [u32; 5]| {
        u32::from_le_bytes(channels.map(|it| (it / count.max(1)) as u8))
    };
    Picture {
        width,
        height,
        pixels: sums.into_iter().map(mean).collect(),
    }
}

/// Pictures in a grid, each shrunk to fit and under its label.
pub fn contact_sheet(pictures: &[(String, Picture)]) -> Picture {
    let label_height = overlay::LINE_HEIGHT as usize + SHEET_MARGIN;
    let cell = [
        THUMBNAIL[0] + SHEET_MARGIN,
        THUMBNAIL[1] + label_height + SHEET_MARGIN,
    ];
    let columns = pictures.len().saturating_sub(1).isqrt() + 1;
    let width = columns * cell[0] + SHEET_MARGIN;
    let height = pictures.len().div_ceil(columns) * cell[1] + SHEET_MARGIN;
    let mut sheet = Picture::filled(width, height, SHEET_COLOR);
    for (number, (label, picture)) in pictures.iter().enumerate() {
        let left = number % columns * cell[0] + SHEET_MARGIN;
        let corner = (number / columns * cell[1] + SHEET_MARGIN) * width + left;
        label_rects(label, |area| {
            let [x, y, len, _] = area.map(|it| it as usize);
            if x + len <= THUMBNAIL[0] && y < label_height {
                sheet.pixels[corner + y * width + x..][..len].fill(LABEL_COLOR);
            }
        });
        let small = thumbnail(picture);
        for (y, row) in (label_height..).zip(small.pixels.chunks(small.width)) {
            sheet.pixels[corner + y * width..][..row.len()].copy_from_slice(row);
        }
    }
    sheet
}
