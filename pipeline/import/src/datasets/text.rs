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

/// The last command that the stock game knows. Those that are not named here print nothing.
const LAST_COMMAND: u8 = FAR_TEXT;
/// The commands that take operands and print nothing, with how many bytes those have.
const SILENT: [(u8, usize); 3] = [(0x03, 2), (0x04, 4), (0x0c, 1)];
/// The command that runs the code after it.
pub(crate) const RUN_CODE: u8 = 0x08;

/// Labels may all point at the same long text, so the ROM's size does not bound the total.
const MAX_TOTAL_BYTES: usize = 16 << 20;
const MAX_DEPTH: usize = 4;

/// What stands for a string or number that is printed from memory, given the command and address.
type Placeholder<'a> = &'a mut dyn FnMut(u8, u16) -> Result<Name>;

/// Decodes texts, up to a limit on all of them together.
pub(crate) struct TextReader {
    glyphs: [Name; 256],
    total: usize,
}

#[derive(Default)]
pub(crate) struct Text {
    pub words: String,
    /// The characters as they are stored.
    pub codes: Vec<u8>,
    /// The command that it was cut short at.
    pub unknown_command: Option<u8>,
}

pub(super) fn texts(reader: &Reader) -> Result<String> {
    let mut texts = TextReader::new(reader);
    let entries = &reader.manifest.text;
    let mut words = |label: &Name, at: Cursor| {
        let mut placeholders = entries.dynamic.get(label).into_iter().flatten();
        let text = texts.read(at, &mut |command, _| match placeholders.next() {
            Some((expected, placeholder)) if *expected == command => Ok(placeholder.clone()),
            _ => Err(Error::manifest(format!(
                "`text.dynamic` has nothing for its command ${command:02X}"
            ))),
        })?;
        if let Some(command) = text.unknown_command {
            ensure!(
                reader.is_hack(),
                "${command:02X} is not a known text command"
            );
        }
        ensure!(
            placeholders.next().is_none(),
            "`text.dynamic` lists more than the text prints"
        );
        Ok(text.words)
    };
    let texts = entries.labels.iter().map(|label| {
        let words = words(label, reader.symbol(label)?).map_err(|error| error.within(label))?;
        Ok((label.clone(), words))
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

impl TextReader {
    pub fn new(reader: &Reader) -> Self {
        Self {
            glyphs: dialogue_glyphs(reader),
            total: 0,
        }
    }

    /// Whether the manifest has Latin letters for a code. It has Japanese ones for most unused codes.
    pub fn is_latin(&self, code: u8) -> bool {
        let glyph = &self.glyphs[usize::from(code)];
        glyph.chars().all(|letter| letter < '\u{250}') && !glyph.starts_with("{BYTE")
    }

    pub fn read(&mut self, at: Cursor, placeholder: Placeholder) -> Result<Text> {
        let mut text = Text::default();
        self.commands(at, placeholder, &mut text, 0)?;
        Ok(text)
    }

    /// Runs commands up to their end, and says whether that is the end of the whole text.
    fn commands(
        &mut self,
        mut at: Cursor,
        placeholder: Placeholder,
        text: &mut Text,
        depth: usize,
    ) -> Result<bool> {
        loop {
            self.total += 1;
            ensure!(
                self.total <= MAX_TOTAL_BYTES,
                "there is over {} MiB of text",
                MAX_TOTAL_BYTES >> 20
            );
            match at.byte()? {
                END_OF_TEXT => return Ok(false),
                RUN_CODE => return Ok(true),
                PRINT => {
                    let is_letter = |code: &&u8| **code != END_OF_TEXT && !FINAL.contains(code);
                    let codes = at.take(at.rest().iter().take_while(is_letter).count())?;
                    self.print(codes, text);
                    if at.byte()? != END_OF_TEXT {
                        return Ok(true);
                    }
                }
                command if command == PRINT_STRING || PRINT_NUMBER.contains(&command) => {
                    let placeholder = placeholder(command, at.word()?)?;
                    self.total += placeholder.len();
                    text.words.push_str(&placeholder);
                    at.take(usize::from(command != PRINT_STRING))?;
                }
                FAR_TEXT => {
                    ensure!(depth < MAX_DEPTH, "texts are nested over {MAX_DEPTH} deep");
                    if self.commands(at.far_pointer()?, placeholder, text, depth + 1)? {
                        return Ok(true);
                    }
                }
                command if command <= LAST_COMMAND => {
                    let operands = SILENT.iter().find(|(silent, _)| *silent == command);
                    at.take(operands.map_or(0, |&(_, bytes)| bytes))?;
                }
                command => {
                    text.unknown_command = Some(command);
                    return Ok(true);
                }
            }
        }
    }

    fn print(&mut self, codes: &[u8], text: &mut Text) {
        let before = text.words.len();
        text.words.reserve(codes.len());
        for &code in codes {
            let glyph = &*self.glyphs[usize::from(code)];
            // Nearly all are one letter, which needs no call to copy.
            match *glyph.as_bytes() {
                [letter @ ..0x80] => text.words.push(letter.into()),
                _ => text.words.push_str(glyph),
            }
        }
        text.codes.extend_from_slice(codes);
        self.total += codes.len().max(text.words.len() - before);
    }
}
