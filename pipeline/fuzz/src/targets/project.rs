//! A project's files. An input to a whole load is a path, a line break, and that file's content.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use vxcook_model::shapes::Shapes;
use vxcook_model::{Diagnostic, World};
use vxcook_world::cartridge::Input;
use vxcook_world::{DirEntry, File, Files, Loader, color_pack, data, profile};

use super::cartridge::CLEAN;
use super::{checkout, files_under};

type Folder = BTreeMap<PathBuf, File>;

const ROOT: &str = "project";
const TREE: &str = "pipeline/fuzz/tree";
const EXAMPLE: &str = "docs/examples/fernhollow";

static DEMO: LazyLock<Folder> = LazyLock::new(|| folder(files_under(&checkout("inputs"))));

/// A source tree over the test cartridge.
static OVERLAY: LazyLock<Folder> = LazyLock::new(|| {
    let mut files = files_under(&checkout(TREE));
    files.push(("game.gb".into(), CLEAN.rom.clone()));
    files.push(("game.json".into(), CLEAN.manifest.clone().into()));
    folder(files)
});

pub fn demo(input: &[u8]) -> bool {
    loads(&DEMO, input)
}

pub fn tiled_seeds() -> Vec<Vec<u8>> {
    seeds("inputs", &[".tmj", ".tsj"])
}

pub fn settings_seeds() -> Vec<Vec<u8>> {
    seeds(
        "inputs",
        &[
            ".toml",
            "emotes.png",
            "font.png",
            "player.png",
            "tiles_INDOOR.png",
        ],
    )
}

/// The example of a Tiled world in full colour, read in place.
static PAINTED: LazyLock<Folder> = LazyLock::new(|| {
    let mut files = files_under(&checkout(EXAMPLE));
    files.push(("vxcook.toml".into(), b"[tiled]\nmaps = '.'".into()));
    folder(files)
});

pub fn painted(input: &[u8]) -> bool {
    loads(&PAINTED, input)
}

pub fn painted_seeds() -> Vec<Vec<u8>> {
    let world = br#"all.world
{"maps": [{"fileName": "fernhollow.tmx", "x": 16, "y": 0}], "patterns": [{"regexp": "a(\\d+)_(\\d+)"}]}"#;
    [
        seeds(EXAMPLE, &[".tmx", ".tsx", ".vox"]),
        vec![world.into()],
    ]
    .concat()
}

/// The demo world with a script, and a module for it to import.
static SCRIPTED: LazyLock<Folder> = LazyLock::new(|| {
    let mut files = files_under(&checkout("inputs"));
    let settings = files.iter_mut().find(|(path, _)| path == "vxcook.toml");
    let (_, settings) = settings.expect("the demo is a project");
    settings.extend(b"\n[guest]\nscript = 'game.js'");
    files.push(("lib/a.js".into(), b"import '../game.js'".into()));
    folder(files)
});

pub fn script(source: &[u8]) -> bool {
    loads(&SCRIPTED, &[b"game.js\n", source].concat())
}

pub fn assembly(input: &[u8]) -> bool {
    loads(&OVERLAY, input)
}

pub fn assembly_seeds() -> Vec<Vec<u8>> {
    seeds(TREE, &[".asm", ".blk", ".bst", ".lua", "Makefile"])
}

/// Lua or JSON, read as each kind of file that is written in them.
pub fn lua(input: &[u8]) -> bool {
    let path = Path::new("file");
    let Ok(document) = data::parse(path, input) else {
        return false;
    };
    let json = document.root.to_json();
    let again = data::parse(path, json.to_string().as_bytes()).expect("its own JSON is read");
    assert_eq!(again.root.to_json(), json);
    drop(profile::Profile::read(path, input));
    drop(profile::read_tileset_pins(
        path,
        input,
        &mut Shapes::default(),
    ));
    drop(color_pack::read(Input { path, bytes: input }));
    true
}

pub fn lua_seeds() -> Vec<Vec<u8>> {
    [contents("inputs", ".lua"), contents(TREE, ".lua")].concat()
}

pub fn sound(input: &[u8]) -> bool {
    let instruments = &DEMO[&Path::new(ROOT).join("sound/instruments.sound")].bytes;
    let files = [
        ("a.sound".into(), &**instruments),
        ("b.sound".into(), input),
    ];
    let (sound, diagnostics) = vxcook_world::sound::assemble(&files);
    assert_eq!(
        sound.is_none(),
        diagnostics.iter().any(Diagnostic::is_error)
    );
    sound.is_some()
}

pub fn sound_seeds() -> Vec<Vec<u8>> {
    ["effects.sound", "hearth.sound"]
        .map(|name| contents("inputs", name))
        .concat()
}

fn loads(folder: &Folder, input: &[u8]) -> bool {
    thread_local! {
        /// Kept between inputs, as a watcher keeps it, so that only the one file is read again.
        static LOADER: RefCell<Loader> = RefCell::default();
    }
    let Some(end) = input.iter().position(|&byte| byte == b'\n') else {
        return false;
    };
    let Ok(path) = str::from_utf8(&input[..end]) else {
        return false;
    };
    let mut folder = folder.clone();
    // A file may come in another of its formats, and then takes the old one's place.
    let path = Path::new(ROOT).join(path);
    if path.extension().is_some_and(|extension| extension == "tmx") {
        folder.remove(&path.with_extension("tmj"));
    } else if path.extension().is_some_and(|extension| extension == "tsx") {
        folder.remove(&path.with_extension("tsj"));
    }
    folder.insert(path, File::new(&input[end + 1..]));
    let loaded = LOADER.with_borrow_mut(|loader| loader.load(Path::new(ROOT), &Memory(folder)));
    assert_eq!(
        loaded.world.is_none(),
        loaded.diagnostics.iter().any(Diagnostic::is_error)
    );
    loaded.world.inspect(check).is_some()
}

/// What the stages take for granted.
fn check(world: &World) {
    for map in world.maps.values() {
        let blocks = world.tilesets[&map.tileset].blocks.len();
        assert_eq!(
            map.blocks.len(),
            usize::from(map.width) * usize::from(map.height)
        );
        assert!(
            map.blocks
                .iter()
                .chain([&map.border_block])
                .all(|&block| usize::from(block) < blocks)
        );
    }
}

fn seeds(folder: &str, endings: &[&str]) -> Vec<Vec<u8>> {
    (files_under(&checkout(folder)).into_iter())
        .filter(|(path, _)| endings.iter().any(|ending| path.ends_with(ending)))
        .map(|(path, bytes)| [path.as_bytes(), b"\n", &bytes].concat())
        .collect()
}

fn contents(folder: &str, ending: &str) -> Vec<Vec<u8>> {
    let files = files_under(&checkout(folder)).into_iter();
    files
        .filter(|(path, _)| path.ends_with(ending))
        .map(|(_, bytes)| bytes)
        .collect()
}

fn folder(files: Vec<(String, Vec<u8>)>) -> Folder {
    let files = files.into_iter();
    files
        .map(|(path, bytes)| (Path::new(ROOT).join(path), File::new(bytes)))
        .collect()
}

/// No input can make a load look at the real disk.
struct Memory(Folder);

impl Files for Memory {
    fn read(&self, path: &Path) -> io::Result<File> {
        self.0
            .get(path)
            .cloned()
            .ok_or(io::ErrorKind::NotFound.into())
    }

    fn list(&self, dir: &Path) -> io::Result<Vec<DirEntry>> {
        let entry = |path: &PathBuf| {
            let mut parts = path.strip_prefix(dir).ok()?.iter();
            Some(DirEntry {
                name: parts.next()?.into(),
                is_dir: parts.next().is_some(),
            })
        };
        let entries: BTreeSet<DirEntry> = self.0.keys().filter_map(entry).collect();
        if entries.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(entries.into_iter().collect())
    }

    fn var(&self, _name: &str) -> Option<OsString> {
        None
    }
}
