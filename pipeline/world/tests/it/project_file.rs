//! `vxcook.toml`.

use vxcook_world::{Project as Settings, PspSettings};

use crate::fixture::{Project, SETTINGS};

#[track_caller]
fn refused(text: &str, patterns: &[&str]) {
    let project = Project::cartridge();
    project.write("vxcook.toml", text);
    project.assert_finds(patterns);
}

#[test]
fn every_setting_arrives() {
    let project = Project::cartridge();
    let rest = "[world]\nprofile = false\ncolors = false\n\
        [start]\nmap = 'net shed'\ncell = [1, 2]\nplayer = 'crate'\n\
        [cook]\nmaps = ['PierTown']\nkeep_hidden = true\ntree_boxes = true\ndeny_warnings = true\n\
        [cache]\nmax_size = '1.5 GB'\n\
        [psp]\ntitle = 'Pier'\nstart_map = 'PIER_TOWN'\nmemory_budget = '2 MiB'\ntriangle_budget = 9";
    project.write("vxcook.toml", format!("name = 'Pier'\n{SETTINGS}{rest}"));
    let psp = PspSettings {
        start_map: Some("PIER_TOWN".into()),
        title: Some("Pier".into()),
        memory_budget: Some(2 << 20),
        triangle_budget: Some(9),
    };
    let expected = Settings {
        name: "Pier".into(),
        maps: Some(vec!["PIER_TOWN".into()]),
        keep_hidden: true,
        tree_boxes: true,
        deny_warnings: true,
        cache_max_bytes: Some(1_500_000_000),
        psp,
    };
    assert_eq!(project.load().project, expected);
    let world = project.world();
    let start = world.game.start.as_ref().unwrap();
    assert_eq!((&*start.map, start.cell), ("NET_SHED", Some([1, 2])));
    assert_eq!(world.game.player_sheet.as_deref(), Some("crate"));
    assert!(world.shapes["OVERWORLD"].pins.is_empty());
}

#[test]
fn as_people_save_it() {
    let project = Project::cartridge();
    let world = project.world();
    project.rename("pier.gb", "Mes jeux/Été.gb");
    let text = project
        .text("vxcook.toml")
        .replace("pier.gb", r".\mes JEUX\été.GB");
    let utf16 = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_be_bytes)
        .collect();
    for (case, bytes) in [
        ("BOM", format!("\u{feff}{text}").into_bytes()),
        ("CRLF", text.replace('\n', "\r\n").into_bytes()),
        ("CR", text.replace('\n', "\r").into_bytes()),
        ("UTF-16", utf16),
    ] {
        project.write("vxcook.toml", bytes);
        project.assert_gives(&world, case);
    }
}

#[test]
fn slips_name_their_cause() {
    refused("", &["error vxcook.toml: the file is empty"]);
    refused(
        "format = 2\nnovelty = 1",
        &["error vxcook.toml line 1: …format 2…update vxcook"],
    );
    refused(
        "[cartridge]\nrom = \"C:\\Users\\red.gb\"",
        &["error vxcook.toml line 2: …single quotes"],
    );
    refused(
        "name = “Pier”",
        &["error vxcook.toml line 1: …straight quotes"],
    );
    refused(
        "name\u{a0}= 'Pier'",
        &["error vxcook.toml line 1: …no-break"],
    );
    refused(
        "```toml\nformat = 1\n```",
        &["error vxcook.toml line 1: …pasted"],
    );
    refused(
        "rom = 'pier.gb'\n[Cook]\n[cook]\ntree_boxes = 'yes'\n[psp]\nppsspp = './run.sh'",
        &[
            "error vxcook.toml line 1: …(move it under the heading [cartridge])",
            "error vxcook.toml line 2: …(did you mean `cook`?)",
            "error vxcook.toml line 4: `tree_boxes` must be true or false",
            "error vxcook.toml line 6: a project cannot name a program to run",
        ],
    );
    refused(
        &format!("{SETTINGS}[world]\ncolors = false\n[cook]\nmaps = ['PEIR_TOWN']"),
        &["error vxcook.toml line 8: unknown map `PEIR_TOWN` (did you mean `PIER_TOWN`?)"],
    );
}
