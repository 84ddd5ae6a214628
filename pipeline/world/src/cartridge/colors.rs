//! The colour rules that the games, and the RED++ hack, keep in code.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use vxcook_model::{Map, World};

/// The tilesets whose maps the game remembers as "the last place outside".
const OUTSIDE: [&str; 2] = ["OVERWORLD", "PLATEAU"];
const DEFAULT_PALETTE: &str = "ROUTE";

/// Gives each map that has no whole-screen palette the one that the game would show.
///
/// An interior wears the palette of the last place outside. That is taken to be the nearest one
/// whose warps lead to it.
pub(crate) fn complete_map_palettes(world: &mut World) {
    let mut queue: Vec<&Map> = world.maps.values().map(|map| &**map).collect();
    if queue
        .iter()
        .all(|map| world.colors.map_palettes.contains_key(&map.id))
    {
        return;
    }
    let is_outdoor = |id: &String| world.tilesets.get(id).is_some_and(|it| it.outdoor);
    queue.retain(|map| OUTSIDE.contains(&&*map.tileset) || is_outdoor(&map.tileset));
    queue.sort_by_key(|map| map.index);
    let mut outside: BTreeMap<&str, &Map> = queue.iter().map(|&map| (&*map.id, map)).collect();
    let mut queue = VecDeque::from(queue);
    while let Some(map) = queue.pop_front() {
        for next in map
            .warps
            .iter()
            .filter_map(|warp| world.maps.get(&warp.dest_map))
        {
            if !outside.contains_key(&*next.id) {
                outside.insert(&next.id, outside[&*map.id]);
                queue.push_back(next);
            }
        }
    }

    let colors = Arc::make_mut(&mut world.colors);
    for (id, map) in &world.maps {
        let named =
            |name: &str| (colors.screen_palettes.iter()).position(|(known, _)| known == name);
        let of_place = |place: &Map| match own_palette(place) {
            Some(name) => named(name),
            // A hack names a new town's palette after it, as the game does.
            None => (colors.map_palettes.get(&place.id).copied()).or_else(|| {
                named(place.id.split('_').next()?).filter(|_| !place.connections.is_empty())
            }),
        };
        let position = of_place(map)
            .or_else(|| of_place(outside.get(&**id)?))
            .or_else(|| named(DEFAULT_PALETTE));
        if let Some(position) = position {
            colors.map_palettes.entry(id.clone()).or_insert(position);
        }
    }
}

fn own_palette(map: &Map) -> Option<&'static str> {
    Some(match (&*map.id, &*map.tileset) {
        ("PALLET_TOWN" | "LORELEIS_ROOM", _) => "PALLET",
        ("VIRIDIAN_CITY", _) => "VIRIDIAN",
        ("PEWTER_CITY", _) => "PEWTER",
        ("CERULEAN_CITY", _) => "CERULEAN",
        ("LAVENDER_TOWN", _) => "LAVENDER",
        ("VERMILION_CITY", _) => "VERMILION",
        ("CELADON_CITY", _) => "CELADON",
        ("FUCHSIA_CITY", _) => "FUCHSIA",
        ("CINNABAR_ISLAND", _) => "CINNABAR",
        ("INDIGO_PLATEAU", _) => "INDIGO",
        ("SAFFRON_CITY", _) => "SAFFRON",
        ("BRUNOS_ROOM", _) | (_, "CAVERN") => "CAVE",
        (_, "CEMETERY") => "GRAYMON",
        (id, _) if id.starts_with("ROUTE_") => DEFAULT_PALETTE,
        _ => return None,
    })
}

const GRAY: u8 = 0;
const BLUE: u8 = 3;
const YELLOW: u8 = 4;
const BROWN: u8 = 5;

/// Tiles that RED++ moves to another group on one map.
pub(crate) fn map_groups(map: &str) -> &'static [(u8, u8)] {
    match map {
        // Benches, a counter, and the sky.
        "CELADON_MART_1F" => &[
            (0x07, YELLOW),
            (0x08, YELLOW),
            (0x17, YELLOW),
            (0x18, YELLOW),
        ],
        "CELADON_MART_3F" => &[(0x37, BROWN)],
        "CELADON_MART_ROOF" => &[
            (0x4b, BLUE),
            (0x4c, BLUE),
            (0x4d, BLUE),
            (0x4e, BLUE),
            (0x4f, BLUE),
        ],
        _ => &[],
    }
}

/// Tiles that RED++ moves to another group throughout a tileset.
pub(crate) fn tileset_groups(tileset: &str) -> &'static [(u8, u8)] {
    match tileset {
        // A grave marker.
        "CEMETERY" => &[(0x22, GRAY)],
        _ => &[],
    }
}
