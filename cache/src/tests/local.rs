//! Reuse, the cap and clean-up.

use std::fs;

use tempfile::tempdir;

use super::*;
use crate::evict::MAX_SMALL_PACKS;
use crate::folder::{Folder, files_under};
use crate::{Damaged, maintenance};

#[test]
fn a_second_cache_reuses_the_first_ones_work() {
    let dir = tempdir().unwrap();
    let first = open(dir.path());
    assert!(files_under(dir.path()).is_empty());
    assert_eq!(cook(&first, 0..30), 30);
    assert_eq!(first.take_warnings(), [""; 0]);
    drop(first);
    assert_eq!(cook(&open(dir.path()), 0..35), 5);
    let info = maintenance::info(dir.path());
    assert_eq!((info.packs, info.actions, info.blobs), (4, 35, 35 + 3 + 1));
}

#[test]
fn identical_blobs_of_a_group_are_stored_once() {
    let dir = tempdir().unwrap();
    let cache = open(dir.path());
    for action in 0..5 {
        cache.put("map", key(action), b"", &[&[7; 10_000], &[7; 10_000]]);
    }
    cache.seal("map");
    assert!((10_000..11_000).contains(&maintenance::info(dir.path()).bytes));
}

#[test]
fn the_index_finds_keys_in_records_that_were_not_read() {
    let dir = tempdir().unwrap();
    cook(&open(dir.path()), 0..1000);
    let cache = open(dir.path());
    let unread = || {
        cache
            .store
            .catalog()
            .ids_in(crate::catalog::State::Unread)
            .len()
    };
    assert!(!has(&cache, 5000));
    assert_eq!(unread(), 100, "a miss read records");
    assert!(has(&cache, 500));
    assert_eq!(unread(), 99);
    assert!((0..1000).all(|action| has(&cache, action)));
    assert_eq!(unread(), 0);
}

#[test]
fn a_cook_beside_an_idle_watcher_shares_work_and_notes() {
    let dir = tempdir().unwrap();
    let watcher = open(dir.path());
    watcher.set_note("keys", b"one".to_vec());
    cook(&watcher, 0..300);
    assert!(watcher.store.index.reader().is_some());

    let other = open(dir.path());
    assert!(other.store.index.reader().is_none());
    assert_eq!(other.note("keys").unwrap(), b"one");
    other.set_note("keys", b"two".to_vec());
    assert_eq!(cook(&other, 0..310), 10);
    assert_eq!(cook(&watcher, 0..310), 0);
    assert_eq!(watcher.note("keys").unwrap(), b"two");
    assert_eq!(watcher.note("other"), None);
}

#[test]
fn the_least_recently_used_goes_first() {
    let dir = tempdir().unwrap();
    for actions in [0..10, 10..20, 20..30, 0..10] {
        cook(&open(dir.path()), actions);
    }
    let bytes = maintenance::info(dir.path()).bytes;
    assert_eq!(maintenance::gc(dir.path(), bytes - 1).unwrap().packs, 1);
    let cache = open(dir.path());
    assert_eq!(
        [0, 10, 20].map(|action| has(&cache, action)),
        [true, false, true]
    );
}

#[test]
fn the_current_cook_is_spared_even_beyond_the_cap() {
    let dir = tempdir().unwrap();
    cook(&capped(dir.path(), 1), 0..20);
    assert_eq!(cook(&capped(dir.path(), 1), 10..30), 10);
    assert_eq!(maintenance::info(dir.path()).actions, 20);
}

/// Makes a thousand edits beside twenty actions that stay in use.
fn edit_often(cache: &Cache, check: impl Fn()) {
    cook(cache, 0..20);
    for edit in 100..1100 {
        let session = cache.begin();
        put(cache, edit);
        session.finish(&(0..20).chain([edit]).map(key).collect::<Vec<_>>());
        check();
    }
    assert!((0..20).chain(1090..1100).all(|action| has(cache, action)));
}

#[test]
fn the_cap_holds_over_a_thousand_edits() {
    let dir = tempdir().unwrap();
    let packs = Folder::new(dir.path()).packs();
    edit_often(&capped(dir.path(), 80_000), || {
        assert!(crate::index::size(&packs) <= 80_000)
    });
}

#[test]
fn small_packs_do_not_pile_up() {
    let dir = tempdir().unwrap();
    let cache = open(dir.path());
    edit_often(&cache, || {
        assert!(cache.store.catalog().packs.len() <= MAX_SMALL_PACKS + 3)
    });
    assert!(maintenance::info(dir.path()).packs <= MAX_SMALL_PACKS + 3);
}

#[test]
fn small_packs_are_counted_without_reading_their_records() {
    let dir = tempdir().unwrap();
    let cache = open(dir.path());
    let edit = |cache: &Cache, action| cook(cache, action..action + 1);
    (0..=MAX_SMALL_PACKS as u64).for_each(|action| _ = edit(&cache, action));
    drop(cache);
    edit(&open(dir.path()), 9999);
    assert!(maintenance::info(dir.path()).packs < MAX_SMALL_PACKS);
}

#[test]
fn blobs_held_across_a_clear_are_damaged_until_put_again() {
    let dir = tempdir().unwrap();
    let watcher = open(dir.path());
    cook(&watcher, 0..1);
    let blob = watcher.get(&key(0)).unwrap().blobs[0];
    maintenance::clear(dir.path()).unwrap();
    let _session = watcher.begin();
    let mut bytes = vec![0; blob.len as usize];
    assert_eq!(watcher.read(&blob, &mut bytes), Err(Damaged));
    assert_eq!(watcher.get(&key(0)), None);
    put(&watcher, 0);
    assert_eq!(watcher.read(&blob, &mut bytes), Ok(()));
}

#[test]
fn clear_deletes_only_what_is_ours() {
    let dir = tempdir().unwrap();
    let write = |name: &str| {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, "mine").unwrap();
        path
    };
    let foreign = ["a.txt", "v1/a.txt", "v1/packs/a.pack", "v1/notes/a.note"].map(write);
    let stamp = write("v1/stamps/a");
    maintenance::clear(dir.path()).unwrap();
    assert_eq!(
        files_under(dir.path()).len(),
        5,
        "no cook has been here, so nothing is ours"
    );

    cook(&open(dir.path()), 0..20);
    assert_eq!(maintenance::clear(dir.path()).unwrap().packs, 2);
    assert!(foreign.iter().all(|path| path.exists()) && !stamp.exists());
    assert_eq!(maintenance::info(dir.path()), maintenance::Info::default());
}

#[test]
fn a_temporary_cache_works_and_shares_nothing() {
    let cache = Cache::temporary();
    assert_eq!((cook(&cache, 0..30), cook(&cache, 0..30)), (30, 0));
    assert_eq!(cache.take_warnings(), [""; 0]);
    assert!(!has(&Cache::temporary(), 0));
}

#[test]
fn the_cap_holds_although_a_cook_uses_a_little_of_every_pack() {
    const CAP: u64 = 60_000;
    let dir = tempdir().unwrap();
    let mut used = Vec::new();
    for first in (0..200).step_by(10) {
        let cache = capped(dir.path(), CAP);
        let session = cache.begin();
        (first..first + 10).for_each(|action| _ = put(&cache, action));
        used.push(first);
        assert!(used.iter().all(|&action| has(&cache, action)));
        session.finish(&Vec::from_iter(used.iter().copied().map(key)));
        assert!(maintenance::info(dir.path()).bytes <= CAP, "after {first}");
        assert_eq!(cache.take_warnings(), [""; 0]);
    }
}

#[test]
fn a_cook_that_needs_more_than_the_cap_says_so() {
    let dir = tempdir().unwrap();
    let cache = capped(dir.path(), 1000);
    cook(&cache, 0..20);
    assert!(cache.take_warnings()[0].contains("`max_size`"));
}

#[test]
fn a_lost_blob_that_came_back_in_another_pack_makes_its_actions_whole() {
    let dir = tempdir().unwrap();
    let store = |cache: &Cache, action| cache.put("map", key(action), &[], &[b"shared"]).blobs[0];
    let cache = open(dir.path());
    let session = cache.begin();
    let [blob, _] = [0, 1].map(|action| store(&cache, action));
    session.finish(&[key(0), key(1)]);
    for file in files_under(&Folder::new(dir.path()).packs()) {
        if file.extension().is_some_and(|end| end == "pack") {
            fs::write(file, b"broken").unwrap();
        }
    }
    let session = cache.begin();
    assert_eq!(cache.read(&blob, &mut [0; 6]), Err(Damaged));
    store(&cache, 0);
    session.finish(&[key(0), key(1)]);
    drop(cache);
    assert!(open(dir.path()).get(&key(1)).is_some());
}

#[test]
fn results_put_together_read_back_whatever_their_sizes() {
    let dir = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(4);
    let lengths = [10, 0, 20_000, 20_000, 5, 100_000, 7, 32_768, 1, 1];
    let mut all =
        Vec::from_iter(lengths.map(|len| Vec::from_iter((0..len).map(|_| random.u8(..)))));
    all.extend([all[2].clone(), all[5].clone()]);
    let results = Vec::from_iter((0..).map(key).zip(all.iter().map(Vec::as_slice)));
    let read_back = |cache: &Cache| {
        for (key, expected) in &results {
            let mut bytes = vec![0; expected.len()];
            let blob = cache.get(key).unwrap().blobs[0];
            cache.read(&blob, &mut bytes).unwrap();
            assert!(bytes == *expected);
        }
    };
    for cache in [open(dir.path()), Cache::temporary(), Cache::in_memory()] {
        let session = cache.begin();
        for some in results.chunks(7) {
            assert_eq!(cache.put_all("values", some).len(), some.len());
        }
        read_back(&cache);
        session.finish(&[]);
    }
    read_back(&open(dir.path()));
}
