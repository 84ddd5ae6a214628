use alloc::string::ToString;
use alloc::{format, vec};

use serde_json::{Value, json};

use super::*;
use crate::game::{Assets, Sounds};
use crate::{Cue, Tape, TapeError};

const TOWN: &[&str] = &["#..#", "....", "D.*.", "..vv", "...S", "...."];
const ROAD: &[&str] = &["......", "..#..."];
const HOUSE: &[&str] = &["....", "...."];

/// A map drawn one character to a cell, which is also its tile. It gets a block for every four.
fn map(index: usize, rows: &[&str], blocks: &mut Vec<[u8; 16]>) -> Value {
    let first = blocks.len();
    for pair in rows.chunks(2) {
        for x in (0..pair[0].len()).step_by(2) {
            blocks.push(core::array::from_fn(|tile| {
                pair[tile / 8].as_bytes()[x + tile % 4 / 2]
            }));
        }
    }
    json!({
        "index": index, "label": "Map", "tileset": "ALL", "width": rows[0].len() / 2,
        "height": rows.len() / 2, "blocks": (first..blocks.len()).collect::<Vec<_>>(),
    })
}

fn world(town: &[&str]) -> Value {
    let mut blocks = Vec::new();
    let [mut town, mut road, mut house] =
        [(0, town), (1, ROAD), (2, HOUSE)].map(|(index, rows)| map(index, rows, &mut blocks));
    town["outdoor"] = true.into();
    town["connections"] = json!({"north": {"map": "ROAD", "offset": -1}});
    town["warps"] = json!([{"x": 0, "y": 2, "destMap": "HOUSE", "destWarp": 1}]);
    town["signs"] = json!([{"x": 3, "y": 4, "text": "SIGN"}]);
    road["connections"] =
        json!({"south": {"map": "TOWN", "offset": 1}, "east": {"map": "FAR", "offset": 0}});
    road["objects"] = json!([{"x": 0, "y": 0, "sprite": "SPRITE_KID", "movement": "WALK", "range": "UP_DOWN", "text": "SIGN"}]);
    house["warps"] = json!([{"x": 1, "y": 1, "destMap": "LAST_MAP", "destWarp": 1}]);
    json!({
        "maps": {"TOWN": town, "ROAD": road, "HOUSE": house},
        "tilesets": {"ALL": {"blocks": blocks, "walkable": b".D", "doorTiles": b"D"}},
        "field": {"ledges": [{"facing": "down", "standingTile": b'.', "ledgeTile": b'v'}]},
        "text_pointers": {"Map": {"SIGN": {"text": "_Sign"}}},
        "text": {"_Sign": "{PLAYER} reads a sign that wraps\u{c}Bye"},
        "atlas": {"sprites": {"kid": 1}, "picFront": {"GULL": 2}},
        "vxcook": {"start": {"map": "TOWN", "x": 1, "y": 1}, "solid": {"TOWN": [[3, 1]]}},
    })
}

fn index(json: &[u8]) -> Result<Game, Error> {
    let assets = Assets {
        stamps: [(0, vec![[2, 2]]), (1, vec![]), (2, vec![])].into(),
        page_heights: vec![8, 96, 40],
        glyphs: (32..127).map(|code| (code, code)).collect(),
    };
    let header = |address| json!({"bank": 9, "address": address, "engine": 0});
    let sounds = json!({
        "bankOrder": [9], "songs": {"Out": header(1), "In": header(2)}, "sfx": {"ledge": header(3)},
        "mapSongs": {"TOWN": "Out", "ROAD": "Out", "HOUSE": "In"},
        "cries": {"GULL": {"header": header(4), "pitch": 0, "length": 128}},
    });
    Game::index(
        json,
        assets,
        Sounds::new(sounds.to_string().as_bytes(), &[]),
    )
}

fn game(world: &Value) -> Game {
    index(world.to_string().as_bytes()).unwrap()
}

fn guest() -> Playtest {
    Playtest::new(game(&world(TOWN)), None).unwrap()
}

/// The ops sent, as text.
#[derive(Default, PartialEq)]
struct Log(Vec<String>);

impl Surface for Log {
    fn op(&mut self, op: Op<'_>) {
        self.0.push(format!("{op:?}"));
    }
}

impl Log {
    fn count(&self, part: &str) -> usize {
        self.0.iter().filter(|op| op.contains(part)).count()
    }
}

/// Plays a tape whose lines are separated by semicolons.
fn try_play(guest: &mut Playtest, tape: &str) -> Result<Log, TapeError> {
    let (mut tape, mut log) = (Tape::parse(&tape.replace(';', "\n"))?, Log::default());
    while tape.advance(guest, &mut log)? != Cue::End {}
    Ok(log)
}

fn play(guest: &mut Playtest, tape: &str) -> Log {
    try_play(guest, tape).unwrap()
}

#[test]
fn walls_props_bushes_and_the_low_side_of_a_ledge_block() {
    for (tape, cell) in [
        ("goto TOWN 1 0; hold l 60", [1, 0]),
        ("hold r 90", [2, 1]),
        ("goto TOWN 2 1; hold d 60", [2, 1]),
        ("goto TOWN 2 4; hold u 60", [2, 4]),
        ("goto TOWN 0 5; hold d 60", [0, 5]),
    ] {
        let mut guest = guest();
        play(&mut guest, tape);
        assert_eq!(guest.position(), ("TOWN", cell), "{tape}");
    }
}

#[test]
fn a_cut_bush_opens_the_way_to_a_ledge_and_grows_back_indoors() {
    let mut guest = guest();
    let log = play(&mut guest, "walk r 1; press d; wait 9; press a; walk d 3");
    assert_eq!(guest.position(), ("TOWN", [2, 4]));
    assert_eq!(log.count("Stamp { map: 0, x: 2, y: 2, on: 0 }"), 1);
    assert_eq!(log.count("Sfx { bank: 0, address: 3"), 1);
    assert!(log.count("lift: 10") > 0);
    assert_eq!(
        play(&mut guest, "walk l 2; walk u 2; wait 30").count("on: 1"),
        1
    );
}

#[test]
fn a_seam_shifts_the_player_and_keeps_the_song() {
    let mut guest = guest();
    let log = play(&mut guest, "walk u 2");
    assert_eq!(guest.position(), ("ROAD", [3, 1]));
    assert_eq!(log.count("MapShow { slot: 1, map: 1, x: -32, y: -32 }"), 1);
    assert_eq!(log.count("MapShow { slot: 2, map: 0, x: 32, y: 32 }"), 1);
    assert_eq!(log.count("Music"), 1);
    assert_eq!(
        play(&mut guest, "hold r 90").count("FAR is not in this pak"),
        1
    );
    play(&mut guest, "walk l 2; walk d 1");
    assert_eq!(guest.position(), ("TOWN", [1, 0]));
}

#[test]
fn a_door_leads_in_and_the_mat_leads_out_even_after_a_jump() {
    let mut guest = guest();
    assert_eq!(guest.prefetch(), [2]);
    let log = play(&mut guest, "walk l 1; walk d 1; wait 30");
    assert_eq!(guest.position(), ("HOUSE", [1, 1]));
    assert_eq!(
        log.count("Music { bank: 0, address: 2") + log.count("Sky { on: 0 }"),
        2
    );
    for tape in ["walk d 1", "goto house 1 1; walk d 1"] {
        play(&mut guest, tape);
        assert_eq!(guest.position(), ("TOWN", [0, 3]));
    }
}

fn warp([x, y]: [i32; 2], map: &str, number: u32) -> Value {
    json!({"x": x, "y": y, "destMap": map, "destWarp": number})
}

#[test]
fn each_end_of_a_gate_leads_to_its_own_side_and_never_up_a_staircase() {
    let mut world = world(TOWN);
    world["maps"]["ROAD"]["warps"] = json!([warp([4, 1], "HOUSE", 2)]);
    world["maps"]["HOUSE"]["warps"] =
        json!([warp([1, 1], "LAST_MAP", 1), warp([3, 1], "LAST_MAP", 1)]);
    let mut guest = Playtest::new(game(&world), None).unwrap();
    for (x, side) in [(1, "TOWN"), (3, "ROAD")] {
        play(&mut guest, &format!("goto HOUSE {x} 1; hold d 20; wait 40"));
        assert_eq!(guest.position().0, side);
    }

    world["maps"]["TOWN"]["warps"] = json!([]);
    world["maps"]["HOUSE"]["warps"][1] = warp([3, 1], "ROAD", 1);
    let mut guest = Playtest::new(game(&world), None).unwrap();
    let log = play(&mut guest, "goto HOUSE 1 1; hold d 20; wait 40");
    assert_eq!(
        (guest.position().0, log.count("the map outside")),
        ("HOUSE", 1)
    );
}

#[test]
fn a_door_that_only_a_script_would_aim_leads_back() {
    let mut world = world(TOWN);
    world["maps"]["HOUSE"]["warps"] = json!([warp([1, 1], "UNUSED", 1)]);
    let mut guest = Playtest::new(game(&world), None).unwrap();
    play(&mut guest, "walk l 1; walk d 1; wait 30; walk d 1");
    assert_eq!(guest.position(), ("TOWN", [0, 3]));
    let log = play(&mut guest, "goto HOUSE 1 1; hold d 20; wait 40");
    assert_eq!(log.count("only a script"), 1);
}

#[test]
fn a_sign_is_typed_wrapped_and_paged() {
    let mut guest = guest();
    let log = play(&mut guest, "goto TOWN 2 4; press r; press a; wait 99");
    assert_eq!(
        log.count("y: 14, text: \"PLAYER reads a\"")
            + log.count("y: 16, text: \"sign that wraps\""),
        2
    );
    assert_eq!(
        (log.count("UiReveal { count: 7 }"), log.count("Bye")),
        (2, 0)
    );
    let log = play(&mut guest, "press a; wait 20; press a");
    assert_eq!((log.count("Bye"), log.count("UiClear")), (1, 1));
}

#[test]
fn characters_wander_alike_every_time_and_a_still_world_sends_nothing() {
    let wander = || play(&mut guest(), "goto ROAD 5 0; wait 900");
    assert!(wander() == wander());
    assert!(wander().count("Ent { slot: 1, sheet: 1, frame: 0, x: 128, y: 384") > 0);
    let mut guest = guest();
    play(&mut guest, "wait 1");
    assert!(play(&mut guest, "wait 99").0.is_empty());
}

#[test]
fn the_menu_jumps_sets_the_view_and_stages_a_battle() {
    let mut guest = guest();
    let log = play(
        &mut guest,
        "press start; press d; press r; press d; press a; press d; press a; press b",
    );
    for op in [
        "Pitch { rung: 3 }",
        "Tint { color: -6242049 }",
        "Arena {",
        "Cry {",
        "ArenaEnd",
    ] {
        assert_eq!(log.count(op), 1, "{op}");
    }
    assert_eq!(log.count("Card {"), 2);
    play(&mut guest, "press start; press a; press u; press a");
    assert_eq!(guest.position().0, "HOUSE");
}

#[test]
fn an_arena_is_not_staged_behind_a_wall() {
    let mut guest = Playtest::new(game(&world(&["..##...."; 6])), None).unwrap();
    for (tape, arena) in [
        ("battle; wait 1", "x: 1, y: 2, shape: 1"),
        ("goto TOWN 5 1; battle; wait 1", "x: 4, y: 0, shape: 0"),
    ] {
        assert_eq!(play(&mut guest, tape).count(arena), 1, "{tape}");
    }
}

#[test]
fn an_arena_is_staged_where_no_house_hides_it() {
    let mut town = ["............"; 10];
    town[6..].fill("..####......");
    let mut guest = Playtest::new(game(&world(&town)), None).unwrap();
    play(&mut guest, "goto TOWN 2 3; battle; wait 1");
    let Mode::Battle(battle) = &guest.mode else {
        panic!()
    };
    let Op::Arena { x, .. } = battle.ops()[0] else {
        panic!()
    };
    assert!(x >= 4, "{x}");
}

#[test]
fn characters_keep_off_doorsteps_and_a_scripted_one_is_named() {
    let mut world = world(TOWN);
    world["maps"]["TOWN"]["objects"] = json!([{
        "x": 1, "y": 3, "sprite": "SPRITE_KID", "movement": "WALK", "range": "UP_DOWN",
        "text": "TEXT_MAP_OLD_MAN",
    }]);
    let mut guest = Playtest::new(game(&world), None).unwrap();
    let log = play(&mut guest, "walk d 1; press a; wait 40");
    assert_eq!(log.count("(OLD MAN)"), 1);
    play(&mut guest, "press b; walk u 1");
    let rows: Vec<i32> = (0..100)
        .map(|_| {
            play(&mut guest, "wait 30");
            guest.field.people.all[0].walker.cell[1]
        })
        .collect();
    assert!(rows.contains(&4) && !rows.contains(&2), "{rows:?}");
}

#[test]
fn a_new_pak_moves_the_player_only_when_it_must() {
    let mut guest = guest();
    play(&mut guest, "walk d 3");
    guest.swap(game(&world(TOWN))).unwrap();
    let log = play(&mut guest, "wait 1");
    assert_eq!(
        (guest.position(), log.count("MapShow"), log.count("Music")),
        (("TOWN", [1, 4]), 2, 0)
    );

    let mut walled = world(&["....", "....", "....", "####", "##.#", "####"]);
    guest.swap(game(&walled)).unwrap();
    assert_eq!(guest.position(), ("TOWN", [2, 4]));
    walled["maps"]["TOWN"].take();
    guest.swap(game(&walled)).unwrap();
    assert_eq!(guest.swap(game(&json!({}))), Err(Error::NoMaps));
    assert_eq!(guest.position().0, "ROAD");
}

#[test]
fn a_message_stays_until_it_is_taken_down() {
    let mut guest = guest();
    guest.show_message(Some(&"no good\n".repeat(99)));
    assert_eq!(play(&mut guest, "wait 300").count("no good"), 12);
    guest.show_message(None);
    assert_eq!(play(&mut guest, "wait 1").0, ["UiOverlayClear"]);
}

#[test]
fn bad_tapes_name_the_line_and_the_remedy() {
    for (tape, message) in [
        ("wlak u 1", "unknown command `wlak`"),
        ("walk a 1", "walk u|d|l|r CELLS"),
        ("mark ../up", "letters, digits"),
        ("mark First", "already"),
        ("wait 216000", "an hour"),
        ("goto TOWM", "include TOWN"),
        ("battle EEL", "no battle picture of EEL"),
        ("walk r 2", "stuck on TOWN at 2,1"),
    ] {
        let error = try_play(
            &mut guest(),
            &format!("\u{feff}mark first\r\nWAIT 1 # go\r\n{tape}"),
        )
        .err()
        .unwrap();
        assert!(
            error.line == 3 && error.message.contains(message),
            "{error}"
        );
    }
}

#[test]
fn damaged_game_data_and_any_buttons_are_safe() {
    let clean = world(TOWN).to_string();
    let mut rng = fastrand::Rng::with_seed(5);
    let mut played = 0;
    for _ in 0..400 {
        let mut json = clean.clone();
        for _ in 0..rng.usize(..6) {
            let at = rng.usize(..json.len());
            let junk = [
                "9",
                "0",
                "-",
                "\"",
                "}",
                "\\u",
                "32767",
                "65535",
                "99999999999",
                "",
            ];
            json.replace_range(at..=at, junk[rng.usize(..junk.len())]);
        }
        let Ok(game) = index(json.as_bytes()) else {
            continue;
        };
        let mut guest = guest();
        played += usize::from(guest.swap(game.clone()).is_ok());
        for _ in 0..60 {
            let buttons = 1 << rng.u8(..8) | 1 << rng.u8(..5);
            (0..rng.u8(1..20)).for_each(|_| guest.tick(buttons, &mut Log::default()));
            if rng.u8(..30) == 0 {
                _ = guest.swap(game.clone());
            }
        }
    }
    assert!(played > 100, "only {played} damaged worlds were played");
}
