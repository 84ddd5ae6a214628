//! The files of a game's folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};
use vxcook_cook::Report;
use vxcook_model::Digest;
use vxcook_world::Project;

use crate::companion::Companion;
use crate::context::has_publishers_content;
use crate::humanize::cannot;
use crate::report::shown;

/// What the page reads first: the title, and the files that differ from game to game.
pub const MANIFEST: &str = "game.json";
/// The page itself.
pub const INDEX: &str = "index.html";
const PAK: &str = "voxelmon.vxpak";
const NOTICE: &str = "DO-NOT-PUBLISH.txt";
const NOTICE_TEXT: &str = "\
This folder was made from a cartridge, and holds its publisher's art, maps, text and music.
It is for your own machine. Do not publish or share it.
";
const PLAYER: Companion = Companion {
    file: "player.wasm",
    chore: &["player"],
    flag: "--player",
};
/// The export by which a player says which page it goes with.
const PLAYER_MARK: &[u8] = b"\x0fvxcook_player_1";
const MAX_PLAYER_BYTES: u64 = 32 << 20;

macro_rules! page {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../../../../runtime-psp/web/page/", $name)))),*]
    };
}

const PAGE: &[(&str, &str)] = page![
    "boot.js",
    "clock.js",
    "core.js",
    "download.js",
    "index.html",
    "main.js",
    "messages.js",
    "pad.js",
    "painter.js",
    "player.js",
    "speaker.js",
    "style.css",
    "toolbar.js",
    "worklet.js"
];

/// What a site is made from, besides a cook.
#[derive(Debug)]
pub struct Sources {
    project: PathBuf,
    player: Arc<[u8]>,
}

/// A game's folder, in memory.
#[derive(Clone, Debug)]
pub struct Site {
    /// By name, all but the manifest.
    pub files: BTreeMap<&'static str, Arc<[u8]>>,
    /// The manifest.
    pub manifest: Value,
}

impl Sources {
    /// Reads the player that is given, or else the one that comes with vxcook.
    pub fn new(project: &Path, player: Option<&Path>) -> anyhow::Result<Self> {
        let player = player.map_or_else(|| PLAYER.find(), |path| Ok(path.to_owned()))?;
        Ok(Self {
            project: project.to_owned(),
            player: read_player(&player).with_context(|| cannot("use", &player))?,
        })
    }

    /// The site of a cook. Without one it has nothing to play, but can show errors.
    pub fn site(&self, cooked: Option<&Report>) -> anyhow::Result<Site> {
        let name = Project::read(&self.project).unwrap_or_default().name;
        let title = Some(name.trim()).filter(|it| !it.is_empty());
        let title = title.unwrap_or("Voxelmon");
        let page = PAGE.iter().map(|&(name, text)| match name {
            INDEX => (
                name,
                text.replace("%TITLE%", &escaped(title)).as_bytes().into(),
            ),
            _ => (name, text.as_bytes().into()),
        });
        let mut site = Site {
            files: page.collect(),
            manifest: json!({"generator": "vxcook", "title": title}),
        };
        site.list("player", PLAYER.file, self.player.clone());
        if let Some(Report { pak, .. }) = cooked {
            let bytes = fs::read(pak).with_context(|| cannot("read", pak))?;
            site.list("pak", PAK, bytes.into());
        }
        if has_publishers_content(&self.project) {
            site.files.insert(NOTICE, NOTICE_TEXT.as_bytes().into());
        }
        Ok(site)
    }
}

impl Site {
    /// How large its files are.
    pub fn bytes(&self) -> u64 {
        self.files.values().map(|file| file.len() as u64).sum()
    }

    /// Writes it over an earlier site, or beside other files. It replaces none of those.
    pub fn write(&self, folder: &Path) -> anyhow::Result<()> {
        let manifest = format!("{:#}\n", self.manifest);
        let files = self.files.iter().map(|(name, bytes)| (*name, &**bytes));
        // The manifest comes last, so that it never names a file that is not there yet.
        let files = files.chain([(MANIFEST, manifest.as_bytes())]);
        let earlier = fs::read(folder.join(MANIFEST)).unwrap_or_default();
        let earlier: Value = serde_json::from_slice(&earlier).unwrap_or_default();
        let is_ours = earlier["generator"] == "vxcook";
        for (name, bytes) in files.clone().filter(|_| !is_ours) {
            let path = folder.join(name);
            ensure!(
                !path.exists() || fs::read(&path).is_ok_and(|found| found == bytes),
                "{} is there already, and vxcook did not write it; move it, or name another folder with --out",
                shown(&path).display()
            );
        }
        for (name, bytes) in files {
            let path = folder.join(name);
            vxcook_output::replace_if_different(&path, bytes)
                .with_context(|| cannot("write", &shown(&path)))?;
        }
        for name in [NOTICE] {
            if is_ours && !self.files.contains_key(name) {
                _ = fs::remove_file(folder.join(name));
            }
        }
        Ok(())
    }

    /// Adds a file that the page finds through the manifest.
    fn list(&mut self, key: &str, name: &'static str, bytes: Arc<[u8]>) {
        let digest = Digest::of_bytes(&bytes).to_string();
        self.manifest[key] = json!({"file": name, "bytes": bytes.len(), "digest": digest[..16]});
        self.files.insert(name, bytes);
    }
}

fn read_player(path: &Path) -> anyhow::Result<Arc<[u8]>> {
    ensure!(path.metadata()?.is_file(), "it is not a file");
    let mut bytes = Vec::new();
    (File::open(path)?.take(MAX_PLAYER_BYTES + 1)).read_to_end(&mut bytes)?;
    ensure!(
        bytes.starts_with(b"\0asm")
            && bytes.len() as u64 <= MAX_PLAYER_BYTES
            && (bytes.windows(PLAYER_MARK.len())).any(|it| it == PLAYER_MARK),
        "it is not this vxcook's player; name the {} of the same release",
        PLAYER.file
    );
    ensure!(
        is_whole(&bytes),
        "it is cut short; unpack or build it again"
    );
    Ok(bytes.into())
}

/// Whether a module's last section ends with the file. Each is an id, a LEB128 length and its bytes.
fn is_whole(wasm: &[u8]) -> bool {
    let after_section = |rest: &[u8]| {
        let digits = rest.iter().take(5).position(|byte| byte & 0x80 == 0)? + 1;
        let len = (rest[..digits].iter().rev()).fold(0, |len, it| len << 7 | u64::from(it & 0x7f));
        usize::try_from(len + digits as u64).ok()
    };
    let mut rest = wasm.get(8..);
    while let Some([_id, section @ ..]) = rest {
        rest = after_section(section).and_then(|end| section.get(end..));
    }
    rest.is_some()
}

/// Text that stays text in an HTML element or a quoted attribute.
fn escaped(text: &str) -> String {
    let entities = [
        ("&", "&amp;"),
        ("<", "&lt;"),
        (">", "&gt;"),
        ("\"", "&quot;"),
    ];
    (entities.iter()).fold(text.into(), |text, (from, to)| text.replace(from, to))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_of_the_page_is_packed() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../runtime-psp/web/page");
        let names = fs::read_dir(folder)
            .unwrap()
            .map(|it| it.unwrap().file_name());
        let mut names: Vec<_> = names.map(|it| it.into_string().unwrap()).collect();
        names.retain(|name| !name.starts_with('.') && !name.ends_with('~'));
        names.sort();
        assert_eq!(names, PAGE.iter().map(|it| it.0).collect::<Vec<_>>());
    }

    #[test]
    fn a_module_is_whole_only_where_a_section_ends() {
        let module = [b"\0asm\x01\0\0\0\x01\x01.\x0a\x82\x01", &[0xff; 130][..]].concat();
        let whole: Vec<_> = (0..=module.len())
            .filter(|&len| is_whole(&module[..len]))
            .collect();
        assert_eq!(whole, [8, 11, module.len()]);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut changed = module.clone();
            (0..8).for_each(|_| changed[random.usize(8..20)] = random.u8(..));
            let longer = [&changed[..], &[1]].concat();
            assert!(!(is_whole(&changed) && is_whole(&longer)));
        }
    }
}
