//! Plays a tape on the PSP and on the desktop, and compares the two.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use vxcook_core::launch::Launch;

use super::Rig;
use super::emulator::figure;
use super::frame::Frame;

const LEAST_AGREEMENT: f64 = 96.0;
/// All that the first PSP gives a game.
const USER_MEMORY: u64 = 24 << 20;
const FIGURES: [&str; 7] = [
    "triangles",
    "read_first",
    "read_ahead",
    "resident",
    "frame_us",
    "first_us",
    "later_us",
];

/// What must be left of the heap at its fullest.
const SPARE_BYTES: u64 = 1_000_000;

/// A script that plays a tape on both.
pub struct Scripted {
    pub script: PathBuf,
    pub eboot: PathBuf,
    /// The desktop's.
    pub save: PathBuf,
    /// What else the PSP is given, by its path from the game's folder.
    pub files: Vec<(String, Vec<u8>)>,
}

/// Leaves the frames of both, and a table of the marks, in a folder named after the tape.
pub fn check(
    rig: &mut Rig,
    pak: &Path,
    tape: &Path,
    scripted: Option<&Scripted>,
) -> anyhow::Result<String> {
    let folder = rig.out.join(tape.file_stem().unwrap_or_default());
    let (desktop, psp) = (folder.join("desktop"), folder.join("psp"));
    let flags = scripted.iter().flat_map(|it| {
        [
            "--guest".as_ref(),
            it.script.as_os_str(),
            "--save".as_ref(),
            it.save.as_os_str(),
        ]
    });
    let marks = rig.replay(pak, tape, &desktop, &Vec::from_iter(flags))?;
    ensure!(!marks.is_empty(), "the tape has no mark");
    fs::create_dir_all(&psp)?;

    let emulator = &mut rig.emulator;
    let launch = Launch {
        tape: Some("check.tape".into()),
        ..Launch::default()
    };
    emulator.reset(scripted.map_or(&rig.eboot, |it| &it.eboot))?;
    for (name, bytes) in scripted.iter().flat_map(|it| &it.files) {
        emulator.write(name, bytes)?;
    }
    emulator.put(&launch.pak, pak)?;
    emulator.put("check.tape", tape)?;
    emulator.boot_with(&launch.to_string())?;

    let mut table = format!("mark\tagreement\t{}\n", FIGURES.join("\t"));
    let mut agreements = Vec::new();
    for mark in &marks {
        let line = emulator.next("mark")?;
        let frame = Frame::from_psp(&emulator.take(&format!("{mark}.rgba"))?)?;
        let picture = format!("{mark}.png");
        frame.save(&psp.join(&picture))?;
        let agreement = frame.agreement(&Frame::load(&desktop.join(&picture))?);
        write!(table, "{mark}\t{agreement:.2}")?;
        for key in FIGURES {
            write!(table, "\t{}", figure(&line, key)?)?;
        }
        table.push('\n');
        for (longest, key) in rig.loading.iter_mut().zip(["first_us", "later_us"]) {
            *longest = Duration::from_micros(figure(&line, key)?).max(*longest);
        }
        agreements.push((agreement, mark));
    }
    fs::write(folder.join("marks.tsv"), table)?;
    let end = emulator.next("end")?;
    let (peak, heap) = (figure(&end, "heap_peak")?, figure(&end, "heap")?);
    ensure!(heap < USER_MEMORY, "the emulator is not a 32 MB PSP");
    ensure!(
        heap - peak >= SPARE_BYTES,
        "it takes {peak} of {heap} bytes of heap"
    );
    let [boot, guest, slowest, ticks] =
        ["boot_us", "guest_us", "slowest_us", "ticks"].map(|key| figure(&end, key));
    let (boot, slowest) = (boot? as f64 / 1e3, slowest? as f64 / 1e3);
    let mean = guest? as f64 / 1e3 / (ticks? - 1).max(1) as f64;
    let frames = same_sound(&emulator.take("sound.pcm")?, &desktop.join("sound.wav"))?;
    let load = figure(&end, "sound_us")? as f64 / 1e4 / (frames as f64 / 44_100.0);

    agreements.sort_by(|one, other| one.0.total_cmp(&other.0));
    let words = |(agreement, mark): &(f64, &String)| format!("{mark} {agreement:.2}%");
    let poor = agreements.iter().filter(|it| it.0 < LEAST_AGREEMENT);
    let poor: Vec<_> = poor.map(words).collect();
    ensure!(
        poor.is_empty(),
        "under {LEAST_AGREEMENT}% of pixels agree at {}; compare the frames in {}",
        poor.join(", "),
        folder.display()
    );
    Ok(format!(
        "{} marks, the least alike {}; {frames} frames of sound equal, made with {load:.0}% of the processor; {peak} of {heap} bytes of heap; the guest takes {boot:.0} ms to boot, then {mean:.2} ms a tick and {slowest:.1} at most",
        marks.len(),
        words(&agreements[0]),
    ))
}

/// How many frames the two have.
fn same_sound(pcm: &[u8], wav: &Path) -> anyhow::Result<usize> {
    let mut reader = hound::WavReader::open(wav).context("cannot read the desktop's sound")?;
    let expected: Vec<i16> = reader.samples().collect::<Result<_, _>>()?;
    let played = pcm.as_chunks().0.iter().map(|&it| i16::from_le_bytes(it));
    let (len, due) = (played.len(), expected.len());
    ensure!(len == due, "the PSP made {len} samples, not {due}");
    let differs = played.zip(expected).position(|(one, other)| one != other);
    ensure!(
        differs.is_none(),
        "the sound differs from sample {} on",
        differs.unwrap_or_default()
    );
    Ok(len / 2)
}
