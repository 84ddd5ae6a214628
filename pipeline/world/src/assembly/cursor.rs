//! Reads a program's data in order, as the game would.

use vxcook_model::Diagnostic;

use super::program::{Datum, Item, Kind, Position, Program};
use super::symbols::{Name, Value};

/// A place among a program's items.
///
/// It passes over labels, so a list runs on into the next. It passes over banks too: nothing has
/// been placed in one, and hacks add them to tables freely.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub program: &'a Program,
    rest: &'a [Item],
    /// The line of what was read last.
    pub at: Position,
}

impl Program {
    /// The place just after a label.
    pub fn after(&self, label: Name) -> Option<Cursor<'_>> {
        let (label, rest) = self.items[self.symbols[label].item? as usize..].split_first()?;
        Some(Cursor {
            program: self,
            rest,
            at: label.at,
        })
    }

    /// The place after the first of these labels that there is.
    pub fn table(&self, labels: &[&str]) -> Option<Cursor<'_>> {
        labels
            .iter()
            .find_map(|label| self.after(self.name(label)?))
    }

    pub fn is_local(&self, label: Name) -> bool {
        self.text(label).contains('.')
    }
}

impl<'a> Cursor<'a> {
    pub fn rest(&self) -> &'a [Item] {
        self.rest
    }

    /// The same place, with an end at the next label that is not local and that follows some data.
    pub fn bounded(self) -> Self {
        let is_label = |item: &&Item| matches!(item.kind, Kind::Label(_));
        let start = self.rest.iter().take_while(is_label).count();
        let len = self.rest[start..].iter().position(|item| match item.kind {
            Kind::Label(label) => !self.program.is_local(label),
            Kind::Gap => true,
            _ => false,
        });
        Self {
            rest: len.map_or(self.rest, |len| &self.rest[..start + len]),
            ..self
        }
    }

    /// The same place, with an end at the next label that another file defines.
    pub fn own(self) -> Self {
        let len = self.rest.iter().position(|item| match item.kind {
            Kind::Label(_) => item.at.file != self.at.file,
            Kind::Gap => true,
            _ => false,
        });
        Self {
            rest: &self.rest[..len.unwrap_or(self.rest.len())],
            ..self
        }
    }

    /// The next item that is neither a label nor a bank.
    pub fn item(&mut self) -> Option<&'a Kind> {
        loop {
            let (item, rest) = self.rest.split_first()?;
            self.rest = rest;
            match &item.kind {
                Kind::Label(_)
                | Kind::Datum(Datum {
                    value: Value::Bank(_),
                    ..
                }) => {}
                kind => {
                    self.at = item.at;
                    return Some(kind);
                }
            }
        }
    }

    /// The next datum, unless something else comes first.
    pub fn next_datum(&mut self) -> Result<Option<Datum>, Diagnostic> {
        let mut ahead = *self;
        match ahead.item() {
            Some(
                Kind::Fault(fault)
                | Kind::Datum(Datum {
                    value: Value::Fault(fault),
                    ..
                }),
            ) => Err(self.program.fault(*fault)),
            Some(Kind::Datum(datum)) => {
                *self = ahead;
                Ok(Some(*datum))
            }
            _ => Ok(None),
        }
    }

    /// The next datum, which is `what`.
    pub fn datum(&mut self, what: &str) -> Result<Datum, Diagnostic> {
        self.next_datum()?.ok_or_else(|| {
            self.error(format!("the data ends here, before the {what}"))
                .hint("if the file was cut short, restore it; else compare it with others of its kind")
        })
    }

    pub fn number(&mut self, what: &str) -> Result<i32, Diagnostic> {
        let datum = self.datum(what)?;
        self.number_of(datum, what)
    }

    /// The number of a datum that was just read.
    pub fn number_of(&self, datum: Datum, what: &str) -> Result<i32, Diagnostic> {
        match datum.value {
            Value::Number(number) => Ok(number),
            Value::Address(name, _) | Value::Unknown(Some(name))
                if !self.program.is_defined(name) =>
            {
                Err(self.program.unknown(self.at, what, name))
            }
            _ => Err(self
                .error(format!("expected a number as the {what}, found an address"))
                .hint("check the count of the lines above, and of this line's arguments")),
        }
    }

    /// A number as the game sees it, and the constant that it was written as.
    pub fn named_byte(&mut self, what: &str) -> Result<(u8, Option<&'a str>), Diagnostic> {
        let datum = self.datum(what)?;
        let name = datum.name.map(|name| self.program.text(name));
        Ok((self.number_of(datum, what)? as u8, name))
    }

    pub fn byte(&mut self, what: &str) -> Result<u8, Diagnostic> {
        Ok(self.number(what)? as u8)
    }

    /// The label that the next datum points at, and the place after it.
    pub fn pointer(&mut self, what: &str) -> Result<(Name, Self), Diagnostic> {
        let datum = self.datum(what)?;
        self.follow(datum, what)
    }

    /// Where a datum that was just read points.
    pub fn follow(&self, datum: Datum, what: &str) -> Result<(Name, Self), Diagnostic> {
        let Value::Address(label, 0) = datum.value else {
            return Err(self
                .error(format!("expected the label of the {what}"))
                .hint("check the count of the lines above, and of this line's arguments"));
        };
        match self.program.after(label) {
            Some(place) => Ok((label, place)),
            None => Err(self.program.unknown(self.at, "label", label)),
        }
    }

    /// An error at the line that was read last.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.program.locate(self.at, Diagnostic::error(message))
    }

    pub fn warning(&self, message: impl Into<String>) -> Diagnostic {
        self.program.locate(self.at, Diagnostic::warning(message))
    }
}
