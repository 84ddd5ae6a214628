//! Readers of values that several commands take.

use std::fmt::Display;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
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

/// Ends the process as clap does for a mistake that it finds itself.
pub fn wrong_usage(message: impl Display) -> ! {
    clap::Error::raw(ErrorKind::ValueValidation, format!("{message}\n")).exit()
}
