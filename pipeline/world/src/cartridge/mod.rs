//! A cartridge's datasets as a world.
//!
//! What the games keep in code rather than in tables, such as which tile is water, is written down
//! in this module and nowhere else. It leaves here as data.

mod art;
mod colors;
mod terrain;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vxcook_import::{Error, Hack, Import, Manifest, Rom, Subject};
use vxcook_model::{Diagnostic, Game, Map, Place, Severity, Sound, Start, World};

pub(crate) use colors::{complete_map_palettes, map_groups, tileset_groups};
pub(crate) use terrain::{animate, new_tileset};

use crate::Files;

/// Where a new game begins: upstairs in the player's house.
const START: (&str, [u16; 2]) = ("REDS_HOUSE_2F", [3, 6]);

/// A file's bytes, and the path that diagnostics name.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// Where the bytes came from.
    pub path: &'a Path,
    /// The whole file.
    pub bytes: &'a [u8],
}

/// The files that make up a cartridge.
#[derive(Clone, Copy, Debug)]
pub struct Inputs<'a> {
    /// The ROM, bare or zipped.
    pub rom: Input<'a>,
    /// IPS, BPS or UPS patches, applied in order.
    pub patches: &'a [Input<'a>],
    /// The manifest.
    pub manifest: Input<'a>,
    /// The `.sym` file of a rebuilt ROM, to fit a stock manifest to it.
    pub symbols: Option<Input<'a>>,
}

/// An imported cartridge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cartridge {
    /// Everything but shapes and the colour pack.
    pub world: World,
    /// The sprite table, which starts with the player, and then the player's rides.
    pub(crate) sprites: Vec<Sprite>,
    /// How it differs from the manifest's game, if it is a hack of that.
    pub(crate) hack: Option<Hack>,
    /// What of a hack could not be read.
    pub(crate) warnings: Vec<Diagnostic>,
}

/// An overworld sprite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sprite {
    pub id: String,
    pub sheet: String,
    /// Its position in the stock game's sprite table. A ride has none, nor has a hack's own sprite.
    pub index: Option<u8>,
}

/// Imports a cartridge as a world.
pub fn read(inputs: &Inputs) -> Result<Cartridge, Diagnostic> {
    let (import, hack, warnings) = decode(inputs)?;
    convert(import, hack, warnings).map_err(|error| error.in_file(inputs.manifest.path))
}

/// Decodes a cartridge's datasets.
pub fn import(inputs: &Inputs) -> Result<Import, Diagnostic> {
    Ok(decode(inputs)?.0)
}

/// Like [`import`], with a warning for each part of a hack that could not be read.
#[doc(hidden)]
pub fn import_with_warnings(inputs: &Inputs) -> Result<(Import, Vec<Diagnostic>), Diagnostic> {
    decode(inputs).map(|(import, _, warnings)| (import, warnings))
}

fn decode(inputs: &Inputs) -> Result<(Import, Option<Hack>, Vec<Diagnostic>), Diagnostic> {
    let blame = |error: Error| {
        let input = match error.subject {
            Subject::Rom | Subject::Patch => *inputs.patches.last().unwrap_or(&inputs.rom),
            Subject::Manifest => inputs.manifest,
            Subject::Symbols => inputs.symbols.unwrap_or(inputs.manifest),
        };
        diagnostic(error, input.path)
    };
    let (rom, manifest) = rayon::join(
        || open(inputs.rom, inputs.patches),
        || Manifest::parse(inputs.manifest.bytes),
    );
    let symbols = inputs.symbols.map(|symbols| symbols.bytes);
    let (import, mut hack) =
        vxcook_import::import_with_hacks(&rom?, &manifest.map_err(blame)?, symbols)
            .map_err(blame)?;
    let warnings = hack.iter_mut().flat_map(|hack| hack.warnings.drain(..));
    let warnings = warnings.map(|warning| Diagnostic {
        severity: Severity::Warning,
        ..blame(warning)
    });
    let warnings = warnings.collect();
    Ok((import, hack, warnings))
}

/// Picks the manifest for a ROM in a folder of manifests or a gen1recomp checkout. A path that is
/// not a folder is taken to be the manifest.
pub fn find_manifest(
    files: &dyn Files,
    rom: Input,
    patches: &[Input],
    folder: &Path,
) -> Result<PathBuf, Diagnostic> {
    if files.list(folder).is_err() {
        return Ok(folder.to_owned());
    }
    let candidates: Vec<PathBuf> = [folder.join("tools"), folder.to_owned()]
        .iter()
        .flat_map(|folder| {
            files
                .list(folder)
                .unwrap_or_default()
                .into_iter()
                .map(|entry| folder.join(entry.name))
        })
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        })
        .collect();
    let read = |path: &Path| files.read(path).ok().map(|file| file.bytes);
    match vxcook_import::find_manifest(&open(rom, patches)?, &candidates, read) {
        Ok(path) => Ok(path.to_owned()),
        Err(error) if error.subject == Subject::Rom => Err(diagnostic(error, rom.path)),
        Err(error) => Err(diagnostic(error, folder)),
    }
}

fn open<'a>(rom: Input<'a>, patches: &[Input]) -> Result<Rom<'a>, Diagnostic> {
    let base = Rom::open(rom.bytes).map_err(|error| diagnostic(error, rom.path))?;
    patches.iter().try_fold(base, |rom, patch| {
        rom.patched(patch.bytes)
            .map_err(|error| diagnostic(error, patch.path))
    })
}

fn diagnostic(error: Error, file: &Path) -> Diagnostic {
    Diagnostic {
        place: error
            .position
            .map(|(line, column)| Place::Text(line, column)),
        hint: error.hint,
        ..Diagnostic::error(error.message).in_file(file)
    }
}

fn convert(
    mut import: Import,
    hack: Option<Hack>,
    warnings: Vec<Diagnostic>,
) -> Result<Cartridge, Diagnostic> {
    let tilesets = terrain::tilesets(&import, hack.as_ref())?;
    let maps = terrain::maps(&import, &tilesets)?;
    let art = art::take(&mut import);
    let table = |name: &str| import.json(name).unwrap_or_default();
    let sprites: Vec<Sprite> = (import.sprites.0.iter())
        .map(|(id, sprite)| Sprite {
            id: id.to_string(),
            sheet: art::name(&sprite.image),
            index: match &hack {
                Some(hack) => hack.stock_sprites.get(id).copied(),
                None => sprite.index,
            },
        })
        .collect();
    let game = Game {
        tables: Game::TABLES
            .iter()
            .map(|&name| (name.to_owned(), Arc::from(&*table(name))))
            .collect(),
        sprite_sheets: sprites
            .iter()
            .map(|sprite| (sprite.id.clone(), sprite.sheet.clone()))
            .collect(),
        player_sheet: sprites.first().map(|sprite| sprite.sheet.clone()),
        start: start(&maps),
    };
    let mut world = World {
        maps,
        tilesets,
        shapes: BTreeMap::new(),
        art: Arc::new(art),
        colors: Arc::default(),
        sound: Some(Sound {
            manifest: table("audio").into_owned().into_bytes(),
            programs: import.programs,
        })
        .filter(|sound| !sound.programs.is_empty())
        .map(Arc::new),
        game: Arc::new(game),
    };
    let palettes = import
        .palettes
        .palettes
        .0
        .iter()
        .map(|(name, colors)| (name.to_string(), *colors));
    Arc::make_mut(&mut world.colors).screen_palettes = palettes.collect();
    complete_map_palettes(&mut world);
    Ok(Cartridge {
        world,
        sprites,
        hack,
        warnings,
    })
}

/// A hack may have made the first room smaller, or done without it.
fn start(maps: &BTreeMap<String, Arc<Map>>) -> Option<Start> {
    let (id, cell) = START;
    let size = maps.get(id)?.size_in_cells();
    Some(Start {
        map: id.into(),
        cell: (0..2)
            .all(|axis| i32::from(cell[axis]) < size[axis])
            .then_some(cell),
    })
}

#[cfg(test)]
mod tests {
    use vxcook_import::test_cartridge::TestCartridge;

    use super::*;

    fn world(test: &TestCartridge) -> Result<World, Diagnostic> {
        let rom = Input {
            path: Path::new("game.gb"),
            bytes: &test.rom,
        };
        let manifest = Input {
            path: Path::new("game.json"),
            bytes: test.manifest.as_bytes(),
        };
        Ok(read(&Inputs {
            rom,
            patches: &[],
            manifest,
            symbols: None,
        })?
        .world)
    }

    #[test]
    fn what_the_games_keep_in_code_becomes_data() {
        let world = world(&TestCartridge::build()).unwrap();
        let (overworld, shed) = (&world.tilesets["OVERWORLD"], &world.tilesets["SHED"]);
        assert_eq!(
            (
                overworld.outdoor,
                overworld.flower,
                overworld.animations.len()
            ),
            (true, Some(3), 2)
        );
        assert_eq!(
            (shed.outdoor, shed.flower, shed.animations.len()),
            (false, None, 0)
        );
        assert_eq!(
            (shed.tiles[61][7], shed.tiles[62][7]),
            ([0, 0, 1, 1, 2, 2, 3, 3], [0; 8])
        );
        assert_eq!(overworld.cuttable_blocks, [3].into());
        assert_eq!(world.game.player_sheet.as_deref(), Some("sailor"));
        assert_eq!(world.art.species["LIMPET"].back.as_deref(), Some("limpetb"));
        assert!(
            world.game.tables["pokemon"].contains("LIMPET")
                && !world.game.tables["pokemon"].contains(".png")
        );
    }

    #[test]
    fn a_block_beyond_the_manifests_count_is_refused() {
        let mut test = TestCartridge::build();
        test.manifest = test
            .manifest
            .replace(r#""blockCount": 5"#, r#""blockCount": 4"#);
        let error = world(&test).unwrap_err();
        assert_eq!(
            (error.file, error.place),
            (Some("game.json".into()), Some(Place::Block(1, 1)))
        );
    }

    #[test]
    fn a_manifest_is_picked_by_the_roms_sha1() {
        let (test, folder) = (TestCartridge::build(), tempfile::tempdir().unwrap());
        let find = || {
            find_manifest(
                &crate::Disk,
                Input {
                    path: Path::new("game.gb"),
                    bytes: &test.rom,
                },
                &[],
                folder.path(),
            )
        };
        std::fs::write(folder.path().join("a.json"), r#"{"romSha1": "00"}"#).unwrap();
        assert!(
            find()
                .unwrap_err()
                .message
                .contains("no manifest for this ROM")
        );
        std::fs::write(folder.path().join("b.json"), &test.manifest).unwrap();
        assert_eq!(find(), Ok(folder.path().join("b.json")));
    }
}
