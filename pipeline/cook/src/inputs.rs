//! The world as salsa inputs, and how a reloaded world is merged into them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use salsa::{Durability, Setter};
use vxcook_model::shapes::Shapes;
use vxcook_model::{Art, Colors, Game, Map, Sound, Tileset, World};
use vxcook_spec::BLOCK_TILES;
use vxcook_voxelize::classify::Rect;

use crate::database::Database;
use crate::options::Settings;

#[salsa::input(singleton)]
pub(crate) struct WorldInput {
    /// Every map, in the order of their indices.
    pub maps: Vec<MapInput>,
    /// The maps that get geometry, in the same order.
    pub cooked: Vec<MapInput>,
    pub tilesets: Vec<TilesetInput>,
    pub art: Arc<Art>,
    pub colors: Arc<Colors>,
    pub sound: Option<Arc<Sound>>,
    pub game: Arc<Game>,
    pub keep_hidden: bool,
    pub tree_boxes: bool,
}

#[salsa::input]
pub(crate) struct MapInput {
    pub id: String,
    pub map: Arc<Map>,
    pub tileset: TilesetInput,
    /// Where its cooked neighbours lie, in tiles.
    pub neighbours: Vec<Rect>,
}

#[salsa::input]
pub(crate) struct TilesetInput {
    pub id: String,
    pub tileset: Arc<Tileset>,
    pub shapes: Arc<Shapes>,
}

/// Inputs start out durable and stop being so when first edited. Salsa then skips checking the
/// hundreds of maps that nobody is working on.
const UNEDITED: Durability = Durability::HIGH;
const EDITED: Durability = Durability::LOW;

/// Sets a field only if it differs, because a salsa setter does not compare.
macro_rules! update {
    ($db:ident, $input:ident . $get:ident, $set:ident, $value:expr) => {{
        let value = $value;
        if *$input.$get($db) != value {
            $input.$set($db).with_durability(EDITED).to(value);
        }
    }};
}

/// The inputs by id. Salsa cannot delete one, so a removed map's waits here in case it returns.
#[derive(Default)]
pub(crate) struct Inputs {
    maps: BTreeMap<String, MapInput>,
    tilesets: BTreeMap<String, TilesetInput>,
}

impl Inputs {
    /// Makes the database describe `world`, of which the `cooked` maps get geometry.
    pub fn sync(
        &mut self,
        db: &mut Database,
        world: &World,
        cooked: &BTreeSet<&str>,
        settings: &Settings,
    ) {
        let tilesets: Vec<_> = (world.tilesets.iter())
            .map(|(id, tileset)| {
                self.sync_tileset(
                    db,
                    tileset,
                    world.shapes.get(id).cloned().unwrap_or_default(),
                )
            })
            .collect();
        let mut by_index: Vec<&Arc<Map>> = world.maps.values().collect();
        by_index.sort_by_key(|map| map.index);
        let maps: Vec<_> = (by_index.into_iter())
            .map(|map| self.sync_map(db, map, neighbours(map, world, cooked)))
            .collect();
        let cooked: Vec<_> = maps
            .iter()
            .copied()
            .filter(|map| cooked.contains(&**map.id(db)))
            .collect();

        let World {
            art,
            colors,
            sound,
            game,
            ..
        } = world;
        let Some(input) = WorldInput::try_get(db) else {
            let _ = WorldInput::builder(
                maps,
                cooked,
                tilesets,
                art.clone(),
                colors.clone(),
                sound.clone(),
                game.clone(),
                settings.keep_hidden,
                settings.tree_boxes,
            )
            .durability(UNEDITED)
            .new(db);
            return;
        };
        update!(db, input.maps, set_maps, maps);
        update!(db, input.cooked, set_cooked, cooked);
        update!(db, input.tilesets, set_tilesets, tilesets);
        update!(db, input.art, set_art, art.clone());
        update!(db, input.colors, set_colors, colors.clone());
        update!(db, input.sound, set_sound, sound.clone());
        update!(db, input.game, set_game, game.clone());
        update!(db, input.keep_hidden, set_keep_hidden, settings.keep_hidden);
        update!(db, input.tree_boxes, set_tree_boxes, settings.tree_boxes);
    }

    fn sync_tileset(
        &mut self,
        db: &mut Database,
        tileset: &Arc<Tileset>,
        shapes: Arc<Shapes>,
    ) -> TilesetInput {
        let input = *self.tilesets.entry(tileset.id.clone()).or_insert_with(|| {
            TilesetInput::builder(tileset.id.clone(), tileset.clone(), shapes.clone())
                .durability(UNEDITED)
                .new(db)
        });
        update!(db, input.tileset, set_tileset, tileset.clone());
        update!(db, input.shapes, set_shapes, shapes);
        input
    }

    fn sync_map(&mut self, db: &mut Database, map: &Arc<Map>, neighbours: Vec<Rect>) -> MapInput {
        let tileset = self.tilesets[&map.tileset];
        let input = *self.maps.entry(map.id.clone()).or_insert_with(|| {
            MapInput::builder(map.id.clone(), map.clone(), tileset, neighbours.clone())
                .durability(UNEDITED)
                .new(db)
        });
        update!(db, input.map, set_map, map.clone());
        update!(db, input.tileset, set_tileset, tileset);
        update!(db, input.neighbours, set_neighbours, neighbours);
        input
    }
}

fn neighbours(map: &Map, world: &World, cooked: &BTreeSet<&str>) -> Vec<Rect> {
    let connected = map
        .connections
        .iter()
        .filter(|(_, seam)| cooked.contains(&*seam.map));
    connected
        .map(|(side, seam)| {
            let other = &world.maps[&seam.map];
            let size = [other.width, other.height];
            let [x, y] = side
                .neighbour_origin(seam.offset, [map.width, map.height], size)
                .map(|blocks| blocks * BLOCK_TILES);
            let [width, height] = size.map(|blocks| i32::from(blocks) * BLOCK_TILES);
            Rect::new(x, y, width, height)
        })
        .collect()
}
