//! The record that describes a pack, and the checksummed form of every small file.

use std::time::{SystemTime, UNIX_EPOCH};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Blob, Entry, Key};

/// What a pack holds.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Record {
    /// The length of the pack file.
    pub pack_len: u64,
    pub slots: Vec<Slot>,
    pub actions: Vec<(Key, Entry)>,
    /// Whether damaged slots were dropped, so that actions may rely on other packs.
    pub has_holes: bool,
}

/// Where a blob lies in its pack.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub blob: Blob,
    pub offset: u64,
    /// Checked on every read, at a fraction of the digest's cost.
    pub checksum: u64,
}

/// Names a pack and its record. Later packs sort later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PackId(pub u128);

impl PackId {
    const DIGITS: usize = 32;

    pub fn new() -> Self {
        use std::hash::{BuildHasher, RandomState};
        let random = RandomState::new().hash_one(std::process::id());
        Self(u128::from(now()) << 64 | u128::from(random))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let is_digit = |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
        if text.len() != Self::DIGITS || !text.bytes().all(is_digit) {
            return None;
        }
        u128::from_str_radix(text, 16).ok().map(Self)
    }
}

impl std::fmt::Display for PackId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    twox_hash::XxHash3_64::oneshot(bytes)
}

/// Serialises a value and appends the digest of the result.
pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    with_digest(postcard::to_stdvec(value).expect("plain data always serialises"))
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(without_digest(bytes)?).ok()
}

pub(crate) fn with_digest(mut bytes: Vec<u8>) -> Vec<u8> {
    let digest = blake3::hash(&bytes);
    bytes.extend_from_slice(digest.as_bytes());
    bytes
}

pub(crate) fn without_digest(bytes: &[u8]) -> Option<&[u8]> {
    let (body, digest) = bytes.split_last_chunk::<{ blake3::OUT_LEN }>()?;
    (blake3::hash(body) == *digest).then_some(body)
}

/// Nanoseconds since 1970, the unit of last use.
pub(crate) fn now() -> u64 {
    nanos(SystemTime::now())
}

pub(crate) fn nanos(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH)
        .map_or(0, |age| age.as_nanos() as u64)
}
