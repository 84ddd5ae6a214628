//! Songs, effects, cries and the instruments that they use.

use vxcook_model::Diagnostic;
use vxcook_spec::{TICK_HZ, audio};

use super::code::Code;
use super::part::{CHANNELS, Channel, Form, Part, STEP};
use super::words::{Kind, Section, Word, Words};

const WAVE_STEPS: usize = 32;
/// A cartridge's wave table has six entries.
const WAVEFORMS: usize = 6;
/// The tempo command's value at one beat a minute, a beat being four steps.
const SLOWEST_TEMPO: u32 = 60 * audio::TICKS_PER_SECOND / (4 * STEP as u32);

/// Assembles a song, effect or cry: a header, then each channel's program.
pub(super) fn piece(
    section: &Section<'_>,
    instruments: &Instruments,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Code, Diagnostic> {
    let mut words = Words::new(section);
    let form = form(section.kind, &mut words)?;
    let mut parts: Vec<Part<'_>> = Vec::new();
    while words.next().is_some() {
        let channel = Channel::ALL[usize::from(words.choice("channel", &CHANNELS)?)];
        let name = words.last_read();
        if parts.iter().any(|part| part.channel == channel) {
            let error = name.error(format!("channel {} is used twice", name.quoted()));
            return Err(error.hint("join the two into one, or move one to a free channel"));
        }
        parts.push(Part::read(
            channel,
            form,
            &mut words,
            instruments,
            warnings,
        )?);
    }
    if parts.is_empty() {
        let error = section
            .name
            .error(format!("{} has no channel", section.name.quoted()));
        return Err(error.hint("start its notes with `channel pulse1`"));
    }
    warnings.extend(check_lengths(form, &parts));
    Ok(link(form, &parts))
}

/// Assembles a drum, which is an effect on the noise channel.
pub(super) fn drum(words: &mut Words<'_>, instruments: &Instruments) -> Result<Code, Diagnostic> {
    let part = Part::read(
        Channel::Noise,
        Form::Drum,
        words,
        instruments,
        &mut Vec::new(),
    )?;
    match words.next() {
        Some(word) => Err(word
            .error("a drum has no channels")
            .hint("write its `hiss` bursts alone")),
        None => Ok(link(Form::Drum, &[part])),
    }
}

/// Reads the settings ahead of the first channel.
fn form(kind: Kind, words: &mut Words<'_>) -> Result<Form, Diagnostic> {
    let (mut beats, mut bar, mut loops) = (120, 16, true);
    while let Some(word) = words.next_before("channel") {
        match (kind, word.text.to_lowercase().as_str()) {
            (Kind::Song, "tempo") => {
                beats = words.expect("the tempo")?.number("the tempo", 20..=400)?
            }
            (Kind::Song, "bar") => bar = words.byte("a bar's length", 1..=64)?,
            (Kind::Song, "once") => loops = false,
            (Kind::Song, _) => {
                return Err(word.unknown("setting", ["tempo", "bar", "once", "channel"]));
            }
            _ => return Err(word.unknown("setting", ["channel"])),
        }
    }
    let tempo = ((SLOWEST_TEMPO + beats / 2) / beats) as u16;
    Ok(if kind == Kind::Song {
        Form::Song { tempo, bar, loops }
    } else {
        Form::Effect
    })
}

fn check_lengths(form: Form, parts: &[Part<'_>]) -> Option<Diagnostic> {
    match form {
        Form::Song { loops: true, .. } => {
            let longest = parts.iter().map(Part::loop_length).max()?;
            let odd = parts
                .iter()
                .find(|part| !longest.is_multiple_of(part.loop_length()))?;
            let steps = |length| length as f64 / f64::from(STEP);
            let message = format!(
                "this channel loops after {} steps and another after {}, so they drift apart",
                steps(odd.loop_length()),
                steps(longest)
            );
            Some(
                odd.name
                    .warning(message)
                    .hint("add notes or rests until the lengths agree"),
            )
        }
        Form::Effect => {
            let limit = audio::MAX_EFFECT_SECONDS;
            let long = parts
                .iter()
                .find(|part| part.length > u64::from(limit * TICK_HZ))?;
            let warning = long
                .name
                .warning(format!("this channel is cut off after {limit} seconds"));
            Some(warning.hint("shorten it, or make it a song that plays `once`"))
        }
        _ => None,
    }
}

fn link(form: Form, parts: &[Part<'_>]) -> Code {
    const ENTRY_BYTES: usize = 3;
    let first_channel = if matches!(form, Form::Song { .. }) {
        0
    } else {
        4
    };
    let mut code = Code::default();
    let mut start = parts.len() * ENTRY_BYTES;
    // The first entry's top bits count the entries after it.
    let mut count = (parts.len() as u8 - 1) << 6;
    for part in parts {
        code.push(&[std::mem::take(&mut count) | (first_channel + part.channel as u8)]);
        code.push_address(start);
        start += part.code.len();
    }
    for part in parts {
        code.append(&part.code);
    }
    code
}

/// The waveforms and drums that songs can name.
pub(super) struct Instruments {
    waveforms: Vec<(String, [u8; WAVE_STEPS])>,
    drums: Vec<String>,
}

impl Default for Instruments {
    fn default() -> Self {
        let triangle = std::array::from_fn(|step| step.min(WAVE_STEPS - 1 - step) as u8);
        Self {
            waveforms: vec![("triangle".into(), triangle)],
            drums: Vec::new(),
        }
    }
}

impl Instruments {
    pub fn add_waveform(
        &mut self,
        name: Word<'_>,
        words: &mut Words<'_>,
    ) -> Result<(), Diagnostic> {
        let known = self.waveform(name).map(usize::from);
        let slot = known.unwrap_or(self.waveforms.len());
        if slot == WAVEFORMS {
            let error = name.error(format!(
                "there is room for {WAVEFORMS} waveforms, with `triangle`"
            ));
            return Err(error.hint("remove one, or give this one the name `triangle`"));
        }
        if slot == self.waveforms.len() {
            self.waveforms
                .push((name.text.to_lowercase(), [0; WAVE_STEPS]));
        }
        let levels = words.map(|word| word.byte("a level", 0..=15));
        let levels = levels.collect::<Result<Vec<_>, _>>()?;
        self.waveforms[slot].1 = levels.as_slice().try_into().map_err(|_| {
            name.error(format!("this waveform has {} levels", levels.len()))
                .hint(format!("give exactly {WAVE_STEPS}, each from 0 to 15"))
        })?;
        Ok(())
    }

    /// Gives the drum its number.
    pub fn add_drum(&mut self, name: Word<'_>) -> Result<u8, Diagnostic> {
        if Part::is_reserved(name) {
            let error = name.error(format!("{} cannot name a drum", name.quoted()));
            return Err(error.hint("pick a name of letters that is not a command"));
        }
        if self.drums.len() + 1 == audio::DRUMS {
            let error = name.error(format!("there is room for {} drums", self.drums.len()));
            return Err(error.hint("remove one"));
        }
        self.drums.push(name.text.to_lowercase());
        Ok(self.drums.len() as u8)
    }

    pub fn waveform(&self, name: Word<'_>) -> Result<u8, Diagnostic> {
        let names = self.waveforms.iter().map(|(name, _)| name.as_str());
        let found = names
            .clone()
            .position(|known| known == name.text.to_lowercase());
        found
            .map(|slot| slot as u8)
            .ok_or_else(|| name.unknown("waveform", names))
    }

    pub fn drum(&self, name: Word<'_>) -> Option<u8> {
        let found = self
            .drum_names()
            .position(|known| known == name.text.to_lowercase());
        found.map(|position| position as u8 + 1)
    }

    pub fn drum_names(&self) -> impl Iterator<Item = &str> {
        self.drums.iter().map(String::as_str)
    }

    /// Every waveform, two levels to a byte.
    pub fn wave_table(&self) -> Code {
        let mut code = Code::default();
        for slot in 0..WAVEFORMS {
            let (_, levels) = self.waveforms.get(slot).unwrap_or(&self.waveforms[0]);
            for [first, second] in levels.as_chunks().0 {
                code.push(&[first << 4 | second]);
            }
        }
        code
    }
}
