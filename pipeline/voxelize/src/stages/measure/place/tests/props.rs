use vxcook_model::shapes::ShadeSet;

use super::*;
use crate::stages::measure::place::floor::Floor;
use crate::stages::measure::site::Ground;

const JAR: [&str; 8] = [
    "#.......", "..####..", ".#    #.", ".# .. #.", ".#    #.", ".#oooo#.", ".#oooo#.", "........",
];

fn stands(placed: &Placed, pixel: [i16; 2]) -> bool {
    surface(&placed.model.terrain, Facing::South, pixel).is_some()
}

#[test]
fn each_class_stands_on_its_feet_at_its_own_depth() {
    for (class, back, front) in [
        (Class::Billboard, 31, 41),
        (Class::Prop, 34, 39),
        (Class::Signpost, 35, 37),
        (Class::Bike, 35, 37),
    ] {
        let mut room = Room::new();
        room.draw(class, &JAR, &[(2, 4)]);
        let placed = room.only();
        assert_eq!(placed.bounds(), [[17, 0, back], [23, 6, front]]);
        assert!(stands(&placed, [3, 3]), "the outline holds its grey in");
        assert!(!stands(&placed, [0, 3]), "the grey around it drains");
    }
}

#[test]
fn a_console_keeps_only_its_largest_part() {
    let mut room = Room::new();
    let two_bars = |x, y| u8::from(x == 1 || x == 5 && y > 1) * 3;
    let ids = room.paint(Class::Prop, [1, 1], two_bars, &[(2, 4)]);
    assert_eq!(room.only().bounds()[1][0], 22);
    room.shapes.pins.insert(ids[0], Class::Console);
    assert_eq!(room.only().bounds()[1][0], 18);
}

#[test]
fn stated_shades_replace_those_on_the_edge() {
    let mut art = JAR;
    art[7] = ".#oooo#.";
    let mut room = Room::new();
    let ids = room.draw(Class::Prop, &art, &[(2, 4)]);
    assert!(!stands(&room.only(), [3, 0]));
    let backgrounds = &mut room.shapes.scenery.prop_background;
    backgrounds.insert(ids[0], ShadeSet::from_iter([1]));
    assert!(stands(&room.only(), [3, 0]));
}

#[test]
fn a_cutout_keeps_white_that_is_open_only_to_grey() {
    let mut art = JAR;
    art[1] = "........";
    let mut room = Room::new();
    room.draw(Class::Cutout, &art, &[(2, 4)]);
    assert!(stands(&room.only(), [3, 4]));
}

#[test]
fn a_line_of_posts_stands_cell_by_cell() {
    let mut room = Room::new();
    let shade = |x, _| u8::from((3..5).contains(&x)) * 2;
    room.paint(Class::Post, [1, 2], shade, &[(2, 2), (2, 4)]);
    let bounds: Vec<_> = room.placed().iter().map(Placed::bounds).collect();
    assert_eq!(
        bounds,
        [[[19, 0, 25], [21, 16, 31]], [[19, 0, 41], [21, 16, 47]]]
    );
}

#[test]
fn a_prop_stands_on_a_table_but_a_seat_does_not() {
    let mut room = Room::new();
    let table = room.paint(Class::Table, [2, 1], |_, _| 2, &[(2, 6)]);
    let jar = room.draw(Class::Cutout, &JAR, &[(2, 5)]);
    assert_eq!(room.only().bounds(), [[17, 12, 52], [23, 18, 53]]);
    let under = room.spot(2, 5);
    assert_eq!((under.class, under.tile), (Class::Table, table[0]));
    room.tileset.walkable.insert(jar[0]);
    assert_eq!(room.only().at, [16, 0, 40]);
}

#[test]
fn a_prop_stands_on_the_floor_around_it_unless_told_otherwise() {
    let mut room = Room::new();
    let ids = room.draw(Class::Prop, &JAR, &[(2, 5)]);
    for (x, y) in [(1, 5), (3, 5), (2, 6)] {
        room.put(x, y, GREY_FLOOR);
    }
    assert_eq!(room.top(2, 5), GREY_FLOOR);
    room.shapes.scenery.prop_ground.insert(ids[0], WHITE_FLOOR);
    assert_eq!(room.top(2, 5), WHITE_FLOOR);
}

#[test]
fn touching_props_in_a_cuttable_block_are_separate_stamps() {
    let mut room = Room::new();
    room.draw(Class::Prop, &JAR, &[(1, 3), (2, 3), (2, 4)]);
    room.tileset.cuttable_blocks.insert(0);
    let scopes: BTreeSet<_> = room.placed().iter().map(|placed| placed.scope).collect();
    let expected = [Scope::Body, Scope::Stamp([0, 1]), Scope::Stamp([1, 1])];
    assert_eq!(scopes, BTreeSet::from(expected));
}

#[test]
fn a_prop_that_is_all_background_warns_once_and_stays_a_box() {
    let mut room = Room::new();
    room.paint(Class::Prop, [1, 1], |_, _| 2, &[(2, 2), (6, 6)]);
    assert_eq!(room.measure().diagnostics.len(), 1);
    assert!(!room.spot(6, 6).claimed);
}

#[test]
fn a_relief_rises_where_it_lies() {
    let mut room = Room::new();
    room.draw(Class::Relief, &JAR, &[(2, 4)]);
    let placed = room.only();
    assert_eq!(placed.bounds(), [[16, 0, 32], [23, 3, 39]]);
    assert_eq!(surface(&placed.model.terrain, Facing::Up, [3, 3]), Some(3));
    assert_eq!(surface(&placed.model.terrain, Facing::Up, [0, 3]), None);
}

#[test]
fn a_statue_or_a_tall_plant_in_a_cuttable_block_is_no_stamp() {
    let mut room = Room::new();
    room.tileset.cuttable_blocks.extend([0, 1]);
    room.draw(Class::Prop, &JAR, &[(0, 1)]);
    room.paint(Class::Wall, [1, 1], |_, _| 2, &[(0, 2)]);
    let stem = |x, _| u8::from(x == 3) * 3;
    room.paint(Class::Prop, [1, 4], stem, &[(4, 0)]);
    let placed = room.placed();
    let tops: Vec<_> = (placed.iter().map(|it| (it.scope, it.bounds()[1][1]))).collect();
    assert_eq!(tops, [(Scope::Body, 32), (Scope::Body, 22)]);
}

#[test]
fn a_foot_on_the_bottom_row_stays_but_the_shadow_between_legs_drains() {
    let mut art = JAR;
    art[7] = "..oooo..";
    let mut room = Room::new();
    room.draw(Class::Prop, &art, &[(2, 4)]);
    assert!(stands(&room.only(), [3, 1]));
    art[7] = ".#oooo#.";
    room.draw(Class::Prop, &art, &[(2, 4)]);
    assert!(!stands(&room.only(), [3, 1]));
}

#[test]
fn a_thick_prop_is_not_all_outline_from_above() {
    for (class, shade) in [(Class::Billboard, 0), (Class::Signpost, 3)] {
        let mut room = Room::new();
        room.draw(class, &JAR, &[(2, 4)]);
        let faces = room.only().model.terrain;
        let tops = faces.iter().filter(|face| face.facing == Facing::Up);
        let lid = tops.filter(|face| face.corners[0][1] == 6);
        assert_eq!(lid.map(|face| room.shade_at(face)).min(), Some(shade));
    }
}

#[test]
fn a_patterned_floor_goes_on_under_a_prop() {
    let mut room = Room::new();
    for (x, y) in Rect::new(0, 0, SIDE, SIDE).tiles() {
        room.put(x, y, [WHITE_FLOOR, GREY_FLOOR][((x + y) % 2) as usize]);
    }
    room.draw(Class::Prop, &JAR, &[(4, 5), (5, 5)]);
    assert_eq!([room.top(4, 5), room.top(5, 5)], [GREY_FLOOR, WHITE_FLOOR]);
}

#[test]
fn a_prop_floats_only_where_no_land_touches_it() {
    let mut room = Room::new();
    let sea = room.paint(Class::Water, [1, 1], |_, _| 1, &[(3, 5), (5, 5), (4, 4)])[0];
    let jar = room.draw(Class::Prop, &JAR, &[(4, 5)])[0];
    let found = |room: &Room| (room.only().at[1], room.top(4, 5));
    assert_eq!(found(&room), (0, WHITE_FLOOR));
    room.shapes.scenery.prop_ground.insert(jar, sea);
    assert_eq!(found(&room), (-2, sea));
    room.shapes.scenery.prop_ground.clear();
    room.put(4, 6, sea);
    assert_eq!(found(&room), (-2, sea));
}

#[test]
fn the_verge_of_a_path_is_not_laid_under_a_template() {
    let mut room = Room::new();
    room.tileset.outdoor = true;
    for y in 0..SIDE {
        room.put(3, y, GREY_FLOOR);
        room.put(6, y, GREY_FLOOR);
    }
    let classified = classify(&room.map, &room.tileset, &room.shapes);
    let site = Site::new(&room.map, &room.tileset, &room.shapes, &classified);
    let plot = Rect::new(4, 4, 2, 4);
    let floors = [Floor::around(&site, plot), Floor::under_plot(&site, plot)];
    assert_eq!(
        floors.map(|floor| floor.ground(4, 4)),
        [GREY_FLOOR, WHITE_FLOOR].map(Ground::Tile)
    );
}
