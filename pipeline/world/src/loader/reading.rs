//! Reads each of a project's files by itself, unless the last load already has.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use vxcook_model::{Bitmap, Diagnostic, Origins, Sound, World};

use super::check::{self, Oddities};
use super::layout::Layout;
use super::memo::{Memo, Same};
use crate::cartridge::{self, Cartridge, Input, Inputs};
use crate::color_pack::{self, Pack};
use crate::profile::Profile;
use crate::project::Sources;
use crate::report::{Outcome, Report};
use crate::source::art::{self, Role};
use crate::source::blk::{self, BlkFile};
use crate::source::blockset::{self, Blockset};
use crate::source::colors::{self, ColorsFile};
use crate::source::game::{self, GameFile};
use crate::source::map::{self, MapFile};
use crate::source::sheet::{self, Sheet};
use crate::{CartridgePaths, File, Files, files, names, pokered, sound};

/// A file and what was made of it.
pub(super) type Parsed<T> = (PathBuf, Arc<Outcome<T>>);
type FileMemo<T> = Memo<PathBuf, Outcome<T>>;
/// The cartridge's world with a source tree laid over it.
type Tree = (World, Origins);
/// A source tree's folder, and the cartridge under it.
type TreeKey = (PathBuf, Same<Outcome<Imported>>);
/// The sound files, and the cartridge's sound that they extend.
type SoundKey = (Vec<PathBuf>, Option<Same<Sound>>);

/// A cartridge, with what every load needs to know about it.
pub(super) struct Imported {
    pub cartridge: Cartridge,
    pub origins: Origins,
    pub oddities: Oddities,
}

/// The sound, and what its files name.
pub(super) type Assembled = (Arc<Sound>, sound::Mentions);

#[derive(Default)]
pub(super) struct Readers {
    base: BaseReaders,
    own: OwnReaders,
    profile: FileMemo<Profile>,
    pack: FileMemo<Pack>,
}

#[derive(Default)]
struct BaseReaders {
    cartridge: Memo<CartridgePaths, Outcome<Imported>>,
    tree: Memo<TreeKey, Outcome<Tree>>,
    sound: Memo<SoundKey, Outcome<Assembled>>,
}

#[derive(Default)]
struct OwnReaders {
    maps: FileMemo<MapFile>,
    blks: FileMemo<BlkFile>,
    blocksets: FileMemo<Blockset>,
    tilesets: FileMemo<Option<Sheet>>,
    bare_sheets: FileMemo<Option<Sheet>>,
    pictures: Memo<(PathBuf, Role), Outcome<Bitmap>>,
    colors: FileMemo<ColorsFile>,
    game: FileMemo<GameFile>,
}

/// Everything that one load has read.
pub(super) struct Read {
    pub cartridge: Option<Arc<Outcome<Imported>>>,
    tree: Shared<Tree>,
    pub sound: Option<Arc<Outcome<Assembled>>>,
    pub profile: Option<Parsed<Profile>>,
    pub pack: Option<Parsed<Pack>>,
    pub own: OwnFiles,
}

/// The files in the project's own folders.
pub(super) struct OwnFiles {
    pub maps: Vec<Parsed<MapFile>>,
    pub blks: Vec<Parsed<BlkFile>>,
    pub blocksets: Vec<Parsed<Blockset>>,
    pub sheets: Vec<Parsed<Option<Sheet>>>,
    pub pictures: Vec<(Role, Parsed<Bitmap>)>,
    pub colors: Option<Parsed<ColorsFile>>,
    pub game: Option<Parsed<GameFile>>,
}

impl Readers {
    pub fn read(&mut self, sources: &Sources, layout: &Layout, files: &dyn Files) -> Read {
        let (((cartridge, tree, sound), profile), (pack, own)) = rayon::join(
            || {
                rayon::join(
                    || self.base.read(sources, layout, files),
                    || {
                        each(
                            &mut self.profile,
                            sources.profile.as_slice(),
                            files,
                            read_profile,
                        )
                        .pop()
                    },
                )
            },
            || {
                rayon::join(
                    || {
                        each(
                            &mut self.pack,
                            sources.color_pack.as_slice(),
                            files,
                            read_pack,
                        )
                        .pop()
                    },
                    || self.own.read(layout, files),
                )
            },
        );
        Read {
            cartridge,
            tree,
            sound,
            profile,
            pack,
            own,
        }
    }
}

type Shared<T> = Option<Arc<Outcome<T>>>;

impl BaseReaders {
    fn read(
        &mut self,
        sources: &Sources,
        layout: &Layout,
        files: &dyn Files,
    ) -> (Shared<Imported>, Shared<Tree>, Shared<Assembled>) {
        let cartridge = self
            .cartridge
            .one(sources.cartridge.clone(), files, |paths, files| {
                Report::run(&paths.rom, |_| import(paths, files))
            });
        let imported = cartridge
            .as_ref()
            .and_then(|outcome| outcome.value.as_ref());
        let key = sources.pokered.clone().zip(cartridge.clone().map(Same));
        let tree = imported.and_then(|imported| {
            self.tree.one(key, files, |(root, _), files| {
                let (world, origins, diagnostics) =
                    pokered::overlay(files, root, &imported.cartridge.world);
                let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
                Outcome {
                    value: is_sound.then(|| (world, ahead_of(origins, &imported.origins))),
                    diagnostics,
                }
            })
        });
        let can_assemble =
            !layout.sounds.is_empty() && (imported.is_some() || sources.cartridge.is_none());
        let base_sound = imported
            .and_then(|imported| imported.cartridge.world.sound.clone())
            .map(Same);
        let key = can_assemble.then(|| (layout.sounds.clone(), base_sound));
        let sound = self.sound.one(key, files, |(paths, base), files| {
            assemble(paths, base.as_ref().map(|base| &*base.0), files)
        });
        (cartridge, tree, sound)
    }
}

impl OwnReaders {
    fn read(&mut self, layout: &Layout, files: &dyn Files) -> OwnFiles {
        let pictures = self
            .pictures
            .all(layout.pictures.clone(), files, |(path, role), files| {
                Report::run(path, |report| art::read(files, path, *role, report))
            });
        OwnFiles {
            maps: each(&mut self.maps, &layout.maps, files, reported(map::read)),
            blks: each(
                &mut self.blks,
                &layout.blks,
                files,
                reported(|files, path, _| blk::read(files, path)),
            ),
            blocksets: each(
                &mut self.blocksets,
                &layout.blocksets,
                files,
                reported(blockset::read),
            ),
            sheets: self.sheets(&layout.sheets, files),
            pictures: layout
                .pictures
                .iter()
                .zip(pictures)
                .map(|((path, role), outcome)| (*role, (path.clone(), outcome)))
                .collect(),
            colors: each(
                &mut self.colors,
                layout.colors.as_slice(),
                files,
                reported(colors::read),
            )
            .pop(),
            game: each(
                &mut self.game,
                layout.game.as_slice(),
                files,
                reported(game::read),
            )
            .pop(),
        }
    }

    /// A picture is a tileset by itself only if no Tiled tileset accounts for it.
    fn sheets(&mut self, paths: &[PathBuf], files: &dyn Files) -> Vec<Parsed<Option<Sheet>>> {
        let (mut pictures, tilesets): (Vec<_>, Vec<_>) = paths
            .iter()
            .cloned()
            .partition(|path| names::extension(path) == "png");
        let mut sheets = each(&mut self.tilesets, &tilesets, files, reported(sheet::read));
        for (path, outcome) in &sheets {
            let used = outcome
                .value
                .iter()
                .flatten()
                .next()
                .map(|sheet| sheet.picture.as_os_str());
            let id = names::tileset(&names::stem(path));
            pictures.retain(|picture| {
                !used.is_some_and(|used| used.eq_ignore_ascii_case(picture))
                    && names::tileset(&names::stem(picture)) != id
            });
        }
        sheets.extend(each(
            &mut self.bare_sheets,
            &pictures,
            files,
            reported(sheet::read),
        ));
        sheets
    }
}

impl Read {
    pub fn imported(&self) -> Option<&Imported> {
        self.cartridge.as_ref()?.value.as_ref()
    }

    /// The world that the project's own files are laid over.
    pub fn base(&self) -> Option<(&World, &Origins)> {
        match &self.tree {
            Some(tree) => tree.value.as_ref().map(|(world, origins)| (world, origins)),
            None => self
                .imported()
                .map(|imported| (&imported.cartridge.world, &imported.origins)),
        }
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        fn of<'a, T: 'a>(
            parsed: impl IntoIterator<Item = &'a Parsed<T>>,
        ) -> impl Iterator<Item = &'a Diagnostic> {
            parsed
                .into_iter()
                .flat_map(|(_, outcome)| &outcome.diagnostics)
        }
        fn of_shared<T>(shared: &Shared<T>) -> impl Iterator<Item = &Diagnostic> {
            shared.iter().flat_map(|outcome| &outcome.diagnostics)
        }
        let own = &self.own;
        let outside = of_shared(&self.cartridge)
            .chain(of_shared(&self.tree))
            .chain(of(&self.profile))
            .chain(of(&self.pack));
        let terrain = of(&own.sheets)
            .chain(of(&own.blocksets))
            .chain(of(&own.maps))
            .chain(of(&own.blks));
        let rest = of(own.pictures.iter().map(|(_, parsed)| parsed))
            .chain(of(&own.colors))
            .chain(of(&own.game));
        outside
            .chain(terrain)
            .chain(rest)
            .chain(of_shared(&self.sound))
            .cloned()
    }
}

fn each<T: Send + Sync>(
    memo: &mut FileMemo<T>,
    paths: &[PathBuf],
    files: &dyn Files,
    read: impl Fn(&Path, &dyn Files) -> Outcome<T> + Sync,
) -> Vec<Parsed<T>> {
    let outcomes = memo.all(paths.to_vec(), files, |path, files| read(path, files));
    paths.iter().cloned().zip(outcomes).collect()
}

type Reader<T> = fn(&dyn Files, &Path, &mut Report) -> Result<T, Diagnostic>;

fn reported<T>(read: Reader<T>) -> impl Fn(&Path, &dyn Files) -> Outcome<T> + Sync {
    move |path, files| Report::run(path, |report| read(files, path, report))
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
        oddities: check::oddities(world),
        origins,
        cartridge,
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

fn read_profile(path: &Path, files: &dyn Files) -> Outcome<Profile> {
    match files::require(files, path, "the voxel profile") {
        Ok(file) => {
            let (profile, diagnostics) = Profile::read(path, &file.bytes);
            Outcome {
                value: Some(profile),
                diagnostics,
            }
        }
        Err(error) => {
            let hint = "correct `profile` under [world] in vxcook.toml, or VOXELMON_VOXELMOD";
            Outcome {
                value: None,
                diagnostics: vec![error.hint(hint)],
            }
        }
    }
}

fn read_pack(path: &Path, files: &dyn Files) -> Outcome<Pack> {
    let hint = "correct `colors` under [world] in vxcook.toml, or set it to false";
    let file =
        files::require(files, path, "the colour pack").map_err(|error| vec![error.hint(hint)]);
    match file.and_then(|file| {
        color_pack::read(Input {
            path,
            bytes: &file.bytes,
        })
    }) {
        Ok(pack) => Outcome {
            value: Some(pack),
            diagnostics: Vec::new(),
        },
        Err(diagnostics) => Outcome {
            value: None,
            diagnostics,
        },
    }
}

fn assemble(paths: &[PathBuf], base: Option<&Sound>, files: &dyn Files) -> Outcome<Assembled> {
    let read: Result<Vec<File>, _> = paths
        .iter()
        .map(|path| files::require(files, path, "the sound file"))
        .collect();
    let (value, diagnostics) = match read {
        Ok(read) => {
            let sources: Vec<_> = paths
                .iter()
                .cloned()
                .zip(read.iter().map(|file| &*file.bytes))
                .collect();
            let (sound, diagnostics) = base.map_or_else(
                || sound::assemble(&sources),
                |base| sound::extend(base, &sources),
            );
            (
                sound.map(|sound| (Arc::new(sound), sound::Mentions::of(&sources))),
                diagnostics,
            )
        }
        Err(error) => (None, vec![error]),
    };
    Outcome { value, diagnostics }
}
