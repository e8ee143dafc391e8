//! All that the rest of cryptosim asks of a design that exponentiates.

use crate::{Bits, Blocks, Isa, Jump, Model, Operands};

/// An exponentiator with its sizes fixed. K is its modulus capacity and H an exponent's length.
pub trait Exponentiator {
    /// The hardware just after the edge that starts it on `operands`.
    fn start(&self, operands: &Operands, isa: Isa) -> Box<dyn Model>;

    /// The same in `fast` mode.
    fn jump(&self, operands: Operands) -> Box<dyn Jump>;

    /// The cycle on which the job is due to finish. It may depend on the exponent and H alone.
    fn last_cycle(&self, operands: &Operands) -> u64;

    /// How it multiplies, and in which order.
    fn method(&self) -> Method;

    /// The memory between the host and the design, if the design's paper has one.
    fn link(&self) -> Option<Box<dyn Link>> {
        None
    }

    /// Its rows of a timing table.
    fn blocks(&self) -> Blocks;

    /// How reports name it.
    fn caption(&self) -> Caption;

    /// What else a report says of it.
    fn facts(&self) -> Vec<Fact> {
        Vec::new()
    }

    /// The closed form for its cycles. No model uses it.
    fn formula(&self, exponent: Exponent) -> Formula;

    /// The id under which `data/published.toml` would have a paper's count for it at that H.
    fn published_id(&self, _exponent_bits: usize) -> Option<String> {
        None
    }

    /// The twin's Verilog parameters other than K and E_BITS, if the twin can be this design.
    fn twin_parameters(&self) -> Option<Vec<(&'static str, usize)>> {
        None
    }
}

/// The algorithm of an exponentiator, as far as its intermediate values depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method {
    /// Its Montgomery radix R is 2 to this power.
    pub r_bits: usize,
    /// The word that its corner cases depend on, if it works in words.
    pub word_bits: Option<usize>,
    /// The H that it always runs through unless a job sets one, if it cannot stop early.
    pub fixed_exponent_bits: Option<usize>,
    /// Which end of the exponent it starts from.
    pub order: Order,
    /// The exponent bits for each multiplication.
    pub window: usize,
    /// The multiplier's bits for each iteration of a product.
    pub digit_bits: usize,
    /// The loop adds B shifted up by this many bits, and divides by as many more than log₂R.
    pub multiplicand_shift: usize,
    /// The names of the values in each finished [`Product`](crate::Product).
    pub units: &'static [&'static str],
}

/// The direction in which an exponent is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// From bit 0 up, with a running square Z and a running product P.
    RightToLeft,
    /// From the top bit down, with one running value.
    LeftToRight,
}

/// A design in words.
#[derive(Clone, Debug)]
pub struct Caption {
    /// What it is, and whose.
    pub title: &'static str,
    /// Its sizes in the paper's symbols.
    pub sizes: String,
    /// The signals that show best what it does in a cycle.
    pub trace_signals: &'static [&'static str],
}

/// A number that follows from a design's sizes.
#[derive(Clone, Copy, Debug)]
pub struct Fact {
    /// Its key in JSON.
    pub name: &'static str,
    /// The number.
    pub value: u64,
    /// What stands after it in a sentence.
    pub meaning: &'static str,
}

/// All that a closed form may know of an exponent.
#[derive(Clone, Copy, Debug)]
pub struct Exponent {
    /// H.
    pub bits: usize,
    /// How many of those bits are set.
    pub ones: usize,
}

/// A closed form for the cycles.
#[derive(Clone, Copy, Debug)]
pub struct Formula {
    /// As printed.
    pub text: &'static str,
    /// Its value.
    pub cycles: u64,
    /// Why it is only an estimate, if the model is known to differ from it.
    pub caveat: Option<&'static str>,
}

/// A memory through which operands and results pass, and which lasts from one job to the next.
pub trait Link: Send + Sync {
    /// Gives the operands as they reach the design.
    fn send(&mut self, written: &Operands) -> Operands;

    /// Gives the result as it reaches the software.
    fn receive(&mut self, result: &Bits) -> Bits;

    /// The clocks on which words have moved.
    fn cycles(&self) -> u64;
}
