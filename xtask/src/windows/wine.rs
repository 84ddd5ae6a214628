//! A Wine prefix that can run Rust programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Context;

use super::COMPILER;
use crate::checkout;

/// Rust's standard library draws its random numbers from this library, which Wine 8 lacks.
const RANDOM_LIBRARY: &str = "drive_c/windows/system32/bcryptprimitives.dll";
const RANDOM_SOURCE: &str = "
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T len) {
    return SystemFunction036(bytes, (ULONG)len);
}
";

/// A prefix whose server keeps running, which saves each program a second of start-up.
pub struct Wine {
    prefix: PathBuf,
}

impl Wine {
    /// Makes the prefix if there is none.
    pub fn start(prefix: &Path) -> anyhow::Result<Self> {
        fs::create_dir_all(prefix)?;
        let wine = Self {
            prefix: prefix.to_owned(),
        };
        // It fails if one is running already.
        let started = wine.tool("wineserver").arg("--persistent").status();
        started.context("cannot start Wine; in Debian, install wine and wine64")?;
        // Wine's services inherit the streams of the first program, and never close them.
        let mut boot = wine.command(Path::new("wineboot"));
        checkout::run(boot.stdout(Stdio::null()).stderr(Stdio::null()))?;
        let library = prefix.join(RANDOM_LIBRARY);
        if !library.is_file() {
            let source = prefix.join("random.c");
            fs::write(&source, RANDOM_SOURCE)?;
            let mut compile = Command::new(COMPILER);
            compile.arg("-shared").arg(&source).arg("-o").arg(&library);
            checkout::run(compile.arg("-ladvapi32"))?;
        }
        Ok(wine)
    }

    /// A Windows program.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = self.tool("wine");
        command.arg(program);
        command
    }

    /// Has Cargo start what it builds in this prefix.
    pub fn runs_for<'a>(&self, cargo: &'a mut Command) -> &'a mut Command {
        self.enter(cargo)
            .env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine")
    }

    fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        self.enter(&mut command);
        command
    }

    fn enter<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command
            .env("WINEPREFIX", &self.prefix)
            .env("WINEDEBUG", "-all")
            // Otherwise a new prefix asks to download Mono and Gecko.
            .env("WINEDLLOVERRIDES", "mscoree,mshtml=")
            .env("LC_ALL", "C.UTF-8")
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        _ = self.tool("wineserver").arg("--kill").status();
    }
}
