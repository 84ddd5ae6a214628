//! The guest and the runtime, kept on the same pak.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use core::fmt::Display;

use vxcook_core::game::{self, Game};
use vxcook_core::launch::Launch;
use vxcook_core::playtest::Playtest;
use vxcook_core::{Error, Guest, Runtime, Source};
use vxcook_spec::budget::ARENA_BYTES;
use vxcook_spec::pak::{Directory, Format};

use crate::files::{self, Pak};
use crate::graphics::Graphics;
use crate::report;

pub struct Session {
    pub launch: Launch,
    pub guest: Box<dyn Guest>,
    pub runtime: Runtime<Pak>,
    #[cfg(feature = "script")]
    pub script: Option<crate::script::Link>,
    /// The runtime's generation that the guest's data is from.
    generation: u32,
}

impl Session {
    /// Starts the game that the settings name.
    pub fn open() -> Result<Self, String> {
        let launch = read_launch()?.unwrap_or_default();
        if launch.report || launch.tape.is_some() {
            report::start();
        }
        #[cfg(feature = "script")]
        let (guest, script) = crate::script::open(&launch)?.unzip();
        #[cfg(not(feature = "script"))]
        let guest: Option<Box<dyn Guest>> = None;
        let open = || -> Result<_, game::Error> {
            if let Some(script) = guest {
                return Ok((script, Runtime::open(open_pak(&launch)?, 0)?));
            }
            // The arena comes first, while the heap is in one piece.
            let mut pak = open_pak(&launch)?;
            let arena = arena_bytes(&mut pak);
            let mut runtime = Runtime::open(pak, arena)?;
            let game = Game::open(runtime.source())?;
            Ok((
                Box::new(Playtest::new(game, launch.start.as_deref())?),
                runtime,
            ))
        };
        let (mut guest, runtime) = open().map_err(|error| about_pak(&launch, error))?;
        guest.show_message(launch.message.as_deref());
        Ok(Self {
            generation: runtime.counters().generation,
            launch,
            guest,
            #[cfg(feature = "script")]
            script,
            runtime,
        })
    }

    /// Takes up changed settings, and says whether that was a new pak. If it cannot be read, the
    /// old one plays on under the error.
    pub fn follow_launch(&mut self) -> bool {
        // The file may be half written, or gone for a moment. The next look will find it.
        let Ok(Some(launch)) = read_launch() else {
            return false;
        };
        if launch == self.launch {
            return false;
        }
        let old = core::mem::replace(&mut self.launch, launch);
        self.guest.show_message(self.launch.message.as_deref());
        if let Some(message) = &self.launch.message {
            report::line(format_args!("message {message}"));
        }
        old.pak != self.launch.pak
            && (self.load_pak())
                .inspect_err(|error| {
                    self.guest.show_message(Some(error));
                    report::line(format_args!("message {error}"));
                })
                .is_ok()
    }

    /// Opens the settings' pak afresh, whatever it has become. The player stays in place.
    pub fn recover(&mut self) -> Result<(), String> {
        if let Some(launch) = read_launch()? {
            self.launch = launch;
        }
        self.runtime.source().lose_handle();
        self.guest.show_message(self.launch.message.as_deref());
        self.load_pak()
    }

    /// Whether a read has failed, and the runtime has found another pak in the file since.
    pub fn has_diverged(&self) -> bool {
        self.runtime.counters().generation != self.generation
    }

    /// Starts the graphics engine on a frame, reading what that needs.
    pub fn draw(&mut self, graphics: &mut Graphics) -> Result<(), String> {
        // The runtime may put new pieces where the last frame's were.
        graphics.wait();
        #[cfg(feature = "script")]
        if let Some(script) = &mut self.script {
            script.fit_arena(&mut self.runtime);
        }
        let list = self.runtime.frame();
        graphics.draw(list.map_err(|error| about_pak(&self.launch, error))?);
        Ok(())
    }

    fn load_pak(&mut self) -> Result<(), String> {
        #[cfg(feature = "script")]
        if let Some(script) = &mut self.script {
            script.free_arena(&mut self.runtime);
        }
        // The heap is at its fullest while it holds the tables of two paks.
        self.runtime.drop_decoded_blocks();
        let mut load = || -> Result<_, Box<dyn core::error::Error>> {
            let mut pak = open_pak(&self.launch)?;
            let directory = Directory::read(&mut pak)?;
            // That reads all that the runtime will, so the second step is as good as sure.
            self.guest.swap_pak(&directory, &mut pak)?;
            Ok(self.runtime.replace_source_with(directory, pak)?)
        };
        load().map_err(|error| about_pak(&self.launch, error))?;
        self.generation = self.runtime.counters().generation;
        Ok(())
    }
}

fn read_launch() -> Result<Option<Launch>, String> {
    match files::read(Launch::FILE_NAME, Launch::MAX_BYTES) {
        Ok(bytes) => Launch::parse(&bytes).map(Some),
        Err(files::Error::NOT_FOUND) => Ok(None),
        Err(error) => Err(format!("{}: {error}", Launch::FILE_NAME)),
    }
}

/// A compact pak's index and decoded blocks take their room from the arena. That costs only some
/// reading ahead, since a frame needs a small part of it.
fn arena_bytes(pak: &mut Pak) -> usize {
    const COMPACT_BYTES: usize = 1 << 20;
    let mut start = [0; 4];
    // Opening the pak reports any failure.
    _ = pak.read_at(0, &mut start);
    match Format::of(&start) {
        Some(Format::Compact) => ARENA_BYTES - COMPACT_BYTES,
        _ => ARENA_BYTES,
    }
}

fn open_pak(launch: &Launch) -> Result<Pak, Error> {
    Ok(Pak::open(&launch.pak)?)
}

fn about_pak(launch: &Launch, error: impl Display) -> String {
    format!("{}: {error}", launch.pak)
}
