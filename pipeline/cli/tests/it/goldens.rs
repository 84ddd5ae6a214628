//! The demo world against goldens/.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use vxcook_desktop::{Step, Trace};
use vxcook_goldens::{RUNGS, Records, Run};
use vxcook_spec::SIGNATURES;

/// One cook of the demo world, and its replays.
pub struct Demo {
    pub pak: PathBuf,
    out: PathBuf,
    records: Records,
}

/// The demo world as it is cooked by default. Its pictures stay under target/tmp/goldens.
pub static DEMO: LazyLock<Demo> = LazyLock::new(|| Demo::new("goldens", &[]));

impl Demo {
    fn new(name: &str, flags: &[&str]) -> Self {
        let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let run = Run::new(env!("CARGO_BIN_EXE_vxcook").as_ref(), &out).unwrap();
        let pak = run.cook(flags).unwrap();
        let records = run.replay(&pak).unwrap();
        Self { pak, out, records }
    }

    /// What the replay of a script wrote.
    fn output(&self, script: &Path, ending: &str) -> Vec<u8> {
        let path = self.out.join(script.file_name().unwrap());
        fs::read(path.with_extension(ending)).unwrap()
    }
}

#[test]
fn the_pak_frames_and_sound_are_as_recorded() {
    if let Err(error) = DEMO.records.check(vxcook_goldens::folder()) {
        panic!("{error:#}\nthe new pictures are in {}", DEMO.out.display());
    }
}

#[test]
fn the_compact_pak_plays_every_script_the_same() {
    let compact = Demo::new("goldens-compact", &["--format", "compact"]);
    assert_eq!(
        compact.records.differences(&DEMO.records),
        ["pak.blake3: the whole file"]
    );
}

#[test]
fn the_cull_changes_the_pak_but_no_frame() {
    let whole = Demo::new("goldens-unculled", &["--keep-hidden"]);
    let size = |demo: &Demo| demo.pak.metadata().unwrap().len();
    assert!(size(&whole) > size(&DEMO), "nothing was culled");
    assert_eq!(
        whole.records.differences(&DEMO.records),
        ["pak.blake3: the whole file"]
    );
}

/// An edit to the demo world can leave a tape playable but missing its sign or its bush.
#[test]
fn the_scripts_send_every_op() {
    let (mut sent, mut marks) = (BTreeSet::new(), 0);
    for script in vxcook_goldens::scripts().unwrap() {
        let text = String::from_utf8(DEMO.output(&script, "vtrace")).unwrap();
        for step in Trace::parse(&text).unwrap().steps() {
            sent.extend(step.op().map(|op| op.encode(|code, _, _| code)));
            marks += usize::from(matches!(step, Step::Mark(_)));
        }
    }
    let unsent = SIGNATURES.iter().filter(|op| !sent.contains(&op.code));
    assert_eq!(unsent.map(|op| op.name).collect::<Vec<_>>(), [""; 0]);
    assert!(marks >= 15 && DEMO.records.frames() > marks * RUNGS.len());
}

#[test]
fn every_tape_is_audible() {
    const WAV_HEADER_BYTES: usize = 44;
    let mut tapes = vxcook_goldens::scripts().unwrap();
    tapes.retain(|script| script.extension().unwrap() == "tape");
    assert!(!tapes.is_empty());
    for tape in tapes {
        let wav = DEMO.output(&tape, "wav");
        let samples = wav[WAV_HEADER_BYTES..].as_chunks().0;
        let is_loud = |sample: &&[u8; 2]| i16::from_le_bytes(**sample).unsigned_abs() > 500;
        let loud = samples.iter().filter(is_loud).count();
        assert!(loud > samples.len() / 4, "{} is silent", tape.display());
    }
}
