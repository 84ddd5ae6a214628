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
