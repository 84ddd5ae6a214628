//! The functions of RGBDS, the withdrawn ones included.

use std::f64::consts::TAU;
use std::sync::Arc;

use super::expansion::{format_number, format_text};
use super::expression::Operand;
use super::limits::MAX_LINE_BYTES;
use super::problem::{Problem, Result, Weight, shortened};
use super::state::Assembler;
use super::symbols::Value;

/// What a function of strings gives.
enum Answer {
    Number(i32),
    Text(String),
}

impl Assembler<'_> {
    /// Calls a function by its name in upper case. There is at least one argument.
    pub fn function(&mut self, name: &str, arguments: &[Operand]) -> Result<Operand> {
        if let Some(number) = self.fixed_point(name, arguments)? {
            return Ok(number.into());
        }
        let first = self.term(&arguments[0]);
        let value = match (name, first.value) {
            ("BANK", Value::Address(label, _)) => Value::Bank(Some(label)),
            ("BANK", _) => Value::Bank(None),
            ("SIZEOF" | "STARTOF", _) => Value::Unknown(None),
            ("ISCONST", value) => Value::Number(matches!(value, Value::Number(_)).into()),
            ("HIGH", Value::Number(number)) => Value::Number(number >> 8 & 0xff),
            ("LOW", Value::Number(number)) => Value::Number(number & 0xff),
            ("BITWIDTH", Value::Number(number)) => {
                Value::Number(32 - number.leading_zeros() as i32)
            }
            ("TZCOUNT", Value::Number(number)) => Value::Number(number.trailing_zeros() as i32),
            ("HIGH" | "LOW" | "BITWIDTH" | "TZCOUNT", _) => self.unknown_value(&[first]),
            ("READFILE", _) => {
                let problem = Problem::new("`READFILE` is not read", "use `INCLUDE` or `INCBIN`");
                return Err(problem.weighing(Weight::Quiet));
            }
            ("REVCHAR", _) => {
                let codes: Vec<_> = arguments
                    .iter()
                    .map(|code| self.number(code))
                    .collect::<Result<_>>()?;
                self.charge(self.program.charmaps[self.charmap].size())?;
                let text = self.program.charmaps[self.charmap].text_of(&codes);
                return self.new_string(text.unwrap_or_default());
            }
            _ => return self.string_function(name, arguments),
        };
        Ok(Operand::Term(value.into()))
    }

    /// Angles count turns. A last argument may give the precision.
    fn fixed_point(&self, name: &str, arguments: &[Operand]) -> Result<Option<i32>> {
        let (count, function): (usize, fn(f64, f64) -> f64) = match name {
            "MUL" => (2, |a, b| a * b),
            "DIV" => (2, |a, b| a / b),
            "FMOD" => (2, libm::fmod),
            "POW" => (2, libm::pow),
            "LOG" => (2, |a, b| libm::log(a) / libm::log(b)),
            "ATAN2" => (2, |a, b| libm::atan2(a, b) / TAU),
            "ROUND" => (1, |a, _| a.round()),
            "CEIL" => (1, |a, _| a.ceil()),
            "FLOOR" => (1, |a, _| a.floor()),
            "SIN" => (1, |a, _| libm::sin(a * TAU)),
            "COS" => (1, |a, _| libm::cos(a * TAU)),
            "TAN" => (1, |a, _| libm::tan(a * TAU)),
            "ASIN" => (1, |a, _| libm::asin(a) / TAU),
            "ACOS" => (1, |a, _| libm::acos(a) / TAU),
            "ATAN" => (1, |a, _| libm::atan(a) / TAU),
            _ => return Ok(None),
        };
        let numbers: Vec<_> = arguments
            .iter()
            .map(|number| self.number(number))
            .collect::<Result<_>>()?;
        let bits = numbers
            .get(count)
            .copied()
            .unwrap_or(self.options.precision.into());
        let one = f64::from(1u32 << bits.clamp(1, 31));
        let last = numbers.get(count - 1).ok_or_else(|| too_few(name))?;
        let result = function(f64::from(numbers[0]) / one, f64::from(*last) / one);
        Ok(Some((result * one).round() as i32))
    }

    fn string_function(&mut self, name: &str, arguments: &[Operand]) -> Result<Operand> {
        use Answer::{Number, Text};
        let argument = |index: usize| arguments.get(index).ok_or_else(|| too_few(name));
        let string = |index: usize| self.string(argument(index)?);
        let number = |index: usize| self.number(argument(index)?);
        let optional = |index: usize| {
            arguments
                .get(index)
                .map(|number| self.number(number))
                .transpose()
        };
        let charmap = &self.program.charmaps[self.charmap];
        let unknown = || {
            Problem::new(
                format!("unknown function `{}`", shortened(name)),
                "correct its name, or add the operator that is missing before `(`",
            )
        };
        let text = match string(0) {
            Err(_)
                if !["STR", "CHAR", "INCHAR", "BYTE"]
                    .iter()
                    .any(|start| name.starts_with(start)) =>
            {
                return Err(unknown());
            }
            text => text?,
        };
        // Old functions count from 1, and new ones from 0. Both count back from the end.
        let index = |typed: i32, first: i32, len: usize| match typed {
            ..0 => len.saturating_sub(typed.unsigned_abs() as usize),
            _ => (typed - first).max(0) as usize,
        };
        let letters = || text.chars().count();
        let found = |at: Option<usize>| at.map_or(-1, |at| text[..at].chars().count() as i32);
        let characters = || charmap.split(&text);
        let answer = match name {
            "STRLEN" => Number(letters() as i32),
            "BYTELEN" => Number(text.len() as i32),
            "CHARLEN" => Number(characters().count() as i32),
            "CHARSIZE" => Number(charmap.codes(&text).count() as i32),
            "STRCMP" => Number(text.cmp(&string(1)?) as i32),
            "CHARCMP" => Number(charmap.codes(&text).cmp(charmap.codes(&string(1)?)) as i32),
            "STRFIND" => Number(found(text.find(&*string(1)?))),
            "STRRFIND" => Number(found(text.rfind(&*string(1)?))),
            "STRIN" => Number(found(text.find(&*string(1)?)) + 1),
            "STRRIN" => Number(found(text.rfind(&*string(1)?)) + 1),
            "INCHARMAP" => Number(
                (characters()
                    .next()
                    .is_some_and(|(first, codes)| first.len() == text.len() && !codes.is_empty()))
                .into(),
            ),
            "STRBYTE" => Number(
                text.as_bytes()
                    .get(index(number(1)?, 0, text.len()))
                    .map_or(0, |&byte| byte.into()),
            ),
            "CHARVAL" => {
                let at = index(optional(1)?.unwrap_or(0), 0, charmap.codes(&text).count());
                Number(charmap.codes(&text).nth(at).unwrap_or(0))
            }
            "STRUPR" => Text(text.to_ascii_uppercase()),
            "STRLWR" => Text(text.to_ascii_lowercase()),
            "STRCAT" => Text(joined((0..arguments.len()).map(string))?),
            "STRRPL" => match (string(1)?, string(2)?) {
                (old, _) if old.is_empty() => Text(text.to_string()),
                (old, new) => {
                    let parts = text
                        .split(&*old)
                        .flat_map(|part| [Arc::clone(&new), part.into()]);
                    Text(joined(parts.skip(1).map(Ok))?)
                }
            },
            "STRSUB" => {
                let len = optional(2)?.map_or(usize::MAX, |len| len.max(0) as usize);
                Text(
                    text.chars()
                        .skip(index(number(1)?, 1, letters()))
                        .take(len)
                        .collect(),
                )
            }
            "STRSLICE" => {
                let end = optional(2)?.map_or(usize::MAX, |end| index(end, 0, letters()));
                Text(
                    text.chars()
                        .take(end)
                        .skip(index(number(1)?, 0, letters()))
                        .collect(),
                )
            }
            "STRCHAR" | "CHARSUB" => {
                let at = index(number(1)?, (name == "CHARSUB").into(), characters().count());
                Text(
                    characters()
                        .nth(at)
                        .map_or("", |(character, _)| character)
                        .into(),
                )
            }
            "STRFMT" => Text(self.formatted(&text, &arguments[1..])?),
            _ => return Err(unknown()),
        };
        match answer {
            Number(number) => Ok(number.into()),
            Text(text) => self.new_string(text),
        }
    }

    fn formatted(&self, mut format: &str, arguments: &[Operand]) -> Result<String> {
        let mut arguments = arguments.iter();
        let mut parts: Vec<Result<Arc<str>>> = Vec::new();
        while let Some((plain, rest)) = format.split_once('%') {
            let len = rest.find(|letter: char| {
                letter == '%' || letter.is_ascii_alphabetic() && letter != 'q'
            });
            let (spec, rest) =
                rest.split_at(len.ok_or_else(|| Problem::expected("a format", rest))? + 1);
            let part = match spec {
                "%" => "%".to_owned(),
                _ => match arguments.next().ok_or_else(|| too_few("STRFMT"))? {
                    Operand::Text(text) => format_text(spec, text)?,
                    number => format_number(spec, self.number(number)?, self.options.precision)?,
                },
            };
            parts.extend([Ok(plain.into()), Ok(part.into())]);
            format = rest;
        }
        joined(parts.into_iter().chain([Ok(format.into())]))
    }
}

fn joined(parts: impl Iterator<Item = Result<Arc<str>>>) -> Result<String> {
    let mut whole = String::new();
    for part in parts {
        whole.push_str(&part?);
        if whole.len() > MAX_LINE_BYTES {
            return Err(Problem::too_long());
        }
    }
    Ok(whole)
}

fn too_few(function: &str) -> Problem {
    Problem::new(
        format!("`{function}` has too few arguments"),
        "see rgbasm(5) for what it takes",
    )
}
