//! Custom properties, read by what they say and not by the type that was picked for them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use vxcook_model::{Diagnostic, Place, did_you_mean};

use super::document::{list, member, text};
use crate::data::{Kind, Value};
use crate::report::Report;

/// Values by name, each placed where its name stands.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Properties(BTreeMap<String, Value>);

impl Properties {
    pub(super) fn of(owner: &Value) -> Self {
        let property = |name: &str, at, value: &Value| {
            let kind = value.kind.clone();
            (name.trim().to_owned(), Value { kind, at })
        };
        // The shape that Tiled saved before 1.2.
        let members = member(owner, "properties").as_table().unwrap_or_default();
        let old = members.iter().map(|it| property(&it.key, it.at, &it.value));
        let listed = list(owner, "properties").iter();
        let new =
            listed.map(|it| property(text(it, "name"), member(it, "name").at, member(it, "value")));
        Self(old.chain(new).collect())
    }

    /// From a table of names and values, as Tiled saved a tile's before 1.2.
    pub(super) fn of_members(table: &Value) -> Self {
        let members = table.as_table().unwrap_or_default().iter();
        Self(
            members
                .map(|it| (it.key.clone(), it.value.clone()))
                .collect(),
        )
    }

    pub fn place_of(&self, name: &str) -> Option<Place> {
        Some(self.get(name)?.at.into())
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// Starts reading. `owner` names what has the properties, as in "warp 3". Findings point
    /// at `place` on the map, or else at the property's line.
    pub fn reader<'a>(
        &'a self,
        owner: String,
        place: Option<Place>,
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

/// Reads properties, and keeps track of the names that mean something.
pub(crate) struct PropertyReader<'a> {
    properties: &'a Properties,
    owner: String,
    place: Option<Place>,
    report: &'a mut Report,
    asked: Vec<&'static str>,
}

impl<'a> PropertyReader<'a> {
    /// The value as it is. Empty text counts as no value.
    pub fn value(&mut self, name: &'static str) -> Option<&'a Value> {
        self.asked.push(name);
        self.properties
            .get(name)
            .filter(|value| value.kind != Kind::Null && value.as_str() != Some(""))
    }

    /// Accepts properties that other tools write and that change nothing here.
    pub fn allow(&mut self, names: &[&'static str]) {
        self.asked.extend(names);
    }

    pub fn text(&mut self, name: &'static str) -> Option<String> {
        match &self.value(name)?.kind {
            Kind::Text(text) => Some(text.clone()),
            Kind::Integer(number) => Some(number.to_string()),
            Kind::Float(number) => Some(number.to_string()),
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
        Self::truth(self.value(name)?).or_else(|| self.expected(name, "true or false"))
    }

    /// A switch, or text or a number that spells one.
    pub fn truth(value: &Value) -> Option<bool> {
        match value
            .to_json()
            .to_string()
            .to_lowercase()
            .trim_matches(['"', ' '])
        {
            "true" | "yes" | "1" => Some(true),
            "false" | "no" | "0" => Some(false),
            _ => None,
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
        value
            .as_i64()
            .or_else(|| Self::spelt_integer(value.as_str()?))
    }

    pub fn spelt_integer(text: &str) -> Option<i64> {
        let text = text.trim();
        match text.strip_prefix("0x").or(text.strip_prefix('$')) {
            Some(digits) => i64::from_str_radix(digits, 16).ok(),
            None => text.parse().ok(),
        }
    }

    /// Reports a value of the wrong kind.
    pub fn expected<T>(&mut self, name: &str, what: &str) -> Option<T> {
        let found = self
            .properties
            .get(name)
            .unwrap_or(Value::NULL)
            .to_json()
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
        let unreadable = self
            .value(name)
            .is_some_and(|value| value.as_str().is_none());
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
        finding.place = self.place.or(finding.place);
        self.report.add(finding);
    }

    /// Reports something about one of the owner's properties.
    pub fn add_about(&mut self, name: &str, mut finding: Diagnostic) {
        finding.place = self.properties.place_of(name);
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
