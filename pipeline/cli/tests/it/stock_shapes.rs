//! Every template and every kind of scenery is built, on Red and in the demo world.

use std::collections::BTreeSet;
use std::sync::Arc;

use vxcook_model::shapes::Class;
use vxcook_model::{Map, Ring, World};
use vxcook_voxelize::classify::classify;
use vxcook_voxelize::measure::{Explanation, Measured, Surroundings, measure};
use vxcook_world::{Disk, Loader};

fn red() -> World {
    let project = tempfile::tempdir().unwrap();
    let settings = "format = 1\n[cartridge]\n";
    std::fs::write(project.path().join("vxcook.toml"), settings).unwrap();
    let loaded = Loader::default().load(project.path(), &Disk);
    assert_eq!(loaded.diagnostics, []);
    loaded.world.unwrap()
}

fn measured(world: &World, map: &Map) -> Measured {
    let (tileset, shapes) = (&world.tilesets[&map.tileset], &world.shapes[&map.tileset]);
    let classified = classify(map, tileset, shapes);
    measure(map, tileset, shapes, &classified, &Surroundings::default())
}

/// How each tile of a map got its shape.
fn tiles(world: &World, map: &Map) -> impl Iterator<Item = Explanation> + use<> {
    let measured = measured(world, map);
    let [width, height] = [map.width, map.height].map(|blocks| i32::from(blocks) * 4);
    (0..width * height).map(move |at| measured.explain(at % width, at / width).unwrap())
}

fn template(id: &str) -> String {
    format!("the building template `{id}`")
}

#[test]
#[ignore = "needs VOXELMON_ROM, VOXELMON_G1R and VOXELMON_VOXELMOD"]
fn all_55_templates_are_built() {
    let mut world = red();
    let mut unbuilt = BTreeSet::new();
    for (tileset, shapes) in &world.shapes {
        let templates = shapes.buildings.iter();
        unbuilt.extend(templates.map(|it| (tileset.clone(), template(&it.id))));
    }
    assert_eq!(unbuilt.len(), 55);
    for map in world.maps.values() {
        let reasons: BTreeSet<_> = tiles(&world, map).filter_map(|it| it.shaped_by).collect();
        unbuilt.retain(|(tileset, reason)| *tileset != map.tileset || !reasons.contains(reason));
    }

    // Its only match is the top of Lavender's tower, which the profile gives to another template.
    let shadowed = template("gabled_block_6x6");
    assert_eq!(unbuilt, [("OVERWORLD".into(), shadowed.clone())].into());
    let shapes = Arc::make_mut(world.shapes.get_mut("OVERWORLD").unwrap());
    shapes.buildings.retain(|it| it.id != "pokemon_tower_top");
    let mut route = tiles(&world, &world.maps["ROUTE_10"]);
    assert!(route.any(|tile| tile.shaped_by.as_ref() == Some(&shadowed)));
}

#[test]
#[ignore = "needs VOXELMON_ROM, VOXELMON_G1R and VOXELMON_VOXELMOD"]
fn no_map_raises_a_warning() {
    let world = red();
    assert_eq!(world.maps.len(), 222);
    for map in world.maps.values() {
        assert_eq!(measured(&world, map).diagnostics, []);
    }
}

#[test]
#[ignore = "needs VOXELMON_ROM, VOXELMON_G1R and VOXELMON_VOXELMOD"]
fn only_the_tree_wall_is_left_as_boxes() {
    let world = red();
    for map in world.maps.values() {
        let tileset = &world.tilesets[&map.tileset];
        let wall = match tileset.ring {
            Ring::TreeWall(block) => &tileset.blocks[usize::from(block)][..],
            Ring::BorderBlock => &[],
        };
        for tile in tiles(&world, map).filter(|it| is_scenery(it.class)) {
            let is_built = tile.shaped_by.is_some() || wall.contains(&tile.tile);
            assert!(is_built, "{}: {tile:?}", map.id);
        }
    }
}

#[test]
fn the_demo_world_has_every_kind_of_scenery() {
    let inputs = concat!(env!("CARGO_MANIFEST_DIR"), "/../../inputs");
    let loaded = Loader::default().load(inputs.as_ref(), &Disk);
    let world = loaded.world.unwrap();
    let tiles = world.maps.values().flat_map(|map| tiles(&world, map));
    let built = tiles.filter_map(|tile| Some((tile.class, tile.shaped_by?)));
    let (classes, reasons): (BTreeSet<_>, BTreeSet<_>) = built.unzip();
    for &class in Class::ALL.iter().filter(|&&class| is_scenery(class)) {
        // A cut-out on furniture leaves its tiles to the furniture.
        let is_on_furniture = matches!(class, Class::Cutout | Class::Console);
        assert!(is_on_furniture || classes.contains(&class), "{class:?}");
    }
    let templates = world.shapes.values().flat_map(|shapes| &shapes.buildings);
    let others = [
        "a cut-out that stands on furniture",
        "a removable cut-out",
        "a figure is lifted off it",
        "a mounted object is lifted off it",
    ];
    for reason in (templates.map(|it| template(&it.id))).chain(others.map(String::from)) {
        assert!(reasons.contains(&reason), "{reason}");
    }
}

/// Whether a class has a model of its own, and is not a floor or a box.
fn is_scenery(class: Class) -> bool {
    use Class::*;
    let is_floor = matches!(class, Ground | Void | Water | Grass | Flower);
    let is_structure = matches!(class, Ledge | Roof | Wall | Cliff | Tree | Fence | Sign);
    let is_furniture = matches!(class, Bed | Backrest | Counter | Table | Desk);
    !(is_floor || is_structure || is_furniture)
}
