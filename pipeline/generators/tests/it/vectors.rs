//! Known answers for the rng and the share-code format, which are Voxolith's.

use vxcook_generators::{ParamSpec, Rng, code_fingerprint, hash_seed};

use crate::stub::Stub;

const SEASON: ParamSpec = ParamSpec::choice(
    "look.season",
    &["spring", "summer", "autumn", "winter"],
    "summer",
);

fn number(path: &'static str, [min, max, step, default]: [f64; 4]) -> ParamSpec {
    ParamSpec::number(path, [min, max], step, default)
}

#[test]
fn mulberry32() {
    for (seed, draws) in [
        (0, [1144304738, 1416247, 958946056, 627933444, 2007157716]),
        (
            1,
            [2693262067, 11749833, 2265367787, 4213581821, 4159151403],
        ),
        (
            42,
            [2581720956, 1925393290, 3661312704, 2876485805, 750819978],
        ),
    ] {
        let mut rng = Rng::new(seed);
        assert_eq!(draws.map(|_| rng.next_u32()), draws);
    }
    let mut rng = Rng::new(42);
    let floats = [
        "0.6011037519",
        "0.4482905590",
        "0.8524657935",
        "0.6697340414",
        "0.1748138987",
    ];
    assert_eq!(floats.map(|_| format!("{:.10}", rng.next_f64())), floats);
    assert_eq!(hash_seed("foobar"), 0xbf9c_f968);
}

#[track_caller]
fn assert_code([id, version, code, fingerprint]: [&'static str; 4], params: Vec<ParamSpec>) {
    let registry = Stub {
        id,
        version,
        params,
        ..Stub::default()
    }
    .registry();
    let request = registry.request(id).unwrap().with_seed(42);
    assert_eq!(request.encode().unwrap(), code);
    assert_eq!(code_fingerprint(code), fingerprint);
    let decoded = registry.decode(code).unwrap();
    assert_eq!((decoded.warning(), decoded.request), (None, request));
}

#[test]
fn the_grass_code() {
    assert_code(
        [
            "voxolith/grass",
            "0.1.0",
            "AQ52b3hvbGl0aC9ncmFzcwUwLjEuMKaNKhQJDQYGAQUAAA",
            "815d1e01d49f",
        ],
        vec![
            ParamSpec::int("shape.height", [4, 80], 24),
            number("shape.footprint", [2.0, 48.0, 1.0, 11.0]),
            number("shape.fanDeg", [0.0, 60.0, 1.0, 13.0]),
            number("shape.arc", [0.0, 0.12, 0.002, 0.012]),
            number("shape.radius", [0.3, 2.0, 0.05, 0.6]),
            SEASON,
            number("look.dry", [0.0, 1.0, 0.02, 0.1]),
            number("look.flowers", [0.0, 0.6, 0.01, 0.0]),
            number("look.seedHeads", [0.0, 1.0, 0.02, 0.0]),
        ],
    );
}

#[test]
fn the_rock_code() {
    assert_code(
        [
            "voxolith/rock",
            "0.2.1",
            "AQ12b3hvbGl0aC9yb2NrBTAuMi4xpzIqKAwJCggLCRgDAB4MAAoALQUHBAwA",
            "1d454109aa96",
        ],
        vec![
            ParamSpec::int("shape.size", [8, 160], 48),
            number("shape.aspect", [0.2, 1.4, 0.05, 0.8]),
            number("shape.elongation", [0.4, 1.4, 0.05, 0.85]),
            number("shape.exponent", [1.6, 9.0, 0.1, 2.6]),
            number("shape.roughness", [0.0, 0.4, 0.01, 0.08]),
            number("shape.detail", [0.5, 5.0, 0.1, 1.6]),
            ParamSpec::int("shape.facets", [0, 20], 9),
            number("shape.facetDepth", [0.08, 0.5, 0.01, 0.32]),
            number("shape.grit", [0.0, 2.5, 0.1, 0.3]),
            ParamSpec::int("shape.cluster", [0, 10], 0),
            number("shape.clusterScale", [0.15, 0.9, 0.01, 0.45]),
            number("shape.sink", [0.0, 0.5, 0.01, 0.12]),
            ParamSpec::choice(
                "species",
                &["granite", "sandstone", "basalt", "limestone", "slate"],
                "granite",
            ),
            ParamSpec::share("look.mottle", 0.5),
            number("look.strata", [0.0, 12.0, 0.5, 0.0]),
            number("look.strataTiltDeg", [-45.0, 45.0, 1.0, 0.0]),
            ParamSpec::share("look.cracks", 0.25),
            ParamSpec::share("look.moss", 0.35),
            ParamSpec::share("look.lichen", 0.2),
            number("look.wet", [0.0, 0.5, 0.01, 0.12]),
            ParamSpec::share("look.snow", 0.0),
        ],
    );
}

#[test]
fn the_tree_code() {
    assert_code(
        [
            "voxolith/tree.broadleaf",
            "0.1.0",
            "ARd2b3hvbGl0aC90cmVlLmJyb2FkbGVhZgUwLjEuMOhmKqABFgUGDhEhCAEoDw4ZAQwSBgU",
            "703c5df74896",
        ],
        vec![
            ParamSpec::int("shape.height", [32, 240], 192),
            number("shape.trunk.radiusRatio", [0.012, 0.05, 0.001, 0.034]),
            number("shape.trunk.taperExp", [0.3, 1.4, 0.05, 0.55]),
            number("shape.trunk.leanDeg", [0.0, 12.0, 0.5, 3.0]),
            number("shape.trunk.sweepDeg", [0.0, 20.0, 0.5, 7.0]),
            number("shape.trunk.flareGain", [0.0, 1.6, 0.05, 0.85]),
            number("shape.crownStartRatio", [0.05, 0.8, 0.01, 0.38]),
            number("shape.pipeExp", [1.8, 3.0, 0.05, 2.2]),
            ParamSpec::flag("foliage.enabled", true),
            number("foliage.clusterRadius", [2.0, 9.0, 0.1, 6.0]),
            number("foliage.spacing", [1.0, 8.0, 0.1, 2.5]),
            number("foliage.shellDepth", [0.0, 40.0, 1.0, 14.0]),
            number("foliage.macroThreshold", [0.0, 0.6, 0.01, 0.25]),
            SEASON,
            ParamSpec::share("look.age", 0.6),
            ParamSpec::share("look.health", 0.9),
            number("look.furrowWavelength", [2.0, 10.0, 0.5, 5.0]),
            ParamSpec::share("look.moss", 0.25),
        ],
    );
}
