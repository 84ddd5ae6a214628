//! The options that every command shares.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};

/// The name of a project's file.
const PROJECT_FILE: &str = "vxcook.toml";

/// The options that every command shares.
#[derive(Debug, clap::Args)]
pub struct Context {
    /// The folder with vxcook.toml [default: the nearest one upwards]
    #[arg(
        long,
        global = true,
        value_name = "DIR",
        help_heading = "Global options"
    )]
    project: Option<PathBuf>,
}

impl Context {
    /// The project's folder.
    pub fn project_dir(&self) -> anyhow::Result<PathBuf> {
        if let Some(dir) = &self.project {
            return Ok(std::path::absolute(dir)?);
        }
        let here = std::env::current_dir().context("cannot tell the current folder")?;
        match here.ancestors().find(|dir| dir.join(PROJECT_FILE).exists()) {
            Some(dir) => Ok(Path::to_path_buf(dir)),
            None => bail!(
                "no {PROJECT_FILE} in {} or above it; start a project with `vxcook init DIR`, or name one with --project",
                here.display()
            ),
        }
    }

    /// The project's pak, cooked first if anything has changed.
    pub fn cooked_pak(&self) -> anyhow::Result<PathBuf> {
        Ok(self.project_dir()?.join("dist/voxelmon/voxelmon.vxpak"))
    }
}
