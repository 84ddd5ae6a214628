use vxcook_model::Ring;

use vxcook_model::shapes::{Class, ConditionalPin, Side};

use super::*;
use crate::fixture::{Fixture, tile};

fn spot(world: &Fixture, x: i32, y: i32) -> (Class, Rule) {
    let classified = classify(&world.map, &world.tileset, &world.shapes);
    let spot = classified.spots[classified.area.index(x, y).unwrap()];
    (spot.class, spot.rule)
}

#[test]
fn a_cell_follows_its_bottom_left_tile() {
    let world = Fixture::new(&["aaaa.~#L", ".a~aaa.."]);
    assert_eq!(spot(&world, 1, 0), (Class::Ground, Rule::WalkableCell));
    assert_eq!(spot(&world, 3, 0), (Class::Water, Rule::WaterCell));
    assert_eq!(spot(&world, 4, 0), (Class::Ground, Rule::WalkableTile));
    assert_eq!(spot(&world, 5, 0), (Class::Water, Rule::WaterTile));
    assert_eq!(spot(&world, 5, 1), (Class::Wall, Rule::Fallback));
    assert_eq!(spot(&world, 6, 0), (Class::Void, Rule::BlackArt));
    assert_eq!(spot(&world, 7, 0), (Class::Ledge, Rule::ProfilePin));
}

#[test]
fn the_more_particular_pin_wins() {
    let mut world = Fixture::new(&["a.", "LL"]);
    let pin = ConditionalPin {
        side: Side::Above,
        tiles: [tile('a')].into(),
        class: Class::Fence,
    };
    world.shapes.conditional_pins.insert(tile('L'), vec![pin]);
    assert_eq!(spot(&world, 0, 1), (Class::Fence, Rule::ConditionalPin));
    assert_eq!(spot(&world, 1, 1), (Class::Ledge, Rule::ProfilePin));

    world.map.pins.tiles.insert(tile('L'), Class::Bed);
    world.map.pins.places.insert([1, 1], Class::Desk);
    assert_eq!(spot(&world, 0, 1), (Class::Bed, Rule::MapPin));
    assert_eq!(spot(&world, 1, 1), (Class::Desk, Rule::PlacePin));
}

#[test]
fn the_ring_is_as_deep_as_its_kind() {
    let mut world = Fixture::new(&["."]).ringed('a');
    let area = |world: &Fixture| classify(&world.map, &world.tileset, &world.shapes).area;
    assert_eq!(area(&world), Rect::new(-4, -4, 12, 12));
    (world.tileset.ring, world.map.border_block) = (Ring::BorderBlock, 1);
    assert_eq!(area(&world), Rect::new(-12, -12, 28, 28));
    assert_eq!(spot(&world, -12, 15).0, Class::Wall);
}

#[test]
fn characters_stand_on_raised_tiles_but_not_in_water_or_on_stairs() {
    let mut world = Fixture::new(&["."]);
    world.shapes.pins.insert(tile('b'), Class::StairE);
    world.shapes.heights.insert(Class::Counter, 11);
    let heights = ground_heights(&world.tileset, &world.shapes);
    assert_eq!(heights.len(), world.tileset.tiles.len());
    let at = |letter| heights[usize::from(tile(letter))];
    assert_eq!(['.', '~', 'L', 'C', 'a', 'b'].map(at), [0, 0, 6, 11, 16, 0]);
}
