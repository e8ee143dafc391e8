//! A program while it is being written.

use cryptosim_ops::{Field, WordOrder, describe};
use cryptosim_reference::number;
use cryptosim_text::{refuse, require};
use cryptosim_vectors::Parameters;
use num_bigint::BigUint;

use super::program::{Program, State, Statement, Term, Words};
use crate::core_file::{CoreFile, Scalar, Transfer, named};
use crate::error::Result;
use crate::interface::{Direction, Interface, Level, Pin};

/// Four times the longest modulus.
const WIDEST_VALUE: usize = 1 << 16;

pub(super) struct Builder<'a> {
    pub(super) file: &'a CoreFile,
    pub(super) interface: &'a Interface,
    parameters: &'a Parameters,
    /// What a core gives in place of the result.
    expect: Option<Field>,
    pub(super) program: Program,
    /// What returns the control pins to rest.
    pub(super) rest: Vec<Statement>,
    resting: Vec<Pin>,
    /// Whether the step that is being written comes after the one that starts the core.
    pub(super) is_started: bool,
}

/// A number as it goes over a pin.
pub(super) struct Cut {
    pub(super) word: Term,
    pub(super) count: usize,
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        file: &'a CoreFile,
        interface: &'a Interface,
        parameters: &'a Parameters,
        expect: Option<Field>,
    ) -> Self {
        // The reset is written last, when all control pins are known.
        let reset = State { purpose: "reset".to_owned(), statements: Vec::new() };
        let program = Program { states: vec![reset], ..Program::default() };
        let (rest, resting) = (Vec::new(), Vec::new());
        Self { file, interface, parameters, expect, program, rest, resting, is_started: false }
    }

    /// The number of the state that is pushed next.
    pub(super) fn here(&self) -> usize {
        self.program.states.len()
    }

    /// What leaves that state for the one after it.
    pub(super) fn onward(&self) -> Statement {
        Statement::set("step", self.here() + 1)
    }

    pub(super) fn push(&mut self, purpose: impl Into<String>, statements: Vec<Statement>) {
        self.program.states.push(State { purpose: purpose.into(), statements });
    }

    /// A state that takes one clock.
    pub(super) fn push_once(&mut self, purpose: impl Into<String>, mut statements: Vec<Statement>) {
        statements.push(self.onward());
        self.push(purpose, statements);
    }

    /// A state that waits for `clocks`, and then does `finally`.
    pub(super) fn push_wait(&mut self, clocks: usize, mut finally: Vec<Statement>) {
        if clocks > 0 {
            finally.push(self.onward());
            self.push(format!("wait {clocks}"), Statement::turn(clocks, Vec::new(), finally));
        }
    }

    /// What a recipe's step does to the count of cycles, if it could be the one that starts the core.
    pub(super) fn restart_count(&self) -> Vec<Statement> {
        if self.is_started { Vec::new() } else { vec![start_count()] }
    }

    /// Gives `pin` its value from the start.
    pub(super) fn preset(&mut self, pin: &Pin, value: &BigUint) {
        let port = self.program.initial.entry(pin.port.clone()).or_default();
        (0..pin.bits as u64).for_each(|bit| port.set_bit(pin.low as u64 + bit, value.bit(bit)));
    }

    /// An input that is inactive unless a step raises it.
    pub(super) fn control(&mut self, text: &str) -> Result<Level> {
        let level = self.interface.level(text, Direction::Input)?;
        if !self.resting.contains(&level.pin) {
            self.preset(&level.pin, &(!level.is_high).into());
            self.rest.push(Statement::drive(&level, false));
            self.resting.push(level.pin.clone());
        }
        Ok(level)
    }

    pub(super) fn optional_control(&mut self, key: &Option<String>) -> Result<Option<Level>> {
        named(key).map(|text| self.control(text)).transpose()
    }

    /// An output of one bit, if `key` names one.
    pub(super) fn status(&self, key: &Option<String>) -> Result<Option<Level>> {
        named(key).map(|text| self.interface.level(text, Direction::Output)).transpose()
    }

    /// The bits of a number on a bus, in a stream or in a memory.
    fn length(&self, field: Field) -> usize {
        let mut dimensions = self.parameters.dimensions();
        let stated = self.file.domain.exponent_bits.as_ref();
        let stated = stated.and_then(|it| self.interface.product(&it.to_string()));
        dimensions.exponent_bits =
            dimensions.exponent_bits.or(stated.map(|bits| bits.min(u32::MAX.into()) as usize));
        let width = describe(self.parameters.op).spec(field).width;
        width.on_bus(&dimensions, self.file.spare_bits.into())
    }

    /// `transfer` is `None` for a pin that takes the whole number at once.
    fn words(
        &self,
        of: Field,
        register: String,
        bits: usize,
        transfer: Option<Transfer>,
    ) -> Result<Words> {
        let usual = || self.length(of).div_ceil(bits);
        let count = transfer.map_or(1, |it| it.words.map_or_else(usual, usize::from));
        require!(
            count * bits <= WIDEST_VALUE,
            OutOfRange,
            "core",
            "{of} would have {} bits, and the limit is {WIDEST_VALUE}",
            count * bits
        );
        let order = transfer.and_then(|it| it.order).or(self.file.word_order);
        Ok(Words { register, bits, count, order: order.unwrap_or(WordOrder::LswFirst) })
    }

    /// What `value` names, on its way into the core in words of `bits`.
    pub(super) fn source(
        &mut self,
        value: &Scalar,
        bits: usize,
        transfer: Option<Transfer>,
    ) -> Result<Cut> {
        let text = value.to_string();
        let Some(field) = describe(self.parameters.op).input_named(&text) else {
            return self.constant(&text, bits).map(|it| Cut { word: Term::Number(it), count: 1 });
        };
        let words = self.words(field, field.to_string(), bits, transfer)?;
        let taken = self.program.taken.entry(field).or_default();
        *taken = (words.count * bits).max(*taken);
        Ok(Cut { count: words.count, word: Term::Word(words) })
    }

    fn constant(&self, text: &str, bits: usize) -> Result<BigUint> {
        let value = match text {
            "true" | "false" => (text == "true").into(),
            "bits" => self.parameters.bits.into(),
            "words" => self.length(Field::Modulus).div_ceil(bits).into(),
            "exponent_words" => self.length(Field::Exponent).div_ceil(bits).into(),
            _ => number::parse(text).map_err(|_| {
                let names = "such as \"modulus\", \"a\", \"base\" or \"r2_mod_n\"";
                refuse!(
                    Unusable,
                    "core",
                    "{text:?} is neither a number nor an input of a vector, {names}"
                )
            })?,
        };
        require!(
            value.bits() <= bits as u64,
            OutOfRange,
            "core",
            "{text} does not fit a pin of {bits} bits"
        );
        Ok(value)
    }

    /// What `name` names, on its way out of the core in words of `bits`.
    pub(super) fn sink(
        &mut self,
        name: &str,
        bits: usize,
        transfer: Option<Transfer>,
    ) -> Result<Cut> {
        let field: Field = name.parse().map_err(|_| {
            refuse!(
                Unusable,
                "core",
                "{name:?} is no output of a vector, such as \"result\" or \"raw\""
            )
        })?;
        let is_whole = matches!(field, Field::Result | Field::Raw);
        let field = self.expect.filter(|_| is_whole).unwrap_or(field);
        let words = self.words(field, format!("found_{field}"), bits, transfer)?;
        require!(
            self.program.given.insert(field, words.count * bits).is_none(),
            Inapplicable,
            "core",
            "the core file reads {field} twice; keep one"
        );
        Ok(Cut { count: words.count, word: Term::Word(words) })
    }

    /// What gives each pin of `values` its whole value.
    pub(super) fn drives<'b>(
        &mut self,
        values: impl IntoIterator<Item = (&'b String, &'b Scalar)>,
    ) -> Result<Vec<Statement>> {
        let drive = |(text, value): (&String, _)| {
            let pin = self.interface.pin(text, Direction::Input)?;
            let source = self.source(value, pin.bits, None)?;
            Ok(Statement::Assign(Term::Pin(pin), source.word))
        };
        values.into_iter().map(drive).collect()
    }

    /// What takes the values of the file's outputs.
    pub(super) fn captures(&mut self) -> Result<Vec<Statement>> {
        let file = self.file;
        let capture = |(text, field): (&String, &Field)| {
            let pin = self.interface.pin(text, Direction::Output)?;
            let sink = self.sink(&field.to_string(), pin.bits, None)?;
            Ok(Statement::Assign(sink.word, Term::Pin(pin)))
        };
        file.outputs.iter().map(capture).collect()
    }
}

/// Counts cycles from this edge, at which the core samples what it was given.
pub(super) fn start_count() -> Statement {
    Statement::set("began", "clocks")
}

/// The core's edge that raised what the bench sees now was the one before.
pub(super) fn stop_count() -> Statement {
    Statement::set("cycles", "clocks - began - 1")
}
