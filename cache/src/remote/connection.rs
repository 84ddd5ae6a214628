//! The gRPC connection: address, TLS, credentials, and the limit on waiting.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use futures_util::{StreamExt, TryStreamExt, stream};
use prost::Message;
use tokio::runtime::Runtime;
use tonic::client::Grpc;
use tonic::codegen::http::uri::PathAndQuery;
use tonic::metadata::{AsciiMetadataKey, AsciiMetadataValue};
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint};
use tonic::{Code, Request, Status};
use tonic_prost::ProstCodec;

use crate::address::{self, HEADER_VARIABLE};
use crate::{RemoteOptions, unpoisoned};

const CA_VARIABLE: &str = "VXCOOK_REMOTE_CA";

/// How far a server may fall behind the pace set by the next three figures, over all calls.
const PATIENCE: Duration = Duration::from_secs(3);
const TIME_PER_ROUND: Duration = Duration::from_millis(200);
const TIME_PER_CALL: Duration = Duration::from_millis(4);
const BYTES_PER_SECOND: f64 = 1e6;
const CONCURRENT_CALLS: usize = 64;
const WINDOW_BYTES: u32 = 8 << 20;

pub struct Connection {
    channel: Channel,
    header: Option<(AsciiMetadataKey, AsciiMetadataValue)>,
    pub instance: String,
    /// What is left of [`PATIENCE`].
    patience: Mutex<Duration>,
    /// Present until the drop.
    runtime: Option<Runtime>,
}

impl Connection {
    /// Checks the options; the server is first contacted by a call. Errors quote no secret.
    pub fn new(options: &RemoteOptions) -> Result<Self, String> {
        let (endpoint, instance) = endpoint(options)?;
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        builder
            .worker_threads(1)
            .thread_name("remote cache")
            .enable_all();
        let header = header(options)?;
        let runtime = builder.build().map_err(|error| error.to_string())?;
        let channel = runtime.block_on(async { endpoint.connect_lazy() });
        Ok(Self {
            channel,
            header,
            instance,
            patience: Mutex::new(PATIENCE),
            runtime: Some(runtime),
        })
    }

    /// Runs calls that move about `bytes` side by side, and gives their results in order.
    pub fn round<T>(
        &self,
        bytes: u64,
        calls: Vec<impl Future<Output = Result<T, Status>>>,
    ) -> Result<Vec<T>, String> {
        let Some(runtime) = self.runtime.as_ref().filter(|_| !calls.is_empty()) else {
            return Ok(Vec::new());
        };
        let fair = TIME_PER_ROUND
            + TIME_PER_CALL * calls.len() as u32
            + Duration::from_secs_f64(bytes as f64 / BYTES_PER_SECOND);
        let limit = fair + *unpoisoned(self.patience.lock());
        let start = Instant::now();
        let all = stream::iter(calls).buffered(CONCURRENT_CALLS).try_collect();
        let outcome = runtime.block_on(async { tokio::time::timeout(limit, all).await });
        let mut patience = unpoisoned(self.patience.lock());
        *patience = (*patience + fair)
            .saturating_sub(start.elapsed())
            .min(PATIENCE);
        outcome
            .map_err(|_| "it is too slow".to_owned())?
            .map_err(|status| describe(&status))
    }

    /// Makes a call with one request and one response.
    pub async fn call<Q, A>(&self, method: &'static str, message: Q) -> Result<A, Status>
    where
        Q: Message + 'static,
        A: Message + Default + 'static,
    {
        let (mut grpc, path) = self.ready(method).await?;
        Ok(grpc
            .unary(self.request(message), path, ProstCodec::default())
            .await?
            .into_inner())
    }

    pub async fn ready(
        &self,
        method: &'static str,
    ) -> Result<(Grpc<Channel>, PathAndQuery), Status> {
        let mut grpc = Grpc::new(self.channel.clone());
        grpc.ready()
            .await
            .map_err(|error| Status::from_error(error.into()))?;
        Ok((grpc, PathAndQuery::from_static(method)))
    }

    pub fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        if let Some((name, value)) = self.header.clone() {
            request.metadata_mut().insert(name, value);
        }
        request
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // A plain drop would wait for a name look-up that hangs.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

/// Says what went wrong without the server's own words, which may echo the credentials.
fn describe(status: &Status) -> String {
    let cause = std::iter::successors(std::error::Error::source(status), |error| error.source());
    let io = cause
        .filter_map(|error| error.downcast_ref::<std::io::Error>())
        .last();
    match (status.code(), io) {
        (Code::Unauthenticated | Code::PermissionDenied, _) => {
            format!("it refused access; check {HEADER_VARIABLE}")
        }
        (_, Some(error)) => format!("it cannot be reached: {error}"),
        (code, None) => {
            format!("a call failed with status {code:?}; check the URL and its instance name")
        }
    }
}

fn endpoint(options: &RemoteOptions) -> Result<(Endpoint, String), String> {
    let (scheme, host, instance) = address::split(&options.url)?;
    let mut endpoint = Endpoint::from_shared(format!("{scheme}://{host}"))
        .map_err(|_| address::malformed())?
        .initial_stream_window_size(WINDOW_BYTES)
        .initial_connection_window_size(WINDOW_BYTES);
    if scheme == "https" {
        endpoint = with_tls(endpoint, options)?;
    }
    Ok((endpoint, instance.to_owned()))
}

fn with_tls(endpoint: Endpoint, options: &RemoteOptions) -> Result<Endpoint, String> {
    let mut tls = ClientTlsConfig::new();
    if let Some(path) = options
        .ca_file
        .clone()
        .or_else(|| variable(CA_VARIABLE).map(Into::into))
    {
        let pem = std::fs::read(&path)
            .map_err(|error| format!("cannot read {} ({CA_VARIABLE}): {error}", path.display()))?;
        tls = tls.ca_certificate(Certificate::from_pem(pem));
        // A bare container has no roots of its own, and needs none.
        if endpoint
            .clone()
            .tls_config(tls.clone().with_native_roots())
            .is_err()
        {
            return endpoint
                .tls_config(tls)
                .map_err(|_| format!("{} is not a PEM certificate", path.display()));
        }
    }
    let endpoint = endpoint.tls_config(tls.with_native_roots());
    endpoint.map_err(|_| {
        format!("TLS cannot be set up; name a file of trusted certificates in {CA_VARIABLE}")
    })
}

fn header(
    options: &RemoteOptions,
) -> Result<Option<(AsciiMetadataKey, AsciiMetadataValue)>, String> {
    let Some(text) = options.header.clone().or_else(|| variable(HEADER_VARIABLE)) else {
        return Ok(None);
    };
    let parsed = text.split_once(':').and_then(|(name, value)| {
        let mut value: AsciiMetadataValue = value.trim().parse().ok()?;
        value.set_sensitive(true);
        Some((name.trim().parse().ok()?, value))
    });
    parsed
        .map(Some)
        .ok_or_else(|| format!("{HEADER_VARIABLE} must look like `authorization: Bearer TOKEN`"))
}

/// CI systems give an unset secret as an empty variable.
fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .filter(|value| !value.trim().is_empty())
}
