//! The salsa database.
//!
//! A handle is for one thread. The driver gives each rayon job a clone, and no query uses rayon
//! or a clone: salsa would not credit those reads to the query, and its result would go stale.

use std::sync::Arc;

use vxcook_cache::Cache;
use vxcook_generators::Registry;
use vxcook_voxelize::stages::mesh::Models;

use crate::report::Journal;

/// What a query can reach.
#[salsa::db]
pub(crate) trait Db: salsa::Database {
    fn shared(&self) -> &Shared;
}

/// What all handles share. None of it can change a query's result.
pub(crate) struct Shared {
    pub cache: Arc<Cache>,
    pub models: Models,
    /// The same for as long as the database lives.
    pub generators: Registry,
    pub journal: Arc<Journal>,
    /// Whether cache hits are recomputed and compared.
    pub verify: bool,
}

#[salsa::db]
#[derive(Clone)]
pub(crate) struct Database {
    storage: salsa::Storage<Self>,
    shared: Arc<Shared>,
}

impl Database {
    pub fn new(shared: Shared) -> Self {
        Self {
            storage: salsa::Storage::default(),
            shared: Arc::new(shared),
        }
    }

    /// Lets go of the cache, and leaks the results.
    pub fn abandon(self) {
        std::mem::forget(self.storage);
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn shared(&self) -> &Shared {
        &self.shared
    }
}
