//! `vxcook.lock`: the digests of a cook's inputs and of its pak, for reproducing a release.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use vxcook_model::{Diagnostic, Digest};

use crate::Options;
use crate::options::Settings;
use crate::output::{self, Written};
use crate::sources::{Change, Digests, changes};
use crate::system::System;

pub(crate) const FILE_NAME: &str = "vxcook.lock";
const FORMAT: u32 = 1;
const HEADING: &str =
    "# Written by `vxcook cook` and checked by `vxcook cook --locked`. Digests are BLAKE3.\n";
const RELOCK: &str = "if that is meant, run `vxcook cook` without --locked and commit vxcook.lock";

/// The lock file. It holds digests and names, never content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Lock {
    format: u32,
    vxcook: String,
    pak: String,
    settings: Settings,
    /// By path from the project's folder.
    inputs: BTreeMap<String, String>,
    /// File names by digest, for inputs given by an absolute path, which differs between machines.
    #[serde(default)]
    external: BTreeMap<String, String>,
}

pub(crate) fn path(options: &Options) -> PathBuf {
    options.project.join(FILE_NAME)
}

impl Lock {
    /// The lock of a cook whose pak is not known yet.
    pub fn new(settings: &Settings, files: &Digests) -> Self {
        let (external, inputs): (Vec<_>, Vec<_>) =
            files.iter().partition(|(path, _)| path.has_root());
        let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        Self {
            format: FORMAT,
            vxcook: env!("CARGO_PKG_VERSION").to_owned(),
            pak: String::new(),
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
        let lock = toml::from_str(text).map_err(|cause| {
            error(
                format!("the lock file is damaged: {}", cause.message()),
                rewrite,
            )
        })?;
        Ok((lock, Written::expected(&file.bytes)))
    }

    /// Records the pak, leaving the file alone if it says the same already.
    pub fn write(
        mut self,
        system: &dyn System,
        options: &Options,
        pak: Digest,
    ) -> std::io::Result<Written> {
        self.pak = pak.to_string();
        let text = HEADING.to_owned() + &toml::to_string(&self).map_err(std::io::Error::other)?;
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

    /// Fails unless this is the locked pak.
    pub fn check_pak(&self, pak: Digest) -> Result<(), Diagnostic> {
        if self.pak == pak.to_string() {
            return Ok(());
        }
        let message = format!(
            "the same inputs gave pak {pak}, and the lock has {}",
            self.pak
        );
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
