use vxcook_model::shapes::Class;
use vxcook_model::{GREYS, TileAnimation};

use super::*;

/// Art that no other number has.
fn art(number: u8) -> Tile {
    let mut tile = [[0; 8]; 8];
    tile[0] = std::array::from_fn(|bit| number >> bit & 1);
    tile[7][7] = 3;
    tile
}

/// A tileset with this art, and one block that uses its tiles in turn from `first`.
fn tileset(id: &str, arts: &[u8], first: usize) -> Tileset {
    Tileset {
        id: id.into(),
        tiles: arts.iter().map(|&number| art(number)).collect(),
        blocks: vec![std::array::from_fn(|at| ((at + first) % arts.len()) as u8)],
        ..Tileset::default()
    }
}

/// Its tiles are a fence, water, a shore and two halves of a hut.
fn town() -> Arc<Tileset> {
    Arc::new(Tileset {
        water: [1].into(),
        shore: [2].into(),
        animations: vec![TileAnimation::ripple(1, &art(11))],
        outdoor: true,
        ..tileset("TOWN", &[10, 11, 12, 13, 14], 0)
    })
}

fn shapes_of(id: &str) -> Shapes {
    let template = |tiles: [u8; 2]| Template {
        tiles: vec![tiles.into()],
        ..Template::default()
    };
    match id {
        "TOWN" => Shapes {
            pins: [(0, Class::Fence)].into(),
            buildings: vec![template([3, 4]), template([3, 2])],
            ..Shapes::default()
        },
        _ => Shapes {
            pins: [(0, Class::Table)].into(),
            ..Shapes::default()
        },
    }
}

#[test]
fn a_new_tileset_takes_what_is_known_of_equal_art() {
    let (town, room) = (town(), Arc::new(tileset("ROOM", &[20, 21], 1)));
    let mut heir = tileset("ISLE", &[14, 13, 99, 20, 11, 10, 98], 2);
    let lineage = Lineage::trace(&heir, &[&room, &town]).unwrap();

    let shapes = lineage.shapes(shapes_of);
    assert_eq!(shapes.pins, [(3, Class::Table), (5, Class::Fence)].into());
    let patterns: Vec<_> = shapes
        .buildings
        .iter()
        .map(|it| it.tiles.concat())
        .collect();
    assert_eq!(patterns, [[1, 0]], "the heir has no shore for the second");

    lineage.mark(&mut heir);
    assert_eq!(
        (&heir.water, &heir.shore, heir.outdoor),
        (&[4].into(), &[].into(), true)
    );

    let colors = |groups: &[(u8, u8)], red_group: usize| {
        let mut palettes = [GREYS; 8];
        palettes[red_group] = [[200, 0, 0]; 4];
        TilesetColors {
            groups: groups.iter().copied().collect(),
            palettes,
            roof_group: None,
        }
    };
    let known = [
        ("TOWN".into(), colors(&[(0, 1), (1, 3)], 2)),
        ("ROOM".into(), colors(&[(0, 5)], 5)),
    ];
    let groups = lineage.colors(&heir, &known.into()).unwrap().groups;
    assert_eq!([5, 4, 3].map(|tile| groups[&tile]), [1, 3, 2]);

    let warning = lineage.warning("ISLE", |_| false).unwrap();
    assert!(
        warning.message.starts_with("5 of the 7 tiles of ISLE")
            && warning.message.ends_with("2 are left"),
        "{warning:?}"
    );
    assert!(warning.hint.unwrap().starts_with("tiles 2, 6 "));
    assert_eq!(lineage.warning("ISLE", |tile| [2, 6].contains(&tile)), None);
}

#[test]
fn an_old_tileset_keeps_a_redrawn_tiles_pin_and_follows_a_moved_tile() {
    let town = town();
    assert_eq!(Lineage::trace(&town, &[&town]), None);
    let pins = |heir: &Tileset| {
        Lineage::trace(heir, &[&town])
            .unwrap()
            .shapes(shapes_of)
            .pins
    };
    assert_eq!(
        pins(&tileset("TOWN", &[99, 11, 12, 13, 14], 0)),
        [(0, Class::Fence)].into()
    );
    // The same picture, with every tile under the next number.
    assert_eq!(
        pins(&tileset("TOWN", &[14, 10, 11, 12, 13], 1)),
        [(1, Class::Fence)].into()
    );
}
