//! A small server that can be told to misbehave.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use h2::server::SendResponse;
use prost::Message;
use prost::bytes::Bytes;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tonic::Code;
use tonic::codegen::http::{HeaderMap, Request, Response};

use super::SECRET;
use crate::remote::client::Blobs;
use crate::remote::proto::{self, ActionRequest, ActionResult, BlobData, Digest, Digests};

/// A compression flag and a length.
const FRAME_HEADER_BYTES: usize = 5;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Behaviour {
    #[default]
    Honest,
    Stalls,
    FlipsBits,
    SwapsResults,
    InflatesSizes,
}

pub struct Mock {
    pub url: String,
    state: Arc<Mutex<State>>,
    _runtime: Runtime,
}

#[derive(Default)]
struct State {
    behaviour: Behaviour,
    results: BTreeMap<Digest, ActionResult>,
    blobs: Blobs,
}

impl Mock {
    pub fn start() -> Self {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("grpc://{}/team", listener.local_addr().unwrap());
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        runtime.spawn(async move {
            while let Ok((socket, _)) = listener.accept().await {
                tokio::spawn(serve(socket, shared.clone()));
            }
        });
        Self {
            url,
            state,
            _runtime: runtime,
        }
    }

    pub fn behave(&self, behaviour: Behaviour) {
        self.state.lock().unwrap().behaviour = behaviour;
    }

    pub fn evict_blobs(&self) {
        self.state.lock().unwrap().blobs.clear();
    }
}

async fn serve(socket: TcpStream, state: Arc<Mutex<State>>) -> Result<(), h2::Error> {
    let mut connection = h2::server::handshake(socket).await?;
    while let Some(call) = connection.accept().await {
        let (request, reply) = call?;
        tokio::spawn(respond(request, reply, state.clone()));
    }
    Ok(())
}

async fn respond(
    request: Request<h2::RecvStream>,
    mut reply: SendResponse<Bytes>,
    state: Arc<Mutex<State>>,
) -> Result<(), h2::Error> {
    let (head, mut body) = request.into_parts();
    let mut frame = Vec::new();
    while let Some(piece) = body.data().await.transpose()? {
        body.flow_control().release_capacity(piece.len())?;
        frame.extend(piece);
    }
    if head.uri.path() == proto::GET_ACTION_RESULT
        && state.lock().unwrap().behaviour == Behaviour::Stalls
    {
        std::future::pending::<()>().await;
    }
    let credentials = head.headers["authorization"].clone();
    let answer = if credentials == format!("Bearer {SECRET}") {
        state
            .lock()
            .unwrap()
            .answer(head.uri.path(), &frame[FRAME_HEADER_BYTES..])
    } else {
        Err(Code::Unauthenticated)
    };
    let response = Response::builder()
        .header("content-type", "application/grpc")
        .body(());
    let mut stream = reply.send_response(response.unwrap(), false)?;
    if let Ok(message) = &answer {
        let frame = [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat();
        stream.send_data(frame.into(), false)?;
    }
    let mut trailers = HeaderMap::new();
    trailers.insert(
        "grpc-status",
        (answer.err().unwrap_or(Code::Ok) as i32).into(),
    );
    // Echoed, as a careless server might.
    trailers.insert("grpc-message", credentials);
    stream.send_trailers(trailers)
}

impl State {
    fn answer(&mut self, method: &str, request: &[u8]) -> Result<Vec<u8>, Code> {
        match method {
            proto::GET_ACTION_RESULT => self.result(ActionRequest::decode(request).unwrap()),
            proto::UPDATE_ACTION_RESULT => {
                let request = ActionRequest::decode(request).unwrap();
                self.results
                    .insert(request.action_digest, request.action_result.unwrap());
                Ok(Vec::new())
            }
            proto::FIND_MISSING_BLOBS => {
                let mut request = Digests::decode(request).unwrap();
                request
                    .digests
                    .retain(|digest| !self.blobs.contains_key(digest));
                Ok(request.encode_to_vec())
            }
            proto::BATCH_READ_BLOBS => {
                let digests = Digests::decode(request).unwrap().digests;
                let responses = digests
                    .into_iter()
                    .map(|digest| self.blob(digest))
                    .collect();
                Ok(proto::BatchReadBlobsResponse { responses }.encode_to_vec())
            }
            proto::BATCH_UPDATE_BLOBS => {
                let blobs = proto::BatchUpdateBlobsRequest::decode(request)
                    .unwrap()
                    .requests;
                self.blobs
                    .extend(blobs.into_iter().map(|blob| (blob.digest, blob.data)));
                Ok(Vec::new())
            }
            _ => Err(Code::Unimplemented),
        }
    }

    fn result(&self, request: ActionRequest) -> Result<Vec<u8>, Code> {
        let swaps = self.behaviour == Behaviour::SwapsResults;
        let is_answer = |action: &Digest| {
            request.instance_name == "team" && (*action == request.action_digest) != swaps
        };
        let (_, result) = self
            .results
            .iter()
            .find(|(action, _)| is_answer(action))
            .ok_or(Code::NotFound)?;
        let mut result = result.clone();
        if self.behaviour == Behaviour::InflatesSizes {
            result.output_files[0].digest.size_bytes = u64::MAX;
        }
        Ok(result.encode_to_vec())
    }

    fn blob(&self, digest: Digest) -> BlobData {
        let mut data = self.blobs.get(&digest).cloned().unwrap_or_default();
        // Only in an action's own output, so that its entry still reads.
        if let (Behaviour::FlipsBits, Some(byte)) = (self.behaviour, data.get_mut(400)) {
            *byte ^= 1;
        }
        BlobData { digest, data }
    }
}
