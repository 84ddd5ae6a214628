//! One query for each kind of file. Each calls a reader, which is a pure function of the bytes that
//! it asks for.
//!
//! Results are not compared (`no_eq`): other bytes nearly always give another value, and the
//! tracked world stops what does not.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use vxcook_model::{Bitmap, Diagnostic, Origins, Sound, World};

use super::base::{self, Imported};
use super::inputs::{Db, Input, file};
use super::inventory::{inventory, sound_project_file, sources};
use super::painted_files::{found, painted_file, tileset_file};
use crate::color_pack::{self, Pack};
use crate::profile::Profile;
use crate::report::{Outcome, Report};
use crate::source::art::{self, Role};
use crate::source::blk::{self, BlkFile};
use crate::source::blockset::{self, Blockset};
use crate::source::colors::{self, ColorsFile};
use crate::source::game::{self, GameFile};
use crate::source::map::{self, MapFile};
use crate::source::sheet::{self, Sheet};
use crate::{File, Files, cartridge, files, names, sound};

/// A file and what was made of it.
pub(super) type Parsed<T> = (PathBuf, Outcome<T>);

/// Everything that a project's files say, each by itself.
pub(super) struct Read<'db> {
    pub db: &'db dyn Db,
    pub sound: Option<&'db Outcome<(Arc<Sound>, sound::Mentions)>>,
    pub profile: Option<&'db Parsed<Profile>>,
    pub pack: Option<&'db Parsed<Pack>>,
    pub own: OwnFiles<'db>,
}

/// The files in the project's own folders.
pub(super) struct OwnFiles<'db> {
    pub maps: Vec<&'db Parsed<MapFile>>,
    pub blks: Vec<&'db Parsed<BlkFile>>,
    pub blocksets: Vec<&'db Parsed<Blockset>>,
    pub sheets: Vec<&'db Parsed<Option<Sheet>>>,
    pub pictures: Vec<(Role, &'db Parsed<Bitmap>)>,
    pub colors: Option<&'db Parsed<ColorsFile>>,
    pub game: Option<&'db Parsed<GameFile>>,
}

impl<'db> Read<'db> {
    pub fn gather(db: &'db dyn Db) -> Self {
        let layout = &inventory(db).layout;
        let inputs = |paths: &'db [PathBuf]| paths.iter().map(move |path| file(db, path));
        let own = OwnFiles {
            maps: inputs(&layout.maps).map(|it| map_file(db, it)).collect(),
            blks: inputs(&layout.blks).map(|it| blk_file(db, it)).collect(),
            blocksets: (inputs(&layout.blocksets).map(|it| blockset_file(db, it))).collect(),
            sheets: sheets(db, &layout.sheets),
            pictures: pictures(db),
            colors: (layout.colors.as_ref()).map(|path| colors_file(db, file(db, path))),
            game: game_file(db).as_ref(),
        };
        Self {
            db,
            sound: sound_files(db).as_ref(),
            profile: profile_file(db).as_ref(),
            pack: color_pack_file(db).as_ref(),
            own,
        }
    }

    pub fn imported(&self) -> Option<&'db Imported> {
        base::imported(self.db)
    }

    /// The world that the project's own files are laid over.
    pub fn base(&self) -> Option<(&'db World, &'db Origins)> {
        base::base(self.db)
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        fn of<'a, T: 'a>(
            parsed: impl IntoIterator<Item = &'a &'a Parsed<T>>,
        ) -> impl Iterator<Item = &'a Diagnostic> {
            (parsed.into_iter()).flat_map(|(_, outcome)| &outcome.diagnostics)
        }
        let own = &self.own;
        base::diagnostics(self.db)
            .chain(of(&self.profile))
            .chain(of(&self.pack))
            .chain(of(&own.sheets))
            .chain(of(&own.blocksets))
            .chain(of(&own.maps))
            .chain(of(&own.blks))
            .chain(of(own.pictures.iter().map(|(_, parsed)| parsed)))
            .chain(of(&own.colors))
            .chain(of(&own.game))
            .chain(self.sound.iter().flat_map(|sound| &sound.diagnostics))
            .cloned()
    }
}

/// Parses the larger files on every core, so that [`Read::gather`] finds them done.
pub(super) fn in_parallel<D: Db + Clone>(db: &D) {
    type Job<'a> = Box<dyn Fn(&dyn Db) + Sync + 'a>;
    if sound_project_file(db).is_none() {
        return;
    }
    let layout = &inventory(db).layout;
    sources(db);
    let mut jobs: Vec<Job> = vec![
        Box::new(|db| _ = (base::base(db), sound_files(db))),
        Box::new(|db| _ = profile_file(db)),
        Box::new(|db| _ = color_pack_file(db)),
        Box::new(|db| _ = sheets(db, &layout.sheets)),
        Box::new(|db| _ = pictures(db)),
    ];
    for path in &layout.blocksets {
        jobs.push(Box::new(move |db| _ = blockset_file(db, file(db, path))));
    }
    for path in &layout.maps {
        jobs.push(Box::new(move |db| _ = map_file(db, file(db, path))));
    }
    for (_, path) in &found(db).maps {
        jobs.push(Box::new(move |db| _ = painted_file(db, file(db, path))));
    }
    // A reader that uses rayon itself may take up another job while it waits. That cannot block,
    // since no job needs the result of another, and the tilesets that maps share use no rayon.
    let run = |db: &mut D, job: &Job| salsa::attach_allow_change(&*db, || job(&*db));
    (jobs.par_iter().with_max_len(jobs.len().div_ceil(32))).for_each_with(db.clone(), run);
}

fn parse<T>(
    db: &dyn Db,
    path: &Path,
    read: impl FnOnce(&dyn Files, &Path, &mut Report) -> Result<T, Diagnostic>,
) -> Parsed<T> {
    let outcome = Report::run(path, |report| read(db.inputs(), path, report));
    (path.to_owned(), outcome)
}

#[salsa::tracked(no_eq)]
fn map_file(db: &dyn Db, file: Input) -> Parsed<MapFile> {
    parse(db, file.path(db), map::read)
}

#[salsa::tracked(no_eq)]
fn blk_file(db: &dyn Db, file: Input) -> Parsed<BlkFile> {
    parse(db, file.path(db), |files, path, _| blk::read(files, path))
}

#[salsa::tracked(no_eq)]
pub(super) fn blockset_file(db: &dyn Db, file: Input) -> Parsed<Blockset> {
    parse(db, file.path(db), blockset::read)
}

#[salsa::tracked(no_eq)]
pub(super) fn sheet_file(db: &dyn Db, file: Input) -> Parsed<Option<Sheet>> {
    parse(db, file.path(db), sheet::read)
}

#[salsa::tracked(no_eq)]
fn picture_file(db: &dyn Db, file: Input, role: Role) -> Parsed<Bitmap> {
    parse(db, file.path(db), |files, path, report| {
        art::read(files, path, role, report)
    })
}

#[salsa::tracked(no_eq)]
fn colors_file(db: &dyn Db, file: Input) -> Parsed<ColorsFile> {
    parse(db, file.path(db), colors::read)
}

#[salsa::tracked]
fn game_path(db: &dyn Db) -> Option<PathBuf> {
    inventory(db).layout.game.clone()
}

#[salsa::tracked(no_eq)]
pub(super) fn game_file(db: &dyn Db) -> Option<Parsed<GameFile>> {
    Some(parse(db, game_path(db).as_ref()?, game::read))
}

#[salsa::tracked(no_eq)]
pub(super) fn profile_file(db: &dyn Db) -> Option<Parsed<Profile>> {
    let path = sources(db).profile.as_ref()?;
    let hint = "correct `profile` under [world] in vxcook.toml, or VOXELMON_VOXELMOD";
    let outcome = match files::require(db.inputs(), path, "the voxel profile") {
        Ok(file) => {
            let (profile, diagnostics) = Profile::read(path, &file.bytes);
            outcome(Some(profile), diagnostics)
        }
        Err(error) => outcome(None, vec![error.hint(hint)]),
    };
    Some((path.clone(), outcome))
}

#[salsa::tracked(no_eq)]
fn color_pack_file(db: &dyn Db) -> Option<Parsed<Pack>> {
    let path = sources(db).color_pack.as_ref()?;
    let hint = "correct `colors` under [world] in vxcook.toml, or set it to false";
    let file = files::require(db.inputs(), path, "the colour pack");
    let read = |File { bytes, .. }| {
        color_pack::read(cartridge::Input {
            path,
            bytes: &bytes,
        })
    };
    let outcome = match file.map_err(|error| vec![error.hint(hint)]).and_then(read) {
        Ok(pack) => outcome(Some(pack), Vec::new()),
        Err(diagnostics) => outcome(None, diagnostics),
    };
    Some((path.clone(), outcome))
}

#[salsa::tracked]
fn sound_paths(db: &dyn Db) -> Vec<PathBuf> {
    inventory(db).layout.sounds.clone()
}

/// The project's sound files assembled over the cartridge's sound, and what they name.
#[salsa::tracked(no_eq)]
pub(super) fn sound_files(db: &dyn Db) -> Option<Outcome<(Arc<Sound>, sound::Mentions)>> {
    let (paths, imported) = (sound_paths(db), base::imported(db));
    if paths.is_empty() || (imported.is_none() && sources(db).cartridge.is_some()) {
        return None;
    }
    let read = |path: &PathBuf| files::require(db.inputs(), path, "the sound file");
    let read: Vec<File> = match paths.iter().map(read).collect() {
        Ok(read) => read,
        Err(error) => return Some(outcome(None, vec![error])),
    };
    let texts = read.iter().map(|file| &*file.bytes);
    let texts: Vec<_> = paths.iter().cloned().zip(texts).collect();
    let (sound, diagnostics) = match imported.and_then(|it| it.cartridge.world.sound.as_ref()) {
        Some(base) => sound::extend(base, &texts),
        None => sound::assemble(&texts),
    };
    let value = sound.map(|sound| (Arc::new(sound), sound::Mentions::of(&texts)));
    Some(outcome(value, diagnostics))
}

fn outcome<T>(value: Option<T>, diagnostics: Vec<Diagnostic>) -> Outcome<T> {
    Outcome { value, diagnostics }
}

pub(super) fn pictures(db: &dyn Db) -> Vec<(Role, &Parsed<Bitmap>)> {
    let pictures = inventory(db).layout.pictures.iter();
    (pictures.map(|(path, role)| (*role, picture_file(db, file(db, path), *role)))).collect()
}

/// A picture is a tileset by itself only if no Tiled tileset accounts for it.
fn sheets<'db>(db: &'db dyn Db, paths: &[PathBuf]) -> Vec<&'db Parsed<Option<Sheet>>> {
    let (mut pictures, tilesets): (Vec<_>, Vec<_>) =
        (paths.iter()).partition(|path| names::extension(path) == "png");
    let parsed = |path: &PathBuf| sheet_file(db, file(db, path));
    let mut sheets: Vec<_> = tilesets.into_iter().map(parsed).collect();
    for (path, outcome) in &sheets {
        if let Some(None) = outcome.value
            && let Ok(icons) = tileset_file(db, file(db, path))
        {
            let own = icons
                .tiles
                .values()
                .filter_map(|tile| Some(&tile.picture.as_ref()?.0));
            own.chain(&icons.picture)
                .for_each(|used| pictures.retain(|picture| **picture != used.path));
        }
        let used = outcome.value.iter().flatten().next();
        let id = names::tileset(&names::stem(path));
        pictures.retain(|picture| {
            !used.is_some_and(|used| used.picture.as_os_str().eq_ignore_ascii_case(picture))
                && names::tileset(&names::stem(picture)) != id
        });
    }
    sheets.extend(pictures.into_iter().map(parsed));
    sheets
}
