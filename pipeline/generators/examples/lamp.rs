//! A generator written outside the library: registered, checked and built.
//!
//! To place it on maps, give the registry to a cook in `vxcook_cook::Options::generators`.

use vxcook_generators::check::{Records, check};
use vxcook_generators::toolkit::{Vec3, render, vec3};
use vxcook_generators::{
    Context, Entity, Error, Generator, ParamSpec, Params, Registry, Rng, Role, roles,
};

roles! {
    IRON = "iron", 0x3c4450;
    GLASS = "glass", 0xffe08a;
}

const PARAMS: &[ParamSpec] =
    &[ParamSpec::int("shape.height", [12, 40], 24).help("The post's height")];

struct Lamp;

impl Generator for Lamp {
    fn id(&self) -> &str {
        "example/lamp"
    }

    fn version(&self) -> &str {
        "1.0.0"
    }

    fn description(&self) -> &str {
        "A street lamp"
    }

    fn roles(&self) -> &[Role] {
        ROLES
    }

    fn params(&self) -> &[ParamSpec] {
        PARAMS
    }

    fn scales(&self) -> &[u32] {
        &[20, 50]
    }

    fn code(&self) -> &str {
        include_str!("lamp.rs")
    }

    fn generate(&self, params: &Params, rng: &mut Rng, context: Context) -> Entity {
        let top = Vec3::UP * params.number("shape.height");
        let globe = top + Vec3::heading(rng.between(0.0, 1.0)) * 5.0;
        render(self, context, top + vec3(9.0, 2.0, 9.0), |canvas| {
            canvas.limb(Vec3::default(), top, [1.6, 0.8], IRON);
            canvas.line(top, globe, IRON);
            canvas.ball(globe - Vec3::UP * 2.0, 2.5, GLASS);
        })
    }
}

fn main() -> Result<(), Error> {
    let mut registry = Registry::builtin();
    registry.register(Lamp)?;

    // A crate keeps its records in a file, and a test checks against them.
    let mut records = Records::default();
    let mut report = check(&registry, Lamp.id(), &records)?;
    records.record(&mut report);
    assert_eq!(report.breaches, []);
    print!("{records}");

    let mut request = registry.request(Lamp.id())?.with_seed(7);
    request.set("shape.height", 30)?;
    println!("{} is {:?}", request.encode()?, request.build()?);
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}
