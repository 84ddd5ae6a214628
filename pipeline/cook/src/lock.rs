//! `vxcook.lock`: the digests of a cook's inputs and of its pak, for reproducing a release.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use vxcook_model::{Diagnostic, Digest};
use vxcook_world::LOCAL_FILE_NAME;
use vxcook_world::notes::Notes;

use crate::Options;
use crate::options::Settings;
use crate::output::{self, Written};
use crate::sources::{Change, Digests, changes};
use crate::system::System;

pub(crate) const FILE_NAME: &str = "vxcook.lock";
const FORMAT: u32 = 1;
const HEADING: &str =
    "# Written by `vxcook cook` and checked by `vxcook cook --locked`. Digests are BLAKE3.\n";
const PAK_LINE: &str = "pak = ";
const MEND: &str = "run `vxcook cook` without --locked, which writes it afresh, and commit it";
const RELOCK: &str = "if that is meant, run `vxcook cook` without --locked and commit vxcook.lock";

/// The lock file. It holds digests and names, never content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Lock {
    format: u32,
    vxcook: String,
    /// `None` in a merge of two locks, and until the pak is written.
    pak: Option<String>,
    pub settings: Settings,
    /// By path from the project's folder.
    inputs: BTreeMap<String, String>,
    /// File names by digest, for inputs given by an absolute path, which differs between machines.
    #[serde(default)]
    external: BTreeMap<String, String>,
    /// The digests of the manifests of other games, which older locks list.
    #[serde(skip)]
    passed_over: BTreeSet<String>,
}

pub(crate) fn path(options: &Options) -> PathBuf {
    options.project.join(FILE_NAME)
}

impl Lock {
    /// The lock of a cook whose pak is not known yet.
    pub fn new(settings: &Settings, files: &Digests, notes: &Notes) -> Self {
        // One machine may name the manifest, and another a folder to search for it.
        let is_passed_over = |path: &Path| {
            (notes.manifest_search.as_ref()).is_some_and(|[folder, picked]| {
                let is_json = path
                    .extension()
                    .is_some_and(|it| it.eq_ignore_ascii_case("json"));
                let is_searched = [folder.clone(), folder.join("tools")]
                    .iter()
                    .any(|it| path.parent() == Some(it));
                path.has_root() && is_json && is_searched && path != picked
            })
        };
        let (passed_over, read): (Vec<_>, Vec<_>) = (files.iter())
            .filter(|(path, _)| *path != Path::new(LOCAL_FILE_NAME))
            .partition(|(path, _)| is_passed_over(path));
        let (external, inputs): (Vec<_>, Vec<_>) =
            read.into_iter().partition(|(path, _)| path.has_root());
        let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        Self {
            format: FORMAT,
            vxcook: env!("CARGO_PKG_VERSION").to_owned(),
            pak: None,
            passed_over: passed_over.iter().map(|(_, it)| it.to_string()).collect(),
            settings: settings.clone(),
            inputs: (inputs.into_iter())
                .map(|(path, digest)| (portable(path), digest.to_string()))
                .collect(),
            external: (external.into_iter())
                .map(|(path, digest)| (digest.to_string(), name(path)))
                .collect(),
        }
    }

    /// The project's lock, and the file that it was read from.
    pub fn read(system: &dyn System, options: &Options) -> Result<(Self, Written), Diagnostic> {
        let error =
            |message: String, hint: &str| Diagnostic::error(message).in_file(FILE_NAME).hint(hint);
        let rewrite = "`vxcook cook` without --locked writes it; commit it with the project";
        let file = system.read(&path(options)).map_err(|cause| {
            error(
                format!("--locked cannot read the lock file: {cause}"),
                rewrite,
            )
        })?;
        let text = &*encoding_rs::UTF_8.decode(&file.bytes).0;
        if let Some(format) = newer_format(text) {
            let message =
                format!("the lock file has format {format}, and this vxcook reads {FORMAT}");
            return Err(error(message, "use a newer vxcook"));
        }
        let count = |start: &str| text.lines().filter(|line| line.starts_with(start)).count();
        if count("<<<<<<<") > 0 && count(">>>>>>>") > 0 {
            let hint = format!("{MEND}; `{FILE_NAME} merge=union` in .gitattributes avoids most");
            return Err(error(
                "the lock file has a merge conflict".to_owned(),
                &hint,
            ));
        }
        // Git's union merge keeps each side's pak, and the merged inputs give neither.
        let is_merged = count(PAK_LINE) > 1;
        let lines = text
            .lines()
            .filter(|line| !(is_merged && line.starts_with(PAK_LINE)));
        let lock = match toml::from_str::<Self>(&Vec::from_iter(lines).join("\n")) {
            Ok(lock) if is_merged || lock.pak.is_some() => Ok(lock),
            Ok(_) => Err(error(
                "the lock file is damaged: it names no pak".to_owned(),
                rewrite,
            )),
            Err(_) if is_merged => Err(error(
                "the lock file keeps both sides of a merge conflict".to_owned(),
                MEND,
            )),
            Err(cause) => Err(error(
                format!("the lock file is damaged: {}", cause.message()),
                rewrite,
            )),
        }?;
        Ok((lock, Written::expected(&file.bytes)))
    }

    /// Records the pak, leaving the file alone if it says the same already.
    pub fn write(
        mut self,
        system: &dyn System,
        options: &Options,
        pak: Digest,
    ) -> std::io::Result<Written> {
        self.pak = Some(pak.to_string());
        // Each person may have their own name for the same ROM.
        if !self.external.is_empty()
            && let Ok((old, _)) = Self::read(system, options)
        {
            for (digest, name) in old.external {
                self.external.entry(digest).and_modify(|own| *own = name);
            }
        }
        let packed = toml::to_string(&self).map_err(std::io::Error::other)?;
        // Git merges changes to two lines only if another lies between them.
        let (head, inputs) = packed.split_at(packed.find("\n[inputs]").unwrap_or(packed.len()));
        let inputs = Vec::from_iter(inputs.lines().filter(|line| !line.is_empty()));
        let text = format!("{HEADING}{head}\n{}\n", inputs.join("\n\n"));
        output::replace_if_different(system, &path(options), text.as_bytes())
    }

    /// An error for each way in which this cook's inputs differ from the locked ones.
    pub fn differences(&self, locked: &Self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        if self.vxcook != locked.vxcook {
            let message = format!(
                "this is vxcook {}, and the lock was made by {}",
                self.vxcook, locked.vxcook
            );
            found.push(Diagnostic::error(message).in_file(FILE_NAME));
        }
        for (flag, now, then) in self.settings.differences(&locked.settings) {
            let message = format!("{flag} is {now}, and was {then} when the lock was made");
            found.push(Diagnostic::error(message).in_file(FILE_NAME));
        }
        for (path, change) in changes(&locked.inputs, &self.inputs) {
            let message = match change {
                Change::Added => format!("{path} is not in the lock file"),
                Change::Edited => format!("{path} has changed since the lock was made"),
                Change::Removed => {
                    format!("{path} is in the lock file, but this cook did not read it")
                }
            };
            found.push(Diagnostic::error(message).in_file(path));
        }
        for (digest, change) in changes(&locked.external, &self.external) {
            let message = match change {
                Change::Added => format!(
                    "no locked file has the content of {}",
                    self.external[digest]
                ),
                Change::Removed if self.passed_over.contains(digest) => continue,
                Change::Removed => format!(
                    "this cook read nothing with the content of the locked {}",
                    locked.external[digest]
                ),
                // The same content under another name.
                Change::Edited => continue,
            };
            found.push(Diagnostic::error(message).in_file(FILE_NAME));
        }
        found.into_iter().map(|error| error.hint(RELOCK)).collect()
    }

    /// The warning for a lock that cannot vouch for the pak.
    pub fn unchecked_pak(&self) -> Option<Diagnostic> {
        self.pak.is_none().then(|| {
            Diagnostic::warning(
                "the lock file is a merge of two cooks, so only the inputs are checked",
            )
            .in_file(FILE_NAME)
            .hint(MEND)
        })
    }

    /// Fails if another pak is locked.
    pub fn check_pak(&self, pak: Digest) -> Result<(), Diagnostic> {
        let Some(locked) = self.pak.as_ref().filter(|&it| *it != pak.to_string()) else {
            return Ok(());
        };
        let message = format!("the same inputs gave pak {pak}, and the lock has {locked}");
        Err(Diagnostic::error(message).in_file(FILE_NAME).hint(
            "use the build of vxcook that made the lock, or add --verify to rule out the cache",
        ))
    }
}

fn newer_format(text: &str) -> Option<u32> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let format = toml::from_str::<Versioned>(text).ok()?.format;
    (format > FORMAT).then_some(format)
}

/// A relative path as every platform writes it.
pub(crate) fn portable(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
