//! Serves a site to this machine.
//!
//! It answers from memory, by a file's exact name, so no request can reach the disk.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Context as _;
use oxhttp::model::header::{ALLOW, CACHE_CONTROL, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use oxhttp::model::{Body, Method, Request, Response, StatusCode};

use super::site::{INDEX, MANIFEST, Site};

/// A browser keeps saves by port, so the same one is taken whenever it is free.
const USUAL_PORTS: std::ops::Range<u16> = 8080..8180;
/// How long a page's request for the next cook is held before it has to ask again.
const PATIENCE: Duration = Duration::from_secs(20);

/// A server, which runs until the process ends.
#[derive(Debug)]
pub struct Server {
    shared: Arc<Shared>,
    port: u16,
}

#[derive(Debug)]
struct Shared {
    site: Mutex<Site>,
    changed: Condvar,
}

impl Server {
    /// Starts on this port, on any if it is 0, or else on the first usual one that is free.
    pub fn start(port: Option<u16>, site: Site) -> anyhow::Result<Self> {
        let shared = Arc::new(Shared {
            site: Mutex::new(site),
            changed: Condvar::new(),
        });
        let listen = |port: u16| -> io::Result<u16> {
            // The server does not say which port the system would pick for it.
            let address = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr()?;
            let shared = shared.clone();
            let server = oxhttp::Server::new(move |request| shared.answer(request));
            server.bind(address).spawn().map(|_| address.port())
        };
        let ports = match port {
            Some(0) => vec![0; USUAL_PORTS.len()],
            Some(port) => vec![port],
            None => USUAL_PORTS.collect(),
        };
        let mut outcomes = ports.iter().map(|&port| listen(port));
        let port = (outcomes.find(|it| !it.as_ref().is_err_and(is_taken)))
            .unwrap_or_else(|| Err(io::Error::other("another program has it")))
            .with_context(|| {
                format!(
                    "cannot serve on port {}; pick another with --port",
                    ports[0]
                )
            })?;
        Ok(Self { shared, port })
    }

    /// Where to point a browser.
    pub fn address(&self) -> String {
        format!("http://{}:{}/", Ipv4Addr::LOCALHOST, self.port)
    }

    /// Serves another site, and tells the pages that are waiting.
    pub fn publish(&self, site: Site) {
        *self.shared.site() = site;
        self.shared.changed.notify_all();
    }
}

impl Shared {
    fn site(&self) -> MutexGuard<'_, Site> {
        self.site.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn answer(&self, request: &Request<Body>) -> Response<Body> {
        let uri = request.uri();
        let name = match uri.path().strip_prefix('/').unwrap_or_default() {
            "" => INDEX,
            name => name,
        };
        let (status, found) = if !matches!(uri.host(), Some("127.0.0.1" | "localhost")) {
            // A web site that has pointed its own name at this machine must not read the game.
            (StatusCode::FORBIDDEN, None)
        } else if !matches!(*request.method(), Method::GET | Method::HEAD) {
            (StatusCode::METHOD_NOT_ALLOWED, None)
        } else {
            match self.file(name, uri.query()) {
                None => (StatusCode::NOT_FOUND, None),
                found => (StatusCode::OK, found),
            }
        };
        let kind = media_type(if found.is_some() { name } else { "" });
        let body = found.unwrap_or_else(|| format!("{status}\n").into());
        let wanted = request.method() != Method::HEAD;
        Response::builder()
            .status(status)
            .header(CONTENT_TYPE, kind)
            .header(X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header(CACHE_CONTROL, "no-store")
            .header(ALLOW, "GET, HEAD")
            .body(if wanted { body.into() } else { Body::empty() })
            .expect("these headers are valid")
    }

    /// `game.json?after=REVISION` waits while that is the manifest's revision.
    fn file(&self, name: &str, query: Option<&str>) -> Option<Vec<u8>> {
        if name != MANIFEST {
            return self.site().files.get(name).map(|bytes| bytes.to_vec());
        }
        let seen = query.and_then(|query| query.strip_prefix("after="));
        let is_seen = |site: &mut Site| seen.is_some_and(|it| site.manifest["revision"] == it);
        let waited = (self.changed).wait_timeout_while(self.site(), PATIENCE, is_seen);
        let (site, _) = waited.unwrap_or_else(PoisonError::into_inner);
        Some(format!("{:#}\n", site.manifest).into())
    }
}

fn is_taken(error: &io::Error) -> bool {
    error.kind() == ErrorKind::AddrInUse
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("json") => "application/json",
        Some("wasm") => "application/wasm",
        Some("txt" | "") => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    }
}
