//! Songs, effects, cries and drums.

use vxcook_model::Diagnostic;
use vxcook_spec::{TICK_HZ, audio};

use super::code::Code;
use super::instruments::Instruments;
use super::track::{CHANNELS, Channel, Form, STEP, Track};
use super::words::{Kind, Section, Word, Words};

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
    let mut tracks: Vec<Track<'_>> = Vec::new();
    while words.next().is_some() {
        let channel = Channel::ALL[usize::from(words.choice("channel", &CHANNELS)?)];
        let name = words.last_read();
        if tracks.iter().any(|track| track.channel == channel) {
            let error = name.error(format!("channel {} is used twice", name.quoted()));
            return Err(error.hint("join the two into one, or move one to a free channel"));
        }
        tracks.push(Track::read(
            channel,
            form,
            &mut words,
            instruments,
            warnings,
        )?);
    }
    if tracks.is_empty() {
        let error = section
            .name
            .error(format!("{} has no channel", section.name.quoted()));
        return Err(error.hint("start its notes with `channel pulse1`"));
    }
    warnings.extend(check_lengths(form, &tracks));
    Ok(link(form, &tracks))
}

/// Assembles a drum, which is an effect on the noise channel.
pub(super) fn drum(words: &mut Words<'_>, instruments: &Instruments) -> Result<Code, Diagnostic> {
    let track = Track::read(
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
        None => Ok(link(Form::Drum, &[track])),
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

fn check_lengths(form: Form, tracks: &[Track<'_>]) -> Option<Diagnostic> {
    match form {
        Form::Song { loops: true, .. } => {
            let longest = tracks.iter().map(Track::loop_length).max()?;
            let odd = tracks
                .iter()
                .find(|track| !longest.is_multiple_of(track.loop_length()))?;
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
            let long = tracks
                .iter()
                .find(|track| track.length > u64::from(limit * TICK_HZ))?;
            let warning = long
                .name
                .warning(format!("this channel is cut off after {limit} seconds"));
            Some(warning.hint("shorten it, or make it a song that plays `once`"))
        }
        _ => None,
    }
}

fn link(form: Form, tracks: &[Track<'_>]) -> Code {
    const ENTRY_BYTES: usize = 3;
    let first_channel = if matches!(form, Form::Song { .. }) {
        0
    } else {
        4
    };
    let mut code = Code::default();
    let mut start = tracks.len() * ENTRY_BYTES;
    // The first entry's top bits count the entries after it.
    let mut count = (tracks.len() as u8 - 1) << 6;
    for track in tracks {
        code.push(&[std::mem::take(&mut count) | (first_channel + track.channel as u8)]);
        code.push_address(start);
        start += track.code.len();
    }
    for track in tracks {
        code.append(&track.code);
    }
    code
}

/// Fails if a drum of this name could not be told from the notation.
pub(super) fn check_drum_name(name: Word<'_>) -> Result<(), Diagnostic> {
    if Track::is_reserved(name) {
        let error = name.error(format!("{} cannot name a drum", name.quoted()));
        return Err(error.hint("pick a name of letters that is not a command"));
    }
    Ok(())
}
