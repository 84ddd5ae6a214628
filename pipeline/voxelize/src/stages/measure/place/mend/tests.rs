//! Each rule, on a map that has its fault without it.

use std::collections::BTreeSet;

use vxcook_model::Warp;
use vxcook_model::shapes::{Class, Template};
use vxcook_spec::pak::MeshKind;

use crate::fixture::{Fixture, extent, tile};
use crate::geometry::{Face, Facing, Rect};

/// What `look` finds without the mending, and with it.
fn both<T>(mut world: Fixture, look: impl Fn(&Fixture) -> T) -> [T; 2] {
    [false, true].map(|mend| {
        world.mend = mend;
        look(&world)
    })
}

fn model_faces(world: &Fixture) -> Vec<Face> {
    let mut faces = Vec::new();
    for plan in world.measure().plans.values() {
        for placed in &plan.placed {
            let model = plan.models[placed.model].recipe().build();
            let all = model.terrain.into_iter().chain(model.tree_fine);
            faces.extend(all.map(|face| face.moved(placed.at)));
        }
    }
    faces
}

/// The tiles whose art the models show on their tops.
fn tiles_on_top(world: &Fixture) -> BTreeSet<u8> {
    let tops = model_faces(world)
        .into_iter()
        .filter(|it| it.facing == Facing::Up);
    let texels = tops.flat_map(|face| face.uv.unwrap());
    texels
        .map(|uv| uv.map(|at| at / 256 / 8))
        .map(|[u, v]| (v * 16 + u) as u8)
        .collect()
}

/// The height and the art of a column, in the first chunk.
fn column(world: &Fixture, x: i32, y: i32) -> (i16, u8) {
    let plans = world.measure().plans;
    let plan = plans
        .values()
        .find(|it| (it.position.x, it.position.y) == (0, 0))
        .unwrap();
    (plan.heights.at(x, y), plan.column(x, y).top)
}

#[test]
fn a_black_tile_within_a_wall_is_no_pit_and_one_beside_the_floor_still_is() {
    let mut world = Fixture::new(&["aaaaaa", "a#aa#.", "aaaaaa"]);
    world.shapes.pins.insert(tile('a'), Class::Wall);
    let heights = both(world, |it| [1, 4].map(|x| column(it, x, 1).0));
    assert_eq!(heights, [[0, 0], [16, 0]]);
}

#[test]
fn a_map_whose_border_is_water_lies_in_the_sea() {
    let mut world = Fixture::new(&["~~~~"; 4]).ringed('a');
    world.map.border_block = 0;
    let is_wet = |it: &Fixture| !it.quads(MeshKind::Water, true).is_empty();
    assert_eq!(both(world, is_wet), [false, true]);
    let mut inland = Fixture::new(&["~~~~", "...."]).ringed('a');
    inland.map.border_block = 0;
    assert_eq!(both(inland, is_wet), [false, false]);
}

#[test]
fn the_ring_goes_on_beside_a_neighbour_and_never_over_it() {
    let mut world = Fixture::new(&["...."]).ringed('a');
    world.surroundings.neighbours = vec![Rect::new(0, -16, 4, 16)];
    let [before, after] = both(world, |it| {
        Vec::from_iter(it.quads(MeshKind::Terrain, true).iter().map(extent))
    });
    let north = |quads: &[[[i16; 3]; 2]]| quads.iter().map(|[min, _]| min[2]).min().unwrap();
    assert_eq!([north(&before), north(&after)], [-32, -160]);
    let over_it =
        |[min, max]: &[[i16; 3]; 2]| max[0] > 0 && min[0] < 32 && max[2] > -128 && min[2] < 0;
    assert!(!after.iter().any(over_it));
}

#[test]
fn a_counter_shows_no_front_and_no_floor_on_its_top() {
    let mut world = Fixture::new(&["......dd", ".CCC..dd", ".CdC....", ".aaa...."]);
    world.shapes.pins.insert(tile('a'), Class::Counter);
    // As floor, `d` lies in a cell that can be walked on.
    world.tileset.blocks[1][6] = tile('.');
    world.mend = true;
    assert_eq!(tiles_on_top(&world), [tile('C')].into());
    let tallest = model_faces(&world)
        .iter()
        .flat_map(|it| it.corners)
        .map(|at| at[1])
        .max();
    assert_eq!((tallest, column(&world, 2, 2).0), (Some(8), 0));
}

#[test]
fn a_tall_box_in_the_water_becomes_a_vessel_and_one_on_land_stays() {
    for (around, is_vessel) in [("~", true), (".", false)] {
        let (open, ship) = (
            around.repeat(16),
            format!("{0}{0}{1}{0}{0}", around, "a".repeat(12)),
        );
        let rows = [&open, &open, &ship, &ship, &ship, &ship, &open, &open];
        let mut world = Fixture::new(&rows);
        world.shapes.pins.insert(tile('a'), Class::Roof);
        world.tileset.tiles[usize::from(tile('a'))][0] = [3; 8];
        let [before, after] = both(world, |it| (column(it, 2, 2).0, model_faces(it)));
        assert!(before.0 == 28 && before.1.is_empty());
        let decks = after.1.iter().filter(|it| it.facing == Facing::Up);
        let decks = BTreeSet::from_iter(decks.map(|it| it.corners[0][1]));
        assert_eq!((after.0 < 0, decks.len() > 1), (is_vessel, is_vessel));
    }
}

#[test]
fn a_field_of_one_wall_tile_in_the_water_lies_low_and_a_wall_with_a_face_stands() {
    let mut world = Fixture::new(&["~~~~~~~~", "~aa~~bb~", "~aa~~cc~", "~~~~~~~~"]);
    world
        .shapes
        .pins
        .extend("abc".chars().map(|it| (tile(it), Class::Wall)));
    let heights = both(world, |it| [1, 5].map(|x| column(it, x, 1).0));
    assert_eq!(heights, [[16, 16], [-2, 16]]);
}

#[test]
fn a_warp_beside_a_building_gets_a_door_on_that_wall() {
    let mut world = Fixture::new(&["..aa....", "..aa..D."]);
    world.shapes.buildings.push(Template {
        id: "gate".into(),
        tiles: vec![vec![tile('a'); 2]; 2],
        ..Template::default()
    });
    let warp = |x| Warp {
        x,
        y: 0,
        dest_map: String::new(),
        dest_warp: 1,
    };
    world.map.warps = vec![warp(0), warp(3)];
    let [before, after] = both(world, model_faces);
    let xs = BTreeSet::from_iter(after.iter().flat_map(|it| it.corners).map(|at| at[0]));
    assert!(before.is_empty());
    assert_eq!((xs.first(), xs.last()), (Some(&15), Some(&19)));
}

#[test]
fn a_canopy_stands_on_the_floor_that_its_drawing_shows() {
    let mut world = Fixture::new(&["aaaa_...", "aaaa....", "aaaa....", "aaa....."]);
    world.shapes.pins.insert(tile('a'), Class::Canopy);
    // Around its outline it is as plain as the other floor.
    let mut art = [[1; 8]; 8];
    art[3][3..5].fill(3);
    world.tileset.tiles[usize::from(tile('a'))] = art;
    world.tileset.tiles[usize::from(tile('.'))] = [[0; 8]; 8];
    assert_eq!(both(world, |it| column(it, 1, 1).1), [tile('_'), tile('.')]);
}
