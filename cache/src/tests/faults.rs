//! Damage, lost files and crowds.

use std::fs;

use tempfile::tempdir;

use super::*;
use crate::folder::{Folder, files_under};
use crate::maintenance;

fn harm(path: &Path, random: &mut fastrand::Rng) {
    let mut bytes = fs::read(path).unwrap();
    let at = random.usize(..bytes.len().max(1));
    match random.u8(..3) {
        0 if !bytes.is_empty() => bytes[at] ^= 1 << random.u8(..8),
        1 => bytes.truncate(at),
        _ => return fs::remove_file(path).unwrap(),
    }
    fs::write(path, bytes).unwrap();
}

#[test]
fn the_next_cook_repairs_any_file_and_the_one_after_does_nothing() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut faults, mut repairs) = (0, 0);
    while faults < 200 {
        let dir = tempdir().unwrap();
        let cook_with_note = || {
            let cache = open(dir.path());
            assert!(cache.note("keys").is_none_or(|note| note == b"parts"));
            cache.set_note("keys", b"parts".to_vec());
            let ran = cook(&cache, 0..30);
            (ran, cache.take_warnings().len())
        };
        cook_with_note();
        for path in files_under(dir.path()) {
            if path.exists() {
                harm(&path, &mut random);
                faults += 1;
                repairs += usize::from(cook_with_note().0 > 0);
                assert_eq!(
                    cook_with_note(),
                    (0, 0),
                    "after damage to {}",
                    path.display()
                );
            }
        }
    }
    assert!(repairs > 20, "only {repairs} faults cost any work");
}

#[test]
fn a_damaged_index_is_rebuilt() {
    let dir = tempdir().unwrap();
    let folder = Folder::new(dir.path());
    cook(&open(dir.path()), 0..30);
    assert!(crate::index::is_sound(&folder.index()));
    fs::write(folder.index().join("db"), [0xff; 5000]).unwrap();
    assert_eq!(cook(&open(dir.path()), 0..30), 0);
    let cache = open(dir.path());
    let index = cache.store.index.reader().unwrap();
    let listed = |id| index.keys_of(id).unwrap().len();
    assert_eq!(
        folder.list().records.into_iter().map(listed).sum::<usize>(),
        30
    );
}

#[test]
fn verify_names_and_deletes_a_damaged_pack() {
    let dir = tempdir().unwrap();
    let folder = Folder::new(dir.path());
    cook(&open(dir.path()), 0..30);
    let pack = folder.pack(folder.list().records.pop_first().unwrap());
    let mut bytes = fs::read(&pack).unwrap();
    bytes[9] ^= 1;
    fs::write(&pack, bytes).unwrap();
    assert_eq!(maintenance::verify(dir.path()).unwrap().damaged, [pack]);
    assert!(maintenance::verify(dir.path()).unwrap().damaged.is_empty());
    assert_eq!(cook(&open(dir.path()), 0..30), 10);
}

#[test]
fn an_unwritable_cache_costs_one_warning() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let cache = open(&file.path().join("cache"));
    assert_eq!((cook(&cache, 0..30), cook(&cache, 0..30)), (30, 0));
    let warnings = cache.take_warnings();
    assert!(
        matches!(&warnings[..], [line] if line.contains("cannot write")),
        "{warnings:?}"
    );
}

#[test]
fn leftovers_are_cleaned_once_no_cook_is_running() {
    let dir = tempdir().unwrap();
    let folder = Folder::new(dir.path());
    let running = open(dir.path());
    let session = running.begin();
    put(&open(dir.path()), 99);
    cook(&open(dir.path()), 0..10);
    assert_eq!(folder.list().unfinished.len(), 1);
    session.finish(&[]);
    assert!(folder.list().unfinished.is_empty());
}

#[test]
fn cooks_and_clean_ups_overlap() {
    let dir = tempdir().unwrap();
    let dir = dir.path();
    cook(&open(dir), 0..10);
    std::thread::scope(|scope| {
        for seed in 0..3 {
            scope.spawn(move || {
                let mut random = fastrand::Rng::with_seed(seed);
                let cache = capped(dir, 60_000);
                for _ in 0..30 {
                    let first = random.u64(..100);
                    cook(&cache, first..first + 20);
                    std::thread::sleep(std::time::Duration::from_millis(random.u64(..8)));
                }
                assert_eq!(cache.take_warnings(), [""; 0]);
            });
        }
        for _ in 0..5 {
            maintenance::gc(dir, 20_000).unwrap();
            assert!(maintenance::verify(dir).unwrap().damaged.is_empty());
            maintenance::clear(dir).unwrap();
        }
    });
}

#[test]
fn threads_share_more_groups_than_there_are_handles() {
    let dir = tempdir().unwrap();
    let cache = open(dir.path());
    let session = cache.begin();
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let cache = &cache;
            scope.spawn(move || {
                for action in (thread..1000).step_by(4) {
                    put(cache, action);
                    assert!(has(cache, action));
                }
                cache.seal("0");
            });
        }
    });
    drop(session);
    assert_eq!(cook(&open(dir.path()), 0..1000), 0);
}
