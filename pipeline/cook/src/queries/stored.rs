//! Results that outlive the process, kept in the cache under a hash of all that they depend on.

use serde::Serialize;
use serde::de::DeserializeOwned;
use vxcook_cache::Key;
use vxcook_model::{Diagnostic, Digest};
use vxcook_voxelize::stages::pak::Blob;

use crate::MESH_CODE;
use crate::database::{Db, cache};
use crate::report::{Stage, Subject};

/// A piece of work whose result is a small value and some bulky blobs.
pub(super) struct Action<'a> {
    pub key: Key,
    pub stage: Stage,
    pub map: &'a str,
    pub chunk: vxcook_voxelize::measure::ChunkPos,
}

/// The key of the work called `name` over inputs with these digests.
pub(super) fn key(name: &str, inputs: &[Digest]) -> Key {
    Key(Digest::of(&(name, MESH_CODE, inputs)).0)
}

impl Action<'_> {
    /// The stored result, or else that of `run`, which is then stored.
    pub fn result<T, Item>(
        &self,
        db: &dyn Db,
        run: impl FnOnce() -> (T, Vec<Vec<Item>>),
    ) -> (T, Vec<Blob>)
    where
        T: Serialize + DeserializeOwned,
        Item: bytemuck::Pod,
    {
        let shared = db.shared();
        let hit = cache(db).get(&self.key);
        if let Some(entry) = hit.as_ref().filter(|_| !shared.options.verify)
            && let Ok(value) = postcard::from_bytes(&entry.meta)
        {
            let subject = Subject::Chunk(self.map.to_owned(), self.chunk);
            shared.journal.count(self.stage, subject, -1);
            return (value, entry.blobs.iter().copied().map(from_cache).collect());
        }

        // Only reading finds damage, which the cache then reports. A fresh copy is about to hide it.
        for blob in hit.iter().flat_map(|entry| &entry.blobs) {
            let _ = cache(db).read(blob, &mut vec![0; blob.len as usize]);
        }
        let _span =
            tracing::info_span!("chunk", stage = self.stage.name(), map = self.map).entered();
        let (value, bulk) = run();
        let meta = postcard::to_stdvec(&value).expect("results have sequences of known length");
        let blobs: Vec<&[u8]> = bulk
            .iter()
            .map(|items| bytemuck::cast_slice(items))
            .collect();
        let entry = tracing::info_span!("store")
            .in_scope(|| cache(db).put(self.map, self.key, &meta, &blobs));
        if hit.is_some_and(|hit| shared.options.verify && hit != entry) {
            shared
                .journal
                .with(|entries| entries.mismatches.push(self.mismatch()));
        }
        (value, entry.blobs.into_iter().map(from_cache).collect())
    }

    fn mismatch(&self) -> Diagnostic {
        let (stage, x, y) = (self.stage.name(), self.chunk.x, self.chunk.y);
        mismatch(format_args!("{stage} of chunk {x},{y}")).on_map(self.map)
    }
}

/// The group of the values that are read whole. They are small, so one file holds a cook's.
pub(crate) const VALUE_GROUP: &str = "values";

/// A stored value, unless it is missing, damaged or to be verified.
pub(super) fn load<T: DeserializeOwned>(db: &dyn Db, key: &Key) -> Option<T> {
    let blob = *cache(db).get(key)?.blobs.first()?;
    let mut bytes = vec![0; blob.len as usize];
    cache(db).read(&blob, &mut bytes).ok()?;
    (postcard::from_bytes(&bytes).ok()).filter(|_| !db.shared().options.verify)
}

/// The stored value, or else that of `run`, which is then stored. `what` names it in an error.
pub(super) fn value<T: Serialize + DeserializeOwned>(
    db: &dyn Db,
    key: Key,
    what: impl std::fmt::Display,
    run: impl FnOnce() -> T,
) -> T {
    load(db, &key).unwrap_or_else(|| store(db, key, what, run()))
}

/// Like [`value`] for each of `keys`. `run` and `what` are given a key's place among them.
pub(super) fn values<T: Serialize + DeserializeOwned>(
    db: &dyn Db,
    keys: &[Key],
    what: impl Fn(usize) -> String,
    run: impl Fn(usize) -> T,
) -> Vec<T> {
    let mut fresh = Vec::new();
    let value = |(place, key): (usize, &Key)| {
        load(db, key).unwrap_or_else(|| {
            let value = run(place);
            fresh.push((place, encoded(&value)));
            value
        })
    };
    let values = keys.iter().enumerate().map(value).collect();
    let results = fresh.iter().map(|(place, bytes)| (keys[*place], &**bytes));
    store_all(db, &Vec::from_iter(results), |at| what(fresh[at].0));
    values
}

/// Stores a value, and gives it back.
pub(super) fn store<T: Serialize>(
    db: &dyn Db,
    key: Key,
    what: impl std::fmt::Display,
    value: T,
) -> T {
    store_all(db, &[(key, &encoded(&value))], |_| what.to_string());
    value
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    let bytes = postcard::to_extend(value, Vec::with_capacity(4096));
    bytes.expect("results have sequences of known length")
}

/// Under `--verify` it compares each with the one that was there.
fn store_all(db: &dyn Db, results: &[(Key, &[u8])], what: impl Fn(usize) -> String) {
    let shared = db.shared();
    let verified = results.iter().filter(|_| shared.options.verify);
    let before: Vec<_> = verified.map(|(key, _)| cache(db).get(key)).collect();
    let now = cache(db).put_all(VALUE_GROUP, results);
    for (at, (before, now)) in before.into_iter().zip(now).enumerate() {
        if before.is_some_and(|before| before != now) {
            (shared.journal).with(|entries| entries.mismatches.push(mismatch(what(at))));
        }
    }
}

fn mismatch(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("the cached {what} differs from a fresh one"))
        .hint("the local entry has been replaced; if it came from a remote cache, check who can write there")
}

fn from_cache(blob: vxcook_cache::Blob) -> Blob {
    Blob {
        digest: Digest(blob.digest),
        len: blob.len,
    }
}

pub(crate) fn to_cache(blob: Blob) -> vxcook_cache::Blob {
    vxcook_cache::Blob {
        digest: blob.digest.0,
        len: blob.len,
    }
}
