//! Plain text, laid out for the text box.

use std::collections::BTreeMap;

use vxcook_model::Map;

/// Characters in a line of the text box.
const COLUMNS: usize = 18;
/// Moves to the second line.
const NEXT_LINE: char = '\n';
/// Waits, then scrolls up by a line.
const SCROLL: char = '\u{b}';
/// Waits, then clears the box.
const NEW_PAGE: char = '\u{c}';

/// Whether an event's text names an entry of the text tables, and is not the words themselves.
pub(crate) fn is_constant(text: &str) -> bool {
    text.starts_with("TEXT_")
        && text
            .chars()
            .all(|letter| letter == '_' || letter.is_alphanumeric())
}

/// Gives each plain text on `map` a constant, and returns the laid-out words by constant.
pub(crate) fn lift(map: &mut Map) -> BTreeMap<String, String> {
    let signs = map
        .signs
        .iter_mut()
        .zip(1..)
        .map(|(sign, number)| (&mut sign.text, "SIGN", number));
    let objects = map
        .objects
        .iter_mut()
        .map(|object| (&mut object.text, "OBJECT", object.index));
    let mut texts = BTreeMap::new();
    for (text, kind, number) in signs.chain(objects) {
        let typed = text.trim().to_owned();
        if typed.is_empty() || is_constant(&typed) {
            *text = typed;
        } else {
            *text = format!("TEXT_{}_{kind}_{number}", map.id);
            texts.insert(text.clone(), lay_out(&typed));
        }
    }
    texts
}

/// Wraps words to the box. A line break starts a line, and a blank line a page.
pub(super) fn lay_out(typed: &str) -> String {
    let typed = crate::text::composed(typed.trim())
        .replace("\r\n", "\n")
        .replace(NEW_PAGE, "\n\n");
    let mut text = String::new();
    let mut lines_on_page = 0;
    for paragraph in typed.split([NEXT_LINE, SCROLL]) {
        let lines = wrap(paragraph);
        if lines.is_empty() {
            lines_on_page = 0;
        }
        for line in lines {
            match lines_on_page {
                0 if text.is_empty() => {}
                0 => text.push(NEW_PAGE),
                1 => text.push(NEXT_LINE),
                _ => text.push(SCROLL),
            }
            text.push_str(&line);
            lines_on_page += 1;
        }
    }
    text
}

fn wrap(paragraph: &str) -> Vec<String> {
    let mut lines: Vec<Vec<char>> = Vec::new();
    for word in paragraph.split_whitespace() {
        for piece in word.chars().collect::<Vec<_>>().chunks(COLUMNS) {
            match lines.last_mut() {
                Some(line) if line.len() + 1 + piece.len() <= COLUMNS => {
                    line.push(' ');
                    line.extend(piece);
                }
                _ => lines.push(piece.to_vec()),
            }
        }
    }
    lines.into_iter().map(String::from_iter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_wrap_scroll_and_turn_the_page() {
        let typed = "The tide is out until noon, so mind the rocks.\r\n\r\nBye!";
        assert_eq!(
            lay_out(typed),
            "The tide is out\nuntil noon, so\u{b}mind the rocks.\u{c}Bye!"
        );
    }

    #[test]
    fn a_word_longer_than_the_box_is_split() {
        assert_eq!(lay_out(&"é".repeat(20)), format!("{}\néé", "é".repeat(18)));
    }
}
