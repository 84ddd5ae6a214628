//! Custom properties, read by what they say and not by the type that was picked for them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde_json::Value;
use vxcook_model::{Diagnostic, Place, did_you_mean};

use super::document::{Source, list, text};
use crate::report::Report;

/// Values by name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Properties(BTreeMap<String, Value>);

impl Properties {
    pub(super) fn of(owner: &Value) -> Self {
        // The shape that Tiled saved before 1.2.
        if let Some(members) = owner["properties"].as_object() {
            return Self(members.clone().into_iter().collect());
        }
        let named = list(owner, "properties").iter();
        Self(
            named
                .map(|entry| {
                    (
                        text(entry, "name").trim().to_owned(),
                        entry["value"].clone(),
                    )
                })
                .collect(),
        )
    }

    pub(super) fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    /// Starts reading. `owner` names what has the properties, as in "warp 3".
    pub fn reader<'a>(
        &'a self,
        owner: String,
        place: Whereabouts<'a>,
        report: &'a mut Report,
    ) -> PropertyReader<'a> {
        PropertyReader {
            properties: self,
            owner,
            place,
            report,
            asked: Vec::new(),
        }
    }
}

/// How a finding about a property gets its place.
#[derive(Clone, Copy)]
pub(crate) enum Whereabouts<'a> {
    /// The owner's place on the map.
    At(Place),
    /// The property's line in the file.
    In(&'a Source),
}

/// Reads properties, and keeps track of the names that mean something.
pub(crate) struct PropertyReader<'a> {
    properties: &'a Properties,
    owner: String,
    place: Whereabouts<'a>,
    report: &'a mut Report,
    asked: Vec<&'static str>,
}

impl<'a> PropertyReader<'a> {
    /// The value as it is. Empty text counts as no value.
    pub fn value(&mut self, name: &'static str) -> Option<&'a Value> {
        self.asked.push(name);
        self.properties
            .get(name)
            .filter(|value| !value.is_null() && value.as_str() != Some(""))
    }

    /// Accepts properties that other tools write and that change nothing here.
    pub fn allow(&mut self, names: &[&'static str]) {
        self.asked.extend(names);
    }

    pub fn text(&mut self, name: &'static str) -> Option<String> {
        match self.value(name)? {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => self.expected(name, "text"),
        }
    }

    /// Text that names something, without stray spaces.
    pub fn word(&mut self, name: &'static str) -> Option<String> {
        self.text(name)
            .map(|text| text.trim().to_owned())
            .filter(|word| !word.is_empty())
    }

    pub fn flag(&mut self, name: &'static str) -> Option<bool> {
        match self.value(name)? {
            Value::Bool(flag) => Some(*flag),
            other => match other
                .to_string()
                .trim_matches(['"', ' '])
                .to_lowercase()
                .as_str()
            {
                "true" | "yes" | "1" => Some(true),
                "false" | "no" | "0" => Some(false),
                _ => self.expected(name, "true or false"),
            },
        }
    }

    pub fn number<T: TryFrom<i64>>(
        &mut self,
        name: &'static str,
        range: RangeInclusive<i64>,
    ) -> Option<T> {
        let number = Self::integer(self.value(name)?).filter(|number| range.contains(number));
        number
            .and_then(|number| T::try_from(number).ok())
            .or_else(|| {
                self.expected(
                    name,
                    &format!("a whole number from {} to {}", range.start(), range.end()),
                )
            })
    }

    /// A whole number, or text that spells one in decimal, `0x` or `$` notation.
    pub fn integer(value: &Value) -> Option<i64> {
        match value.as_str().map(str::trim) {
            Some(text) => match text.strip_prefix("0x").or(text.strip_prefix('$')) {
                Some(digits) => i64::from_str_radix(digits, 16).ok(),
                None => text.parse().ok(),
            },
            None => value
                .as_f64()
                .filter(|number| number.fract() == 0.0)
                .map(|number| number as i64),
        }
    }

    /// Reports a value of the wrong kind.
    pub fn expected<T>(&mut self, name: &str, what: &str) -> Option<T> {
        let found = self
            .properties
            .get(name)
            .unwrap_or(&Value::Null)
            .to_string();
        let error = Diagnostic::error(format!("`{name}` must be {what}, not {found:.60}"));
        self.add_about(
            name,
            error.hint("correct or remove it under Custom Properties"),
        );
        None
    }

    /// Reports that a property is missing, unless it is there in a form that is reported anyway.
    pub fn missing(&mut self, name: &'static str, hint: &str) {
        let unreadable = self.value(name).is_some_and(|value| !value.is_string());
        let misspelt = self
            .others()
            .any(|(typed, _)| did_you_mean(typed, [name]).is_some());
        if !unreadable && !misspelt {
            self.add(Diagnostic::error(format!("the property `{name}` is missing")).hint(hint));
        }
    }

    /// Reports something about the owner.
    pub fn add(&mut self, mut finding: Diagnostic) {
        finding.message = format!("{}: {}", self.owner, finding.message);
        if let Whereabouts::At(place) = self.place {
            finding.place = Some(place);
        }
        self.report.add(finding);
    }

    /// Reports something about one of the owner's properties.
    pub fn add_about(&mut self, name: &str, mut finding: Diagnostic) {
        if let Whereabouts::In(source) = self.place
            && !self.report.is_full()
        {
            finding.place = source.place_of(name);
        }
        self.add(finding);
    }

    /// The properties that were not asked for, apart from the user's own notes.
    pub fn others(&self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        let named = self
            .properties
            .0
            .iter()
            .map(|(name, value)| (name.as_str(), value));
        named.filter(|(name, _)| !self.asked.contains(name) && !name.starts_with('_'))
    }

    /// Reports the properties that were not asked for.
    pub fn finish(mut self) {
        for (name, _) in self.others().collect::<Vec<_>>() {
            let message = format!("unknown property `{name}`");
            self.add_about(
                name,
                match did_you_mean(name, self.asked.iter().copied()) {
                    Some(hint) => Diagnostic::error(message).hint(hint),
                    None => Diagnostic::warning(message)
                        .hint("start its name with `_` if it is a note of your own"),
                },
            );
        }
    }
}
