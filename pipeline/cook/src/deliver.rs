//! Puts a cook's files in place: the pak, `gamedata.json`, the lock file and the stamp.

use std::path::{Path, PathBuf};

use vxcook_model::Diagnostic;

use crate::lock::{self, Lock};
use crate::output::{self, PakView, WriteError, Written};
use crate::report::Units;
use crate::sources::Seen;
use crate::stamp::Stamp;
use crate::{Failure, Observer, Options, Report};

/// Fails if a link in the project would redirect the pak or the cache.
pub(crate) fn refuse_links(options: &Options) -> Result<(), Diagnostic> {
    let mut targets = options.cache.iter().chain([&options.out]);
    targets.try_for_each(|target| output::refuse_links(&options.project, target))
}

/// Fails if the pak's path is that of a folder, an input or another output.
pub(crate) fn refuse_to_overwrite_a_source(
    options: &Options,
    seen: &Seen,
) -> Result<(), Diagnostic> {
    let out = &options.out;
    if out.is_dir() || out.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(Diagnostic::error("the pak's path is that of a folder")
            .in_file(out)
            .hint("give --out a file's name, such as world.vxpak"));
    }
    let same_file = |path: &PathBuf| {
        let real = |path: &Path| path.canonicalize().ok();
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
    out: &Path,
    pak: &PakView,
    gamedata: &[u8],
    unchanged: Option<Written>,
    locked: Option<&Lock>,
    observer: &dyn Observer,
) -> Result<Option<[Written; 2]>, Failure> {
    let gamedata_path = output::gamedata_path(out);
    let write_gamedata = || {
        output::replace_if_different(&gamedata_path, gamedata)
            .map_err(|error| unwritable(&gamedata_path, &error))
    };
    if let Some(pak) = unchanged {
        return Ok(Some([pak, write_gamedata()?]));
    }
    vxcook_output::remove_abandoned_drafts(out);
    let (draft, digest) = match output::write_pak(pak, out, observer) {
        Ok(written) => written,
        Err(WriteError::Damaged) => return Ok(None),
        Err(WriteError::Cancelled) => return Err(Failure::CANCELLED),
        Err(WriteError::Io(error)) => return Err(unwritable(out, &error).into()),
    };
    let _span = tracing::info_span!("commit").entered();
    if let Some(locked) = locked {
        locked.check_pak(digest)?;
        // A release should also outlast a power cut.
        draft
            .file()
            .sync_all()
            .map_err(|error| unwritable(out, &error))?;
    }
    let gamedata = write_gamedata()?;
    let pak = draft.commit().and_then(|file| Written::of(&file, digest));
    let pak = pak.map_err(|error| unwritable(out, &error))?;
    Ok(Some([pak, gamedata]))
}

/// Writes the lock file and the stamp.
pub(crate) fn record(
    options: &Options,
    seen: &Seen,
    lock: Lock,
    [pak, gamedata]: [Written; 2],
    units: Units,
    report: &mut Report,
) {
    if options.locked {
        return;
    }
    let diagnostics = report.diagnostics.clone();
    let lock = lock.write(options, pak.digest).map_err(|error| {
        let warning = Diagnostic::warning(format!("cannot update the lock file: {error}"));
        report.diagnostics.push(
            warning
                .in_file(lock::FILE_NAME)
                .hint("--locked checks it without writing"),
        );
    });
    Stamp {
        seen: seen.clone(),
        pak,
        gamedata,
        lock: lock.ok(),
        units,
        diagnostics,
    }
    .save(options);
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
