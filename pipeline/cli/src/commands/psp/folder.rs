//! A game's folder, changed so that a game running from it never sees half a file.
//!
//! On Windows an open file can be neither replaced nor removed, and a game keeps its pak open. So
//! a new pak can go under a new name, and old ones are removed whenever that has become possible.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use vxcook_core::Bundle;
use vxcook_core::launch::Launch;
use vxcook_output::Draft;

use crate::humanize::cannot;
use crate::report::shown;

const EBOOT: &str = "EBOOT.PBP";
const NUMBERED: (&str, &str) = ("live-", ".vxpak");

/// The folder of an EBOOT, its pak and its settings.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// The folder at `path`, which need not exist yet.
    pub fn new(path: PathBuf) -> Self {
        Self(path)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Where its EBOOT is.
    pub fn eboot(&self) -> PathBuf {
        self.0.join(EBOOT)
    }

    /// Makes it ready for play, and says where in it the pak now is.
    pub fn stage(
        &self,
        eboot: &[u8],
        script: Option<&Bundle>,
        pak: &Path,
        start: Option<String>,
    ) -> anyhow::Result<PathBuf> {
        // Two commands take turns, so that all the files are from one. Not every system can lock a folder.
        let lock = fs::create_dir_all(&self.0).and_then(|()| File::open(&self.0));
        let _ = lock.as_ref().map(File::lock);
        self.put_script(script)?;
        self.put_eboot(eboot)?;
        // Reading a memory stick is much quicker than writing it.
        let is_there = same_bytes(pak, &self.0.join(Launch::DEFAULT_PAK)).unwrap_or(false);
        let name: String = match is_there || self.copy(pak, Launch::DEFAULT_PAK).is_ok() {
            true => Launch::DEFAULT_PAK.into(),
            false => self.add_pak(pak)?,
        };
        let staged = self.0.join(&name);
        self.announce(&Launch {
            pak: name,
            start,
            ..Launch::default()
        })?;
        Ok(staged)
    }

    /// Puts the program in, unless it is there.
    pub fn put_eboot(&self, eboot: &[u8]) -> anyhow::Result<()> {
        fs::create_dir_all(&self.0).with_context(|| cannot("create", &shown(&self.0)))?;
        if fs::read(self.eboot()).is_ok_and(|there| there == eboot) {
            return Ok(());
        }
        self.put(EBOOT, eboot)
    }

    /// Puts the script in, or takes out that of an earlier game.
    pub fn put_script(&self, bundle: Option<&Bundle>) -> anyhow::Result<()> {
        let path = self.0.join(Bundle::FILE_NAME);
        match bundle {
            Some(bundle) => self.put(Bundle::FILE_NAME, bundle.as_bytes()),
            None if !path.exists() => Ok(()),
            None => fs::remove_file(&path).with_context(|| cannot("remove", &shown(&path))),
        }
    }

    /// Copies a pak in under a name that no game is playing, and returns that name.
    pub fn add_pak(&self, pak: &Path) -> anyhow::Result<String> {
        let last = self.names().filter_map(|name| number_of(&name)).max();
        let number = last.map_or(1, |last| last.wrapping_add(1));
        let name = format!("{}{number}{}", NUMBERED.0, NUMBERED.1);
        self.copy(pak, &name)?;
        Ok(name)
    }

    /// Writes the settings, then removes the paks that they do not name, as far as it can.
    pub fn announce(&self, launch: &Launch) -> anyhow::Result<()> {
        self.put(Launch::FILE_NAME, launch.to_string().as_bytes())?;
        for name in self.names().filter(|name| *name != launch.pak) {
            if name == Launch::DEFAULT_PAK || number_of(&name).is_some() {
                _ = fs::remove_file(self.0.join(name));
            }
        }
        Ok(())
    }

    fn put(&self, name: &str, bytes: &[u8]) -> anyhow::Result<()> {
        self.replace(name, |mut draft| draft.write_all(bytes))
    }

    fn names(&self) -> impl Iterator<Item = String> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok())
    }

    fn copy(&self, from: &Path, name: &str) -> anyhow::Result<()> {
        // Unlike `fs::copy`, this sets no permissions, which a memory stick may refuse.
        self.replace(name, |mut draft| {
            io::copy(&mut File::open(from)?, &mut draft).map(drop)
        })
    }

    fn replace(
        &self,
        name: &str,
        write: impl FnOnce(&File) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let target = self.0.join(name);
        vxcook_output::remove_abandoned_drafts(&target);
        Draft::new(&target)
            .and_then(|draft| write(draft.file()).and_then(|()| draft.commit().map(drop)))
            .with_context(|| cannot("write", &shown(&target)))
    }
}

fn number_of(name: &str) -> Option<u64> {
    let digits = name.strip_prefix(NUMBERED.0)?.strip_suffix(NUMBERED.1)?;
    digits.parse().ok()
}

fn same_bytes(one: &Path, other: &Path) -> io::Result<bool> {
    if fs::metadata(one)?.len() != fs::metadata(other)?.len() {
        return Ok(false);
    }
    let open = |path| File::open(path).map(|file| BufReader::with_capacity(1 << 20, file));
    let (mut one, mut other) = (open(one)?, open(other)?);
    loop {
        let (these, those) = (one.fill_buf()?, other.fill_buf()?);
        let len = these.len().min(those.len());
        if len == 0 || these[..len] != those[..len] {
            return Ok(these.is_empty() && those.is_empty());
        }
        one.consume(len);
        other.consume(len);
    }
}
