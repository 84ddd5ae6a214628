//! A game being played.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use vxcook_core::game::{self, Game};
use vxcook_core::playtest::Playtest;
use vxcook_core::{Guest, Runtime};
use vxcook_spec::pak::Directory;

use crate::page::{self, Topic};
use crate::painter::Painter;

/// Room for many views at the top level of detail, and little enough for an old phone's browser.
const ARENA_BYTES: usize = 64 << 20;
/// Every read makes the painter upload the view again, so reads are few and large.
const READ_AHEAD_BYTES: usize = 4 << 20;

pub struct Session {
    pub guest: Box<dyn Guest>,
    pub runtime: Runtime<Vec<u8>>,
    pub painter: Painter,
    /// What the page was last told.
    place: Option<(String, [i32; 2])>,
    samples: Vec<i16>,
}

impl Session {
    /// Plays a bundle, or the playtest if it is empty.
    pub fn open(mut pak: Vec<u8>, bundle: Vec<u8>, map: Option<&str>) -> Result<Self, String> {
        let guest: Box<dyn Guest> = match bundle[..] {
            [] => Box::new(playtest(&mut pak, map).map_err(sentence)?),
            #[cfg(feature = "script")]
            _ => crate::script::start(bundle, map)?,
            #[cfg(not(feature = "script"))]
            _ => return Err("this player runs no scripts; write the folder again".into()),
        };
        Ok(Self {
            guest,
            runtime: Runtime::open(pak, ARENA_BYTES).map_err(sentence)?,
            painter: Painter::default(),
            place: None,
            samples: Vec::new(),
        })
    }

    /// Plays on in a new pak, or after an error in the old one.
    pub fn swap_pak(&mut self, mut pak: Vec<u8>) -> Result<(), String> {
        let directory = Directory::read(&mut pak).map_err(sentence)?;
        self.guest.swap_pak(&directory, &mut pak)?;
        (self.runtime.replace_source_with(directory, pak)).map_err(sentence)
    }

    pub fn tick(&mut self, buttons: u8) {
        self.guest.tick(buttons, &mut self.runtime);
        self.runtime.tick();
        let place = self.guest.place();
        if let Some((map, [x, y])) = place.as_ref().filter(|_| place != self.place) {
            page::tell(Topic::Place, &format!("{x} {y} {map}"));
        }
        self.place = place;
    }

    /// The next frames of sound, left and right in turn.
    pub fn sound(&mut self, frames: usize) -> &[i16] {
        self.samples.resize(2 * frames, 0);
        self.runtime.render_audio(&mut self.samples);
        &self.samples
    }

    pub fn draw(&mut self, size: [u32; 2]) -> Result<(), String> {
        // A frame borrows the runtime, so a first one reads what is missing and is thrown away.
        self.runtime.frame().map_err(sentence)?;
        self.painter.follow(self.runtime.counters());
        let list = self.runtime.frame().map_err(sentence)?;
        self.painter.draw(&list, size);
        // A failure here comes up again when a frame needs those bytes.
        _ = self.runtime.read_ahead(READ_AHEAD_BYTES);
        Ok(())
    }
}

/// Starts on `map`, or if there is no such map says so and starts as usual.
fn playtest(pak: &mut Vec<u8>, map: Option<&str>) -> Result<Playtest, game::Error> {
    match Playtest::new(Game::open(pak)?, map) {
        Err(error @ game::Error::NoSuchMap { .. }) => {
            page::tell(Topic::NoSuchMap, &error.to_string());
            Playtest::new(Game::open(pak)?, None)
        }
        other => other,
    }
}

pub fn sentence(error: impl ToString) -> String {
    error.to_string()
}
