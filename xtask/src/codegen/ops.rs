//! The Rust and the TypeScript for the op surface, and its table in the manual.

use std::fmt::Write;

use super::spec::{Op, Spec, variant};

/// The `Op` enum, with its way to and from the wire.
pub fn rust(spec: &Spec) -> anyhow::Result<String> {
    let [mut variants, mut decode, mut encode, mut signatures] = [const { String::new() }; 4];
    for op in spec.ops() {
        let Op {
            code, name, doc, ..
        } = op;
        let numbers = op.numbers().join(", ");
        let value = format!("Self::{}{}", variant(name), braced(&op.arguments));
        writeln!(
            variants,
            "    /// {doc}\n    {}{},",
            variant(name),
            braced(&fields(op))
        )?;

        let rest = if numbers.is_empty() {
            "_".into()
        } else {
            format!("&[{numbers}, ..]")
        };
        let (pattern, text) = if op.has_text() {
            ("Some(text)", "Some(text)")
        } else {
            ("_", "None")
        };
        writeln!(
            decode,
            "            ({code}, {rest}, {pattern}) => {value},"
        )?;
        writeln!(
            encode,
            "            {value} => write({code}, &[{numbers}], {text}),"
        )?;
        writeln!(
            signatures,
            "    Signature {{ code: {code}, name: {name:?}, numbers: &{:?}, text: {} }},",
            op.numbers(),
            op.has_text()
        )?;
    }
    let count = spec.ops().count();
    Ok(format!(
        "
use crate::Signature;

/// One call from a guest to the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = \"each op's text explains its arguments\")]
pub enum Op<'a> {{
{variants}}}

impl<'a> Op<'a> {{
    /// The op with this code, unless it is unknown or lacks an argument. Extra ones are ignored.
    pub fn decode(code: u32, numbers: &[i32], text: Option<&'a str>) -> Option<Self> {{
        Some(match (code, numbers, text) {{
{decode}            _ => return None,
        }})
    }}

    /// Hands the op's code, numbers and text to `write`.
    pub fn encode<T>(self, write: impl FnOnce(u32, &[i32], Option<&'a str>) -> T) -> T {{
        match self {{
{encode}        }}
    }}
}}

/// How each op is called.
pub const SIGNATURES: [Signature; {count}] = [
{signatures}];
"
    ))
}

fn fields(op: &Op) -> Vec<String> {
    let numbers = op.numbers().iter().map(|name| format!("{name}: i32"));
    numbers
        .chain(op.has_text().then(|| "text: &'a str".into()))
        .collect()
}

fn braced(fields: &[String]) -> String {
    if fields.is_empty() {
        return String::new();
    }
    format!(" {{ {} }}", fields.join(", "))
}

/// The members of `voxel` in voxel.d.ts.
pub fn typescript(spec: &Spec) -> anyhow::Result<String> {
    let mut out = String::new();
    for op in spec.ops() {
        let numbers = op.numbers().iter().map(|name| format!("{name}: number"));
        let text = op.has_text().then(|| "text: string".into());
        let arguments = Vec::from_iter(numbers.chain(text)).join(", ");
        let answer = match op.name.as_str() {
            "gamedata" => "string",
            "audiodata" | "stats" => "ArrayBuffer",
            _ => "void",
        };
        let Op { name, doc, .. } = op;
        writeln!(out, "  /** {doc} */\n  {name}({arguments}): {answer};")?;
    }
    Ok(out)
}

/// The reference table, in Markdown.
pub fn table(spec: &Spec) -> anyhow::Result<String> {
    let mut out = String::from("| Group | Code | Op | Meaning |\n|---|---|---|---|\n");
    for group in &spec.op_groups {
        for Op {
            code,
            name,
            arguments,
            doc,
        } in &group.ops
        {
            let arguments = arguments.join(", ");
            writeln!(
                out,
                "| {} | {code} | `{name}({arguments})` | {doc} |",
                group.name
            )?;
        }
    }
    Ok(out)
}
