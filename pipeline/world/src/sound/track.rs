//! Assembles the notes and commands of one channel.

use vxcook_model::{Diagnostic, did_you_mean};

use super::code::{Code, op, register, semitones};
use super::instruments::Instruments;
use super::words::{HEADINGS, Word, Words};

/// An ordinary step, in the units of the `step` command.
pub(super) const STEP: u8 = 12;
pub(super) const CHANNELS: [&str; 4] = ["pulse1", "pulse2", "wave", "noise"];

const COMMANDS: [&str; 15] = [
    "volume", "fade", "swell", "duty", "use", "level", "vibrato", "slide", "sweep", "step", "hiss",
    "repeat", "end", "loop", "channel",
];
/// One command holds a length of up to this.
const LONGEST_NOTE: u8 = 16;
const MAX_NESTING: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Channel {
    Pulse1,
    Pulse2,
    Wave,
    Noise,
}

impl Channel {
    pub const ALL: [Self; 4] = [Self::Pulse1, Self::Pulse2, Self::Wave, Self::Noise];
}

/// What a channel belongs to. A song counts in steps, the others in frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Song { tempo: u16, bar: u8, loops: bool },
    Effect,
    Drum,
}

/// One channel's program.
pub(super) struct Track<'a> {
    pub name: Word<'a>,
    pub channel: Channel,
    pub code: Code,
    /// In twelfths of a step for a song, and otherwise in frames.
    pub length: u64,
    form: Form,
    settings: Settings,
    /// The setting commands in force. Forgotten where a loop starts, so that each pass sounds as
    /// it is written whatever the pass before it changed.
    in_force: [Vec<u8>; 5],
    slide: Option<u8>,
    repeats: Vec<(Word<'a>, u8, Mark)>,
    loop_start: Mark,
    last_bar_line: Option<u64>,
}

enum Setting {
    Octave,
    NoteType,
    Duty,
    Vibrato,
    Sweep,
}

#[derive(Clone, Copy, Default)]
struct Mark {
    offset: usize,
    time: u64,
}

#[derive(Clone, Copy)]
struct Settings {
    note_length: u8,
    step: u8,
    volume: u8,
    fade: u8,
    duty: u8,
    waveform: u8,
    level: u8,
    vibrato: [u8; 2],
    sweep: Option<u8>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            note_length: 4,
            step: STEP,
            volume: 10,
            fade: 0,
            duty: 2,
            waveform: 0,
            level: 1,
            vibrato: [0; 2],
            sweep: None,
        }
    }
}

impl<'a> Track<'a> {
    /// Reads up to the next `channel`.
    pub fn read(
        channel: Channel,
        form: Form,
        words: &mut Words<'a>,
        instruments: &Instruments,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut part = Self {
            name: words.last_read(),
            channel,
            code: Code::default(),
            length: 0,
            form,
            settings: Settings::default(),
            in_force: Default::default(),
            slide: None,
            repeats: Vec::new(),
            loop_start: Mark::default(),
            last_bar_line: None,
        };
        if let Form::Song { tempo, .. } = form {
            let [high, low] = tempo.to_be_bytes();
            part.code.push(&[op::TEMPO, high, low]);
            part.loop_start = part.mark();
        }
        while let Some(word) = words.next_before("channel") {
            let command = word.text.to_lowercase();
            if word.is("|") {
                warnings.extend(part.bar_line(word));
            } else if COMMANDS.contains(&command.as_str()) {
                part.check_allowed(&command, word)?;
                part.command(&command, words, instruments)?;
            } else {
                part.note(word, instruments)?;
            }
        }
        part.finish()
    }

    /// Whether a word is part of the notation.
    pub fn is_reserved(name: Word<'_>) -> bool {
        let mut keywords = COMMANDS
            .into_iter()
            .chain(HEADINGS.map(|(heading, _)| heading));
        name.text.contains([':', '|']) || name.is("-") || keywords.any(|keyword| name.is(keyword))
    }

    pub fn loop_length(&self) -> u64 {
        self.length - self.loop_start.time
    }

    fn is_song(&self) -> bool {
        matches!(self.form, Form::Song { .. })
    }

    fn check_allowed(&self, command: &str, word: Word<'_>) -> Result<(), Diagnostic> {
        let pulse = matches!(self.channel, Channel::Pulse1 | Channel::Pulse2);
        let hisses = self.channel == Channel::Noise && !self.is_song();
        let (allowed, home) = match command {
            "volume" | "fade" | "swell" => (
                pulse || hisses,
                "pulse channels, drums and an effect's noise",
            ),
            "duty" => (pulse, "pulse channels"),
            "use" | "level" => (self.channel == Channel::Wave, "the wave channel"),
            "vibrato" | "slide" => (self.channel != Channel::Noise, "pulse and wave channels"),
            "sweep" => (
                self.channel == Channel::Pulse1 && !self.is_song(),
                "pulse1 of an effect or cry",
            ),
            "hiss" => (hisses, "drums and an effect's noise"),
            "step" => (self.is_song(), "songs"),
            "loop" => (
                matches!(self.form, Form::Song { loops: true, .. }) && self.repeats.is_empty(),
                "songs that loop, outside `repeat`",
            ),
            _ => (self.form != Form::Drum, "songs, effects and cries"),
        };
        if allowed {
            return Ok(());
        }
        Err(word
            .error(format!("`{command}` does not work here"))
            .hint(format!("it is for {home}")))
    }

    fn command(
        &mut self,
        command: &str,
        words: &mut Words<'a>,
        instruments: &Instruments,
    ) -> Result<(), Diagnostic> {
        const RISES: u8 = 8;
        let word = words.last_read();
        let settings = &mut self.settings;
        match command {
            "volume" => settings.volume = words.byte("the volume", 0..=15)?,
            "fade" => settings.fade = words.byte("the fade", 0..=7)?,
            "swell" => settings.fade = RISES | words.byte("the swell", 0..=7)?,
            "duty" => settings.duty = words.choice("duty", &["12", "25", "50", "75"])?,
            "use" => settings.waveform = instruments.waveform(words.expect("the waveform")?)?,
            "level" => settings.level = words.choice("level", &["0", "100", "50", "25"])?,
            "step" => settings.step = words.byte("the step", 1..=15)?,
            "vibrato" => {
                let delay = words.byte("the vibrato's delay", 0..=255)?;
                let depth = words.byte("the vibrato's depth", 0..=15)?;
                settings.vibrato = [
                    delay,
                    depth << 4 | words.byte("the vibrato's pace", 0..=15)?,
                ];
            }
            "sweep" => {
                let falls = words.choice("direction", &["up", "down"])?;
                let pace = words.byte("the sweep's pace", 0..=7)?;
                let size = words.byte("the sweep's size", 0..=7)?;
                settings.sweep = Some(pace << 4 | falls << 3 | size);
            }
            "slide" => {
                let (octave, name) = self.pitch(words.expect("the note to slide to")?)?;
                self.slide = Some((7 - octave) << 4 | name);
            }
            "hiss" => {
                let (setting, length) =
                    self.timed(words.expect("the hiss's pitch")?, LONGEST_NOTE)?;
                let setting = setting.byte("a hiss's pitch", 0..=0xdf)?;
                self.code
                    .push(&[op::RAW_NOTE | (length - 1), self.envelope(), setting]);
            }
            "repeat" => self.open_repeat(word, words.byte("the number of passes", 1..=255)?)?,
            "end" => self.close_repeat(word)?,
            _ => self.loop_start = self.mark(),
        }
        Ok(())
    }

    fn note(&mut self, word: Word<'_>, instruments: &Instruments) -> Result<(), Diagnostic> {
        let (head, _) = word.split_length();
        if head.is("-") {
            let (_, length) = self.timed(word, u8::MAX)?;
            self.rest(length);
            return Ok(());
        }
        if self.channel == Channel::Noise {
            let number = instruments
                .drum(head)
                .filter(|_| self.is_song())
                .ok_or_else(|| match self.form {
                    Form::Song { .. } => head.unknown("drum", instruments.drum_names()),
                    _ => head.unknown("command", ["hiss", "volume", "fade", "swell"]),
                })?;
            let (_, length) = self.timed(word, LONGEST_NOTE)?;
            self.apply_settings();
            self.code.push(&[op::DRUM | (length - 1), number]);
            return Ok(());
        }

        let (octave, name) = self.pitch(head)?;
        let (_, length) = self.timed(word, LONGEST_NOTE)?;
        self.apply_settings();
        if let Some(target) = self.slide.take() {
            self.code.push(&[op::SLIDE, 1, target]);
        }
        if self.is_song() {
            self.ensure(Setting::Octave, &[op::OCTAVE | (7 - octave)]);
            self.code.push(&[name << 4 | (length - 1)]);
        } else {
            let [low, high] = register(octave, name).to_le_bytes();
            self.code
                .push(&[op::RAW_NOTE | (length - 1), self.envelope(), low, high]);
        }
        Ok(())
    }

    fn rest(&mut self, mut length: u8) {
        self.apply_settings();
        while length > 0 {
            let piece = length.min(LONGEST_NOTE);
            length -= piece;
            match self.form {
                // A drum holds nothing but bursts.
                Form::Drum => self.code.push(&[op::RAW_NOTE | (piece - 1), 0, 0]),
                _ => self.code.push(&[op::REST | (piece - 1)]),
            }
        }
    }

    /// Splits `NAME:LENGTH` and counts its time. Without a length, the last one goes on.
    fn timed<'w>(&mut self, word: Word<'w>, longest: u8) -> Result<(Word<'w>, u8), Diagnostic> {
        let (head, written) = word.split_length();
        let length = match written {
            Some(length) => length.byte("the length", 1..=longest)?,
            None if self.settings.note_length <= longest => self.settings.note_length,
            None => {
                let error = word.error("the length of the rest before this is too long for a note");
                return Err(error.hint(format!("give it its own, such as `{}:4`", word.text)));
            }
        };
        self.settings.note_length = length;
        let unit = if self.is_song() {
            self.settings.step
        } else {
            1
        };
        self.length += u64::from(length) * u64::from(unit);
        Ok((head, length))
    }

    /// The chip's octave, from 0, and the semitone above C.
    fn pitch(&self, word: Word<'_>) -> Result<(u8, u8), Diagnostic> {
        let Some(semitones) = semitones(word.text) else {
            let keywords = COMMANDS
                .into_iter()
                .chain(HEADINGS.map(|(heading, _)| heading));
            let hint = did_you_mean(word.text, keywords).unwrap_or_else(|| {
                "write a note as `C4`, `F#5:2` or `Bb3:8`, and a rest as `-:4`".into()
            });
            return Err(word
                .error(format!("{} is not a note or a command", word.quoted()))
                .hint(hint));
        };
        // The wave channel sounds an octave below the pulses.
        let lowest = if self.channel == Channel::Wave { 1 } else { 2 };
        match u8::try_from(semitones - lowest * 12) {
            Ok(above @ ..96) => Ok((above / 12, above % 12)),
            _ => Err(word
                .error(format!("{} is out of this channel's range", word.quoted()))
                .hint(format!("it plays from C{lowest} to B{}", lowest + 7))),
        }
    }

    fn envelope(&self) -> u8 {
        self.settings.volume << 4 | self.settings.fade
    }

    fn apply_settings(&mut self) {
        let Settings {
            step,
            duty,
            waveform,
            level,
            vibrato: [delay, shape],
            sweep,
            ..
        } = self.settings;
        let note_type = op::NOTE_TYPE | step;
        match self.channel {
            Channel::Noise if self.is_song() => {
                return self.ensure(Setting::NoteType, &[note_type]);
            }
            Channel::Noise => return,
            Channel::Wave => self.ensure(Setting::NoteType, &[note_type, level << 4 | waveform]),
            Channel::Pulse1 | Channel::Pulse2 => {
                if self.is_song() {
                    self.ensure(Setting::NoteType, &[note_type, self.envelope()]);
                }
                self.ensure(Setting::Duty, &[op::DUTY, duty]);
            }
        }
        self.ensure(Setting::Vibrato, &[op::VIBRATO, delay, shape]);
        // Any sweep command, even an idle one, takes the place of vibrato and slides for good.
        if let Some(sweep) = sweep {
            self.ensure(Setting::Sweep, &[op::SWEEP, sweep]);
        }
    }

    fn ensure(&mut self, setting: Setting, command: &[u8]) {
        let in_force = &mut self.in_force[setting as usize];
        if in_force != command {
            *in_force = command.to_vec();
            self.code.push(command);
        }
    }

    fn bar_line(&mut self, word: Word<'_>) -> Option<Diagnostic> {
        let Form::Song { bar, .. } = self.form else {
            return None;
        };
        let previous = self.last_bar_line.replace(self.length);
        let (length, full) = (
            self.length - previous.unwrap_or(0),
            u64::from(bar) * u64::from(STEP),
        );
        // The first bar may be a pickup.
        let pickup = previous.is_none() && length < full;
        (!pickup && !length.is_multiple_of(full)).then(|| {
            let steps = length as f64 / f64::from(STEP);
            word.warning(format!(
                "the bar that ends here has {steps} steps, not {bar}"
            ))
            .hint("mend its lengths, or set the song's `bar`")
        })
    }

    /// A place that the program jumps back to.
    fn mark(&mut self) -> Mark {
        self.in_force = Default::default();
        Mark {
            offset: self.code.len(),
            time: self.length,
        }
    }

    fn open_repeat(&mut self, word: Word<'a>, passes: u8) -> Result<(), Diagnostic> {
        if self.repeats.len() == MAX_NESTING {
            let error = word.error(format!("repeats may be nested {MAX_NESTING} deep"));
            return Err(error.hint("write the inner one out"));
        }
        let start = self.mark();
        self.repeats.push((word, passes, start));
        Ok(())
    }

    fn close_repeat(&mut self, word: Word<'_>) -> Result<(), Diagnostic> {
        let Some((_, passes, start)) = self.repeats.pop() else {
            return Err(word
                .error("`end` has no `repeat`")
                .hint("remove it, or open a `repeat 2` before it"));
        };
        if self.length == start.time {
            return Err(word
                .error("this repeat has no notes")
                .hint("add some, or remove it"));
        }
        let added = (self.length - start.time) * u64::from(passes - 1);
        self.length += added;
        if let Some(bar_line) = self
            .last_bar_line
            .as_mut()
            .filter(|time| **time > start.time)
        {
            *bar_line += added;
        }
        self.jump_back(start, passes);
        Ok(())
    }

    fn jump_back(&mut self, to: Mark, passes: u8) {
        self.code.push(&[op::LOOP, passes]);
        self.code.push_address(to.offset);
    }

    fn finish(mut self) -> Result<Self, Diagnostic> {
        const FOR_EVER: u8 = 0;
        if let Some((word, ..)) = self.repeats.last() {
            return Err(word
                .error("this `repeat` is never closed")
                .hint("add `end` after its notes"));
        }
        if self.loop_length() == 0 {
            let error = self
                .name
                .error(format!("{} has nothing to play", self.name.quoted()));
            return Err(error.hint("add notes after it and after any `loop`, or remove it"));
        }
        match self.form {
            Form::Song { loops: true, .. } => self.jump_back(self.loop_start, FOR_EVER),
            _ => self.code.push(&[op::END]),
        }
        Ok(self)
    }
}
