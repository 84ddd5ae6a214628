//! A project in a temporary folder.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;
use vxcook_import::test_cartridge::TestCartridge;
use vxcook_model::{Diagnostic, Place, World};
use vxcook_world::eject::{self, Ejected, Request};
use vxcook_world::{Loaded, Loader, Staged};

pub const TOWN: &str = "maps/PIER_TOWN.tmj";
pub const SETTINGS: &str = "format = 1\n[cartridge]\nrom = 'pier.gb'\nmanifest = 'pier.json'\n";

pub struct Project(TempDir);

impl Project {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The test cartridge, with nothing laid over it.
    pub fn cartridge() -> Self {
        let (project, cartridge) = (Self::empty(), TestCartridge::build());
        project.write("pier.gb", cartridge.rom);
        project.write("pier.json", cartridge.manifest);
        project.write(
            "vxcook.toml",
            format!("{SETTINGS}[world]\ncolors = false\n"),
        );
        project.write(
            "profile.lua",
            "return { tilesets = { OVERWORLD = { wall = { 2 } } } }",
        );
        project
    }

    /// The same, with every map ejected for Tiled.
    pub fn ejected() -> Self {
        let project = Self::cartridge();
        project.eject(|request| request.all_maps = true).unwrap();
        project
    }

    /// A copy of the demo world.
    pub fn demo() -> Self {
        let project = Self::empty();
        project.copy_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../inputs"));
        project
    }

    pub fn copy_in(&self, from: &Path) {
        for name in files_under(from) {
            self.write(&name, fs::read(from.join(&name)).unwrap());
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn files(&self) -> Vec<String> {
        files_under(self.0.path())
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        let bytes = self.read(from);
        self.remove(from);
        self.write(to, bytes);
    }

    pub fn edit(&self, name: &str, change: impl FnOnce(&mut Value)) {
        let mut root = serde_json::from_slice(&self.read(name)).unwrap();
        change(&mut root);
        self.write(name, format!("{root:#}"));
    }

    pub fn eject(&self, choose: impl FnOnce(&mut Request)) -> Result<Ejected, Vec<Diagnostic>> {
        let mut request = Request::default();
        choose(&mut request);
        eject::eject(self.0.path(), &request)
    }

    pub fn load_with(&self, loader: &mut Loader) -> Loaded {
        loader.load(Path::new(""), &Staged::new(self.0.path()))
    }

    pub fn load(&self) -> Loaded {
        self.load_with(&mut Loader::default())
    }

    /// The world, which must load without a finding.
    #[track_caller]
    pub fn world(&self) -> World {
        let loaded = self.load();
        assert_eq!(loaded.diagnostics, []);
        loaded.world.unwrap()
    }

    /// Fails, without printing either world, unless the project gives `expected`.
    #[track_caller]
    pub fn assert_gives(&self, expected: &World, case: &str) {
        let loaded = self.load();
        assert_eq!(loaded.diagnostics, [], "{case}");
        let world = loaded.world.unwrap();
        for (id, map) in &expected.maps {
            assert_eq!(world.maps.get(id), Some(map), "{case}");
        }
        assert!(world == *expected, "{case}: the worlds differ");
    }

    /// Every finding, each as `severity file place: message (hint)`.
    pub fn findings(&self) -> Vec<String> {
        let loaded = self.load();
        let has_error = loaded.diagnostics.iter().any(Diagnostic::is_error);
        assert_eq!(loaded.world.is_none(), has_error);
        loaded.diagnostics.iter().map(line).collect()
    }

    /// Fails unless there is one finding for each pattern, in which `…` stands for anything.
    #[track_caller]
    pub fn assert_finds(&self, patterns: &[&str]) {
        let findings = self.findings();
        for pattern in patterns {
            let found = findings.iter().any(|finding| matches(pattern, finding));
            assert!(found, "nothing is like {pattern:?} in {findings:#?}");
        }
        assert_eq!(findings.len(), patterns.len(), "{findings:#?}");
    }
}

fn files_under(dir: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(dir).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_file() {
            names.push(name);
        } else if name != "dist" && !name.starts_with('.') {
            let inner = files_under(&entry.path());
            names.extend(inner.iter().map(|inner| format!("{name}/{inner}")));
        }
    }
    names.sort();
    names
}

fn line(finding: &Diagnostic) -> String {
    let severity = if finding.is_error() {
        "error"
    } else {
        "warning"
    };
    let file = finding.file.as_deref().unwrap().to_string_lossy();
    let place = finding.place.map_or(String::new(), |place| match place {
        Place::Text(line, _) => format!(" line {line}"),
        other => format!(" {other}"),
    });
    let hint = (finding.hint.as_ref()).map_or(String::new(), |hint| format!(" ({hint})"));
    let file = file.replace('\\', "/");
    format!("{severity} {file}{place}: {}{hint}", finding.message)
}

fn matches(pattern: &str, text: &str) -> bool {
    let mut parts = pattern.split('…');
    let rest = text.strip_prefix(parts.next().unwrap());
    parts
        .fold(rest, |rest, part| Some(rest?.split_once(part)?.1))
        .is_some()
}

pub fn layer<'a>(map: &'a mut Value, name: &str) -> &'a mut Value {
    let mut layers = map["layers"].as_array_mut().unwrap().iter_mut();
    layers.find(|layer| layer["name"] == name).unwrap()
}

pub fn push(list: &mut Value, item: Value) {
    match list {
        Value::Array(items) => items.push(item),
        _ => *list = json!([item]),
    }
}

/// Sets a custom property, or removes it if `value` is null.
pub fn set(owner: &mut Value, name: &str, value: impl Into<Value>) {
    let value = value.into();
    if let Some(properties) = owner["properties"].as_array_mut() {
        properties.retain(|property| property["name"] != name);
    }
    if !value.is_null() {
        push(
            &mut owner["properties"],
            json!({ "name": name, "value": value }),
        );
    }
}

/// Adds a 16 px object on a cell.
pub fn add(map: &mut Value, layer_name: &str, [x, y]: [i32; 2], properties: Value) {
    let mut object = json!({ "id": 99, "x": x * 16, "y": y * 16, "width": 16, "height": 16 });
    for (name, value) in properties.as_object().unwrap() {
        set(&mut object, name, value.clone());
    }
    push(&mut layer(map, layer_name)["objects"], object);
}

/// Gives a map another size, filled with the block that has a door.
pub fn resize(map: &mut Value, width: usize, height: usize) {
    (map["width"], map["height"]) = (width.into(), height.into());
    let blocks = layer(map, "blocks");
    (blocks["width"], blocks["height"]) = (width.into(), height.into());
    blocks["data"] = vec![5; width * height].into();
}

/// Encodes samples, which are packed already if `depth` is below eight.
pub fn png(size: [u32; 2], kind: (png::ColorType, u8), palette: &[u8], samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(kind.0);
    encoder.set_depth(png::BitDepth::from_u8(kind.1).unwrap());
    if !palette.is_empty() {
        encoder.set_palette(palette);
    }
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(samples).unwrap();
    writer.finish().unwrap();
    bytes
}

pub fn grey_png(size: [u32; 2], samples: &[u8]) -> Vec<u8> {
    png(size, (png::ColorType::Grayscale, 8), &[], samples)
}

/// The shades of the overworld's sheet, row by row. It is 128×32.
pub fn sheet(world: &World) -> Vec<u8> {
    let tiles = &world.tilesets["OVERWORLD"].tiles;
    let shade = |x: usize, y: usize| tiles[y / 8 * 16 + x / 8][y % 8][x % 8];
    (0..128 * 32).map(|at| shade(at % 128, at / 128)).collect()
}

/// Layer data as Tiled packs it.
pub fn packed(gids: &[u32], compression: &str) -> String {
    use base64::Engine as _;
    use std::io::Read as _;
    let raw: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let (level, mut bytes) = (flate2::Compression::fast(), Vec::new());
    match compression {
        "zlib" => flate2::read::ZlibEncoder::new(&*raw, level).read_to_end(&mut bytes),
        "gzip" => flate2::read::GzEncoder::new(&*raw, level).read_to_end(&mut bytes),
        "zstd" => {
            let level = ruzstd::encoding::CompressionLevel::Fastest;
            (&*ruzstd::encoding::compress_to_vec(&*raw, level)).read_to_end(&mut bytes)
        }
        _ => (&*raw).read_to_end(&mut bytes),
    }
    .unwrap();
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

/// Packs the first layer of a map.
pub fn pack_layer(map: &mut Value, compression: &str) {
    let layer = &mut map["layers"][0];
    let gids: Vec<u32> = serde_json::from_value(layer["data"].take()).unwrap();
    layer["data"] = packed(&gids, compression).into();
    (layer["encoding"], layer["compression"]) = ("base64".into(), compression.into());
}

/// Asks for every map, and every tileset's art, blocks and pins.
pub fn everything(world: &World) -> impl FnOnce(&mut Request) {
    let ids: Vec<String> = world.tilesets.keys().cloned().collect();
    move |request| {
        request.all_maps = true;
        (request.art, request.blocksets, request.pins) = (ids.clone(), ids.clone(), ids);
    }
}
