//! `vxcook web`, with a stand-in for the player. `cargo xtask browser` runs the real one.

use std::fs;

use serde_json::Value;
use vxcook_import::test_cartridge::TestCartridge;

use crate::project::{PAK, Project, assert_says, stderr};

/// A module whose one section has the name that marks a player.
const PLAYER: &[u8] = b"\0asm\x01\0\0\0\0\x10\x0fvxcook_player_1";
const WEB: [&str; 3] = ["web", "--player", "../player.wasm"];

fn demo() -> Project {
    let project = Project::demo();
    project.write("../player.wasm", PLAYER);
    project
}

#[test]
fn the_folder_has_all_that_its_manifest_lists_and_the_title_stays_text() {
    let project = demo();
    let name = r#"</title><script>"Tom" & %TITLE%"#;
    project.write("vxcook.toml", format!("format = 1\nname = '{name}'"));
    let said = stderr(&project.run(&WEB));
    assert_says(&said, &["wrote dist"]);
    assert!(!said.contains("publish"), "{said}");
    let manifest: Value = serde_json::from_slice(&project.read("dist/web/game.json")).unwrap();
    assert_eq!(manifest["title"], name);
    for key in ["player", "pak"] {
        let file = format!("dist/web/{}", manifest[key]["file"].as_str().unwrap());
        assert_eq!(manifest[key]["bytes"], project.read(&file).len());
    }
    let escaped = "<title>&lt;/title&gt;&lt;script&gt;&quot;Tom&quot; &amp; %TITLE%</title>";
    assert_says(&project.text("dist/web/index.html"), &[escaped]);
    project.cook(&["--format", "compact"]);
    assert!(project.read("dist/web/voxelmon.vxpak") == project.read(PAK));
}

#[test]
fn it_replaces_its_own_files_and_nobody_elses() {
    let project = demo();
    let web = [&WEB[..], &["--out", "../site"]].concat();
    project.write("../site/index.html", "mine");
    assert_says(&project.refusal(&web), &["index.html", "--out"]);
    assert_eq!(fs::read_dir(project.path("../site")).unwrap().count(), 1);
    fs::rename(
        project.path("../site/index.html"),
        project.path("../site/a"),
    )
    .unwrap();
    project.stdout(&web);
    project.write("vxcook.toml", "format = 1\nname = 'Renamed'");
    project.stdout(&web);
    assert_says(&project.text("../site/index.html"), &["Renamed"]);
    assert_eq!(project.text("../site/a"), "mine");
}

#[test]
fn a_missing_or_wrong_player_is_refused_before_the_cook() {
    let project = demo();
    assert_says(&project.refusal(&["web"]), &["player.wasm", "--player"]);
    for (bytes, words) in [
        (&PLAYER[..8], "not this vxcook's player"),
        (&[PLAYER, b"\x0a\x09cut"].concat(), "cut short"),
    ] {
        project.write("../player.wasm", bytes);
        assert_says(&project.refusal(&WEB), &["player.wasm", words]);
    }
    assert!(!project.path("dist").exists());
}

#[test]
fn a_script_goes_along_for_as_long_as_it_is_named() {
    let project = demo();
    project.write("quest.js", "import './keys.js'");
    project.write("keys.js", "// the brass key");
    let web = [&WEB[..], &["--guest", "quest.js"]].concat();
    assert_says(&project.refusal(&web), &["player-js.wasm"]);
    project.write(
        "../player.wasm",
        [PLAYER, b"\0\x0c\x0bswap_script"].concat(),
    );
    project.stdout(&web);
    assert_says(&project.text("dist/web/game.json"), &["voxelmon.guest"]);
    assert_says(&project.text("dist/web/voxelmon.guest"), &["brass key"]);
    project.stdout(&WEB);
    assert!(!project.path("dist/web/voxelmon.guest").exists());
}

#[test]
fn what_is_made_from_a_cartridge_says_not_to_publish_it() {
    let scratch = tempfile::tempdir().unwrap();
    let project = Project::copy_of(scratch.path());
    let cartridge = TestCartridge::build();
    project.write("../player.wasm", PLAYER);
    project.write("game.gb", cartridge.rom);
    project.write("game.json", cartridge.manifest);
    let settings = "[world]\nprofile = false\n[cartridge]\nrom = 'game.gb'\nmanifest = '.'\n";
    project.write("vxcook.toml", settings);
    for args in [&WEB[..], &["export", "--out", "a.glb"]] {
        assert_says(&stderr(&project.run(args)), &["do not publish"]);
    }
    assert_says(&project.text("dist/web/DO-NOT-PUBLISH.txt"), &["publisher"]);
}

#[cfg(unix)]
#[test]
fn an_installed_vxcook_builds_its_player_once() {
    use std::os::unix::fs::PermissionsExt;

    let project = demo();
    let vxcook = project.path("../root/bin/vxcook");
    project.write(
        "../root/.crates.toml",
        "[v1]\n\"vxcook 0.1.0 (path+file:///x)\" = []",
    );
    let cargo = "#!/bin/sh\necho \"$@\" >>\"$HOME/asked\"\necho \"$HOME/player.wasm\"";
    project.write("../cargo", cargo);
    fs::set_permissions(project.path("../cargo"), fs::Permissions::from_mode(0o755)).unwrap();
    fs::create_dir(vxcook.parent().unwrap()).unwrap();
    // Another test's child could inherit a handle that this process had open for the copy.
    let mut copy = std::process::Command::new("cp");
    let copied = copy.arg(env!("CARGO_BIN_EXE_vxcook")).arg(&vxcook).status();
    assert!(copied.unwrap().success());
    for _ in 0..2 {
        let mut command = std::process::Command::new(&vxcook);
        command.current_dir(&project.dir).arg("web").env_clear();
        command.env("CARGO", project.path("../cargo"));
        let output = command.env("HOME", project.path("..")).output().unwrap();
        assert!(output.status.success(), "{}", stderr(&output));
    }
    assert_eq!(project.text("../asked"), "xtask player\n");
    assert_eq!(project.read("dist/web/player.wasm"), PLAYER);
}

#[cfg(feature = "serve")]
mod serving {
    use std::io::{BufRead, BufReader, Lines, Read, Write};
    use std::net::TcpStream;
    use std::process::{Child, ChildStderr, Stdio};

    use super::*;

    struct Server {
        process: Child,
        address: String,
        /// Kept open for as long as the server may write to it.
        _stderr: Lines<BufReader<ChildStderr>>,
    }

    impl Server {
        fn start(project: &Project, flags: &[&str]) -> Self {
            let args = [&WEB[..], &["--serve", "--port", "0"], flags].concat();
            let mut process = (project.command(&args).stderr(Stdio::piped()).spawn()).unwrap();
            let mut lines = BufReader::new(process.stderr.take().unwrap()).lines();
            let address = lines.find_map(|line| {
                let line = line.unwrap();
                Some(
                    line.strip_prefix("serving http://")?
                        .split('/')
                        .next()?
                        .to_owned(),
                )
            });
            Self {
                process,
                address: address.unwrap(),
                _stderr: lines,
            }
        }

        /// The status and the body.
        fn ask(&self, request: &str, host: &str) -> (u16, String) {
            let mut stream = TcpStream::connect(&self.address).unwrap();
            let head = format!("{request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n");
            stream.write_all(head.as_bytes()).unwrap();
            let mut answer = String::new();
            stream.read_to_string(&mut answer).unwrap();
            let (head, body) = answer.split_once("\r\n\r\n").unwrap();
            (head[9..12].parse().unwrap(), body.into())
        }

        /// Follows the manifest as a page does.
        fn until(&self, holds: impl Fn(&Value) -> bool) -> Value {
            let mut revision = String::new();
            for _ in 0..10 {
                let (_, body) = self.ask(&format!("GET /game.json?after={revision}"), "localhost");
                let manifest: Value = serde_json::from_str(&body).unwrap();
                if holds(&manifest) {
                    return manifest;
                }
                revision = manifest["revision"].as_str().unwrap().into();
            }
            panic!("no such cook came");
        }
    }

    impl Drop for Server {
        fn drop(&mut self) {
            _ = self.process.kill();
            _ = self.process.wait();
        }
    }

    #[test]
    fn it_serves_the_folder_to_this_machine_and_nothing_else() {
        let project = demo();
        let server = Server::start(&project, &[]);
        let port = server.address.strip_prefix("127.0.0.1:").unwrap();
        let page = project.text("dist/web/index.html");
        assert_eq!(server.ask("GET /?a", &server.address), (200, page));
        for path in [
            "/../../vxcook.toml",
            "/%2e%2e/voxelmon/gamedata.json",
            "/a/",
        ] {
            assert_eq!(server.ask(&format!("GET {path}"), "localhost").0, 404);
        }
        assert_eq!(server.ask("GET /", "game.example").0, 403);
        assert_eq!(server.ask("DELETE /", "localhost").0, 405);
        let again = project.refusal(&[&WEB[..], &["--serve", "--port", port]].concat());
        assert_says(&again, &[port, "another program", "--port"]);
    }

    #[test]
    fn a_page_hears_of_each_cook_and_keeps_the_last_good_pak() {
        let project = demo();
        let server = Server::start(&project, &["--watch"]);
        let first = server.until(|it| it["pak"].is_object());
        let colors = project.text("colors.toml");
        project.write("colors.toml", "[broken");
        let failed = server.until(|it| it["errors"].is_string());
        assert_says(failed["errors"].as_str().unwrap(), &["colors.toml:1"]);
        assert_eq!(failed["pak"], first["pak"]);
        assert!(!project.text("dist/web/game.json").contains("revision"));
        project.write("colors.toml", colors.replace("#8ccb5e", "#ff00ff"));
        let mended = server.until(|it| it["errors"].is_null());
        assert_ne!(mended["pak"], first["pak"]);
    }
}
