//! Names, and what each stands for.

use std::collections::HashMap;
use std::ops::{Index, IndexMut, Range};
use std::sync::Arc;

use super::keyword::Keyword;
use super::source::Source;

/// A symbol, whether or not it is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Name(u32);

/// What an expression comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Number(i32),
    /// So many bytes after a label, or after a name that nothing defines.
    Address(Name, i32),
    /// The bank of a label.
    Bank(Option<Name>),
    /// Only a linker could tell, or else the name that is given is not defined.
    Unknown(Option<Name>),
    /// It rests on a definition that has this fault.
    Fault(u32),
    /// It names something that is defined further on. No finished program has one.
    Pending(u32),
}

/// A value, and the constant that it was written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Term {
    pub value: Value,
    pub name: Option<Name>,
}

impl From<Value> for Term {
    fn from(value: Value) -> Self {
        Self { value, name: None }
    }
}

impl From<i32> for Term {
    fn from(number: i32) -> Self {
        Value::Number(number).into()
    }
}

/// A part of an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    /// A number, or a symbol with the value that it has on this line.
    Term(Term),
    /// A label, or a name that is not defined yet.
    Symbol(Name),
    Text(Arc<str>),
    /// A name that a `(` follows, in upper case.
    Function(Box<str>),
    Mark(&'static str),
}

/// An address as far as it is known: a run of data with no instruction or file in it, and how far in.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Offset {
    pub run: u32,
    pub bytes: i32,
}

#[derive(Clone, Debug, Default)]
pub(super) enum Meaning {
    #[default]
    Undefined,
    /// A constant or a variable.
    Term(Term),
    /// An `EQUS`.
    Text(Arc<str>),
    Macro(Arc<Source>, Range<usize>),
    Label(Offset),
}

#[derive(Debug)]
pub(super) struct Symbol {
    pub text: Arc<str>,
    pub keyword: Option<Keyword>,
    pub meaning: Meaning,
    /// For a label, where it stands among the program's items.
    pub item: Option<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Symbols {
    names: HashMap<Arc<str>, Name>,
    all: Vec<Symbol>,
}

impl Symbols {
    pub fn find(&self, text: &str) -> Option<Name> {
        self.names.get(text).copied()
    }

    pub fn name(&mut self, text: &str) -> Name {
        self.find(text).unwrap_or_else(|| {
            let name = self.unlisted(text, Meaning::Undefined);
            self.names.insert(Arc::clone(&self[name].text), name);
            name
        })
    }

    /// A symbol that no name leads to.
    pub fn unlisted(&mut self, text: &str, meaning: Meaning) -> Name {
        self.all.push(Symbol {
            text: text.into(),
            keyword: Keyword::of(text),
            meaning,
            item: None,
        });
        Name(self.all.len() as u32 - 1)
    }

    pub fn all(&self) -> &[Symbol] {
        &self.all
    }

    pub fn is_defined(&self, name: Name) -> bool {
        !matches!(self[name].meaning, Meaning::Undefined)
    }
}

impl Index<Name> for Symbols {
    type Output = Symbol;

    fn index(&self, name: Name) -> &Symbol {
        &self.all[name.0 as usize]
    }
}

impl IndexMut<Name> for Symbols {
    fn index_mut(&mut self, name: Name) -> &mut Symbol {
        &mut self.all[name.0 as usize]
    }
}
