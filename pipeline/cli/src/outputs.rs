//! Keeps every output flag away from a project's own files.
//!
//! Flags are known by name, so that a new command's `--out` or `--shots` is guarded too.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::{Context as _, ensure};
use clap::ArgMatches;
use vxcook_desktop::{Hashes, Picture};
use vxcook_world::{DirEntry, Disk, File, Files, Loader, Project};

use crate::Context;
use crate::humanize::cannot;
use crate::report::shown;

/// The sources that pictures could replace, since their names come only as they are drawn.
static SOURCES: OnceLock<BTreeSet<PathBuf>> = OnceLock::new();

/// What a flag names.
enum Output {
    /// A file with this extension, or whose first bytes pass this test.
    File(&'static str, fn(&[u8]) -> bool),
    /// A picture, or a folder for some. Their kind is that of a project's art.
    Pictures,
    /// A folder for JSON files and folders of pictures.
    Datasets,
}

/// Fails if an output flag would replace a source, or a project's file of another kind.
pub fn guard(context: &Context, matches: &ArgMatches) -> anyhow::Result<()> {
    let Some((command, mut flags)) = matches.subcommand() else {
        return Ok(());
    };
    while let Some((_, inner)) = flags.subcommand() {
        flags = inner;
    }
    for flag in flags.ids().map(clap::Id::as_str) {
        let output = match (command, flag) {
            ("cook", "out") => Output::File("vxpak", |start| start.starts_with(b"VXP")),
            (_, "wav") => Output::File("wav", |start| start.starts_with(b"RIFF")),
            (_, "save_trace") => Output::File("vtrace", |start| start.starts_with(b"voxtrace")),
            ("replay", "hashes") if !flags.get_flag("assert") => Output::File("hashes", is_hashes),
            ("import", "out") => Output::Datasets,
            // These write only names of their own, and `web` replaces no file that it did not write.
            ("psp" | "web" | "export", "out") => continue,
            (_, "out" | "shots") => Output::Pictures,
            _ => continue,
        };
        if let Ok(Some(path)) = flags.try_get_one::<PathBuf>(flag) {
            output.guard(context, path)?;
        }
    }
    Ok(())
}

/// Writes `folder/NAME.png`, unless that is a source.
pub fn save_picture(picture: &Picture, folder: &Path, name: &str) -> anyhow::Result<()> {
    let path = folder.join(format!("{name}.png"));
    guard_picture(&path)?;
    picture.save(&path).with_context(|| cannot("write", &path))
}

/// Fails if a picture at `path` would replace a source. Call it for each one in a folder.
pub fn guard_picture(path: &Path) -> anyhow::Result<()> {
    let is_source =
        |sources: &BTreeSet<_>| path.canonicalize().is_ok_and(|it| sources.contains(&it));
    refuse_if(SOURCES.get().is_some_and(is_source), path)
}

impl Output {
    fn guard(&self, context: &Context, path: &Path) -> anyhow::Result<()> {
        // What is not there yet cannot be replaced. Links are followed, as a write might.
        let Ok(real) = path.canonicalize() else {
            return Ok(());
        };
        match *self {
            Self::File(extension, is_own) => {
                let is_named_so = real
                    .extension()
                    .is_some_and(|it| it.eq_ignore_ascii_case(extension));
                let is_own = |start: Vec<u8>| start.is_empty() || is_own(&start);
                if is_named_so || !real.is_file() || start_of(&real).is_ok_and(is_own) {
                    return Ok(());
                }
                refuse_if(
                    project_of(&real).is_some() || sources(context, &real).contains(&real),
                    path,
                )
            }
            Self::Pictures => {
                SOURCES.get_or_init(|| sources(context, &real));
                guard_picture(path)
            }
            Self::Datasets => {
                let is_alike =
                    |it: &Path| it.extension().is_some_and(|it| it == "json" || it == "png");
                let mut sources = sources(context, &real).into_iter();
                let endangered = sources.find(|it| it.starts_with(&real) && is_alike(it));
                endangered.map_or(Ok(()), |source| refuse_if(true, &source))
            }
        }
    }
}

fn refuse_if(is_refused: bool, path: &Path) -> anyhow::Result<()> {
    ensure!(
        !is_refused,
        "the output would replace a file of the project, {}; write to another place",
        shown(path).display()
    );
    Ok(())
}

fn start_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    fs::File::open(path)?.take(4096).read_to_end(&mut start)?;
    Ok(start)
}

/// Whether the whole lines are `NAME HEX`, and there is one.
fn is_hashes(start: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(start).0;
    let lines = text.rsplit_once('\n').map_or(&*text, |parts| parts.0);
    Hashes::parse(lines).is_ok_and(|hashes| !hashes.0.is_empty())
}

/// The project that a file or folder lies in.
fn project_of(real: &Path) -> Option<&Path> {
    (real.ancestors()).find(|folder| folder.join(Project::FILE_NAME).is_file())
}

/// Every file that is read by the project around `real` or by the current one, with links followed.
fn sources(context: &Context, real: &Path) -> BTreeSet<PathBuf> {
    let current = context
        .project_dir()
        .ok()
        .and_then(|dir| dir.canonicalize().ok());
    let projects: BTreeSet<&Path> = project_of(real)
        .into_iter()
        .chain(current.as_deref())
        .collect();
    let read = Recorder::default();
    for project in projects {
        Loader::default().load(project, &read);
    }
    read.0.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// The disk, and which of its files have been read.
#[derive(Default)]
struct Recorder(Mutex<BTreeSet<PathBuf>>);

impl Files for Recorder {
    fn read(&self, path: &Path) -> io::Result<File> {
        (self.0.lock().unwrap_or_else(PoisonError::into_inner)).extend(path.canonicalize());
        Disk.read(path)
    }

    fn list(&self, dir: &Path) -> io::Result<Vec<DirEntry>> {
        Disk.list(dir)
    }

    fn var(&self, name: &str) -> Option<OsString> {
        Disk.var(name)
    }
}
