//! The driver: load, bring the queries up to date, write the pak.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use vxcook_cache::{Cache, Key, RemoteOptions};
use vxcook_model::{Diagnostic, Digest, Origins, Severity, World, did_you_mean};
use vxcook_world::{Loaded, Loader, Project};

use crate::database::{Database, Db, Shared};
use crate::explain::{self, Basis};
use crate::inputs::Inputs;
use crate::lock::{self, Lock};
use crate::options::Settings;
use crate::output::{self, PakView, WriteError, Written};
use crate::report::{Entries, Journal, Units};
use crate::schedule::{self, Schedule};
use crate::sources::{Seen, Sources, changes};
use crate::stamp::Stamp;
use crate::{Failure, Observer, Options, Report, budget, queries};

/// How often a cook starts over after finding the cache damaged, before it does without it.
const REPAIRS: usize = 2;

/// Cooks one project, again and again. Between cooks it remembers everything that it parsed and
/// computed, and holds no lock.
pub struct Cooker {
    options: Options,
    sources: Sources,
    loader: Loader,
    threads: Option<Arc<rayon::ThreadPool>>,
    /// Opened once the project file has given the cache's settings.
    state: Option<State>,
    last: Option<Finished>,
    /// What the last load looked at, even if the cook then failed.
    pub(crate) seen: Seen,
}

/// The database, and what goes stale with it.
struct State {
    db: Database,
    inputs: Inputs,
    schedule: Schedule,
}

/// What the last good cook of this process left.
struct Finished {
    basis: Basis,
    layout: Option<(std::sync::Weak<vxcook_voxelize::pak::Layout>, Written)>,
}

/// One cook's world, as loaded.
struct Job {
    world: World,
    origins: Origins,
    project: Project,
    settings: Settings,
    /// The lock that `--locked` has to reproduce.
    locked: Option<Lock>,
    /// What is wrong with the input so far.
    diagnostics: Vec<Diagnostic>,
}

/// What one attempt made.
struct Made {
    keys: Vec<Key>,
    units: Units,
    /// The pak and `gamedata.json`, which a shard does not write.
    files: Option<[Written; 2]>,
}

impl Cooker {
    /// A cooker that has read nothing yet.
    pub fn new(options: Options) -> Self {
        Self {
            sources: Sources::new(&options.project),
            options,
            loader: Loader::default(),
            threads: None,
            state: None,
            last: None,
            seen: Seen::default(),
        }
    }

    /// What it was asked to do.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Brings the pak up to date.
    ///
    /// # Errors
    /// If the input is wrong or the pak cannot be written. The last pak then stays as it was.
    pub fn cook(&mut self) -> Result<Report, Failure> {
        self.cook_observed(&())
    }

    /// Like [`Self::cook`], with someone to follow it.
    ///
    /// # Errors
    /// As for [`Self::cook`], or if the observer cancels.
    pub fn cook_observed(&mut self, observer: &dyn Observer) -> Result<Report, Failure> {
        let started = Instant::now();
        let Options {
            locked,
            verify,
            remote_write,
            shard,
            ..
        } = self.options;
        let may_skip =
            self.state.is_none() && !(locked || verify || remote_write) && shard.is_none();
        if may_skip && let Some(stamp) = Stamp::load_current(&self.options) {
            let mut report =
                self.report(&Entries::default(), &stamp.units, Some(stamp.pak), started);
            report.diagnostics = stamp.diagnostics;
            return Ok(report);
        }
        self.load_and_cook(observer)
    }

    /// Cooks without trusting the stamp, which leaves the database warm for the next cook.
    pub(crate) fn load_and_cook(&mut self, observer: &dyn Observer) -> Result<Report, Failure> {
        let started = Instant::now();
        let threads = self.threads()?;
        threads.install(|| {
            let mut job = self.load()?;
            self.run(&mut job, observer, started)
                .map_err(|mut failure| {
                    if !failure.cancelled {
                        failure.diagnostics.append(&mut job.diagnostics);
                        tidy(&mut failure.diagnostics, &job.origins);
                    }
                    failure
                })
        })
    }

    fn threads(&mut self) -> Result<Arc<rayon::ThreadPool>, Diagnostic> {
        if let Some(threads) = &self.threads {
            return Ok(Arc::clone(threads));
        }
        let builder =
            rayon::ThreadPoolBuilder::new().num_threads(self.options.jobs.map_or(0, usize::from));
        let threads = builder.build().map_err(|error| {
            Diagnostic::error(format!("cannot start the cook's threads: {error}"))
                .hint("try a lower --jobs")
        })?;
        Ok(Arc::clone(self.threads.insert(Arc::new(threads))))
    }

    fn load(&mut self) -> Result<Job, Failure> {
        let _span = tracing::info_span!("load").entered();
        self.sources.begin();
        let Loaded {
            world,
            project,
            origins,
            mut diagnostics,
            ..
        } = self.loader.load(Path::new(""), &self.sources);
        self.seen = self.sources.seen();
        let Some(world) = world else {
            tidy(&mut diagnostics, &origins);
            return Err(diagnostics.into());
        };
        let settings = self.options.settings_for(&project);
        Ok(Job {
            world,
            origins,
            project,
            settings,
            locked: None,
            diagnostics,
        })
    }

    fn run(
        &mut self,
        job: &mut Job,
        observer: &dyn Observer,
        started: Instant,
    ) -> Result<Report, Failure> {
        self.refuse_to_overwrite_a_source()?;
        let basis = Basis::new(&job.settings, self.seen.digests());
        let lock = Lock::new(&job.settings, &basis.files);
        if self.options.locked {
            let locked = Lock::read(&self.options)?;
            fail_on_errors(lock.differences(&locked))?;
            job.locked = Some(locked);
        }

        let cache = match &self.state {
            Some(state) => Arc::clone(&state.db.shared().cache),
            None => Arc::new(self.open_cache(&job.project)),
        };
        let session = cache.begin();
        let (made, journal) = self.make_despite_damage(job, &cache, observer)?;

        let _span = tracing::info_span!("record").entered();
        let entries = journal.with(std::mem::take);
        let mut report = self.report(
            &entries,
            &made.units,
            made.files.map(|[pak, _]| pak),
            started,
        );
        report.diagnostics = std::mem::take(&mut job.diagnostics);
        tidy(&mut report.diagnostics, &job.origins);
        if let Some(files) = made.files {
            self.record_outputs(lock, files, made.units, &mut report);
        }
        let before = self.last.take();
        if let Some(before) = &before {
            report.changed = changes(&before.basis.files, &basis.files)
                .into_keys()
                .cloned()
                .collect();
        }
        let cook = explain::Cook {
            basis: &basis,
            world: &job.world,
            origins: &job.origins,
            entries: &entries,
        };
        cook.record(&cache, before.as_ref().map(|before| &before.basis));
        let layout = made
            .files
            .zip(self.state.as_ref())
            .and_then(|([pak, _], state)| {
                Some((
                    Arc::downgrade(queries::layout(&state.db).as_ref().ok()?),
                    pak,
                ))
            });
        self.last = Some(Finished { basis, layout });
        session.finish(&made.keys);
        report
            .diagnostics
            .extend(cache.take_warnings().into_iter().map(Diagnostic::warning));
        report.elapsed = started.elapsed();
        Ok(report)
    }

    /// Salsa's results name blobs, so losing one means starting from a new database. Everything
    /// that is still in the cache is reused.
    fn make_despite_damage(
        &mut self,
        job: &mut Job,
        cache: &Arc<Cache>,
        observer: &dyn Observer,
    ) -> Result<(Made, Arc<Journal>), Failure> {
        let journal = self
            .state
            .as_ref()
            .map(|state| Arc::clone(&state.db.shared().journal))
            .unwrap_or_default();
        for attempt in 0..=REPAIRS + 1 {
            let mut state = self.state.take().unwrap_or_else(|| {
                let cache = if attempt > REPAIRS {
                    Arc::new(Cache::temporary())
                } else {
                    Arc::clone(cache)
                };
                let shared = Shared {
                    cache,
                    models: Default::default(),
                    journal: Arc::clone(&journal),
                    verify: self.options.verify,
                };
                State {
                    db: Database::new(shared),
                    inputs: Inputs::default(),
                    schedule: Schedule::default(),
                }
            });
            if let Some(made) = self.make(&mut state, job, observer).transpose() {
                self.state = Some(state);
                return Ok((made?, journal));
            }
            tracing::debug!("the cache has lost blobs; cooking them again");
        }
        Err(
            Diagnostic::error("cooked chunks do not read back as they were written")
                .hint("check the disks of the cache and of the temporary folder")
                .into(),
        )
    }

    /// One attempt. `None` if the cache turned out to be damaged.
    fn make(
        &mut self,
        state: &mut State,
        job: &mut Job,
        observer: &dyn Observer,
    ) -> Result<Option<Made>, Failure> {
        let cooked = select_maps(&job.world, &job.settings)?;
        state
            .inputs
            .sync(&mut state.db, &job.world, &cooked, &job.settings);
        let db = &state.db;
        let deny_warnings = self.options.deny_warnings || job.project.deny_warnings;
        job.diagnostics.extend(schedule::measure(db));
        check(&mut job.diagnostics, deny_warnings)?;

        let maps = schedule::share(db, self.options.shard);
        state
            .schedule
            .mesh(db, &maps, self.options.remote_cache.is_some(), observer)?;
        fail_on_errors(
            db.shared()
                .journal
                .with(|entries| std::mem::take(&mut entries.mismatches)),
        )?;
        if self.options.shard.is_some() {
            let (keys, units) = schedule::tally(db, &maps);
            return Ok(Some(Made {
                keys,
                units,
                files: None,
            }));
        }

        let layout = queries::layout(db).clone()?;
        let view = PakView::new(Arc::clone(&layout), Arc::clone(&db.shared().cache));
        schedule::cost(db, &maps);
        job.diagnostics
            .extend(budget::check(db, &view, &job.project.psp));
        check(&mut job.diagnostics, deny_warnings)?;
        observer.laid_out(&view);
        let unchanged = (self.last.as_ref().and_then(|last| last.layout.clone()))
            .filter(|(written, _)| written.as_ptr() == Arc::as_ptr(&layout))
            .and_then(|(_, mut pak)| pak.is_intact(&self.options.out).then_some(pak));
        let Some(files) = self.write(&view, queries::gamedata(db), unchanged, job, observer)?
        else {
            return Ok(None);
        };
        let (keys, units) = schedule::tally(db, &maps);
        Ok(Some(Made {
            keys,
            units,
            files: Some(files),
        }))
    }

    /// Writes the pak, unless it is `unchanged`, and `gamedata.json`. `None` if the cache is damaged.
    fn write(
        &self,
        pak: &PakView,
        gamedata: &[u8],
        unchanged: Option<Written>,
        job: &Job,
        observer: &dyn Observer,
    ) -> Result<Option<[Written; 2]>, Failure> {
        let out = &self.options.out;
        let gamedata_path = output::gamedata_path(out);
        let write_gamedata = || {
            output::replace_if_different(&gamedata_path, gamedata)
                .map_err(|error| unwritable(&gamedata_path, &error))
        };
        if let Some(pak) = unchanged {
            return Ok(Some([pak, write_gamedata()?]));
        }
        output::remove_abandoned_drafts(out);
        let (draft, digest) = match output::write_pak(pak, out, observer) {
            Ok(written) => written,
            Err(WriteError::Damaged) => return Ok(None),
            Err(WriteError::Cancelled) => return Err(Failure::CANCELLED),
            Err(WriteError::Io(error)) => return Err(unwritable(out, &error).into()),
        };
        let _span = tracing::info_span!("commit").entered();
        if let Some(locked) = &job.locked {
            locked.check_pak(digest)?;
            // A release should also outlast a power cut.
            draft
                .file()
                .sync_all()
                .map_err(|error| unwritable(out, &error))?;
        }
        let gamedata = write_gamedata()?;
        Ok(Some([
            draft
                .commit(digest)
                .map_err(|error| unwritable(out, &error))?,
            gamedata,
        ]))
    }

    /// Writes the lock file and the stamp.
    fn record_outputs(
        &self,
        lock: Lock,
        [pak, gamedata]: [Written; 2],
        units: Units,
        report: &mut Report,
    ) {
        if self.options.locked {
            return;
        }
        let diagnostics = report.diagnostics.clone();
        let lock = lock.write(&self.options, pak.digest).map_err(|error| {
            let warning = Diagnostic::warning(format!("cannot update the lock file: {error}"));
            report.diagnostics.push(
                warning
                    .in_file(lock::FILE_NAME)
                    .hint("--locked checks it without writing"),
            );
        });
        Stamp {
            seen: self.seen.clone(),
            pak,
            gamedata,
            lock: lock.ok(),
            units,
            diagnostics,
        }
        .save(&self.options);
    }

    fn report(
        &self,
        entries: &Entries,
        units: &Units,
        pak: Option<Written>,
        started: Instant,
    ) -> Report {
        Report {
            pak: self.options.out.clone(),
            bytes: pak.map_or(0, |pak| pak.len),
            digest: pak.map_or_else(Digest::default, |pak| pak.digest),
            elapsed: started.elapsed(),
            stages: entries.stages(units),
            meshed: entries.meshed(),
            generated: entries.generated,
            changed: Vec::new(),
            diagnostics: Vec::new(),
        }
    }

    fn open_cache(&self, project: &Project) -> Cache {
        let Some(folder) = &self.options.cache else {
            return Cache::temporary();
        };
        let remote = self.options.remote_cache.clone().map(|url| RemoteOptions {
            url,
            write: self.options.remote_write,
            ..RemoteOptions::default()
        });
        let max_bytes = project
            .cache_max_bytes
            .unwrap_or(vxcook_cache::DEFAULT_MAX_BYTES);
        Cache::open(folder, vxcook_cache::Options { max_bytes, remote })
    }

    fn refuse_to_overwrite_a_source(&self) -> Result<(), Diagnostic> {
        let out = &self.options.out;
        let same_file = |path: &PathBuf| {
            let real = |path: &Path| path.canonicalize().ok();
            path.file_name() == out.file_name()
                && real(out).is_some_and(|out| Some(out) == real(&self.options.project.join(path)))
        };
        let reserved = [output::gamedata_path(out), lock::path(&self.options)].contains(out);
        if reserved || self.seen.files.keys().any(same_file) {
            return Err(
                Diagnostic::error("the pak would replace a file of the project")
                    .in_file(out)
                    .hint("give --out another name, such as world.vxpak"),
            );
        }
        Ok(())
    }
}

/// The ids of the maps to cook.
pub(crate) fn select_maps<'a>(
    world: &'a World,
    settings: &Settings,
) -> Result<BTreeSet<&'a str>, Vec<Diagnostic>> {
    let ids = || world.maps.keys().map(String::as_str);
    let mut chosen = BTreeSet::new();
    let mut errors = Vec::new();
    match &settings.maps {
        None => chosen.extend(ids()),
        Some(names) => {
            for name in names {
                match find_map(world, name) {
                    Ok(id) => drop(chosen.insert(id)),
                    Err(error) => errors.push(error),
                }
            }
        }
    }
    if chosen.is_empty() && errors.is_empty() {
        errors.push(
            Diagnostic::error("there is no map to cook")
                .in_file(Project::FILE_NAME)
                .hint("put one in maps/, or name one with --maps"),
        );
    }
    if errors.is_empty() {
        Ok(chosen)
    } else {
        Err(errors)
    }
}

/// The id of the map that a user means, in any letter case.
pub(crate) fn find_map<'a>(world: &'a World, name: &str) -> Result<&'a str, Diagnostic> {
    let ids = || world.maps.keys().map(String::as_str);
    let exact = world.maps.get_key_value(name).map(|(id, _)| id.as_str());
    exact
        .or_else(|| ids().find(|id| id.eq_ignore_ascii_case(name)))
        .ok_or_else(|| {
            let some = || {
                format!(
                    "its maps include {}",
                    ids().take(5).collect::<Vec<_>>().join(", ")
                )
            };
            Diagnostic::error(format!("the project has no map `{name}`"))
                .hint(did_you_mean(name, ids()).unwrap_or_else(some))
        })
}

/// Stops the cook if there is an error, or a warning that has been made one.
fn check(diagnostics: &mut [Diagnostic], deny_warnings: bool) -> Result<(), Failure> {
    if deny_warnings {
        diagnostics
            .iter_mut()
            .for_each(|diagnostic| diagnostic.severity = Severity::Error);
    }
    // The caller adds the job's diagnostics to every failure.
    if diagnostics.iter().any(Diagnostic::is_error) {
        Err(Vec::new().into())
    } else {
        Ok(())
    }
}

fn fail_on_errors(errors: Vec<Diagnostic>) -> Result<(), Failure> {
    if errors.is_empty() {
        Ok(())
    } else {
        Err(errors.into())
    }
}

/// Gives stage diagnostics their map's file, and puts all in one order with errors first.
fn tidy(diagnostics: &mut Vec<Diagnostic>, origins: &Origins) {
    for diagnostic in diagnostics
        .iter_mut()
        .filter(|diagnostic| diagnostic.file.is_none())
    {
        diagnostic.file = diagnostic
            .map
            .as_ref()
            .and_then(|map| origins.maps.get(map)?.first().cloned());
    }
    diagnostics.sort();
    diagnostics.dedup();
}

fn unwritable(path: &Path, error: &std::io::Error) -> Diagnostic {
    let hint = match error.kind() {
        std::io::ErrorKind::StorageFull | std::io::ErrorKind::QuotaExceeded => {
            "free some space; `vxcook cache clear` may help"
        }
        _ => "choose another place with --out, or close the program that holds it",
    };
    Diagnostic::error(format!("cannot write the output: {error}"))
        .in_file(path)
        .hint(hint)
}
