//! `vxcook cache`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};
use vxcook_cache::maintenance::{self, Removed};
use vxcook_world::Project;

use crate::humanize::{count, size};
use crate::stdout::Stdout;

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
        /// The size to trim to, such as 500M or 1.5G [default: the project's cap, or 2G]
        #[arg(long, value_name = "SIZE", value_parser = parse_size)]
        max_size: Option<u64>,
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
        Action::Gc { max_size } => {
            maintenance::gc(&dir, max_size.unwrap_or_else(|| size_cap(context)))
        }
        Action::Clear => maintenance::clear(&dir),
    };
    let Removed { packs, bytes, .. } =
        removed.with_context(|| format!("cannot clean the cache in {}", dir.display()))?;
    writeln!(Stdout, "removed {} ({})", count(packs, "pack"), size(bytes))?;
    Ok(())
}

fn info(dir: &Path, json: bool) -> anyhow::Result<()> {
    let info = maintenance::info(dir);
    if json {
        let mut value = serde_json::to_value(info)?;
        value["folder"] = dir.to_string_lossy().into();
        writeln!(Stdout, "{value:#}")?;
    } else {
        writeln!(Stdout, "folder   {}", dir.display())?;
        writeln!(
            Stdout,
            "size     {} in {}",
            size(info.bytes),
            count(info.packs, "pack")
        )?;
        writeln!(Stdout, "actions  {}", info.actions)?;
        writeln!(Stdout, "blobs    {}", info.blobs)?;
        writeln!(Stdout, "index    {}", size(info.index_bytes))?;
    }
    Ok(())
}

fn verify(dir: &Path) -> anyhow::Result<()> {
    let verified = maintenance::verify(dir)
        .with_context(|| format!("cannot verify the cache in {}", dir.display()))?;
    for path in &verified.damaged {
        writeln!(Stdout, "damaged: {}", path.display())?;
    }
    writeln!(Stdout, "verified {}", count(verified.blobs, "blob"))?;
    match verified.damaged.len() {
        0 => Ok(()),
        files => bail!(
            "removed {}; a cook redoes that work when it is needed",
            count(files, "damaged file")
        ),
    }
}

fn parse_size(text: &str) -> Result<u64, &'static str> {
    vxcook_world::parse_size(text).ok_or("expected a size such as 500M or 1.5G")
}

/// The cap that the project's cooks keep to. `--cache` works without a project.
fn size_cap(context: &crate::Context) -> u64 {
    let project = context
        .project_dir()
        .ok()
        .and_then(|dir| Project::read(&dir));
    project
        .and_then(|project| project.cache_max_bytes)
        .unwrap_or(vxcook_cache::DEFAULT_MAX_BYTES)
}
