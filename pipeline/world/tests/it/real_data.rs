//! Checks that need a cartridge or a real editor.

use std::path::Path;
use std::process::Command;

use vxcook_world::eject::Format;

use crate::fixture::{Project, everything, pack_layer};

/// A project that takes everything from the `VOXELMON_` variables.
fn red() -> Project {
    let project = Project::empty();
    project.write("vxcook.toml", "[cartridge]");
    project
}

#[test]
#[ignore = "needs VOXELMON_ROM (Red), VOXELMON_G1R and VOXELMON_VOXELMOD"]
fn all_of_red_is_clean_and_comes_back_unchanged() {
    for (format, extension) in [(Format::Tiled, "tmj"), (Format::PolishedMap, "blk")] {
        let project = red();
        let world = project.world();
        let ejected = project.eject(|request| {
            everything(&world)(request);
            request.format = format;
        });
        ejected.unwrap();
        project.assert_gives(&world, extension);
        let origins = project.load().origins.maps;
        let own = (origins.values()).filter(|paths| paths[0].extension().unwrap() == extension);
        assert_eq!(own.count(), 222);
    }
}

#[test]
#[ignore = "needs the VOXELMON_ variables, and VXCOOK_TILED_WORKSPACE from gen1recomp's tiled_export.py"]
fn gen1recomp_s_workspace_is_red() {
    let workspace = std::env::var_os("VXCOOK_TILED_WORKSPACE").expect("VXCOOK_TILED_WORKSPACE");
    let project = red();
    let mut stock = project.world();
    project.copy_in(Path::new(&workspace));
    let world = project.world();
    let origins = project.load().origins.maps;
    assert!(origins.values().all(|paths| paths[0].starts_with("maps")));
    // The workspace names a palette for these, and it is not that of the place outside.
    let palettes = &mut std::sync::Arc::make_mut(&mut stock.colors).map_palettes;
    for id in ["CHAMPIONS_ROOM", "HALL_OF_FAME", "LANCES_ROOM"] {
        palettes.insert(id.into(), world.colors.map_palettes[id]);
    }
    project.assert_gives(&stock, "the workspace");
}

#[test]
#[ignore = "needs the VOXELMON_ variables, and VXCOOK_POKERED, a source tree"]
fn a_project_may_live_in_its_source_tree() {
    let tree = std::env::var_os("VXCOOK_POKERED").expect("VXCOOK_POKERED");
    let project = red();
    let stock = project.world();
    project.copy_in(Path::new(&tree));
    project.write("vxcook.toml", "[cartridge]\npokered = '.'");
    project.assert_gives(&stock, "the tree");
    let events = "data/maps/objects/PalletTown.asm";
    project.write(
        events,
        project.text(events).replace("SPRITE_OAK", "SPRITE_OKA"),
    );
    project.assert_finds(&[&format!("error {events} line…unknown sprite `SPRITE_OKA`")]);
}

/// Has Tiled save `name` again with another extension, in place of the original.
fn resave(project: &Project, name: &str, extension: &str, options: &[&str]) {
    let saved = format!("{}.{extension}", name.rsplit_once('.').unwrap().0);
    let (command, format) = match extension {
        "tmj" => ("--export-map", "json"),
        "tmx" => ("--export-map", "tmx"),
        "tsj" => ("--export-tileset", "json"),
        _ => ("--export-tileset", "tsx"),
    };
    // Tiled may write the same bytes, so only a new file shows that it has saved.
    let draft = format!("{saved}.saved.{extension}");
    let output = Command::new("tiled")
        .env("QT_QPA_PLATFORM", "offscreen")
        .args(options)
        .args([command, format])
        .args([project.path(name), project.path(&draft)])
        .output()
        .expect("tiled is installed");
    assert!(output.status.success(), "{name}: {output:?}");
    std::fs::rename(project.path(&draft), project.path(&saved)).unwrap();
    if saved != name {
        project.remove(name);
    }
}

fn resave_all(project: &Project, from: &str, to: &str, options: &[&str]) {
    for name in project.files().iter().filter(|name| name.ends_with(from)) {
        resave(project, name, to, options);
    }
}

#[test]
#[ignore = "needs `tiled`"]
fn files_saved_by_tiled_read_alike() {
    let project = Project::cartridge();
    let world = project.world();
    project.eject(everything(&world)).unwrap();
    for (name, compression) in [
        ("maps/PIER_TOWN.tmj", "zstd"),
        ("maps/ROUTE_DUNE.tmj", "gzip"),
        ("maps/NET_SHED.tmj", ""),
        ("blocksets/SHED.tmj", "zlib"),
    ] {
        project.edit(name, |map| pack_layer(map, compression));
    }
    for (from, to, options) in [
        ("tmj", "tmj", &[][..]),
        ("tsj", "tsj", &[]),
        ("tmj", "tmx", &[]),
        ("tmx", "tmj", &["--embed-tilesets", "--minimize"]),
        ("tsj", "tsx", &[]),
    ] {
        resave_all(&project, from, to, options);
        project.assert_gives(&world, &format!("{from} to {to}"));
    }
}

#[test]
#[ignore = "needs `tiled` and the VOXELMON_ variables"]
fn all_of_red_saved_by_tiled_reads_alike() {
    let project = red();
    let world = project.world();
    project.eject(everything(&world)).unwrap();
    resave_all(&project, "tmj", "tmx", &[]);
    resave_all(&project, "tsj", "tsx", &[]);
    project.assert_gives(&world, "as XML");
}

#[test]
#[ignore = "needs `tiled`"]
fn the_demo_saved_by_tiled_reads_alike() {
    let project = Project::demo();
    let world = project.world();
    for (from, to) in [("tmj", "tmj"), ("tmj", "tmx"), ("tsj", "tsx")] {
        resave_all(&project, from, to, &[]);
        project.assert_gives(&world, &format!("{from} to {to}"));
    }
}
