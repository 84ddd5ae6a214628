//! `vxcook cache`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};
use indicatif::HumanBytes;
use vxcook_cache::maintenance::{self, Removed};

/// The arguments of `vxcook cache`.
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// The cache's folder [default: .vxcook/cache in the project]
    #[arg(long, global = true, value_name = "DIR")]
    cache: Option<PathBuf>,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Show where the cache is and what it holds
    Info {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Check everything against its digest; delete what is damaged, and fail if there was any
    Verify,
    /// Delete leftovers and the least recently used work
    Gc {
        /// The size to trim to, such as 500M or 1.5G
        #[arg(long, value_name = "SIZE", default_value = "2G", value_parser = parse_size)]
        max_size: u64,
    },
    /// Delete all cached work, and no other file
    Clear,
}

/// Runs the command.
pub fn run(context: &crate::Context, args: Args) -> anyhow::Result<()> {
    let dir = context.cache_dir(args.cache.as_deref())?;
    if dir.is_file() {
        bail!(
            "{} is a file; --cache takes the cache's folder",
            dir.display()
        );
    }
    let removed = match args.action {
        Action::Info { json } => return info(&dir, json),
        Action::Verify => return verify(&dir),
        Action::Gc { max_size } => maintenance::gc(&dir, max_size),
        Action::Clear => maintenance::clear(&dir),
    };
    let Removed { packs, bytes, .. } =
        removed.with_context(|| format!("cannot clean the cache in {}", dir.display()))?;
    println!("removed {} ({})", count(packs, "pack"), HumanBytes(bytes));
    Ok(())
}

fn info(dir: &Path, json: bool) -> anyhow::Result<()> {
    let info = maintenance::info(dir);
    if json {
        let mut value = serde_json::to_value(info)?;
        value["folder"] = dir.to_string_lossy().into();
        println!("{value:#}");
    } else {
        println!("folder   {}", dir.display());
        println!(
            "size     {} in {}",
            HumanBytes(info.bytes),
            count(info.packs, "pack")
        );
        println!("actions  {}", info.actions);
        println!("blobs    {}", info.blobs);
        println!("index    {}", HumanBytes(info.index_bytes));
    }
    Ok(())
}

fn verify(dir: &Path) -> anyhow::Result<()> {
    let verified = maintenance::verify(dir)
        .with_context(|| format!("cannot verify the cache in {}", dir.display()))?;
    for path in &verified.damaged {
        println!("damaged: {}", path.display());
    }
    println!("verified {}", count(verified.blobs, "blob"));
    match verified.damaged.len() {
        0 => Ok(()),
        files => bail!(
            "removed {}; a cook redoes that work when it is needed",
            count(files, "damaged file")
        ),
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Reads a number of bytes, with an optional binary unit.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let upper = text.trim().to_ascii_uppercase();
    let number = upper.trim_end_matches(char::is_alphabetic);
    let shift = match &upper[number.len()..] {
        "" | "B" => Some(0),
        "K" | "KB" | "KIB" => Some(10),
        "M" | "MB" | "MIB" => Some(20),
        "G" | "GB" | "GIB" => Some(30),
        "T" | "TB" | "TIB" => Some(40),
        _ => None,
    };
    match (number.trim().parse::<f64>(), shift) {
        (Ok(number), Some(shift)) if number >= 0.0 => Ok((number * (1u64 << shift) as f64) as u64),
        _ => Err("expected a size such as 500M or 1.5G".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::parse_size;

    #[test]
    fn sizes_take_binary_units() {
        assert_eq!(parse_size("2G"), Ok(vxcook_cache::DEFAULT_MAX_BYTES));
        assert_eq!(parse_size("1.5 MiB"), Ok(3 << 19));
        assert_eq!(parse_size("0"), Ok(0));
        assert!(
            ["", "-1", "G", "5X", "nan"]
                .iter()
                .all(|text| parse_size(text).is_err())
        );
    }
}
