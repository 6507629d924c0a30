//! Compiles an expression's text, by precedence climbing, straight to its operations.

use crate::compile::error::{CompileError, Problem};
use crate::compile::writer::Writer;
use crate::control::expression::{CONSTANT, FUNCTION, FUNCTIONS, SIGNAL, STACK_MAX, VALUE};
use crate::num::{Fx, product};
use crate::rig::Place;
use crate::rig::def::{RigDef, Signal};
use crate::rig::heap::Span;
use crate::rig::model::records::SignalRecord;

const OPERATIONS_MAX: u32 = 1024;
const NESTING_MAX: u32 = 32;

/// From the loosest to the tightest, and within each the longer symbols first.
const OPERATORS: [&[&str]; 5] = [&["||"], &["&&"], &["<=", ">=", "==", "!=", "<", ">"], &["+", "-"], &["*", "/", "%"]];
const UNITS: [(&str, Fx); 5] = [
    ("deg", Fx::lit("0.017453292519943295")),
    ("°", Fx::lit("0.017453292519943295")),
    ("mm", Fx::lit("0.001")),
    ("cm", Fx::lit("0.01")),
    ("ms", Fx::lit("0.001")),
];

/// One step of a program.
#[derive(Clone, Copy)]
pub enum Operation {
    Constant(Fx),
    Signal(SignalRecord),
    Value,
    /// Its place among the functions.
    Function(usize),
}

impl Operation {
    pub fn function(name: &str, arguments: usize) -> Option<Self> {
        FUNCTIONS.iter().position(|function| (function.0, function.1) == (name, arguments)).map(Self::Function)
    }

    fn write(self, heap: &mut Writer) {
        match self {
            Self::Constant(value) => heap.list([CONSTANT, value.to_bits() as u32, (value.to_bits() >> 32) as u32]),
            Self::Signal(signal) => heap.list([SIGNAL, signal.code, signal.index]),
            Self::Value => heap.list([VALUE]),
            Self::Function(index) => heap.list([FUNCTION + index as u32]),
        };
    }
}

/// Writes the operations that `list` gives.
pub fn write_program(
    heap: &mut Writer,
    list: impl FnOnce(&mut dyn FnMut(Operation)) -> Result<(), CompileError>,
) -> Result<Span, CompileError> {
    let start = heap.len();
    list(&mut |operation| operation.write(heap))?;
    Ok(Span { start: start as u32, count: (heap.len() - start) as u32 })
}

struct Parser<'a> {
    rig: &'a RigDef<'a>,
    text: &'a str,
    /// What is left of the text.
    rest: &'a str,
    emit: &'a mut dyn FnMut(Operation),
    operations: u32,
    depth: usize,
    nesting: u32,
}

impl RigDef<'_> {
    /// Gives `emit` each operation of an expression in turn.
    pub(in crate::compile) fn parse(
        &self,
        place: Place,
        field: &'static str,
        text: &str,
        emit: &mut dyn FnMut(Operation),
    ) -> Result<(), CompileError> {
        let mut parser = Parser { rig: self, text, rest: text.trim_start(), emit, operations: 0, depth: 0, nesting: 0 };
        let end = |parser: &Parser| match parser.rest.as_bytes() {
            [] => Ok(()),
            [b',', b'0'..=b'9', ..] => Err(parser.fault("a decimal point, not a comma")),
            _ => Err(parser.fault("an operator or the end")),
        };
        parser.binary(0).and_then(|()| end(&parser)).map_err(|problem| place.error(field, problem))
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | ':')
}

impl<'a> Parser<'a> {
    fn fault(&self, expected: &'static str) -> Problem {
        Problem::Syntax { at: self.text[..self.text.len() - self.rest.len()].chars().count() + 1, expected }
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.rest.strip_prefix(symbol).inspect(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn emit(&mut self, operation: Operation) -> Result<(), Problem> {
        let taken = if let Operation::Function(index) = operation { FUNCTIONS[index].1 } else { 0 };
        (self.operations, self.depth) = (self.operations + 1, self.depth + 1 - taken);
        if self.operations > OPERATIONS_MAX || self.depth > STACK_MAX {
            return Err(self.fault("its end, since it is too long; move a part of it to a slider"));
        }
        (self.emit)(operation);
        Ok(())
    }

    fn call(&mut self, name: &str, arguments: usize) -> Result<(), Problem> {
        Operation::function(name, arguments).map_or(Ok(()), |operation| self.emit(operation))
    }

    fn binary(&mut self, level: usize) -> Result<(), Problem> {
        let Some(symbols) = OPERATORS.get(level) else { return self.nested() };
        self.binary(level + 1)?;
        while let Some(symbol) = symbols.iter().find(|symbol| self.eat(symbol)) {
            self.binary(level + 1)?;
            self.call(symbol, 2)?;
        }
        Ok(())
    }

    fn nested(&mut self) -> Result<(), Problem> {
        self.nesting += 1;
        if self.nesting > NESTING_MAX {
            return Err(self.fault("less nesting; move a part of it to a slider"));
        }
        if let Some(symbol) = ["-", "!", "+"].into_iter().find(|symbol| self.eat(symbol)) {
            self.nested()?;
            self.call(symbol, 1)?;
        } else if self.eat("(") {
            self.binary(0)?;
            self.close()?;
        } else if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            self.number()?;
        } else {
            self.name()?;
        }
        self.nesting -= 1;
        Ok(())
    }

    fn close(&mut self) -> Result<(), Problem> {
        if self.eat(")") { Ok(()) } else { Err(self.fault("`)`")) }
    }

    /// The start of the rest, as far as it has characters that `keeps` accepts.
    fn word(&self, mut keeps: impl FnMut(char) -> bool) -> &'a str {
        &self.rest[..self.rest.find(|c| !keeps(c)).unwrap_or(self.rest.len())]
    }

    fn number(&mut self) -> Result<(), Problem> {
        let mut last = ' ';
        let digits = self.word(|c| {
            let follows_e = matches!(core::mem::replace(&mut last, c), 'e' | 'E');
            c.is_ascii_digit() || matches!(c, '.' | 'e' | 'E') || follows_e && matches!(c, '+' | '-')
        });
        let value = Fx::from_str(digits).map_err(|_| self.fault("a number within ±2,147,483,647"))?;
        self.eat(digits);
        let word = self.word(|c| is_in_name(c) || c == '°');
        let unit = UNITS.iter().find(|unit| unit.0 == word).inspect(|unit| _ = self.eat(unit.0));
        self.emit(Operation::Constant(unit.map_or(value, |unit| product(value, unit.1))))
    }

    fn name(&mut self) -> Result<(), Problem> {
        let unknown =
            self.fault("a number, `time`, `value`, a slider, a morph, or a part's coordinate such as `head.ry`");
        if let Some(quote) = self.rest.chars().next().filter(|&c| c == '"' || c == '\'') {
            let (name, rest) = self.rest[1..].split_once(quote).ok_or(self.fault("a name with a quote at each end"))?;
            self.rest = rest;
            let suffix = self.word(is_in_name);
            self.eat(suffix);
            let signal = match suffix.strip_prefix('.') {
                Some(coordinate) => self.rig.find_coordinate(name, coordinate),
                None => self.rig.find_signal(name).filter(|_| suffix.is_empty()),
            };
            return self.signal(signal.ok_or(unknown)?);
        }
        let (name, unknown_function) = (self.word(is_in_name), self.fault("the name of a function, such as `sin`"));
        self.eat(name);
        if !name.is_empty() && self.eat("(") {
            let &(name, count, _) = FUNCTIONS.iter().find(|function| function.0 == name).ok_or(unknown_function)?;
            for argument in 0..count {
                if argument > 0 && !self.eat(",") {
                    return Err(self.fault("`,` and another argument"));
                }
                self.binary(0)?;
            }
            self.close()?;
            return self.call(name, count);
        }
        match name {
            "value" => self.emit(Operation::Value),
            "pi" => self.emit(Operation::Constant(Fx::PI)),
            _ => self.signal(self.rig.find_signal(name).filter(|_| !name.is_empty()).ok_or(unknown)?),
        }
    }

    fn signal(&mut self, signal: Signal) -> Result<(), Problem> {
        let record = self.rig.signal(Place::Rig, "", signal).map_err(|error| error.problem)?;
        self.emit(Operation::Signal(record))
    }
}
