//! Finds the programs that come with vxcook but run elsewhere: on the PSP, or in a browser.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context as _, ensure};

use crate::context::CHECKOUT;
use crate::humanize::cannot;
use crate::report::say;

/// A program that a release has beside vxcook.
#[derive(Clone, Copy, Debug)]
pub struct Companion {
    /// Its name there.
    pub file: &'static str,
    /// The arguments with which `cargo xtask` builds it and prints its path.
    pub chore: &'static [&'static str],
    /// The flag that names another.
    pub flag: &'static str,
}

impl Companion {
    /// Where it is. Under `cargo xtask`, and once after `cargo install`, it is built first.
    pub fn find(self) -> anyhow::Result<PathBuf> {
        let Self { file, flag, .. } = self;
        // A link on PATH leads to the unpacked release.
        let vxcook = std::env::current_exe().and_then(|path| path.canonicalize());
        let vxcook = vxcook
            .with_context(|| format!("cannot tell where vxcook is; name {file} with {flag}"))?;
        let beside = vxcook.with_file_name(file);
        if beside.exists() {
            return Ok(beside);
        }
        if let Some(checkout) = std::env::var_os(CHECKOUT) {
            return self.build(checkout.as_ref());
        }
        let root = install_root(&vxcook).with_context(|| {
            format!(
                "there is no {}; copy it from the release archive, name one with {flag}, or in a checkout run `cargo xtask {}`",
                beside.display(),
                self.chore.join(" ")
            )
        })?;
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
        let kept = root.join("share/vxcook").join(file);
        self.keep(&kept, &vxcook, source.unwrap_or(Path::new("")))
    }

    /// Builds it from `source` into `kept`, unless that has been done since vxcook was installed.
    fn keep(self, kept: &Path, vxcook: &Path, source: &Path) -> anyhow::Result<PathBuf> {
        let Self { file, flag, .. } = self;
        let modified = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
        if modified(kept) >= modified(vxcook) {
            return Ok(kept.to_owned());
        }
        ensure!(
            source.join("xtask").is_dir(),
            "{file} is built from the source that vxcook was installed from, and {} is gone; install vxcook again, or name a release's with {flag}",
            source.display()
        );
        say(format_args!(
            "building {file} from {}; this takes a few minutes, once",
            source.display()
        ));
        let built = self.build(source)?;
        let bytes = fs::read(&built).with_context(|| cannot("read", &built))?;
        // Where the install is read-only, Cargo finds its own copy up to date next time.
        Ok(vxcook_output::replace(kept, &bytes).map_or(built, |_| kept.to_owned()))
    }

    fn build(self, checkout: &Path) -> anyhow::Result<PathBuf> {
        let Self { file, flag, .. } = self;
        let output = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
            .current_dir(checkout)
            .arg("xtask")
            .args(self.chore)
            .stderr(Stdio::inherit())
            .output()
            .with_context(|| format!("cannot start cargo to build {file}; put it on PATH"))?;
        ensure!(
            output.status.success(),
            "{file} did not build; mend what is said above, or name a release's with {flag}"
        );
        let printed = String::from_utf8_lossy(&output.stdout);
        Ok(printed.lines().last().unwrap_or_default().into())
    }
}

/// The folder that `cargo install` has put this binary under, going by Cargo's own list there.
fn install_root(vxcook: &Path) -> Option<&Path> {
    let root = vxcook.parent()?.parent()?;
    let installed = fs::read_to_string(root.join(".crates.toml")).ok()?;
    installed.contains("\"vxcook ").then_some(root)
}
