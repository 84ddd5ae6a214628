//! The driver: load, bring the queries up to date, write the pak.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use vxcook_cache::{Cache, Key, RemoteOptions};
use vxcook_model::{Diagnostic, Digest};
use vxcook_world::{Loader, Project};

use crate::database::{Database, Db, Shared};
use crate::explain::{self, Basis};
use crate::inputs::Inputs;
use crate::job::Job;
use crate::lock::Lock;
use crate::output::{PakView, Written};
use crate::report::{Entries, Journal, Units};
use crate::schedule::{self, Schedule};
use crate::selection::select_maps;
use crate::sources::{Seen, Sources, changes};
use crate::stamp::Stamp;
use crate::{Failure, Observer, Options, Report, Stage, budget, deliver, queries};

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
    layout: Option<(
        std::sync::Weak<vxcook_voxelize::stages::pak::Layout>,
        Written,
    )>,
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
        if may_skip
            && deliver::refuse_links(&self.options).is_ok()
            && let Some(stamp) = Stamp::load_current(&self.options)
        {
            let mut report =
                self.report(&Entries::default(), &stamp.units, Some(stamp.pak), started);
            report.diagnostics = stamp.diagnostics;
            return Ok(report);
        }
        self.load_and_cook(observer)
    }

    /// Closes the cache without freeing memory piece by piece, for a process that is about to end.
    pub fn abandon(self) {
        if let Some(state) = self.state {
            state.db.abandon();
        }
        std::mem::forget((self.loader, self.sources));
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
                        failure.diagnostics = job.conclude(failure.diagnostics);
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
        let loaded = self.loader.load(Path::new(""), &self.sources);
        self.seen = self.sources.seen();
        Job::new(loaded, &self.options)
    }

    fn run(
        &mut self,
        job: &mut Job,
        observer: &dyn Observer,
        started: Instant,
    ) -> Result<Report, Failure> {
        if self.state.is_none() {
            deliver::refuse_links(&self.options)?;
        }
        deliver::refuse_to_overwrite_a_source(&self.options, &self.seen)?;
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
        report.diagnostics = job.conclude(Vec::new());
        if let Some(files) = made.files {
            deliver::record(
                &self.options,
                &self.seen,
                lock,
                files,
                made.units,
                &mut report,
            );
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
                    generators: self.options.generators.clone(),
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
        let remote = self.options.remote_cache.is_some();
        if remote {
            schedule::prefetch_props(db);
        }
        job.check(schedule::measure(db))?;

        let maps = schedule::share(db, self.options.shard);
        state.schedule.mesh(db, &maps, remote, observer)?;
        fail_on_errors(
            db.shared()
                .journal
                .with(|entries| std::mem::take(&mut entries.mismatches)),
        )?;
        db.shared().cache.index_sealed();
        if self.options.shard.is_some() {
            let (keys, mut units) = schedule::tally(db, &maps);
            units.remove(&Stage::Pak);
            return Ok(Some(Made {
                keys,
                units,
                files: None,
            }));
        }

        let layout = schedule::lay_out(db, &maps)?;
        let view = PakView::new(Arc::clone(&layout), Arc::clone(&db.shared().cache));
        job.check(budget::check(db, &view, &job.project.psp))?;
        observer.laid_out(&view);
        let unchanged = (self.last.as_ref().and_then(|last| last.layout.clone()))
            .filter(|(written, _)| written.as_ptr() == Arc::as_ptr(&layout))
            .and_then(|(_, mut pak)| pak.is_intact(&self.options.out).then_some(pak));
        let (out, gamedata) = (&self.options.out, queries::gamedata(db));
        let locked = job.locked.as_ref();
        let Some(files) = deliver::write(out, &view, gamedata, unchanged, locked, observer)? else {
            return Ok(None);
        };
        let (keys, units) = schedule::tally(db, &maps);
        Ok(Some(Made {
            keys,
            units,
            files: Some(files),
        }))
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
}

fn fail_on_errors(errors: Vec<Diagnostic>) -> Result<(), Failure> {
    if errors.is_empty() {
        Ok(())
    } else {
        Err(errors.into())
    }
}
