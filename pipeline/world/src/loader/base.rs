//! What a project's own files are laid over: a cartridge, and a source tree over that.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vxcook_model::{Diagnostic, Origins, Severity, World};

use super::draft::Draft;
use super::inputs::Db;
use super::inventory::sources;
use crate::assembly::Program;
use crate::cartridge::{self, Cartridge, Input, Inputs};
use crate::lineage::Lineage;
use crate::pokered::Overlay;
use crate::report::{Outcome, Report};
use crate::{CartridgePaths, File, Files, files, pokered};

/// A cartridge, and the file to name for each of its parts.
pub(super) struct Imported {
    pub cartridge: Cartridge,
    pub origins: Origins,
    /// The manifest as it was named, which may be a folder, and its file.
    pub manifest_search: [PathBuf; 2],
}

/// The world under the project's own files, unless there is none or it cannot be read.
pub(super) fn base(db: &dyn Db) -> Option<(&World, &Origins)> {
    match source_tree(db) {
        Some(tree) => (tree.as_ref().ok()).map(|tree| (&tree.world, &tree.origins)),
        None => imported(db).map(|imported| (&imported.cartridge.world, &imported.origins)),
    }
}

pub(super) fn imported(db: &dyn Db) -> Option<&Imported> {
    cartridge_file(db).as_ref()?.value.as_ref()
}

pub(super) fn diagnostics(db: &dyn Db) -> impl Iterator<Item = &Diagnostic> {
    let of_cartridge = cartridge_file(db).iter().flat_map(|it| &it.diagnostics);
    let refusal = source_tree(db).iter().filter_map(|it| it.as_ref().err());
    of_cartridge
        .chain(refusal)
        .chain(tree(db).into_iter().flat_map(|it| &it.warnings))
}

pub(super) fn tree(db: &dyn Db) -> Option<&Overlay> {
    source_tree(db).as_ref()?.as_ref().ok()
}

/// Adds what a hack's tilesets inherit, and the errors of the maps that its tree leaves out.
pub(super) fn apply(draft: &mut Draft, db: &dyn Db) {
    for (id, lineage) in lineages(db).iter().filter(|(id, _)| is_new(db, id)) {
        let mut maps = draft.world.maps.values();
        let is_connected = maps.any(|map| map.tileset == *id && !map.connections.is_empty());
        if let Some(tileset) = draft.world.tilesets.get_mut(id).map(Arc::make_mut) {
            lineage.mark(tileset);
            tileset.outdoor |= is_connected;
        }
    }
    let Some(tree) = tree(db) else { return };
    draft.broken_maps.extend(tree.broken.keys().cloned());
    let errors: BTreeSet<_> = tree.broken.values().collect();
    draft.diagnostics.extend(errors.into_iter().cloned());
}

/// Makes a warning of each error that only keeps maps of a tree out which are not `chosen`.
pub(super) fn excuse_others(db: &dyn Db, chosen: &[String], diagnostics: &mut [Diagnostic]) {
    let Some(broken) = tree(db).map(|tree| &tree.broken) else {
        return;
    };
    let is_chosen = |id: &str| chosen.iter().any(|name| name.eq_ignore_ascii_case(id));
    for diagnostic in diagnostics.iter_mut().filter(|it| it.is_error()) {
        let mut maps = broken
            .iter()
            .filter(|(_, error)| *error == diagnostic)
            .peekable();
        if maps.peek().is_some() && !maps.any(|(id, _)| is_chosen(id)) {
            diagnostic.severity = Severity::Warning;
        }
    }
}

/// Whether a hack has added the tileset.
fn is_new(db: &dyn Db, id: &str) -> bool {
    imported(db).is_some_and(|Imported { cartridge, .. }| {
        let is_in_image = (cartridge.hack.iter()).any(|hack| hack.new_tilesets.contains(id));
        is_in_image || !cartridge.world.tilesets.contains_key(id)
    })
}

/// By id, each tileset of the base that the profile and the colour pack were not made for.
#[salsa::tracked]
pub(super) fn lineages(db: &dyn Db) -> BTreeMap<String, Lineage> {
    let Some(stock) = imported(db).map(|imported| &imported.cartridge.world) else {
        return BTreeMap::new();
    };
    let surveyed = surveyed_tree(db)
        .as_ref()
        .and_then(|tree| tree.as_ref().ok());
    let known: Vec<_> = stock
        .tilesets
        .values()
        .filter(|it| !is_new(db, &it.id))
        .collect();
    let tilesets = surveyed.map_or(stock, |tree| &tree.world).tilesets.iter();
    (tilesets.filter_map(|(id, it)| Some((id.clone(), Lineage::trace(it, &known)?)))).collect()
}

#[salsa::tracked(no_eq)]
fn cartridge_file(db: &dyn Db) -> Option<Outcome<Imported>> {
    let paths = sources(db).cartridge.as_ref()?;
    Some(Report::run(&paths.rom, |report| {
        let imported = import(paths, db.inputs())?;
        (imported.cartridge.warnings.iter()).for_each(|warning| report.add(warning.clone()));
        Ok(imported)
    }))
}

#[salsa::tracked(no_eq)]
fn assembled_tree(db: &dyn Db) -> Option<Result<Program, Diagnostic>> {
    let (root, imported) = (sources(db).pokered.as_ref()?, imported(db)?);
    Some(pokered::assemble(
        db.inputs(),
        root,
        &imported.cartridge.world,
    ))
}

/// Apart from the assembly, so that saving a picture or a blockset assembles nothing.
#[salsa::tracked(no_eq)]
fn surveyed_tree(db: &dyn Db) -> Option<Result<Overlay, Diagnostic>> {
    let (root, imported) = (sources(db).pokered.as_ref()?, imported(db)?);
    let program = assembled_tree(db).as_ref()?.as_ref().map_err(Clone::clone);
    Some(
        program
            .and_then(|program| pokered::survey(db.inputs(), root, program, &imported.cartridge)),
    )
}

/// Apart from the survey, so that saving a `.blk` costs the same in any tree.
#[salsa::tracked(no_eq)]
fn source_tree(db: &dyn Db) -> Option<Result<Overlay, Diagnostic>> {
    let (survey, imported) = (surveyed_tree(db).as_ref()?, imported(db)?);
    Some(survey.as_ref().map_err(Clone::clone).map(|survey| {
        let mut tree = pokered::with_blocks(db.inputs(), survey, &imported.cartridge.world);
        tree.origins = ahead_of(tree.origins, &imported.origins);
        tree
    }))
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
    Ok(Imported {
        cartridge,
        origins,
        manifest_search: [paths.manifest.clone(), manifest.0.to_owned()],
    })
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
