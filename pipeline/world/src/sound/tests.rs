use serde_json::Value;
use vxcook_model::Place;

use super::*;

const TUNE: &str = "\
drum tap  volume 9 fade 1 hiss 0x21:2
song Tune  tempo 150  # four to the bar
  channel pulse2  duty 25  A4:4 C#5:2 - | repeat 2 Bb4:8 end
  channel noise   tap:8
play tune on town
cry gull  channel pulse1  sweep up 1 4  A4:3
";

fn files(text: &[u8]) -> [(PathBuf, &[u8]); 1] {
    [("sound/a.sound".into(), text)]
}

fn sound(text: &[u8]) -> Sound {
    let (sound, findings) = assemble(&files(text));
    assert_eq!(findings, []);
    sound.unwrap()
}

fn manifest(sound: &Sound) -> Value {
    serde_json::from_slice(&sound.manifest).unwrap()
}

#[test]
fn text_becomes_the_cartridges_commands() {
    let sound = sound(TUNE.as_bytes());
    #[rustfmt::skip]
    let expected = [
        0x07, 0x03, 0x40, 0x21, 0x91, 0x21, 0xff,
        0x41, 0x0d, 0x40, 0x03, 0x2d, 0x40,
        0xed, 0, 128, 0xdc, 0xa0, 0xec, 1, 0xea, 0, 0, 0xe5, 0x93, 0xe4, 0x11, 0xc1,
        0xdc, 0xa0, 0xec, 1, 0xea, 0, 0, 0xe5, 0xa7, 0xfe, 2, 0x1c, 0x40, 0xfe, 0, 0x10, 0x40,
    ];
    assert_eq!(sound.programs[..expected.len()], expected);
    let manifest = manifest(&sound);
    assert_eq!(manifest["songs"]["Tune"]["address"], 0x4007);
    assert_eq!(manifest["mapSongs"]["TOWN"], "Tune");
    assert_eq!(manifest["cries"]["GULL"]["length"], 128);
    assert_eq!(manifest["noiseHeaders"]["0"]["1"]["address"], 0x4000);
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let clean = sound(TUNE.as_bytes());
    let windows = format!(
        "\u{feff}{}",
        TUNE.replace('\n', " \r\n").replace("  ", "\t")
    );
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let shouted = TUNE.to_uppercase().replace("SONG TUNE", "SONG Tune");
    for variant in [windows.as_bytes(), &utf16, shouted.as_bytes()] {
        assert!(sound(variant) == clean);
    }
}

#[test]
fn a_project_adds_to_a_cartridge_and_replaces_by_name() {
    let base = sound(TUNE.as_bytes());
    let text = b"song TUNE channel wave C2\nplay Tune on CAVE, battles";
    let extended = extend(&base, &files(text)).0.unwrap();
    assert!(extended.programs.starts_with(&base.programs));
    let manifest = manifest(&extended);
    assert_eq!(manifest["bankOrder"], serde_json::json!([1, 2]));
    assert_eq!(manifest["songs"]["Tune"]["bank"], 2);
    assert_eq!(manifest["cries"]["GULL"]["header"]["bank"], 1);
    assert_eq!(
        [&manifest["mapSongs"]["CAVE"], &manifest["battle"]["wild"]],
        ["Tune"; 2]
    );
}

#[test]
fn mistakes_are_located_and_explained() {
    let too_long = format!("song a channel wave {}", "C2 ".repeat(17_000));
    for (text, column, message, hint) in [
        ("snog a", 1, "unknown heading", "`song`"),
        ("song", 1, "needs a name", "same line"),
        ("song a tempo", 8, "tempo is missing", "after `tempo`"),
        (
            "song a channel pulse1 volme 3",
            23,
            "not a note",
            "`volume`",
        ),
        (
            "song a channel pulse1 C4:17",
            26,
            "length cannot be",
            "1 to 16",
        ),
        ("song a channel pulse1 C1", 23, "range", "C2 to B9"),
        (
            "song a channel wave duty 50",
            21,
            "does not work here",
            "pulse",
        ),
        ("song a channel noise tap", 22, "unknown drum", "drum NAME"),
        (
            "song a channel wave repeat 2 C2",
            21,
            "never closed",
            "`end`",
        ),
        (
            "song a channel wave C2 loop",
            16,
            "nothing to play",
            "add notes",
        ),
        (
            "song a channel wave C2:16 | C2:15 |",
            35,
            "15 steps",
            "`bar`",
        ),
        (
            "song a channel wave C2:4 channel pulse1 C2:3",
            34,
            "drift",
            "agree",
        ),
        ("effect a channel noise -:200 -", 18, "cut off", "shorten"),
        ("waveform a 1 2 3", 10, "3 levels", "32"),
        ("play b on TOWN", 6, "unknown song", "song NAME"),
        (&too_long, 6, "does not fit", "repeat"),
    ] {
        let (sound, findings) = assemble(&files(format!("\n{text}").as_bytes()));
        let [finding] = findings.as_slice() else {
            panic!("{text}: {findings:?}")
        };
        assert_eq!(finding.place, Some(Place::Text(2, column)), "{finding:?}");
        assert!(finding.message.contains(message), "{finding:?}");
        assert!(finding.hint.as_ref().unwrap().contains(hint), "{finding:?}");
        assert_eq!(sound.is_none(), finding.is_error());
    }
}

#[test]
fn shuffled_words_give_a_sound_or_an_error() {
    let words: Vec<_> = TUNE
        .split(' ')
        .chain(["\n", "é", ":", "loop", "255", "slide"])
        .collect();
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..2_000 {
        let mut text = words.clone();
        for _ in 0..rng.usize(1..4) {
            text[rng.usize(..words.len())] = words[rng.usize(..words.len())];
        }
        text.truncate(words.len() - 6);
        let (sound, findings) = assemble(&files(text.join(" ").as_bytes()));
        assert_eq!(sound.is_none(), findings.iter().any(Diagnostic::is_error));
    }
}

#[test]
fn the_demo_worlds_sound_is_free_of_warnings() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../inputs/sound");
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let texts: Vec<_> = paths.map(|path| std::fs::read(path).unwrap()).collect();
    let manifest = manifest(&sound(&texts.join(&b'\n')));
    for effect in ["press", "ledge", "door", "cut", "bump"] {
        assert!(manifest["sfx"][effect].is_object(), "{effect}");
    }
}
