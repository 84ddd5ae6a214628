//! The fuzz targets, on the inputs that they start from and those that once found a fault.

#[path = "../../../fuzz/src/targets/mod.rs"]
mod targets;

#[test]
fn every_target_accepts_its_valid_inputs() {
    for target in targets::ALL {
        let inputs = target.valid();
        assert!(!inputs.is_empty(), "{} has none", target.name);
        for input in inputs {
            let start = String::from_utf8_lossy(&input[..input.len().min(60)]);
            assert!((target.run)(&input), "{} refuses {start:?}", target.name);
        }
    }
}

#[test]
fn no_input_that_once_failed_panics() {
    for target in targets::ALL {
        for input in target.regressions() {
            (target.run)(&input);
        }
    }
}

#[test]
fn mutated_compact_paks_are_refused_or_drawn() {
    const ROUNDS: usize = 4000;
    let target = targets::ALL.iter().find(|it| it.name == "compact").unwrap();
    let (seed, mut random) = (target.valid().remove(0), fastrand::Rng::with_seed(15));
    // The palette takes most of the bytes, and any colour is valid.
    let places: Vec<_> = (0..seed.len()).filter(|&at| seed[at] != 0xff).collect();
    let accepted = (0..ROUNDS).filter(|_| {
        let mut input = seed.clone();
        for _ in 0..random.u8(1..4) {
            input[*random.choice(&places).unwrap()] = random.u8(..) >> random.u8(..8);
        }
        (target.run)(&input)
    });
    assert!((ROUNDS / 20..ROUNDS * 3 / 4).contains(&accepted.count()));
}

#[test]
fn mutated_painted_maps_and_models_are_refused_or_loaded() {
    let target = targets::ALL.iter().find(|it| it.name == "painted").unwrap();
    let (seeds, mut random) = (target.valid(), fastrand::Rng::with_seed(16));
    let accepted = seeds.iter().cycle().take(120).filter(|seed| {
        let mut input = (*seed).clone();
        let first = input.iter().position(|&byte| byte == b'\n').unwrap() + 1;
        // The sizes and counts are near the start.
        let at = random.usize(first..input.len().min(first + 600));
        input[at] = *random.choice(b"0019-.\xff").unwrap();
        (target.run)(&input)
    });
    assert!((10..110).contains(&accepted.count()));
}
