//! A cartridge's tilesets and maps.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Deserialize;
use vxcook_import::{Hack, Image, Import, datasets};
use vxcook_model::{
    Connection, Diagnostic, Direction, Map, Object, Place, Ring, Sign, TILE_SIDE, Tile,
    TileAnimation, Tileset, Warp,
};

const WATER_TILE: u8 = 0x14;
const SHORE_TILES: [u8; 2] = [0x32, 0x48];
const FLOWER_TILE: u8 = 0x03;
/// The overworld's block of four round trees.
const TREE_WALL_BLOCK: u8 = 0x0f;

type Tilesets = BTreeMap<String, Arc<Tileset>>;

pub(super) fn tilesets(import: &Import, hack: Option<&Hack>) -> Result<Tilesets, Diagnostic> {
    let sheet = |key: &str| import.images.get(key).map(tiles).unwrap_or_default();
    let flowers = [1, 2, 3].map(|frame| {
        sheet(&format!("tilesets/flower{frame}"))
            .first()
            .copied()
            .unwrap_or_default()
    });
    let field = field(import)?;
    let tilesets = import.tilesets.0.iter().map(|(id, stored)| {
        let mut tileset = Tileset {
            tiles: sheet(stored.image.key()),
            blocks: stored.blocks.clone(),
            walkable: stored.walkable.iter().copied().collect(),
            doors: stored.door_tiles.iter().copied().collect(),
            warps: stored.warp_tiles.iter().copied().collect(),
            counters: stored.counter_tiles.clone(),
            grass: stored.grass_tile,
            animation_name: Some(stored.animation.to_string()),
            cuttable_blocks: (field.cut_tree_swaps.iter())
                .map(|swap| swap.before)
                .filter(|&block| usize::from(block) < stored.blocks.len())
                .collect(),
            ..new_tileset(id)
        };
        if hack.is_some_and(|hack| hack.new_tilesets.contains(id))
            && !field.water_tilesets.contains(&**id)
        {
            tileset.water.clear();
            tileset.shore.clear();
        }
        if tileset.outdoor && usize::from(TREE_WALL_BLOCK) < tileset.blocks.len() {
            tileset.ring = Ring::TreeWall(TREE_WALL_BLOCK);
        }
        animate(&mut tileset, &flowers);
        (id.to_string(), Arc::new(tileset))
    });
    Ok(tilesets.collect())
}

/// A tileset with only what the games' code assumes about it.
pub(crate) fn new_tileset(id: &str) -> Tileset {
    Tileset {
        id: id.into(),
        water: BTreeSet::from([WATER_TILE]),
        // On the dock, those tiles are its planks.
        shore: if id == "SHIP_PORT" {
            BTreeSet::new()
        } else {
            SHORE_TILES.into()
        },
        outdoor: id == "OVERWORLD",
        ..Tileset::default()
    }
}

/// Derives a tileset's animations from its art and its animation's constant.
pub(crate) fn animate(tileset: &mut Tileset, flowers: &[Tile; 3]) {
    let name = tileset.animation_name.as_deref();
    tileset.flower = (name == Some("TILEANIM_WATER_FLOWER")).then_some(FLOWER_TILE);
    let has_water = tileset.flower.is_some() || name == Some("TILEANIM_WATER");
    let water = has_water.then(|| TileAnimation::ripple(WATER_TILE, tileset.tile(WATER_TILE)));
    tileset.animations = water
        .into_iter()
        .chain(
            tileset
                .flower
                .map(|tile| TileAnimation::sway(tile, flowers)),
        )
        .collect();
}

fn tiles(sheet: &Image) -> Vec<Tile> {
    let strips = sheet.pixels.as_chunks::<TILE_SIDE>().0;
    let columns = usize::from(sheet.width) / TILE_SIDE;
    (0..strips.len() / TILE_SIDE)
        .map(|tile| {
            std::array::from_fn(|y| {
                strips[(tile / columns * TILE_SIDE + y) * columns + tile % columns]
            })
        })
        .collect()
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Field {
    cut_tree_swaps: Vec<Swap>,
    water_tilesets: BTreeSet<String>,
}

#[derive(Deserialize)]
struct Swap {
    before: u8,
}

fn field(import: &Import) -> Result<Field, Diagnostic> {
    serde_json::from_str(&import.json("field").unwrap_or_default()).map_err(|_| {
        Diagnostic::error("cannot read `field.cutTreeSwaps` or `field.waterTilesets`")
            .hint(r#"write lists such as [{"before": 50, "after": 109}] and ["OVERWORLD"]"#)
    })
}

pub(super) fn maps(
    import: &Import,
    tilesets: &Tilesets,
) -> Result<BTreeMap<String, Arc<Map>>, Diagnostic> {
    let maps = import.maps.0.iter().map(|(id, stored)| {
        let map = map(stored);
        let count = tilesets
            .get(&map.tileset)
            .map_or(0, |tileset| tileset.blocks.len());
        let Some(at) = map
            .blocks
            .iter()
            .position(|&block| usize::from(block) >= count)
        else {
            return Ok((id.to_string(), Arc::new(map)));
        };
        let width = usize::from(map.width);
        Err(Diagnostic::error(format!(
            "block {} is placed, but {} has only {count} blocks",
            map.blocks[at], map.tileset
        ))
        .on_map(map.id)
        .at(Place::Block((at % width) as i32, (at / width) as i32))
        .hint("raise that tileset's `blockCount` in the manifest"))
    });
    maps.collect()
}

fn map(stored: &datasets::MapRecord) -> Map {
    let connections = Direction::ALL.into_iter().filter_map(|side| {
        let stored = stored.connections.get(side.name())?;
        Some((
            side,
            Connection {
                map: stored.map.to_string(),
                offset: stored.offset,
            },
        ))
    });
    let warp = |warp: &datasets::Warp| Warp {
        x: warp.x.into(),
        y: warp.y.into(),
        dest_map: warp.dest_map.to_string(),
        dest_warp: warp.dest_warp,
    };
    let sign = |sign: &datasets::Sign| Sign {
        x: sign.x.into(),
        y: sign.y.into(),
        text: sign.text.to_string(),
    };
    Map {
        id: stored.id.to_string(),
        label: stored.label.to_string(),
        index: stored.index.into(),
        source: Some(stored.source.clone()),
        tileset: stored.tileset.to_string(),
        width: stored.width.into(),
        height: stored.height.into(),
        blocks: stored.blocks.clone(),
        border_block: stored.border_block,
        connections: connections.collect(),
        warps: stored.warps.iter().map(warp).collect(),
        signs: stored.signs.iter().map(sign).collect(),
        objects: stored.objects.iter().map(object).collect(),
        ..Map::default()
    }
}

fn object(stored: &datasets::Object) -> Object {
    Object {
        index: stored.index,
        name: stored.name.as_deref().map(Into::into),
        x: stored.x,
        y: stored.y,
        sprite: stored.sprite.to_string(),
        movement: stored.movement.into(),
        range: stored.range.into(),
        text: stored.text.to_string(),
        hidden: stored.hidden == Some(true),
        item: stored.item.as_deref().map(Into::into),
        trainer_class: stored.trainer_class.as_deref().map(Into::into),
        trainer_party: stored.trainer_party.map(Into::into),
        pokemon: stored.pokemon.as_deref().map(Into::into),
        level: stored.level.map(Into::into),
    }
}
