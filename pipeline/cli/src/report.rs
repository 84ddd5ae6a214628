//! Diagnostics on the terminal, in the style of rustc.

use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use vxcook_cook::Failure;
use vxcook_model::{Diagnostic, Place};
use vxcook_world::{Disk, Files};

/// A wrong setting can give a finding for every block of a world. `--json` lists them all.
const MOST_SHOWN: usize = 50;

/// Minified files are one long line, which no terminal can quote.
const LONGEST_QUOTE: usize = 400;

/// An error that has been shown already, so only the exit status is left to give.
#[derive(Debug)]
pub struct Reported;

impl std::fmt::Display for Reported {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("see the errors above")
    }
}

impl std::error::Error for Reported {}

/// Shows diagnostics, and fails if any is an error.
pub fn report(diagnostics: &[Diagnostic]) -> Result<(), Reported> {
    report_in(Path::new(""), diagnostics)
}

/// The same, for diagnostics whose relative paths start at a project's folder.
pub fn report_in(project: &Path, diagnostics: &[Diagnostic]) -> Result<(), Reported> {
    for diagnostic in diagnostics.iter().take(MOST_SHOWN) {
        say(format_args!(
            "{}\n",
            render(project, diagnostic, &Renderer::styled())
        ));
    }
    if diagnostics.len() > MOST_SHOWN {
        say(format_args!(
            "... and {} more\n",
            diagnostics.len() - MOST_SHOWN
        ));
    }
    if diagnostics.iter().any(Diagnostic::is_error) {
        Err(Reported)
    } else {
        Ok(())
    }
}

/// Shows why a cook failed.
pub fn failed(project: &Path, failure: &Failure) -> Reported {
    let _ = report_in(project, &failure.diagnostics);
    Reported
}

/// Writes a line to stderr, in colour only on a terminal. A closed stderr stops nothing.
pub fn say(line: std::fmt::Arguments<'_>) {
    use std::io::Write;
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Shows an error that is about no file.
pub fn error(error: &anyhow::Error) {
    let diagnostic = Diagnostic::error(format!("{error:#}"));
    say(format_args!(
        "{}",
        render(Path::new(""), &diagnostic, &Renderer::styled())
    ));
}

/// A path as short as it can be from the current folder, with one kind of separator.
pub fn shown(path: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(here) {
        Ok(inner) if inner.as_os_str().is_empty() => ".".into(),
        inner => inner.unwrap_or(path).components().collect(),
    }
}

/// Where on a map or in a picture a finding is, in words.
pub fn place_in_words(diagnostic: &Diagnostic) -> Option<String> {
    match (diagnostic.place, &diagnostic.map) {
        (Some(Place::Text(..)) | None, None) => None,
        (Some(Place::Text(..)) | None, Some(map)) => Some(format!("on map {map}")),
        (Some(place), None) => Some(format!("at {place}")),
        (Some(place), Some(map)) => Some(format!("at {place} of map {map}")),
    }
}

fn render(project: &Path, diagnostic: &Diagnostic, renderer: &Renderer) -> String {
    let level = if diagnostic.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let mut group = Group::with_title(level.primary_title(&diagnostic.message));
    if let Some(file) = &diagnostic.file {
        let file = project.join(file);
        let name = printable(&shown(&file).to_string_lossy());
        group = match diagnostic.place {
            Some(Place::Text(line, column)) => match quoted_line(&file, line) {
                Some(text) => {
                    let marked = AnnotationKind::Primary.span(token_at(&text, column));
                    group.element(
                        Snippet::source(text)
                            .path(name)
                            .line_start(line as usize)
                            .annotation(marked),
                    )
                }
                None => group.element(
                    Origin::path(name)
                        .line(line as usize)
                        .char_column(column as usize),
                ),
            },
            _ => group.element(Origin::path(name)),
        };
    }
    if let Some(place) = place_in_words(diagnostic) {
        group = group.element(Level::NOTE.message(printable(&place)));
    }
    if let Some(hint) = &diagnostic.hint {
        group = group.element(Level::HELP.message(printable(hint)));
    }
    renderer.render(&[group])
}

/// Text from a user's file must not be able to steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() && character != '\n',
        "\u{fffd}",
    )
}

fn quoted_line(file: &Path, line: u32) -> Option<String> {
    let bytes = Disk.read(file).ok()?.bytes;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let quoted = text.lines().nth((line as usize).checked_sub(1)?)?;
    (quoted.len() <= LONGEST_QUOTE).then(|| quoted.to_owned())
}

/// The bytes of the word, number or string that starts at a column.
fn token_at(line: &str, column: u32) -> std::ops::Range<usize> {
    let start = line
        .char_indices()
        .nth((column as usize).saturating_sub(1))
        .map_or(line.len(), |(at, _)| at);
    let rest = &line[start..];
    let len = match rest.strip_prefix('"') {
        Some(string) => string.find('"').map_or(1, |end| end + 2),
        None => rest
            .find(|next: char| !(next.is_alphanumeric() || "_-$.".contains(next)))
            .unwrap_or(rest.len()),
    };
    start..start + len.max(rest.chars().next().map_or(0, char::len_utf8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finding_in_text_quotes_its_line() {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(
            dir.path().join("p.json"),
            "\u{feff}{\r\n \"é\": 1, \"wal\": [1]\r\n}",
        )
        .unwrap();
        let finding = Diagnostic::error("unknown class")
            .in_file("p.json")
            .at(Place::Text(2, 10))
            .hint("did you mean `wall`?");
        let text = render(dir.path(), &finding, &Renderer::plain());
        assert!(text.contains("p.json:2:10\n"), "{text}");
        assert!(
            text.contains("2 |  \"é\": 1, \"wal\": [1]\n  |          ^^^^^\n"),
            "{text}"
        );
        assert!(text.ends_with("= help: did you mean `wall`?"), "{text}");
    }

    #[test]
    fn users_text_cannot_steer_the_terminal() {
        let evil = "\u{1b}[2J";
        let finding = Diagnostic::error(evil)
            .in_file(evil)
            .on_map(evil)
            .at(Place::Cell(1, 2))
            .hint(evil);
        let text = render(Path::new(""), &finding, &Renderer::plain());
        assert!(
            !text.contains('\u{1b}') && text.contains("at cell 1,2 of map"),
            "{text:?}"
        );
    }
}
