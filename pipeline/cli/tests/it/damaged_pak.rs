//! The demo's real pak, with its game data and sound, under damage and under wild ops.

use vxcook_core::game::Game;
use vxcook_core::guest::{Guest, Tape};
use vxcook_core::{Runtime, Surface};
use vxcook_desktop::{Renderer, Step, record};
use vxcook_spec::pak::{Directory, Section};
use vxcook_spec::{SIGNATURES, audio, budget};

use crate::goldens::DEMO;

const TAPE: &str = "hold u 20\npress a\ngoto COAST_ROAD\nhold d 20\nbattle\nwait 9\npress b
goto HARBOR_HOUSE\nhold d 60\n";

/// Walks the tape with sound, and draws now and then.
fn play(mut pak: &[u8]) -> anyhow::Result<()> {
    let mut runtime = Runtime::open(pak, budget::ARENA_BYTES)?;
    let guest = Guest::new(Game::open(&mut pak)?, None)?;
    let trace = record(Tape::parse(TAPE).unwrap(), guest)?;
    let mut ticks = 0;
    for step in trace.steps() {
        step.op().into_iter().for_each(|op| runtime.op(op));
        if matches!(step, Step::Tick { .. }) {
            runtime.render_audio(&mut [0; 400]);
            runtime.tick();
            ticks += 1;
            if ticks % 50 == 0 {
                Renderer::new(30, 17).draw(&runtime.frame()?);
            }
        }
    }
    Ok(())
}

#[test]
fn mutated_demo_paks_are_refused_or_played() {
    const ROUNDS: usize = 200;
    let mut pak = std::fs::read(&DEMO.pak).unwrap();
    play(&pak).unwrap();
    let directory = Directory::read(&mut &pak[..]).unwrap();
    let sections = [
        Section::Game,
        Section::Chunks,
        Section::Stamps,
        Section::Atlas,
    ];
    let mut places = sections.map(|it| directory.section(it)).to_vec();
    // The bulk of a section is vertices or texels, in which any byte is valid.
    for place in &mut places[1..] {
        place.len = place.len.min(8192);
    }
    places.extend([
        places[0],
        directory.audio_json(),
        directory.audio_programs(),
    ]);

    let mut random = fastrand::Rng::with_seed(6);
    let mut refused = 0;
    for _ in 0..ROUNDS {
        let place = random.choice(&places).unwrap();
        let range = place.offset as usize..(place.offset + place.len) as usize;
        let intact = pak[range.clone()].to_vec();
        for _ in 0..random.u8(1..40) {
            let byte = &mut pak[random.usize(range.clone())];
            // A digit for a digit keeps JSON readable, so the wrong number gets used.
            *byte = match *byte {
                b'0'..=b'9' => random.u8(b'0'..=b'9'),
                b',' if random.bool() => b'9',
                _ if random.u8(..4) == 0 => random.u8(..),
                same => same,
            };
        }
        refused += usize::from(play(&pak).is_err());
        pak[range].copy_from_slice(&intact);
    }
    assert!(
        (ROUNDS / 10..ROUNDS * 9 / 10).contains(&refused),
        "{refused} were refused"
    );
}

#[test]
fn sound_ops_may_point_anywhere_in_real_programs() {
    let pak = std::fs::read(&DEMO.pak).unwrap();
    let mut runtime = Runtime::open(pak, budget::ARENA_BYTES).unwrap();
    let mut ops = SIGNATURES.to_vec();
    ops.retain(|op| op.numbers.contains(&"address") || op.name.starts_with("music"));
    let mut random = fastrand::Rng::with_seed(7);
    let mut heard = 0;
    for _ in 0..3000 {
        let op = random.choice(&ops).unwrap();
        let numbers = op.numbers.iter().map(|&name| match (name, random.u8(..8)) {
            (_, 0) => random.choice([i32::MIN, -1, 0xffff, i32::MAX]).unwrap(),
            ("bank" | "engine", _) => 0,
            ("address", _) => audio::BANK_SIZE as i32 + random.i32(0..1200),
            _ => random.i32(0..300),
        });
        runtime
            .call(op.code, &numbers.collect::<Vec<_>>(), None)
            .unwrap();
        let mut samples = [0; 400];
        runtime.render_audio(&mut samples);
        runtime.tick();
        heard += usize::from(samples.iter().any(|&sample| sample != 0));
    }
    assert!(heard > 100, "only {heard} ticks had sound");
}
