use alloc::vec;
use alloc::vec::Vec;

use vxcook_spec::audio::SFX_TEMPO;

use super::*;

const HEADER: i32 = 0x4000;
const SECOND: usize = 44_100;
/// A steady square at full volume, in octave 3, where A is 440 Hz.
const SQUARE: [u8; 3] = [0xdf, 0xf0, 0xe5];
/// Sixty frames of A.
const SECOND_OF_A: u8 = 0x93;
const LOOP_FOR_EVER: [u8; 4] = [0xfe, 0, 0x03, 0x40];

/// A synth whose bank starts with a header for one channel, numbered from 1.
fn synth(channel: u8, program: &[&[u8]]) -> Synth {
    let mut bank = vec![channel - 1, 0x03, 0x40];
    bank.extend(program.concat());
    let mut synth = Synth::new();
    synth.set_programs(bank);
    synth
}

fn render(synth: &mut Synth, frames: usize) -> Vec<i16> {
    let mut pcm = vec![1; frames * 2];
    synth.render(&mut pcm);
    pcm
}

fn left(pcm: &[i16]) -> Vec<i16> {
    pcm.iter().step_by(2).copied().collect()
}

fn cycles(pcm: &[i16]) -> usize {
    left(pcm)
        .windows(2)
        .filter(|pair| pair[0] < 0 && pair[1] > 0)
        .count()
}

fn peak(pcm: &[i16]) -> i16 {
    pcm.iter()
        .map(|sample| sample.saturating_abs())
        .max()
        .unwrap()
}

#[test]
fn a_note_has_its_pitch_volume_and_length() {
    let mut synth = synth(1, &[&SQUARE, &[SECOND_OF_A, 0xff]]);
    synth.music(0, HEADER, 0, MUSIC_LOOP);
    let pcm = render(&mut synth, SECOND);
    assert_eq!((cycles(&pcm), peak(&pcm)), (440, 8192));
    assert!(!pcm.contains(&0));
    assert_eq!(peak(&render(&mut synth, 100)), 0);
    assert!(!synth.is_playing());
}

#[test]
fn an_endless_loop_is_followed_only_when_asked() {
    for (flags, playing) in [(0, false), (MUSIC_LOOP, true)] {
        let mut synth = synth(1, &[&SQUARE, &[SECOND_OF_A], &LOOP_FOR_EVER]);
        synth.music(0, HEADER, 0, flags);
        render(&mut synth, SECOND + 10);
        assert_eq!(synth.is_playing(), playing);
    }
}

#[test]
fn panning_silences_one_side() {
    let mut synth = synth(2, &[&SQUARE, &[0xee, 0x02, SECOND_OF_A]]);
    synth.music(0, HEADER, 0, 0);
    let pcm = render(&mut synth, 500);
    assert_eq!((peak(&left(&pcm)), peak(&pcm)), (0, 8192));
}

#[test]
fn a_fade_walks_down_seven_levels_and_stops() {
    let mut synth = synth(1, &[&SQUARE, &[SECOND_OF_A]]);
    synth.music(0, HEADER, 0, 0);
    synth.music_fade(1);
    let peaks = [(); 8].map(|()| {
        let pcm = render(&mut synth, 100);
        synth.tick();
        peak(&pcm)
    });
    assert_eq!(peaks, [8192, 7022, 5851, 4681, 3511, 2341, 1170, 0]);
}

#[test]
fn a_fanfare_holds_the_song_where_it_was() {
    let one_frame_effect = [0x04, 0x0b, 0x40, 0xc0, 0xff];
    let mut held = synth(1, &[&SQUARE, &[SECOND_OF_A, 0xff], &one_frame_effect]);
    held.music(0, HEADER, 0, 0);
    let mut plain = held.clone();
    held.sfx(0, 0x4008, 0, 0, SFX_TEMPO, SFX_DUCK);
    assert_eq!(peak(&render(&mut held, 736)), 0);
    assert_eq!(render(&mut held, 999), render(&mut plain, 999));
}

#[test]
fn waves_and_drums_sound_once_pinned() {
    let ramp = [0x01, 0x23, 0x45, 0x67, 0x89, 0xab, 0xcd, 0xef].repeat(2);
    let mut wave = synth(3, &[&[0xdf, 0x10, SECOND_OF_A, 0xff], &ramp]);
    let snare = [0x07, 0x09, 0x40, 0x23, 0xf1, 0x33, 0xff];
    let mut drum = synth(4, &[&[0xb3, 1, 0xff], &snare]);
    for synth in [&mut wave, &mut drum] {
        synth.music(0, HEADER, 1, 0);
        assert_eq!(peak(&render(synth, 999)), 0);
        synth.audio_waves(1, 0, 0x4007);
        synth.audio_drum(1, 1, 0, 0x4006);
        synth.music(0, HEADER, 1, 0);
        assert_eq!(peak(&render(synth, 999)), 8192);
    }
}

#[test]
fn noise_is_detuned_only_on_request() {
    let cry = |setting, pitch| {
        let mut synth = synth(8, &[&[0x2f, 0xf0, setting, 0xff]]);
        synth.cry(0, HEADER, 0, pitch, 0);
        render(&mut synth, 2_000)
    };
    assert_eq!(cry(0x22, 0x11), cry(0x22, 0));
    assert_eq!(cry(0x22, 0x11 + PITCH_NOISE), cry(0x33, 0));
    assert_ne!(cry(0x22, 0), cry(0x33, 0));
}

#[test]
fn programs_that_never_sound_are_ended() {
    let endless_call = [0xfd, 0x03, 0x40];
    let timeless_note = [0xd0, 0xf0, 0x00];
    let programs: [&[&[u8]]; 3] = [
        &[&LOOP_FOR_EVER],
        &[&endless_call],
        &[&timeless_note, &LOOP_FOR_EVER],
    ];
    for program in programs {
        let mut synth = synth(1, program);
        synth.music(0, HEADER, 0, MUSIC_LOOP);
        render(&mut synth, 2);
        assert!(!synth.is_playing());
    }
}

/// Sixteen headers, then random bytes with enough sense in them that programs get somewhere.
fn random_synth(rng: &mut fastrand::Rng) -> Synth {
    let mut bank = Vec::new();
    for _ in 0..16 {
        bank.extend([rng.u8(..), rng.u8(48..), 0x40]);
    }
    while bank.len() < 512 {
        match rng.u8(..4) {
            0 => bank.extend([rng.u8(..), rng.u8(..), 0x40]),
            1 => bank.extend([rng.u8(0xd0..0xef), rng.u8(..)]),
            2 => bank.extend([rng.u8(0x20..0x24), rng.u8(..), rng.u8(..), rng.u8(..8)]),
            _ => bank.push(rng.u8(..)),
        }
    }
    let mut synth = Synth::new();
    synth.set_programs(bank);
    assert!(synth.set_rate([1_000, 11_025, 44_100, 192_000][rng.usize(..4)]));
    synth
}

fn random_op(synth: &mut Synth, rng: &mut fastrand::Rng) {
    let op = rng.u8(..8);
    let mut arg = |usual: core::ops::Range<i32>| match rng.u8(..24) {
        0 => i32::MIN,
        1 => i32::MAX,
        2 => rng.i32(..),
        _ => rng.i32(usual),
    };
    let address = arg(0..16).wrapping_mul(3).wrapping_add(HEADER);
    let (bank, engine) = (arg(0..1), arg(0..1));
    match op {
        0 | 1 => synth.music(bank, address, engine, arg(0..2)),
        2 => synth.sfx(bank, address, engine, arg(0..256), arg(0..256), arg(0..2)),
        3 => synth.cry(bank, address, engine, arg(0..256), arg(0..256)),
        4 => synth.music_fade(arg(0..3)),
        5 => synth.audio_waves(engine, bank, address),
        6 => synth.audio_drum(engine, arg(0..12), bank, address),
        _ => synth.tick(),
    }
}

#[test]
fn any_program_and_ops_give_the_same_output_however_rendering_is_split() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut audible = 0;
    for _ in 0..100 {
        let mut whole = random_synth(&mut rng);
        let mut split = whole.clone();
        for _ in 0..40 {
            random_op(&mut whole, &mut rng.clone());
            random_op(&mut split, &mut rng);
            let expected = render(&mut whole, 1_500);
            let mut pieces = Vec::new();
            while pieces.len() < expected.len() {
                let frames = rng.usize(..200).min((expected.len() - pieces.len()) / 2);
                pieces.extend(render(&mut split, frames));
            }
            assert!(pieces == expected);
            audible += usize::from(peak(&expected) > 0);
        }
    }
    assert!(audible > 400, "only {audible} of 4000 renders made a sound");
}
