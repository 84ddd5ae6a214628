//! Where a pak's maps lie beside each other, and what stands on them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use anyhow::anyhow;
use serde::Deserialize;
use serde_json::{Value, json};
use vxcook_spec::{BLOCK_PX, CELL_PX};

const BLOCK_CELLS: i64 = (BLOCK_PX / CELL_PX) as i64;
/// The cells left empty between maps that are not connected.
const GAP: i64 = 4;
/// In a block of 4 by 4 tiles, the one that a character stands on in each of its cells.
const FOOT_TILES: [usize; 4] = [4, 6, 12, 14];

/// A column and a row of cells.
pub type Cell = [i64; 2];

/// What the GAME section says about the maps.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Maps {
    maps: BTreeMap<String, Map>,
    cooked_maps: Vec<String>,
    #[serde(default)]
    map_palette: BTreeMap<String, i32>,
    #[serde(default)]
    tilesets: Value,
}

/// The loose parts are so because Lua's empty table may be written as a list or as an object.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Map {
    index: i32,
    width: u16,
    height: u16,
    /// For a map that is not whole blocks, its size and by side its connections' offsets.
    cells: Option<[u16; 2]>,
    cell_offsets: Value,
    tileset: String,
    blocks: Value,
    connections: Value,
    warps: Value,
    signs: Value,
    objects: Value,
}

/// A warp, a sign or a character.
#[derive(Debug)]
pub struct Marker {
    /// Unique among all maps, in words that no importer rewrites.
    pub name: String,
    /// The middle of its cell at the height of the ground: east, up and south, in cells.
    pub position: [f64; 3],
    /// Its `kind`, and its record in the game data.
    pub properties: Value,
}

impl Maps {
    /// The maps that a user means, or all, each with the cell of its north-west corner.
    ///
    /// The first is at the origin. A group with no connection to it lies further east.
    pub fn place(&self, typed: &[String], connected: bool) -> anyhow::Result<Vec<(&str, Cell)>> {
        let wanted: Vec<_> = match typed {
            [] => self.cooked().collect(),
            _ => (typed.iter().map(|name| self.find(name))).collect::<Result<_, _>>()?,
        };
        let chosen: BTreeSet<_> = match connected {
            true => self.cooked().collect(),
            false => wanted.iter().copied().collect(),
        };
        let seams = self.seams();
        let mut seen = BTreeSet::new();
        let mut placed = Vec::new();
        let mut free_from = None;
        for first in wanted {
            let mut group = Vec::new();
            let mut pending = VecDeque::from([(first, [0, 0])]);
            while let Some((name, [x, y])) = pending.pop_front() {
                if !seen.insert(name) {
                    continue;
                }
                if chosen.contains(name) {
                    group.push((name, [x, y]));
                }
                for &(other, [east, south]) in seams.get(name).into_iter().flatten() {
                    // Where a loop of maps does not close, the seams that show must be the true ones.
                    match chosen.contains(other) {
                        true => pending.push_front((other, [x + east, y + south])),
                        false => pending.push_back((other, [x + east, y + south])),
                    }
                }
            }
            let west = group.iter().map(|(_, [x, _])| *x).min();
            let shift = free_from.zip(west).map_or(0, |(free, west)| free - west);
            for (name, [x, y]) in group {
                free_from = free_from.max(Some(x + shift + self.maps[name].cells()[0] + GAP));
                placed.push((name, [x + shift, y]));
            }
        }
        Ok(placed)
    }

    /// What the `mapShow` and `palette` ops take for a placed map.
    pub fn number_and_palette(&self, name: &str) -> (i32, i32) {
        let palette = self.map_palette.get(name).copied();
        (self.maps[name].index, palette.unwrap_or(-1))
    }

    /// A placed map's warps, signs and characters, numbered from 1 as the game does.
    pub fn markers(&self, name: &str) -> Vec<Marker> {
        let map = &self.maps[name];
        let lists = [
            ("warp", &map.warps, Some("destMap")),
            ("sign", &map.signs, None),
            ("character", &map.objects, Some("sprite")),
        ];
        let mut markers = Vec::new();
        for (kind, list, detail) in lists {
            for (number, record) in (1..).zip(list.as_array().into_iter().flatten()) {
                let Some((x, y)) = short(&record["x"]).zip(short(&record["y"])) else {
                    continue;
                };
                let detail = detail.and_then(|key| record[key].as_str());
                let detail = detail.map_or_else(String::new, |it| format!("_{it}"));
                let height = self.ground(map, [x, y]).unwrap_or(0.0) / f64::from(CELL_PX);
                let mut properties = record.clone();
                properties["kind"] = json!(kind);
                markers.push(Marker {
                    name: format!("{name}_{kind}_{number}{detail}"),
                    position: [x as f64 + 0.5, height.max(0.0), y as f64 + 0.5],
                    properties,
                });
            }
        }
        markers
    }

    fn cooked(&self) -> impl Iterator<Item = &str> {
        let names = self.cooked_maps.iter().map(String::as_str);
        names.filter(|name| self.maps.contains_key(*name))
    }

    fn find(&self, typed: &str) -> anyhow::Result<&str> {
        let exact = self.cooked().find(|&name| name == typed);
        let found = exact.or_else(|| self.cooked().find(|it| it.eq_ignore_ascii_case(typed)));
        found.ok_or_else(|| {
            let hint = vxcook_model::did_you_mean(typed, self.cooked());
            let hint = hint.as_deref().unwrap_or("`vxcook inspect` lists its maps");
            anyhow!("the pak has no map called {typed}; {hint}")
        })
    }

    /// From each map to its neighbours' corners. A connection that one side names counts for both.
    fn seams(&self) -> BTreeMap<&str, Vec<(&str, Cell)>> {
        let mut seams: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for (name, map) in &self.maps {
            for (side, connection) in map.connections.as_object().into_iter().flatten() {
                let other = connection["map"].as_str();
                let other = other.and_then(|other| self.maps.get_key_value(other));
                let Some(((other, beyond), along)) = other.zip(short(&connection["offset"])) else {
                    continue;
                };
                let along = short(&map.cell_offsets[side]).unwrap_or(along * BLOCK_CELLS);
                let [x, y] = match side.as_str() {
                    "north" => [along, -beyond.cells()[1]],
                    "south" => [along, map.cells()[1]],
                    "west" => [-beyond.cells()[0], along],
                    "east" => [map.cells()[0], along],
                    _ => continue,
                };
                seams
                    .entry(name)
                    .or_default()
                    .push((other.as_str(), [x, y]));
                seams
                    .entry(other)
                    .or_default()
                    .push((name.as_str(), [-x, -y]));
            }
        }
        seams
    }

    /// How many pixels up a character stands on a cell.
    fn ground(&self, map: &Map, cell: Cell) -> Option<f64> {
        let [x, y] = cell.map(|it| usize::try_from(it).ok());
        let (x, y) = (x?, y?);
        let tileset = &self.tilesets[&map.tileset];
        let block = map.blocks[y / 2 * usize::from(map.width) + x / 2].as_u64()?;
        let tile = tileset["blocks"][block as usize][FOOT_TILES[y % 2 * 2 + x % 2]].as_u64()?;
        tileset["groundHeights"][tile as usize].as_f64()
    }
}

impl Map {
    fn cells(&self) -> Cell {
        let whole = [self.width, self.height].map(|blocks| i64::from(blocks) * BLOCK_CELLS);
        self.cells.map_or(whole, |cells| cells.map(i64::from))
    }
}

/// A number of 16 bits, as the runtime reads coordinates.
fn short(value: &Value) -> Option<i64> {
    value.as_i64().filter(|&it| i16::try_from(it).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A road north of a town, a city north of that, and a house by itself.
    fn world() -> Maps {
        let north = |map: &str, offset: i32| json!({"north": {"map": map, "offset": offset}});
        serde_json::from_value(json!({
            "cookedMaps": ["CITY", "HOUSE", "ROAD", "TOWN"],
            "maps": {
                "TOWN": {"width": 5, "height": 4, "connections": north("ROAD", 1)},
                "ROAD": {"width": 2, "height": 9, "connections": north("CITY", -3)},
                "CITY": {"width": 10, "height": 6, "connections": []},
                "HOUSE": {
                    "width": 1, "height": 1, "tileset": "T", "blocks": [0],
                    "signs": [{"x": 1, "y": 0}, {"x": -1, "y": 900}, 7],
                },
            },
            "tilesets": {"T": {"blocks": [[0, 0, 0, 0, 0, 0, 1]], "groundHeights": [0, 8]}},
        }))
        .unwrap()
    }

    fn names(line: &str) -> Vec<String> {
        line.split(' ').map(String::from).collect()
    }

    #[test]
    fn maps_keep_their_places_across_one_that_is_left_out() {
        assert_eq!(
            world()
                .place(&names("city house TOWN city"), false)
                .unwrap(),
            [("CITY", [0, 0]), ("TOWN", [4, 30]), ("HOUSE", [24, 0])]
        );
    }

    #[test]
    fn connected_maps_come_along_and_others_do_not() {
        assert_eq!(
            world().place(&names("TOWN"), true).unwrap(),
            [("TOWN", [0, 0]), ("ROAD", [2, -18]), ("CITY", [-4, -30])]
        );
    }

    #[test]
    fn a_map_of_odd_cells_meets_its_neighbour() {
        let mut world = world();
        world.maps.get_mut("ROAD").unwrap().cells = Some([3, 17]);
        world.maps.get_mut("TOWN").unwrap().cell_offsets = json!({"north": 3});
        let placed = world.place(&names("TOWN ROAD"), false).unwrap();
        assert_eq!(placed[1], ("ROAD", [3, -17]));
    }

    #[test]
    fn a_marker_stands_on_its_ground() {
        let markers = world().markers("HOUSE");
        let positions: Vec<_> = markers.iter().map(|it| it.position).collect();
        assert_eq!(positions, [[1.5, 0.5, 0.5], [-0.5, 0.0, 900.5]]);
    }
}
