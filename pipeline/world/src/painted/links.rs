//! Makes ordinary maps of painted ones, and joins them by their edges and their doors.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use vxcook_model::{Connection, Direction, Map, Warp};

use super::file::PaintedFile;
use super::walking::{BORDER_BLOCK, TILESET, Walking, distance};
use crate::names;

/// The most warps that the playtest reads of one map.
const MAX_WARPS: usize = 1024;

/// A painted map on its way into the world.
pub(crate) struct Linked<'a> {
    pub map: Map,
    file: &'a PaintedFile,
    walking: Walking,
    /// How many cells along each side its neighbour starts. A connection counts whole blocks.
    offsets: BTreeMap<Direction, i32>,
}

impl<'a> Linked<'a> {
    pub fn new(id: &str, file: &'a PaintedFile) -> Self {
        let [width, height] = file.walking.size.map(|cells| (cells as u16).div_ceil(2));
        let map = Map {
            id: id.to_owned(),
            label: names::label(id),
            tileset: TILESET.to_owned(),
            width,
            height,
            border_block: BORDER_BLOCK,
            outdoor: Some(file.painting.outdoor),
            signs: file.events.signs.clone(),
            objects: file.events.characters.clone(),
            props: file.events.props.clone(),
            ..Map::default()
        };
        Self {
            map,
            file,
            walking: file.walking.clone(),
            offsets: BTreeMap::new(),
        }
    }

    /// The map, and the members that its record in the game data has beyond an ordinary map's.
    pub fn finish(self) -> (Map, String) {
        let ([columns, rows], offsets) = (self.walking.size, serde_json::json!(self.offsets));
        let members = format!(
            r#""cells":[{columns},{rows}],"cellOffsets":{offsets},"tiled":{}"#,
            self.file.events.data
        );
        (
            Map {
                blocks: self.walking.blocks(),
                ..self.map
            },
            members,
        )
    }

    /// Adds a warp, and gives its number.
    fn add_warp(&mut self, [x, y]: [i32; 2], dest_map: &str, dest_warp: u32) -> u32 {
        self.map.warps.push(Warp {
            x,
            y,
            dest_map: dest_map.to_owned(),
            dest_warp,
        });
        self.map.warps.len() as u32
    }
}

/// Joins the maps of one world that touch. Each comes as its position in `maps` and its place in pixels.
pub(crate) fn join_edges(maps: &mut [Linked<'_>], placed: &[(usize, [i64; 2])]) {
    let area = |&(map, at): &(usize, [i64; 2])| {
        let (file, grid) = (maps[map].file, maps[map].file.painting.patches.size);
        let least = [0, 1].map(|axis| at[axis] + file.corner[axis]);
        (
            map,
            least,
            [0, 1].map(|axis| least[axis] + i64::from(file.walking.size[axis]) * grid[axis] as i64),
            grid,
        )
    };
    let areas: Vec<_> = placed.iter().map(area).collect();
    let mut seams = Vec::new();
    for &(a, a_least, a_most, grid) in &areas {
        for &(b, b_least, b_most, _) in areas.iter().filter(|other| other.0 != a && other.3 == grid)
        {
            for (side, across, along) in [(Direction::East, 0, 1), (Direction::South, 1, 0)] {
                let shared = a_most[along].min(b_most[along]) - a_least[along].max(b_least[along]);
                if a_most[across] == b_least[across] && shared >= grid[along] as i64 {
                    seams.push((
                        Reverse(shared),
                        a,
                        b,
                        side,
                        ((b_least[along] - a_least[along]) / grid[along] as i64) as i32,
                    ));
                }
            }
        }
    }
    seams.sort_unstable();
    for (_, a, b, side, offset) in seams {
        let ends = [(a, b, side, offset), (b, a, side.opposite(), -offset)];
        if ends
            .iter()
            .all(|&(from, _, side, _)| !maps[from].offsets.contains_key(&side))
        {
            for (from, to, side, offset) in ends {
                let connection = Connection {
                    map: maps[to].map.id.clone(),
                    offset: offset / 2,
                };
                maps[from].map.connections.insert(side, connection);
                maps[from].offsets.insert(side, offset);
            }
        } else if maps[a]
            .map
            .connections
            .get(&side)
            .is_none_or(|seam| seam.map != maps[b].map.id)
        {
            warp_across(maps, a, b, side, offset);
        }
    }
}

/// A side has one neighbour that is seen, so the way to any other is a row of warps.
fn warp_across(maps: &mut [Linked<'_>], a: usize, b: usize, side: Direction, offset: i32) {
    let [width, height] = maps[a].walking.size;
    let ids = [a, b].map(|map| maps[map].map.id.clone());
    for along in 0..width.max(height) {
        let (from, to) = match side {
            Direction::East => ([width - 1, along], [0, along - offset]),
            _ => ([along, height - 1], [along - offset, 0]),
        };
        if maps[a].walking.is_open(from)
            && maps[b].walking.is_open(to)
            && maps[a].map.warps.len().max(maps[b].map.warps.len()) < MAX_WARPS
        {
            let there = maps[b].map.warps.len() as u32 + 1;
            let here = maps[a].add_warp(from, &ids[1], there);
            maps[b].add_warp(to, &ids[0], here);
        }
    }
}

/// Makes warps of the doors that name a map. `is_known` says whether the world has another of that id.
pub(crate) fn join_doors(maps: &mut [Linked<'_>], is_known: impl Fn(&str) -> bool) {
    let positions: BTreeMap<String, usize> = maps
        .iter()
        .enumerate()
        .map(|(at, it)| (it.map.id.clone(), at))
        .collect();
    let mut unpaired = Vec::new();
    for (from, linked) in maps.iter_mut().enumerate() {
        for door in &linked.file.events.doors {
            let leads = |id: &&String| {
                **id != linked.map.id && (positions.contains_key(*id) || is_known(id))
            };
            let Some(id) = door.maps.iter().find(leads) else {
                continue;
            };
            // A game opens a door in a wall when the player walks against it.
            let is_walled = !door.cells.iter().any(|&cell| linked.walking.is_open(cell));
            for &cell in &door.cells {
                let is_taken = linked.map.warps.iter().any(|warp| [warp.x, warp.y] == cell);
                if !is_taken
                    && (is_walled || linked.walking.is_open(cell))
                    && linked.map.warps.len() < MAX_WARPS
                {
                    linked.walking.open(cell);
                    let number = linked.add_warp(cell, id, door.warp.unwrap_or(1));
                    unpaired.extend(
                        positions
                            .get(id)
                            .map(|&to| (from, number, to, door.arrival)),
                    );
                }
            }
        }
    }
    for (from, number, to, arrival) in unpaired {
        let (id, target) = (maps[from].map.id.clone(), &mut maps[to]);
        let grid = target.file.painting.patches.size;
        let arrival = arrival.map(|at| match target.walking.index(at) {
            Some(_) => at,
            None => [0, 1].map(|axis| at[axis] / grid[axis] as i32),
        });
        let back = (1..)
            .zip(&target.map.warps)
            .filter(|(_, warp)| warp.dest_map == id);
        let back = back
            .min_by_key(|(_, warp)| arrival.map(|at| distance(at, [warp.x, warp.y])))
            .map(|it| it.0);
        // A warp can only arrive on another, so a one-way door gets a way back.
        let back = back.unwrap_or_else(|| {
            let cell = arrival
                .and_then(|at| target.walking.nearest_open(at))
                .or(target.file.start);
            target.add_warp(cell.unwrap_or_default(), &id, number)
        });
        maps[from].map.warps[number as usize - 1].dest_warp = back;
    }
}
