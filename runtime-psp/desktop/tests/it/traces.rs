//! Reading, writing and replaying traces.

use vxcook_core::{Error, Runtime};
use vxcook_desktop::{Audience, Hashes, Picture, Trace, WavFile, replay};

use crate::sample;

const TRACE: &str = r#"voxtrace 1
t 0 0
o 10 0 0 0 0
o 12 1024 1024
o 13 2
s 52 1 1 "A \"é\"\nA"
m first
m again
t 1 16
o 70 0 2 1 0 1
o 71 0 2 3 5
o 999 -1
m battle
t 2 0
"#;

#[derive(Default)]
struct Played {
    hashes: Vec<u64>,
    pcm: Vec<i16>,
}

impl Audience for Played {
    type Error = Error;

    fn see(&mut self, _: &str, picture: &Picture) -> Result<(), Error> {
        self.hashes.push(picture.hash());
        Ok(())
    }

    fn is_listening(&self) -> bool {
        true
    }

    fn hear(&mut self, samples: &[i16]) -> Result<(), Error> {
        self.pcm.extend(samples);
        Ok(())
    }
}

fn play(trace: &Trace) -> Played {
    let mut runtime = Runtime::open(sample::pak(1, 1), 1 << 16).unwrap();
    runtime.scene().synth().set_rate(11_025);
    let mut played = Played::default();
    replay(trace, &mut runtime, &mut played).unwrap();
    played
}

#[test]
fn a_trace_is_written_as_it_was_read_however_it_was_saved() {
    let trace = Trace::parse(TRACE).unwrap();
    assert_eq!(trace.to_string(), TRACE);
    let untidy = format!(
        "\u{feff}# A note\n\n{}",
        TRACE.replace('\n', " \r\n").replace("o ", "  o\t")
    );
    assert_eq!(Trace::parse(untidy.trim_end()), Ok(trace));
    assert_eq!(
        Trace::parse("voxtrace 1\nt 0 0\no 14 4294967295"),
        Trace::parse("voxtrace 1\nt 0 0\no 14 -1")
    );
}

#[test]
fn errors_name_the_line() {
    let error = |body: &str| {
        Trace::parse(&format!("voxtrace 1\n{body}"))
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        Trace::parse("").unwrap_err().to_string(),
        "line 1: a trace starts with `voxtrace 1`"
    );
    assert_eq!(
        error("o 3"),
        "line 2: `t 0 0` must come before any op or mark"
    );
    assert_eq!(error("t 0 0\n\nt 2 0"), "line 4: tick 1 should come next");
    assert_eq!(
        error("t 0 0\no 12 1.5 0"),
        "line 3: `1.5` is not a whole number in range"
    );
    assert_eq!(
        error("t 0 0\ns 52 0 0 \"open"),
        "line 3: the text is not one JSON string"
    );
    assert_eq!(
        error("t 0 0\nm a\nm A"),
        "line 4: there is already a mark called `A`"
    );
    assert!(error("t 0 0\nm ../up").starts_with("line 3: a mark names a file"));
    assert_eq!(
        error(&"t".repeat(20_000)),
        "line 2: a line can have 16384 bytes at most"
    );
}

#[test]
fn each_tick_advances_once_and_has_its_share_of_sound() {
    let Played { hashes, pcm } = play(&Trace::parse(TRACE).unwrap());
    let [first, again, battle] = [0, 1, 2].map(|at| hashes[at]);
    assert!(first == again && first != battle);
    assert_eq!(pcm.len(), 2 * (3 * 11_025 / 60));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sound.wav");
    assert!(WavFile::create(&path, 192_000, 400_000).is_err() && !path.exists());
    let mut file = WavFile::create(&path, 11_025, 3).unwrap();
    file.write(&pcm).unwrap();
    file.finish().unwrap();
    let wav = hound::WavReader::open(path).unwrap();
    assert_eq!((wav.spec().sample_rate, wav.duration()), (11_025, 551));
}

#[test]
fn hashes_are_fnv_and_every_difference_is_told() {
    let picture = Picture::filled(1, 1, u32::from_le_bytes(*b"foob"));
    assert_eq!(picture.hash(), 0xdd12_0e79_0c25_12af);
    let drawn = Hashes::parse("a 1\nb 2\nc 3").unwrap();
    assert_eq!(Hashes::parse(&drawn.to_string()).as_ref(), Ok(&drawn));
    assert_eq!(
        drawn.differences(&Hashes::parse("a 01\r\nb F\r\nd 4\r\n").unwrap()),
        [
            "b is 0000000000000002, not 000000000000000f",
            "c has no recorded hash",
            "d was never reached"
        ]
    );
    assert_eq!(Hashes::parse("a 1\nb").unwrap_err().line, 2);
}

#[test]
fn mutated_traces_are_refused_or_played() {
    const LIKELY: &[u8] = b"0123456789-  \n\"\\tosm\xff";
    let mut random = fastrand::Rng::with_seed(4);
    let mut played = 0;
    for _ in 0..600 {
        let mut bytes = TRACE.as_bytes().to_vec();
        for _ in 0..random.u8(1..4) {
            let at = random.usize(..bytes.len());
            let added = vec![*random.choice(LIKELY).unwrap(); random.usize(..10)];
            bytes.splice(at..at + random.usize(..2), added);
        }
        if let Ok(trace) = Trace::parse(&String::from_utf8_lossy(&bytes)) {
            play(&trace);
            played += 1;
        }
    }
    assert!((20..400).contains(&played), "{played} were played");
}
