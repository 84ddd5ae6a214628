//! The chip synth: plays a cartridge's channel programs where they lie.
//!
//! A song, effect or cry is a header that names up to four channel programs. `channel` reads a
//! program into notes, `voice` turns a note into levels, and `mixer` sums those into samples.
//!
//! A note is cut into runs during which nothing changes but the oscillator's phase, so the work
//! per sample is a few integer operations. Doubles appear only between runs, where the recordings
//! that we match were rounded as doubles; IEEE arithmetic makes them the same everywhere.

mod bank;
mod channel;
mod clock;
mod mixer;
mod oscillator;
mod player;
#[cfg(test)]
mod tests;
mod voice;

use alloc::vec::Vec;

use vxcook_spec::audio::{DEFAULT_RATE, ENGINES, MAX_EFFECT_SECONDS, MUSIC_LOOP, SFX_DUCK};

use bank::{Cursor, Instruments};
use mixer::{BLOCK, FULL_LEVEL, Mixer};
use player::{Player, Style};

/// Added to a pitch of 0 to 255: detune the noise channel too, as the cartridge does for cries.
pub const PITCH_NOISE: i32 = 1 << 16;

const RATES: core::ops::RangeInclusive<u32> = 1_000..=192_000;

/// One song and one effect over it, rendered to 16-bit stereo.
///
/// The output depends only on the calls made and on the frames rendered between them. An op whose
/// arguments point at nothing is ignored, and a broken program ends its own channel.
#[derive(Clone, Debug)]
pub struct Synth {
    programs: Vec<u8>,
    rate: u32,
    engines: [Instruments; ENGINES],
    song: Option<Player>,
    fade: Option<Fade>,
    effect: Option<Effect>,
    mixer: Mixer,
}

#[derive(Clone, Copy, Debug)]
struct Fade {
    level: i32,
    ticks_per_level: i32,
    ticks_left: i32,
}

#[derive(Clone, Debug)]
struct Effect {
    player: Player,
    holds_song: bool,
    frames_left: usize,
}

impl Default for Synth {
    fn default() -> Self {
        Self::new()
    }
}

impl Synth {
    /// A silent synth at 44.1 kHz with no programs.
    pub fn new() -> Self {
        Self {
            programs: Vec::new(),
            rate: DEFAULT_RATE,
            engines: Default::default(),
            song: None,
            fade: None,
            effect: None,
            mixer: Mixer::default(),
        }
    }

    /// Takes a pak's sound banks. What is playing goes on only if they have not changed.
    pub fn set_programs(&mut self, programs: Vec<u8>) {
        if programs != self.programs {
            self.programs = programs;
            self.reset();
        }
    }

    /// Sets the frames per second, from 1,000 to 192,000, and says whether it could.
    /// A change stops what is playing.
    pub fn set_rate(&mut self, rate: u32) -> bool {
        let usable = RATES.contains(&rate);
        if usable && rate != self.rate {
            self.rate = rate;
            self.reset();
        }
        usable
    }

    /// The frames per second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Whether a song or an effect has more to play.
    pub fn is_playing(&self) -> bool {
        self.effect.is_some() || self.song.is_some()
    }

    /// Stops everything. The programs, the rate and the instruments stay.
    pub fn reset(&mut self) {
        self.music_stop();
        self.effect = None;
    }

    /// The `music` op: starts a song at full volume.
    pub fn music(&mut self, bank: i32, address: i32, engine: i32, flags: i32) {
        let style = Style::song(flags & MUSIC_LOOP != 0);
        if let Some(player) = self.player(bank, address, engine, style) {
            self.song = Some(player);
            self.fade = None;
        }
    }

    /// The `musicStop` op.
    pub fn music_stop(&mut self) {
        self.song = None;
        self.fade = None;
    }

    /// The `musicFade` op: lowers the song by one of seven levels every `ticks`, then stops it.
    pub fn music_fade(&mut self, ticks: i32) {
        if ticks <= 0 {
            return self.music_stop();
        }
        self.fade = Some(Fade {
            level: FULL_LEVEL,
            ticks_per_level: ticks,
            ticks_left: ticks,
        });
    }

    /// The `sfx` op: plays an effect in place of any other effect or cry.
    pub fn sfx(
        &mut self,
        bank: i32,
        address: i32,
        engine: i32,
        pitch: i32,
        tempo: i32,
        flags: i32,
    ) {
        if let Some(player) = self.player(bank, address, engine, Style::effect(pitch, tempo)) {
            self.effect = Some(Effect {
                player,
                holds_song: flags & SFX_DUCK != 0,
                frames_left: (self.rate * MAX_EFFECT_SECONDS) as usize,
            });
        }
    }

    /// The `cry` op: an effect whose pitch and length belong to a species.
    pub fn cry(&mut self, bank: i32, address: i32, engine: i32, pitch: i32, length: i32) {
        self.sfx(bank, address, engine, pitch, length, 0);
    }

    /// The `audioWaves` op: says where an engine's wave table lies.
    pub fn audio_waves(&mut self, engine: i32, bank: i32, address: i32) {
        if let Some(instruments) = self.engines.get_mut(engine as usize) {
            instruments.waves = Cursor::new(bank, address);
        }
    }

    /// The `audioDrum` op: says where the header of one of an engine's drums lies.
    pub fn audio_drum(&mut self, engine: i32, drum: i32, bank: i32, address: i32) {
        let instruments = self.engines.get_mut(engine as usize);
        if let Some(slot) = instruments.and_then(|it| it.drums.get_mut(drum as usize)) {
            *slot = Cursor::new(bank, address);
        }
    }

    /// Advances a fade. Call it once a tick, after rendering that tick's frames.
    pub fn tick(&mut self) {
        let Some(fade) = &mut self.fade else { return };
        fade.ticks_left -= 1;
        if fade.ticks_left == 0 {
            fade.ticks_left = fade.ticks_per_level;
            fade.level -= 1;
            if fade.level == 0 {
                self.music_stop();
            }
        }
    }

    /// Fills `out` with left and right samples in turn. An odd last element is left alone.
    pub fn render(&mut self, out: &mut [i16]) {
        let (mut frames, _) = out.as_chunks_mut::<2>();
        while !frames.is_empty() {
            let done = self.render_run(frames);
            frames = &mut frames[done..];
        }
    }

    /// Renders as many frames as pass before any channel changes, and returns how many.
    fn render_run(&mut self, out: &mut [[i16; 2]]) -> usize {
        let held = self.effect.as_ref().is_some_and(|it| it.holds_song);
        let mut song = self.song.as_mut().filter(|_| !held);
        let mut length = out.len().min(BLOCK);
        if let Some(song) = &mut song {
            length = length.min(song.prepare(&self.programs, &self.engines));
        }
        if let Some(effect) = &mut self.effect {
            let run = effect.player.prepare(&self.programs, &self.engines);
            length = length.min(run).min(effect.frames_left);
        }

        let (song_bus, effect_bus) = self.mixer.buses();
        if let Some(song) = song {
            song.play(length, song_bus);
        }
        if let Some(effect) = &mut self.effect {
            effect.player.play(length, effect_bus);
            effect.frames_left -= length;
        }
        let level = self.fade.map_or(FULL_LEVEL, |fade| fade.level);
        self.mixer.mix(level, &mut out[..length]);

        self.song.take_if(|song| song.is_over());
        self.effect
            .take_if(|it| it.frames_left == 0 || it.player.is_over());
        length
    }

    fn player(&self, bank: i32, address: i32, engine: i32, style: Style) -> Option<Player> {
        let engine = usize::try_from(engine).ok().filter(|&it| it < ENGINES)?;
        let header = Cursor::new(bank, address)?;
        Player::new(&self.programs, header, engine, style, self.rate)
    }
}
