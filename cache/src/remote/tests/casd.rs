//! Tests against a real `buildbox-casd`.

use std::net::SocketAddr;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use tokio::runtime::Runtime;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::{TlsAcceptor, rustls};

use super::server::Casd;
use super::*;
use crate::tests::key;

#[test]
#[ignore = "needs VXCOOK_CASD"]
fn a_warm_server_spares_an_empty_cache_all_work() {
    let casd = Casd::start(&[]);
    let url = format!("grpc://{}", casd.address);
    assert_eq!(cook_afresh(reader(&url)), (30, vec![]));
    assert_eq!(cook_afresh(writer(&url)), (30, vec![]));
    assert_eq!(cook_afresh(reader(&url)), (0, vec![]));
}

#[test]
#[ignore = "needs VXCOOK_CASD"]
fn blobs_of_every_size_survive_the_trip() {
    let casd = Casd::start(&["--local-server-instance=team"]);
    let url = format!("grpc://{}/team", casd.address);
    let mut random = fastrand::Rng::with_seed(2);
    let mut blobs = [0, 1, 700_000, 700_000, 1 << 20, 9_000_001].map(|len| vec![0; len]);
    blobs.iter_mut().for_each(|bytes| random.fill(bytes));

    let first = open(&casd.dir.path().join("first"), writer(&url));
    let session = first.begin();
    let entry = first.put("map", key(0), b"meta", &blobs.each_ref().map(Vec::as_slice));
    session.finish(&[key(0)]);
    assert_eq!(first.take_warnings(), [""; 0]);

    let second = open(&casd.dir.path().join("second"), reader(&url));
    second.prefetch(&[key(0)]);
    assert_eq!(second.take_warnings(), [""; 0]);
    assert_eq!(second.get(&key(0)).as_ref(), Some(&entry));
    for (blob, expected) in entry.blobs.iter().zip(blobs) {
        let mut bytes = vec![0; expected.len()];
        second.read(blob, &mut bytes).unwrap();
        assert!(bytes == expected);
    }
}

#[test]
#[ignore = "needs VXCOOK_CASD and openssl"]
fn tls_needs_a_trusted_certificate() {
    let casd = Casd::start(&[]);
    let runtime = Runtime::new().unwrap();
    let url = format!(
        "grpcs://{}",
        serve_tls(&runtime, casd.dir.path(), casd.address)
    );
    let trusting = |options| RemoteOptions {
        ca_file: Some(casd.dir.path().join("cert.pem")),
        ..options
    };
    assert_eq!(cook_afresh(trusting(writer(&url))), (30, vec![]));
    assert_eq!(cook_afresh(trusting(reader(&url))), (0, vec![]));
    assert_misses_with(reader(&url), "certificate");
}

/// buildbox-casd serves no TLS, so this stands in front of it as a team's proxy would.
fn serve_tls(runtime: &Runtime, dir: &Path, server: SocketAddr) -> SocketAddr {
    let arguments = "req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key.pem -out cert.pem -subj /CN=test \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    let openssl = Command::new("openssl")
        .args(arguments.split_whitespace())
        .current_dir(dir)
        .output();
    assert!(openssl.expect("openssl must be installed").status.success());
    let certificate = CertificateDer::from_pem_file(dir.join("cert.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(dir.join("key.pem")).unwrap();
    #[allow(
        deprecated,
        reason = "ring is the provider that the client is built with"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let mut config = rustls::ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![certificate], key)
        .unwrap();
    config.alpn_protocols = vec![b"h2".to_vec()];
    let acceptor = TlsAcceptor::from(Arc::new(config));
    let listener = runtime
        .block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))
        .unwrap();
    let address = listener.local_addr().unwrap();
    runtime.spawn(async move {
        while let Ok((socket, _)) = listener.accept().await {
            let handshake = acceptor.accept(socket);
            tokio::spawn(async move {
                let mut plain = tokio::net::TcpStream::connect(server).await?;
                tokio::io::copy_bidirectional(&mut handshake.await?, &mut plain).await
            });
        }
    });
    address
}
