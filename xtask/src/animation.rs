//! `cargo xtask animation`: films saves of the example village arriving in the real window.
//!
//! Each frame is the map as Tiled shows it, beside what an X server without a display has on its screen.

use std::fs;
use std::io::{BufRead, BufReader, Cursor};
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::Context;
use vxcook_spec::{SCREEN_HEIGHT, SCREEN_WIDTH};

use crate::checkout;
use crate::watcher::{Running, Watcher};

const EXAMPLE: &str = "docs/examples/fernhollow";
const MAP: &str = "fernhollow.tmx";
const OUT: &str = "docs/images/saving.png";
/// The layers from here on hold the scenery and what it blocks.
const FIRST_LAYER: &str = "name=\"Scenery\"";
/// The columns and rows that each save paints. The map starts without them.
const SAVES: [[Range<usize>; 2]; 5] = [
    [15..17, 0..7],
    [3..8, 2..6],
    [8..10, 1..4],
    [10..15, 2..6],
    [3..8, 10..14],
];
/// The X server draws a frame some time after the window has sent it.
const SETTLING: Duration = Duration::from_millis(500);
const FRAME_MS: u16 = 800;
const GAP: usize = 8;

/// Rows of RGB pixels.
type Rows = Vec<Vec<u8>>;

/// Runs the chore.
pub fn run() -> anyhow::Result<()> {
    let (binary, scratch) = (checkout::whole_vxcook()?, tempfile::tempdir()?);
    let vxcook = |args: &[&str]| {
        let mut command = Command::new(&binary);
        command.current_dir(scratch.path()).args(args);
        command
    };
    let maps = scratch.path().join("maps-of-the-game");
    fs::create_dir(&maps)?;
    for file in fs::read_dir(checkout::root().join(EXAMPLE))? {
        let file = file?;
        fs::copy(file.path(), maps.join(file.file_name()))?;
    }
    let whole = fs::read_to_string(maps.join(MAP))?;
    let save = |done: usize| {
        let text = without(&whole, &SAVES[done..])?;
        vxcook_output::replace(&maps.join(MAP), text.as_bytes())?;
        anyhow::Ok(())
    };
    save(0)?;
    checkout::run(vxcook(&["init", "--tiled"]).arg(&maps))?;

    let (_server, display) = start_display(scratch.path())?;
    let mut play = vxcook(&["cook", "--play", "--verbose", "--mute", "--scale", "1"]);
    play.args(["--quality", "desktop"]);
    let watcher = Watcher::start(play.env("DISPLAY", display))?;
    let mut frames = Vec::new();
    for done in 0..=SAVES.len() {
        if done > 0 {
            save(done)?;
        }
        watcher.next_frame()?;
        std::thread::sleep(SETTLING);
        let window = screen(&scratch.path().join("Xvfb_screen0"))?;
        checkout::run(&mut vxcook(&["shots", "--flat", "--out", "flat"]))?;
        let flat = picture(&scratch.path().join("flat/FERNHOLLOW.png"))?;
        let rows = flat.into_iter().zip(window);
        frames.push(Rows::from_iter(
            rows.map(|(flat, window)| [flat, vec![0xff; 3 * GAP], window].concat()),
        ));
    }
    let out = checkout::root().join(OUT);
    vxcook_output::replace(&out, &animated_png(&frames)?)?;
    println!("{}", out.display());
    Ok(())
}

/// The map with no scenery in these rectangles. Tiled writes a line for each row of a layer.
fn without(map: &str, rectangles: &[[Range<usize>; 2]]) -> anyhow::Result<String> {
    let (ground, scenery) = map.split_at(map.find(FIRST_LAYER).context("the map has changed")?);
    let (mut text, mut y) = (ground.to_owned(), 0);
    for line in scenery.lines() {
        let mut tiles: Vec<&str> = line.split(',').collect();
        if line.starts_with(|first: char| first.is_ascii_digit()) {
            let cleared = rectangles.iter().filter(|[_, rows]| rows.contains(&y));
            cleared.for_each(|[columns, _]| tiles[columns.clone()].fill("0"));
            y += 1;
        } else {
            y = 0;
        }
        text += &(tiles.join(",") + "\n");
    }
    Ok(text)
}

/// An X server of the window's size, which keeps its screen in a file in `folder`.
fn start_display(folder: &Path) -> anyhow::Result<(Running, String)> {
    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-nocursor", "-screen", "0"])
        .args([&format!("{SCREEN_WIDTH}x{SCREEN_HEIGHT}x24"), "-fbdir"])
        .arg(folder);
    let started = xvfb.stdout(Stdio::piped()).spawn();
    let mut server = Running(started.context("cannot start Xvfb; install it")?);
    let pipe = server.0.stdout.take().context("Xvfb has no output")?;
    let number = BufReader::new(pipe).lines().next();
    let display = format!(":{}", number.context("Xvfb stopped")??);
    Ok((server, display))
}

/// The file is an XWD picture, which ends in its BGRX pixels.
fn screen(file: &Path) -> anyhow::Result<Rows> {
    let (bytes, row) = (fs::read(file)?, 4 * SCREEN_WIDTH as usize);
    let start = bytes.len().checked_sub(row * SCREEN_HEIGHT as usize);
    let rows = bytes[start.context("the screen is too small")?..].chunks(row);
    let rgb = |row: &[u8]| row.chunks(4).flat_map(|it| [it[2], it[1], it[0]]).collect();
    Ok(rows.map(rgb).collect())
}

fn picture(file: &Path) -> anyhow::Result<Rows> {
    let mut reader = png::Decoder::new(Cursor::new(fs::read(file)?)).read_info()?;
    let (samples, mut rows) = (reader.output_color_type().0.samples(), Rows::new());
    while let Some(row) = reader.next_row()? {
        let pixels = row.data().chunks(samples);
        rows.push(pixels.flat_map(|pixel| &pixel[..3]).copied().collect());
    }
    Ok(rows)
}

/// The last frame comes first and stays longest, for viewers that show only one.
fn animated_png(frames: &[Rows]) -> anyhow::Result<Vec<u8>> {
    let (last, others) = frames.split_last().context("there are no frames")?;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, last[0].len() as u32 / 3, last.len() as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::High);
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_animated(frames.len() as u32, 0)?;
    let mut writer = encoder.write_header()?;
    let timed = others.iter().map(|frame| (frame, FRAME_MS));
    for (frame, ms) in [(last, 2 * FRAME_MS)].into_iter().chain(timed) {
        writer.set_frame_delay(ms, 1000)?;
        writer.write_image_data(&frame.concat())?;
    }
    writer.finish()?;
    Ok(bytes)
}
