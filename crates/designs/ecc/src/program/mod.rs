//! The controller's instructions, and the programs that are made of them.

mod assembler;
mod block;
mod central;
mod export;
mod points;

use std::fmt;

use cryptosim_kernel::{Bits, Phase, negated_inverse};

pub use self::points::{Algorithm, Comb, Method, PRECOMPUTE, PointOperation};
use crate::{Config, MOST_MULTIPLIERS, Operands};

pub(crate) const SLOT_BITS: usize = 12;
pub(crate) const MEMORY_BITS: usize = 4;
pub(crate) const ADDRESS_BITS: usize = 12;
pub(crate) const INDEX_BITS: usize = 16;
pub(crate) const UNITS: usize = MOST_MULTIPLIERS + 2;

/// The slots that the units use on their own. A program's values come after them.
pub(crate) mod slots {
    pub(crate) const MODULUS: usize = 0;
    pub(crate) const P_PRIME: usize = 1;
    pub(crate) const PARTIAL: usize = 2;
    pub(crate) const DIFFERENCE: usize = 3;
    pub(crate) const PLAIN: usize = 4;
    pub(crate) const CORRECTED: usize = 5;
    pub(crate) const NAMES: [&str; 6] = ["p", "p'", "(t)", "(t - p)", "(plain)", "(corrected)"];

    /// A multiplier beside a central memory has two operands and a result in place of the rest.
    pub(crate) const REGISTERS: [usize; 3] = [4, 5, 6];
    pub(crate) const REGISTER_SLOTS: usize = 7;
}

/// What takes commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// The one adder.
    Adder,
    /// A multiplier, and the memory of the same number.
    Multiplier(usize),
    /// What fills and empties the operand registers beside a central memory.
    Mover,
}

impl Unit {
    /// Its status line.
    #[inline(always)]
    pub fn bit(self) -> u32 {
        1 << match self {
            Self::Adder => 0,
            Self::Multiplier(number) => number + 1,
            Self::Mover => UNITS - 1,
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Adder => formatter.write_str("adder"),
            Self::Multiplier(number) => write!(formatter, "multiplier {number}"),
            Self::Mover => formatter.write_str("mover"),
        }
    }
}

/// The values are the codes in waveforms, in exported programs and in the twin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Opcode {
    #[default]
    None = 0,
    Add = 1,
    Subtract = 2,
    Halve = 3,
    Copy = 4,
    Multiply = 5,
}

/// A slot of s words in one memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Place {
    pub memory: usize,
    pub slot: usize,
}

/// `to` ← `a` op `b`. An operation on one value has it as both operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Command {
    pub unit: Unit,
    pub op: Opcode,
    pub to: Place,
    pub a: Place,
    pub b: Place,
}

impl Command {
    /// What it reads. A multiplier can reach its own memory only, wherever the values are.
    pub(crate) fn sources(&self) -> [Place; 2] {
        [self.a, self.b].map(|place| match self.unit {
            Unit::Multiplier(memory) => Place { memory, ..place },
            Unit::Adder | Unit::Mover => place,
        })
    }

    pub(crate) fn is_in_place_copy(&self) -> bool {
        (self.unit, self.op, self.to.slot) == (Unit::Adder, Opcode::Copy, self.a.slot)
    }

    /// A bit for each memory that it writes. A copy in place spares its source, which the
    /// multiplier there may be reading.
    pub(crate) fn targets(&self, config: &Config) -> u32 {
        match self.unit {
            Unit::Multiplier(memory) => 1 << memory,
            Unit::Mover => 1 << self.to.memory,
            Unit::Adder => {
                config.shared_memories() & !(u32::from(self.is_in_place_copy()) << self.a.memory)
            }
        }
    }
}

/// Which instruction comes next. A target is an instruction's address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// The following one.
    Next,
    /// The target.
    Jump(usize),
    /// The target, if the adder's last result was zero.
    IfZero(usize),
    /// The target, if the scalar register has a one at this offset plus the index.
    IfBit(usize, usize),
    /// The following one, with the index set to this.
    Count(usize),
    /// The target with the index one lower, unless that is zero.
    Repeat(usize),
    /// None. The program is done when its units are.
    Halt,
}

/// What the controller does on one edge.
#[derive(Clone, Debug)]
pub struct Instruction {
    /// The [`Unit::bit`]s that must be idle first.
    pub waits_for: u32,
    /// At most one for each unit.
    pub commands: Vec<Command>,
    /// Which instruction comes next.
    pub flow: Flow,
    /// The phase that begins here. It is a label for reports, and no part of the hardware.
    pub phase: Option<&'static Phase>,
}

/// Instructions with their memory map.
#[derive(Clone, Debug)]
pub struct Program {
    /// The processor that it was made for.
    pub config: Config,
    /// The first has commands.
    pub instructions: Vec<Instruction>,
    /// What each slot holds.
    pub names: Vec<String>,
    /// The slots that the host fills, beside p and p′.
    pub inputs: Vec<usize>,
    /// Where the results end up.
    pub outputs: Vec<Place>,
    /// The width of the scalar register, in whole words.
    pub scalar_bits: usize,
}

impl Program {
    /// Each slot that the host writes before the start, with its value.
    pub fn host_writes(&self, operands: &Operands) -> Vec<(usize, Bits)> {
        let p_prime = negated_inverse(operands.modulus.limb_at(0)) as u32;
        let constants = [
            (slots::MODULUS, operands.modulus.clone()),
            (slots::P_PRIME, u64::from(p_prime).into()),
        ];
        constants
            .into_iter()
            .chain(self.inputs.iter().copied().zip(operands.inputs.clone()))
            .collect()
    }

    /// The outputs and the adder's zero status in a run's result.
    pub fn unpack(&self, result: &Bits) -> (Vec<Bits>, bool) {
        let (width, count) = (self.config.value_bits(), self.outputs.len());
        let output = |index| Bits::from_limbs(result.field(index * width, width).collect());
        ((0..count).map(output).collect(), result.bit(count * width))
    }

    /// More cycles than any run takes. There is one index, so loops do not nest, and none is longer
    /// than the scalar register; no instruction waits for longer than a multiplication.
    pub fn most_cycles(&self) -> u64 {
        let executed = (self.instructions.len() + 1) * (self.scalar_bits + 1);
        executed as u64 * self.config.units().multiply
    }

    pub(crate) fn pack(&self, outputs: impl Iterator<Item = Bits>, zero: bool) -> Bits {
        let mut result = Bits::default();
        for (index, value) in outputs.chain([u64::from(zero).into()]).enumerate() {
            result.deposit(index * self.config.value_bits(), value.limbs().iter().copied());
        }
        result
    }

    pub(crate) fn first_phase(&self) -> &'static Phase {
        self.instructions[0].phase.unwrap_or(&assembler::FORMULA)
    }
}
