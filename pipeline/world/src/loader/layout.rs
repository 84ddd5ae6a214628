//! Which file of a project is what.

use std::path::{Path, PathBuf};

use vxcook_model::Diagnostic;

use crate::source::art::Role;
use crate::{DirEntry, Files, files, names};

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
    /// Whether Polished Map would take it for a project.
    pub has_makefile: bool,
}

impl Layout {
    pub fn scan(dir: &Path, files: &dyn Files, errors: &mut Vec<Diagnostic>) -> Self {
        let mut scan = Scan {
            files,
            errors,
            entries: 0,
            has_given_up: false,
            found: Vec::new(),
        };
        if scan.folder(&[dir], "").is_err() {
            scan.errors.push(too_much(dir));
        }
        let mut layout = Self::default();
        for (area, name, path) in scan.found {
            if area.is_empty() && name == "profile.lua" && layout.profile.is_some() {
                let error = Diagnostic::error("the project has both profile.json and profile.lua");
                errors.push(error.in_file(&path).hint("keep one of them"));
            }
            layout.add(area, &name, path);
        }
        layout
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
                "makefile" => self.has_makefile = true,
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

/// Why something that looks like an input is taken for litter, if its owner may not know.
fn mistaken_for_litter(name: &str) -> Option<String> {
    let first = name
        .chars()
        .next()
        .filter(|first| ['#', '~'].contains(first))?;
    (!name.starts_with("~$")).then(|| {
        format!("a name that starts with `{first}` is taken for an editor's own; rename it")
    })
}

/// The folders nest too deep, or hold too much.
struct TooMuch;

fn too_much(folder: &Path) -> Diagnostic {
    let message =
        format!("a project's folders may nest {MAX_DEPTH} deep and hold {MAX_ENTRIES} entries");
    (Diagnostic::error(message).in_file(folder)).hint("look for a link to a larger folder")
}

struct Scan<'a> {
    files: &'a dyn Files,
    errors: &'a mut Vec<Diagnostic>,
    entries: usize,
    /// Whether a subfolder has been left out for being too much.
    has_given_up: bool,
    /// Each file with its area and its name in lower case.
    found: Vec<(&'static str, String, PathBuf)>,
}

impl Scan<'_> {
    /// `trail` has the folders from the project's down to this one.
    fn folder(&mut self, trail: &[&Path], area: &'static str) -> Result<(), TooMuch> {
        let (&dir, above) = trail.split_last().expect("a trail ends somewhere");
        let entries = self.files.list(dir).unwrap_or_else(|error| {
            (self.errors).push(files::unreadable(dir, "the folder", &error));
            Vec::new()
        });
        if above
            .iter()
            .any(|outer| self.leads_back(dir, &entries, outer))
        {
            let warning = Diagnostic::warning("the link leads back to a folder that holds it");
            (self.errors).push(warning.in_file(dir).hint("it is not followed; remove it"));
            return Ok(());
        }
        self.entries += entries.len();
        if self.entries > MAX_ENTRIES || above.len() > MAX_DEPTH {
            return Err(TooMuch);
        }
        for entry in entries {
            let (name, path) = (
                entry.name.to_string_lossy().to_lowercase(),
                dir.join(&entry.name),
            );
            if is_litter(&name) {
                self.check_litter(area, &name, &path, entry.is_dir);
            } else if !entry.is_dir {
                if let Some(hint) = proper_place(area, &name) {
                    let warning = Diagnostic::warning("the file is not cooked");
                    self.errors.push(warning.in_file(&path).hint(hint));
                }
                self.found.push((area, name, path));
            } else if let Some(area) = subarea(area, &name) {
                self.subfolder(&[trail, &[&path]].concat(), area)?;
            } else if area.is_empty() {
                self.check_misnamed(&path, &name);
            }
        }
        Ok(())
    }

    /// The first folder within an area that is too much is left out whole, so that the errors of
    /// whatever it holds do not bury that one.
    fn subfolder(&mut self, trail: &[&Path], area: &'static str) -> Result<(), TooMuch> {
        let (entries, found, errors) = (self.entries, self.found.len(), self.errors.len());
        match (self.folder(trail, area), trail) {
            (Err(TooMuch), [_, _, folder]) if !self.has_given_up => {
                (self.entries, self.has_given_up) = (entries, true);
                self.found.truncate(found);
                self.errors.truncate(errors);
                self.errors.push(too_much(folder));
                Ok(())
            }
            (result, _) => result,
        }
    }

    /// Whether `dir` is `outer` again. Then the way from one to the other can be taken without end.
    fn leads_back(&self, dir: &Path, entries: &[DirEntry], outer: &Path) -> bool {
        let way = dir.strip_prefix(outer).unwrap_or(dir);
        let further = || (0..=MAX_DEPTH).fold(dir.to_owned(), |path, _| path.join(way));
        (entries.iter()).any(|entry| entry.is_dir && way.starts_with(&entry.name))
            && self.files.list(&further()).is_ok()
    }

    /// Warns of `#1 Road.tmj`, or of a folder `#old` with maps in it.
    fn check_litter(&mut self, area: &str, name: &str, path: &Path, is_dir: bool) {
        let Some(hint) = mistaken_for_litter(name).filter(|_| !area.is_empty()) else {
            return;
        };
        let message = match is_dir {
            true if self.holds_inputs(path, area) => "the folder is not cooked",
            false if is_input(area, name) => "the file is not cooked",
            _ => return,
        };
        (self.errors).push(Diagnostic::warning(message).in_file(path).hint(hint));
    }

    fn holds_inputs(&self, folder: &Path, area: &str) -> bool {
        let entries = self.files.list(folder).unwrap_or_default();
        (entries.iter()).any(|entry| is_input(area, &entry.name.to_string_lossy().to_lowercase()))
    }

    /// Warns of `map/` or `sounds/`, if it holds what belongs in `maps/` or `sound/`.
    fn check_misnamed(&mut self, folder: &Path, name: &str) {
        let is_meant = |top: &&str| top.trim_end_matches('s') == name.trim_end_matches('s');
        let Some(top) = TOP.into_iter().find(is_meant) else {
            return;
        };
        if self.holds_inputs(folder, top) {
            let warning = Diagnostic::warning("the folder is not cooked").in_file(folder);
            self.errors
                .push(warning.hint(format!("move its files into {top}/")));
        }
    }
}
