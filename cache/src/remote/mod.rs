//! The shared tier, on any server of the Bazel Remote Execution API.
//!
//! A key becomes an action whose command is `vxcook-1 KEY`. Its result has one output file for
//! each blob and then one called `entry`, which repeats the key and gives the metadata and the
//! blobs' BLAKE3 digests. Every download is checked against that.

mod client;
mod connection;
mod proto;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use prost::Message;

use self::client::{Blobs, Client};
use self::proto::{ActionResult, Digest, OutputFile};
use crate::cache::Store;
use crate::warnings::Trouble;
use crate::write::Action;
use crate::{Blob, Entry, Key, RemoteOptions, record, unpoisoned};

/// Changes with the layout of a result.
const PROGRAM: &str = "vxcook-1";
const ENTRY_FILE: &str = "entry";
/// The group of downloads. No map's name has a NUL.
const GROUP: &str = "\0remote";
/// About how much is held in memory at a time.
const ROUND_BYTES: u64 = 16 << 20;
const KEYS_PER_ROUND: usize = 1024;
/// Larger results are neither uploaded nor believed.
const MAX_ACTION_BYTES: u64 = 64 << 20;
/// How long a watcher leaves a failed server alone.
const RETRY_AFTER: Duration = Duration::from_secs(600);

pub(crate) struct Remote {
    options: RemoteOptions,
    link: Mutex<Link>,
    known: Mutex<Known>,
}

enum Link {
    Untried,
    Up(Arc<Client>),
    Down(Instant),
}

/// What this cook has learnt about the server, so that an upload need not ask again.
#[derive(Default)]
struct Known {
    present: BTreeSet<Key>,
    /// Missing, incomplete or wrong.
    lacking: BTreeSet<Key>,
}

/// Why a result gave no entry.
enum Unusable {
    /// The server has evicted part of it.
    Incomplete,
    Wrong,
}

impl Remote {
    pub fn new(options: RemoteOptions) -> Self {
        Self {
            options,
            link: Mutex::new(Link::Untried),
            known: Mutex::default(),
        }
    }

    /// Copies into the store those of `keys` that only the server has.
    pub fn download(&self, store: &Store, keys: &[Key]) {
        let _span = tracing::debug_span!("remote download").entered();
        let mut wanted: BTreeSet<_> = keys
            .iter()
            .copied()
            .filter(|key| store.get(key).is_none())
            .collect();
        wanted.retain(|key| !self.known().lacking.contains(key));
        for keys in Vec::from_iter(wanted).chunks(KEYS_PER_ROUND) {
            self.attempt(store, |client| self.download_some(client, store, keys));
        }
        store.seal(GROUP);
    }

    /// Ends a cook, sending the server those of `keys` that it lacks if writing is allowed.
    pub fn upload(&self, store: &Store, keys: &[Key]) {
        let _span = tracing::debug_span!("remote upload").entered();
        let Known { present, lacking } = std::mem::take(&mut *self.known());
        if !self.options.write {
            return;
        }
        let (mut shared, unsure): (Vec<Key>, Vec<Key>) =
            keys.iter().partition(|key| present.contains(key));
        for keys in unsure.chunks(KEYS_PER_ROUND) {
            self.attempt(store, |client| {
                let (mut missing, unknown): (Vec<Key>, Vec<Key>) =
                    keys.iter().partition(|key| lacking.contains(key));
                let results = client.get_results(unknown.iter().map(action_digest).collect())?;
                missing.extend(
                    unknown
                        .into_iter()
                        .zip(results)
                        .filter_map(|(key, result)| result.is_none().then_some(key)),
                );
                upload_some(client, store, &missing)?;
                shared.extend(keys);
                Ok(())
            });
        }
        self.known().present.extend(shared);
    }

    fn download_some(&self, client: &Client, store: &Store, keys: &[Key]) -> Result<(), String> {
        let results = client.get_results(keys.iter().map(action_digest).collect())?;
        let mut round = Vec::new();
        let mut bytes = 0;
        for (&key, result) in keys.iter().zip(results) {
            match result {
                None => self.reject(store, key, Unusable::Incomplete),
                Some(result) if size(&result) > MAX_ACTION_BYTES => {
                    self.reject(store, key, Unusable::Wrong)
                }
                Some(result) => {
                    bytes += size(&result);
                    round.push((key, result));
                }
            }
            if bytes >= ROUND_BYTES {
                self.fetch(client, store, std::mem::take(&mut round))?;
                bytes = 0;
            }
        }
        self.fetch(client, store, round)
    }

    fn fetch(
        &self,
        client: &Client,
        store: &Store,
        results: Vec<(Key, ActionResult)>,
    ) -> Result<(), String> {
        let files = results.iter().flat_map(|(_, result)| &result.output_files);
        let blobs = client.read_blobs(files.map(|file| file.digest.clone()).collect())?;
        for (key, result) in results {
            match unpack(key, &result, &blobs) {
                Ok((entry, bytes)) => {
                    store.put(GROUP, &[Action::new(key, &entry, &bytes)]);
                    self.known().present.insert(key);
                }
                Err(why) => self.reject(store, key, why),
            }
        }
        Ok(())
    }

    fn reject(&self, store: &Store, key: Key, why: Unusable) {
        self.known().lacking.insert(key);
        if matches!(why, Unusable::Wrong) {
            store.warnings.add(
                Trouble::Remote,
                "the remote cache sent data that failed verification; that work is done locally",
            );
        }
    }

    /// Does some work with the server, unless it has failed lately.
    fn attempt(&self, store: &Store, work: impl FnOnce(&Client) -> Result<(), String>) {
        let outcome = self
            .client()
            .and_then(|client| client.map_or(Ok(()), |client| work(&client)));
        if let Err(why) = outcome {
            *unpoisoned(self.link.lock()) = Link::Down(Instant::now());
            store.warnings.add(
                Trouble::Remote,
                format!("carrying on without the remote cache: {why}"),
            );
        }
    }

    fn client(&self) -> Result<Option<Arc<Client>>, String> {
        let mut link = unpoisoned(self.link.lock());
        match &*link {
            Link::Up(client) => return Ok(Some(client.clone())),
            Link::Down(since) if since.elapsed() < RETRY_AFTER => return Ok(None),
            Link::Untried | Link::Down(_) => *link = Link::Down(Instant::now()),
        }
        let client = Arc::new(Client::connect(&self.options)?);
        *link = Link::Up(client.clone());
        Ok(Some(client))
    }

    fn known(&self) -> std::sync::MutexGuard<'_, Known> {
        unpoisoned(self.known.lock())
    }
}

/// Sends blobs ahead of the results that name them.
fn upload_some(client: &Client, store: &Store, keys: &[Key]) -> Result<(), String> {
    let mut keys = keys.iter().peekable();
    while keys.peek().is_some() {
        let (mut blobs, mut results, mut bytes) = (Blobs::new(), Vec::new(), 0);
        while bytes < ROUND_BYTES
            && let Some(key) = keys.next()
        {
            if let Some(result) = pack(store, key, &mut blobs) {
                bytes += size(&result);
                results.push((action_digest(key), result));
            }
        }
        client.write_blobs(&blobs)?;
        client.put_results(results)?;
    }
    Ok(())
}

/// A local entry as a result, with all that it needs added to `blobs`.
fn pack(store: &Store, key: &Key, blobs: &mut Blobs) -> Option<ActionResult> {
    let entry = store.get(key)?;
    let mut files = Vec::new();
    for (number, blob) in entry.blobs.iter().enumerate() {
        let mut bytes = vec![0; blob.len as usize];
        store.read(blob, &mut bytes).ok()?;
        files.push((format!("blob-{number:06}"), bytes));
    }
    files.push((ENTRY_FILE.into(), record::encode(&(key, &entry))));
    if files
        .iter()
        .map(|(_, bytes)| bytes.len() as u64)
        .sum::<u64>()
        > MAX_ACTION_BYTES
    {
        return None;
    }
    let mut add = |bytes: Vec<u8>| {
        let digest = Digest::of(&bytes);
        blobs.insert(digest.clone(), bytes);
        digest
    };
    // The API asks for the command and the action to be stored as well.
    action(key)
        .into_iter()
        .for_each(|message| drop(add(message)));
    let output_files = files
        .into_iter()
        .map(|(path, bytes)| OutputFile {
            path,
            digest: add(bytes),
        })
        .collect();
    Some(ActionResult { output_files })
}

/// The entry in a result and the bytes of its blobs, all verified.
fn unpack<'a>(
    key: Key,
    result: &ActionResult,
    blobs: &'a Blobs,
) -> Result<(Entry, Vec<&'a [u8]>), Unusable> {
    let mut files: Vec<_> = result.output_files.iter().collect();
    files.sort_by_key(|file| &file.path);
    let contents = files
        .iter()
        .map(|file| blobs.get(&file.digest).map(Vec::as_slice));
    let mut contents: Vec<_> = contents
        .collect::<Option<_>>()
        .ok_or(Unusable::Incomplete)?;
    let (stated_key, entry): (Key, Entry) = contents
        .pop()
        .and_then(record::decode)
        .ok_or(Unusable::Wrong)?;
    let is_right = stated_key == key
        && contents
            .iter()
            .map(|bytes| Blob::of(bytes))
            .eq(entry.blobs.iter().copied());
    is_right.then_some((entry, contents)).ok_or(Unusable::Wrong)
}

/// The encoded command and action that stand for a key.
fn action(key: &Key) -> [Vec<u8>; 2] {
    let command = proto::Command {
        arguments: vec![PROGRAM.into(), proto::hex(&key.0)],
    }
    .encode_to_vec();
    let action = proto::Action {
        command_digest: Digest::of(&command),
        input_root_digest: Digest::of(&[]),
    };
    [command, action.encode_to_vec()]
}

fn action_digest(key: &Key) -> Digest {
    let [_, action] = action(key);
    Digest::of(&action)
}

fn size(result: &ActionResult) -> u64 {
    result
        .output_files
        .iter()
        .fold(0, |sum, file| sum.saturating_add(file.digest.size_bytes))
}
