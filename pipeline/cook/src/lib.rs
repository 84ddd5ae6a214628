//! The incremental cook: salsa queries over the cache, their driver and the watcher.
