use vxcook_model::Ring;

use super::*;

/// A black ring around light dither, on grey.
fn ball(diameter: i32) -> impl Fn(i32, i32) -> u8 + Copy {
    move |x, y| {
        let [dx, dy] = [x, y].map(|at| 2 * at + 1 - diameter);
        match dx * dx + dy * dy {
            far if far > diameter.pow(2) => 1,
            far if far > (diameter - 3).pow(2) => 3,
            _ => ((x + y) % 2) as u8,
        }
    }
}

const DRUM: [&str; 16] = [
    "                ",
    "     ######     ",
    "   ##oooooo##   ",
    "  #oooooooooo#  ",
    "  #oooooooooo#  ",
    "  ###oooooo###  ",
    "  #..######..#  ",
    "  #..........#  ",
    "  #..........#  ",
    "  #..........#  ",
    "  #..........#  ",
    "  #..........#  ",
    "   ##......##   ",
    "     ######     ",
    "                ",
    "                ",
];

#[test]
fn a_ball_shows_its_drawing_from_the_front_and_is_round_from_above() {
    let mut room = Room::new();
    room.paint(Class::Cylinder, [2, 2], ball(16), &[(2, 4)]);
    let Placed { model, at, .. } = room.only();
    assert_eq!(at, [16, 0, 32]);
    for (x, y) in Rect::new(0, 0, 16, 16).tiles() {
        let inside = (2 * x - 15).pow(2) + (2 * y - 15).pow(2) <= 256;
        let front = surface(&model.tree_fine, Facing::South, [x as i16, 15 - y as i16]);
        assert_eq!(front.is_some(), inside, "{x},{y}");
    }
    for faces in [&model.tree_fine, &model.tree_coarse] {
        assert_eq!(surface(faces, Facing::Up, [8, 8]), Some(16));
        assert!(matches!(surface(faces, Facing::Up, [8, 15]), Some(9..=12)));
        assert_eq!(surface(faces, Facing::Up, [0, 0]), None);
    }
}

#[test]
fn the_coarse_level_is_cheap_and_on_a_two_pixel_grid() {
    for (class, tiles, budget) in [(Class::Cylinder, 2, 36), (Class::Canopy, 4, 66)] {
        let mut room = Room::new();
        room.paint(class, [tiles, tiles], ball(tiles * 8), &[(4, 4)]);
        let coarse = room.only().model.tree_coarse;
        assert!(coarse.len() <= budget, "{} quads", coarse.len());
        let count = |facing| coarse.iter().filter(|face| face.facing == facing).count();
        assert_eq!(count(Facing::North), count(Facing::South), "it has a back");
        let corners = coarse.iter().flat_map(|face| face.corners);
        assert!(corners.flatten().all(|at| at % 2 == 0));
    }
}

#[test]
fn a_hull_stands_on_the_floor_that_it_is_drawn_on() {
    let mut room = Room::new();
    room.paint(Class::Cylinder, [2, 2], ball(16), &[(2, 4)]);
    room.put(11, 11, GREY_FLOOR);
    assert_eq!(room.top(2, 4), WHITE_FLOOR, "a rug across the room");
    room.tileset.outdoor = true;
    assert_eq!(room.top(2, 4), GREY_FLOOR);
}

#[test]
fn a_drawing_is_one_model_wherever_it_stands() {
    let mut room = Room::new();
    room.paint(Class::Cylinder, [2, 2], ball(16), &[(0, 0), (2, 0), (8, 6)]);
    let plans = room.measure().plans;
    let counts = (plans.values()).map(|plan| (plan.models.len(), plan.placed.len()));
    assert_eq!(counts.collect::<Vec<_>>(), [(1, 3)]);
}

#[test]
fn tree_boxes_and_tree_walls_are_not_carved() {
    let mut room = Room::new();
    room.paint(Class::Cylinder, [2, 2], ball(16), &[(0, 0), (8, 6)]);
    room.tree_boxes = true;
    assert!(room.placed().is_empty() && !room.spot(8, 6).claimed);
    room.tree_boxes = false;
    room.tileset.ring = Ring::TreeWall(0);
    assert!(room.placed().is_empty() && !room.spot(8, 6).claimed);
}

#[test]
fn a_canopy_needs_all_four_cells() {
    let mut room = Room::new();
    let ids = room.paint(Class::Cylinder, [4, 4], ball(32), &[(4, 4)]);
    room.shapes.pins.insert(ids[0], Class::Canopy);
    assert_eq!(bounds(room.only().model.tree_fine), [[0; 3], [32; 3]]);
    assert_eq!(room.spot(7, 7).height, 32);
    room.put(6, 6, WHITE_FLOOR);
    assert!(!room.spot(4, 4).claimed);
}

#[test]
fn a_stump_is_cut_level() {
    let mut room = Room::new();
    room.draw(Class::Stump, &DRUM, &[(2, 2)]);
    let faces = room.only().model.tree_fine;
    for pixel in [[8, 8], [3, 8], [8, 3], [8, 12]] {
        assert_eq!(surface(&faces, Facing::Up, pixel), Some(9));
    }
}

#[test]
fn a_can_is_hollow_and_tapers() {
    let mut room = Room::new();
    room.draw(Class::Can, &DRUM, &[(2, 2)]);
    room.shapes.scenery.can = Can {
        cap: 6,
        base: 2,
        height: 12,
        well: 5,
        taper: 4,
    };
    let faces = room.only().model.tree_fine;
    assert_eq!(surface(&faces, Facing::Up, [8, 13]), Some(12));
    assert_eq!(surface(&faces, Facing::Up, [8, 8]), Some(7));
    let width = |y| {
        (0..16)
            .filter_map(|x| surface(&faces, Facing::South, [x, y]))
            .count()
    };
    assert_eq!([width(11), width(0)], [12, 8]);
}

#[test]
fn a_planter_stands_in_its_southern_cell_with_thin_foliage() {
    let mut room = Room::new();
    room.paint(
        Class::Planter,
        [2, 4],
        |x, y| ball(16)(x, y % 16),
        &[(2, 2)],
    );
    let Placed { model, at, .. } = room.only();
    assert_eq!(at, [16, 0, 32]);
    assert_eq!(surface(&model.tree_fine, Facing::South, [8, 24]), Some(11));
    assert_eq!(surface(&model.tree_fine, Facing::South, [8, 7]), Some(16));
}
