//! Tests that listen: sounds go through the runtime's synth.

use std::path::{Path, PathBuf};

use serde_json::Value;
use vxcook_core::synth::{PITCH_NOISE, Synth};
use vxcook_model::{Digest, Sound};
use vxcook_spec::audio::{MAX_EFFECT_SECONDS, MUSIC_LOOP, SFX_TEMPO};

use super::assemble;
use crate::cartridge::{self, Input, Inputs};

const RATE: usize = 44_100;
const EFFECT_SECONDS: usize = MAX_EFFECT_SECONDS as usize;
/// A pulse at volume 4 of 15.
const AUDIBLE: u16 = 2_184;

/// A synth with a world's programs and instruments.
struct Jukebox {
    manifest: Value,
    silent: Synth,
}

fn number(value: &Value) -> i32 {
    value.as_i64().unwrap_or(0) as i32
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

impl Jukebox {
    fn new(sound: &Sound) -> Self {
        let mut jukebox = Self {
            manifest: serde_json::from_slice(&sound.manifest).unwrap(),
            silent: Synth::new(),
        };
        let mut synth = Synth::new();
        synth.set_programs(sound.programs.clone());
        for (engine, table) in members(&jukebox.manifest["waveBanks"]) {
            let [bank, address, _] = jukebox.place(table);
            synth.audio_waves(engine.parse().unwrap(), bank, address);
        }
        for (engine, drums) in members(&jukebox.manifest["noiseHeaders"]) {
            for (drum, header) in members(drums) {
                let [bank, address, _] = jukebox.place(header);
                let [engine, drum] = [engine, drum].map(|key| key.parse().unwrap());
                synth.audio_drum(engine, drum, bank, address);
            }
        }
        jukebox.silent = synth;
        jukebox
    }

    fn place(&self, header: &Value) -> [i32; 3] {
        let banks = self.manifest["bankOrder"].as_array().unwrap();
        let bank = banks.iter().position(|it| *it == header["bank"]).unwrap();
        let [address, engine] = ["address", "engine"].map(|key| number(&header[key]));
        [bank as i32, address, engine]
    }

    /// The names of the `songs`, `sfx` or `cries`, in order.
    fn names(&self, kind: &str) -> Vec<&str> {
        let mut names: Vec<_> = members(&self.manifest[kind])
            .map(|(name, _)| name.as_str())
            .collect();
        names.sort_unstable();
        names
    }

    /// The first seconds of a piece, and whether it has more.
    fn play(&self, kind: &str, name: &str, seconds: usize) -> (Vec<i16>, bool) {
        let entry = &self.manifest[kind][name];
        let [bank, address, engine] = self.place(entry.get("header").unwrap_or(entry));
        let mut synth = self.silent.clone();
        match kind {
            "songs" => synth.music(bank, address, engine, MUSIC_LOOP),
            "sfx" => synth.sfx(bank, address, engine, 0, SFX_TEMPO, 0),
            _ => {
                let pitch = number(&entry["pitch"]) + PITCH_NOISE;
                synth.cry(bank, address, engine, pitch, number(&entry["length"]));
            }
        }
        let mut samples = vec![0; 2 * RATE * seconds];
        synth.render(&mut samples);
        let audible = samples.iter().any(|it| it.unsigned_abs() >= AUDIBLE);
        assert!(audible, "{name} cannot be heard");
        (samples, synth.is_playing())
    }
}

fn jukebox(files: &[(PathBuf, &[u8])]) -> Jukebox {
    let (sound, findings) = assemble(files);
    assert_eq!(findings, []);
    Jukebox::new(&sound.unwrap())
}

#[test]
fn notes_have_their_written_pitch_and_length() {
    for (channel, note, hertz) in [
        ("pulse1", "A4", 440.0),
        ("pulse2", "C2", 65.4),
        ("pulse2", "F#6", 1480.0),
        ("wave", "A4", 440.0),
        ("wave", "Bb1", 58.3),
    ] {
        // Four beats at 120 a minute are two seconds.
        let text = format!("song tone once tempo 120 channel {channel} {note}:16");
        let jukebox = jukebox(&[("a.sound".into(), text.as_bytes())]);
        let (samples, goes_on) = jukebox.play("songs", "tone", 3);
        let left: Vec<i16> = samples.into_iter().step_by(2).collect();
        let seconds = left.iter().rposition(|&it| it != 0).unwrap() as f64 / RATE as f64;
        let cycles = left.windows(2).filter(|it| it[0] < 0 && it[1] >= 0).count();
        let heard = cycles as f64 / seconds;
        assert!(!goes_on && (seconds - 2.0).abs() < 0.01, "{seconds} s");
        assert!((heard / hertz - 1.0).abs() < 0.01, "{note} is {heard} Hz");
    }
}

#[test]
fn the_demos_songs_loop_and_its_effects_and_cries_end() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../inputs/sound");
    let texts: Vec<_> = (folder.read_dir().unwrap())
        .map(|entry| entry.unwrap().path())
        .map(|path| (std::fs::read(&path).unwrap(), path))
        .collect();
    let files: Vec<_> = (texts.iter())
        .map(|(text, path)| (path.clone(), text.as_slice()))
        .collect();
    let jukebox = jukebox(&files);
    for (kind, seconds, loops) in [("songs", 60, true), ("sfx", 2, false), ("cries", 2, false)] {
        let names = jukebox.names(kind);
        assert!(!names.is_empty(), "no {kind}");
        for name in names {
            assert_eq!(jukebox.play(kind, name, seconds).1, loops, "{name}");
        }
    }
}

/// The digests come from gen1recomp's ChipSynth. Each piece is hashed as 16-bit little-endian
/// stereo, cut or padded to its kind's length, and then the hashes are, in the order of the names.
#[test]
#[ignore = "needs VOXELMON_ROM, which must be Red, and VOXELMON_G1R"]
fn every_sound_of_red_is_audible_and_equals_gen1recomps() {
    let [rom, checkout] = ["VOXELMON_ROM", "VOXELMON_G1R"]
        .map(|name| PathBuf::from(std::env::var_os(name).expect(name)));
    let paths = [rom, checkout.join("tools/rom_manifest.json")];
    let bytes = paths.each_ref().map(|path| std::fs::read(path).unwrap());
    let [rom, manifest] = [0, 1].map(|place| Input {
        path: &paths[place],
        bytes: &bytes[place],
    });
    let inputs = Inputs {
        rom,
        patches: &[],
        manifest,
        symbols: None,
    };
    let jukebox = Jukebox::new(&cartridge::read(&inputs).unwrap().world.sound.unwrap());
    for (kind, count, seconds, expected) in [
        (
            "songs",
            45,
            60,
            "cef113290f088e54f96c48fb2ab5a7f3c7fd024acd6a0a811290933a631da2b4",
        ),
        (
            "sfx",
            104,
            EFFECT_SECONDS,
            "3c7dab98980391a12d109a7a156cc30652c43d09037db86aed172aa5adb07654",
        ),
        (
            "cries",
            154,
            EFFECT_SECONDS,
            "f81945a04d28118dc8316464014315fbc277d43e40f138d1845c463c30f91edb",
        ),
    ] {
        let names = jukebox.names(kind);
        assert_eq!(names.len(), count, "{kind}");
        let digests = names.into_iter().flat_map(|name| {
            let (samples, _) = jukebox.play(kind, name, seconds);
            let bytes: Vec<u8> = samples.into_iter().flat_map(i16::to_le_bytes).collect();
            Digest::of_bytes(&bytes).0
        });
        let all = Digest::of_bytes(&digests.collect::<Vec<u8>>());
        assert_eq!(all.to_string(), expected, "{kind}");
    }
}
