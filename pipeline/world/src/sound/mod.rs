//! Music and effects written as text, assembled into the cartridge's sound format.
//!
//! `docs/sound.md` describes the notation.

mod catalog;
mod code;
mod instruments;
mod piece;
#[cfg(test)]
mod played;
#[cfg(test)]
mod tests;
mod track;
mod words;

use std::collections::BTreeMap;
use std::path::PathBuf;

use vxcook_model::{Diagnostic, Sound};

use crate::text::decode;
use catalog::{BATTLES, Catalog};
use instruments::Instruments;
use words::{Kind, Section, Word, Words};

/// The largest `.sound` file.
const MAX_FILE_BYTES: usize = 1 << 20;
/// The most songs, effects, cries, instruments and `play` lines together.
const MAX_SECTIONS: usize = 2048;
/// Findings beyond this many are left out, since a wrong kind of file has one on every line.
const MAX_FINDINGS: usize = 50;

/// Assembles `.sound` files. There is no sound if there are no files, or if one has an error.
pub fn assemble(files: &[(PathBuf, &[u8])]) -> (Option<Sound>, Vec<Diagnostic>) {
    if files.is_empty() {
        return (None, Vec::new());
    }
    build(Catalog::default(), files)
}

/// Adds `.sound` files to a cartridge's sound. A piece replaces the one of the same name.
pub fn extend(base: &Sound, files: &[(PathBuf, &[u8])]) -> (Option<Sound>, Vec<Diagnostic>) {
    if files.is_empty() {
        return (Some(base.clone()), Vec::new());
    }
    match Catalog::over(base) {
        Ok(catalog) => build(catalog, files),
        Err(error) => (None, vec![error]),
    }
}

/// The maps and species that `.sound` files name, which only the whole world can check.
#[derive(Default)]
pub(crate) struct Mentions {
    /// Each with the warning to give if there is no such map.
    pub maps: Vec<(String, Diagnostic)>,
    /// Each with the warning to give if there is no such species.
    pub species: Vec<(String, Diagnostic)>,
}

impl Mentions {
    /// Those of files that have assembled.
    pub fn of(files: &[(PathBuf, &[u8])]) -> Self {
        let mut mentions = Self::default();
        let mention = |kind: &str, word: Word<'_>| {
            let warning = word.warning(format!("unknown {kind} {}", word.quoted()));
            (word.text.to_uppercase(), warning)
        };
        for (path, bytes) in files {
            for section in &words::sections(path, &decode(bytes), &mut Vec::new()) {
                match section.kind {
                    Kind::Cry => mentions.species.push(mention("species", section.name)),
                    Kind::Play => {
                        let maps = Words::new(section).skip(1).filter(|word| !word.is(BATTLES));
                        mentions.maps.extend(maps.map(|word| mention("map", word)));
                    }
                    _ => {}
                }
            }
        }
        mentions
    }
}

fn build(mut catalog: Catalog, files: &[(PathBuf, &[u8])]) -> (Option<Sound>, Vec<Diagnostic>) {
    let mut findings = Vec::new();
    let mut texts = Vec::new();
    for (path, bytes) in files {
        if bytes.len() <= MAX_FILE_BYTES {
            texts.push((path, decode(bytes)));
        } else {
            let error = Diagnostic::error("a sound file may be at most 1 MiB");
            findings.push(error.in_file(path).hint("split it into several files"));
        }
    }
    let mut sections = Vec::new();
    for (path, text) in &texts {
        sections.extend(words::sections(path, text, &mut findings));
    }
    // Instruments come before the pieces that use them, and songs before the maps that play them.
    sections.sort_by_key(|section| section.kind);

    let mut instruments = Instruments::default();
    let mut defined = BTreeMap::new();
    if let Some(extra) = sections.get(MAX_SECTIONS) {
        let error = extra.name.error(format!(
            "a world may have at most {MAX_SECTIONS} sound entries"
        ));
        return (
            None,
            vec![error.hint("remove the ones that it does not use")],
        );
    }
    for section in &sections {
        let added = check_unique(section, &mut defined)
            .and_then(|()| add(section, &mut catalog, &mut instruments, &mut findings));
        findings.extend(added.err());
    }
    findings.extend(catalog.add_waves(&instruments.wave_table()).err());

    let failed = findings.iter().any(Diagnostic::is_error);
    findings.sort();
    findings.truncate(MAX_FINDINGS);
    ((!failed).then(|| catalog.finish()), findings)
}

fn check_unique(
    section: &Section<'_>,
    defined: &mut BTreeMap<(Kind, String), String>,
) -> Result<(), Diagnostic> {
    let name = section.name;
    let place = format!("{}, line {}", name.file.display(), name.line);
    match defined.insert((section.kind, name.text.to_lowercase()), place) {
        Some(first) if section.kind != Kind::Play => Err(name
            .error(format!("`{}` is defined twice", name.text))
            .hint(format!("rename it, or remove the one in {first}"))),
        _ => Ok(()),
    }
}

fn add(
    section: &Section<'_>,
    catalog: &mut Catalog,
    instruments: &mut Instruments,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    let name = section.name;
    let mut words = Words::new(section);
    match section.kind {
        Kind::Waveform => instruments.add_waveform(name, &mut words),
        Kind::Drum => {
            piece::check_drum_name(name)?;
            let number = instruments.add_drum(name)?;
            catalog.add_drum(name, number, &piece::drum(&mut words, instruments)?)
        }
        Kind::Song | Kind::Effect | Kind::Cry => {
            // Named first, so that a mistake inside a song does not also fault its `play` lines.
            let key = catalog.reserve(section.kind, name.text);
            let code = piece::piece(section, instruments, warnings)?;
            catalog.add_piece(section.kind, name, key, &code)
        }
        Kind::Play => catalog.play(name, &mut words),
    }
}
