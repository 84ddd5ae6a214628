//! The licences of the crates that the programs are built from.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, ensure};
use serde::Deserialize;

use crate::checkout;

/// The manifest of each program in the archive for `target`, and the platform that it is built for.
pub fn programs(target: &str) -> [(&str, &str); 3] {
    [
        ("pipeline/cli/Cargo.toml", target),
        ("runtime-psp/eboot/Cargo.toml", "mipsel-sony-psp"),
        ("runtime-psp/web/Cargo.toml", "wasm32-unknown-unknown"),
    ]
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    resolve: Resolve,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    version: String,
    license: Option<String>,
    /// `None` for our own crates.
    source: Option<String>,
    manifest_path: PathBuf,
}

#[derive(Deserialize)]
struct Resolve {
    root: String,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    pkg: String,
    dep_kinds: Vec<Kind>,
}

#[derive(Deserialize)]
struct Kind {
    /// `None` unless it serves only tests or build scripts.
    kind: Option<String>,
}

/// A list of the crates with their licences, then each distinct licence text once.
pub fn of(programs: &[(&str, &str)]) -> anyhow::Result<String> {
    let mut crates = BTreeSet::new();
    let mut texts: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (manifest, platform) in programs {
        for package in linked_packages(manifest, platform)? {
            let licence = package.license.as_deref().unwrap_or("see its text below");
            crates.insert(format!("{} {}: {licence}\n", package.name, package.version));
            for text in package.licence_texts()? {
                texts.entry(text).or_default().insert(package.name.clone());
            }
        }
    }
    let mut page =
        "vxcook is built from these crates, whose source is on crates.io.\n\n".to_owned();
    page.extend(crates);
    for (text, names) in texts {
        let names = Vec::from_iter(names).join(", ");
        write!(page, "\n==== {names}\n\n{}\n", text.trim_end())?;
    }
    Ok(page)
}

fn linked_packages(manifest: &str, platform: &str) -> anyhow::Result<Vec<Package>> {
    let output = checkout::cargo()
        .args([
            "metadata",
            "--format-version=1",
            "--locked",
            "--all-features",
        ])
        .args(["--manifest-path", manifest, "--filter-platform", platform])
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "cargo cannot describe {manifest}");
    let Metadata {
        mut packages,
        resolve,
    } = serde_json::from_slice(&output.stdout)?;

    let mut linked = BTreeSet::new();
    let mut pending = vec![&resolve.root];
    while let Some(id) = pending.pop() {
        if linked.insert(id) {
            let node = resolve.nodes.iter().find(|node| node.id == *id);
            let dependencies = node.context("cargo left out a package")?.deps.iter();
            let normal = dependencies.filter(|it| it.dep_kinds.iter().any(|it| it.kind.is_none()));
            pending.extend(normal.map(|dependency| &dependency.pkg));
        }
    }
    packages.retain(|package| package.source.is_some() && linked.contains(&package.id));
    Ok(packages)
}

impl Package {
    fn licence_texts(&self) -> anyhow::Result<Vec<String>> {
        let mut texts = Vec::new();
        // A C library has a licence of its own, within the crate that carries it.
        let inner = ["libdeflate", "mimalloc", "quickjs"].into_iter();
        let inner = inner.flat_map(|name| fs::read_dir(self.manifest_path.with_file_name(name)));
        for entry in fs::read_dir(self.manifest_path.with_file_name(""))?.chain(inner.flatten()) {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_uppercase();
            let words = ["LICENSE", "LICENCE", "COPYING", "NOTICE"];
            if words.iter().any(|word| name.contains(word)) && entry.path().is_file() {
                texts.push(String::from_utf8_lossy(&fs::read(entry.path())?).into_owned());
            }
        }
        Ok(texts)
    }
}
