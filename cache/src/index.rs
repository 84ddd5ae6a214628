//! The sled index: which keys each pack holds, and when it was last used.
//!
//! One background thread opens and writes it, and nobody waits for that thread without a limit.
//! sled can panic, hang or abort on damaged files, so it is only shown files whose digest was
//! noted when it last wrote them. Anything else is discarded and rebuilt from the records.

use std::fs::{self, File};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Condvar, Mutex, OnceLock};
use std::time::Duration;

use crate::folder::{Folder, file_len, files_under};
use crate::record::PackId;
use crate::{Key, unpoisoned};

const PAGE_CACHE_BYTES: u64 = 4 << 20;
/// sled never gives space back, so an index that has grown to this size starts afresh.
const MAX_BYTES: u64 = 64 << 20;
/// The index is written out once cooks have paused for this long.
const IDLE: Duration = Duration::from_secs(1);
const MAX_QUEUED_BATCHES: usize = 256;
const DIGEST_FILE: &str = "digest";
/// On Windows, sled's lock keeps even this process from reading its file until it is closed.
const LOCK_BARS_READS: bool = cfg!(windows);

/// Rows are `p pack → last use` and `l pack → its short keys`. A row for each key would make sled
/// several times slower to open and to write.
const PACK_ROW: &[u8] = b"p";
const LIST_ROW: &[u8] = b"l";
/// Goes into the digest, so that an index with other rows is rebuilt.
const LAYOUT: &str = "vxcook index: short keys by pack";

/// How long a process waits for sled before it does without.
#[derive(Clone, Copy)]
pub(crate) struct Patience {
    /// For it to open, after which the records are read instead.
    pub open: Duration,
    /// For it to write the last batch, at the end of the process.
    pub close: Duration,
}

impl Patience {
    pub const COOK: Self = Self {
        open: Duration::from_millis(300),
        close: Duration::from_millis(60),
    };
}

/// The start of a key. Two that are equal by chance cost a miss, since the record has whole keys.
pub(crate) type ShortKey = [u8; 8];

pub(crate) fn shortened(key: &Key) -> ShortKey {
    std::array::from_fn(|at| key.0[at])
}

pub(crate) struct Index {
    folder: Option<Folder>,
    patience: Patience,
    queue: OnceLock<SyncSender<Batch>>,
    status: Arc<(Mutex<Status>, Condvar)>,
}

enum Status {
    Opening,
    /// Still opening, but not worth waiting for.
    Late,
    Open(Reader),
    /// Closed, with its digest still to be noted.
    Closing,
    Closed,
}

/// A pack's latest use, with its keys unless the index has them.
pub(crate) struct Use {
    pub id: PackId,
    pub time: u64,
    pub keys: Option<Vec<ShortKey>>,
}

pub(crate) enum Batch {
    Record(Vec<Use>),
    Forget(Vec<PackId>),
}

impl Index {
    pub fn new(folder: Option<Folder>, patience: Patience) -> Self {
        Self {
            folder,
            patience,
            queue: OnceLock::new(),
            status: Arc::new((Mutex::new(Status::Opening), Condvar::new())),
        }
    }

    /// Starts opening sled in the background, once.
    pub fn start(&self) -> Option<&SyncSender<Batch>> {
        let folder = self.folder.as_ref()?;
        Some(self.queue.get_or_init(|| {
            let (queue, batches) = mpsc::sync_channel(MAX_QUEUED_BATCHES);
            let (folder, status) = (folder.clone(), self.status.clone());
            let set = move |new| {
                *unpoisoned(status.0.lock()) = new;
                status.1.notify_all();
            };
            // Without the thread, the wait for it runs out and the records serve.
            let _ = std::thread::Builder::new()
                .name("cache index".into())
                .spawn(move || {
                    let outcome = catch_unwind(AssertUnwindSafe(|| serve(&folder, &batches, &set)));
                    if let Ok(Err(error)) = outcome {
                        tracing::debug!("carrying on without the cache's index: {error}");
                    }
                    set(Status::Closed);
                });
            queue
        }))
    }

    pub fn record(&self, uses: Vec<Use>) {
        self.send(Batch::Record(uses));
    }

    pub fn forget(&self, ids: &[PackId]) {
        self.send(Batch::Forget(ids.to_vec()));
    }

    /// The open index, or `None` if it is locked, broken or slow.
    pub fn reader(&self) -> Option<Reader> {
        self.start()?;
        let (status, changed) = &*self.status;
        let is_opening = |status: &mut Status| matches!(status, Status::Opening);
        let (mut status, _) = unpoisoned(changed.wait_timeout_while(
            unpoisoned(status.lock()),
            self.patience.open,
            is_opening,
        ));
        match &*status {
            Status::Open(reader) => return Some(reader.clone()),
            Status::Opening => *status = Status::Late,
            Status::Late | Status::Closing | Status::Closed => {}
        }
        None
    }

    /// A batch that finds the queue full or closed is dropped; the files say the same.
    fn send(&self, batch: Batch) {
        if let Some(queue) = self.queue.get() {
            let _ = queue.try_send(batch);
        }
    }
}

impl Drop for Index {
    fn drop(&mut self) {
        if self.queue.take().is_some() {
            let (status, changed) = &*self.status;
            let is_busy = |status: &mut Status| !matches!(status, Status::Late | Status::Closed);
            drop(changed.wait_timeout_while(
                unpoisoned(status.lock()),
                self.patience.close,
                is_busy,
            ));
        }
    }
}

/// Look-ups in the open index.
#[derive(Clone)]
pub(crate) struct Reader(Arc<sled::Db>);

impl Reader {
    pub fn keys_of(&self, id: PackId) -> Option<Vec<ShortKey>> {
        let keys = self.0.get(row(LIST_ROW, id)).ok()??;
        Some(keys.as_chunks().0.to_vec())
    }

    pub fn last_use(&self, id: PackId) -> Option<u64> {
        let time = self.0.get(row(PACK_ROW, id)).ok()??;
        Some(u64::from_be_bytes(*time.first_chunk()?))
    }

    fn apply(&self, batch: Batch) -> sled::Result<()> {
        let mut rows = sled::Batch::default();
        match batch {
            Batch::Record(uses) => {
                for Use { id, time, keys } in uses {
                    if self.last_use(id) < Some(time) {
                        rows.insert(row(PACK_ROW, id), &time.to_be_bytes());
                    }
                    if let Some(keys) = keys {
                        rows.insert(row(LIST_ROW, id), keys.as_flattened());
                    }
                }
            }
            Batch::Forget(ids) => {
                for id in ids {
                    rows.remove(row(LIST_ROW, id));
                    rows.remove(row(PACK_ROW, id));
                }
            }
        }
        self.0.apply_batch(rows)
    }
}

fn row(kind: &[u8], id: PackId) -> Vec<u8> {
    [kind, &id.0.to_be_bytes()].concat()
}

/// Opens the index and writes batches to it until the cache is dropped.
fn serve(folder: &Folder, batches: &Receiver<Batch>, set: &impl Fn(Status)) -> io::Result<()> {
    let _lock: File = folder.lock_index()?;
    let dir = folder.index();
    if dir.exists() && !is_sound(&dir) {
        fs::remove_dir_all(&dir)?;
    }
    // Until the digest is written again, a crash or a hang in sled condemns these files.
    let _ = fs::remove_file(dir.join(DIGEST_FILE));
    let config = sled::Config::new()
        .path(&dir)
        .cache_capacity(PAGE_CACHE_BYTES)
        .flush_every_ms(None);
    let index = Reader(Arc::new(config.open()?));
    set(Status::Open(index.clone()));

    let note_digest = || fs::write(dir.join(DIGEST_FILE), digest(&dir)?.as_bytes());
    'serving: while let Ok(first) = batches.recv() {
        index.apply(first)?;
        loop {
            match batches.recv_timeout(IDLE) {
                Ok(batch) => index.apply(batch)?,
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => break 'serving,
            }
        }
        index.0.flush()?;
        if !LOCK_BARS_READS {
            note_digest()?;
        }
        if size(&dir) > MAX_BYTES {
            return Ok(());
        }
    }
    index.0.flush()?;
    if LOCK_BARS_READS {
        set(Status::Closing);
        drop(index);
    }
    note_digest()
}

/// Whether sled's files are as it left them, and of a sensible size.
pub(crate) fn is_sound(dir: &Path) -> bool {
    let noted = fs::read(dir.join(DIGEST_FILE));
    noted.is_ok_and(|noted| {
        size(dir) <= MAX_BYTES && digest(dir).is_ok_and(|digest| digest == noted[..])
    })
}

pub(crate) fn size(dir: &Path) -> u64 {
    files_under(dir).iter().map(|path| file_len(path)).sum()
}

fn digest(dir: &Path) -> io::Result<blake3::Hash> {
    let mut hasher = blake3::Hasher::new_derive_key(LAYOUT);
    for path in files_under(dir)
        .iter()
        .filter(|path| !path.ends_with(DIGEST_FILE))
    {
        hasher.update(path.file_name().unwrap_or_default().as_encoded_bytes());
        hasher.update(&file_len(path).to_le_bytes());
        hasher.update_reader(File::open(path)?)?;
    }
    Ok(hasher.finalize())
}
