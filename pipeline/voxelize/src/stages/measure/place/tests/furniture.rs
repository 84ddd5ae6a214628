use vxcook_model::shapes::Backfill;

use super::*;

/// Black frames around panes of 6 by 6 pixels.
fn shelves(x: i32, y: i32) -> u8 {
    let is_frame = [x, y].iter().any(|at| matches!(at % 8, 0 | 7));
    if is_frame { 3 } else { 1 }
}

#[test]
fn stairs_lead_up_or_down_towards_their_side() {
    for (class, treads) in [
        (Class::StairE, [4, 8, 12, 16]),
        (Class::StairW, [16, 12, 8, 4]),
        (Class::StairDownE, [-4, -8, -12, -16]),
        (Class::StairDownW, [-16, -12, -8, -4]),
    ] {
        let mut room = Room::new();
        room.paint(class, [2, 2], shelves, &[(2, 2)]);
        let faces = room.only().model.terrain;
        let found = [1, 5, 9, 13].map(|x| surface(&faces, Facing::Up, [x, 8]));
        assert_eq!(found, treads.map(Some));
        assert!(room.spot(3, 3).claimed);
    }
}

#[test]
fn a_bookcase_is_one_cell_deep_with_sunken_panes() {
    let mut room = Room::new();
    room.paint(Class::Bookcase, [2, 4], shelves, &[(2, 2), (4, 2)]);
    let front = |room: &Room, x| surface(&room.only().model.terrain, Facing::South, [x, 20]);
    assert_eq!(room.only().bounds(), [[16, 0, 32], [48, 32, 48]]);
    assert_eq!([front(&room, 0), front(&room, 3)], [Some(16), Some(15)]);
    room.shapes.scenery.bookcase_relief = false;
    assert_eq!(front(&room, 3), Some(16));
}

#[test]
fn backfill_continues_what_is_behind_a_bookcase() {
    let mut room = Room::new();
    room.paint(Class::Cliff, [2, 1], |_, _| 2, &[(2, 1)]);
    room.paint(Class::Bookcase, [2, 4], shelves, &[(2, 2)]);
    assert!(room.spot(2, 3).claimed);
    room.shapes.scenery.bookcase_backfill = Backfill::Above;
    assert!(room.spot(2, 3).is_free(Class::Cliff) && room.spot(2, 4).claimed);
}

#[test]
fn a_statue_stands_on_the_body_of_its_pillar() {
    let mut room = Room::new();
    room.paint(Class::Prop, [1, 1], shelves, &[(2, 1)]);
    room.paint(Class::Bookcase, [1, 3], shelves, &[(2, 2)]);
    let statue = room.placed().iter().map(Placed::bounds).max();
    assert_eq!(statue, Some([[16, 24, 26], [24, 32, 31]]));
}

/// A block of 4 by 6 pixels that ends one row above the bottom of its tile.
fn figure(tile: u8, under: u8) -> Figure {
    let body = Rect::new(2, 1, 4, 6);
    let pixels = Rect::new(0, 0, 8, 8).tiles();
    Figure {
        width: 1,
        tiles: vec![tile],
        under: vec![under],
        mask: pixels.map(|(x, y)| body.contains(x, y)).collect(),
        ..Figure::default()
    }
}

#[test]
fn a_figure_stands_on_its_counter_with_thin_and_flat_parts() {
    let mut room = Room::new();
    let ids = room.paint(Class::Counter, [1, 2], shelves, &[(2, 3)]);
    room.shapes.scenery.figures.push(Figure {
        depth: Some(6),
        thin: Some(ThinRows { rows: 3, depth: 2 }),
        flat: Some(FlatPart {
            columns: [2, 3],
            rows: [1, 4],
        }),
        ..figure(ids[0], ids[1])
    });
    let placed = room.only();
    assert_eq!(placed.bounds(), [[18, 8, 26], [22, 14, 32]]);
    let top = |pixel| surface(&placed.model.terrain, Facing::Up, pixel);
    assert_eq!([[5, 4], [5, 7], [2, 4]].map(top), [6, 4, 3].map(Some));
    assert_eq!(room.spot(2, 3).tile, ids[1]);
}

#[test]
fn a_mounted_object_hangs_in_front_of_its_wall() {
    let mut room = Room::new();
    let ids = room.paint(Class::Wall, [2, 1], shelves, &[(2, 3)]);
    room.shapes.scenery.mounted.push(figure(ids[0], ids[1]));
    assert_eq!(room.only().bounds(), [[18, 1, 32], [22, 7, 34]]);
    assert_eq!(room.spot(2, 3).tile, ids[1]);
}

#[test]
fn treads_are_of_one_material_whatever_is_drawn_across_them() {
    let mut room = Room::new();
    let banister = |x, y| if x + y < 18 { 3 } else { 1 };
    room.paint(Class::StairE, [2, 2], banister, &[(2, 2)]);
    let faces = room.only().model.terrain;
    let treads = faces.iter().filter(|face| face.facing == Facing::Up);
    let shades: BTreeSet<_> = treads.map(|face| room.shade_at(face)).collect();
    assert_eq!(shades, [1].into());
}

#[test]
fn a_back_wall_does_not_repeat_its_window_on_top() {
    let mut room = Room::new();
    let along: Vec<_> = (0..SIDE).map(|x| (x, 0)).collect();
    let plain = room.paint(Class::Wall, [1, 2], |_, _| 2, &along);
    room.paint(Class::Wall, [2, 2], shelves, &[(4, 0)]);
    assert_eq!([room.top(4, 0), room.top(5, 1)], [plain[0]; 2]);
}

#[test]
fn a_bookcase_has_one_lid() {
    let mut room = Room::new();
    let trim = |_, y| if y % 8 == 0 { 3 } else { 1 };
    room.paint(Class::Bookcase, [1, 2], trim, &[(2, 2)]);
    let faces = room.only().model.terrain;
    let tops = faces.iter().filter(|face| face.facing == Facing::Up);
    let lid = tops.filter(|face| face.corners[0][1] == 16);
    let outlines = lid.filter(|face| room.shade_at(face) == 3);
    let depths: Vec<_> = outlines.map(|face| face.corners[3][2]).collect();
    assert_eq!(depths, [0]);
}
