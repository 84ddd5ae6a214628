//! The options that every command shares.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};
use clap::builder::{FalseyValueParser, TypedValueParser};
use vxcook_cook::{Cooker, Options};
use vxcook_spec::pak::Format;
use vxcook_world::Project;

use crate::report;

/// `cargo xtask` sets this to the top of the checkout.
pub const CHECKOUT: &str = "VXCOOK_CHECKOUT";

/// Stands for `--keep-hidden` in every command that cooks.
pub const KEEP_HIDDEN: &str = "VOXEL_KEEP_HIDDEN";
/// Stands for `--tree-boxes` likewise.
pub const TREE_BOXES: &str = "VOXEL_TREE_BOXES";

/// The options that every command shares.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct Context {
    /// The folder with vxcook.toml [default: the nearest one upwards]
    #[arg(long, global = true, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// Say more about what is going on; twice for even more
    #[arg(long, short, global = true, action = clap::ArgAction::Count)]
    pub verbose: u8,
}

impl Context {
    /// The project's folder.
    pub fn project_dir(&self) -> anyhow::Result<PathBuf> {
        let file = Project::FILE_NAME;
        if let Some(given) = &self.project {
            let mut dir = std::path::absolute(given).context("--project names no folder")?;
            if dir.ends_with(file) {
                dir.pop();
            }
            ensure!(
                dir.join(file).exists(),
                "there is no {file} in {}; start a project there with `vxcook init`",
                given.display()
            );
            return Ok(dir);
        }
        if let Some(checkout) = self.checkout() {
            return Ok(checkout.join("inputs"));
        }
        let here = std::env::current_dir().context("cannot tell the current folder")?;
        match here.ancestors().find(|dir| dir.join(file).exists()) {
            Some(dir) => Ok(Path::to_path_buf(dir)),
            None => bail!(
                "there is no {file} in {} or above it; start a project with `vxcook init DIR`, or name one with --project",
                here.display()
            ),
        }
    }

    /// A place under `dist/` or `.vxcook/` that is safe to write to.
    pub fn output(&self, place: &str) -> anyhow::Result<PathBuf> {
        let home = self.home()?;
        let target = home.join(place);
        if self.checkout().is_none() {
            vxcook_cook::refuse_links(&home, &target)
                .map_err(|link| report::failed(&home, &link.into()))?;
        }
        Ok(target)
    }

    /// Like [`Self::output`], but under the current folder outside a project.
    pub fn output_or_here(&self, place: &str) -> anyhow::Result<PathBuf> {
        match self.project_dir() {
            Ok(_) => self.output(place),
            Err(_) => Ok(place.into()),
        }
    }

    /// The cache's folder, unless one is given.
    pub fn cache_dir(&self, given: Option<&Path>) -> anyhow::Result<PathBuf> {
        match given {
            Some(dir) => std::path::absolute(dir).context("--cache names no folder"),
            None => self.output(Options::DEFAULT_CACHE),
        }
    }

    /// The options of a cook that is only for a look, and so leaves the lock alone.
    pub fn cook_options(&self) -> anyhow::Result<Options> {
        let mut options = Options::new(self.project_dir()?);
        let home = self.home()?;
        options.out = home.join(Options::DEFAULT_OUT);
        options.cache = Some(home.join(Options::DEFAULT_CACHE));
        options.keep_lock = true;
        options.keep_hidden = is_on(KEEP_HIDDEN);
        options.tree_boxes = is_on(TREE_BOXES);
        Ok(options)
    }

    /// The options of a cook for one of our own hosts, which gets the compact pak unless `format` or
    /// the project names another. If a plain cook writes a different format, this pak goes to a
    /// folder named after the `host`, and the lock file stays as it is.
    pub fn host_options(&self, host: &str, format: Option<Format>) -> anyhow::Result<Options> {
        let mut options = self.cook_options()?;
        let own = Project::format(&options.project);
        let format = format.or(own).unwrap_or(Format::Compact);
        if format != own.unwrap_or_default() {
            options.out = self.output(&format!(".vxcook/{host}/voxelmon.vxpak"))?;
            options.format = Some(format);
        }
        Ok(options)
    }

    /// The project's pak, cooked first if anything has changed.
    pub fn cooked_pak(&self) -> anyhow::Result<PathBuf> {
        let mut cooker = Cooker::new(self.cook_options()?);
        let outcome = cooker.cook_observed(&crate::progress::Progress::new());
        let project = &cooker.options().project;
        match outcome {
            Ok(cooked) => {
                report::report_in(project, &cooked.diagnostics)?;
                Ok(cooked.pak)
            }
            Err(failure) => Err(report::failed(project, &failure).into()),
        }
    }

    /// Warns against sharing what has been made at `path`, if the project is over a cartridge.
    pub fn warn_of_publishers_content(&self, path: &Path) {
        if (self.project_dir()).is_ok_and(|dir| has_publishers_content(&dir)) {
            report::say(format_args!(
                "warning: {} holds the cartridge's art, maps and music, which are its publisher's; do not publish or share it",
                report::shown(path).display()
            ));
        }
    }

    /// The folder that `dist/` and `.vxcook/` go under.
    fn home(&self) -> anyhow::Result<PathBuf> {
        self.checkout().map_or_else(|| self.project_dir(), Ok)
    }

    fn checkout(&self) -> Option<PathBuf> {
        std::env::var_os(CHECKOUT)
            .filter(|_| self.project.is_none())
            .map(PathBuf::from)
    }
}

/// Whether a project builds on a cartridge. Only its `[cartridge]` table can fail to be found.
pub fn has_publishers_content(project: &Path) -> bool {
    let found = vxcook_world::cartridge_paths(project, &vxcook_world::Disk);
    found.map_or(Project::read(project).is_some(), |paths| paths.is_some())
}

fn is_on(variable: &str) -> bool {
    let value = std::env::var_os(variable).unwrap_or_default();
    let parsed = FalseyValueParser::new().parse_ref(&clap::Command::default(), None, &value);
    parsed.unwrap_or(true)
}
