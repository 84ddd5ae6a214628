//! Every check fails for a generator that deserves it, and only that check does.

use std::sync::atomic::{AtomicU32, Ordering};

use vxcook_generators::check::{Check, Records, Report, check};
use vxcook_generators::{Entity, ParamSpec, Params, Role};

use crate::stub::{Stub, Tamper};

fn report(stub: Stub, records: &Records) -> Report {
    let id = stub.id;
    check(&stub.registry(), id, records).unwrap()
}

/// The records of the sound stub, after a trip through their text.
fn recorded() -> Records {
    let mut records = Records::default();
    records.record(&mut report(Stub::default(), &Records::default()));
    records.to_string().replace('\n', "\r\n").parse().unwrap()
}

#[track_caller]
fn breaks(expected: Check, words: &str, change: impl FnOnce(&mut Stub)) {
    let mut stub = Stub::default();
    change(&mut stub);
    let breaches = report(stub, &recorded()).breaches;
    assert!(
        breaches.iter().all(|it| it.check == expected),
        "{breaches:?}"
    );
    assert!(
        breaches.iter().any(|it| it.message.contains(words)),
        "{breaches:?}"
    );
}

#[track_caller]
fn tampering_breaks(expected: Check, words: &str, tamper: Tamper) {
    breaks(expected, words, |stub| stub.tamper = tamper);
}

#[test]
fn the_sound_stub_passes() {
    assert_eq!(report(Stub::default(), &recorded()).breaches, []);
}

#[test]
fn identity() {
    for id in ["post", "Test/post", "test/", "a/b/c", "test/my post"] {
        breaks(Check::Identity, "the id", |stub| stub.id = id);
    }
    for version in ["1.0", "1.0.0-beta", "1..0"] {
        breaks(Check::Identity, "the version", |stub| {
            stub.version = version
        });
    }
    breaks(Check::Identity, "`code`", |stub| stub.code = "");
}

#[test]
fn roles() {
    breaks(Check::Roles, "0 roles", |stub| stub.roles.clear());
    breaks(Check::Roles, "256 roles", |stub| {
        stub.roles.resize(256, Role::new("x", 0))
    });
    breaks(Check::Roles, "twice", |stub| {
        stub.roles.push(Role::new("wood", 0))
    });
    breaks(Check::Roles, "`petal`", |stub| stub.loose.push("petal"));
}

#[test]
fn defaults() {
    for (spec, words) in [
        (ParamSpec::int("shape.height", [2, 6], 4), "twice"),
        (
            ParamSpec::int("a", [2, 6], 7),
            "not a whole number from 2 to 6",
        ),
        (ParamSpec::int("a", [6, 2], 4), "empty range"),
        (
            ParamSpec::number("a", [0.0, 1.0], 0.1, 0.25),
            "0.25, which is off its steps",
        ),
        (
            ParamSpec::number("a", [0.25, 2.25], 0.5, 1.0),
            "ends are off",
        ),
        (ParamSpec::number("a", [0.0, 1.0], 0.0, 1.0), "ends are off"),
        (ParamSpec::choice("a", &["oak"], "elm"), "not one of oak"),
        (ParamSpec::choice("a", &[], "elm"), "empty range"),
    ] {
        breaks(Check::Defaults, words, |stub| stub.params.push(spec));
    }
    breaks(Check::Defaults, "no default", |stub| {
        stub.defaults = Some(Params::default())
    });
    breaks(Check::Defaults, "two defaults", |stub| {
        stub.defaults = Some(Params::default().with("shape.height", 5));
    });
}

#[test]
fn determinism() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    fn count(entity: &mut Entity) {
        entity.recolor(2, &[CALLS.fetch_add(1, Ordering::Relaxed)]);
    }
    tampering_breaks(Check::Determinism, "one seed", |entity, _, _| count(entity));
    tampering_breaks(
        Check::Determinism,
        "20 voxels per metre: one seed",
        |entity, _, k| {
            if k > 1 {
                count(entity);
            }
        },
    );
    tampering_breaks(Check::Determinism, "two seeds", |entity, _, _| {
        entity.recolor(1, &[0])
    });
}

#[test]
fn values() {
    tampering_breaks(Check::Values, "holds 3", |entity, _, _| entity.cells[0] = 3);
    tampering_breaks(Check::Values, "empty", |entity, _, _| entity.cells.fill(0));
    tampering_breaks(Check::Values, "do not fill", |entity, _, _| {
        entity.cells.push(0)
    });
    tampering_breaks(Check::Values, "do not fill", |entity, _, _| {
        entity.size = [usize::MAX; 3]
    });
    tampering_breaks(Check::Values, "their order", |entity, _, _| {
        entity.roles.reverse()
    });
    tampering_breaks(Check::Values, "panicked: no wood", |_, _, _| {
        panic!("no wood")
    });
}

#[test]
fn anchor() {
    tampering_breaks(Check::Anchor, "outside", |entity, _, _| {
        entity.anchor[2] = 8.5
    });
    tampering_breaks(Check::Anchor, "outside", |entity, _, _| {
        entity.anchor[1] = -1.0
    });
    tampering_breaks(Check::Anchor, "outside", |entity, _, _| {
        entity.anchor[0] = f32::NAN
    });
}

#[test]
fn grounded() {
    // It touches the post's top only along an edge.
    tampering_breaks(Check::Grounded, "1 of its voxels", |entity, _, _| {
        entity.set([1, 4, 0], 1)
    });
    // A loose role has no exemption at the native scale.
    tampering_breaks(Check::Grounded, "1 of its voxels", |entity, _, _| {
        entity.set([5, 5, 5], 2)
    });
    // It follows the post's top in memory, but not in space.
    tampering_breaks(Check::Grounded, "1 of its voxels", |entity, _, _| {
        entity.set([7, 2, 7], 1)
    });
}

#[test]
fn what_hangs_from_an_arch_is_grounded() {
    let arch: Tamper = |entity, _, k| {
        for (x, y) in [(0, 4), (0, 5), (1, 5), (2, 5), (2, 4), (2, 3)] {
            for part in 0..k.pow(2) as i32 {
                let k = k as i32;
                entity.set([x * k + part % k, y * k + part / k, 0], 1);
            }
        }
    };
    let params = vec![ParamSpec::int("shape.height", [4, 8], 4)];
    let breaches = report(
        Stub {
            tamper: arch,
            params,
            ..Stub::default()
        },
        &Records::default(),
    )
    .breaches;
    assert!(
        breaches.iter().all(|it| it.check == Check::Digests),
        "{breaches:?}"
    );
}

#[test]
fn share_codes() {
    // Defaults that depend on shared state cannot be rebuilt from a code.
    struct Drifting(Stub, AtomicU32);
    use vxcook_generators::{Context, Generator, Registry, Rng};
    impl Generator for Drifting {
        fn id(&self) -> &str {
            self.0.id
        }
        fn version(&self) -> &str {
            self.0.version
        }
        fn description(&self) -> &str {
            ""
        }
        fn roles(&self) -> &[Role] {
            &self.0.roles
        }
        fn params(&self) -> &[ParamSpec] {
            &self.0.params
        }
        fn defaults(&self) -> Params {
            (self.0.defaults()).with("preset", self.1.fetch_add(1, Ordering::Relaxed) as i32)
        }
        fn code(&self) -> &str {
            self.0.code
        }
        fn generate(&self, params: &Params, rng: &mut Rng, context: Context) -> Entity {
            self.0.generate(params, rng, context)
        }
    }
    let mut registry = Registry::default();
    registry
        .register(Drifting(Stub::default(), AtomicU32::new(0)))
        .unwrap();
    let breaches = check(&registry, "test/post", &recorded()).unwrap().breaches;
    assert!(!breaches.is_empty() && breaches.iter().all(|it| it.check == Check::ShareCodes));
}

#[test]
fn extremes() {
    tampering_breaks(
        Check::Extremes,
        "`shape.height` = 6, seed 77: it panicked",
        |_, params, _| {
            assert!(params.count("shape.height") < 6);
        },
    );
    // It rests on the post's top, unless the post is at its shortest.
    tampering_breaks(
        Check::Extremes,
        "`shape.height` = 2, seed 77: 1 of",
        |entity, _, _| entity.set([0, 4, 0], 1),
    );
    breaks(Check::Extremes, "`unused` = true gives the same", |stub| {
        stub.params.push(ParamSpec::flag("unused", false))
    });
    breaks(Check::Extremes, "shape.height=6 moss=true", |stub| {
        stub.params.push(ParamSpec::flag("moss", false));
        stub.tamper = |entity, params, _| {
            entity.cells[0] +=
                u8::from(params.flag("moss")) * params.count("shape.height") as u8 / 3;
        };
    });
}

#[test]
fn scales() {
    breaks(Check::Scales, "25 is not", |stub| stub.scales.push(25));
    tampering_breaks(Check::Scales, "the size", |entity, _, k| {
        entity.size[1] -= k - 1;
        entity.cells.truncate(entity.size.iter().product());
    });
    tampering_breaks(Check::Scales, "the anchor", |entity, _, _| {
        entity.anchor[2] = 4.0
    });
    tampering_breaks(Check::Scales, "no more detail", |entity, _, k| {
        entity.cells[k] = 1
    });
    tampering_breaks(Check::Scales, "away from", |entity, _, _| {
        entity.set([10, 10, 10], 2)
    });
    tampering_breaks(Check::Scales, "1 of its voxels float", |entity, _, _| {
        entity.set([9, 3, 9], 1)
    });
}

#[test]
fn digests() {
    let words = "is not what version 1.0.0 built";
    tampering_breaks(Check::Digests, words, |entity, _, _| {
        entity.recolor(2, &[0x20a041])
    });
    // A loose leaf near the model is sound, but it is new.
    tampering_breaks(Check::Digests, "at [20] voxels", |entity, _, _| {
        entity.set([9, 3, 9], 2)
    });
    breaks(Check::Digests, words, |stub| {
        stub.params[0] = ParamSpec::int("shape.height", [2, 6], 5)
    });
    breaks(Check::Digests, words, |stub| stub.scales.clear());
    breaks(Check::Digests, "nothing is recorded", |stub| {
        stub.version = "1.0.1"
    });
}

#[test]
fn recording_needs_a_new_version() {
    let mut records = recorded();
    let changed = Stub {
        tamper: |entity, _, _| entity.recolor(2, &[0]),
        ..Stub::default()
    };
    let mut unbumped = report(changed.clone(), &records);
    records.record(&mut unbumped);
    assert_eq!((unbumped.breaches.len(), &records), (1, &recorded()));

    let bumped = Stub {
        version: "1.1.0",
        ..changed
    };
    records.record(&mut report(bumped.clone(), &recorded()));
    assert_eq!(report(bumped, &records).breaches, []);
    assert_eq!(report(Stub::default(), &records).breaches, []);
    assert!(
        "test/post 1.0.0 ten abc"
            .parse::<Records>()
            .unwrap_err()
            .message
            .contains("line 1")
    );
}
