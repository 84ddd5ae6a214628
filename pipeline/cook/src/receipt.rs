//! The record of a finished cook that lets the next one, if nothing changed, parse nothing and
//! leave the cache's index closed.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use vxcook_model::{Diagnostic, Digest};

use crate::deliver::Outputs;
use crate::report::Units;
use crate::sources::{Seen, Sources};
use crate::system::System;
use crate::{COOK_CODE, Options, output};

const CHECKSUM_LEN: usize = size_of::<Digest>();

/// What a cook read and wrote. Paths inside the project are relative, so a moved folder still
/// matches its receipt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Receipt {
    pub seen: Seen,
    pub outputs: Outputs,
    /// Whether the cook left the lock alone, so that the next has yet to write it.
    pub kept_lock: bool,
    pub units: Units,
    pub diagnostics: Vec<Diagnostic>,
}

impl Receipt {
    /// That of the last cook with these options, if its inputs and outputs are as it left them.
    pub fn load_current(sources: &Sources, options: &Options) -> Option<Self> {
        let _span = tracing::info_span!("check receipt").entered();
        let system = &*sources.system;
        let bytes = system.read(&path(options)?).ok()?.bytes;
        let (checksum, body) = bytes.split_first_chunk::<CHECKSUM_LEN>()?;
        if *checksum != checksum_of(body) {
            return None;
        }
        let stored: Self = postcard::from_bytes(body).ok()?;
        if stored.kept_lock && !options.keep_lock {
            return None;
        }
        let mut receipt = stored.clone();
        if !(receipt.seen.is_current(sources) && receipt.outputs.are_intact(system, options)) {
            return None;
        }
        if receipt != stored {
            receipt.save(system, options);
        }
        Some(receipt)
    }

    /// Stores the receipt if it can. Without one the next cook only takes longer.
    pub fn save(&self, system: &dyn System, options: &Options) {
        let (Some(path), Ok(body)) = (path(options), postcard::to_stdvec(self)) else {
            return;
        };
        let bytes = [&checksum_of(&body)[..], &body].concat();
        if let Err(error) = output::replace(system, &path, &bytes) {
            tracing::debug!(%error, "the receipt was not saved");
        }
    }
}

/// Covers the code too, so another build's receipt reads as damaged and is replaced.
fn checksum_of(body: &[u8]) -> [u8; CHECKSUM_LEN] {
    Digest::of(&(COOK_CODE, Digest::of_bytes(body))).0
}

fn path(options: &Options) -> Option<PathBuf> {
    let out: &Path = (options.out.strip_prefix(&options.project)).unwrap_or(&options.out);
    let request = Digest::of(&(
        options.settings(),
        options.deny_warnings,
        options.generators.fingerprint(),
        out.as_os_str().as_encoded_bytes(),
    ));
    Some((options.cache.as_ref()?).join(format!("v1/stamps/{request:.32}")))
}
