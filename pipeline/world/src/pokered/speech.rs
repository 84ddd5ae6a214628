//! What the game prints for the label of a text.

use std::collections::BTreeMap;

use vxcook_model::Diagnostic;

use crate::assembly::{Cursor, Datum, Kind, Name, Program, Value};

/// The command that prints the characters after it.
const PRINT: u8 = 0x00;
const PRINT_STRING: u8 = 0x01;
const PRINT_NUMBER: [u8; 2] = [0x02, 0x09];
/// The command that goes on at a label in another bank.
const FAR: u8 = 0x17;
/// It ends a string, and where a command is due it ends the text.
const END: u8 = 0x50;
/// Characters that end the whole text: done, prompt, and the end of a dex entry.
const FINAL: [u8; 3] = [0x57, 0x58, 0x5f];
/// Codes below this are not drawn, but tell the printer what to do.
const FIRST_GLYPH: u8 = 0x60;
/// Commands from here up stand for a whole counter, such as a shop's.
const FIRST_COUNTER: u8 = 0xf0;
const SHOP: u8 = 0xfe;
/// How many texts, scripts and trainers may lead to one another.
const MAX_DEPTH: u32 = 4;
/// How many items are looked at for one text.
const MAX_STEPS: u32 = 5000;

/// What a label says.
#[derive(Default)]
pub(super) struct Speech<'a> {
    /// The label that the words stand under, and the words.
    pub words: Option<(Name, String)>,
    /// Whether code decides. The words are then the first that the code mentions.
    pub is_script: bool,
    /// The other words that the code mentions.
    pub alternatives: Vec<String>,
    /// The command of the counter that it is.
    pub counter: Option<u8>,
    /// What it sells.
    pub wares: Vec<&'a str>,
}

pub(super) struct Printer<'a> {
    program: &'a Program,
    /// The cartridge's text for each glyph.
    glyphs: BTreeMap<u8, &'a str>,
    /// The characters that were printed, with their codes.
    pub characters: BTreeMap<&'a str, u8>,
    steps: u32,
}

impl<'a> Printer<'a> {
    pub fn new(program: &'a Program, charmap: &'a [(String, u8)]) -> Self {
        Self {
            program,
            glyphs: charmap
                .iter()
                .rev()
                .map(|(text, code)| (*code, &**text))
                .collect(),
            characters: BTreeMap::new(),
            steps: 0,
        }
    }

    pub fn speech(&mut self, label: Name) -> Result<Speech<'a>, Diagnostic> {
        self.steps = 0;
        self.follow(label, 0)
    }

    fn next(&mut self, place: &mut Cursor<'a>) -> Result<Option<&'a Kind>, Diagnostic> {
        self.steps += 1;
        match place.item().filter(|_| self.steps < MAX_STEPS) {
            Some(Kind::Fault(fault)) => Err(self.program.fault(*fault)),
            kind => Ok(kind),
        }
    }

    fn follow(&mut self, label: Name, depth: u32) -> Result<Speech<'a>, Diagnostic> {
        let mut speech = Speech::default();
        let Some(mut place) = self.program.after(label).filter(|_| depth <= MAX_DEPTH) else {
            return Ok(speech);
        };
        let (mut words, mut is_printing) = (String::new(), false);
        'text: while let Some(kind) = self.next(&mut place)? {
            match *kind {
                Kind::Text(ref text, charmap) => {
                    for (character, code) in self.program.characters(text, charmap) {
                        if !self.print(Some(character), code, &mut words, &mut is_printing) {
                            break 'text;
                        }
                    }
                }
                Kind::Datum(Datum {
                    value: Value::Number(code),
                    width: 1,
                    ..
                }) if is_printing || code as u8 == END => {
                    if !self.print(None, Some(code as u8), &mut words, &mut is_printing) {
                        break;
                    }
                }
                Kind::Datum(Datum {
                    value: Value::Number(command),
                    width: 1,
                    name,
                }) => {
                    let (command, name) = (
                        command as u8,
                        name.map_or("", |name| self.program.text(name)),
                    );
                    is_printing = command == PRINT;
                    let operands = if is_printing {
                        Vec::new()
                    } else {
                        operands(&mut place)
                    };
                    let target = operands.iter().find(|operand| operand.width == 2);
                    match target.map(|target| (target.value, target.name)) {
                        _ if command >= FIRST_COUNTER && target.is_none() => {
                            speech.counter = Some(command);
                            let wares = operands
                                .iter()
                                .filter_map(|ware| ware.name)
                                .filter(|_| command == SHOP);
                            speech.wares = wares.map(|ware| self.program.text(ware)).collect();
                            break;
                        }
                        Some((Value::Address(next, 0), _)) if self.program.is_defined(next) => {
                            let next = match command {
                                FIRST_COUNTER.. => self.challenge(next, depth)?,
                                _ => self.follow(next, depth + 1)?,
                            };
                            if words.is_empty() {
                                return Ok(next);
                            }
                            words += next.words.as_ref().map_or("", |(_, more)| more);
                            if name.ends_with("_END") || name.ends_with("JUMP") {
                                break;
                            }
                        }
                        Some((Value::Address(lost, _), _))
                            if name.contains("FAR") || name.is_empty() && command == FAR =>
                        {
                            return Err(self.program.unknown(place.at, "label", lost));
                        }
                        Some((value, written)) => {
                            let source = match value {
                                Value::Address(label, _) => Some(label),
                                _ => written,
                            };
                            let kind = if PRINT_NUMBER.contains(&command) {
                                "NUM"
                            } else {
                                "RAM"
                            };
                            if command == PRINT_STRING || kind == "NUM" || name.contains("RAM") {
                                words += &format!(
                                    "{{{kind}:{}}}",
                                    source.map_or("", |name| self.program.text(name))
                                );
                            }
                        }
                        None => {}
                    }
                }
                Kind::Instruction(_) if words.is_empty() => return self.script(label, depth),
                _ => break,
            }
        }
        speech.words = (!words.is_empty()).then_some((label, words));
        Ok(speech)
    }

    /// Prints one character, and says whether the text goes on.
    fn print(
        &mut self,
        written: Option<&'a str>,
        code: Option<u8>,
        words: &mut String,
        is_printing: &mut bool,
    ) -> bool {
        let name = written.and_then(|text| text.strip_prefix('<')?.strip_suffix('>'));
        let plain = written.filter(|text| name.is_none() && *text != "@");
        let was_printing = std::mem::replace(is_printing, code != Some(END));
        match (code, plain) {
            (Some(END), _) => return was_printing,
            (Some(code), None) if FINAL.contains(&code) => return false,
            (Some(code @ FIRST_GLYPH..), Some(text)) => {
                self.characters.insert(text, code);
                words.push_str(text);
            }
            // A hack saves room by giving common words a code each.
            (_, Some(text)) => words.push_str(&text.replace('#', "POKé")),
            (code, None) => match (code.and_then(|code| control(code, name)), code) {
                (Some(text), _) => words.push_str(text),
                (None, Some(code @ FIRST_GLYPH..)) => {
                    let glyph = self
                        .glyphs
                        .get(&code)
                        .copied()
                        .or(written)
                        .unwrap_or_default();
                    words.extend(glyph.chars().map(|letter| match letter {
                        '<' => '{',
                        '>' => '}',
                        _ => letter,
                    }));
                }
                _ => words.push_str(name.unwrap_or_default()),
            },
        }
        true
    }

    /// The words that the code after a label mentions.
    fn script(&mut self, label: Name, depth: u32) -> Result<Speech<'a>, Diagnostic> {
        let mut found = Vec::new();
        let mut place = self.program.after(label).map(Cursor::own);
        let end = place.map_or(0, |place| place.rest().len() - place.bounded().rest().len());
        while let Some(place) = place.as_mut().filter(|place| place.rest().len() > end) {
            self.steps += 1;
            match place.item().filter(|_| self.steps < MAX_STEPS) {
                Some(&Kind::Instruction(Some(mention))) => {
                    found.extend(self.mentioned(mention, place, depth)?)
                }
                Some(_) => {}
                None => break,
            }
        }
        let mut found = found.into_iter();
        Ok(Speech {
            words: found.next(),
            alternatives: found.map(|(_, words)| words).collect(),
            is_script: true,
            ..Speech::default()
        })
    }

    /// The words under a label that some code mentions, if it is that of a text or a trainer.
    fn mentioned(
        &mut self,
        label: Name,
        user: &Cursor,
        depth: u32,
    ) -> Result<Option<(Name, String)>, Diagnostic> {
        let Some(mut place) = self.program.after(label) else {
            return Ok(None);
        };
        let is_near = place.at.file == user.at.file;
        let Some(&Kind::Datum(first)) = place.item() else {
            // Code that is shared by a map's characters, and not one of the game's routines.
            let is_shared = is_near && !self.program.is_local(label) && depth < MAX_DEPTH;
            return Ok(if is_shared {
                self.script(label, depth + 1)?.words
            } else {
                None
            });
        };
        let operands = operands(&mut place);
        let is_text = first.value == Value::Number(PRINT.into())
            && matches!(place.item(), Some(Kind::Text(..)));
        Ok(
            match operands.iter().filter(|operand| operand.width == 2).count() {
                3.. => self.challenge(label, depth)?.words,
                count if is_text || count == 1 && operands.len() == 1 && first.width == 1 => {
                    self.follow(label, depth + 1)?.words
                }
                // Old trees write a trainer's header over several lines.
                _ if self.program.text(label).contains("TrainerHeader") => {
                    self.challenge(label, depth)?.words
                }
                _ => None,
            },
        )
    }

    /// What a trainer says before the battle, which is the first text in their header.
    fn challenge(&mut self, header: Name, depth: u32) -> Result<Speech<'a>, Diagnostic> {
        const HEADER_DATA: usize = 8;
        let mut place = self.program.after(header);
        let data = std::iter::from_fn(|| place.as_mut()?.next_datum().ok()?);
        let first = data.take(HEADER_DATA).find_map(|datum| match datum.value {
            Value::Address(text, 0) if self.program.is_defined(text) => Some(text),
            _ => None,
        });
        Ok(Speech {
            is_script: true,
            ..first.map_or(Ok(Speech::default()), |text| self.follow(text, depth + 1))?
        })
    }
}

/// The rest of the data on the line that was read last.
fn operands(place: &mut Cursor) -> Vec<Datum> {
    const MAX_OPERANDS: usize = 256;
    let line = place.at;
    let data = std::iter::from_fn(|| {
        let mut ahead = *place;
        let datum = ahead.next_datum().ok()?.filter(|_| ahead.at == line)?;
        *place = ahead;
        Some(datum)
    });
    data.take(MAX_OPERANDS).collect()
}

/// What a control character comes to in the guest's text. Its name outranks its code, which a hack
/// may have given to something else.
fn control(code: u8, name: Option<&str>) -> Option<&'static str> {
    const CONTROLS: [(u8, &str, &str); 20] = [
        (0x00, "NULL", ""),
        (0x49, "PAGE", "\x0c"),
        (0x4a, "PKMN", "POKéMON"),
        (0x4b, "_CONT", "{_CONT}"),
        (0x4c, "SCROLL", "{SCROLL}"),
        (0x4e, "NEXT", "\n"),
        (0x4f, "LINE", "\n"),
        (0x51, "PARA", "\x0c"),
        (0x52, "PLAYER", "{PLAYER}"),
        (0x53, "RIVAL", "{RIVAL}"),
        (0x54, "#", "POKé"),
        (0x55, "CONT", "\x0b"),
        (0x56, "……", "……"),
        (0x59, "TARGET", "{TARGET}"),
        (0x5a, "USER", "{USER}"),
        (0x5b, "PC", "PC"),
        (0x5c, "TM", "TM"),
        (0x5d, "TRAINER", "TRAINER"),
        (0x5e, "ROCKET", "ROCKET"),
        (0x6d, "COLON", "{COLON}"),
    ];
    let known = CONTROLS
        .iter()
        .find(|known| name.map_or(known.0 == code, |name| known.1 == name));
    known.map(|known| known.2)
}
