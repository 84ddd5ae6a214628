//! Joins the targets to libFuzzer. Each file in `src/bin` is one target.

pub mod targets;

use std::fs;
use std::path::Path;

/// Defines the entry point of the target with this name.
#[macro_export]
macro_rules! target {
    ($name:literal) => {
        libfuzzer_sys::fuzz_target!(init: $crate::plant($name), |input: &[u8]| {
            ($crate::named($name).run)(input);
        });
    };
}

/// The target with this name.
pub fn named(name: &str) -> &'static targets::Target {
    let found = targets::ALL.iter().find(|target| target.name == name);
    found.expect("each binary is named after a target")
}

/// Writes a target's starting inputs where `cargo fuzz` keeps its corpus.
pub fn plant(name: &str) {
    let target = named(name);
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("corpus")
        .join(name);
    fs::create_dir_all(&corpus).expect("the corpus is writable");
    for (number, input) in target
        .valid()
        .iter()
        .chain(&target.regressions())
        .enumerate()
    {
        fs::write(corpus.join(format!("seed-{number}")), input).expect("the corpus is writable");
    }
}
