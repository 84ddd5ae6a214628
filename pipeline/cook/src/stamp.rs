//! The record of a finished cook that lets the next one, if nothing changed, parse nothing and
//! leave the cache's index closed.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use vxcook_model::{Diagnostic, Digest};

use crate::output::{self, Written};
use crate::report::Units;
use crate::sources::Seen;
use crate::{COOK_CODE, Options};

const CHECKSUM_LEN: usize = size_of::<Digest>();

/// What a cook read and wrote. Paths inside the project are relative, so a moved folder still
/// matches its stamp.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub seen: Seen,
    pub pak: Written,
    pub gamedata: Written,
    /// `None` if the project's folder is read-only.
    pub lock: Option<Written>,
    pub units: Units,
    pub diagnostics: Vec<Diagnostic>,
}

impl Stamp {
    /// The stamp of the last cook with these options, if its inputs and outputs are as it left them.
    pub fn load_current(options: &Options) -> Option<Self> {
        let _span = tracing::info_span!("check stamp").entered();
        let bytes = fs::read(path(options)?).ok()?;
        let (checksum, body) = bytes.split_first_chunk::<CHECKSUM_LEN>()?;
        if *checksum != checksum_of(body) {
            return None;
        }
        let stored: Self = postcard::from_bytes(body).ok()?;
        let mut stamp = stored.clone();
        if !(stamp.seen.is_current(&options.project) && stamp.outputs_are_intact(options)) {
            return None;
        }
        if stamp != stored {
            stamp.save(options);
        }
        Some(stamp)
    }

    fn outputs_are_intact(&mut self, options: &Options) -> bool {
        self.pak.is_intact(&options.out)
            && self
                .gamedata
                .is_intact(&output::gamedata_path(&options.out))
            && (self.lock.as_mut()).is_none_or(|lock| lock.is_intact(&crate::lock::path(options)))
    }

    /// Stores the stamp if it can. Without one the next cook only takes longer.
    pub fn save(&self, options: &Options) {
        let (Some(path), Ok(body)) = (path(options), postcard::to_stdvec(self)) else {
            return;
        };
        if let Err(error) =
            vxcook_output::replace(&path, &[&checksum_of(&body)[..], &body].concat())
        {
            tracing::debug!(%error, "the stamp was not saved");
        }
    }
}

/// Covers the code too, so another build's stamp reads as damaged and is replaced.
fn checksum_of(body: &[u8]) -> [u8; CHECKSUM_LEN] {
    Digest::of(&(COOK_CODE, Digest::of_bytes(body))).0
}

fn path(options: &Options) -> Option<PathBuf> {
    let out: &Path = options
        .out
        .strip_prefix(&options.project)
        .unwrap_or(&options.out);
    let request = Digest::of(&(
        options.settings(),
        options.deny_warnings,
        options.generators.fingerprint(),
        out.as_os_str().as_encoded_bytes(),
    ));
    Some(
        options
            .cache
            .as_ref()?
            .join(format!("v1/stamps/{request:.32}")),
    )
}
