//! The three types that a bench computes with: integers, vectors of bits, and conditions.

use std::ops;

use cryptosim_ops::WordOrder;
use num_bigint::BigUint;

use super::Statement;
use crate::interface::{Level, Pin};

/// An integer that all machines share. It starts at 0, and a machine sees a change to it at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variable(pub &'static str);

/// Signed and of 32 bits. VHDL stops at an overflow, so none may happen.
#[derive(Clone, Debug, PartialEq)]
pub enum Integer {
    Constant(u64),
    Variable(Variable),
    /// A pin of at most 31 bits. An unknown one counts as 0, or meets no condition.
    Pin(Pin),
    /// In a column of the queue of jobs in flight, the entry of the job with this number.
    Entry(Variable, Box<Integer>),
    Binary(Box<Integer>, Operator, Box<Integer>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    /// Of two integers that are not negative.
    Modulo,
}

/// A register of the bench, cut into `count` words of `bits`, of which `index` chooses one.
#[derive(Clone, Debug, PartialEq)]
pub struct Words {
    pub register: String,
    /// The lowest bit of the lowest word.
    pub offset: usize,
    pub bits: usize,
    pub(crate) count: usize,
    pub(crate) order: WordOrder,
    pub(crate) index: Variable,
}

impl Words {
    /// The lowest bit of the word that goes over the pin `index`th.
    pub fn low(&self, index: impl Into<Integer>) -> Integer {
        let low = match self.order {
            _ if self.count == 1 => 0.into(),
            WordOrder::MswFirst => (Integer::from(self.count - 1) - index) * self.bits,
            _ => index.into() * self.bits,
        };
        low + self.offset
    }
}

/// A vector of bits. Where two of different widths meet, the value is cut or filled with zeros.
#[derive(Clone, Debug, PartialEq)]
pub enum Bits {
    Number(BigUint),
    Pin(Pin),
    /// A pin with zeros outside the mask.
    Masked(Pin, u64),
    /// So many bits of a register, from this one up.
    Slice {
        register: String,
        low: Integer,
        bits: usize,
    },
    /// A base and an offset, which is the word's place in a number.
    Address(u64, Integer),
    /// 1 if both of these pins of one bit are.
    Both(Pin, Pin),
    /// The exclusive or of the flag and of those among the lowest 32 bits that are under the mask.
    Parity(Box<Bits>, u32, bool),
    /// A word of one of the bench's memories.
    Cell {
        memory: usize,
        address: Integer,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Below(Integer, Integer),
    Equal(Integer, Integer),
    /// Bit for bit, so an unknown bit is neither 0 nor 1.
    Same(Bits, Bits),
    /// Whether a watched pin has been unknown during this job. Two states never show that.
    SawUnknown,
    Not(Box<Condition>),
    And(Box<Condition>, Box<Condition>),
    Or(Box<Condition>, Box<Condition>),
}

impl From<usize> for Integer {
    fn from(value: usize) -> Self {
        Self::Constant(value as u64)
    }
}

impl From<Variable> for Integer {
    fn from(variable: Variable) -> Self {
        Self::Variable(variable)
    }
}

impl Integer {
    /// Constants are folded, as VHDL wants the bounds of some slices to be static.
    fn binary(self, operator: Operator, other: Self) -> Self {
        match (self, operator, other) {
            (Self::Constant(left), _, Self::Constant(right)) => {
                Self::Constant(operator.apply(left as i64, right as i64) as u64)
            }
            (left, Operator::Times, Self::Constant(1))
            | (left, Operator::Plus, Self::Constant(0)) => left,
            (left, _, right) => Self::Binary(left.into(), operator, right.into()),
        }
    }
}

impl Operator {
    pub fn apply(self, left: i64, right: i64) -> i64 {
        match self {
            Self::Plus => left + right,
            Self::Minus => left - right,
            Self::Times => left * right,
            Self::Modulo => left % right,
        }
    }
}

macro_rules! arithmetic {
    ($($name:ident $method:ident $operator:ident),+) => {$(
        impl<T: Into<Integer>> ops::$name<T> for Integer {
            type Output = Integer;
            fn $method(self, other: T) -> Integer {
                self.binary(Operator::$operator, other.into())
            }
        }

        impl<T: Into<Integer>> ops::$name<T> for Variable {
            type Output = Integer;
            fn $method(self, other: T) -> Integer {
                Integer::from(self).binary(Operator::$operator, other.into())
            }
        }
    )+};
}

arithmetic!(Add add Plus, Sub sub Minus, Mul mul Times, Rem rem Modulo);

/// The conditions on an integer.
pub(crate) trait Compare: Into<Integer> {
    fn below(self, other: impl Into<Integer>) -> Condition {
        Condition::Below(self.into(), other.into())
    }

    fn above(self, other: impl Into<Integer>) -> Condition {
        Condition::Below(other.into(), self.into())
    }

    fn equals(self, other: impl Into<Integer>) -> Condition {
        Condition::Equal(self.into(), other.into())
    }

    /// Of one that stands for a flag.
    fn set(self) -> Condition {
        self.above(0)
    }
}

impl Compare for Integer {}
impl Compare for Variable {}

impl ops::Not for Condition {
    type Output = Self;
    fn not(self) -> Self {
        Self::Not(self.into())
    }
}

impl ops::BitOr for Condition {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self::Or(self.into(), other.into())
    }
}

/// A condition on a pin that the core lacks is no condition.
impl<T: Into<Option<Condition>>> ops::BitAnd<T> for Condition {
    type Output = Self;
    fn bitand(self, other: T) -> Self {
        other.into().into_iter().fold(self, |own, other| Self::And(own.into(), other.into()))
    }
}

impl Level {
    pub(crate) fn value(&self, is_active: bool) -> Bits {
        Bits::Number((self.is_high == is_active).into())
    }

    pub(crate) fn active(&self) -> Condition {
        Condition::Same(Bits::Pin(self.pin.clone()), self.value(true))
    }
}

impl Pin {
    pub(crate) fn is_zero(&self) -> Condition {
        self.equals(0u32)
    }

    /// Unknown bits are no ones.
    pub(crate) fn has_a_one(&self) -> Condition {
        let bit = |low| Level { pin: self.slice(low, 1), is_high: true }.active();
        (1..self.bits).fold(bit(0), |any, low| any | bit(low))
    }

    pub(crate) fn equals(&self, value: impl Into<BigUint>) -> Condition {
        Condition::Same(Bits::Pin(self.clone()), Bits::Number(value.into()))
    }

    pub(crate) fn takes(&self, value: Bits) -> Statement {
        Statement::Assign(Bits::Pin(self.clone()), value)
    }
}

impl From<Integer> for Bits {
    fn from(integer: Integer) -> Self {
        Self::Address(0, integer)
    }
}

impl From<&Words> for Bits {
    fn from(words: &Words) -> Self {
        let (register, low) = (words.register.clone(), words.low(words.index));
        Self::Slice { register, low, bits: words.bits }
    }
}
