//! Text files as editors save them, and positions in them.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use vxcook_model::{Diagnostic, Place};

/// Decodes UTF-8, or UTF-16 that starts with a byte order mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Diagnostic> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => match std::str::from_utf8(rest) {
            Ok(text) => Ok(Cow::Borrowed(text)),
            Err(error) => {
                let good = String::from_utf8_lossy(&rest[..error.valid_up_to()]);
                Err(not_unicode().at(Lines::new(&good).place(good.len())))
            }
        },
    }
}

/// Decodes UTF-8 or UTF-16 with or without a byte-order mark, or else Latin-1.
/// Every line of the result ends in a plain `\n`.
pub(crate) fn decode_leniently(bytes: &[u8]) -> Cow<'_, str> {
    let lossy = |units: Vec<u16>| Cow::Owned(String::from_utf16_lossy(&units));
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => lossy(units(rest, u16::from_le_bytes)),
        [0xfe, 0xff, rest @ ..] => lossy(units(rest, u16::from_be_bytes)),
        [1..=255, 0, ..] => lossy(units(bytes, u16::from_le_bytes)),
        [0, 1..=255, ..] => lossy(units(bytes, u16::from_be_bytes)),
        _ => {
            let mut bytes = bytes;
            while let Some(rest) = bytes.strip_prefix(b"\xef\xbb\xbf") {
                bytes = rest;
            }
            match std::str::from_utf8(bytes) {
                Ok(text) => Cow::Borrowed(text),
                Err(_) => bytes.iter().copied().map(char::from).collect(),
            }
        }
    };
    if text.contains('\r') {
        Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n"))
    } else {
        text
    }
}

/// Joins letters with their accents, which macOS keeps apart in names and pasted text.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    match text.is_ascii() {
        true => Cow::Borrowed(text),
        false => Cow::Owned(text.nfc().collect()),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, Diagnostic> {
    String::from_utf16(&units(bytes, unit))
        .map(Cow::Owned)
        .map_err(|_| not_unicode())
}

fn units(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Vec<u16> {
    bytes.as_chunks().0.iter().copied().map(unit).collect()
}

fn not_unicode() -> Diagnostic {
    Diagnostic::error("the file is not UTF-8 text").hint("save it with the encoding UTF-8")
}

/// Turns byte offsets into lines and columns.
pub(crate) struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let after_breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        Self {
            text,
            starts: std::iter::once(0).chain(after_breaks).collect(),
        }
    }

    pub fn place(&self, offset: usize) -> Place {
        /// Beyond this a column counts bytes, so that one endless line stays cheap.
        const MAX_COUNTED: usize = 1024;
        let line = self.starts.partition_point(|&start| start <= offset);
        let start = self.starts[line - 1];
        let column = match self.text.get(start..offset) {
            Some(before) if before.len() <= MAX_COUNTED => before.chars().count(),
            _ => offset - start,
        };
        Place::Text(line as u32, column as u32 + 1)
    }
}
