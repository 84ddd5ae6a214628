//! The files that hold hashes, and how two sets of them differ.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};

use crate::{FRAMES, PAK_DIGEST, SOUND_DIGESTS, files_in};

/// The text of each file of hashes, by its path under the goldens' folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Records(BTreeMap<String, String>);

impl Records {
    /// What has been recorded in a folder.
    pub fn read(folder: &Path) -> anyhow::Result<Self> {
        let mut names = vec![PAK_DIGEST.to_owned(), SOUND_DIGESTS.to_owned()];
        names.retain(|name| folder.join(name).exists());
        if folder.join(FRAMES).exists() {
            for path in files_in(&folder.join(FRAMES))? {
                if path.extension().is_some_and(|ending| ending == "hashes") {
                    let name = path.file_name().unwrap_or_default().display();
                    names.push(format!("{FRAMES}/{name}"));
                }
            }
        }
        let read = |name: String| {
            let text = fs::read_to_string(folder.join(&name));
            let text = text.with_context(|| format!("cannot read goldens/{name}"))?;
            Ok((name, text))
        };
        let files: anyhow::Result<_> = names.into_iter().map(read).collect();
        files.map(Self)
    }

    /// Replaces what has been recorded in a folder.
    pub fn write(&self, folder: &Path) -> anyhow::Result<()> {
        fs::create_dir_all(folder.join(FRAMES)).context("cannot create goldens/frames")?;
        for (name, text) in &self.0 {
            fs::write(folder.join(name), text)
                .with_context(|| format!("cannot write goldens/{name}"))?;
        }
        let all = Self::read(folder)?;
        for name in all.0.keys().filter(|name| !self.0.contains_key(*name)) {
            fs::remove_file(folder.join(name))
                .with_context(|| format!("cannot remove goldens/{name}"))?;
        }
        Ok(())
    }

    /// How many marks there are, at all rungs together.
    pub fn frames(&self) -> usize {
        let frames = self.0.iter().filter(|(name, _)| name.starts_with(FRAMES));
        frames.map(|(_, text)| text.lines().count()).sum()
    }

    /// A line for each file that differs, which names the marks or sounds that do.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let files: BTreeSet<_> = self.0.keys().chain(other.0.keys()).collect();
        let differing = files.into_iter().filter_map(|file| {
            let [ours, theirs] = [self, other].map(|records| records.lines(file));
            let changed = ours.symmetric_difference(&theirs);
            let subjects: BTreeSet<_> = changed.map(|line| subject(file, line)).collect();
            let subjects = Vec::from_iter(subjects).join(", ");
            (ours != theirs).then(|| format!("{file}: {subjects}"))
        });
        differing.collect()
    }

    /// Fails unless these are the ones recorded in a folder.
    pub fn check(&self, folder: &Path) -> anyhow::Result<()> {
        let differences = self.differences(&Self::read(folder)?);
        ensure!(
            differences.is_empty(),
            "these differ from goldens/:\n  {}\n\
             if the change is meant, run `cargo xtask goldens --record` and look at the pictures",
            differences.join("\n  ")
        );
        Ok(())
    }

    pub(crate) fn append(&mut self, file: &str, text: &str) {
        self.0.entry(file.into()).or_default().push_str(text);
    }

    fn lines(&self, file: &str) -> BTreeSet<&str> {
        let text = self.0.get(file).map_or("", String::as_str);
        text.lines().collect()
    }
}

/// What a line gives the hash of.
fn subject<'a>(file: &str, line: &'a str) -> &'a str {
    match (file, line.split_once(' ')) {
        (SOUND_DIGESTS, Some((_, name))) => name.trim(),
        (_, Some((mark, _))) => mark,
        (_, None) => "the whole file",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn records(files: &[(&str, &str)]) -> Records {
        let mut records = Records::default();
        for (file, text) in files {
            records.append(file, text);
        }
        records
    }

    #[test]
    fn a_check_names_what_changed_and_recording_replaces_it() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let old = records(&[
            (PAK_DIGEST, "aa\n"),
            (SOUND_DIGESTS, "bb  town.wav\ncc  woods.wav\n"),
            ("frames/town.psp.hashes", "quay 01\ngate 02\n"),
            ("frames/woods.psp.hashes", "pond 03\n"),
        ]);
        let new = records(&[
            (PAK_DIGEST, "ab\n"),
            (SOUND_DIGESTS, "bb  town.wav\n"),
            ("frames/town.psp.hashes", "quay 01\ngate 04\ninn 05\n"),
        ]);
        assert!(old.check(folder).is_err());
        old.write(folder).unwrap();
        old.check(folder).unwrap();
        assert_eq!(
            new.check(folder).unwrap_err().to_string(),
            "these differ from goldens/:
  frames/town.psp.hashes: gate, inn
  frames/woods.psp.hashes: pond
  pak.blake3: the whole file
  sound.blake3: woods.wav
if the change is meant, run `cargo xtask goldens --record` and look at the pictures"
        );
        new.write(folder).unwrap();
        assert_eq!(Records::read(folder).unwrap(), new);
    }
}
