//! Readers of values that several commands take.

use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use vxcook_spec::Quality;

/// Reads a quality rung's name.
pub fn quality_parser() -> impl TypedValueParser<Value = Quality> {
    PossibleValuesParser::new(Quality::ALL.map(|rung| rung.dials().name)).map(|name| {
        let mut rungs = Quality::ALL.into_iter();
        rungs
            .find(|rung| rung.dials().name == name)
            .unwrap_or_default()
    })
}

/// Reads `X,Y`.
pub fn pair<T: FromStr>(text: &str) -> Option<[T; 2]> {
    let (x, y) = text.split_once(',')?;
    Some([x.trim().parse().ok()?, y.trim().parse().ok()?])
}
