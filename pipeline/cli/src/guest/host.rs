//! What the desktop gives a script: a file to save in, the terminal and a clock.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::time::Instant;

use etcetera::BaseStrategy;
use vxcook_core::{Bundle, Guest};
use vxcook_output::Draft;
use vxcook_script::{Host, MAX_SAVE_BYTES, Script};

use crate::report::{printable, say};

struct Desktop {
    saves: Saves,
    edits: Option<Receiver<Bundle>>,
    has_failed: Arc<AtomicBool>,
    started: Instant,
}

enum Saves {
    File(PathBuf),
    /// For a replay, which must neither depend on a player's save nor overwrite it.
    Memory(Option<String>),
    Nowhere,
}

/// A guest that takes up each of `edits`.
pub fn start(
    bundle: Bundle,
    edits: Option<Receiver<Bundle>>,
    start: Option<String>,
    save: Option<PathBuf>,
    has_failed: Arc<AtomicBool>,
) -> Box<dyn Guest> {
    let saves = match save {
        Some(file) => Saves::File(file),
        None if edits.is_none() => Saves::Memory(None),
        None => etcetera::base_strategy::choose_native_strategy().map_or(Saves::Nowhere, |it| {
            let folder = it.data_dir().join("vxcook").join("saves");
            Saves::File(folder.join(format!("{}.save", bundle.save_name())))
        }),
    };
    let host = Desktop {
        saves,
        edits,
        has_failed,
        started: Instant::now(),
    };
    Box::new(Script::new(bundle, start, Box::new(host)))
}

impl Host for Desktop {
    fn load(&mut self) -> Result<Option<String>, String> {
        match &self.saves {
            Saves::File(path) => match read(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
                done => (done.map(Some))
                    .map_err(|error| format!("cannot read {}: {error}", path.display())),
            },
            Saves::Memory(text) => Ok(text.clone()),
            Saves::Nowhere => Ok(None),
        }
    }

    fn save(&mut self, text: &str) -> Result<(), String> {
        match &mut self.saves {
            Saves::File(path) => write(path, text)
                .map_err(|error| format!("cannot write {}: {error}", path.display()))?,
            Saves::Memory(kept) => *kept = Some(text.into()),
            Saves::Nowhere => return Err("there is no home folder; name a file with --save".into()),
        }
        Ok(())
    }

    fn print(&mut self, line: &str) {
        line.split('\n')
            .for_each(|line| say(format_args!("{}", printable(line))));
    }

    fn stopped(&mut self, why: &str) {
        self.has_failed.store(true, Ordering::Relaxed);
        self.print(&format!("error: {why}"));
    }

    fn newer_bundle(&mut self) -> Option<Bundle> {
        let bundle = self.edits.as_ref()?.try_iter().last()?;
        say(format_args!("reloading the script"));
        Some(bundle)
    }

    fn seconds(&self) -> u32 {
        self.started.elapsed().as_secs() as u32
    }
}

fn read(path: &Path) -> io::Result<String> {
    let found = path.metadata()?;
    if !found.is_file() || found.len() > MAX_SAVE_BYTES as u64 {
        return Err(io::Error::other("it is not a save; move it away"));
    }
    std::fs::read_to_string(path)
}

/// The text is on the disk before it takes the old one's place, so a power cut leaves one of them.
fn write(path: &Path, text: &str) -> io::Result<()> {
    vxcook_output::remove_abandoned_drafts(path);
    let draft = Draft::new(path)?;
    draft.file().write_all(text.as_bytes())?;
    draft.file().sync_all()?;
    draft.commit().map(drop)
}
