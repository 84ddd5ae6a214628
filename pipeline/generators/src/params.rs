//! Parameters by dotted path, and the specs that describe them.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

/// A parameter's value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// A switch.
    Bool(bool),
    /// A number, whole or not.
    Number(f64),
    /// One of some options.
    Text(String),
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => f.write_str(text),
        }
    }
}

/// Values by dotted path, such as `shape.height`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Params(BTreeMap<String, Value>);

impl Params {
    /// The default of each spec.
    pub fn defaults(specs: &[ParamSpec]) -> Self {
        let default = |spec: &ParamSpec| (spec.path.to_owned(), spec.default());
        Self(specs.iter().map(default).collect())
    }

    /// The value at a path.
    pub fn get(&self, path: &str) -> Option<&Value> {
        self.0.get(path)
    }

    /// A copy with one value set.
    #[must_use]
    pub fn with(&self, path: &str, value: impl Into<Value>) -> Self {
        let mut copy = self.clone();
        copy.0.insert(path.to_owned(), value.into());
        copy
    }

    /// Every path with its value, in alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(path, value)| (path.as_str(), value))
    }

    /// The number at a path.
    ///
    /// # Panics
    /// If there is none: a generator reads only what its defaults hold.
    pub fn number(&self, path: &str) -> f32 {
        match self.get(path) {
            Some(&Value::Number(number)) => number as f32,
            _ => panic!("`{path}` is not a number"),
        }
    }

    /// The number at a path, as a count. It panics like [`Self::number`].
    pub fn count(&self, path: &str) -> usize {
        self.number(path) as usize
    }

    /// The switch at a path. It panics like [`Self::number`].
    pub fn flag(&self, path: &str) -> bool {
        match self.get(path) {
            Some(&Value::Bool(flag)) => flag,
            _ => panic!("`{path}` is not a switch"),
        }
    }

    /// The option chosen at a path. It panics like [`Self::number`].
    pub fn choice(&self, path: &str) -> &str {
        match self.get(path) {
            Some(Value::Text(text)) => text,
            _ => panic!("`{path}` is not a choice"),
        }
    }
}

/// One thing that a user can set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ParamSpec {
    /// A dotted path, whose first part groups it.
    pub path: &'static str,
    /// What it accepts.
    #[serde(flatten)]
    pub kind: Kind,
    /// What it does.
    pub help: &'static str,
}

/// What a parameter accepts. Ranges include both ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[expect(missing_docs, reason = "the fields' names say it all")]
pub enum Kind {
    /// A whole number.
    Int { min: i32, max: i32, default: i32 },
    /// Any number. A share code carries only multiples of `step`, which the ends and the default are.
    Number {
        min: f64,
        max: f64,
        step: f64,
        default: f64,
    },
    /// A switch.
    Bool { default: bool },
    /// One of some options.
    Enum {
        options: &'static [&'static str],
        default: &'static str,
    },
}

impl ParamSpec {
    /// A whole number from `min` to `max`.
    pub const fn int(path: &'static str, [min, max]: [i32; 2], default: i32) -> Self {
        Self::new(path, Kind::Int { min, max, default })
    }

    /// A number from `min` to `max`.
    pub const fn number(path: &'static str, [min, max]: [f64; 2], step: f64, default: f64) -> Self {
        Self::new(
            path,
            Kind::Number {
                min,
                max,
                step,
                default,
            },
        )
    }

    /// A number from 0 to 1, in twentieths.
    pub const fn share(path: &'static str, default: f64) -> Self {
        Self::number(path, [0.0, 1.0], 0.05, default)
    }

    /// A switch.
    pub const fn flag(path: &'static str, default: bool) -> Self {
        Self::new(path, Kind::Bool { default })
    }

    /// One of `options`.
    pub const fn choice(
        path: &'static str,
        options: &'static [&'static str],
        default: &'static str,
    ) -> Self {
        Self::new(path, Kind::Enum { options, default })
    }

    const fn new(path: &'static str, kind: Kind) -> Self {
        Self {
            path,
            kind,
            help: "",
        }
    }

    /// Says what it does.
    #[must_use]
    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    /// Its value unless it is set.
    pub fn default(&self) -> Value {
        match self.kind {
            Kind::Int { default, .. } => default.into(),
            Kind::Number { default, .. } => default.into(),
            Kind::Bool { default } => default.into(),
            Kind::Enum { default, .. } => default.into(),
        }
    }

    /// Both ends of its range, or every option.
    pub fn extremes(&self) -> Vec<Value> {
        match self.kind {
            Kind::Int { min, max, .. } => vec![min.into(), max.into()],
            Kind::Number { min, max, .. } => vec![min.into(), max.into()],
            Kind::Bool { .. } => vec![false.into(), true.into()],
            Kind::Enum { options, .. } => options.iter().map(|&option| option.into()).collect(),
        }
    }

    /// What it accepts, in words.
    pub fn expects(&self) -> String {
        match self.kind {
            Kind::Int { min, max, .. } => format!("a whole number from {min} to {max}"),
            Kind::Number { min, max, .. } => format!("a number from {min} to {max}"),
            Kind::Bool { .. } => "true or false".to_owned(),
            Kind::Enum { options, .. } => format!("one of {}", options.join(", ")),
        }
    }

    /// What a typed value means, if it is in range. Text may spell a number or a switch, and an
    /// option may be in any letter case.
    pub fn read(&self, typed: &Value) -> Option<Value> {
        let text = typed.to_string();
        let text = text.trim();
        let within = |min: f64, max: f64| {
            let number: f64 = text.replacen(',', ".", 1).parse().ok()?;
            // Adding zero turns -0 into 0, so that both have one cache key.
            (min..=max).contains(&number).then_some(number + 0.0)
        };
        match self.kind {
            Kind::Int { min, max, .. } => within(min.into(), max.into())
                .filter(|number| number.fract() == 0.0 && !text.contains(','))
                .map(Value::Number),
            Kind::Number { min, max, .. } => within(min, max).map(Value::Number),
            Kind::Bool { .. } => match &*text.to_lowercase() {
                "true" | "yes" | "1" => Some(true.into()),
                "false" | "no" | "0" => Some(false.into()),
                _ => None,
            },
            Kind::Enum { options, .. } => (options.iter())
                .find(|&&option| option == text)
                .or_else(|| {
                    options
                        .iter()
                        .find(|option| option.eq_ignore_ascii_case(text))
                })
                .map(|&option| option.into()),
        }
    }

    /// The position of the nearest value that a share code can carry.
    pub(crate) fn position(&self, value: &Value) -> Option<u32> {
        match (self.kind, value) {
            (Kind::Int { min, .. }, Value::Number(number)) => {
                Some((number - f64::from(min)) as u32)
            }
            (Kind::Number { min, step, .. }, Value::Number(number)) => {
                Some(((number - min) / step).round() as u32)
            }
            (Kind::Bool { .. }, &Value::Bool(flag)) => Some(flag.into()),
            (Kind::Enum { options, .. }, Value::Text(text)) => options
                .iter()
                .position(|option| option == text)
                .map(|at| at as u32),
            _ => None,
        }
    }

    /// The value at a position of a share code, if that is in range.
    pub(crate) fn value_at(&self, position: u32) -> Option<Value> {
        let value = match self.kind {
            Kind::Int { min, .. } => Value::Number(f64::from(min) + f64::from(position)),
            Kind::Number { min, step, .. } => snap(min + f64::from(position) * step, step).into(),
            Kind::Bool { .. } => Value::Number(position.into()),
            Kind::Enum { options, .. } => (*options.get(position as usize)?).into(),
        };
        self.read(&value)
    }

    /// Whether a share code carries this value exactly.
    pub(crate) fn is_on_grid(&self, value: &Value) -> bool {
        self.position(value)
            .and_then(|at| self.value_at(at))
            .as_ref()
            == Some(value)
    }
}

/// The nearest multiple of `step`, as it would be typed: 0.35 and not 0.35000000000000003.
fn snap(number: f64, step: f64) -> f64 {
    const TYPED: f64 = 1e9;
    ((number / step + 0.5).floor() * step * TYPED).round() / TYPED
}
