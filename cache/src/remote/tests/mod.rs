//! The remote tier against servers on the loopback interface.

mod casd;
mod mock;
mod server;

use std::net::TcpListener;

use tempfile::tempdir;

use self::mock::{Behaviour, Mock};
use crate::tests::cook;
use crate::{Cache, Options, RemoteOptions};

const SECRET: &str = "hunter2";

fn reader(url: &str) -> RemoteOptions {
    RemoteOptions {
        url: url.into(),
        header: Some(format!("Authorization: Bearer {SECRET}")),
        ..RemoteOptions::default()
    }
}

fn writer(url: &str) -> RemoteOptions {
    RemoteOptions {
        write: true,
        ..reader(url)
    }
}

fn open(dir: &std::path::Path, remote: RemoteOptions) -> Cache {
    Cache::open(
        dir,
        Options {
            remote: Some(remote),
            ..Options::default()
        },
    )
}

/// Cooks thirty actions with an empty local cache: how many ran, and the warnings.
fn cook_afresh(remote: RemoteOptions) -> (usize, Vec<String>) {
    let dir = tempdir().unwrap();
    let cache = open(dir.path(), remote);
    (cook(&cache, 0..30), cache.take_warnings())
}

#[track_caller]
fn assert_misses_with(remote: RemoteOptions, words: &str) {
    let (ran, warnings) = cook_afresh(remote);
    assert_eq!(ran, 30);
    assert!(
        matches!(&warnings[..], [line] if line.contains(words) && !line.contains(SECRET)),
        "{warnings:?}"
    );
}

#[test]
fn only_a_writer_fills_the_server() {
    let server = Mock::start();
    assert_eq!(cook_afresh(reader(&server.url)), (30, vec![]));
    assert_eq!(cook_afresh(writer(&server.url)), (30, vec![]));
    assert_eq!(cook_afresh(reader(&server.url)), (0, vec![]));
}

#[test]
fn local_hits_are_uploaded_too() {
    let (server, dir) = (Mock::start(), tempdir().unwrap());
    cook(&crate::tests::open(dir.path()), 0..30);
    assert_eq!(cook(&open(dir.path(), writer(&server.url)), 0..30), 0);
    assert_eq!(cook_afresh(reader(&server.url)), (0, vec![]));
}

#[test]
fn a_lying_server_is_a_miss_with_one_warning() {
    let server = Mock::start();
    cook_afresh(writer(&server.url));
    for lie in [
        Behaviour::FlipsBits,
        Behaviour::SwapsResults,
        Behaviour::InflatesSizes,
    ] {
        server.behave(lie);
        assert_misses_with(reader(&server.url), "failed verification");
    }
}

#[test]
fn evicted_blobs_are_a_quiet_miss_that_a_writer_repairs() {
    let server = Mock::start();
    cook_afresh(writer(&server.url));
    server.evict_blobs();
    assert_eq!(cook_afresh(writer(&server.url)), (30, vec![]));
    assert_eq!(cook_afresh(reader(&server.url)), (0, vec![]));
}

#[test]
fn a_slow_server_is_given_up_on() {
    let server = Mock::start();
    server.behave(Behaviour::Stalls);
    assert_misses_with(writer(&server.url), "too slow");
}

#[test]
fn a_dead_server_is_given_up_on() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("grpc://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(drop));
    assert_misses_with(writer(&url), "carrying on without");
}

#[test]
fn mistakes_are_explained_without_the_secret() {
    let server = Mock::start();
    let with_header = |header: String| RemoteOptions {
        header: Some(header),
        ..reader(&server.url)
    };
    assert_misses_with(
        with_header(format!("authorization: Basic {SECRET}")),
        "refused access",
    );
    assert_misses_with(with_header(SECRET.into()), "must look like");
    assert_misses_with(
        reader(&server.url.replace("grpc", "ftp")),
        "must be grpc://",
    );
    assert_misses_with(
        reader(&server.url.replace("//", &format!("//me:{SECRET}@"))),
        "not in its URL",
    );
    assert!(!format!("{:?}", reader(&server.url)).contains(SECRET));
}
