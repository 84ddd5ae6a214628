//! The action cache and the blob store of a server, many items at a time.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::stream;
use tonic::{Code, Status};
use tonic_prost::ProstCodec;

use super::connection::Connection;
use super::proto::{self, ActionRequest, ActionResult, BlobData, Digest, Digests};
use crate::RemoteOptions;
use crate::record::PackId;

/// Blobs travel in batches of up to this size, well under gRPC's usual 4 MiB; larger ones stream.
const MAX_BATCH_BYTES: u64 = 1 << 20;
/// What a blob's digest and framing add to a batch.
const BYTES_PER_ITEM: u64 = 128;
const DIGESTS_PER_CALL: usize = 4096;
const STREAM_PIECE_BYTES: usize = 256 << 10;

pub type Blobs = BTreeMap<Digest, Vec<u8>>;

pub struct Client {
    connection: Connection,
    batch_bytes: u64,
}

impl Client {
    pub fn connect(options: &RemoteOptions) -> Result<Self, String> {
        let mut client = Self {
            connection: Connection::new(options)?,
            batch_bytes: MAX_BATCH_BYTES,
        };
        let ask = client
            .connection
            .call(proto::GET_CAPABILITIES, client.digests(Vec::new()));
        let answers: Vec<Option<proto::ServerCapabilities>> = client
            .connection
            .round(0, vec![async { unless(Code::Unimplemented, ask.await) }])?;
        let limits = answers
            .iter()
            .flatten()
            .map(|answer| answer.cache_capabilities.max_batch_total_size_bytes);
        client.batch_bytes = limits
            .filter(|limit| *limit > 0)
            .fold(MAX_BATCH_BYTES, u64::min);
        Ok(client)
    }

    pub fn get_results(&self, actions: Vec<Digest>) -> Result<Vec<Option<ActionResult>>, String> {
        let get = async |action| {
            let answer = self
                .connection
                .call(proto::GET_ACTION_RESULT, self.action(action, None));
            unless(Code::NotFound, answer.await)
        };
        self.connection
            .round(0, actions.into_iter().map(&get).collect())
    }

    pub fn put_results(&self, results: Vec<(Digest, ActionResult)>) -> Result<(), String> {
        let put = |(action, result)| {
            self.connection.call::<_, ()>(
                proto::UPDATE_ACTION_RESULT,
                self.action(action, Some(result)),
            )
        };
        self.connection
            .round(0, results.into_iter().map(put).collect())
            .map(drop)
    }

    /// Downloads what the server has of these blobs. Their contents are not checked here.
    pub fn read_blobs(&self, digests: BTreeSet<Digest>) -> Result<Blobs, String> {
        let bytes = digests.iter().map(|digest| digest.size_bytes).sum();
        let (empty, digests): (Vec<_>, _) = digests
            .into_iter()
            .partition(|digest| digest.size_bytes == 0);
        let calls = self
            .batches(digests)
            .into_iter()
            .map(|batch| self.read_batch(batch))
            .collect();
        let blobs = self.connection.round(bytes, calls)?.into_iter().flatten();
        let found = blobs
            .filter(|blob| !blob.data.is_empty())
            .map(|blob| (blob.digest, blob.data));
        Ok(found
            .chain(empty.into_iter().map(|digest| (digest, Vec::new())))
            .collect())
    }

    /// Uploads those of the blobs that the server lacks.
    pub fn write_blobs(&self, blobs: &Blobs) -> Result<(), String> {
        let all: Vec<_> = blobs.keys().cloned().collect();
        let find = |digests: &[Digest]| {
            self.connection
                .call::<_, Digests>(proto::FIND_MISSING_BLOBS, self.digests(digests.to_vec()))
        };
        let answers = self
            .connection
            .round(0, all.chunks(DIGESTS_PER_CALL).map(find).collect())?;
        let missing: BTreeSet<_> = answers
            .into_iter()
            .flat_map(|answer| answer.digests)
            .collect();
        let missing: Vec<_> = all
            .into_iter()
            .filter(|digest| missing.contains(digest))
            .collect();
        let bytes = missing.iter().map(|digest| digest.size_bytes).sum();
        let calls = self
            .batches(missing)
            .into_iter()
            .map(|batch| self.write_batch(batch, blobs))
            .collect();
        self.connection.round(bytes, calls).map(drop)
    }

    /// Groups blobs into batches. One that is too large for any is alone in its group.
    fn batches(&self, digests: Vec<Digest>) -> Vec<Vec<Digest>> {
        let mut batches: Vec<Vec<Digest>> = Vec::new();
        let mut filled = 0;
        for digest in digests {
            let size = digest.size_bytes + BYTES_PER_ITEM;
            filled += size;
            match batches.last_mut() {
                Some(batch) if filled <= self.batch_bytes => batch.push(digest),
                _ => {
                    batches.push(vec![digest]);
                    filled = size;
                }
            }
        }
        batches
    }

    fn oversized<'a>(&self, batch: &'a [Digest]) -> Option<&'a Digest> {
        batch
            .first()
            .filter(|digest| digest.size_bytes + BYTES_PER_ITEM > self.batch_bytes)
    }

    async fn read_batch(&self, batch: Vec<Digest>) -> Result<Vec<BlobData>, Status> {
        if let Some(digest) = self.oversized(&batch) {
            return Ok(Vec::from_iter(unless(
                Code::NotFound,
                self.read_stream(digest).await,
            )?));
        }
        let answer: proto::BatchReadBlobsResponse = self
            .connection
            .call(proto::BATCH_READ_BLOBS, self.digests(batch))
            .await?;
        Ok(answer.responses)
    }

    async fn read_stream(&self, digest: &Digest) -> Result<BlobData, Status> {
        let (mut grpc, path) = self.connection.ready(proto::STREAM_READ).await?;
        let request = self.connection.request(proto::ReadRequest {
            resource_name: self.resource("", digest),
        });
        let mut pieces = grpc
            .server_streaming(request, path, ProstCodec::default())
            .await?
            .into_inner();
        let mut data = Vec::new();
        while let Some(proto::ReadResponse { data: piece }) = pieces.message().await? {
            data.extend(piece);
            if data.len() as u64 > digest.size_bytes {
                break;
            }
        }
        Ok(BlobData {
            digest: digest.clone(),
            data,
        })
    }

    async fn write_batch(&self, batch: Vec<Digest>, blobs: &Blobs) -> Result<(), Status> {
        if let Some(digest) = self.oversized(&batch) {
            return self.write_stream(digest, &blobs[digest]).await;
        }
        let requests = batch
            .into_iter()
            .map(|digest| BlobData {
                data: blobs[&digest].clone(),
                digest,
            })
            .collect();
        let request = proto::BatchUpdateBlobsRequest {
            instance_name: self.connection.instance.clone(),
            requests,
        };
        let answer: proto::BatchUpdateBlobsResponse = self
            .connection
            .call(proto::BATCH_UPDATE_BLOBS, request)
            .await?;
        match answer
            .responses
            .iter()
            .map(|blob| Code::from(blob.status.code))
            .find(|code| *code != Code::Ok)
        {
            Some(code) => Err(Status::new(code, "")),
            None => Ok(()),
        }
    }

    async fn write_stream(&self, digest: &Digest, bytes: &[u8]) -> Result<(), Status> {
        let id = PackId::new().to_string();
        // The API asks for a UUID of version 4, which fixes two of the digits.
        let [a, b, c, d, e] = [0..8, 8..12, 13..16, 17..20, 20..32].map(|digits| &id[digits]);
        let uuid = format!("{a}-{b}-4{c}-8{d}-{e}");
        let name = self.resource(&format!("uploads/{uuid}/"), digest);
        let piece = |(data, offset): (&[u8], usize)| proto::WriteRequest {
            resource_name: name.clone(),
            write_offset: offset as u64,
            finish_write: offset + data.len() == bytes.len(),
            data: data.to_vec(),
        };
        let pieces: Vec<_> = bytes
            .chunks(STREAM_PIECE_BYTES)
            .zip((0..).step_by(STREAM_PIECE_BYTES))
            .map(piece)
            .collect();
        let (mut grpc, path) = self.connection.ready(proto::STREAM_WRITE).await?;
        let request = self.connection.request(stream::iter(pieces));
        grpc.client_streaming(request, path, ProstCodec::<_, ()>::default())
            .await
            .map(drop)
    }

    fn resource(&self, kind: &str, digest: &Digest) -> String {
        let instance = &self.connection.instance;
        let slash = if instance.is_empty() { "" } else { "/" };
        format!(
            "{instance}{slash}{kind}blobs/{}/{}",
            digest.hash, digest.size_bytes
        )
    }

    fn digests(&self, digests: Vec<Digest>) -> Digests {
        Digests {
            instance_name: self.connection.instance.clone(),
            digests,
        }
    }

    fn action(&self, action_digest: Digest, action_result: Option<ActionResult>) -> ActionRequest {
        ActionRequest {
            instance_name: self.connection.instance.clone(),
            action_digest,
            action_result,
        }
    }
}

/// Turns one kind of failure into an absent answer.
fn unless<T>(absent: Code, result: Result<T, Status>) -> Result<Option<T>, Status> {
    match result {
        Err(status) if status.code() == absent => Ok(None),
        other => other.map(Some),
    }
}
