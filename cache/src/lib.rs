//! A content-addressed build cache.
//!
//! An *action* is a piece of work named by a [`Key`]. Its [`Entry`] holds a little metadata and
//! refers to [`Blob`]s, which are named by their BLAKE3 digest. The actions of one *group* share a
//! pack file of blobs and a record file that describes it. Those files are the truth; sled indexes
//! them and can always be rebuilt.
//!
//! Missing, locked, damaged, read-only or full, the cache costs time and nothing else.
//!
//! Cooks share a file lock for the length of a [`Session`]; eviction and [`maintenance`] take it
//! exclusively. Inside a process, only a group's own lock is held while its blobs are written.

mod address;
mod cache;
mod catalog;
mod evict;
mod folder;
mod handles;
mod index;
mod load;
pub mod maintenance;
mod notes;
mod read;
mod record;
#[cfg_attr(not(feature = "remote"), path = "no_remote.rs")]
mod remote;
#[cfg(test)]
mod tests;
mod warnings;
mod write;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use crate::address::check_url;
pub use crate::cache::{Cache, Session};

/// The default size cap: 2 GiB.
pub const DEFAULT_MAX_BYTES: u64 = 2 << 30;

/// Names an action: a hash of everything that its result depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(pub [u8; 32]);

/// Names some bytes. The cache finds them by digest, so a `Blob` outlives a repair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Blob {
    /// The BLAKE3 digest of the bytes.
    pub digest: [u8; 32],
    /// How many bytes there are.
    pub len: u32,
}

impl Blob {
    fn of(bytes: &[u8]) -> Self {
        Self {
            digest: blake3::hash(bytes).into(),
            len: u32::try_from(bytes.len()).expect("a blob is smaller than 4 GiB"),
        }
    }
}

/// The result of an action.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// Small metadata, kept in memory.
    pub meta: Arc<[u8]>,
    /// Bulky outputs, in the order they were given.
    pub blobs: Vec<Blob>,
}

/// A blob is missing or its bytes have changed; run its action again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a cached blob is missing or damaged")]
pub struct Damaged;

/// How a cache behaves.
#[derive(Clone, Debug)]
pub struct Options {
    /// The size beyond which the least recently used packs are evicted.
    pub max_bytes: u64,
    /// A shared server to consult.
    pub remote: Option<RemoteOptions>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_bytes: DEFAULT_MAX_BYTES,
            remote: None,
        }
    }
}

/// A server of the Bazel Remote Execution API.
#[derive(Clone, Default)]
pub struct RemoteOptions {
    /// `grpc://host:port[/instance]`, or `grpcs://…` for TLS.
    pub url: String,
    /// Whether results are uploaded.
    pub write: bool,
    /// A header for every call, as `name: value` [default: `VXCOOK_REMOTE_HEADER`].
    pub header: Option<String>,
    /// A PEM file of further certificates to trust [default: `VXCOOK_REMOTE_CA`].
    pub ca_file: Option<std::path::PathBuf>,
}

impl std::fmt::Debug for RemoteOptions {
    // The header is a secret, and a mistyped URL may hold one.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RemoteOptions")
            .field("write", &self.write)
            .finish_non_exhaustive()
    }
}

/// Takes a lock even if a cancelled job unwound through it: stored bytes are verified anyway.
fn unpoisoned<T>(result: std::sync::LockResult<T>) -> T {
    result.unwrap_or_else(std::sync::PoisonError::into_inner)
}
