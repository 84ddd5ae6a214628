//! Works out expressions, with the operators and the precedence of RGBDS.

use std::sync::Arc;

use super::limits::MAX_LINE_BYTES;
use super::problem::{Problem, Result, Weight};
use super::state::Assembler;
use super::symbols::{Meaning, Name, Term, Token, Value};

/// How tightly a sign or a `!` binds. Only `**` binds tighter.
const UNARY: u8 = 8;

#[derive(Clone, Debug)]
pub(super) enum Operand {
    Term(Term),
    Text(Arc<str>),
}

impl From<i32> for Operand {
    fn from(number: i32) -> Self {
        Self::Term(number.into())
    }
}

/// How tightly an operator binds. Unlike in C, bitwise operators bind tighter than sums.
fn binding(mark: &str) -> Option<u8> {
    Some(match mark {
        "||" => 1,
        "&&" => 2,
        "==" | "!=" | "<" | ">" | "<=" | ">=" => 3,
        "+" | "-" => 4,
        "&" | "|" | "^" => 5,
        "<<" | ">>" | ">>>" => 6,
        "*" | "/" | "%" => 7,
        "**" => 9,
        "===" | "!==" => 10,
        "++" => 11,
        _ => return None,
    })
}

/// Takes a mark from the front of `tokens`, if it is there.
pub(super) fn eat(tokens: &mut &[Token], mark: &'static str) -> bool {
    let found = tokens.first() == Some(&Token::Mark(mark));
    *tokens = &tokens[usize::from(found)..];
    found
}

impl Assembler<'_> {
    /// The operands that commas divide. A comma may follow the last.
    pub fn operands(&mut self, text: &str) -> Result<Vec<Operand>> {
        let tokens = self.tokens(text)?;
        let rest = &mut &tokens[..];
        let mut operands = Vec::new();
        while !rest.is_empty() {
            operands.push(self.expression(rest)?);
            self.end_operand(rest)?;
        }
        Ok(operands)
    }

    pub fn end_operand(&self, rest: &mut &[Token]) -> Result<()> {
        match rest.is_empty() || eat(rest, ",") {
            true => Ok(()),
            false => Err(self.unexpected("a comma or an operator", rest)),
        }
    }

    pub fn operand(&mut self, text: &str) -> Result<Operand> {
        let tokens = self.tokens(text)?;
        let rest = &mut &tokens[..];
        let operand = self.expression(rest)?;
        match rest.is_empty() {
            true => Ok(operand),
            false => Err(self.unexpected("an operator", rest)),
        }
    }

    /// The value of an expression that has to be known on this line.
    pub fn constant(&mut self, text: &str) -> Result<i32> {
        let operand = self.operand(text)?;
        self.number(&operand)
    }

    pub fn number(&self, operand: &Operand) -> Result<i32> {
        match self.term(operand).value {
            Value::Number(number) => Ok(number),
            Value::Fault(fault) => Err(Problem::Known(fault)),
            Value::Address(name, _) | Value::Unknown(Some(name))
                if !self.program.is_defined(name) =>
            {
                Err(self.unknown("name", self.program.text(name)))
            }
            _ => Err(Problem::new(
                "this depends on an address, which only a build can tell",
                "write the number out",
            )
            .weighing(Weight::Quiet)),
        }
    }

    pub fn term(&self, operand: &Operand) -> Term {
        match operand {
            Operand::Term(term) => *term,
            Operand::Text(text) => self.code_of(text).into(),
        }
    }

    pub fn string(&self, operand: &Operand) -> Result<Arc<str>> {
        match operand {
            Operand::Text(text) => Ok(Arc::clone(text)),
            Operand::Term(_) => {
                self.number(operand)?;
                Err(Problem::new(
                    "expected a string, found a number",
                    "put it in quotes",
                ))
            }
        }
    }

    pub fn new_string(&mut self, text: String) -> Result<Operand> {
        self.charge(text.len())?;
        match text.len() <= MAX_LINE_BYTES {
            true => Ok(Operand::Text(text.into())),
            false => Err(Problem::too_long()),
        }
    }

    fn unexpected(&self, wanted: &str, rest: &[Token]) -> Problem {
        let found = match rest.first() {
            None => String::new(),
            Some(Token::Mark(mark)) => (*mark).into(),
            Some(Token::Function(name)) => name.to_string(),
            Some(Token::Text(text)) => format!("\"{text}\""),
            Some(
                Token::Symbol(name)
                | Token::Term(Term {
                    name: Some(name), ..
                }),
            ) => self.program.text(*name).into(),
            Some(Token::Term(Term {
                value: Value::Number(number),
                ..
            })) => number.to_string(),
            Some(Token::Term(_)) => "@".into(),
        };
        Problem::expected(wanted, &found)
    }

    /// Takes one expression from the front of `rest`.
    pub fn expression(&mut self, rest: &mut &[Token]) -> Result<Operand> {
        self.tighter_than(0, rest)
    }

    fn tighter_than(&mut self, floor: u8, rest: &mut &[Token]) -> Result<Operand> {
        let mut left = self.primary(rest)?;
        while let Some(&Token::Mark(mark)) = rest.first()
            && let Some(binding) = binding(mark).filter(|&binding| binding > floor)
        {
            *rest = &rest[1..];
            let right = match mark {
                "**" => self.nested(|this| this.tighter_than(UNARY, rest))?,
                _ => self.tighter_than(binding, rest)?,
            };
            left = match mark {
                "++" => self.new_string([self.string(&left)?, self.string(&right)?].concat())?,
                "===" | "!==" => {
                    i32::from((self.string(&left)? == self.string(&right)?) == (mark == "==="))
                        .into()
                }
                _ => Operand::Term(self.binary(mark, self.term(&left), self.term(&right))?),
            };
        }
        Ok(left)
    }

    fn primary(&mut self, rest: &mut &[Token]) -> Result<Operand> {
        let before = *rest;
        *rest = rest.get(1..).unwrap_or_default();
        Ok(match before.first() {
            Some(Token::Term(term)) => Operand::Term(*term),
            Some(Token::Text(text)) => {
                self.charge(text.len())?;
                Operand::Text(Arc::clone(text))
            }
            Some(&Token::Symbol(name)) => Operand::Term(self.term_of(name)),
            Some(Token::Mark("(")) => {
                let inner = self.nested(|this| this.expression(rest))?;
                self.close(rest)?;
                inner
            }
            Some(&Token::Mark(mark @ ("-" | "+" | "~" | "!"))) => {
                let operand = self.nested(|this| this.tighter_than(UNARY, rest))?;
                let term = self.term(&operand);
                Operand::Term(match mark {
                    "+" => term,
                    "-" => self.binary("-", 0.into(), term)?,
                    "~" => self.binary("^", term, (-1).into())?,
                    _ => self.binary("==", term, 0.into())?,
                })
            }
            Some(Token::Function(name)) => {
                eat(rest, "(");
                let mut arguments = vec![self.nested(|this| this.expression(rest))?];
                while eat(rest, ",") {
                    arguments.push(self.nested(|this| this.expression(rest))?);
                }
                self.close(rest)?;
                self.function(name, &arguments)?
            }
            _ => return Err(self.unexpected("a value", before)),
        })
    }

    fn close(&self, rest: &mut &[Token]) -> Result<()> {
        eat(rest, ")")
            .then_some(())
            .ok_or_else(|| self.unexpected("`)`", rest))
    }

    pub fn term_of(&self, name: Name) -> Term {
        match self.program.symbols[name].meaning {
            Meaning::Term(term) => term,
            _ => Value::Address(name, 0).into(),
        }
    }

    pub fn binary(&self, mark: &str, left: Term, right: Term) -> Result<Term> {
        use Value::{Address, Fault, Number};
        let value = match (left.value, mark, right.value) {
            (Number(left), _, Number(right)) => Number(arithmetic(mark, left, right)?),
            (Fault(fault), ..) | (.., Fault(fault)) => Fault(fault),
            (Number(0), "&&" | "&", _) | (_, "&&" | "&", Number(0)) => Number(0),
            (Number(known), "||", _) | (_, "||", Number(known)) if known != 0 => Number(1),
            (Address(label, offset), "+" | "-", Number(bytes))
            | (Number(bytes), "+", Address(label, offset)) => {
                Address(label, arithmetic(mark, offset, bytes)?)
            }
            (Address(a, after_a), _, Address(b, after_b))
                if mark == "-" || binding(mark) == binding("==") =>
            {
                match (
                    &self.program.symbols[a].meaning,
                    &self.program.symbols[b].meaning,
                ) {
                    (Meaning::Label(a), Meaning::Label(b)) if a.run == b.run => Number(arithmetic(
                        mark,
                        a.bytes.wrapping_add(after_a),
                        b.bytes.wrapping_add(after_b),
                    )?),
                    _ => self.unknown_value(&[left, right]),
                }
            }
            _ => self.unknown_value(&[left, right]),
        };
        // Flags are put ahead of what they qualify, as in `TRAINER | TEXT_GUARD`.
        let name = right.name.filter(|_| mark == "|");
        Ok(Term { value, name })
    }

    /// What comes of terms that are not all numbers.
    pub fn unknown_value(&self, terms: &[Term]) -> Value {
        let cause = terms.iter().find_map(|term| match term.value {
            Value::Fault(_) => Some(term.value),
            Value::Address(name, _) | Value::Unknown(Some(name))
                if !self.program.is_defined(name) =>
            {
                Some(Value::Unknown(Some(name)))
            }
            _ => None,
        });
        cause.unwrap_or(Value::Unknown(None))
    }
}

fn arithmetic(mark: &str, left: i32, right: i32) -> Result<i32> {
    let wide = i64::from(left);
    // A shift by a negative amount goes the other way.
    let shifted_right = |bits: i64, by: i64| match by {
        ..0 => (bits << (-by).min(32)) as i32,
        _ => (bits >> by.min(63)) as i32,
    };
    // Division rounds down, so a remainder has the sign of the divisor.
    let quotient = || match i64::from(right) {
        0 => Err(Problem::new("this divides by zero", "correct the divisor")),
        divisor => Ok((wide * divisor.signum()).div_euclid(divisor.abs()) as i32),
    };
    Ok(match mark {
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "*" => left.wrapping_mul(right),
        "/" => quotient()?,
        "%" => left.wrapping_sub(quotient()?.wrapping_mul(right)),
        "**" => left.wrapping_pow((right.try_into()).map_err(|_| {
            Problem::new("this has a negative exponent", "use `POW` for fractions")
        })?),
        "&" => left & right,
        "|" => left | right,
        "^" => left ^ right,
        "<<" => shifted_right(wide, -i64::from(right)),
        ">>" => shifted_right(wide, right.into()),
        ">>>" => shifted_right(left.cast_unsigned().into(), right.into()),
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        ">" => (left > right).into(),
        "<=" => (left <= right).into(),
        ">=" => (left >= right).into(),
        "&&" => (left != 0 && right != 0).into(),
        _ => (left != 0 || right != 0).into(),
    })
}
