//! PPSSPP without a display, through the driver in xtask/ppsspp.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use serde_json::{Value, json};
use vxcook_core::launch::Launch;

/// This long without a word counts as a hang. It is no measure of speed.
pub const PATIENCE: Duration = Duration::from_secs(600);
const LOOK_EVERY: Duration = Duration::from_millis(100);

/// One emulated PSP at a time, and the folder of its game.
pub struct Emulator {
    driver: Child,
    replies: Receiver<String>,
    log: PathBuf,
    transfer: PathBuf,
    /// The whole lines of the game's report, and how many have been taken.
    lines: Vec<String>,
    taken: usize,
}

impl Emulator {
    /// Starts the driver. Its log and its scratch file go in `folder`.
    pub fn start(browser: &Path, folder: &Path) -> anyhow::Result<Self> {
        let log = folder.join("ppsspp.log");
        let mut driver = Command::new("node")
            .arg(super::driver_home().join("driver.js"))
            .arg(browser)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(File::create(&log)?)
            .spawn()
            .context("cannot start node")?;
        let output = BufReader::new(driver.stdout.take().context("node has no output")?);
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            (output.lines().map_while(Result::ok)).try_for_each(|line| sender.send(line))
        });
        Ok(Self {
            driver,
            replies,
            log,
            transfer: folder.join("transfer"),
            lines: Vec::new(),
            taken: 0,
        })
    }

    /// Gives a new PSP, switched off, with only this EBOOT.
    pub fn reset(&mut self, eboot: &Path) -> anyhow::Result<()> {
        (self.lines, self.taken) = (Vec::new(), 0);
        self.ask(&json!({"do": "reset"}))?;
        self.put("EBOOT.PBP", eboot)
    }

    /// Starts the game.
    pub fn boot(&mut self) -> anyhow::Result<()> {
        self.ask(&json!({"do": "boot"})).map(drop)
    }

    /// Starts the game with these settings.
    pub fn boot_with(&mut self, settings: &str) -> anyhow::Result<()> {
        self.write(Launch::FILE_NAME, settings)?;
        self.boot()
    }

    /// Copies a file to the game's folder.
    pub fn put(&mut self, name: &str, path: &Path) -> anyhow::Result<()> {
        let path = std::path::absolute(path)?;
        self.ask(&json!({"do": "put", "name": name, "path": path.to_string_lossy()}))
            .map(drop)
    }

    /// Writes a file in the game's folder.
    pub fn write(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
        fs::write(&self.transfer, bytes)?;
        self.put(name, &self.transfer.clone())
    }

    /// Reads a file in the game's folder, and removes it.
    pub fn take(&mut self, name: &str) -> anyhow::Result<Vec<u8>> {
        let bytes = self.read(name)?;
        let bytes = bytes.with_context(|| format!("the game has written no {name}"))?;
        self.ask(&json!({"do": "remove", "name": name}))?;
        Ok(bytes)
    }

    /// Presses or releases a RetroPad button.
    pub fn pad(&mut self, button: u8, down: bool) -> anyhow::Result<()> {
        self.ask(&json!({"do": "pad", "button": button, "down": down}))
            .map(drop)
    }

    /// The rest of the report's next line that starts with `word`. An error line in the way fails.
    pub fn next(&mut self, word: &str) -> anyhow::Result<String> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            while let Some(line) = self.lines.get(self.taken) {
                self.taken += 1;
                match line.split_once(' ') {
                    Some((first, rest)) if first == word => return Ok(rest.to_owned()),
                    Some(("error", why)) => bail!("the PSP says: {why}"),
                    _ => {}
                }
            }
            ensure!(
                Instant::now() < deadline,
                "the PSP has not reported `{word}`; see {}",
                self.log.display()
            );
            std::thread::sleep(LOOK_EVERY);
            let report = self.read("report.txt")?.unwrap_or_default();
            let report = String::from_utf8_lossy(&report);
            let whole = report.rsplit_once('\n').unwrap_or_default().0;
            self.lines = whole.lines().map(str::to_owned).collect();
        }
    }

    /// The rest of the last line taken that starts with `word`.
    pub fn latest(&self, word: &str) -> Option<&str> {
        let mut lines = self.lines[..self.taken].iter().rev();
        lines.find_map(|line| line.strip_prefix(word)?.strip_prefix(' '))
    }

    fn read(&mut self, name: &str) -> anyhow::Result<Option<Vec<u8>>> {
        let request = json!({"do": "get", "name": name, "path": self.transfer.to_string_lossy()});
        let found = self.ask(&request)?;
        Ok(found.then(|| fs::read(&self.transfer)).transpose()?)
    }

    fn ask(&mut self, request: &Value) -> anyhow::Result<bool> {
        let mut ask = || {
            let input = self.driver.stdin.as_mut().context("it has no input")?;
            writeln!(input, "{request}")?;
            let reply: Value = serde_json::from_str(&self.replies.recv_timeout(PATIENCE)?)?;
            (reply["found"].as_bool()).with_context(|| reply["error"].to_string())
        };
        ask().with_context(|| format!("the emulator failed; see {}", self.log.display()))
    }
}

impl Drop for Emulator {
    fn drop(&mut self) {
        // At the end of its input it closes the browser, and then its output.
        drop(self.driver.stdin.take());
        _ = self.replies.recv_timeout(Duration::from_secs(30));
        _ = self.driver.kill();
        _ = self.driver.wait();
        _ = fs::remove_file(&self.transfer);
    }
}

/// The number after `key=` in a line of the report.
pub fn figure(line: &str, key: &str) -> anyhow::Result<u64> {
    line.split(' ')
        .find_map(|word| word.strip_prefix(key)?.strip_prefix('=')?.parse().ok())
        .with_context(|| format!("there is no {key} in `{line}`"))
}
