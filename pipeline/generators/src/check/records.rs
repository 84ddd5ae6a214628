//! What each version of a generator is known to build.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use super::{Check, Report};
use crate::Error;

const HEADER: &str =
    "# id, version, voxels per metre, digest. `vxcook gen check --record` adds to this file.";

/// Output digests by id, version and scale. As text, each is a line of those four words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Records(BTreeMap<(String, String), BTreeMap<u32, String>>);

impl Records {
    /// The records of the generators under `vxcook/`.
    pub fn builtin() -> Self {
        include_str!("../../digests.txt")
            .parse()
            .expect("the tests read digests.txt")
    }

    /// Records a version for the first time, if it is otherwise sound, and clears the report's
    /// complaint about that. What is recorded already never changes.
    pub fn record(&mut self, report: &mut Report) {
        let key = (report.id.clone(), report.version.clone());
        let is_sound = report
            .breaches
            .iter()
            .all(|breach| breach.check == Check::Digests);
        if is_sound && !self.0.contains_key(&key) {
            self.0.insert(key, digests_of(report));
            report.breaches.clear();
        }
    }

    pub(super) fn compare(&self, report: &mut Report) {
        let version = report.version.clone();
        let Some(recorded) = self.0.get(&(report.id.clone(), version.clone())) else {
            let message = format!(
                "nothing is recorded for version {version}; record it with `--digests FILE --record`"
            );
            return report.breach(Check::Digests, message);
        };
        let found = digests_of(report);
        let mut scales: Vec<_> = recorded.keys().chain(found.keys()).collect();
        scales.retain(|scale| recorded.get(scale) != found.get(scale));
        scales.sort();
        scales.dedup();
        if !scales.is_empty() {
            let message = format!(
                "the output at {scales:?} voxels per metre is not what version {version} built; raise the version and record it"
            );
            report.breach(Check::Digests, message);
        }
    }
}

fn digests_of(report: &Report) -> BTreeMap<u32, String> {
    (report.digests.iter())
        .map(|(scale, digest)| (*scale, format!("{digest:.32}")))
        .collect()
}

impl FromStr for Records {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut records = Self::default();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let wrong = |what: &str| {
                Error::new(
                    format!("line {number} {what}"),
                    "restore the file from version control",
                )
            };
            let malformed = || wrong("is not an id, a version, a scale and a digest");
            let words: Vec<_> = line
                .split('#')
                .take(1)
                .flat_map(str::split_whitespace)
                .collect();
            match words[..] {
                [] => {}
                [id, version, scale, digest] => {
                    let scale = scale.parse().map_err(|_| malformed())?;
                    let digests = records
                        .0
                        .entry((id.to_owned(), version.to_owned()))
                        .or_default();
                    if digests.insert(scale, digest.to_owned()).is_some() {
                        return Err(wrong("repeats an earlier record"));
                    }
                }
                _ => return Err(malformed()),
            }
        }
        Ok(records)
    }
}

impl fmt::Display for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        for ((id, version), digests) in &self.0 {
            for (scale, digest) in digests {
                writeln!(f, "{id} {version} {scale} {digest}")?;
            }
        }
        Ok(())
    }
}
