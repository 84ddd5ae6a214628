//! Stands in for the remote tier in builds without it.

use crate::cache::Store;
use crate::warnings::Trouble;
use crate::{Key, RemoteOptions};

pub(crate) struct Remote;

impl Remote {
    pub fn new(_options: RemoteOptions) -> Self {
        Self
    }

    pub fn download(&self, store: &Store, _keys: &[Key]) {
        warn(store);
    }

    pub fn upload(&self, store: &Store, _keys: &[Key]) {
        warn(store);
    }
}

fn warn(store: &Store) {
    let message =
        "the remote cache is ignored: this build lacks it; install with `--features remote`";
    store.warnings.add(Trouble::Remote, message);
}
