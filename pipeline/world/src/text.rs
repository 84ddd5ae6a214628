//! Text files as editors save them.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Decodes UTF-8, or UTF-16 that starts with a byte-order mark. A stray byte becomes U+FFFD, and
/// every line ends in a plain `\n`.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    match text.contains('\r') {
        true => Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")),
        false => text,
    }
}

/// Joins letters with their accents, which macOS keeps apart in names and pasted text.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    match text.is_ascii() {
        true => Cow::Borrowed(text),
        false => Cow::Owned(text.nfc().collect()),
    }
}
