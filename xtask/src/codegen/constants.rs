//! The Rust for constants, class heights, rigs and quality rungs.

use std::fmt::Write;

use anyhow::{Context, bail};
use toml::Value;

use super::spec::{Constant, Spec, variant};

/// Every constant, in its module.
pub fn modules(spec: &Spec) -> anyhow::Result<String> {
    let mut out = String::new();
    for module in &spec.modules {
        let nested = !module.name.is_empty();
        if nested {
            writeln!(out, "\n/// {}\npub mod {} {{", module.doc, module.name)?;
        } else {
            writeln!(out, "\n// {}", module.doc)?;
        }
        let indent = if nested { "    " } else { "" };
        for constant in &module.constants {
            let Constant { name, doc, .. } = constant;
            let (kind, value) = literal(&constant.kind, &constant.value)
                .with_context(|| format!("cannot generate {name}"))?;
            writeln!(
                out,
                "{indent}/// {doc}\n{indent}pub const {name}: {kind} = {value};"
            )?;
        }
        if nested {
            out.push_str("}\n");
        }
    }
    Ok(out)
}

/// A value's Rust type and its Rust spelling.
fn literal(kind: &str, value: &Value) -> anyhow::Result<(String, String)> {
    Ok(match (kind, value) {
        (_, Value::Array(items)) => {
            let items = items.iter().map(|item| literal(kind, item));
            let (kinds, items): (Vec<_>, Vec<_>) = items.collect::<anyhow::Result<_>>()?;
            let kind = kinds.first().context("the array is empty")?;
            (
                format!("[{kind}; {}]", items.len()),
                format!("[{}]", items.join(", ")),
            )
        }
        ("tag", Value::String(tag)) => ("[u8; 4]".into(), format!("*b{tag:?}")),
        ("hex32", Value::Integer(number)) => ("u32".into(), format!("{number:#010x}")),
        ("f32", Value::Float(number)) => (kind.into(), format!("{number:?}")),
        ("u8" | "u16" | "u32" | "i32" | "usize", Value::Integer(number)) => {
            (kind.into(), number.to_string())
        }
        _ => bail!("{value} is not a {kind}"),
    })
}

/// The class heights, the rigs and the quality ladder.
pub fn tables(spec: &Spec) -> anyhow::Result<String> {
    let mut out = String::from("\nuse crate::{Dials, Rig};\n\n");
    out.push_str("/// The height in pixels of each tile class, by its name in a profile.\n");
    writeln!(
        out,
        "pub const CLASS_HEIGHTS: [(&str, i32); {}] = [",
        spec.class_heights.len()
    )?;
    for (name, height) in &spec.class_heights {
        writeln!(out, "    ({name:?}, {height}),")?;
    }
    out.push_str("];\n\n/// The battle cameras, as the `arena` op numbers them.\n");
    writeln!(out, "pub const RIGS: [Rig; {}] = [", spec.rigs.len())?;
    for rig in &spec.rigs {
        write!(out, "    Rig {{ name: {:?}", rig.name)?;
        for (name, figure) in &rig.figures {
            write!(out, ", {name}: {figure:?}")?;
        }
        out.push_str(" },\n");
    }
    out.push_str("];\n\n");
    quality(spec, &mut out)?;
    Ok(out)
}

fn quality(spec: &Spec, out: &mut String) -> anyhow::Result<()> {
    out.push_str("/// A rung of the quality ladder. One pak serves them all.\n");
    out.push_str("#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]\n");
    out.push_str("pub enum Quality {\n    #[default]\n");
    let mut all = Vec::new();
    let mut arms = String::new();
    for rung in &spec.rungs {
        let name = variant(&rung.name);
        writeln!(out, "    /// {}\n    {name},", rung.doc)?;
        write!(
            arms,
            "            Self::{name} => Dials {{ name: {:?}",
            rung.name
        )?;
        for (dial, value) in &rung.dials {
            write!(arms, ", {dial}: {value}")?;
        }
        arms.push_str(" },\n");
        all.push(format!("Self::{name}"));
    }
    let (count, all) = (all.len(), all.join(", "));
    Ok(write!(
        out,
        "}}

impl Quality {{
    /// Every rung, as the `quality` op numbers them.
    pub const ALL: [Self; {count}] = [{all}];

    /// What the rung draws.
    pub const fn dials(self) -> Dials {{
        match self {{
{arms}        }}
    }}
}}
"
    )?)
}
