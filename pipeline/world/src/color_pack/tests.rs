use std::path::{Path, PathBuf};
use std::process::Command;

use vxcook_import::test_cartridge::TestCartridge;
use vxcook_model::TilesetColors;

use super::*;
use crate::cartridge::Inputs;

fn input(bytes: &[u8]) -> Input<'_> {
    Input {
        path: Path::new("file"),
        bytes,
    }
}

fn cartridge(rom: &[u8], manifest: &[u8]) -> Cartridge {
    cartridge::read(&Inputs {
        rom: input(rom),
        patches: &[],
        manifest: input(manifest),
        symbols: None,
    })
    .unwrap()
}

/// The test cartridge under a pack with `extra` at its top level.
fn colored(extra: &str) -> (World, Vec<Diagnostic>) {
    let text = r##"return {
      palettes = { A = { "#ffffff", "#aa0000", { 0, 85, 0 }, "#000000" }, B = { "#010101", "#020202", "#030303", "#040404" } },
      pokemon = { LIMPET = "B" },
      world = {
        tileGroups = { OVERWORLD = { [0] = 1, 2 } },
        groupColors = { OVERWORLD = { "A", "A", "B", "A", "A", "A", "A", "A" } },
        roofGroup = { OVERWORLD = 6 },
        roofByMapIndex = { [0] = { "#111111", "#222222" }, [2] = { "#333333", "#444444" } },
        spritePalettes = { [0] = "B", "A", "A", "A" },
        spriteAssignment = { [0] = 0, "random" },
      }, EXTRA }"##;
    let test = TestCartridge::build();
    let cartridge = cartridge(&test.rom, test.manifest.as_bytes());
    let mut world = cartridge.world.clone();
    let diagnostics = match read(input(text.replace("EXTRA", extra).as_bytes())) {
        Ok(pack) => apply(&mut world, Some(&pack), Some(&cartridge), Hack::default()),
        Err(errors) => errors,
    };
    (world, diagnostics)
}

#[test]
fn resolves_numbers_to_maps_and_sheets() {
    let (world, diagnostics) = colored("");
    assert_eq!(diagnostics, []);
    let pack = world.colors.pack.as_ref().unwrap();
    assert_eq!(pack.tilesets["OVERWORLD"].groups, [(0, 1), (1, 2)].into());
    assert_eq!(pack.maps.keys().collect::<Vec<_>>(), ["PIER_TOWN"]);
    assert_eq!(pack.maps["PIER_TOWN"].roof, Some([[0x11; 3], [0x22; 3]]));
    assert_eq!(
        (pack.sprites["sailor"][1], pack.species["LIMPET"][3]),
        ([2; 3], [4; 3])
    );
    assert!(pack.sprites.contains_key("crate"));
    assert_eq!(world.colors.map_palettes["NET_SHED"], 1);
}

#[test]
fn names_outrank_numbers() {
    let (world, diagnostics) = colored(
        r#"sprites = { sailor = "A" }, maps = { PIER_TOWN = { palette = "B", tileGroups = { [9] = 4 } } }"#,
    );
    assert_eq!(diagnostics, []);
    let colors = &world.colors;
    let pack = colors.pack.as_ref().unwrap();
    assert_eq!(
        (pack.sprites["sailor"][1], pack.maps["PIER_TOWN"].groups[&9]),
        ([0xaa, 0, 0], 4)
    );
    assert_eq!(
        colors.screen_palettes[colors.map_palettes["PIER_TOWN"]].0,
        "B"
    );
}

#[test]
fn refuses_what_it_cannot_express_by_name() {
    let cases = [
        (
            "maps = { NET_SHED = { tileGroups = { 1 } } }",
            "NET_SHED cannot have these colours",
        ),
        (
            "maps = { PIER_TOWN = { tileGroups = { 8 } } }",
            "from 0 to 7",
        ),
        ("sprites = { sailor = 'C' }", "unknown palette `C`"),
    ];
    for (extra, message) in cases {
        let error = &colored(extra).1[0];
        assert!(
            error.is_error() && error.place.is_some() && error.message.contains(message),
            "{error:?}"
        );
    }
}

#[test]
fn a_shared_sheet_is_refused_only_if_two_sprites_in_use_disagree() {
    let text = r##"return { world = { spriteAssignment = { [0] = 0, 1 }, spritePalettes = {
      [0] = { "#010101", "#010101", "#010101", "#010101" }, { "#020202", "#020202", "#020202", "#020202" } } } }"##;
    let (pack, test) = (
        read(input(text.as_bytes())).unwrap(),
        TestCartridge::build(),
    );
    let mut cartridge = cartridge(&test.rom, test.manifest.as_bytes());
    cartridge.sprites[1].sheet = "sailor".into();
    let mut world = cartridge.world.clone();
    let errors = apply(&mut world, Some(&pack), Some(&cartridge), Hack::default());
    assert!(errors[0].message.contains("share the sheet `sailor`"));

    world.maps.retain(|id, _| id == "NET_SHED");
    assert_eq!(
        apply(&mut world, Some(&pack), Some(&cartridge), Hack::default()),
        []
    );
    assert_eq!(
        world.colors.pack.as_ref().unwrap().sprites["sailor"][0],
        [1; 3]
    );
}

#[test]
#[ignore = "needs VOXELMON_ROM, VOXELMON_G1R and luajit"]
fn every_tile_of_every_map_has_gen1recomps_colours() {
    let [rom, checkout] = ["VOXELMON_ROM", "VOXELMON_G1R"]
        .map(|name| PathBuf::from(std::env::var_os(name).expect(name)));
    let [rom, manifest, pack] = [
        rom,
        checkout.join("tools/rom_manifest.json"),
        checkout.join("data/palettes_gbc.lua"),
    ]
    .map(|path| std::fs::read(path).unwrap());
    let cartridge = cartridge(&rom, &manifest);
    let mut world = cartridge.world.clone();
    assert_eq!(
        apply(
            &mut world,
            Some(&read(input(&pack)).unwrap()),
            Some(&cartridge),
            Hack::default()
        ),
        []
    );
    let pack = world.colors.pack.as_ref().unwrap();

    let mut script = String::from(
        "local fx = require 'src.render.PaletteFX'
        local function show(id, tileset, index)
          local groups = fx.worldGroupColors({ maps = { [id] = { index = index } } }, tileset, id)
          for tile = 0, 255 do for _, color in ipairs(groups[fx.worldGroupAt(tileset, id, tile) + 1]) do
            print(table.concat(color, ' '))
          end end
        end\n",
    );
    let mut ours = Vec::new();
    for (id, map) in &world.maps {
        script += &format!("show('{id}', '{}', {})\n", map.tileset, map.index);
        let (tileset, own) = (
            &pack.tilesets[&map.tileset],
            pack.maps.get(id).cloned().unwrap_or_default(),
        );
        for tile in 0..=u8::MAX {
            let group = *own
                .groups
                .get(&tile)
                .or(tileset.groups.get(&tile))
                .unwrap_or(&TilesetColors::DEFAULT_GROUP);
            let mut palette = tileset.palettes[usize::from(group)];
            if let Some(roof) = own.roof.filter(|_| tileset.roof_group == Some(group)) {
                palette[1..3].copy_from_slice(&roof);
            }
            ours.extend(palette.map(|[red, green, blue]| format!("{red} {green} {blue}")));
        }
    }
    let output = Command::new("luajit")
        .args(["-e", &script])
        .current_dir(checkout)
        .output()
        .unwrap();
    assert_eq!(ours.len(), 222 * 256 * 4);
    assert!(
        String::from_utf8_lossy(&output.stdout).lines().eq(&ours),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
