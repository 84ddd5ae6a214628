//! Looks through someone's maps for `init`, and writes down what it guesses.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vxcook_model::Diagnostic;

use super::file::PaintedFile;
use super::rules::{MEANINGS, Meaning, Rules, TiledTable};
use super::{folder, guess};
use crate::Files;
use crate::image::Image;
use crate::report::Report;
use crate::tiled::{ArtTileset, Library, Scene};

/// What a folder of Tiled maps holds.
#[derive(Debug, Default)]
#[doc(hidden)]
#[non_exhaustive]
pub struct TiledSurvey {
    /// The ids of the maps that can be used.
    pub maps: Vec<String>,
    /// Those of them in which nothing says what rises.
    pub flat: Vec<String>,
    /// Each map that cannot, by its path within the folder, and why.
    pub left_out: Vec<(String, Diagnostic)>,
    /// Each key of `[tiled]` that has a guess, with the names and what it does to them.
    pub guesses: Vec<(&'static str, Vec<String>, &'static str)>,
}

/// Surveys a folder of maps, or one map.
///
/// # Errors
/// If it cannot be listed, or holds no map that can be used.
#[doc(hidden)]
pub fn survey_tiled(files: &dyn Files, path: &Path) -> Result<TiledSurvey, Vec<Diagnostic>> {
    let found = folder::find(
        files,
        &TiledTable {
            maps: vec![path.to_owned()],
            ..TiledTable::default()
        },
    );
    if !found.diagnostics.is_empty() {
        return Err(found
            .diagnostics
            .into_iter()
            .map(|error| error.hint("give --tiled a folder of Tiled maps, or one map"))
            .collect());
    }
    let library = Shelf {
        files,
        tilesets: RefCell::default(),
        images: RefCell::default(),
    };
    let (mut survey, mut names) = (
        TiledSurvey::default(),
        BTreeMap::<Meaning, BTreeSet<String>>::new(),
    );
    let relative = |file: &Path| {
        file.strip_prefix(path)
            .unwrap_or(file)
            .to_string_lossy()
            .replace('\\', "/")
    };
    for (id, map) in &found.maps {
        let outcome = Report::run(map, |report| {
            let scene = Scene::read(files, &library, map)?;
            let rules = guess::complete(&Rules::default(), &scene);
            Ok((
                PaintedFile::of(&scene, &rules, &library, report)?.has_clue,
                rules,
            ))
        });
        match (
            outcome.value,
            outcome.diagnostics.into_iter().find(Diagnostic::is_error),
        ) {
            (Some((has_clue, rules)), None) => {
                rules
                    .names
                    .into_iter()
                    .for_each(|(meaning, own)| names.entry(meaning).or_default().extend(own));
                survey.flat.extend((!has_clue).then(|| id.clone()));
                survey.maps.push(id.clone());
            }
            (_, error) => survey
                .left_out
                .extend(error.map(|error| (relative(map), error))),
        }
    }
    if survey.maps.is_empty() {
        let none = Diagnostic::error("there is no Tiled map that can be used").in_file(path);
        let errors = survey.left_out.into_iter().map(|(_, error)| error);
        return Err(errors
            .chain([none.hint("give --tiled an orthogonal .tmx or .tmj map, or a folder of them")])
            .collect());
    }
    for world in &found.worlds {
        survey.left_out.extend(
            crate::tiled::read_world(files, world, &[])
                .err()
                .map(|error| (relative(world), error)),
        );
    }
    let guesses = MEANINGS.into_iter().map(|(meaning, key, effect)| {
        (
            key,
            Vec::from_iter(names.remove(&meaning).unwrap_or_default()),
            effect,
        )
    });
    survey.guesses = guesses.filter(|(_, names, _)| !names.is_empty()).collect();
    Ok(survey)
}

impl TiledSurvey {
    /// The `[tiled]` table, for maps at a path that is quoted already.
    pub fn toml(&self, quoted_path: &str) -> String {
        // JSON's escapes are all TOML's too, and it escapes all that TOML forbids but DEL.
        let quoted = |text: &String| {
            serde_json::json!(text)
                .to_string()
                .replace('\u{7f}', "\\u007f")
        };
        let mut text = format!("[tiled]\nmaps = {quoted_path}\n");
        if !self.left_out.is_empty() {
            text += "skip = [\n";
            for (name, error) in &self.left_out {
                let _ = writeln!(
                    text,
                    "    {}, # {}",
                    quoted(name),
                    error.message.replace(char::is_control, " ")
                );
            }
            text += "]\n";
        }
        text += "\n# These are guesses: correct them. A name is that of a layer, a class, an object, a terrain or a\n";
        text += "# property that is on, or some tiles, as in \"Tileset:30-34\". A key that is left out is guessed anew.\n";
        for (_, key, effect) in MEANINGS {
            let _ = match self.guesses.iter().find(|guess| guess.0 == key) {
                Some((_, names, _)) => writeln!(
                    text,
                    "{key} = [{}] # {effect}",
                    Vec::from_iter(names.iter().map(quoted)).join(", ")
                ),
                None => writeln!(text, "# {key} = [] # {effect}"),
            };
        }
        text + "\n# Shapes by name, in place of a `shape` property in Tiled.\n# [tiled.shapes]\n# tree = [\"Trees\"]\n"
    }
}

/// Reads each tileset and picture once.
struct Shelf<'a> {
    files: &'a dyn Files,
    tilesets: Kept<ArtTileset>,
    images: Kept<Image>,
}

type Kept<T> = RefCell<BTreeMap<PathBuf, Result<Arc<T>, Diagnostic>>>;

impl Library for Shelf<'_> {
    fn tileset(&self, path: &Path) -> Result<Arc<ArtTileset>, Diagnostic> {
        let read = || ArtTileset::read(self.files, path).map(Arc::new);
        self.tilesets
            .borrow_mut()
            .entry(path.to_owned())
            .or_insert_with(read)
            .clone()
    }

    fn image(&self, path: &Path) -> Result<Arc<Image>, Diagnostic> {
        let read = || Image::read(self.files, path).map(Arc::new);
        self.images
            .borrow_mut()
            .entry(path.to_owned())
            .or_insert_with(read)
            .clone()
    }
}
