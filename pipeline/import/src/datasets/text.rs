//! Dialogue.

use super::Reader;
use super::reader::END_OF_TEXT;
use crate::cursor::Cursor;
use crate::error::{Error, Result, ensure};
use crate::{Name, Table, json};

/// The command that prints the characters after it.
const PRINT: u8 = 0x00;
/// The command that prints a string from memory.
const PRINT_STRING: u8 = 0x01;
/// The commands that print a number from memory.
const PRINT_NUMBER: [u8; 2] = [0x02, 0x09];
/// The command that goes on in another bank.
pub(crate) const FAR_TEXT: u8 = 0x17;
/// Characters that end the whole text: done, prompt, and the end of a dex entry.
const FINAL: [u8; 3] = [0x57, 0x58, 0x5f];

/// Labels may all point at the same long text, so the ROM's size does not bound the total.
const MAX_TOTAL_BYTES: usize = 16 << 20;

pub(super) fn texts(reader: &Reader) -> Result<String> {
    let glyphs = dialogue_glyphs(reader);
    let entries = &reader.manifest.text;
    let mut total = 0;
    let texts = entries.labels.iter().map(|label| {
        let placeholders = entries.dynamic.get(label).map_or(&[][..], Vec::as_slice);
        let mut at = reader.symbol(label)?;
        let available = at.rest().len();
        let text = text(&mut at, &glyphs, placeholders).map_err(|error| error.within(label))?;
        total += text.len().max(available - at.rest().len());
        ensure!(
            total <= MAX_TOTAL_BYTES,
            "there is over {} MiB of it",
            MAX_TOTAL_BYTES >> 20
        );
        Ok((label.clone(), text))
    });
    Ok(json::text(&texts.collect::<Result<Table<_>>>()?))
}

/// In dialogue, control characters are written `{NAME}`.
fn dialogue_glyphs(reader: &Reader) -> [Name; 256] {
    std::array::from_fn(|code| {
        let glyph = &reader.glyphs[code];
        match (
            code,
            glyph
                .strip_prefix('<')
                .and_then(|rest| rest.strip_suffix('>')),
        ) {
            (0x4b, _) => "{_CONT}".into(),
            (0x4c, _) => "{SCROLL}".into(),
            (0x6d, _) => "{COLON}".into(),
            (0xf0, _) => "¥".into(),
            (_, Some(name)) => format!("{{{name}}}").into(),
            (_, None) => glyph.clone(),
        }
    })
}

fn text(at: &mut Cursor, glyphs: &[Name; 256], placeholders: &[(u8, Name)]) -> Result<String> {
    let mut placeholders = placeholders.iter();
    let mut text = String::with_capacity(96);
    loop {
        match at.byte()? {
            END_OF_TEXT => break,
            PRINT => {
                let length = at
                    .rest()
                    .iter()
                    .take_while(|&code| *code != END_OF_TEXT && !FINAL.contains(code))
                    .count();
                for &code in at.take(length)? {
                    let glyph = &*glyphs[usize::from(code)];
                    // Nearly all are one letter, which needs no call to copy.
                    match *glyph.as_bytes() {
                        [letter @ ..0x80] => text.push(letter.into()),
                        _ => text.push_str(glyph),
                    }
                }
                if at.byte()? != END_OF_TEXT {
                    break;
                }
            }
            command if command == PRINT_STRING || PRINT_NUMBER.contains(&command) => {
                let Some((_, placeholder)) = placeholders
                    .next()
                    .filter(|(expected, _)| *expected == command)
                else {
                    return Err(Error::manifest(format!(
                        "`text.dynamic` has nothing for its command ${command:02X}"
                    )));
                };
                text.push_str(placeholder);
                at.take(if command == PRINT_STRING { 2 } else { 3 })?;
            }
            command => {
                return Err(Error::manifest(format!(
                    "${command:02X} is not a known text command"
                )));
            }
        }
    }
    ensure!(
        placeholders.next().is_none(),
        "`text.dynamic` lists more than the text prints"
    );
    Ok(text)
}
