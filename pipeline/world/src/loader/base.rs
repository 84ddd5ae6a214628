//! What a project's own files are laid over: a cartridge, and a source tree over that.

use std::path::Path;

use vxcook_model::{Diagnostic, Origins, World};

use super::inputs::Db;
use super::inventory::sources;
use crate::cartridge::{self, Cartridge, Input, Inputs};
use crate::report::{Outcome, Report};
use crate::{CartridgePaths, File, Files, files, pokered};

/// A cartridge, and the file to name for each of its parts.
pub(super) struct Imported {
    pub cartridge: Cartridge,
    pub origins: Origins,
}

/// The world under the project's own files, unless there is none or it cannot be read.
pub(super) fn base(db: &dyn Db) -> Option<(&World, &Origins)> {
    match source_tree(db) {
        Some(tree) => tree.value.as_ref().map(|(world, origins)| (world, origins)),
        None => imported(db).map(|imported| (&imported.cartridge.world, &imported.origins)),
    }
}

pub(super) fn imported(db: &dyn Db) -> Option<&Imported> {
    cartridge_file(db).as_ref()?.value.as_ref()
}

pub(super) fn diagnostics(db: &dyn Db) -> impl Iterator<Item = &Diagnostic> {
    let of_cartridge = cartridge_file(db).iter().flat_map(|it| &it.diagnostics);
    of_cartridge.chain(source_tree(db).iter().flat_map(|it| &it.diagnostics))
}

#[salsa::tracked(no_eq)]
fn cartridge_file(db: &dyn Db) -> Option<Outcome<Imported>> {
    let paths = sources(db).cartridge.as_ref()?;
    Some(Report::run(&paths.rom, |_| import(paths, db.inputs())))
}

#[salsa::tracked(no_eq)]
fn source_tree(db: &dyn Db) -> Option<Outcome<(World, Origins)>> {
    let (root, imported) = (sources(db).pokered.as_ref()?, imported(db)?);
    let (world, origins, diagnostics) =
        pokered::overlay(db.inputs(), root, &imported.cartridge.world);
    let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
    Some(Outcome {
        value: is_sound.then(|| (world, ahead_of(origins, &imported.origins))),
        diagnostics,
    })
}

fn import(paths: &CartridgePaths, files: &dyn Files) -> Result<Imported, Diagnostic> {
    fn input<'a>((path, file): &'a (&Path, File)) -> Input<'a> {
        Input {
            path,
            bytes: &file.bytes,
        }
    }
    fn open<'a>(
        files: &dyn Files,
        path: &'a Path,
        what: &str,
    ) -> Result<(&'a Path, File), Diagnostic> {
        let hint = "correct its path under [cartridge] in vxcook.toml, or the VOXELMON_ variable that gives it";
        Ok((
            path,
            files::require(files, path, what).map_err(|error| error.hint(hint))?,
        ))
    }
    let rom = open(files, &paths.rom, "the ROM")?;
    let patches: Vec<_> = paths
        .patches
        .iter()
        .map(|path| open(files, path, "the patch"))
        .collect::<Result<_, _>>()?;
    let patches: Vec<Input<'_>> = patches.iter().map(input).collect();
    let symbols = paths
        .symbols
        .as_ref()
        .map(|path| open(files, path, "the symbol file"))
        .transpose()?;
    let manifest = cartridge::find_manifest(files, input(&rom), &patches, &paths.manifest)?;
    let manifest = open(files, &manifest, "the manifest")?;
    let inputs = Inputs {
        rom: input(&rom),
        patches: &patches,
        manifest: input(&manifest),
        symbols: symbols.as_ref().map(input),
    };
    let cartridge = cartridge::read(&inputs)?;
    let from = vec![paths.patches.last().unwrap_or(&paths.rom).clone()];
    let world = &cartridge.world;
    let origins = Origins {
        maps: world
            .maps
            .keys()
            .map(|id| (id.clone(), from.clone()))
            .collect(),
        tilesets: world
            .tilesets
            .keys()
            .map(|id| (id.clone(), from.clone()))
            .collect(),
        shapes: [].into(),
        art: from.clone(),
        colors: from.clone(),
        sound: from.clone(),
        game: from,
    };
    Ok(Imported { cartridge, origins })
}

/// A source tree's origins, and the cartridge's for whatever the tree does not define.
fn ahead_of(tree: Origins, cartridge: &Origins) -> Origins {
    let mut origins = cartridge.clone();
    origins.maps.extend(tree.maps);
    origins.tilesets.extend(tree.tilesets);
    origins.art.extend(tree.art);
    origins.colors.extend(tree.colors);
    origins.game.extend(tree.game);
    origins
}
