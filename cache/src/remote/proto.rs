//! The messages of the Bazel Remote Execution API, version 2, and of ByteStream, cut down to the
//! fields that a cache client needs.

use prost::Message;
use sha2::{Digest as _, Sha256};

pub const GET_CAPABILITIES: &str = "/build.bazel.remote.execution.v2.Capabilities/GetCapabilities";
pub const GET_ACTION_RESULT: &str = "/build.bazel.remote.execution.v2.ActionCache/GetActionResult";
pub const UPDATE_ACTION_RESULT: &str =
    "/build.bazel.remote.execution.v2.ActionCache/UpdateActionResult";
pub const FIND_MISSING_BLOBS: &str =
    "/build.bazel.remote.execution.v2.ContentAddressableStorage/FindMissingBlobs";
pub const BATCH_READ_BLOBS: &str =
    "/build.bazel.remote.execution.v2.ContentAddressableStorage/BatchReadBlobs";
pub const BATCH_UPDATE_BLOBS: &str =
    "/build.bazel.remote.execution.v2.ContentAddressableStorage/BatchUpdateBlobs";
pub const STREAM_READ: &str = "/google.bytestream.ByteStream/Read";
pub const STREAM_WRITE: &str = "/google.bytestream.ByteStream/Write";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Message)]
pub struct Digest {
    #[prost(string, tag = "1")]
    pub hash: String,
    #[prost(uint64, tag = "2")]
    pub size_bytes: u64,
}

impl Digest {
    /// SHA-256, the one function that every server has.
    pub fn of(bytes: &[u8]) -> Self {
        Self {
            hash: hex(&Sha256::digest(bytes)),
            size_bytes: bytes.len() as u64,
        }
    }
}

pub fn hex(bytes: &[u8]) -> String {
    let nibbles = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    nibbles
        .filter_map(|nibble| char::from_digit(nibble.into(), 16))
        .collect()
}

#[derive(Clone, Message)]
pub struct Command {
    #[prost(string, repeated, tag = "1")]
    pub arguments: Vec<String>,
}

#[derive(Clone, Message)]
pub struct Action {
    #[prost(message, required, tag = "1")]
    pub command_digest: Digest,
    #[prost(message, required, tag = "2")]
    pub input_root_digest: Digest,
}

#[derive(Clone, Message)]
pub struct ActionResult {
    #[prost(message, repeated, tag = "2")]
    pub output_files: Vec<OutputFile>,
}

#[derive(Clone, Message)]
pub struct OutputFile {
    #[prost(string, tag = "1")]
    pub path: String,
    #[prost(message, required, tag = "2")]
    pub digest: Digest,
}

/// `GetActionResultRequest`, and with a result `UpdateActionResultRequest`.
#[derive(Clone, Message)]
pub struct ActionRequest {
    #[prost(string, tag = "1")]
    pub instance_name: String,
    #[prost(message, required, tag = "2")]
    pub action_digest: Digest,
    #[prost(message, optional, tag = "3")]
    pub action_result: Option<ActionResult>,
}

/// `FindMissingBlobsRequest` and its response, `BatchReadBlobsRequest`, and with no digests
/// `GetCapabilitiesRequest`.
#[derive(Clone, Message)]
pub struct Digests {
    #[prost(string, tag = "1")]
    pub instance_name: String,
    #[prost(message, repeated, tag = "2")]
    pub digests: Vec<Digest>,
}

#[derive(Clone, Message)]
pub struct ServerCapabilities {
    #[prost(message, required, tag = "1")]
    pub cache_capabilities: CacheCapabilities,
}

#[derive(Clone, Message)]
pub struct CacheCapabilities {
    /// Zero if there is no limit.
    #[prost(uint64, tag = "4")]
    pub max_batch_total_size_bytes: u64,
}

/// One blob of a batch, in either direction.
#[derive(Clone, Message)]
pub struct BlobData {
    #[prost(message, required, tag = "1")]
    pub digest: Digest,
    #[prost(bytes = "vec", tag = "2")]
    pub data: Vec<u8>,
}

#[derive(Clone, Message)]
pub struct BatchReadBlobsResponse {
    /// A blob that could not be read has no data, so its status is not needed.
    #[prost(message, repeated, tag = "1")]
    pub responses: Vec<BlobData>,
}

#[derive(Clone, Message)]
pub struct BatchUpdateBlobsRequest {
    #[prost(string, tag = "1")]
    pub instance_name: String,
    #[prost(message, repeated, tag = "2")]
    pub requests: Vec<BlobData>,
}

#[derive(Clone, Message)]
pub struct BatchUpdateBlobsResponse {
    #[prost(message, repeated, tag = "1")]
    pub responses: Vec<BlobStatus>,
}

#[derive(Clone, Message)]
pub struct BlobStatus {
    #[prost(message, required, tag = "2")]
    pub status: Status,
}

#[derive(Clone, Message)]
pub struct Status {
    #[prost(int32, tag = "1")]
    pub code: i32,
}

#[derive(Clone, Message)]
pub struct ReadRequest {
    #[prost(string, tag = "1")]
    pub resource_name: String,
}

#[derive(Clone, Message)]
pub struct ReadResponse {
    #[prost(bytes = "vec", tag = "10")]
    pub data: Vec<u8>,
}

#[derive(Clone, Message)]
pub struct WriteRequest {
    #[prost(string, tag = "1")]
    pub resource_name: String,
    #[prost(uint64, tag = "2")]
    pub write_offset: u64,
    #[prost(bool, tag = "3")]
    pub finish_write: bool,
    #[prost(bytes = "vec", tag = "10")]
    pub data: Vec<u8>,
}
