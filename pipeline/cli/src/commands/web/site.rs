//! The files of a game's folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};
use vxcook_cook::Report;
use vxcook_core::Bundle;
use vxcook_model::Digest;
use vxcook_world::Project;

use crate::context::has_publishers_content;
use crate::humanize::cannot;
use crate::report::shown;

/// What the page reads first: the title, and the files that differ from game to game.
pub const MANIFEST: &str = "game.json";
/// The page itself.
pub const INDEX: &str = "index.html";
const PLAYER: &str = "player.wasm";
const PAK: &str = "voxelmon.vxpak";
const NOTICE: &str = "DO-NOT-PUBLISH.txt";
const NOTICE_TEXT: &str = "\
This folder was made from a cartridge, and holds its publisher's art, maps, text and music.
It is for your own machine. Do not publish or share it.
";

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
    "saves.js",
    "speaker.js",
    "style.css",
    "toolbar.js",
    "worklet.js"
];

/// What a site is made from, besides a cook.
#[derive(Debug)]
pub struct Sources {
    pub project: PathBuf,
    pub player: Arc<[u8]>,
    pub script: Option<Bundle>,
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
        site.list("player", PLAYER, self.player.clone());
        if let Some(Report { pak, .. }) = cooked {
            let bytes = fs::read(pak).with_context(|| cannot("read", pak))?;
            site.list("pak", PAK, bytes.into());
        }
        if let Some(script) = &self.script {
            site.list("script", Bundle::FILE_NAME, script.as_bytes().into());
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
        for name in [NOTICE, Bundle::FILE_NAME] {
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
}
