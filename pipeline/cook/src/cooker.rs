//! The driver: bring the inputs up to date, then the queries, then the files.

use std::sync::Arc;
use std::time::Instant;

use vxcook_cache::{Key, RemoteOptions};
use vxcook_model::{Diagnostic, Digest};
use vxcook_world::Disk;

use crate::database::{Database, Db, Shared, cache};
use crate::deliver::{self, Outputs};
use crate::explain::{self, Basis};
use crate::job::Job;
use crate::lock::{self, Lock};
use crate::output::PakView;
use crate::receipt::Receipt;
use crate::report::{Entries, Units};
use crate::snapshot::Snapshot;
use crate::sources::{Seen, Sources, changes};
use crate::system::System;
use crate::{
    Failure, Observer, Options, Report, Stage, budget, counts, executions, queries, schedule,
};

/// How often a cook starts over after finding the cache damaged, before it does without it.
const REPAIRS: usize = 2;
/// Dropping unused models visits every plan, so only one cook in this many does it.
const SWEEP_EVERY: usize = 16;

/// Cooks one project, again and again. Between cooks it remembers everything that it parsed and
/// computed, and holds no lock.
pub struct Cooker {
    options: Options,
    pub(crate) sources: Arc<Sources>,
    threads: Option<Arc<rayon::ThreadPool>>,
    /// Made by the first cook that the receipt does not answer.
    db: Option<Database>,
    cooks: usize,
    /// What the last load looked at, even if the cook then failed.
    pub(crate) seen: Seen,
    /// The cache entries of the last cook that meshed all its maps.
    keys: Vec<Key>,
    /// What the last good cook of this process read, and what it wrote unless it was a shard.
    last: Option<(Basis, Option<Outputs>)>,
    ending: Ending,
    /// Whether each cook is followed by a check of the whole world.
    pub(crate) is_watched: bool,
}

/// How the last cook ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Cooked,
    /// Only a change to its inputs can help.
    BadInput,
    /// Something else was in the way: a link, the lock file, a full disk.
    Blocked,
}

impl Cooker {
    /// A cooker that has read nothing yet.
    pub fn new(options: Options) -> Self {
        Self::on(Arc::new(Disk), options)
    }

    pub(crate) fn on(system: Arc<dyn System>, options: Options) -> Self {
        Self {
            sources: Arc::new(Sources::new(system, &options.project)),
            options,
            threads: None,
            db: None,
            cooks: 0,
            seen: Seen::default(),
            keys: Vec::new(),
            last: None,
            ending: Ending::BadInput,
            is_watched: false,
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
        let (started, options) = (Instant::now(), &self.options);
        let is_plain = !(options.locked || options.verify || options.remote_write);
        if self.db.is_none()
            && is_plain
            && options.shard.is_none()
            && deliver::refuse_links(self.system(), options).is_ok()
            && let Some(receipt) = Receipt::load_current(&self.sources, options)
        {
            let mut report =
                self.report(&Entries::default(), &receipt.units, Some(receipt.outputs));
            (report.diagnostics, report.elapsed) = (receipt.diagnostics, started.elapsed());
            return Ok(report);
        }
        self.load_and_cook(observer)
    }

    /// Closes the cache without freeing memory piece by piece, for a process that is about to end.
    pub fn abandon(self) {
        self.db.into_iter().for_each(Database::abandon);
    }

    /// Whether another cook might leave something else, although no input has changed.
    pub(crate) fn has_outputs_to_mend(&mut self) -> bool {
        match (self.ending, &mut self.last) {
            (Ending::Cooked, Some((_, Some(outputs)))) => {
                !outputs.are_intact(&*self.sources.system, &self.options)
            }
            (ending, _) => ending == Ending::Blocked,
        }
    }

    /// Cooks without trusting the receipt, which leaves the database warm for the next cook.
    pub(crate) fn load_and_cook(&mut self, observer: &dyn Observer) -> Result<Report, Failure> {
        let started = Instant::now();
        let threads = self.threads()?;
        let mut db = self.db.take().unwrap_or_else(|| self.open_database());
        let outcome = threads.install(|| {
            let mut job = self.load(&mut db)?;
            self.run(&mut db, &mut job, observer)
                .map_err(|mut failure| {
                    if !failure.cancelled {
                        failure.diagnostics = job.conclude(failure.diagnostics);
                    }
                    failure
                })
        });
        self.db = Some(db);
        let elapsed = started.elapsed();
        outcome.map(|report| Report { elapsed, ..report })
    }

    fn system(&self) -> &dyn System {
        &*self.sources.system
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

    fn open_database(&self) -> Database {
        let remote = self.options.remote_cache.clone().map(|url| RemoteOptions {
            url,
            write: self.options.remote_write,
            ..RemoteOptions::default()
        });
        let options = vxcook_cache::Options {
            remote,
            ..Default::default()
        };
        let cache = self.system().cache(self.options.cache.as_deref(), options);
        let mut shared = Shared::new(&self.options, Arc::clone(&self.sources));
        if self.options.locked {
            let lock = Lock::read(self.system(), &self.options);
            shared.locked_mend = lock.ok().map(|(lock, _)| lock.settings.mends());
        }
        if deliver::refuse_links(self.system(), &self.options).is_ok() {
            cache.open_ahead();
        }
        Database::new(shared, cache, executions::note)
    }

    fn load(&mut self, db: &mut Database) -> Result<Job, Failure> {
        let _span = tracing::info_span!("load").entered();
        self.ending = Ending::BadInput;
        self.sources.refresh(db);
        let loaded = vxcook_world::db::load_for(db, self.options.maps.as_deref());
        self.seen = self.sources.seen(db);
        let mut job = Job::new(loaded, &self.options)?;
        job.settings.clone_from(queries::settings(db));
        Ok(job)
    }

    fn run(
        &mut self,
        db: &mut Database,
        job: &mut Job,
        observer: &dyn Observer,
    ) -> Result<Report, Failure> {
        self.ending = Ending::Blocked;
        deliver::refuse_links(self.system(), &self.options)?;
        deliver::refuse_to_overwrite_a_source(self.system(), &self.options, &self.seen)?;
        let basis = Basis::new(&job.settings, self.seen.digests());
        let mut snapshot = Arc::new(Snapshot::new(db, &job.world, &job.origins));
        let lock = Lock::new(&job.settings, &basis.files, &snapshot.notes);
        if self.options.locked {
            let (locked, _) = job.locked.insert(Lock::read(self.system(), &self.options)?);
            fail_on_errors(lock.differences(locked))?;
            let warnings = Vec::from_iter(locked.unchecked_pak());
            job.check(warnings)?;
        }

        let cache = Arc::clone(cache(db));
        let cap = job.project.cache_max_bytes;
        cache.set_max_bytes(cap.unwrap_or(vxcook_cache::DEFAULT_MAX_BYTES));
        let session = cache.begin();
        // A first cook has all props to generate, and does that on every core as it measures.
        let is_first = self.last.is_none();
        if self.is_watched && !is_first {
            Arc::make_mut(&mut snapshot).find_solid_cells(db);
            observer.loaded(&snapshot);
        }
        let (units, mut outputs) = match self.make_despite_damage(db, job, observer) {
            Ok(made) => made,
            Err(failure) if failure.cancelled => return Err(failure),
            Err(failure) => {
                session.finish(&self.keys);
                return Err(failure);
            }
        };

        if self.is_watched && is_first {
            Arc::make_mut(&mut snapshot).find_solid_cells(db);
        }
        let _span = tracing::info_span!("record").entered();
        let entries = db.shared().journal.with(std::mem::take);
        let mut report = self.report(&entries, &units, outputs);
        report.diagnostics = job.conclude(Vec::new());
        report.snapshot = Some(snapshot);
        match (&mut outputs, &job.locked) {
            (Some(outputs), Some((_, file))) => outputs.lock = Some(*file),
            (Some(outputs), None) => self.record(lock, outputs, units, &mut report),
            (None, _) => {}
        }
        let before = self.last.take().map(|(basis, _)| basis);
        if let Some(before) = &before {
            let changed = changes(&before.files, &basis.files).into_keys();
            report.changed = changed.cloned().collect();
        }
        let cook = explain::Cook {
            basis: &basis,
            world: &job.world,
            origins: &job.origins,
            entries: &entries,
        };
        cook.record(&cache, before.as_ref());
        (self.last, self.ending) = (Some((basis, outputs)), Ending::Cooked);
        session.finish(&self.keys);
        let warnings = cache.take_warnings().into_iter().map(Diagnostic::warning);
        report.diagnostics.extend(warnings);
        Ok(report)
    }

    /// Salsa's results name blobs, so losing one means looking them all up again.
    fn make_despite_damage(
        &mut self,
        db: &mut Database,
        job: &mut Job,
        observer: &dyn Observer,
    ) -> Result<(Units, Option<Outputs>), Failure> {
        for attempt in 0..=REPAIRS + 1 {
            if let Some(made) = self.make(db, job, observer)? {
                return Ok(made);
            }
            tracing::debug!("the cache has lost blobs; cooking them again");
            db.set_cache(match attempt < REPAIRS {
                true => Arc::clone(cache(db)),
                false => Arc::new(self.system().cache(None, Default::default())),
            });
        }
        let error = Diagnostic::error("cooked chunks do not read back as they were written");
        Err(error
            .hint("check the disks of the cache and of the temporary folder")
            .into())
    }

    /// One attempt. `None` if the cache turned out to be damaged. A shard has no outputs.
    fn make(
        &mut self,
        db: &Database,
        job: &mut Job,
        observer: &dyn Observer,
    ) -> Result<Option<(Units, Option<Outputs>)>, Failure> {
        self.ending = Ending::BadInput;
        fail_on_errors(queries::selection(db).1.clone())?;
        if self.options.remote_cache.is_some() {
            schedule::prefetch_props(db);
        }
        counts::refuse_overflow(db)?;
        let share = || schedule::share(db, self.options.shard);
        let maps = if queries::is_compact(db) {
            let maps = share();
            job.check(schedule::pack(db, &maps, observer)?)?;
            maps
        } else {
            job.check(schedule::measure(db))?;
            let maps = share();
            schedule::mesh(db, &maps, observer)?;
            maps
        };
        let journal = &db.shared().journal;
        self.cooks += 1;
        if self.cooks.is_multiple_of(SWEEP_EVERY) {
            schedule::sweep_models(db);
        }
        fail_on_errors(journal.with(|entries| std::mem::take(&mut entries.mismatches)))?;
        cache(db).index_sealed();
        if self.options.shard.is_some() {
            let mut units = self.tally(db, &maps);
            units.remove(&Stage::Pak);
            return Ok(Some((units, None)));
        }

        let shown = schedule::lay_out(db, &maps)
            .map_err(Failure::from)
            .and_then(|layout| {
                let gamedata = Arc::clone(queries::gamedata(db));
                let view = PakView::new(layout, gamedata, Arc::clone(cache(db)));
                job.check(budget::check(db, &view, &job.project.psp))?;
                observer.laid_out(&view);
                Ok(view)
            });
        // A cook that fails here has still made what the next one will need.
        let units = self.tally(db, &maps);
        let view = shown?;

        self.ending = Ending::Blocked;
        let (system, options) = (self.system(), &self.options);
        let unchanged = (self.last.as_ref().and_then(|(_, outputs)| *outputs))
            .filter(|_| !journal.with(|entries| entries.has_laid_out()))
            .and_then(|Outputs { mut pak, .. }| pak.is_intact(system, &options.out).then_some(pak));
        let locked = job.locked.as_ref().map(|(lock, _)| lock);
        let outputs = deliver::write(system, options, &view, unchanged, locked, observer)?;
        Ok(outputs.map(|outputs| (units, Some(outputs))))
    }

    fn tally(&mut self, db: &Database, maps: &[vxcook_world::db::TrackedMap]) -> Units {
        let (keys, units) = schedule::tally(db, maps);
        self.keys = keys;
        units
    }

    /// Writes the lock file and the receipt.
    fn record(&self, lock: Lock, outputs: &mut Outputs, units: Units, report: &mut Report) {
        let diagnostics = report.diagnostics.clone();
        let write = || lock.write(self.system(), &self.options, outputs.pak.digest);
        match (!self.options.keep_lock).then(write).transpose() {
            Ok(file) => outputs.lock = file,
            Err(error) => report.diagnostics.push(
                Diagnostic::warning(format!("cannot update the lock file: {error}"))
                    .in_file(lock::FILE_NAME)
                    .hint("--locked checks it without writing"),
            ),
        }
        let receipt = Receipt {
            seen: self.seen.clone(),
            outputs: *outputs,
            kept_lock: self.options.keep_lock,
            units,
            diagnostics,
        };
        receipt.save(self.system(), &self.options);
    }

    fn report(&self, entries: &Entries, units: &Units, outputs: Option<Outputs>) -> Report {
        Report {
            pak: self.options.out.clone(),
            bytes: outputs.map_or(0, |it| it.pak.len),
            digest: outputs.map_or_else(Digest::default, |it| it.pak.digest),
            elapsed: Default::default(),
            stages: entries.stages(units),
            meshed: entries.meshed(),
            generated: entries.generated,
            changed: Vec::new(),
            diagnostics: Vec::new(),
            snapshot: None,
        }
    }
}

fn fail_on_errors(errors: Vec<Diagnostic>) -> Result<(), Failure> {
    if errors.is_empty() {
        Ok(())
    } else {
        Err(errors.into())
    }
}
