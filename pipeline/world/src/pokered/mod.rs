//! A pokered or pokeyellow source tree as an overlay.
//!
//! The tree is read the way its build reads it: `maps.asm` and `gfx/tilesets.asm` bind labels to
//! files, whatever those files are called. Nothing is assembled or run.

mod assembly;
mod events;
mod maps;
#[cfg(test)]
mod tests;
mod tilesets;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vxcook_model::{Diagnostic, Origins, World};

use crate::Files;
use assembly::{Source, Statement};

/// Replaces a cartridge's maps and tilesets with those of the tree at `root`.
///
/// Whatever the tree leaves as it was stays shared with `base`, and so does whatever has an error.
pub(crate) fn overlay(
    files: &dyn Files,
    root: &Path,
    base: &World,
) -> (World, Origins, Vec<Diagnostic>) {
    let mut tree = Tree {
        files,
        root,
        base,
        world: base.clone(),
        origins: Origins::default(),
        diagnostics: Vec::new(),
    };
    if let Err(error) = tilesets::read(&mut tree).and_then(|()| maps::read(&mut tree)) {
        tree.diagnostics.push(error);
    }
    // Maps that share a file would each repeat its faults.
    tree.diagnostics.sort();
    tree.diagnostics.dedup();
    (tree.world, tree.origins, tree.diagnostics)
}

struct Tree<'a> {
    files: &'a dyn Files,
    root: &'a Path,
    base: &'a World,
    world: World,
    origins: Origins,
    diagnostics: Vec<Diagnostic>,
}

impl Tree<'_> {
    fn source(&self, path: &str) -> Result<Source, Diagnostic> {
        let path = self.root.join(path);
        let file = crate::files::require(self.files, &path, "this file of the source tree")
            .map_err(|error| {
                error.hint("check that `pokered` names the folder that holds maps.asm")
            })?;
        Ok(Source::new(path, &file.bytes))
    }

    /// The file that an `INCLUDE` or `INCBIN` names.
    fn included(&self, statement: &Statement) -> Result<PathBuf, Diagnostic> {
        statement.path().map(|path| self.root.join(path))
    }

    fn bytes(&self, statement: &Statement) -> Result<(PathBuf, Arc<[u8]>), Diagnostic> {
        let path = self.included(statement)?;
        match self.files.read(&path) {
            Ok(file) => Ok((path, file.bytes)),
            Err(error) => Err(statement
                .error(format!("cannot read {}: {error}", path.display()))
                .hint("create that file, or correct its name")),
        }
    }
}

/// The statement that each label stands on.
struct Labels<'a>(BTreeMap<&'a str, &'a Statement<'a>>);

impl<'a> Labels<'a> {
    fn new(statements: impl IntoIterator<Item = &'a Statement<'a>>) -> Self {
        Self(
            statements
                .into_iter()
                .flat_map(|statement| {
                    statement
                        .labels
                        .iter()
                        .map(move |&label| (label, statement))
                })
                .collect(),
        )
    }

    /// The statement that `user` needs, which belongs in `file`.
    fn find(
        &self,
        label: &str,
        user: &Statement,
        file: &str,
    ) -> Result<&'a Statement<'a>, Diagnostic> {
        self.0.get(label).copied().ok_or_else(|| {
            user.error(format!("there is no label `{label}`"))
                .hint(format!("add it to {file}"))
        })
    }
}

fn shared<T: PartialEq>(value: T, stock: Option<&Arc<T>>) -> Arc<T> {
    stock
        .filter(|stock| ***stock == value)
        .cloned()
        .unwrap_or_else(|| Arc::new(value))
}
