//! The script that a command plays or stages in place of the playtest.

#[cfg(feature = "script")]
mod host;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::Context as _;
use vxcook_core::{Bundle, Guest};
use vxcook_model::Diagnostic;
use vxcook_world::{GuestScript, Project};

use crate::{Context, report};

const LOOK_EVERY: Duration = Duration::from_millis(100);

/// The choice of a guest.
#[derive(Debug, clap::Args)]
pub struct GuestArgs {
    /// Play this JavaScript file [default: `script` under `[guest]`, or else the playtest]
    #[arg(long, value_name = "FILE")]
    guest: Option<PathBuf>,
}

impl GuestArgs {
    /// The script that was given, or else the project's.
    pub fn find(&self, context: &Context) -> anyhow::Result<Option<GuestFiles>> {
        let own = |dir: PathBuf| GuestScript::find(&dir, None).map(GuestFiles);
        match &self.guest {
            Some(path) => GuestFiles::at(path).map(Some),
            None => Ok(context.project_dir().ok().and_then(own)),
        }
    }

    /// The script that was given, for a pak that is no project's.
    pub fn given(&self) -> anyhow::Result<Option<GuestFiles>> {
        self.guest.as_deref().map(GuestFiles::at).transpose()
    }
}

/// How a script is run on this machine.
#[derive(Debug, Default)]
#[cfg_attr(not(feature = "script"), expect(dead_code))]
pub struct Hosting {
    /// The map that the library starts on.
    pub start: Option<String>,
    /// The file of its save. Without one, a window uses the user's data folder and a replay none.
    pub save: Option<PathBuf>,
    /// Whether somebody plays it, and may edit it meanwhile.
    pub is_live: bool,
    /// Set once the script has stopped with an error.
    pub has_failed: Arc<AtomicBool>,
}

/// A script and its modules on disk.
#[derive(Clone, Debug)]
pub struct GuestFiles(GuestScript);

impl GuestFiles {
    /// The script at `path`, as part of the project around it if there is one.
    pub fn at(path: &Path) -> anyhow::Result<Self> {
        let cannot = || crate::humanize::cannot("read", path);
        let entry = path.canonicalize().with_context(cannot)?;
        let mut folders = entry.ancestors().skip(1);
        let project = folders
            .clone()
            .find(|it| it.join(Project::FILE_NAME).exists());
        let dir = project.or(folders.next()).with_context(cannot)?;
        GuestScript::find(dir, Some(&entry))
            .map(Self)
            .with_context(cannot)
    }

    /// Reads them all.
    pub fn read(&self) -> anyhow::Result<Bundle> {
        self.bundle().map_err(|error| {
            _ = report::report_in(&self.0.root, &[error]);
            report::Reported.into()
        })
    }

    /// The script as a guest, which boots in its first tick.
    #[cfg(feature = "script")]
    pub fn start(&self, hosting: Hosting) -> anyhow::Result<Box<dyn Guest>> {
        let bundle = self.read()?;
        let edits = hosting.is_live.then(|| self.follow(bundle.clone()));
        Ok(host::start(
            bundle,
            edits,
            hosting.start,
            hosting.save,
            hosting.has_failed,
        ))
    }

    /// Fails, as this build has no JavaScript.
    #[cfg(not(feature = "script"))]
    pub fn start(&self, _: Hosting) -> anyhow::Result<Box<dyn Guest>> {
        anyhow::bail!("this vxcook cannot run a script; build it with its feature `script`")
    }

    /// Sends each bundle that differs from the one before, starting from `current`.
    ///
    /// It looks by itself and not through a cook, since `play` and `--guest` need no project.
    pub fn follow(&self, mut current: Bundle) -> Receiver<Bundle> {
        let (sender, bundles) = mpsc::channel();
        let files = self.clone();
        std::thread::spawn(move || {
            let mut before = Ok(current.clone());
            let mut reported = None;
            loop {
                std::thread::sleep(LOOK_EVERY);
                let now = files.bundle();
                // An editor may be half way through a save, so two looks must agree.
                match std::mem::replace(&mut before, now.clone()) {
                    earlier if earlier != now => {}
                    Ok(bundle) if bundle == current => reported = None,
                    Ok(bundle) => {
                        current = bundle;
                        if sender.send(current.clone()).is_err() {
                            return;
                        }
                    }
                    Err(error) if reported.as_ref() == Some(&error) => {}
                    Err(error) => {
                        _ = report::report_in(&files.0.root, std::slice::from_ref(&error));
                        reported = Some(error);
                    }
                }
            }
        });
        bundles
    }

    fn bundle(&self) -> Result<Bundle, Diagnostic> {
        let files = self.0.read()?;
        let files = files.iter().map(|(path, text)| (&path[..], &text[..]));
        Ok(Bundle::new(&self.0.game, files))
    }
}
