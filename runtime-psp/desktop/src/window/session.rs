//! Everything behind the window that needs no display.

use vxcook_core::game::{self, Game};
use vxcook_core::playtest::Playtest;
use vxcook_core::{Guest, Runtime};
use vxcook_spec::pak::Directory;
use vxcook_spec::pak::Source;

use super::keyboard::Shortcut;
use super::speaker::Speaker;
use super::{HEIGHT, KEYS, Options, Report, WIDTH};
use crate::{ARENA_BYTES, Halves};

const READ_AHEAD_BYTES: usize = 1 << 20;

type Pak = Box<dyn Source + Send>;

pub(super) struct Session {
    guest: Box<dyn Guest>,
    runtime: Runtime<Pak>,
    renderer: Halves,
    /// As the window takes them: `0x00RRGGBB`.
    pixels: Vec<u32>,
    speaker: Option<Speaker>,
    muted: bool,
    helping: bool,
    error: Option<String>,
    unseen_pak: bool,
    reports: Vec<Report>,
}

impl Session {
    pub fn open(
        mut source: Pak,
        options: &Options,
        guest: Option<Box<dyn Guest>>,
    ) -> Result<Self, game::Error> {
        let mut guest = match guest {
            Some(guest) => guest,
            None => Box::new(Playtest::new(
                Game::open(&mut source)?,
                options.map.as_deref(),
            )?),
        };
        guest.notify("H shows the keys");
        let mut runtime = Runtime::open(source, ARENA_BYTES)?;
        runtime.set_quality(options.quality);
        Ok(Self {
            guest,
            runtime,
            renderer: Halves::default(),
            pixels: vec![0; WIDTH * HEIGHT],
            speaker: None,
            muted: false,
            helping: false,
            error: None,
            unseen_pak: true,
            reports: Vec::new(),
        })
    }

    pub fn connect(&mut self, speaker: Speaker) {
        let rate = speaker.rate();
        if self.runtime.scene().synth().set_rate(rate) {
            self.speaker = Some(speaker);
        } else {
            let warning = format!(
                "playing without sound; set the audio device to a lower rate than {rate} Hz"
            );
            self.reports.push(Report::Warning(warning));
        }
    }

    /// The window's title, which gives the cell in the numbers that warps and signs use.
    pub fn title(&self) -> String {
        let Some((map, [x, y])) = self.guest.place() else {
            return "vxcook".into();
        };
        format!("{} {x},{y} - vxcook", map.replace(char::is_control, ""))
    }

    /// Plays on in a new pak, or in the old one if the new one cannot be read.
    pub fn swap(&mut self, source: Pak) {
        let _span = tracing::info_span!("swap").entered();
        match self.try_swap(source) {
            Ok(()) => {
                self.error = None;
                self.unseen_pak = true;
                self.refresh_message();
            }
            Err(error) => self.fail(&error),
        }
    }

    fn try_swap(&mut self, mut source: Pak) -> Result<(), Box<dyn std::error::Error>> {
        // Opening the game reads all that the runtime will, so the second step is as good as sure.
        let directory = Directory::read(&mut source)?;
        self.guest.swap_pak(&directory, &mut source)?;
        Ok(self.runtime.replace_source_with(directory, source)?)
    }

    pub fn show_error(&mut self, text: String) {
        self.error = Some(text);
        self.helping = false;
        self.refresh_message();
    }

    fn fail(&mut self, error: &dyn std::fmt::Display) {
        let text = format!("error: {error}");
        if self.error.as_ref() != Some(&text) {
            self.reports.push(Report::Warning(error.to_string()));
            self.show_error(text);
        }
    }

    fn refresh_message(&mut self) {
        self.guest.show_message(if self.helping {
            Some(KEYS)
        } else {
            self.error.as_deref()
        });
    }

    pub fn apply(&mut self, shortcut: Shortcut) {
        let guest = &mut self.guest;
        match shortcut {
            Shortcut::Order(order) => guest.obey(&order).unwrap_or_else(|why| guest.notify(&why)),
            Shortcut::Mute => {
                self.muted ^= true;
                guest.notify(match (&self.speaker, self.muted) {
                    (None, _) => "no audio device is open",
                    (_, true) => "sound off",
                    (_, false) => "sound on",
                });
            }
            Shortcut::Help => {
                self.helping ^= true;
                self.refresh_message();
            }
            Shortcut::Quit => {}
        }
    }

    pub fn tick(&mut self, buttons: u8) {
        self.guest.tick(buttons, &mut self.runtime);
        if let Some(speaker) = &self.speaker {
            speaker.top_up(|samples| {
                self.runtime.render_audio(samples);
                if self.muted {
                    samples.fill(0);
                }
            });
        }
        self.runtime.tick();
    }

    /// The next frame. If the pak cannot be read, that is reported and the last frame stays.
    pub fn draw(&mut self) -> &[u32] {
        let _span = (self.unseen_pak).then(|| tracing::info_span!("first frame").entered());
        match self.runtime.frame() {
            Ok(list) => {
                self.pixels.clear();
                for half in self.renderer.draw(&list) {
                    (self.pixels).extend(half.iter().map(|abgr| abgr.swap_bytes() >> 8));
                }
                if std::mem::take(&mut self.unseen_pak) {
                    self.reports.push(Report::Presented);
                } else {
                    // A failure here comes up again when a frame needs those bytes.
                    _ = self.runtime.read_ahead(READ_AHEAD_BYTES);
                }
            }
            Err(error) => self.fail(&error),
        }
        &self.pixels
    }

    pub fn take_reports(&mut self) -> impl Iterator<Item = Report> {
        self.reports.drain(..)
    }
}
