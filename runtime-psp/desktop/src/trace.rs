//! The `.vtrace` format: a guest's ops, tick by tick.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use vxcook_spec::{Op, TICK_HZ};

const HEADER: &str = "voxtrace 1";
const MAX_TICKS: u32 = 4 * 60 * 60 * TICK_HZ;
const MAX_MARKS: usize = 10_000;
const MAX_MARK_BYTES: usize = 100;
const MAX_LINE_BYTES: usize = 16 * 1024;

/// A recording of a guest. It displays as its own file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    steps: Vec<Step>,
    ticks: u32,
    marks: BTreeSet<String>,
}

/// A line of a trace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// The start of a tick.
    Tick {
        /// What the guest was given. A replay does not use them.
        buttons: u32,
    },
    /// An op, as it was on the wire.
    Op {
        /// Its number.
        code: u32,
        /// Its numeric arguments.
        numbers: Vec<i32>,
        /// The string after them.
        text: Option<String>,
    },
    /// A frame to draw, and its name.
    Mark(String),
}

/// What is wrong with a text file, and on which line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct LineError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub problem: String,
}

impl Trace {
    /// Reads a trace. Unknown ops are kept, and do nothing when played.
    pub fn parse(text: &str) -> Result<Self, LineError> {
        let mut lines = content_lines(text);
        let (line, first) = lines.next().unwrap_or((1, ""));
        if !first.split_whitespace().eq(HEADER.split(' ')) {
            return Err(LineError {
                line,
                problem: format!("a trace starts with `{HEADER}`"),
            });
        }
        let mut trace = Self::default();
        for (line, text) in lines {
            trace
                .read_line(text)
                .map_err(|problem| LineError { line, problem })?;
        }
        Ok(trace)
    }

    /// Its lines, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// How long it is.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// Starts the next tick with some ops.
    pub(crate) fn tick(&mut self, buttons: u32, ops: Vec<Step>) -> Result<(), String> {
        if self.ticks == MAX_TICKS {
            return Err(format!("a trace can have {MAX_TICKS} ticks at most"));
        }
        self.steps.push(Step::Tick { buttons });
        self.steps.extend(ops);
        self.ticks += 1;
        Ok(())
    }

    /// Asks for a frame at the end of this tick, or says why the name will not do.
    pub(crate) fn mark(&mut self, name: &str) -> Result<(), String> {
        if !is_file_stem(name) {
            return Err(format!(
                "a mark names a file, so it takes up to {MAX_MARK_BYTES} letters, digits, `-`, `_`, `+` and `.`"
            ));
        }
        if self.marks.len() == MAX_MARKS {
            return Err(format!("a trace can have {MAX_MARKS} marks at most"));
        }
        // Some file systems do not tell cases apart.
        if !self.marks.insert(name.to_lowercase()) {
            return Err(format!("there is already a mark called `{name}`"));
        }
        self.steps.push(Step::Mark(name.into()));
        Ok(())
    }

    fn read_line(&mut self, line: &str) -> Result<(), String> {
        if line.len() > MAX_LINE_BYTES {
            return Err(format!("a line can have {MAX_LINE_BYTES} bytes at most"));
        }
        let (kind, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match kind {
            "t" => self.read_tick(rest),
            "o" | "s" | "m" if self.ticks == 0 => {
                Err("`t 0 0` must come before any op or mark".into())
            }
            "o" => self.read_op(rest, None),
            "s" => {
                let (numbers, quoted) =
                    rest.split_at(rest.find('"').ok_or("the quoted text is missing")?);
                let text =
                    serde_json::from_str(quoted).map_err(|_| "the text is not one JSON string")?;
                self.read_op(numbers, Some(text))
            }
            "m" => self.mark(rest.trim()),
            _ => Err("a line starts with t, o, s, m or #".into()),
        }
    }

    fn read_tick(&mut self, rest: &str) -> Result<(), String> {
        let [tick, buttons] = rest.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err("a tick is written `t TICK BUTTONS`".into());
        };
        if number::<u32>(tick)? != self.ticks {
            return Err(format!("tick {} should come next", self.ticks));
        }
        self.tick(number(buttons)?, Vec::new())
    }

    fn read_op(&mut self, numbers: &str, text: Option<String>) -> Result<(), String> {
        let mut words = numbers.split_whitespace();
        let code = number(words.next().ok_or("the op's code is missing")?)?;
        // Colours are often written unsigned.
        let argument = |word| number::<i32>(word).or_else(|_| number(word).map(u32::cast_signed));
        let numbers = words.map(argument).collect::<Result<_, _>>()?;
        self.steps.push(Step::Op {
            code,
            numbers,
            text,
        });
        Ok(())
    }
}

impl Step {
    /// The op, if it is one that this runtime knows and has all its arguments.
    pub fn op(&self) -> Option<Op<'_>> {
        match self {
            Self::Op {
                code,
                numbers,
                text,
            } => Op::decode(*code, numbers, text.as_deref()),
            Self::Tick { .. } | Self::Mark(_) => None,
        }
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        let mut tick = 0;
        for step in &self.steps {
            match step {
                Step::Tick { buttons } => {
                    write!(f, "t {tick} {buttons}")?;
                    tick += 1;
                }
                Step::Op {
                    code,
                    numbers,
                    text,
                } => {
                    write!(f, "{} {code}", if text.is_some() { 's' } else { 'o' })?;
                    numbers
                        .iter()
                        .try_for_each(|number| write!(f, " {number}"))?;
                    if let Some(text) = text {
                        write!(f, " {}", serde_json::Value::from(text.as_str()))?;
                    }
                }
                Step::Mark(name) => write!(f, "m {name}")?,
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

/// The lines that are not blank or comments, trimmed and numbered.
pub(crate) fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

fn is_file_stem(name: &str) -> bool {
    let plain = |letter: char| letter.is_alphanumeric() || "-_+.".contains(letter);
    (1..=MAX_MARK_BYTES).contains(&name.len()) && name.chars().all(plain)
}

fn number<T: FromStr>(word: &str) -> Result<T, String> {
    word.parse().map_err(|_| {
        format!(
            "`{:.24}` is not a whole number in range",
            word.escape_debug().to_string()
        )
    })
}
