use vxcook_model::Place;
use vxcook_model::shapes::{Class, Template};

use crate::chunk::ChunkPos;
use crate::fixture::{Fixture, tile};

fn has_roof(world: &Fixture, x: i32, y: i32) -> bool {
    world
        .explain(x, y)
        .shaped_by
        .unwrap()
        .contains("sloping roof")
}

/// The chunks whose plan an edit changes, as `(x, y)`.
fn changed_by(mut world: Fixture, edit: impl FnOnce(&mut Fixture)) -> Vec<(i16, i16)> {
    let before = world.measure().plans;
    edit(&mut world);
    let after = world.measure().plans;
    let differs = |at: &&ChunkPos| before[at].digest() != after[at].digest();
    before
        .keys()
        .filter(differs)
        .map(|at| (at.x, at.y))
        .collect()
}

fn field() -> Fixture {
    Fixture::new(&vec![".".repeat(48); 32])
}

#[test]
fn a_facade_stands_as_tall_as_it_is_drawn() {
    let mut world = Fixture::new(&["aa", "bb", "cc", "dd"]);
    assert_eq!(world.explain(0, 3).height, 32);
    assert!(has_roof(&world, 0, 3));
    world.map.outdoor = Some(false);
    assert!(!has_roof(&world, 0, 3));
}

#[test]
fn a_repeating_drawing_stands_as_tall_as_one_repeat() {
    let hedge = Fixture::new(&["aa", "bb", "cc", "aa", "bb", "cc"]);
    assert_eq!(hedge.explain(0, 0).height, 24);
    assert!(!has_roof(&hedge, 0, 0));
    let trimmed = Fixture::new(&["aa", "aa", "aa", "bb"]);
    assert_eq!(trimmed.explain(0, 0).height, 16);
}

#[test]
fn a_lid_shows_its_rim_once_and_a_pattern_of_two_rows_throughout() {
    let lid = |rows: &str| {
        let rows: Vec<_> = rows
            .chars()
            .map(|letter| format!("{letter}{letter}"))
            .collect();
        let mut world = Fixture::new(&rows);
        world.map.outdoor = Some(false);
        let plan = &world.measure().plans[&ChunkPos { x: 0, y: 0 }];
        (0..6).map(|y| plan.column(0, y).top).collect::<Vec<_>>()
    };
    let tiles = |letters: &str| letters.chars().map(tile).collect::<Vec<_>>();
    assert_eq!(lid("abbbbc"), tiles("abbbbb"));
    assert_eq!(lid("ababac"), tiles("ababab"));
}

#[test]
fn a_long_edge_with_a_foot_of_two_rows_is_no_tower() {
    let height = |rows: &[&str]| Fixture::new(rows).explain(0, 0).height;
    assert_eq!(height(&["dd", "aa", "aa", "aa", "bb", "cc"]), 16);
    assert_eq!(height(&["dd", "ee", "aa", "aa", "bb", "cc"]), 48);
}

#[test]
fn a_repeating_strip_adopts_the_height_of_the_walls_it_touches() {
    let world = Fixture::new(&["aaaa..aa", "bbbe..ee", "ccce..ee", "ddde..ee"]);
    assert_eq!(world.explain(3, 3).height, 32);
    assert_eq!(world.explain(6, 3).height, 16);
}

#[test]
fn a_door_folds_into_the_wall_above_unless_it_is_pinned() {
    let mut world = Fixture::new(&["aaaaaa..", "bbbbbb..", "ccDDccDD", "ddDDddDD"]);
    let door = world.explain(2, 3);
    assert_eq!((door.class, door.height), (Class::Wall, 32));
    assert!(door.rule.contains("door"));
    assert_eq!(world.explain(6, 3).class, Class::Ground);
    world.shapes.pins.insert(tile('D'), Class::Ground);
    assert_eq!(world.explain(2, 3).height, 0);
}

#[test]
fn a_door_under_a_bookcase_is_part_of_it() {
    let mut world = Fixture::new(&["aaaa", "aaaa", "aaDD", "aaDD"]);
    world.shapes.pins.insert(tile('a'), Class::Bookcase);
    let [wall, door] = [0, 2].map(|x| world.explain(x, 3));
    assert_eq!((door.class, door.height), (Class::Bookcase, wall.height));
}

#[test]
fn a_flower_stands_on_the_floor_beside_it() {
    let mut world = Fixture::new(&["._..", "_*_.", "....", "...."]);
    assert_eq!(world.explain(1, 1).ground, Some(tile('_')));
    world
        .shapes
        .scenery
        .prop_ground
        .insert(tile('*'), tile('g'));
    assert_eq!(world.explain(1, 1).ground, Some(tile('g')));
}

#[test]
fn an_edit_changes_only_the_plans_that_see_it() {
    let wall =
        |block: usize| move |world: &mut Fixture| world.tileset.blocks[block] = [tile('a'); 16];
    assert_eq!(changed_by(field(), wall(12 + 5)), [(1, 0)]);
    // This one shades the floor of the chunk to its west.
    assert_eq!(changed_by(field(), wall(12 + 4)), [(0, 0), (1, 0)]);
}

#[test]
fn names_and_plain_repainting_change_no_plan() {
    let changed = changed_by(field(), |world| {
        world.map.id = "RENAMED".into();
        world.tileset.tiles[usize::from(tile('.'))][0][0] ^= 1;
        world.tileset.tiles[usize::from(tile('g'))] = [[0; 8]; 8];
    });
    assert_eq!(changed, []);
}

#[test]
fn repainting_a_model_changes_the_plans_that_place_it() {
    let mut world = field();
    world.tileset.blocks[9] = [tile('"'); 16];
    let repaint = |world: &mut Fixture| world.tileset.tiles[usize::from(tile('"'))][0][0] ^= 1;
    assert_eq!(changed_by(world, repaint), [(2, 0)]);
}

#[test]
fn a_tile_says_whether_a_template_covers_it() {
    let mut world = Fixture::new(&["abc"]);
    world.shapes.buildings.push(Template {
        id: "shed".into(),
        tiles: vec![vec![tile('a'), tile('b')]],
        ..Template::default()
    });
    let covered = [0, 1, 2].map(|x| world.explain(x, 0).in_template);
    assert_eq!(covered, [true, true, false]);
}

#[test]
fn a_pin_outside_the_map_is_reported() {
    let mut world = Fixture::new(&["."]);
    world.map.pins.places.insert([9, 1], Class::Wall);
    let measured = world.measure();
    let places: Vec<_> = measured
        .diagnostics
        .iter()
        .map(|finding| finding.place)
        .collect();
    assert_eq!(places, [Some(Place::Tile(9, 1))]);
    assert_eq!(measured.explain(9, 1), None);
}

#[test]
fn the_largest_and_the_smallest_maps_are_measured() {
    let mut world = Fixture::new(&["ab", "cd"]).ringed('a');
    (world.map.width, world.map.height) = (255, 255);
    world.map.blocks = vec![0; 255 * 255];
    assert_eq!(world.measure().plans.len(), 65 * 65);
    assert!(Fixture::new::<&str>(&[]).measure().plans.is_empty());
}
