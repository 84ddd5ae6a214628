//! Paks, their game data, traces and tapes. Whatever is accepted is also played.

use std::ops::Range;

use vxcook_core::Runtime;
use vxcook_core::Surface;
use vxcook_core::game::Game;
use vxcook_core::playtest::Playtest;
use vxcook_core::{Cue, Tape};
use vxcook_desktop::{Renderer, Step, Trace};
use vxcook_spec::pak::{Directory, Pak, Section};

/// Two of the demo world's maps, with one quad for every mesh and one tile for every page.
const PAK: &[u8] = include_bytes!("../../inputs/pak/valid-two-maps");
const TAPE: &str = include_str!("../../inputs/tape/valid-every-command");
const ARENA_BYTES: usize = 1 << 16;
/// A long tape or trace is no more likely to fail, only slower.
const MAX_STEPS: usize = 400;

pub fn pak(input: &[u8]) -> bool {
    let mut aligned = vec![0u32; input.len().div_ceil(4)];
    let bytes = &mut bytemuck::cast_slice_mut(&mut aligned)[..input.len()];
    bytes.copy_from_slice(input);
    let streamed = Directory::read(&mut { input });
    let whole = Pak::parse(bytes);
    if let Ok(pak) = &whole {
        assert_eq!(streamed.as_ref(), Ok(pak.directory()));
        for mesh in pak
            .directory()
            .maps()
            .flat_map(|map| map.meshes().collect::<Vec<_>>())
        {
            let (vertices, indices) = pak.mesh(mesh).expect("ranges were checked");
            assert!(
                indices
                    .iter()
                    .all(|&index| usize::from(index) < vertices.len())
            );
        }
    }
    // A runtime streams, so it meets paks whose bulk nobody has checked.
    streamed.is_ok() && plays(input, "wait 2\npitch 0\npress a\nmark end") && whole.is_ok()
}

pub fn gamedata(input: &[u8]) -> bool {
    let mut pak = PAK.to_vec();
    let padded = input.iter().chain(std::iter::repeat(&b' '));
    pak[game_section()]
        .iter_mut()
        .zip(padded)
        .for_each(|(old, new)| *old = *new);
    // Drawing is most of a mark's cost, and the other targets cover it.
    plays(&pak, &TAPE.replace("mark", "#"))
}

pub fn gamedata_seeds() -> Vec<Vec<u8>> {
    vec![PAK[game_section()].trim_ascii_end().to_vec()]
}

pub fn tape(input: &[u8]) -> bool {
    plays(PAK, &String::from_utf8_lossy(input))
}

pub fn trace(input: &[u8]) -> bool {
    let Ok(trace) = Trace::parse(&String::from_utf8_lossy(input)) else {
        return false;
    };
    let mut runtime = Runtime::open(PAK, ARENA_BYTES).expect("it is valid");
    for step in trace.steps().iter().take(MAX_STEPS) {
        step.op().into_iter().for_each(|op| runtime.op(op));
        if matches!(step, Step::Tick { .. }) {
            tick(&mut runtime);
        }
    }
    if trace
        .steps()
        .iter()
        .any(|step| matches!(step, Step::Mark(_)))
    {
        Renderer::default().draw(&runtime.frame().expect("the pak is valid"));
    }
    true
}

pub fn trace_seeds() -> Vec<Vec<u8>> {
    let record = |text| {
        let tape = Tape::parse(text).expect("it is valid");
        let trace = vxcook_desktop::record(tape, guest(PAK).expect("it is valid"));
        trace.expect("it plays").to_string().into_bytes()
    };
    [
        "wait 2\npress start\nwait 2",
        "battle PUFFIN\nwait 2",
        "wait 1\nmark a",
    ]
    .map(record)
    .into()
}

fn game_section() -> Range<usize> {
    let span = Directory::read(&mut { PAK })
        .expect("it is valid")
        .section(Section::Game);
    span.offset as usize..(span.offset + span.len) as usize
}

fn guest(mut pak: &[u8]) -> Option<Playtest> {
    Playtest::new(Game::open(&mut pak).ok()?, None).ok()
}

fn plays(pak: &[u8], tape: &str) -> bool {
    let Ok(mut tape) = Tape::parse(tape) else {
        return false;
    };
    let (Some(mut guest), Ok(mut runtime)) = (guest(pak), Runtime::open(pak, ARENA_BYTES)) else {
        return false;
    };
    let mut is_drawn = false;
    for _ in 0..MAX_STEPS {
        match tape.advance(&mut guest, &mut runtime) {
            Ok(Cue::Tick(_)) => tick(&mut runtime),
            Ok(Cue::Mark(_)) => {
                let Ok(frame) = runtime.frame() else {
                    return false;
                };
                if !std::mem::replace(&mut is_drawn, true) {
                    Renderer::default().draw(&frame);
                }
            }
            Ok(Cue::End) => break,
            Err(_) => return false,
        }
    }
    true
}

fn tick(runtime: &mut Runtime<&[u8]>) {
    runtime.render_audio(&mut [0; 64]);
    runtime.tick();
}
