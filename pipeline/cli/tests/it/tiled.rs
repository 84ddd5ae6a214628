//! Tiled maps in full colour, from `init --tiled` to their pictures.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use vxcook_output::encode_png;

use crate::project::{Project, assert_says, files_under, stderr};

type Pixel = [u8; 4];
const MAP: &str = "game/cove.tmj";
const SHEET: &str = "game/sheet.png";
/// The gid of a tile of plain grass, of a disc with clear corners, and of a square.
const GRASS: u32 = 1;
const DISC: u32 = 2;
const SQUARE: u32 = 3;
const TILES: usize = 200;

/// A pixel of a tile. Past the first three, each tile has 32 colours of its own.
fn art(tile: usize, x: usize, y: usize) -> Pixel {
    let is_inside = (2 * x).abs_diff(15).pow(2) + (2 * y).abs_diff(15).pow(2) < 200;
    match tile {
        0 => [90, 170, 70, 255],
        1 if is_inside => [200, (x * 8) as u8, (y * 8) as u8, 255],
        1 => [0; 4],
        2 => [120, 60, (y * 4) as u8, 255],
        _ => [200, tile as u8, (x / 2 + y / 4 * 8) as u8, 255],
    }
}

fn sheet(art: impl Fn(usize, usize, usize) -> Pixel) -> Vec<u8> {
    let pixels: Vec<Pixel> = (0..TILES * 256)
        .map(|at| art(at / 256, at % 16, at / 16 % 16))
        .collect();
    encode_png(16, &pixels, None)
}

fn layer(name: &str, [width, height]: [usize; 2], gid: impl Fn(usize, usize) -> u32) -> Value {
    let data: Value = (0..width * height)
        .map(|at| gid(at % width, at / width))
        .collect();
    json!({ "type": "tilelayer", "name": name, "width": width, "height": height, "data": data })
}

fn objects(objects: Value) -> Value {
    json!({ "type": "objectgroup", "name": "things", "objects": objects })
}

fn map([width, height]: [usize; 2], layers: &[Value]) -> Value {
    let tileset = json!({ "firstgid": 1, "name": "sheet", "image": "sheet.png", "tilewidth": 16, "tileheight": 16 });
    json!({ "type": "map", "orientation": "orthogonal", "width": width, "height": height, "tilewidth": 16, "tileheight": 16, "tilesets": [tileset], "layers": layers })
}

/// A project over these files and the sheet, and what `init` said.
fn started(files: &[(&str, Value)]) -> (Project, String) {
    let scratch = tempfile::tempdir().unwrap();
    let project = Project {
        dir: scratch.path().join("my wörld"),
        scratch,
    };
    project.write(SHEET, sheet(art));
    files
        .iter()
        .for_each(|(name, value)| project.write(name, value.to_string()));
    let output = project.run(&["init", "--tiled", "game"]);
    assert!(output.status.success(), "{}", stderr(&output));
    (project, stderr(&output))
}

fn flat(project: &Project, id: &str) -> (usize, Vec<Pixel>) {
    project.stdout(&["shots", "--flat", "--out", "dist/flat", id]);
    decoded(&project.read(&format!("dist/flat/{id}.png")))
}

fn decoded(png: &[u8]) -> (usize, Vec<Pixel>) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(png))
        .read_info()
        .unwrap();
    let mut samples = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut samples).unwrap();
    let pixels = samples
        .chunks(frame.color_type.samples())
        .map(|it| [it[0], it[1], it[2], it.get(3).copied().unwrap_or(255)]);
    (frame.width as usize, pixels.collect())
}

fn gamedata(project: &Project) -> Value {
    project.cook(&[]);
    serde_json::from_slice(&project.read("dist/voxelmon/gamedata.json")).unwrap()
}

fn is_walkable(game: &Value, id: &str, [x, y]: [usize; 2]) -> bool {
    let (map, tileset) = (&game["maps"][id], &game["tilesets"]["PAINTED"]);
    let block = map["blocks"][y / 2 * map["width"].as_u64().unwrap() as usize + x / 2]
        .as_u64()
        .unwrap();
    let tile = &tileset["blocks"][block as usize][(y % 2 * 2 + 1) * 4 + x % 2 * 2];
    tileset["walkable"].as_array().unwrap().contains(tile)
}

/// The greatest height of anything in the cooked pak.
fn top(project: &Project) -> i16 {
    project.cook(&[]);
    let runtime = vxcook_desktop::open(&project.path(crate::project::PAK)).unwrap();
    let game = gamedata(project);
    let id = game["cookedMaps"][0].as_str().unwrap();
    let map = runtime
        .directory()
        .map(game["maps"][id]["index"].as_u64().unwrap() as u32)
        .unwrap();
    map.records
        .iter()
        .map(|record| record.max[1])
        .max()
        .unwrap()
}

#[test]
fn thousands_of_colours_and_every_flip_are_kept_in_both_formats() {
    const SIZE: [usize; 2] = [13, 9];
    let ground = |x, y| (3 + x + 13 * y) % TILES;
    let layers = [
        layer("ground", SIZE, |x, y| ground(x, y) as u32 + 1),
        layer("decor", SIZE, |x, y| {
            if y == 4 && x < 8 {
                DISC | (x as u32) << 29
            } else {
                0
            }
        }),
    ];
    let (project, _) = started(&[(MAP, map(SIZE, &layers))]);
    assert_eq!(project.cook(&[]).diagnostics(), [] as [Value; 0]);
    let (width, pixels) = flat(&project, "COVE");
    assert_eq!((width, pixels.len()), (208, 208 * 144));
    for (at, &pixel) in pixels.iter().enumerate() {
        let ([column, row], [x, y]) = (
            [at % width / 16, at / width / 16],
            [at % 16, at / width % 16],
        );
        let [u, v] = [(x, 4), (y, 2)].map(|(at, bit)| if column & bit == 0 { at } else { 15 - at });
        let disc = if column & 1 == 0 {
            art(1, u, v)
        } else {
            art(1, v, u)
        };
        let expected = if row == 4 && column < 8 && disc[3] > 0 {
            disc
        } else {
            art(ground(column, row), x, y)
        };
        assert_eq!(pixel, expected, "cell {column},{row}, pixel {x},{y}");
    }
    let hashes = ["compact", "vxpk9"].map(|format| {
        project.cook(&["--format", format]);
        project.stdout(&[
            "shots",
            "--pak",
            crate::project::PAK,
            "--out",
            "dist/shots",
            "--pitch",
            "0",
            "--print-hashes",
        ])
    });
    assert_eq!(hashes[0], hashes[1]);
    let (_, shot) = decoded(&project.read("dist/shots/COVE.png"));
    assert!(
        [art(3, 8, 8), art(119, 8, 8)]
            .iter()
            .all(|color| shot.contains(color)),
        "the runtime shows each page in its own palette"
    );
}

#[test]
fn a_tile_of_many_colours_is_split_and_one_of_too_many_reduced_with_a_warning() {
    let mut map = map([2, 2], &[layer("ground", [2, 2], |_, _| GRASS)]);
    let (project, _) = started(&[(MAP, map.clone())]);
    for (side, allowed) in [(24, 0), (48, 16)] {
        for key in ["tilewidth", "tileheight"] {
            map[key] = side.into();
            map["tilesets"][0][key] = side.into();
        }
        let smooth = |x: usize, y: usize| [(x % side * 5) as u8, (y % side * 5) as u8, 0, 255];
        let tile: Vec<Pixel> = (0..side * side).map(|at| smooth(at, at / side)).collect();
        project.write(SHEET, encode_png(side, &tile, None));
        project.write(MAP, map.to_string());
        let said = json!(project.cook(&[]).diagnostics()).to_string();
        assert_eq!(
            said.contains("2304 colours in one place is reduced"),
            allowed > 0,
            "{said}"
        );
        let (width, pixels) = flat(&project, "COVE");
        for (at, pixel) in pixels.iter().enumerate() {
            let wanted = smooth(at, at / width);
            assert!((0..4).all(|channel| pixel[channel].abs_diff(wanted[channel]) <= allowed));
        }
    }
}

#[test]
fn each_kind_of_clue_blocks_and_raises_and_none_lies_flat() {
    const SIZE: [usize; 2] = [7, 7];
    let ground = layer("ground", SIZE, |x, y| {
        if [x, y] == [3, 3] { SQUARE } else { GRASS }
    });
    let (plain, said) = started(&[(MAP, map(SIZE, std::slice::from_ref(&ground)))]);
    assert_says(&said, &["COVE", "lie flat", "`collision`"]);
    assert_eq!(top(&plain), 0);

    let with_tile = |tile: Value| {
        let mut map = map(SIZE, std::slice::from_ref(&ground));
        map["tilesets"][0]["tiles"] = json!([tile]);
        map
    };
    let property = |name, value: Value| json!([{ "name": name, "value": value }]);
    let over = |class, properties| {
        objects(
            json!([{ "type": class, "x": 48, "y": 48, "width": 16, "height": 16, "properties": properties }]),
        )
    };
    for clue in [
        map(
            SIZE,
            &[
                ground.clone(),
                layer("Collisions", SIZE, |x, y| u32::from([x, y] == [3, 3])),
            ],
        ),
        map(SIZE, &[ground.clone(), over("collision", json!([]))]),
        map(
            SIZE,
            &[
                ground.clone(),
                over("", property("shape", "building".into())),
            ],
        ),
        with_tile(json!({ "id": 2, "properties": property("collides", true.into()) })),
        with_tile(json!({ "id": 2, "properties": property("walkable", false.into()) })),
        with_tile(json!({ "id": 2, "properties": property("shape", "wall".into()) })),
        with_tile(
            json!({ "id": 2, "objectgroup": { "objects": [{ "x": 2, "y": 2, "width": 12, "height": 12 }] } }),
        ),
    ] {
        let (project, _) = started(&[(MAP, clue.clone())]);
        let game = gamedata(&project);
        assert!(
            !is_walkable(&game, "COVE", [3, 3]) && is_walkable(&game, "COVE", [3, 4]),
            "{clue}"
        );
        assert!(top(&project) >= 8, "{clue}");
    }
}

#[test]
fn an_edit_meshes_only_its_chunks_and_equals_a_clean_cook() {
    const SIZE: [usize; 2] = [24, 16];
    let with_discs = |discs: &[[usize; 2]]| {
        map(
            SIZE,
            &[
                layer(
                    "ground",
                    SIZE,
                    |x, y| if [x, y] == [20, 3] { 9 } else { GRASS },
                ),
                layer("decor", SIZE, |x, y| {
                    DISC * u32::from(discs.contains(&[x, y]))
                }),
            ],
        )
    };
    let (project, _) = started(&[(MAP, with_discs(&[[3, 3]]))]);
    assert_eq!(project.cook(&[]).meshed().len(), 6);
    project.write(MAP, with_discs(&[[3, 3], [12, 12]]).to_string());
    assert_eq!(project.cook(&[]).meshed(), [("COVE".to_owned(), 1, 1)]);
    let before = project.pak_digest();
    project.write(
        SHEET,
        sheet(|tile, x, y| {
            if tile == 8 {
                [1, 2, 3, 255]
            } else {
                art(tile, x, y)
            }
        }),
    );
    let cooked = project.cook(&[]);
    assert_eq!(
        (cooked.meshed(), cooked.digest()),
        (vec![], project.clean_digest(&[]))
    );
    assert_ne!(cooked.digest(), before);
}

#[test]
fn worlds_connect_doors_lead_and_objects_reach_the_game() {
    const SIZE: [usize; 2] = [5, 5];
    let ground = layer("ground", SIZE, |_, _| GRASS);
    let things = objects(json!([
        { "id": 1, "type": "Exit", "x": 16, "y": 16, "width": 16, "height": 16, "properties": [{ "name": "map", "value": "cellar.tmj" }] },
        { "id": 2, "type": "Chest", "x": 40, "y": 8, "properties": [{ "name": "gold", "value": 12 }, { "name": "shape", "value": "oblong" }] },
        { "id": 3, "name": "player start", "x": 56, "y": 56 },
    ]));
    let plain = map(SIZE, std::slice::from_ref(&ground));
    let mut slanted = plain.clone();
    slanted["orientation"] = "isometric".into();
    let rules = map(
        SIZE,
        &[
            layer("input_ground", SIZE, |_, _| 0),
            layer("output_ground", SIZE, |_, _| 0),
        ],
    );
    let world = json!({ "maps": [{ "fileName": "cove.tmj", "x": 0, "y": 0 }], "patterns": [{ "regexp": "field_(\\d+)_(\\d+)", "multiplierX": 80, "multiplierY": 16 }] });
    let files = [
        (MAP, map(SIZE, &[ground, things])),
        ("game/field_1_1.tmj", plain.clone()),
        ("game/cellar.tmj", plain),
        ("game/iso.tmj", slanted),
        ("game/rules.tmj", rules),
        ("game/all.world", world),
    ];
    let (project, said) = started(&files);
    assert_says(
        &said,
        &[
            "iso.tmj: the map is isometric",
            "rules.tmj: the map holds automapping rules",
            "Exit",
        ],
    );
    let game = gamedata(&project);
    let cove = &game["maps"]["COVE"];
    assert_eq!(
        (
            &cove["connections"]["east"]["map"],
            &cove["cellOffsets"]["east"],
            &cove["cells"]
        ),
        (&json!("FIELD_1_1"), &json!(1), &json!([5, 5]))
    );
    assert_eq!(
        cove["warps"],
        json!([{ "x": 1, "y": 1, "destMap": "CELLAR", "destWarp": 1 }])
    );
    assert_eq!(game["maps"]["CELLAR"]["warps"][0]["destMap"], "COVE");
    assert_eq!(
        cove["tiled"]["objects"][1]["properties"],
        json!({ "gold": 12, "shape": "oblong" })
    );
    assert_eq!(
        game["vxcook"]["start"],
        json!({ "map": "COVE", "x": 3, "y": 3 })
    );
    assert_eq!(game["vxcook"]["player"], "player");
    for (name, value) in files {
        assert_eq!(project.text(name), value.to_string());
    }
}

#[test]
fn objects_may_have_their_kind_for_a_name() {
    let marker = |name, class, x: usize| json!({ "id": x, "name": name, "type": class, "gid": SQUARE, "x": x * 16, "y": 32, "width": 16, "height": 16 });
    let with = |markers| {
        map(
            [6, 4],
            &[layer("a", [6, 4], |_, _| GRASS), objects(markers)],
        )
    };
    let (project, said) = started(&[
        (
            MAP,
            with(json!([
                marker("blocker", "", 1),
                marker("portal", "old inn", 3)
            ])),
        ),
        (
            "game/old inn.tmj",
            with(json!([marker("portal", "cove", 2)])),
        ),
    ]);
    assert_says(&said, &["blocker", "portal"]);
    project.cook(&[]);
    let game = gamedata(&project);
    assert!(!is_walkable(&game, "COVE", [1, 1]) && is_walkable(&game, "COVE", [2, 1]));
    assert_eq!(game["maps"]["COVE"]["warps"][0]["destMap"], "OLD_INN");
}

#[test]
fn the_example_cooks_and_its_vox_prop_is_followed() {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/examples/fernhollow");
    let project = Project::copy_of(&example);
    project.stdout(&["init", "--tiled", "."]);
    let first = project.cook(&[]);
    assert_eq!(first.diagnostics(), [] as [Value; 0]);
    let game = gamedata(&project);
    assert!(
        is_walkable(&game, "FERNHOLLOW", [18, 8]) && !is_walkable(&game, "FERNHOLLOW", [18, 7])
    );
    assert!(
        game["vxcook"]["solid"]["FERNHOLLOW"]
            .as_array()
            .unwrap()
            .contains(&json!([11, 10]))
    );
    let mut model = project.read("well.vox");
    let first_color = model.len() - 1024;
    model[first_color] ^= 0xff;
    project.write("well.vox", &model);
    let second = project.cook(&[]);
    assert_eq!(second.meshed(), [("FERNHOLLOW".to_owned(), 1, 1)]);
    assert_ne!(second.digest(), first.digest());
    project.write("well.vox", &model[..100]);
    assert_says(
        &project.refusal(&["cook"]),
        &["fernhollow.tmx", "well.vox", "cut short"],
    );
}

#[test]
fn a_world_of_blocks_takes_full_colour_icons_and_a_building() {
    let project = Project::demo();
    let before = project.cook(&[]).digest();
    project.write(
        "tilesets/pictures.png",
        encode_png(20, &[[9_u8; 4]; 400], None),
    );
    project.write(
        "tilesets/icons.tsj",
        json!({ "type": "tileset", "image": "pictures.png", "tilewidth": 20, "tileheight": 20 })
            .to_string(),
    );
    let cooked = project.cook(&[]);
    assert_eq!((cooked.digest(), cooked.diagnostics().len()), (before, 0));

    let (width, shaded) = decoded(&{
        project.stdout(&["shots", "--flat", "--out", "dist/flat", "HARBOR_TOWN"]);
        project.read("dist/flat/HARBOR_TOWN.png")
    });
    let mut decoder = png::Decoder::new(std::io::Cursor::new(
        project.read("tilesets/tiles_COAST.png"),
    ));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let (sheet_width, sheet_height) = decoder.read_info().unwrap().info().size();
    let rainbow = |at: usize| {
        [
            (at % 8 * 30) as u8,
            200,
            (at / sheet_width as usize % 8 * 30) as u8,
            255,
        ]
    };
    let pixels: Vec<Pixel> = (0..(sheet_width * sheet_height) as usize)
        .map(rainbow)
        .collect();
    let original = project.read("tilesets/tiles_COAST.png");
    project.write(
        "tilesets/tiles_COAST.png",
        encode_png(sheet_width as usize, &pixels, None),
    );
    let (_, colored) = flat(&project, "HARBOR_TOWN");
    assert!(
        colored != shaded
            && colored.iter().filter(|pixel| pixel[1] == 200).count() == colored.len()
    );
    assert!(colored.contains(&[90, 200, 150, 255]) && colored.len() % width == 0);
    project.write("tilesets/tiles_COAST.png", original);

    let sprite: Vec<Pixel> = (0..256)
        .map(|at| {
            if at < 16 {
                [0; 4]
            } else {
                [(at % 16 * 15) as u8, 7, 99, 255]
            }
        })
        .collect();
    project.write("sprites/player.png", encode_png(16, &sprite, None));
    let page = gamedata(&project)["atlas"]["sprites"]["player"]
        .as_u64()
        .unwrap() as u16;
    let runtime = vxcook_desktop::open(&project.path(crate::project::PAK)).unwrap();
    let palette = runtime.directory().palettes()
        [usize::from(runtime.directory().page_palette(page).unwrap())];
    assert!(
        sprite[16..]
            .iter()
            .all(|&color| palette.contains(&u32::from_le_bytes(color)))
    );

    let mut town: Value = serde_json::from_slice(&project.read("maps/HARBOR_TOWN.tmj")).unwrap();
    let plot = json!([{ "id": 900, "x": 160, "y": 176, "width": 80, "height": 32, "properties": [{ "name": "shape", "value": "building" }] }]);
    town["layers"].as_array_mut().unwrap().push(objects(plot));
    project.write("maps/HARBOR_TOWN.tmj", town.to_string());
    assert_says(
        &project.stdout(&["explain", "HARBOR_TOWN", "12,12"]),
        &["building template `HARBOR_TOWN 20,22`"],
    );
}

#[test]
#[ignore = "needs tmxrasterizer, and VXCOOK_TILED_MAPS: a folder of Tiled maps"]
fn flat_pictures_equal_tiled_s_own() {
    let maps = std::env::var("VXCOOK_TILED_MAPS").unwrap();
    let scratch = tempfile::tempdir().unwrap();
    let project = Project {
        dir: scratch.path().to_owned(),
        scratch,
    };
    project.stdout(&["init", "--tiled", &maps]);
    project.stdout(&["shots", "--flat", "--out", "flat"]);
    let mut compared = 0;
    for file in files_under(Path::new(&maps))
        .into_iter()
        .filter(|file| file.extension().is_some_and(|it| it == "tmx"))
    {
        let id = file
            .file_stem()
            .unwrap()
            .to_string_lossy()
            .to_uppercase()
            .replace(['-', ' '], "_");
        let Ok(ours) = fs::read(project.path(&format!("flat/{id}.png"))) else {
            continue;
        };
        let mut rasterizer = std::process::Command::new("tmxrasterizer");
        rasterizer.env("QT_QPA_PLATFORM", "offscreen");
        rasterizer.args(["--no-smoothing", "--hide-layer", "collision"]);
        let text = fs::read_to_string(&file).unwrap();
        for group in text.split("<objectgroup").skip(1) {
            let name = group
                .split(" name=\"")
                .nth(1)
                .and_then(|it| it.split('"').next());
            rasterizer.args(["--hide-layer", name.unwrap_or_default()]);
        }
        assert!(
            rasterizer
                .arg(&file)
                .arg(project.path("theirs.png"))
                .status()
                .unwrap()
                .success()
        );
        let (ours, theirs) = (decoded(&ours).1, decoded(&project.read("theirs.png")).1);
        let differing = ours.iter().zip(&theirs).filter(|(a, b)| a != b).count();
        assert!(
            ours.len() == theirs.len() && differing * 1000 <= ours.len(),
            "{id}: {differing} pixels differ"
        );
        compared += 1;
    }
    assert!(compared > 0);
}
