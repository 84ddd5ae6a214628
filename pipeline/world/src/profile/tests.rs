use vxcook_model::shapes::{Class, Form, Span};
use vxcook_model::{Map, Place};

use super::*;

const PROFILE: &str = r#"return {
  version = 1,
  heights = { wall = 20, table = 12 },
  tilesets = { QUAY = {
    heights = { table = 6 },
    wall = { 1, 2 }, table = { 0x03 },
    when_above = { [1] = { { above = { 9 }, class = "roof" } } },
    when_below = { [2] = { { below = { 8 }, class = "ledge" } } },
  } },
  buildings = { QUAY = {
    { id = "shed", tiles = { { 4, 5 }, { 6, 7 } }, topRows = { { 4, 5 } }, seal = "sw",
      roofRows = 8, roofBack = 2, roofFront = 1, roofCycle = { 2, 5 }, slab = 2, frontEave = 3,
      ledge = { 10, 11 }, scrub = { { 1, 2, 3, 4 } }, keep = { 5 }, support = 6, depth = 1 },
    { tiles = { { 8 } }, claimOnly = true },
    { id = "bench", tiles = { { 9, 10 }, { 11, 12 } }, roofRows = 0, panes = false, depthPx = 12,
      desk = { fascia = { 10, 11 }, base = { 12, 15 }, lid = "white", x = { 1, 14 }, z = 2 },
      wall = { h = 16, depthPx = 2, cycle = { 0, 3 } },
      parts = {
        { x = { 1, 6 }, top = { 0, 1 }, facade = { 2, 7 }, depth = 4, rise = -1, stretch = true,
          inset = { x = { 2, 5 }, rows = { 3, 5 } } },
        { kind = "flat", x = { 7, 9 }, rows = { 4, 8 }, at = 3, thick = 2 },
        { kind = "box", x = { 0, 1 }, rows = { 8, 12 }, depth = 2, base = 0, cycle = { 9, 10 } },
        { kind = "iso", x = { 8, 15 }, rows = { 0, 9 }, z = 5, plan = 4 },
      } },
    { id = "crate", tiles = { { 13 } },
      tray = { top = { 0, 3 }, front = { 4, 7 }, x = { 0, 7 }, inner = { 1, 6 }, floor = 1 } },
  } },
}"#;

fn clean(bytes: &[u8]) -> Profile {
    let (profile, diagnostics) = Profile::read(Path::new("profile"), bytes);
    assert_eq!(diagnostics, []);
    profile
}

fn quay() -> Shapes {
    clean(PROFILE.as_bytes()).shapes("QUAY")
}

fn pin(text: &str) -> (Shapes, Vec<String>) {
    let mut shapes = quay();
    let diagnostics = read_tileset_pins(Path::new("pins"), text.as_bytes(), &mut shapes);
    (shapes, diagnostics.iter().map(sentence).collect())
}

fn sentence(diagnostic: &Diagnostic) -> String {
    assert!(diagnostic.file.is_some() && diagnostic.place.is_some());
    format!(
        "{}: {}",
        diagnostic.message,
        diagnostic.hint.as_ref().unwrap()
    )
}

fn assert_survives_ejecting(shapes: &Shapes) {
    let text = write_tileset_pins(shapes);
    serde_json::from_str::<serde_json::Value>(&text).unwrap();
    assert_eq!(pin(&text), (shapes.clone(), Vec::new()), "{text}");
}

#[test]
fn a_tileset_gets_its_entry_over_the_common_heights() {
    let shapes = quay();
    assert_eq!(
        shapes.heights,
        [(Class::Wall, 20), (Class::Table, 6)].into()
    );
    assert_eq!(
        shapes.pins,
        [(1, Class::Wall), (2, Class::Wall), (3, Class::Table)].into()
    );
    assert_eq!(shapes.conditional_pins[&1][0].class, Class::Roof);
    let shed = shapes.buildings[0].blueprint.as_ref().unwrap();
    assert_eq!(
        (shed.seal, shed.depth),
        ([false, true, true, false], Some(8))
    );
    assert_eq!(
        (shed.scrub[0].columns, shed.scrub[0].rows),
        (Span(1, 3), Span(2, 4))
    );
    assert!(matches!(&shed.form, Form::House(house) if house.ledge == Some(Span(10, 11))));
    assert_eq!(shapes.buildings[1].id, "#2");
    assert_eq!(
        clean(PROFILE.as_bytes()).shapes("OTHER").heights[&Class::Table],
        12
    );
}

#[test]
fn json_gives_the_same_shapes() {
    let document = crate::data::parse(Path::new("profile"), PROFILE.as_bytes()).unwrap();
    assert_eq!(
        clean(document.root.to_json().to_string().as_bytes()).shapes("QUAY"),
        quay()
    );
}

#[test]
fn a_pin_file_replaces_only_what_it_names() {
    let (shapes, faults) = pin(r#"{"fence": [1], "unpin": [3], "buildings": [
        {"id": "crate", "tiles": [[1]], "claimOnly": true},
        {"id": "mast", "tiles": [[2]], "roofRows": 1}]}"#);
    assert_eq!(faults, [""; 0]);
    assert_eq!(shapes.pins, [(1, Class::Fence), (2, Class::Wall)].into());
    assert_eq!(shapes.conditional_pins.keys().collect::<Vec<_>>(), [&2]);
    let ids: Vec<_> = shapes
        .buildings
        .iter()
        .map(|template| &template.id)
        .collect();
    assert_eq!(ids, ["mast", "shed", "#2", "bench", "crate"]);
    assert_eq!(shapes.buildings[4].blueprint, None);
}

#[test]
fn ejecting_changes_nothing() {
    assert_survives_ejecting(&quay());
    assert_survives_ejecting(&Shapes::default());
    assert!(
        write_tileset_pins(&quay()).contains("\"tiles\": [\n        [4, 5],\n        [6, 7]\n")
    );
}

#[test]
fn faults_are_named_with_a_remedy() {
    let template = |keys: &str| format!("return {{ buildings = {{ {{ tiles = {keys} }} }} }}");
    let cases = [
        (
            r#"{"tabel": [1]}"#.into(),
            "unknown key `tabel` is ignored: did you mean `table`?",
        ),
        (
            r#"{"wall": [7], "bed": [7]}"#.into(),
            "tile 7 is pinned twice, as `bed` and `wall`",
        ),
        (
            r#"{"heights": {"wall": 9000}}"#.into(),
            "expected a whole number from -32 to 128",
        ),
        (
            r#"{"when_above": {"4": [{"above": [1], "class": "wal"}]}}"#.into(),
            "unknown class `wal`: did you mean `wall`?",
        ),
        (template("{{1}}"), "`roofRows` is missing"),
        (
            template("{{1}}, parts = {{rows = {0, 1}}}"),
            "`kind` is missing",
        ),
        (
            template("{{1}}, roofRows = 9, roofBack = 2"),
            "expected a whole number from 0 to 8",
        ),
        (
            template("{{1}}, roofRows = 4, ledge = {6, 5}"),
            "expected a whole number from 6 to 7",
        ),
        (
            template("{{1, 2}, {3}}, roofRows = 4"),
            "this row has 1 tiles, not 2",
        ),
        (template("{1, 2}"), "expected a list of rows of tile ids"),
        (
            template("{{1}}, claimOnly = true, slab = 2"),
            "`slab` is ignored beside `claimOnly`",
        ),
        (
            template("{{1}}, parts = {{kind = 'flta'}}"),
            "unknown kind of part `flta`: did you",
        ),
        (
            template(&format!("{{ {} }}", "{1},".repeat(33))),
            "the drawing is larger than 32 by 32",
        ),
    ];
    for (text, expected) in cases {
        let faults = pin(&text).1;
        assert!(
            faults.len() == 1 && faults[0].starts_with(expected),
            "{text}: {faults:?}"
        );
    }
    let unknown = clean(PROFILE.as_bytes()).check_tilesets(["QUAYS"]);
    assert_eq!(
        sentence(&unknown[0]),
        "there is no tileset `QUAY`: did you mean `QUAYS`?"
    );
}

#[test]
fn a_map_is_pinned_by_tile_and_by_position() {
    let mut map = Map {
        width: 1,
        height: 1,
        ..Map::default()
    };
    let text = br#"{"sign": [5], "places": [{"x": 0, "y": 1, "width": 2, "class": "wall"},
        {"x": 3, "y": 3, "height": 2, "class": "ground"}]}"#;
    let diagnostics = read_map_pins(Path::new("pins"), text, &mut map);
    assert_eq!(map.pins.tiles, [(5, Class::Sign)].into());
    let places = [
        ([0, 1], Class::Wall),
        ([1, 1], Class::Wall),
        ([3, 3], Class::Ground),
    ];
    assert_eq!(map.pins.places, places.into());
    assert_eq!(diagnostics.len(), 1);
    assert_eq!(diagnostics[0].place, Some(Place::Text(2, 9)));
}

#[test]
fn whatever_a_mutated_profile_gives_can_be_ejected() {
    let mut random = fastrand::Rng::with_seed(3);
    let digits: Vec<_> = PROFILE
        .match_indices(char::is_numeric)
        .map(|(at, _)| at)
        .collect();
    let mut accepted = 0;
    for _ in 0..400 {
        let at = digits[random.usize(..digits.len())];
        let new = ["0", "7", "31", "255", "256", "-1", "{}", "nil", "'x'"][random.usize(..9)];
        let text = format!("{}{new}{}", &PROFILE[..at], &PROFILE[at + 1..]);
        let (profile, diagnostics) = Profile::read(Path::new("profile"), text.as_bytes());
        if diagnostics.is_empty() {
            assert_survives_ejecting(&profile.shapes("QUAY"));
            accepted += 1;
        }
    }
    assert!((50..400).contains(&accepted), "{accepted}");
}

#[test]
fn the_manual_has_every_class_and_key_and_its_examples_are_clean() {
    let manual = include_str!("../../../../docs/profile.md");
    for name in entry::class_names().iter().chain(scenery::KEYS) {
        assert!(manual.contains(&format!("`{name}`")), "{name}");
    }
    let blocks = manual.split("```");
    let examples: Vec<_> = blocks
        .filter_map(|block| block.strip_prefix("lua"))
        .collect();
    assert!(!examples.is_empty());
    for example in examples {
        assert_ne!(clean(example.as_bytes()).shapes("COAST"), Shapes::default());
    }
}

#[test]
#[ignore = "needs VOXELMON_VOXELMOD"]
fn the_stock_profile_is_clean_in_both_forms() {
    let folder = std::env::var_os("VOXELMON_VOXELMOD").expect("set VOXELMON_VOXELMOD");
    let path = Path::new(&folder).join("data/voxel_heights.lua");
    let lua = std::fs::read(&path).unwrap();
    let json = crate::data::parse(&path, &lua)
        .unwrap()
        .root
        .to_json()
        .to_string();
    let (from_lua, from_json) = (clean(&lua), clean(json.as_bytes()));
    let mut templates = 0;
    for (id, (_, shapes)) in &from_lua.tilesets {
        assert_eq!(&from_json.shapes(id), shapes);
        assert_survives_ejecting(shapes);
        templates += shapes.buildings.len();
    }
    assert_eq!(templates, 55);
}
