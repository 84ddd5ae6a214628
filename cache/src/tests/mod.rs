//! Tests that use the cache as a cook does.

mod faults;
mod local;

use std::ops::Range;
use std::path::Path;

use crate::{Cache, Key, Options};

const ACTIONS_PER_GROUP: u64 = 10;

pub(crate) fn open(dir: &Path) -> Cache {
    capped(dir, crate::DEFAULT_MAX_BYTES)
}

/// A cache that waits for sled however busy the machine is.
fn capped(dir: &Path, max_bytes: u64) -> Cache {
    let options = Options {
        max_bytes,
        ..Options::default()
    };
    Cache::new(Some(dir), options, crate::maintenance::PATIENCE)
}

pub(crate) fn key(action: u64) -> Key {
    Key(blake3::hash(&action.to_le_bytes()).into())
}

/// An action's outputs: one of its own, one that many share, and an empty one.
pub(crate) fn outputs(action: u64) -> [Vec<u8>; 3] {
    let mut random = fastrand::Rng::with_seed(action);
    let mut own = vec![0; random.usize(500..1500)];
    random.fill(&mut own);
    [own, vec![(action % 3) as u8; 100], Vec::new()]
}

pub(crate) fn put(cache: &Cache, action: u64) -> crate::Entry {
    let group = (action / ACTIONS_PER_GROUP).to_string();
    cache.put(
        &group,
        key(action),
        &action.to_le_bytes(),
        &outputs(action).each_ref().map(Vec::as_slice),
    )
}

/// Whether the cache gives back an action. What it does give must be right.
pub(crate) fn has(cache: &Cache, action: u64) -> bool {
    let Some(entry) = cache.get(&key(action)) else {
        return false;
    };
    assert_eq!(*entry.meta, action.to_le_bytes());
    assert_eq!(entry.blobs.len(), 3);
    entry
        .blobs
        .iter()
        .zip(outputs(action))
        .all(|(blob, expected)| {
            let mut bytes = vec![0; blob.len as usize];
            cache
                .read(blob, &mut bytes)
                .map(|()| assert_eq!(bytes, expected))
                .is_ok()
        })
}

/// Cooks some actions and returns how many had to run.
pub(crate) fn cook(cache: &Cache, actions: Range<u64>) -> usize {
    let session = cache.begin();
    let keys: Vec<_> = actions.clone().map(key).collect();
    cache.prefetch(&keys);
    let mut ran = 0;
    for action in actions {
        if !has(cache, action) {
            put(cache, action);
            assert!(
                has(cache, action),
                "action {action} is unreadable after put"
            );
            ran += 1;
        }
    }
    session.finish(&keys);
    ran
}
