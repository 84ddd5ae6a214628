//! The salsa database: the loader's queries and the stages', in one graph.
//!
//! A handle is for one thread. The driver gives each rayon job a clone, and no query uses a
//! clone: salsa would not credit those reads to the query, and its result would go stale.

use std::path::Path;
use std::sync::Arc;

use salsa::{Event, Setter};
use vxcook_cache::Cache;
use vxcook_voxelize::stages::mesh::Models;
use vxcook_world::db::Inputs;

use crate::Options;
use crate::report::Journal;
use crate::sources::Sources;

/// What a query can reach.
#[salsa::db]
pub(crate) trait Db: vxcook_world::db::Db {
    fn shared(&self) -> &Shared;
}

/// What all handles share. Whatever of it can change a query's result never changes itself.
pub(crate) struct Shared {
    inputs: Inputs,
    pub options: Options,
    /// Whether every map counts as cooked, whatever the options and the project choose.
    pub selects_all: bool,
    /// Under `--locked`, the lock's `mend`. It stands in for the default, which older locks precede.
    pub locked_mend: Option<bool>,
    pub models: Models,
    pub journal: Arc<Journal>,
}

impl Shared {
    pub fn new(options: &Options, sources: Arc<Sources>) -> Self {
        Self {
            inputs: Inputs::new(Path::new(""), sources),
            options: options.clone(),
            selects_all: false,
            locked_mend: None,
            models: Models::default(),
            journal: Arc::default(),
        }
    }
}

/// Results name blobs in the cache, so it is an input of theirs.
#[salsa::input(singleton)]
struct CacheInput {
    cache: Arc<Cache>,
}

pub(crate) fn cache(db: &dyn Db) -> &Arc<Cache> {
    CacheInput::get(db).cache(db)
}

#[salsa::db]
#[derive(Clone)]
pub(crate) struct Database {
    storage: salsa::Storage<Self>,
    shared: Arc<Shared>,
}

impl Database {
    pub fn new(shared: Shared, cache: Cache, listen: fn(&Journal, &Event)) -> Self {
        let journal = Arc::clone(&shared.journal);
        let db = Self {
            storage: salsa::Storage::new(Some(Box::new(move |event| listen(&journal, &event)))),
            shared: Arc::new(shared),
        };
        CacheInput::new(&db, Arc::new(cache));
        db
    }

    /// Has every result that names blobs looked up again, in `cache`.
    pub fn set_cache(&mut self, cache: Arc<Cache>) {
        CacheInput::get(self).set_cache(self).to(cache);
    }

    /// Lets go of the cache, and leaks the results.
    pub fn abandon(mut self) {
        self.set_cache(Arc::new(Cache::in_memory()));
        std::mem::forget(self);
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl vxcook_world::db::Db for Database {
    fn inputs(&self) -> &Inputs {
        &self.shared.inputs
    }
}

#[salsa::db]
impl Db for Database {
    fn shared(&self) -> &Shared {
        &self.shared
    }
}
