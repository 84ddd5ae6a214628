//! The JavaScript guest: its bundle, its saves, and its share of the memory.

use alloc::boxed::Box;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;

use vxcook_core::launch::Launch;
use vxcook_core::{Bundle, Guest, Runtime};
use vxcook_script::{Host, MAX_SAVE_BYTES, Script, slots};
use vxcook_spec::budget::ARENA_BYTES;

use crate::files::for_script::{flush_stick, make_folder, print, read_start};
use crate::files::{self, Pak};
use crate::{heap, report, system};

const SAVES: [&str; 2] = ["ms0:/PSP", "ms0:/PSP/SAVEDATA"];
/// What the script must leave for frames, saves and reading the pak.
const HOST_BYTES: usize = 3 << 19;
/// The arena leaves this much free, and is cut down again when the script has taken half of what
/// that leaves it.
const FREE_BYTES: usize = HOST_BYTES + (3 << 20);
const LEAST_FREE_BYTES: usize = (FREE_BYTES + HOST_BYTES) / 2;
const ARENA_STEP: usize = 256 << 10;

/// The session's end of a running script.
pub struct Link {
    /// How the bundle that it was last given starts.
    heading: Vec<u8>,
    newer: Rc<Cell<Option<Bundle>>>,
    arena_bytes: usize,
}

type Opened = (Box<dyn Guest>, Link);

struct Psp {
    save_folder: String,
    newer: Rc<Cell<Option<Bundle>>>,
}

/// The script beside the EBOOT, if there is one. It wants a runtime with no arena.
pub fn open(launch: &Launch) -> Result<Option<Opened>, String> {
    let bundle = match files::read(Bundle::FILE_NAME, Bundle::MAX_BYTES) {
        Ok(bytes) => Bundle::parse(bytes)?,
        Err(files::Error::NOT_FOUND) => return Ok(None),
        Err(error) => return Err(format!("{}: {error}", Bundle::FILE_NAME)),
    };
    let link = Link {
        heading: bundle.as_bytes()[..Bundle::HEADING_BYTES].into(),
        newer: Rc::default(),
        arena_bytes: 0,
    };
    let host = Psp {
        save_folder: format!("{}/VX{}", SAVES[1], bundle.save_name()),
        newer: link.newer.clone(),
    };
    let script = Script::new(bundle, launch.start.clone(), Box::new(host));
    Ok(Some((Box::new(script), link)))
}

impl Link {
    /// Hands the script a bundle that has been staged since.
    pub fn follow(&mut self, runtime: &mut Runtime<Pak>) {
        let mut heading = [0; Bundle::HEADING_BYTES];
        if read_start(Bundle::FILE_NAME, &mut heading).is_err() || self.heading == heading {
            return;
        }
        self.free_arena(runtime);
        let bytes = files::read(Bundle::FILE_NAME, Bundle::MAX_BYTES);
        // One that is half copied is whole by the next look.
        if let Some(bundle) = bytes.ok().and_then(|bytes| Bundle::parse(bytes).ok()) {
            self.heading = heading.into();
            self.newer.set(Some(bundle));
        }
    }

    /// Leaves all the memory to a script that may be about to boot.
    pub fn free_arena(&mut self, runtime: &mut Runtime<Pak>) {
        self.arena_bytes = 0;
        runtime.resize_arena(0);
    }

    /// Gives the arena what the script does not need. Nothing may be being drawn.
    pub fn fit_arena(&mut self, runtime: &mut Runtime<Pak>) {
        if self.arena_bytes > 0 && heap::free() >= LEAST_FREE_BYTES {
            return;
        }
        runtime.resize_arena(0);
        let most = heap::free().saturating_sub(FREE_BYTES).min(ARENA_BYTES);
        // What is free may lie in pieces.
        let fits = |&bytes: &usize| Vec::<u8>::new().try_reserve_exact(bytes + 4096).is_ok();
        self.arena_bytes = (0..=most).rev().step_by(ARENA_STEP).find(fits).unwrap_or(0);
        runtime.resize_arena(self.arena_bytes);
        report::line(format_args!("arena {}", self.arena_bytes));
    }
}

impl Psp {
    fn slot(&self, number: usize) -> String {
        format!("{}/SLOT{number}.BIN", self.save_folder)
    }

    fn read_slots(&self) -> Result<[Vec<u8>; 2], String> {
        let read = |number| {
            let name = self.slot(number);
            match files::read(&name, MAX_SAVE_BYTES + slots::HEADING_BYTES) {
                Err(files::Error::NOT_FOUND | files::Error::TOO_LARGE) => Ok(Vec::new()),
                done => done.map_err(|error| format!("cannot read {name}: {error}")),
            }
        };
        Ok([read(0)?, read(1)?])
    }
}

impl Host for Psp {
    fn load(&mut self) -> Result<Option<String>, String> {
        Ok(slots::load(&self.read_slots()?))
    }

    fn save(&mut self, text: &str) -> Result<(), String> {
        let (number, bytes) = slots::save(&self.read_slots()?, text);
        SAVES
            .into_iter()
            .chain([&*self.save_folder])
            .for_each(make_folder);
        files::write(&self.slot(number), &bytes)?;
        flush_stick();
        Ok(())
    }

    fn print(&mut self, line: &str) {
        print(line);
        report::line(format_args!("log {line}"));
    }

    fn stopped(&mut self, why: &str) {
        print(why);
        report::line(format_args!("error {why}"));
    }

    fn newer_bundle(&mut self) -> Option<Bundle> {
        self.newer.take()
    }

    fn seconds(&self) -> u32 {
        system::refreshes() / vxcook_spec::TICK_HZ
    }

    fn spare_memory(&self) -> usize {
        heap::free().saturating_sub(HOST_BYTES)
    }
}
