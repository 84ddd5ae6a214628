//! The checks that need no entity.

use std::collections::BTreeSet;

use super::{Check, Report};
use crate::{Generator, Kind, NATIVE_SCALE, ParamSpec};

pub(super) fn check(generator: &dyn Generator, report: &mut Report) {
    identity(generator, report);
    roles(generator, report);
    specs(generator, report);
    for scale in generator.scales() {
        if *scale <= NATIVE_SCALE || !scale.is_multiple_of(NATIVE_SCALE) {
            report.breach(
                Check::Scales,
                format!("{scale} is not a higher multiple of {NATIVE_SCALE}"),
            );
        }
    }
}

fn identity(generator: &dyn Generator, report: &mut Report) {
    let has_parts = |text: &str, separator: char, count: usize, allowed: fn(u8) -> bool| {
        let is_word = |part: &str| !part.is_empty() && part.bytes().all(allowed);
        text.split(separator).count() == count && text.split(separator).all(is_word)
    };
    if !has_parts(
        generator.id(),
        '/',
        2,
        |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-'),
    ) {
        report.breach(
            Check::Identity,
            "the id is not `namespace/name` in lower-case letters, digits, dots and dashes",
        );
    }
    if !has_parts(generator.version(), '.', 3, |byte| byte.is_ascii_digit()) {
        report.breach(
            Check::Identity,
            "the version is not three whole numbers, such as 1.0.0",
        );
    }
    if generator.code().is_empty() {
        report.breach(
            Check::Identity,
            "`code` is empty, so caches cannot tell when the generator changes",
        );
    }
}

fn roles(generator: &dyn Generator, report: &mut Report) {
    let roles = generator.roles();
    if !(1..=255).contains(&roles.len()) {
        report.breach(
            Check::Roles,
            format!("there are {} roles, and not 1 to 255", roles.len()),
        );
    }
    let mut ids = BTreeSet::new();
    for role in roles.iter().filter(|role| !ids.insert(role.id)) {
        report.breach(Check::Roles, format!("`{}` is declared twice", role.id));
    }
    for loose in generator
        .loose_roles()
        .iter()
        .filter(|loose| !ids.contains(*loose))
    {
        report.breach(
            Check::Roles,
            format!("the loose role `{loose}` is not declared"),
        );
    }
}

fn specs(generator: &dyn Generator, report: &mut Report) {
    let defaults = generator.defaults();
    let mut paths = BTreeSet::new();
    for spec in generator.params() {
        let flaw = match defaults.get(spec.path) {
            _ if !paths.insert(spec.path) => "is declared twice".to_owned(),
            _ if !has_sound_range(spec) => {
                "has an empty range, or one whose ends are off its steps".to_owned()
            }
            None => "has no default".to_owned(),
            Some(default) if *default != spec.default() => {
                format!("has two defaults, {default} and {}", spec.default())
            }
            Some(default) if spec.read(default).is_none() => {
                format!("has the default {default}, which is not {}", spec.expects())
            }
            Some(default) if !spec.is_on_grid(default) => {
                format!("has the default {default}, which is off its steps")
            }
            Some(_) => continue,
        };
        report.breach(Check::Defaults, format!("`{}` {flaw}", spec.path));
    }
}

fn has_sound_range(spec: &ParamSpec) -> bool {
    match spec.kind {
        Kind::Int { min, max, .. } => min < max,
        Kind::Number { min, max, step, .. } => {
            min < max && step > 0.0 && spec.extremes().iter().all(|end| spec.is_on_grid(end))
        }
        Kind::Bool { .. } => true,
        Kind::Enum { options, .. } => !options.is_empty(),
    }
}
