//! `vxcook parity`.

use std::collections::BTreeSet;
use std::io::Write as _;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use serde_json::Value;
use vxcook_import::Import;
use vxcook_world::{Disk, Files as _, data};

use crate::humanize::cannot;
use crate::report;
use crate::stdout::Stdout;

const SHOWN_DIFFERENCES: usize = 10;

/// The cartridge has no party for this trainer. The manifest supplies one, which gen1recomp's
/// Python extractor does not use.
const SUPPLIED_PARTY: &str = "trainers.OPP_CHIEF.parties";

/// The arguments of `vxcook parity`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The folder that `vxcook import` wrote
    #[arg(value_name = "GEN")]
    imported: PathBuf,
    /// gen1recomp's data/generated folder, or the checkout that holds it
    reference: PathBuf,
}

/// Runs the command.
pub fn run(_context: &crate::Context, args: Args) -> anyhow::Result<()> {
    let reference = Some(args.reference.join("data/generated"))
        .filter(|inner| inner.is_dir())
        .unwrap_or(args.reference);
    ensure!(
        holds_datasets(&args.imported, "json"),
        "{} holds no import; `vxcook import` writes one",
        args.imported.display()
    );
    ensure!(
        holds_datasets(&reference, "lua"),
        "{} holds no reference; gen1recomp's tools/build_rom_data.py writes one",
        reference.display()
    );

    let mut out = Stdout;
    let names: Vec<&str> = Import::DATASETS
        .into_iter()
        .filter(|&name| name != "audio")
        .collect();
    let mut failed = 0;
    for name in &names {
        let mut findings = Findings::default();
        match (
            load(&args.imported, name, "json"),
            load(&reference, name, "lua"),
        ) {
            (Ok(ours), Ok(theirs)) => findings.compare(name, &ours, &theirs),
            (Err(error), _) | (_, Err(error)) => findings.differences.push(format!("{error:#}")),
        }
        let Findings { differences, notes } = findings;
        failed += usize::from(!differences.is_empty());
        writeln!(
            out,
            "{} {name}",
            if differences.is_empty() {
                "ok  "
            } else {
                "FAIL"
            }
        )?;
        for line in notes
            .iter()
            .chain(differences.iter().take(SHOWN_DIFFERENCES))
        {
            writeln!(out, "     {}", report::printable(line))?;
        }
        if differences.len() > SHOWN_DIFFERENCES {
            writeln!(
                out,
                "     and {} more",
                differences.len() - SHOWN_DIFFERENCES
            )?;
        }
    }
    ensure!(
        failed == 0,
        "{failed} of {} datasets differ from the reference",
        names.len()
    );
    Ok(writeln!(
        out,
        "All {} datasets match the reference",
        names.len()
    )?)
}

fn holds_datasets(folder: &Path, extension: &str) -> bool {
    (Import::DATASETS.iter()).any(|name| folder.join(name).with_extension(extension).is_file())
}

fn load(folder: &Path, name: &str, extension: &str) -> anyhow::Result<Value> {
    let path = folder.join(name).with_extension(extension);
    let file = Disk.read(&path).with_context(|| cannot("read", &path))?;
    let document = data::parse(&path, &file.bytes).map_err(|error| {
        let place = error
            .place
            .map(|place| format!(", {place}"))
            .unwrap_or_default();
        anyhow::anyhow!("{}{place}: {}", path.display(), error.message)
    })?;
    Ok(document.root.to_json())
}

#[derive(Default)]
struct Findings {
    differences: Vec<String>,
    notes: Vec<String>,
}

impl Findings {
    fn compare(&mut self, path: &str, ours: &Value, theirs: &Value) {
        match (ours, theirs) {
            // Lua has only one empty table.
            _ if ours == theirs || is_empty(ours) && is_empty(theirs) => {}
            (Value::Array(parties), _)
                if path == SUPPLIED_PARTY && parties.len() == 1 && is_empty(theirs) =>
            {
                self.notes.push(format!(
                    "{path}: the manifest supplies a party, which the reference leaves empty"
                ));
            }
            (Value::Array(our_items), Value::Array(their_items)) => {
                for index in 0..our_items.len().max(their_items.len()) {
                    self.compare(&format!("{path}[{index}]"), &ours[index], &theirs[index]);
                }
            }
            (Value::Object(our_members), Value::Object(their_members)) => {
                for key in our_members
                    .keys()
                    .chain(their_members.keys())
                    .collect::<BTreeSet<_>>()
                {
                    self.compare(&format!("{path}.{key}"), &ours[key], &theirs[key]);
                }
            }
            _ => self.differences.push(format!(
                "{path}: {} here, {} in the reference",
                brief(ours),
                brief(theirs)
            )),
        }
    }
}

fn is_empty(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(serde_json::Map::is_empty)
}

fn brief(value: &Value) -> String {
    const LONGEST: usize = 60;
    let text = if value.is_null() {
        "nothing".into()
    } else {
        value.to_string()
    };
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn names_each_differing_path() {
        let mut findings = Findings::default();
        findings.compare(
            "maps",
            &json!({"A": {"b": [1, 2], "c": [], "d": 1}}),
            &json!({"A": {"b": [1, 3, 4], "c": {}}}),
        );
        assert_eq!(
            findings.differences,
            [
                "maps.A.b[1]: 2 here, 3 in the reference",
                "maps.A.b[2]: nothing here, 4 in the reference",
                "maps.A.d: 1 here, nothing in the reference"
            ]
        );
    }

    #[test]
    fn excuses_only_the_supplied_party_and_says_so() {
        let classes = |parties: Value| json!({"OPP_CHIEF": {"parties": parties}, "OPP_COOK": {"parties": parties}});
        let mut findings = Findings::default();
        findings.compare("trainers", &classes(json!([[1]])), &classes(json!({})));
        assert_eq!((findings.notes.len(), findings.differences.len()), (1, 1));
        assert!(findings.differences[0].contains("OPP_COOK"));
    }
}
