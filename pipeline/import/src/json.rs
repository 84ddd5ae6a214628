//! The pieces that manifests and datasets are made of.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;

/// A short string from the manifest, shared by every record that mentions it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Name(Arc<str>);

impl Name {
    /// Records repeat names many times, so this bounds the size of the output.
    const MAX_BYTES: usize = 200;
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl de::Visitor<'_> for Visitor {
            type Value = Name;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a name of at most {} bytes", Name::MAX_BYTES)
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Name, E> {
                if text.len() > Name::MAX_BYTES {
                    return Err(E::invalid_length(text.len(), &self));
                }
                Ok(text.into())
            }
        }
        deserializer.deserialize_str(Visitor)
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Records by name, in the cartridge's order. It is written as a JSON object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table<T>(pub Vec<(Name, T)>);

impl<T> Table<T> {
    /// The record of that name.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.0
            .iter()
            .find(|(key, _)| &**key == name)
            .map(|(_, record)| record)
    }
}

impl<T> FromIterator<(Name, T)> for Table<T> {
    fn from_iter<I: IntoIterator<Item = (Name, T)>>(records: I) -> Self {
        Self(records.into_iter().collect())
    }
}

impl<T: Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, record)| (name, record)))
    }
}

pub(crate) fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("datasets have only strings and numbers as keys")
}

pub(crate) fn raw(value: &impl Serialize) -> Box<RawValue> {
    serde_json::value::to_raw_value(value).expect("datasets have only strings and numbers as keys")
}

/// The text of a value that holds parts of the manifest, without their indentation.
pub(crate) fn compact(value: &impl Serialize) -> String {
    let spaced = text(value);
    let bytes = spaced.as_bytes();
    let mut out = String::with_capacity(bytes.len());
    let (mut start, mut at) = (0, 0);
    while let Some(&byte) = bytes.get(at) {
        if byte.is_ascii_whitespace() {
            out.push_str(&spaced[start..at]);
            at += bytes[at..]
                .iter()
                .take_while(|byte| byte.is_ascii_whitespace())
                .count();
            start = at;
            continue;
        }
        at += 1;
        if byte == b'"' {
            while bytes[at] != b'"' {
                at += 1 + usize::from(bytes[at] == b'\\');
            }
            at += 1;
        }
    }
    out.push_str(&spaced[start..]);
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compacting_leaves_strings_alone() {
        let spaced: &RawValue =
            serde_json::from_str("{ \"a b\" :\r\n\t[ \"\\\" é \\\\\", 1 ] }").unwrap();
        assert_eq!(compact(&spaced), r#"{"a b":["\" é \\",1]}"#);
    }
}
