//! Where templates match, and what they claim.

use vxcook_model::shapes::{Form, Template};

use super::*;
use crate::shapes::building::tests::{blueprint, hut, tileset};
use crate::stages::measure::place::building::place;
use crate::stages::measure::place::search::{self, Index};

/// Four huts in one block, which the template `terrace` matches.
const TERRACE: [u8; 16] = [1, 2, 1, 2, 3, 4, 3, 4, 1, 2, 1, 2, 3, 4, 3, 4];

fn template(id: &str, tiles: Vec<Vec<u8>>) -> Template {
    let blueprint = Some(blueprint(Form::House(hut())));
    Template {
        id: id.into(),
        tiles,
        blueprint,
        ..Template::default()
    }
}

fn terrace() -> Template {
    template("terrace", TERRACE.chunks(4).map(<[u8]>::to_vec).collect())
}

/// Places templates on a map that has `block` east of an empty one. It gives the claims of the
/// second block as text, and the warnings.
fn claims_of(
    block: [u8; 16],
    buildings: Vec<Template>,
    pins: &[[i32; 2]],
) -> (String, Vec<search::Warning>) {
    let tileset = Tileset {
        blocks: vec![[0; 16], block],
        ..tileset()
    };
    let mut map = Map {
        width: 2,
        height: 1,
        blocks: vec![0, 1],
        ..Map::default()
    };
    map.pins.places = pins.iter().map(|&at| (at, Class::Wall)).collect();
    let shapes = Shapes {
        buildings,
        ..Shapes::default()
    };
    let mut site = Site::new(&map, &tileset, &shapes, &classify(&map, &tileset, &shapes));
    place(&mut site);
    let spots = Rect::new(4, 0, 4, 4)
        .tiles()
        .map(|(x, y)| site.get(x, y).unwrap());
    let claims = spots.map(|spot| {
        if spot.claimed {
            spot.height.to_string()
        } else {
            ".".into()
        }
    });
    (
        claims.collect(),
        search::near_misses(&site, &Index::new(&site, &shapes.buildings)),
    )
}

#[test]
fn the_first_template_claims_and_pins_and_kept_tiles_stay_free() {
    let small = Template {
        support: 5,
        keep: [2].into(),
        ..template("hut", vec![vec![1, 2], vec![3, 4]])
    };
    let both = vec![terrace(), small];
    assert_eq!(
        claims_of(TERRACE, both.clone(), &[]),
        ("0".repeat(16), vec![])
    );
    assert_eq!(
        claims_of(TERRACE, both, &[[4, 0]]),
        ("..5...555.5.5555".into(), vec![])
    );
    let empty = vec![template("none", vec![]), template("blank", vec![vec![]])];
    assert_eq!(claims_of(TERRACE, empty, &[]).0, ".".repeat(16));
}

#[test]
fn a_near_miss_names_the_template_the_place_and_the_tile() {
    for (index, at) in [(0, [4, 0]), (6, [6, 1]), (15, [7, 3])] {
        let mut block = TERRACE;
        block[index] = 9;
        let (_, warnings) = claims_of(block, vec![terrace(), terrace()], &[]);
        let expected = format!(
            "the building at tile 4,0 almost matches the template `terrace`: \
             the tile at {},{} is 9 instead of {}",
            at[0], at[1], TERRACE[index]
        );
        assert_eq!(warnings.len(), 1);
        assert_eq!(warnings[0].1.message, expected);
        assert_eq!(warnings[0].0, at);
        assert_eq!(claims_of(block, vec![terrace()], &[at]).1, []);
    }
}

#[test]
fn a_gap_in_the_outline_gets_a_warning() {
    let warnings = |west_wall: u8| {
        let mut tileset = Tileset {
            blocks: vec![TERRACE],
            ..tileset()
        };
        // One light wall from row 10 to row 13, between the outlines in columns 1 and 14.
        for row in 2..6 {
            tileset.tiles[3][row] = [0, 3, 1, 1, 1, 1, 1, 1];
            tileset.tiles[4][row] = [1, 1, 1, 1, 1, 1, 3, 0];
        }
        tileset.tiles[3][3][1] = west_wall;
        let map = Map {
            width: 1,
            height: 1,
            blocks: vec![0],
            ..Map::default()
        };
        let shapes = Shapes {
            buildings: vec![template("hut", vec![vec![1, 2], vec![3, 4]])],
            ..Shapes::default()
        };
        let classified = classify(&map, &tileset, &shapes);
        measure(
            &map,
            &tileset,
            &shapes,
            &classified,
            &Surroundings::default(),
        )
        .diagnostics
    };
    assert_eq!(warnings(3), []);
    let messages: Vec<_> = warnings(1).into_iter().map(|it| it.message).collect();
    assert_eq!(
        messages,
        ["the template `hut` loses its walls through a gap in their outline"]
    );
}
