//! Puts a cook's files in place: the pak and `gamedata.json`.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use vxcook_model::Diagnostic;

use crate::lock::{self, Lock};
use crate::output::{self, PakView, WriteError, Written};
use crate::sources::Seen;
use crate::system::System;
use crate::{Failure, Observer, Options};

/// The files that a cook leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Outputs {
    pub pak: Written,
    gamedata: Written,
    /// `None` if the project's folder is read-only.
    pub lock: Option<Written>,
}

impl Outputs {
    pub fn are_intact(&mut self, system: &dyn System, options: &Options) -> bool {
        self.pak.is_intact(system, &options.out)
            && (self.gamedata).is_intact(system, &output::gamedata_path(&options.out))
            && (self.lock.as_mut()).is_none_or(|lock| lock.is_intact(system, &lock::path(options)))
    }
}

/// Fails if a link in the project would redirect the pak or the cache.
pub(crate) fn refuse_links(system: &dyn System, options: &Options) -> Result<(), Diagnostic> {
    let mut targets = options.cache.iter().chain([&options.out]);
    targets.try_for_each(|target| output::refuse_links_in(system, &options.project, target))
}

/// Fails if the pak's path is that of a folder, an input or another output.
pub(crate) fn refuse_to_overwrite_a_source(
    system: &dyn System,
    options: &Options,
    seen: &Seen,
) -> Result<(), Diagnostic> {
    let out = &options.out;
    if system.list(out).is_ok() || out.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(Diagnostic::error("the pak's path is that of a folder")
            .in_file(out)
            .hint("give --out a file's name, such as world.vxpak"));
    }
    let same_file = |path: &PathBuf| {
        let real = |path: &Path| system.real_path(path);
        path.file_name() == out.file_name()
            && real(out).is_some_and(|out| Some(out) == real(&options.project.join(path)))
    };
    let reserved = [output::GAMEDATA, lock::FILE_NAME].iter().any(|name| {
        out.file_name()
            .is_some_and(|own| own.eq_ignore_ascii_case(name))
    });
    if reserved || seen.files.keys().any(same_file) {
        return Err(
            Diagnostic::error("the pak would replace a file of the project")
                .in_file(out)
                .hint("give --out another name, such as world.vxpak"),
        );
    }
    Ok(())
}

/// Writes the pak, unless it is `unchanged`, and `gamedata.json`. `None` if the cache is damaged.
pub(crate) fn write(
    system: &dyn System,
    Options { project, out, .. }: &Options,
    pak: &PakView,
    unchanged: Option<Written>,
    locked: Option<&Lock>,
    observer: &dyn Observer,
) -> Result<Option<Outputs>, Failure> {
    // The cook has looked once, but a link may have come while it ran or while the pak was written.
    let refuse_links = || output::refuse_links_in(system, project, out);
    let gamedata_path = output::gamedata_path(out);
    let write_gamedata = || {
        refuse_links()?;
        output::replace_if_different(system, &gamedata_path, &pak.gamedata)
            .map_err(|error| unwritable(&gamedata_path, &error))
    };
    let check = |digest| locked.map_or(Ok(()), |locked| locked.check_pak(digest));
    let outputs = |pak, gamedata| {
        Ok(Some(Outputs {
            pak,
            gamedata,
            lock: None,
        }))
    };
    if let Some(pak) = unchanged {
        check(pak.digest)?;
        return outputs(pak, write_gamedata()?);
    }
    refuse_links()?;
    let (draft, digest) = match output::write_pak(system, pak, out, observer) {
        Ok(written) => written,
        Err(WriteError::Damaged) => return Ok(None),
        Err(WriteError::Cancelled) => return Err(Failure::CANCELLED),
        Err(WriteError::Io(error)) => return Err(unwritable(out, &error).into()),
    };
    let _span = tracing::info_span!("commit").entered();
    check(digest)?;
    if locked.is_some() {
        // A release should also outlast a power cut.
        draft.sync().map_err(|error| unwritable(out, &error))?;
    }
    let gamedata = write_gamedata()?;
    let pak = Written::commit(draft, pak.size(), digest);
    outputs(pak.map_err(|error| unwritable(out, &error))?, gamedata)
}

fn unwritable(path: &Path, error: &std::io::Error) -> Diagnostic {
    let hint = match error.kind() {
        std::io::ErrorKind::StorageFull | std::io::ErrorKind::QuotaExceeded => {
            "free some space; `vxcook cache clear` may help"
        }
        _ => "choose another place with --out, or close the program that holds it",
    };
    Diagnostic::error(format!("cannot write the output: {error}"))
        .in_file(path)
        .hint(hint)
}
