//! A bench as machines that each take a turn on every rising edge, in terms that both languages spell.
//!
//! No machine waits within its turn, so Verilator needs no scheduler for a bench. All read the core's
//! outputs as they were before the edge and change its inputs after it, as any other register does.
#![expect(missing_docs, reason = "most nodes of a syntax tree are told by their names")]

mod expression;

use std::collections::BTreeMap;

use num_bigint::BigUint;

pub(crate) use self::expression::Compare;
pub use self::expression::{Bits, Condition, Integer, Operator, Variable, Words};
use crate::interface::Level;
pub use crate::interface::Pin;
pub use crate::machines::variables::{BEGAN, FALLING, PEEKS, RUNNING};

/// Half the period of the bench's clock, in picoseconds.
pub const HALF_PERIOD: u32 = 5000;

#[derive(Clone, Debug)]
pub enum Statement {
    /// A pin or a cell changes after the edge, and a register at once.
    Assign(Bits, Bits),
    /// Of a variable or an entry.
    Let(Integer, Integer),
    If(Condition, Block, Block),
    /// The state that the variable numbers, if there is one.
    Case(Variable, Vec<State>),
    /// Reads the next line of a file into its registers, and sets the variable if there was one.
    Read(File, Variable),
    /// Reads these decimal numbers, which follow the operands in their line.
    Scan(Vec<Variable>),
    /// Once, and again for as long as the statements set the variable.
    Repeat(Variable, Block),
    /// Prints a line.
    Say(Vec<Piece>),
    /// Prints a line, and ends the run with a failing status.
    Fail(Vec<Piece>),
    Finish,
    /// Tells the simulator that the core's own checks count from here on.
    Wake,
    /// Adds to the record of the watched pin with this number whether the two are the same.
    Watch(usize, Bits, Bits),
    /// Empties those records.
    Forget,
}

pub type Block = Vec<Statement>;

#[derive(Clone, Copy, Debug)]
pub enum File {
    Operands,
    Answers,
}

/// A part of a printed line.
#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Decimal(Integer),
    Hexadecimal(Register),
    /// The record of each watched pin, after a space. An unknown bit puts an x in it.
    Seen,
}

/// A number that the bench reads or prints.
#[derive(Clone, Debug)]
pub struct Register {
    pub name: String,
    /// Whole hexadecimal digits.
    pub bits: usize,
}

/// Verilator reads and prints at most 8,192 bits at once.
const PIECE_BITS: usize = 4096;

impl Register {
    pub(crate) fn new(name: impl Into<String>, bits: usize) -> Self {
        Self { name: name.into(), bits: bits.next_multiple_of(4) }
    }

    pub(crate) fn whole(&self) -> Bits {
        Bits::Slice { register: self.name.clone(), low: 0.into(), bits: self.bits }
    }

    /// The lowest bit and the width of each piece that a file has of it, from the top down.
    pub fn pieces(&self) -> impl Iterator<Item = (usize, usize)> {
        let lows = (0..self.bits).step_by(PIECE_BITS).rev();
        lows.map(|low| (low, PIECE_BITS.min(self.bits - low)))
    }
}

#[derive(Clone, Debug)]
pub struct State {
    pub(crate) purpose: String,
    pub statements: Block,
}

/// What one machine does in its turn.
#[derive(Clone, Debug)]
pub struct Machine {
    pub(crate) purpose: &'static str,
    pub statements: Block,
}

/// What a monitor holds a pin to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rule {
    pub(crate) name: &'static str,
    pub(crate) pin: String,
    /// What the core does if it breaks the rule.
    pub(crate) words: String,
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Array {
    pub bits: usize,
    pub depth: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// In the order of their turns. The first turn comes before the first clock.
    pub machines: Vec<Machine>,
    /// The entries in each column of the queue. A job's number wraps around it.
    pub queue_depth: usize,
    /// What a line of each file has, and what the core answers.
    pub operands: Vec<Register>,
    pub expected: Vec<Register>,
    pub found: Vec<Register>,
    /// Copies of outputs that must not change.
    pub held: Vec<Register>,
    pub(crate) rules: Vec<Rule>,
    pub memories: Vec<Array>,
    /// Inputs that follow a memory or an output without a clock.
    pub wires: Vec<(Pin, Bits)>,
    /// Registers of one bit that change as inputs do, and serve only such wires.
    pub(crate) spares: Vec<Pin>,
    /// Each with half of its period, in picoseconds. The first is the bench's own.
    pub clocks: Vec<(Pin, u32)>,
    /// The inputs that get new random bits on every clock.
    pub noisy: Vec<Pin>,
    /// The outputs that steer the bench, none of which may be unknown.
    pub(crate) watched: Vec<Pin>,
    /// The value of each input port before the first edge, if it is not zero.
    pub initial: BTreeMap<String, BigUint>,
    /// The pins that hold their first word of the first line from time 0, as a core may check its
    /// inputs on every clock. Each register of that line stays, with `idle_` before its name.
    pub idle: Vec<(Pin, Words)>,
}

/// The statements of its parts in one list. A part is a statement, an option of one, or a list.
macro_rules! block {
    ($($part:expr),* $(,)?) => {
        std::iter::empty::<$crate::program::Statement>()$(.chain($part))*.collect::<Vec<_>>()
    };
}
pub(crate) use block;

impl IntoIterator for Statement {
    type Item = Self;
    type IntoIter = std::iter::Once<Self>;

    fn into_iter(self) -> Self::IntoIter {
        std::iter::once(self)
    }
}

/// `then` if the `condition` holds, or if there is none.
pub(crate) fn when(
    condition: impl Into<Option<Condition>>,
    then: impl IntoIterator<Item = Statement>,
) -> Block {
    match (condition.into(), block![then]) {
        (Some(condition), then) if !then.is_empty() => block![either(condition, then, [])],
        (_, then) => then,
    }
}

pub(crate) fn either(
    condition: Condition,
    then: impl IntoIterator<Item = Statement>,
    otherwise: impl IntoIterator<Item = Statement>,
) -> Statement {
    Statement::If(condition, block![then], block![otherwise])
}

impl Variable {
    pub(crate) fn becomes(self, value: impl Into<Integer>) -> Statement {
        Statement::Let(self.into(), value.into())
    }

    pub(crate) fn increment(self) -> Statement {
        self.becomes(self + 1)
    }

    pub(crate) fn decrement(self) -> Statement {
        self.becomes(self - 1)
    }
}

impl Level {
    pub(crate) fn drive(&self, is_active: bool) -> Statement {
        Statement::Assign(Bits::Pin(self.pin.clone()), self.value(is_active))
    }
}

impl From<&str> for Piece {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<Variable> for Piece {
    fn from(variable: Variable) -> Self {
        Self::Decimal(variable.into())
    }
}
