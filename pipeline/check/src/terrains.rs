//! Each map as the playtest reads it from a pak, kept until the map changes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use vxcook_core::game::Game;
use vxcook_core::playtest::reach::Terrain;
use vxcook_model::shapes::Shapes;
use vxcook_model::{Map, Object, Tileset, World};
use vxcook_voxelize::stages::classify::classify;
use vxcook_voxelize::stages::measure::{Surroundings, measure};
use vxcook_voxelize::stages::pak::gamedata::{GameData, gamedata, map_json, tileset_json};

use crate::Solid;

/// The table of the game data that holds ledges, levels and carpets.
const RULES: &str = "field";

#[derive(Debug, Default)]
pub(crate) struct Terrains {
    rules: Option<Arc<str>>,
    by_map: BTreeMap<String, (Basis, Option<Terrain>)>,
}

/// All that a terrain is made from, but the rules.
#[derive(Debug, PartialEq, Eq)]
struct Basis {
    map: Arc<Map>,
    tileset: Arc<Tileset>,
    shapes: Arc<Shapes>,
    solid: Vec<[i32; 2]>,
    making_way: Vec<[i32; 2]>,
}

impl Terrains {
    pub fn get(&self, map: &str) -> Option<&Terrain> {
        self.by_map.get(map)?.1.as_ref()
    }

    /// Brings the terrains up to date, and says how many that took.
    pub fn update(&mut self, world: &World, stock: &World, solid: &Solid) -> usize {
        let rules = world.game.tables.get(RULES).cloned();
        if std::mem::replace(&mut self.rules, rules) != self.rules {
            self.by_map.clear();
        }
        self.by_map.retain(|id, _| world.maps.contains_key(id));
        let stale: Vec<Basis> = (world.maps.values())
            .filter_map(|map| Basis::of(map, world, stock, solid))
            .filter(|basis| {
                self.by_map
                    .get(&basis.map.id)
                    .is_none_or(|(old, _)| old != basis)
            })
            .collect();
        let count = stale.len();
        if count > 0 {
            let game = game(world, &stale);
            self.by_map.par_extend(stale.into_par_iter().map(|basis| {
                let id = basis.map.id.clone();
                let terrain =
                    (game.as_ref()).and_then(|game| Terrain::new(game, &id, &basis.making_way));
                (id, (basis, terrain))
            }));
        }
        count
    }
}

impl Basis {
    fn of(map: &Arc<Map>, world: &World, stock: &World, solid: &Solid) -> Option<Self> {
        let original = stock.maps.get(&map.id).map_or(&[][..], |it| &it.objects);
        // The cartridge's scripts move its guards, sleepers and boulders, and pick up its items.
        let is_stock = |object: &&Object| {
            (original.iter())
                .any(|it| (it.x, it.y, &it.sprite) == (object.x, object.y, &object.sprite))
        };
        Some(Self {
            map: Arc::clone(map),
            tileset: Arc::clone(world.tilesets.get(&map.tileset)?),
            shapes: Arc::clone(world.shapes.get(&map.tileset)?),
            solid: solid.get(&map.id).cloned().unwrap_or_default(),
            making_way: (map.objects.iter().filter(is_stock))
                .map(|object| [object.x, object.y])
                .collect(),
        })
    }

    fn bushes(&self) -> Vec<[i32; 2]> {
        let Self {
            map,
            tileset,
            shapes,
            ..
        } = self;
        if !(map.blocks.iter()).any(|block| tileset.cuttable_blocks.contains(block)) {
            return Vec::new();
        }
        let classified = classify(map, tileset, shapes);
        measure(map, tileset, shapes, &classified, &Surroundings::default()).stamps()
    }
}

/// The game data of a pak with only these maps, and nothing that is only drawn or said.
fn game(world: &World, maps: &[Basis]) -> Option<Game> {
    let records: Vec<_> = (maps.iter())
        .map(|basis| (&*basis.map.id, map_json(&basis.map)))
        .collect();
    let used: BTreeSet<&str> = maps.iter().map(|basis| &*basis.map.tileset).collect();
    // The others are named, since a cartridge's ledges depend on which there are.
    let tilesets: Vec<_> = (world.tilesets.iter())
        .map(|(id, tileset)| match used.contains(&**id) {
            true => (&**id, tileset_json(tileset, &[])),
            false => (&**id, "{}".to_owned()),
        })
        .collect();
    let mut rules = vxcook_model::Game::clone(&world.game);
    rules.tables.retain(|name, _| name == RULES);
    let json = gamedata(&GameData {
        cooked_maps: &[],
        maps: &borrowed(&records),
        tilesets: &borrowed(&tilesets),
        game: &rules,
        flat: &Default::default(),
        map_palettes: &BTreeMap::new(),
        solid: &maps.iter().map(|it| (&*it.map.id, &*it.solid)).collect(),
    });
    let bushes = maps.par_iter().map(|it| (it.map.index, it.bushes()));
    Game::of_rules(json.as_bytes(), bushes.collect()).ok()
}

fn borrowed<'a>(records: &'a [(&str, String)]) -> Vec<(&'a str, &'a str)> {
    records.iter().map(|(id, json)| (*id, &**json)).collect()
}
