//! The registry, parameters, keys and share codes.

use vxcook_generators::{Context, Error, Kind, ParamSpec, Params, Registry, Request, Rng, Value};

use crate::stub::Stub;

fn rock() -> Request {
    Registry::builtin().request("vxcook/rock").unwrap()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, words: &str) {
    let said = result.unwrap_err().to_string();
    assert!(said.contains(words), "{said}");
}

#[test]
fn a_taken_id_is_refused_and_the_first_stays() {
    let mut registry = Registry::builtin();
    assert_refused(
        registry.register(Stub {
            id: "vxcook/rock",
            ..Stub::default()
        }),
        "is taken",
    );
    assert_eq!(registry.request("vxcook/rock").unwrap(), rock());
    let kept = registry.get("vxcook/rock").unwrap();
    assert!(kept.description().contains("boulder"));
    assert!(registry.get("rock").is_none());
}

#[test]
fn with_leaves_the_original_alone() {
    let first = Params::default().with("shape.trunk.lean", 3);
    let second = first.with("shape.trunk.lean", 0.5);
    assert_eq!(first.get("shape.trunk.lean"), Some(&Value::Number(3.0)));
    assert_eq!(
        (second.number("shape.trunk.lean"), second.get("shape")),
        (0.5, None)
    );
}

#[test]
fn the_refinement_is_rounded_and_at_least_one() {
    let factors = [0, 10, 14, 15, 20, 52, 100].map(|scale| Context::new(scale).refinement());
    assert_eq!(factors, [1, 1, 1, 2, 2, 5, 10]);
}

#[test]
fn slips_get_a_remedy() {
    let registry = Registry::builtin();
    assert_refused(registry.request("rock"), "did you mean `vxcook/rock`?");
    assert_refused(
        registry.request("vxcook/tree"),
        "`vxcook/tree.broadleaf` or `vxcook/tree.conifer`",
    );
    assert_refused(registry.request("vxcook/castle"), "vxcook gen list");
    assert_refused(rock().set("width", 9), "did you mean `shape.width`?");
    assert_refused(rock().set("shape.width", 65), "from 6 to 64");
    assert_refused(rock().set("shape.width", 9.5), "a whole number");
    assert_refused(rock().set("look.moss", "NaN"), "from 0 to 1");
    assert_refused(rock().set("look.stone", true), "one of granite");
    assert_refused(rock().set_scale(30), "10 or 20 or 50 or 100");
}

#[test]
fn a_key_follows_meaning_and_code_but_not_spelling() {
    let key = |path, value: Value| {
        let mut request = rock();
        request.set(path, value).unwrap();
        request.key()
    };
    assert_eq!(key("look.moss", " 0,2 ".into()), rock().key());
    assert_eq!(key("look.stone", "Granite".into()), rock().key());
    assert_eq!(key("look.strata", (-0.0).into()), rock().key());
    assert_ne!(key("look.moss", 0.21.into()), rock().key());
    assert_ne!(rock().with_seed(1).key(), rock().key());

    let post = |stub: Stub| stub.registry().request("test/post").unwrap().key();
    assert_ne!(
        post(Stub {
            code: "edited",
            ..Stub::default()
        }),
        post(Stub::default())
    );
}

#[test]
fn every_step_of_every_parameter_survives_a_code() {
    let registry = Registry::builtin();
    let mut rng = Rng::new(7);
    for generator in registry.iter() {
        for spec in generator.params() {
            let Kind::Number { min, max, step, .. } = spec.kind else {
                continue;
            };
            for position in 0..=((max - min) / step).round() as i32 {
                let mut request = registry
                    .request(generator.id())
                    .unwrap()
                    .with_seed(rng.next_u32());
                let typed = format!("{:.3}", min + f64::from(position) * step);
                request.set(spec.path, typed.as_str()).unwrap();
                assert_eq!(
                    registry.decode(&request.encode().unwrap()).unwrap().request,
                    request
                );
            }
        }
    }
}

#[test]
fn a_code_that_would_lose_something_is_refused() {
    let (mut between, mut fine) = (rock(), rock());
    between.set("look.moss", 0.33).unwrap();
    assert_refused(between.encode(), "nearest value that it can carry is 0.35");
    fine.set_scale(50).unwrap();
    assert_refused(fine.encode(), "scale");
}

#[test]
fn another_version_warns_and_other_parameters_are_refused() {
    let mut request = Stub::default().registry().request("test/post").unwrap();
    request.set("shape.height", 6).unwrap();
    let code = request.encode().unwrap();

    let decoded = Stub {
        version: "2.0.0",
        ..Stub::default()
    }
    .registry()
    .decode(&code)
    .unwrap();
    assert_eq!(decoded.request.params(), request.params());
    assert!(decoded.warning().unwrap().message.contains("version 1.0.0"));

    let with = |spec| {
        Stub {
            params: vec![spec],
            ..Stub::default()
        }
        .registry()
        .decode(&code)
    };
    assert_refused(
        with(ParamSpec::int("height", [2, 6], 4)),
        "other parameters",
    );
    assert_refused(
        with(ParamSpec::int("shape.height", [2, 5], 4)),
        "out of range",
    );
}

#[test]
fn damaged_codes_are_refused_or_read_but_never_panic() {
    let registry = Registry::builtin();
    let code = rock().with_seed(u32::MAX).encode().unwrap();
    let wrapped = format!(" {}\r\n{}\n", &code[..20], &code[20..]);
    assert_eq!(registry.decode(&wrapped).unwrap().request.seed, u32::MAX);
    for end in 0..code.len() {
        assert_refused(registry.decode(&code[..end]), "damaged");
    }
    assert_refused(registry.decode(&format!("{code}=")), "contains '='");
    assert_refused(registry.decode(&format!("{code}AAAA")), "goes on");
    assert_refused(registry.decode(&format!("B{}", &code[1..])), "format 1");
    assert_refused(registry.decode(&code.repeat(200)), "characters long");
    for (place, letter) in (0..code.len()).flat_map(|place| ["_", "g", "0"].map(|it| (place, it))) {
        let changed = [&code[..place], letter, &code[place + 1..]].concat();
        if let Ok(decoded) = registry.decode(&changed) {
            assert!(decoded.request.encode().is_ok(), "{changed}");
        }
    }
}

#[test]
fn the_smallest_rock_never_weathers_away() {
    let mut request = rock();
    for (path, value) in [
        ("shape.width", 6.0),
        ("shape.height", 0.3),
        ("shape.depth", 0.5),
        ("shape.stones", 0.0),
        ("shape.angular", 1.0),
        ("look.strata", 1.0),
    ] {
        request.set(path, value).unwrap();
    }
    for seed in 0..400 {
        assert!(request.with_seed(seed).build().unwrap().voxels() >= 4);
    }
}

#[test]
fn a_broken_generator_is_an_error() {
    let registry = Stub {
        tamper: |entity, _, _| entity.cells[0] = 9,
        ..Stub::default()
    }
    .registry();
    assert_refused(
        registry.request("test/post").unwrap().build(),
        "`test/post` is broken",
    );
}
