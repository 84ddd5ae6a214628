use std::fs;

use tempfile::TempDir;
use vxcook_model::{Direction, Place};

use super::*;
use crate::cartridge::{self, Input, Inputs};
use crate::{Disk, picture};

const SOURCES: [(&str, &str); 8] = [
    (
        "constants/map_constants.asm",
        "MACRO map_const\n\tconst \\1\nENDM\n\tmap_const UNUSED, 0, 0\n\tmap_const COVE, 2, 1 ; $01\n",
    ),
    (
        "constants/tileset_constants.asm",
        "\tconst_def\n\tconst REEF\n",
    ),
    (
        "data/tilesets/tileset_headers.asm",
        "\ttileset Reef, -1, $0A, -1, %11, TILEANIM_WATER\n",
    ),
    (
        "data/tilesets/collision_tile_ids.asm",
        "Reef_Coll::\nOther_Coll::\n\tcoll_tiles $01, 2\n",
    ),
    (
        "gfx/tilesets.asm",
        "Reef_GFX:: INCBIN \"gfx/reef.2bpp\"\nReef_Block:: INCBIN \"gfx/reef.bst\"\n",
    ),
    (
        "maps.asm",
        "INCLUDE \"data/maps/headers/Cove.asm\"\nINCLUDE \"data/maps/objects/Cove.asm\"\nCove_Blocks:\nBay_Blocks: INCBIN \"Bay.blk\"\n",
    ),
    (
        "data/maps/headers/Cove.asm",
        "\u{feff}\tmap_header Cove, COVE, REEF\r\n\tconnection west, Cove, COVE, -2\r\n",
    ),
    (
        "data/maps/objects/Cove.asm",
        "\tconst_export COVE_DIVER\nCove_Object:\n\tdb $1\n\twarp_event 1 + 2, 0, LAST_MAP, 1\nIF DEF(_DEBUG)\n\tbg_event 0, 0, TEXT_A\nENDC\n\
         \tobject_event 1, 1, SPRITE_DIVER, STAY, UP, TEXT_B, OPP_DIVER, 2\n",
    ),
];

fn tree() -> TempDir {
    let root = tempfile::tempdir().unwrap();
    let write = |path: &str, bytes: &[u8]| {
        fs::create_dir_all(root.path().join(path).parent().unwrap()).unwrap();
        fs::write(root.path().join(path), bytes).unwrap();
    };
    SOURCES
        .iter()
        .for_each(|(path, text)| write(path, text.as_bytes()));
    (1..=3).for_each(|frame| {
        write(
            &format!("gfx/tilesets/flower/flower{frame}.png"),
            &picture::encode(8, &[[255; 3]; 64], None),
        )
    });
    write("gfx/reef.png", &picture::encode(128, &[[0; 3]; 1024], None));
    write("gfx/reef.bst", &[1; 32]);
    write("Bay.blk", &[1, 0]);
    root
}

fn read(root: &TempDir) -> (World, Origins, Vec<Diagnostic>) {
    overlay(&Disk, root.path(), &World::default())
}

#[test]
fn reads_a_new_map_and_tileset_by_their_labels() {
    let root = tree();
    let (world, origins, diagnostics) = read(&root);
    assert_eq!(diagnostics, []);
    let (map, tileset) = (&world.maps["COVE"], &world.tilesets["REEF"]);
    assert_eq!(
        (map.index, &map.blocks[..], map.border_block),
        (1, &[1, 0][..], 1)
    );
    assert_eq!(
        (
            map.warps[0].x,
            map.signs.len(),
            map.connections[&Direction::West].offset
        ),
        (3, 0, -2)
    );
    assert_eq!(
        (map.objects[0].name.as_deref(), map.objects[0].trainer_party),
        (Some("COVE_DIVER"), Some(2))
    );
    assert_eq!(
        (tileset.tiles[15], tileset.grass, &tileset.counters[..]),
        ([[3; 8]; 8], Some(3), &[10][..])
    );
    assert_eq!(tileset.walkable, [1, 2].into());
    assert_eq!(origins.maps["COVE"][0], root.path().join("Bay.blk"));
}

#[test]
fn names_the_file_and_place_of_a_fault() {
    let cases = [
        (
            "Bay.blk",
            "\0",
            None,
            "has 1 blocks, and COVE is 2×1, which needs 2",
        ),
        (
            "Bay.blk",
            "\0\x02",
            Some(Place::Block(1, 0)),
            "unknown block 2",
        ),
        (
            "data/maps/headers/Cove.asm",
            "\n\tmap_header Cove, COVE, REF",
            Some(Place::Text(2, 1)),
            "unknown tileset `REF`",
        ),
        (
            "data/maps/objects/Cove.asm",
            "Cove_Object:\n\tdb 0\n\tbg_event x, 1, T",
            Some(Place::Text(3, 1)),
            "expected a number",
        ),
        (
            "maps.asm",
            "INCLUDE \"../other.asm\"",
            Some(Place::Text(1, 1)),
            "inside the tree",
        ),
    ];
    for (path, text, place, message) in cases {
        let root = tree();
        fs::write(root.path().join(path), text).unwrap();
        let error = &read(&root).2[0];
        assert_eq!(
            (error.file.clone(), error.place),
            (Some(root.path().join(path)), place)
        );
        assert!(
            error.is_error() && error.message.contains(message),
            "{error:?}"
        );
    }
}

#[test]
fn no_line_is_dropped_or_misread_in_silence() {
    let (objects, header) = (SOURCES[7], SOURCES[6]);
    let cases = [
        (
            objects,
            "warp_event",
            "warp_evnt",
            true,
            "did you mean `warp_event`?",
        ),
        (
            objects,
            "IF DEF(_DEBUG)",
            "<<<<<<< HEAD",
            true,
            "finish the merge",
        ),
        (
            objects,
            "warp_event",
            "WARP_EVENT",
            true,
            "did you mean `warp_event`?",
        ),
        (objects, "ENDC", "ENDC /* open", true, "end it with"),
        (
            objects,
            "ENDC",
            "ENDC\n\tdw 0",
            false,
            "the line is skipped",
        ),
        (objects, "STAY", "STYA", false, "did you mean `STAY`?"),
        (objects, "UP", "ANYDIR", false, "did you mean `ANY_DIR`?"),
        (
            objects,
            "ENDC",
            "ENDC\n\tfruit_tree 1, 1",
            false,
            "the line is skipped",
        ),
        (
            header,
            "connection",
            "conection",
            true,
            "did you mean `connection`?",
        ),
    ];
    for ((path, text), old, new, is_error, hint) in cases {
        let root = tree();
        fs::write(root.path().join(path), text.replace(old, new)).unwrap();
        let [finding] = &read(&root).2[..] else {
            panic!("{new}")
        };
        assert_eq!(finding.is_error(), is_error, "{finding:?}");
        assert!(finding.hint.as_ref().unwrap().contains(hint), "{finding:?}");
    }
}

#[test]
fn comments_of_both_kinds_are_skipped_and_keep_the_line_numbers() {
    let root = tree();
    let text = "Cove_Object:\n\tdb 0 ; /* \"\n/*\n\tbg_event 0, 0, A ; é\n*/\n\tbg_event 1, /* y */ 1, B\n\tASSERT \"\\\" /*;\"\n\tstray";
    fs::write(root.path().join(SOURCES[7].0), text).unwrap();
    let (world, _, diagnostics) = read(&root);
    let signs = world.maps["COVE"].signs.iter();
    assert_eq!(
        signs.map(|sign| (sign.y, &*sign.text)).collect::<Vec<_>>(),
        [(1, "B")]
    );
    let places: Vec<_> = diagnostics.iter().map(|finding| finding.place).collect();
    assert_eq!(places, [Some(Place::Text(8, 1))]);
}

#[test]
fn damaged_assembly_gives_a_sound_world_or_an_error() {
    let root = tree();
    let mut random = fastrand::Rng::with_seed(3);
    let mut failures = 0;
    for _ in 0..400 {
        let (path, text) = SOURCES[random.usize(..SOURCES.len())];
        let mut bytes = text.as_bytes().to_vec();
        let at = random.usize(..bytes.len());
        let junk = [
            "",
            ",",
            "\n",
            "\"",
            ";",
            ":",
            "-",
            "é",
            "99999999999",
            "\nELSE\n",
        ][random.usize(..10)];
        bytes.splice(at..bytes.len().min(at + random.usize(..4)), junk.bytes());
        fs::write(root.path().join(path), bytes).unwrap();
        let (world, _, diagnostics) = read(&root);
        failures += usize::from(diagnostics.iter().any(Diagnostic::is_error));
        assert!(
            diagnostics
                .iter()
                .all(|diagnostic| diagnostic.file.is_some())
        );
        assert!(
            world
                .maps
                .values()
                .all(|map| map.blocks.len() == usize::from(map.width * map.height))
        );
        fs::write(root.path().join(path), text).unwrap();
    }
    assert!((100..400).contains(&failures), "{failures}");
}

#[test]
#[ignore = "needs VOXELMON_ROM, inside the tree that built it, and VOXELMON_G1R"]
fn an_untouched_tree_changes_nothing() {
    let [path, checkout] = ["VOXELMON_ROM", "VOXELMON_G1R"]
        .map(|name| PathBuf::from(std::env::var_os(name).expect(name)));
    let rom = Input {
        path: &path,
        bytes: &fs::read(&path).unwrap(),
    };
    let manifest = cartridge::find_manifest(&Disk, rom, &[], &checkout).unwrap();
    let manifest = Input {
        path: &manifest,
        bytes: &fs::read(&manifest).unwrap(),
    };
    let base = cartridge::read(&Inputs {
        rom,
        patches: &[],
        manifest,
        symbols: None,
    })
    .unwrap()
    .world;
    let (world, origins, diagnostics) = overlay(&Disk, path.parent().unwrap(), &base);
    assert_eq!(diagnostics, []);
    assert_eq!(origins.maps.len(), base.maps.len());
    for (id, map) in &base.maps {
        assert_eq!(&world.maps[id], map);
    }
    assert!(world == base);
}
