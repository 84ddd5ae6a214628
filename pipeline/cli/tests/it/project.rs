//! A project in a temporary folder, and the binary run on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const PAK: &str = "dist/voxelmon/voxelmon.vxpak";
pub const CACHE: &str = ".vxcook/cache";

/// The binary, free of the settings that the person running the tests may have.
pub fn vxcook() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_vxcook"));
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("VOXEL") || text.starts_with("VXCOOK_") {
            command.env_remove(name);
        }
    }
    command
}

pub struct Project {
    pub dir: PathBuf,
    /// Holds the project, and has room beside it.
    pub scratch: TempDir,
}

impl Project {
    /// A copy of the demo world that has never been cooked.
    pub fn demo() -> Self {
        Self::copy_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../inputs"))
    }

    /// A copy of a project's sources.
    pub fn copy_of(source: &Path) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let dir = scratch.path().join("my wörld");
        let is_made = |file: &Path| {
            ["dist", ".vxcook", "vxcook.lock"]
                .iter()
                .any(|made| file.starts_with(made))
        };
        for file in files_under(source) {
            let file = file.strip_prefix(source).unwrap();
            if !is_made(file) {
                fs::create_dir_all(dir.join(file).parent().unwrap()).unwrap();
                fs::copy(source.join(file), dir.join(file)).unwrap();
            }
        }
        Self { dir, scratch }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.dir.join(file)
    }

    pub fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.path(file)).unwrap()
    }

    pub fn text(&self, file: &str) -> String {
        String::from_utf8(self.read(file)).unwrap()
    }

    /// Saves in one step, so that a watcher never finds the file half written.
    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        let draft = self.scratch.path().join("saving");
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(&draft, bytes).unwrap();
        fs::rename(draft, self.path(file)).unwrap();
    }

    pub fn append(&self, file: &str, text: &str) {
        self.write(file, self.text(file) + text);
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = vxcook();
        command.current_dir(&self.dir).args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.command(args).output().unwrap()
    }

    /// What a command that must succeed prints to stdout.
    pub fn stdout(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert!(output.status.success(), "{args:?}: {}", stderr(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    /// What a command that must fail on its input prints to stderr.
    pub fn refusal(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert_eq!(output.status.code(), Some(1), "{}", stderr(&output));
        stderr(&output)
    }

    pub fn cook(&self, flags: &[&str]) -> Cooked {
        let cooked = Cooked::parse(&self.stdout(&[&["cook", "--json"], flags].concat()));
        if let Some(pak) = cooked.0["pak"].as_str() {
            assert_eq!(cooked.digest(), digest_of(Path::new(pak)));
        }
        cooked
    }

    /// The digest of the pak that a cook with no history makes of the sources as they are now.
    pub fn clean_digest(&self, flags: &[&str]) -> String {
        let copy = Self::copy_of(&self.dir);
        copy.cook(&[&["--no-cache"], flags].concat()).digest()
    }

    pub fn pak_digest(&self) -> String {
        digest_of(&self.path(PAK))
    }
}

/// One line of `cook --json`.
#[derive(Debug)]
pub struct Cooked(pub Value);

impl Cooked {
    pub fn parse(line: &str) -> Self {
        Self(serde_json::from_str(line).unwrap())
    }

    pub fn failed(&self) -> bool {
        self.0["event"] == "failed"
    }

    pub fn digest(&self) -> String {
        self.0["blake3"].as_str().unwrap().to_owned()
    }

    pub fn ran(&self, stage: &str) -> u64 {
        self.0["stages"][stage]["ran"].as_u64().unwrap()
    }

    pub fn stages_that_ran(&self) -> Vec<&'static str> {
        let stages = [
            "classify", "measure", "mesh", "atlas", "color", "cull", "pak",
        ];
        stages.into_iter().filter(|it| self.ran(it) > 0).collect()
    }

    pub fn meshed(&self) -> Vec<(String, i32, i32)> {
        serde_json::from_value(self.0["meshed"].clone()).unwrap()
    }

    pub fn diagnostics(&self) -> &[Value] {
        self.0["diagnostics"].as_array().unwrap()
    }
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

pub fn digest_of(file: &Path) -> String {
    vxcook_model::Digest::of_bytes(&fs::read(file).unwrap()).to_string()
}

/// Every file at any depth, in order.
pub fn files_under(dir: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(dir).into_iter().flatten() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path));
        } else {
            files.push(path);
        }
    }
    files.sort();
    files
}

#[track_caller]
pub fn assert_says(text: &str, words: &[&str]) {
    // Paths are written with slashes here, and shown as the system writes them.
    let portable = text.replace(std::path::MAIN_SEPARATOR, "/");
    for word in words {
        assert!(
            text.contains(word) || portable.contains(word),
            "no `{word}` in:\n{text}"
        );
    }
}
