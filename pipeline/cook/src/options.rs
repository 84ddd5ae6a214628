//! What a cook is asked to do.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use vxcook_generators::Registry;
use vxcook_spec::pak::Format;
use vxcook_world::Project;

/// What a cook is asked to do. Switches here add to those of the project file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The folder with `vxcook.toml`.
    pub project: PathBuf,
    /// The pak to write. `gamedata.json` goes beside it.
    pub out: PathBuf,
    /// The cache's folder. With none, nothing is reused or kept.
    pub cache: Option<PathBuf>,
    /// The maps to cook, instead of the project's choice.
    pub maps: Option<Vec<String>>,
    /// The pak's format, instead of the project's choice.
    pub format: Option<Format>,
    /// How many threads to use, instead of one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// Skips the cull.
    pub keep_hidden: bool,
    /// Carves no round scenery.
    pub tree_boxes: bool,
    /// Fails if anything differs from `vxcook.lock`, instead of updating it.
    pub locked: bool,
    /// Leaves `vxcook.lock` as it is, for a pak that is only looked at, or is not the project's own.
    pub keep_lock: bool,
    /// Recomputes every cache hit and fails if one differs.
    pub verify: bool,
    /// Fails on warnings about the input.
    pub deny_warnings: bool,
    /// A Remote Execution API server to fetch cooked chunks from.
    pub remote_cache: Option<String>,
    /// Also uploads to that server.
    pub remote_write: bool,
    /// Cooks only a share of the maps into the cache, and writes no pak.
    pub shard: Option<Shard>,
    /// The generators that maps can place. It starts with the built-in ones.
    pub generators: Registry,
}

impl Options {
    /// Where a pak goes, under a project or a checkout.
    pub const DEFAULT_OUT: &str = "dist/voxelmon/voxelmon.vxpak";
    /// Where the cache lives, under a project or a checkout.
    pub const DEFAULT_CACHE: &str = ".vxcook/cache";

    /// A plain cook of a project.
    pub fn new(project: impl AsRef<Path>) -> Self {
        let project = project.as_ref();
        Self {
            project: project.to_owned(),
            out: project.join(Self::DEFAULT_OUT),
            cache: Some(project.join(Self::DEFAULT_CACHE)),
            maps: None,
            format: None,
            jobs: None,
            keep_hidden: false,
            tree_boxes: false,
            locked: false,
            keep_lock: false,
            verify: false,
            deny_warnings: false,
            remote_cache: None,
            remote_write: false,
            shard: None,
            generators: Registry::builtin(),
        }
    }

    /// The options that change the pak, as they were given.
    pub(crate) fn settings(&self) -> Settings {
        Settings::new(
            self.maps.clone(),
            self.format,
            self.keep_hidden,
            self.tree_boxes,
        )
    }

    /// The options that change the pak, together with the project's.
    pub(crate) fn settings_for(&self, project: &Project) -> Settings {
        Settings::new(
            self.maps.clone().or_else(|| project.maps.clone()),
            self.format,
            self.keep_hidden || project.keep_hidden,
            self.tree_boxes || project.tree_boxes,
        )
    }
}

/// The options that change the pak.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub maps: Option<Vec<String>>,
    /// Its name. A lock file without one is for VXPK 9.
    format: Option<String>,
    pub keep_hidden: bool,
    pub tree_boxes: bool,
    /// Never `Some(false)`, so that a lock file names it only if it is on.
    mend: Option<bool>,
}

impl Settings {
    fn new(
        mut maps: Option<Vec<String>>,
        format: Option<Format>,
        keep_hidden: bool,
        tree_boxes: bool,
    ) -> Self {
        if let Some(maps) = &mut maps {
            maps.sort();
            maps.dedup();
        }
        Self {
            maps,
            format: format.map(|format| format.to_string()),
            keep_hidden,
            tree_boxes,
            mend: None,
        }
    }

    pub fn mending(self, is_on: bool) -> Self {
        let mend = is_on.then_some(true);
        Self { mend, ..self }
    }

    pub fn mends(&self) -> bool {
        self.mend == Some(true)
    }

    /// The same, with the project's format unless it has one. VXPK 9 then goes unnamed.
    pub fn or_format(mut self, project: Option<Format>) -> Self {
        let name = self.format.or(project.map(|format| format.to_string()));
        self.format = name.filter(|name| name != Format::default().name());
        self
    }

    pub fn format(&self) -> Format {
        (self.format.as_ref().and_then(|name| name.parse().ok())).unwrap_or_default()
    }

    /// The flag of each setting that differs, with its value here and in `other`.
    pub fn differences(&self, other: &Self) -> Vec<(&'static str, String, String)> {
        self.described()
            .into_iter()
            .zip(other.described())
            .filter(|(ours, theirs)| ours != theirs)
            .map(|((flag, ours), (_, theirs))| (flag, ours, theirs))
            .collect()
    }

    fn described(&self) -> [(&'static str, String); 5] {
        let switch = |on| if on { "on" } else { "off" }.to_owned();
        let maps = self.maps.as_ref().map(|maps| {
            // Maps are found in any letter case.
            let ids: BTreeSet<_> = maps.iter().map(|name| name.to_ascii_uppercase()).collect();
            Vec::from_iter(ids).join(",")
        });
        [
            ("--maps", maps.unwrap_or_else(|| "all".to_owned())),
            (
                "--format",
                self.format
                    .clone()
                    .unwrap_or_else(|| self.format().to_string()),
            ),
            ("--keep-hidden", switch(self.keep_hidden)),
            ("--tree-boxes", switch(self.tree_boxes)),
            ("`mend`", switch(self.mends())),
        ]
    }
}

/// One of several equal shares of the maps, written `I/N` with `I` from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: usize,
    of: usize,
}

impl Shard {
    /// Whether the map at this place in the largest-first order is in this share.
    pub(crate) fn holds(self, place: usize) -> bool {
        place % self.of == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split_once('/')
            .and_then(|(number, of)| Some((number.trim().parse().ok()?, of.trim().parse().ok()?)))
            .filter(|&(number, of)| (1..=of).contains(&number))
            .map(|(number, of)| Self { number, of })
            .ok_or_else(|| "write it as I/N, with I from 1 to N, such as 2/4".to_owned())
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
