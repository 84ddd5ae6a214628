//! Which file of a project is what.

use std::path::{Path, PathBuf};

use vxcook_model::Diagnostic;

use crate::source::art::Role;
use crate::{Files, files, names};

const MAX_DEPTH: usize = 8;
const MAX_ENTRIES: usize = 20_000;
/// The folders at the top of a project that are read.
const TOP: [&str; 7] = [
    "maps",
    "blocksets",
    "tilesets",
    "pins",
    "sound",
    "sprites",
    "battle",
];

/// A project's files by kind, each list in the order of the names.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Layout {
    pub maps: Vec<PathBuf>,
    pub blks: Vec<PathBuf>,
    pub blocksets: Vec<PathBuf>,
    /// Tiled tilesets and pictures.
    pub sheets: Vec<PathBuf>,
    pub pins: Vec<PathBuf>,
    pub pictures: Vec<(PathBuf, Role)>,
    pub sounds: Vec<PathBuf>,
    pub profile: Option<PathBuf>,
    pub colors: Option<PathBuf>,
    pub game: Option<PathBuf>,
    /// Whether the project's folder is also a pokered tree.
    pub is_source_tree: bool,
}

impl Layout {
    pub fn scan(dir: &Path, files: &dyn Files, errors: &mut Vec<Diagnostic>) -> Self {
        let mut scan = Scan {
            files,
            errors,
            entries: 0,
            layout: Self::default(),
        };
        scan.folder(dir, "", 0);
        scan.layout
    }

    /// `area` is the folder that gives files their meaning, in lower case.
    fn add(&mut self, area: &str, name: &str, path: PathBuf) {
        let extension = name.rsplit_once('.').map_or("", |parts| parts.1);
        match (area, extension) {
            ("maps", "tmj" | "tmx" | "json") => self.maps.push(path),
            ("maps", "blk") => self.blks.push(path),
            ("blocksets", "tmj" | "tmx" | "json" | "bst") => self.blocksets.push(path),
            ("tilesets", "tsj" | "tsx" | "json" | "png") if !names::is_preview(name) => {
                self.sheets.push(path)
            }
            ("pins", "json" | "lua") => self.pins.push(path),
            ("sound", "sound") => self.sounds.push(path),
            ("sprites", "png") => self.pictures.push((path, Role::Sprite)),
            ("battle/front", "png") => self.pictures.push((path, Role::Front)),
            ("battle/back", "png") => self.pictures.push((path, Role::Back)),
            ("battle", _) if name == "player.png" => self.pictures.push((path, Role::PlayerBack)),
            ("", _) => match name {
                "emotes.png" => self.pictures.push((path, Role::Emotes)),
                "font.png" => self.pictures.push((path, Role::Font)),
                "profile.lua" | "profile.json" => self.profile = Some(path),
                "colors.toml" => self.colors = Some(path),
                "maps.asm" => self.is_source_tree = true,
                "game.toml" => self.game = Some(path),
                _ => {}
            },
            _ => {}
        }
    }
}

/// The area that a subfolder of `area` is, unless the loader has no business in it.
fn subarea(area: &'static str, name: &str) -> Option<&'static str> {
    match (area, name) {
        ("", _) => TOP.into_iter().find(|&top| top == name),
        ("battle", "front") => Some("battle/front"),
        ("battle", "back") => Some("battle/back"),
        ("battle", _) | (_, "__macosx") => None,
        _ => Some(area),
    }
}

fn is_input(area: &str, name: &str) -> bool {
    let mut layout = Layout::default();
    layout.add(area, name, PathBuf::new());
    layout != Layout::default()
}

/// Where a file belongs, if it looks like an input but lies where none is read.
fn proper_place(area: &str, name: &str) -> Option<&'static str> {
    match (area, name.rsplit_once('.')?) {
        ("" | "tilesets", (_, "tmj" | "tmx" | "blk")) => Some("move it into maps/ or blocksets/"),
        ("" | "maps" | "tilesets", (_, "bst")) => Some("move it into blocksets/"),
        ("", (_, "sound")) => Some("move it into sound/"),
        // Notepad adds this by itself, and Windows hides it.
        (_, (stem, "txt")) if is_input(area, stem) => Some("remove `.txt` from its name"),
        ("", ("colours", "toml")) => Some("rename it to colors.toml"),
        ("tilesets", (_, "2bpp" | "bmp" | "gif" | "jpg" | "jpeg")) => Some("save the art as PNG"),
        _ => None,
    }
}

/// Hidden files, and the lock, autosave and backup files that keep the real one's extension.
fn is_litter(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |parts| parts.0);
    name.starts_with(['.', '#', '~'])
        || [
            "~",
            ".bak",
            ".backup",
            ".orig",
            ".tmp",
            ".autosave",
            "-autosave",
        ]
        .iter()
        .any(|end| stem.ends_with(end))
}

struct Scan<'a> {
    files: &'a dyn Files,
    errors: &'a mut Vec<Diagnostic>,
    entries: usize,
    layout: Layout,
}

impl Scan<'_> {
    fn folder(&mut self, dir: &Path, area: &'static str, depth: usize) {
        if self.entries > MAX_ENTRIES {
            return;
        }
        let entries = match self.files.list(dir) {
            Ok(entries) => entries,
            Err(error) => {
                return self
                    .errors
                    .push(files::unreadable(dir, "the folder", &error));
            }
        };
        self.entries += entries.len();
        if self.entries > MAX_ENTRIES || depth > MAX_DEPTH {
            self.entries = usize::MAX;
            let message = format!(
                "a project's folders may nest {MAX_DEPTH} deep and hold {MAX_ENTRIES} entries"
            );
            return self.errors.push(
                Diagnostic::error(message)
                    .in_file(dir)
                    .hint("look for a link that leads back to its own folder"),
            );
        }
        for entry in entries {
            let name = entry.name.to_string_lossy().to_lowercase();
            if is_litter(&name) {
                continue;
            }
            let path = dir.join(&entry.name);
            if !entry.is_dir {
                if area.is_empty() && name == "profile.lua" && self.layout.profile.is_some() {
                    let error =
                        Diagnostic::error("the project has both profile.json and profile.lua");
                    self.errors
                        .push(error.in_file(&path).hint("keep one of them"));
                }
                if let Some(hint) = proper_place(area, &name) {
                    let warning = Diagnostic::warning("the file is not cooked");
                    self.errors.push(warning.in_file(&path).hint(hint));
                }
                self.layout.add(area, &name, path);
            } else if let Some(area) = subarea(area, &name) {
                self.folder(&path, area, depth + 1);
            } else if area.is_empty() {
                self.check_misnamed(&path, &name);
            }
        }
    }

    /// Warns of `map/` or `sounds/`, if it holds what belongs in `maps/` or `sound/`.
    fn check_misnamed(&mut self, folder: &Path, name: &str) {
        let is_meant = |top: &&str| top.trim_end_matches('s') == name.trim_end_matches('s');
        let Some(top) = TOP.into_iter().find(is_meant) else {
            return;
        };
        let entries = self.files.list(folder).unwrap_or_default();
        if (entries.iter()).any(|entry| is_input(top, &entry.name.to_string_lossy().to_lowercase()))
        {
            let warning = Diagnostic::warning("the folder is not cooked").in_file(folder);
            self.errors
                .push(warning.hint(format!("move its files into {top}/")));
        }
    }
}
