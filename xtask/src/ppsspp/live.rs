//! Checks on a running game: bad paks, the pad, its pace and live reload.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde_json::Value;
use vxcook_core::launch::Launch;
use vxcook_spec::camera::TWEEN_TICKS;
use vxcook_spec::pak::Format;
use vxcook_spec::{BLOCK_PX, CELL_PX, TICK_HZ, button};

use super::Rig;
use super::emulator::{Emulator, PATIENCE, figure};
use super::frame::Frame;

const RETRO_LEFT: u8 = 6;
const RETRO_RIGHT: u8 = 7;
/// Each button of a RetroPad, and what the guest must get for it.
const BUTTONS: [(u8, u8); 8] = [
    (2, button::SELECT),
    (3, button::START),
    (4, button::UP),
    (5, button::DOWN),
    (RETRO_LEFT, button::LEFT),
    (RETRO_RIGHT, button::RIGHT),
    (0, button::A),
    (8, button::B),
];

/// A missing, stale and damaged pak each get their screen, and a good one then plays.
pub fn bad_paks(rig: &mut Rig, pak: &Path) -> anyhow::Result<String> {
    let good = fs::read(pak)?;
    let mut stale = good.clone();
    stale[4] -= 1;
    let cases = [
        ("missing", None, "no such file"),
        ("stale", Some(&stale[..]), "version"),
        ("damaged", Some(&good[..good.len() / 2]), "should have"),
    ];
    let emulator = &mut rig.emulator;
    emulator.reset(&rig.eboot)?;
    emulator.boot_with("report = on")?;
    let mut last = None;
    for (case, bytes, words) in cases {
        if let Some(bytes) = bytes {
            emulator.write(Launch::DEFAULT_PAK, bytes)?;
        }
        let error = emulator.next("error")?;
        ensure!(error.contains(words), "a {case} pak gets: {error}");
        let screen = Frame::from_psp(&emulator.take("error.rgba")?)?;
        screen.save(&rig.out.join(format!("{case}-pak.png")))?;
        let ink = screen.0.iter().filter(|it| **it == [0xff; 3]).count();
        let is_new = last.replace(ink) != Some(ink);
        ensure!(ink > 2000 && is_new, "a {case} pak gets no text of its own");
    }
    emulator.put(Launch::DEFAULT_PAK, pak)?;
    emulator.next("loaded")?;
    Ok("missing, stale and damaged paks get a screen, and a good one then plays".into())
}

/// The pad walks the player and every button arrives, at 30 frames a second and with sound.
pub fn pad(rig: &mut Rig, pak: &Path) -> anyhow::Result<String> {
    let emulator = &mut rig.emulator;
    emulator.reset(&rig.eboot)?;
    emulator.put(Launch::DEFAULT_PAK, pak)?;
    emulator.boot_with("report = on")?;
    emulator.next("loaded")?;
    walk(emulator, RETRO_RIGHT, 1)?;
    walk(emulator, RETRO_LEFT, -1)?;

    // These count the emulated PSP's time, so they are the same on any machine.
    let pace = emulator.next("pace")?;
    let per_second =
        |key| anyhow::Ok(figure(&pace, key)? * u64::from(TICK_HZ) / figure(&pace, "refreshes")?);
    let (frames, sound) = (per_second("frames")?, per_second("sound")?);
    ensure!(frames == 30, "it shows {frames} frames a second");
    ensure!(sound.abs_diff(44_100) < 1100, "it plays {sound} Hz");

    for (retro, expected) in BUTTONS {
        for (down, expected) in [(true, expected), (false, 0)] {
            emulator.pad(retro, down)?;
            let held = emulator.next("pad")?;
            ensure!(held == expected.to_string(), "button {retro} gives {held}");
        }
    }
    Ok(format!(
        "8 buttons arrive and the player walks, at {frames} frames a second"
    ))
}

/// Under `vxcook psp --watch`, a bad save shows its error and a good one appears around the player.
pub fn reload(rig: &mut Rig) -> anyhow::Result<String> {
    let scratch = tempfile::tempdir()?;
    let demo = super::copy_of_demo()?;
    let project = demo.path();
    let mut watcher = Watcher::start(rig, project)?;
    let emulator = &mut rig.emulator;
    emulator.reset(&watcher.folder.join("EBOOT.PBP"))?;
    let old_pak = scratch.path().join("old.vxpak");
    fs::copy(watcher.mirror(emulator)?, &old_pak)?;
    let format = Format::of(&fs::read(&old_pak)?);
    ensure!(
        format == Some(Format::Compact),
        "this EBOOT was not given a compact pak"
    );
    emulator.boot()?;
    emulator.next("loaded")?;
    let place = walk(emulator, RETRO_RIGHT, 1)?;

    let (map, cell) = parse_place(&place)?;
    let file = project.join(format!("maps/{map}.tmj"));
    let paved = pave_north_of(&fs::read(&file)?, cell).context("the map has no blocks")?;
    watcher.save(&file, "{")?;
    watcher.mirror(emulator)?;
    let message = emulator.next("message")?;
    ensure!(message.contains(map), "a bad save shows: {message}");

    watcher.save(&file, &paved)?;
    let new_pak = watcher.mirror(emulator)?;
    emulator.next("loaded")?;
    let now = emulator.latest("at").unwrap_or_default();
    ensure!(now == place, "the player went from {place} to {now}");
    let shown = Frame::from_psp(&emulator.take("loaded.rgba")?)?;
    shown.save(&rig.out.join("reloaded.png"))?;

    let tape = scratch.path().join("place.tape");
    fs::write(
        &tape,
        format!("goto {place}\nwait {TWEEN_TICKS}\nmark place\n"),
    )?;
    let [old, new] = [old_pak, new_pak].map(|pak| {
        rig.replay(&pak, &tape, scratch.path(), &[])?;
        Frame::load(&scratch.path().join("place.png"))
    });
    let (old, new) = (old?, new?);
    // People and water have moved on meanwhile, so only what the save has changed is compared.
    let pixels = new.agreements(&old).zip(new.agreements(&shown));
    let changed: Vec<_> = pixels.filter(|it| !it.0).map(|it| it.1).collect();
    let (all, arrived) = (changed.len(), changed.iter().filter(|&&it| it).count());
    let words = format!("{arrived} of the {all} pixels that a save changes are on the screen");
    ensure!(all > 5000 && arrived * 10 > all * 8, "only {words}");
    Ok(words)
}

/// A pak can take its own place, which is when the heap holds two of every table.
pub fn swap(rig: &mut Rig, pak: &Path) -> anyhow::Result<String> {
    let emulator = &mut rig.emulator;
    emulator.reset(&rig.eboot)?;
    emulator.put(Launch::DEFAULT_PAK, pak)?;
    emulator.boot_with("report = on\nwatch = on")?;
    let mut loaded = emulator.next("loaded")?;
    for folder in ["./", "", "./", ""] {
        let pak = Launch::DEFAULT_PAK;
        emulator.write(Launch::FILE_NAME, format!("pak = {folder}{pak}"))?;
        loaded = emulator.next("loaded")?;
    }
    let peak = figure(&loaded, "heap_peak")?;
    Ok(format!("4 reloads take {peak} bytes of heap at most"))
}

/// Holds a direction until the player steps that way, and says where they come to rest.
fn walk(emulator: &mut Emulator, button: u8, east: i32) -> anyhow::Result<String> {
    let before = emulator.latest("at").unwrap_or_default().to_owned();
    emulator.pad(button, true)?;
    let after = emulator.next("at")?;
    emulator.pad(button, false)?;
    let (map, [x, y]) = parse_place(&before)?;
    let due = (map, [x + east, y]);
    ensure!(parse_place(&after)? == due, "from {before} to {after}");
    while emulator.next("pad")? != "0" {}
    Ok(emulator.latest("at").unwrap_or_default().to_owned())
}

fn parse_place(place: &str) -> anyhow::Result<(&str, [i32; 2])> {
    match place.split(' ').collect::<Vec<_>>()[..] {
        [map, x, y] => Ok((map, [x.parse()?, y.parse()?])),
        _ => anyhow::bail!("`{place}` is no place"),
    }
}

/// A Tiled map with the row of blocks north of `cell` made of the block under it.
fn pave_north_of(map: &[u8], cell: [i32; 2]) -> Option<String> {
    let mut map: Value = serde_json::from_slice(map).ok()?;
    let width = map["width"].as_u64()? as usize;
    let [x, y] = cell.map(|cells| (cells * CELL_PX / BLOCK_PX) as usize);
    let blocks = map["layers"][0]["data"].as_array_mut()?;
    let ground = blocks.get(y * width + x)?.clone();
    blocks[y.checked_sub(1)? * width..][..width].fill(ground);
    Some(map.to_string())
}

/// A running `vxcook psp --watch`.
struct Watcher {
    process: Child,
    folder: PathBuf,
    launch: Launch,
    mirrored: String,
}

impl Watcher {
    fn start(rig: &Rig, project: &Path) -> anyhow::Result<Self> {
        let process = Command::new(&rig.vxcook)
            .args(["psp", "--watch", "--eboot"])
            .args([&rig.eboot, Path::new("--project"), project])
            .stderr(File::create(rig.out.join("watcher.log"))?)
            .spawn()?;
        let mut watcher = Self {
            process,
            folder: project.join("dist/PSP/GAME/VOXELMON"),
            launch: Launch::default(),
            mirrored: String::new(),
        };
        watcher.wait_for_news()?;
        Ok(watcher)
    }

    /// Saves a file as Tiled does, in one piece, and waits for the cook.
    fn save(&mut self, file: &Path, text: &str) -> anyhow::Result<()> {
        let draft = self.folder.join("save");
        fs::write(&draft, text)?;
        fs::rename(draft, file)?;
        self.wait_for_news()
    }

    fn wait_for_news(&mut self) -> anyhow::Result<()> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let bytes = fs::read(self.folder.join(Launch::FILE_NAME)).unwrap_or_default();
            let launch = Launch::parse(&bytes).map_err(anyhow::Error::msg)?;
            if launch != self.launch {
                self.launch = launch;
                return Ok(());
            }
            let is_alive = self.process.try_wait()?.is_none() && Instant::now() < deadline;
            ensure!(is_alive, "the watcher has stopped; see watcher.log");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Brings the emulator's folder up to date without touching the pak that the game has open,
    /// which Windows would refuse. Returns the current pak.
    fn mirror(&mut self, emulator: &mut Emulator) -> anyhow::Result<PathBuf> {
        let pak = self.folder.join(&self.launch.pak);
        if self.mirrored != self.launch.pak {
            emulator.put(&self.launch.pak, &pak)?;
            self.mirrored.clone_from(&self.launch.pak);
        }
        emulator.write(Launch::FILE_NAME, format!("{}report = on", self.launch))?;
        Ok(pak)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
