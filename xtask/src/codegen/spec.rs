//! The shape of spec/spec.toml.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::ensure;
use serde::Deserialize;

/// The whole file.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    pub class_heights: BTreeMap<String, i32>,
    #[serde(rename = "module")]
    pub modules: Vec<Module>,
    #[serde(rename = "rig")]
    pub rigs: Vec<Rig>,
    #[serde(rename = "quality")]
    pub rungs: Vec<Rung>,
    #[serde(rename = "op_group")]
    pub op_groups: Vec<OpGroup>,
}

/// Constants that belong together. Those with an empty name go at the top of the crate.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Module {
    pub name: String,
    pub doc: String,
    pub constants: Vec<Constant>,
}

#[derive(Debug, Deserialize)]
pub struct Constant {
    pub name: String,
    pub kind: String,
    pub value: toml::Value,
    pub doc: String,
}

#[derive(Debug, Deserialize)]
pub struct Rig {
    pub name: String,
    #[serde(flatten)]
    pub figures: BTreeMap<String, f64>,
}

#[derive(Debug, Deserialize)]
pub struct Rung {
    pub name: String,
    pub doc: String,
    #[serde(flatten)]
    pub dials: BTreeMap<String, toml::Value>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OpGroup {
    pub name: String,
    pub ops: Vec<Op>,
}

#[derive(Debug, Deserialize)]
pub struct Op {
    pub code: u32,
    pub name: String,
    pub arguments: Vec<String>,
    pub doc: String,
}

impl Spec {
    /// Reads the file's text.
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let spec: Self = toml::from_str(text)?;
        let mut taken = BTreeSet::from([0]);
        for op in spec.ops() {
            ensure!(
                taken.insert(op.code),
                "{} has the code {}, which is taken",
                op.name,
                op.code
            );
        }
        Ok(spec)
    }

    /// The ops of every group.
    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.op_groups.iter().flat_map(|group| &group.ops)
    }
}

impl Op {
    /// Whether the last argument is a string.
    pub fn has_text(&self) -> bool {
        self.arguments.last().is_some_and(|name| name == "text")
    }

    /// The arguments that are numbers.
    pub fn numbers(&self) -> &[String] {
        &self.arguments[..self.arguments.len() - usize::from(self.has_text())]
    }
}

/// The enum variant for a name in the spec.
pub fn variant(name: &str) -> String {
    let mut letters = name.chars();
    let first = letters.next().map(|letter| letter.to_ascii_uppercase());
    first.into_iter().chain(letters).collect()
}
