//! The ring as the rest of cryptosim knows it.

use cryptosim_kernel::{
    Blocks, Caption, Description, Exponent, Exponentiator, Fact, Formula, Isa, Jump, Machine,
    Method, Model, Operands, Operation, Order, Parameter, Setting, Settings, Values,
};

use crate::Shape;
use crate::exponentiator::{Jumper, Processor, last_cycle};

/// The one running value.
pub(crate) const UNIT: &str = "x";

/// The exponentiator on a ring of DSP multipliers.
pub static DESCRIPTION: Description = Description {
    name: "dsp",
    summary: "RSA on a ring of DSP multipliers",
    noun: "ring",
    parameters: &[&WORD_SIZE, &DSPS, &DEPTH, &WINDOW],
    conflict: |_| None,
    for_public_exponents: &[Setting { parameter: &WINDOW, value: 1 }],
    operations: &[Operation::Exponentiation, Operation::Product],
    table: cryptosim_data::ECP5_TIMING,
    parts: &["dsp"],
    twin: Some("dsp_rsa"),
    control_signals: &[
        "control.*",
        "sequencer.*",
        "pointer",
        "is_filled",
        "*valid",
        "collector.address",
        "*.tokens",
        "*.is_last",
        "memory.slot",
        "memory.is_result",
        "memory.e*",
    ],
    exponent_signal: None,
    trace_signals: &[
        "sequencer.op",
        "lane0.element.a",
        "lane0.element.q",
        "lane0.element.sum",
        "collector.word",
    ],
    processor: None,
};

/// Today's DSP blocks multiply 18-bit numbers with a sign.
pub static WORD_SIZE: Parameter = Parameter {
    name: "s",
    placeholder: "S",
    help: "Word size S of the ring's multipliers",
    values: Values::Range { least: 8, most: 64, subject: "a ring with words of {} bits is" },
    default: 17,
    swept: &[17],
    is_extension: false,
    is_tolerated: true,
};

/// The longest modulus in the shortest words can use 821.
pub static DSPS: Parameter = Parameter {
    name: "dsps",
    placeholder: "N",
    help: "The ring's elements, each with one multiplier",
    values: Values::Range { least: 1, most: 1024, subject: "a ring of {} elements is" },
    default: 8,
    swept: &[1, 2, 4, 8, 16, 32, 64],
    is_extension: false,
    is_tolerated: false,
};

/// A DSP block has registers for its inputs, its product and its sum.
pub static DEPTH: Parameter = Parameter {
    name: "depth",
    placeholder: "LEVELS",
    help: "Pipeline levels in each of the ring's multipliers",
    values: Values::Few(&[1, 2, 3]),
    default: 3,
    swept: &[3],
    is_extension: false,
    is_tolerated: false,
};

/// A window of w bits needs 2^w numbers in memory.
pub static WINDOW: Parameter = Parameter {
    name: "window",
    placeholder: "BITS",
    help: "The ring's exponent bits for each multiplication, in constant time above 1. It is 1 for --op verify or encrypt",
    values: Values::Few(&[1, 2, 3, 4, 5, 6]),
    default: 4,
    swept: &[1, 4],
    is_extension: false,
    is_tolerated: false,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Config {
    /// K.
    pub(crate) bits: usize,
    pub(crate) shape: Shape,
    pub(crate) window: usize,
}

/// The exponentiator for K = `bits`.
pub fn build(bits: usize, settings: Settings) -> Box<dyn Exponentiator> {
    Box::new(Config { bits, shape: Shape::new(bits, settings), window: settings.get(&WINDOW) })
}

impl Shape {
    /// That of the exponentiator for K = `bits`.
    pub fn new(bits: usize, settings: Settings) -> Self {
        let [word_bits, elements, depth] = [&WORD_SIZE, &DSPS, &DEPTH].map(|it| settings.get(it));
        Self { word_bits, words: (bits + 2).div_ceil(word_bits), elements, depth }
    }
}

impl Exponentiator for Config {
    fn start(&self, operands: &Operands, _: Isa) -> Box<dyn Model> {
        match self.shape.word_bits {
            ..=32 => Machine::boxed(Processor::<u32>::start(*self, operands)),
            _ => Machine::boxed(Processor::<u64>::start(*self, operands)),
        }
    }

    fn jump(&self, operands: Operands) -> Box<dyn Jump> {
        Box::new(Jumper::new(*self, &operands))
    }

    fn last_cycle(&self, operands: &Operands) -> u64 {
        last_cycle(*self, operands)
    }

    fn method(&self) -> Method {
        Method {
            r_bits: self.shape.r_bits(),
            word_bits: Some(self.shape.word_bits),
            fixed_exponent_bits: None,
            order: Order::LeftToRight,
            window: self.window,
            digit_bits: self.shape.word_bits,
            multiplicand_shift: 0,
            units: &[UNIT],
        }
    }

    fn blocks(&self) -> Blocks {
        let plain = Blocks::plain(&DESCRIPTION, self.bits, self.shape.word_bits);
        Blocks { units: self.shape.elements, pieces: self.pieces(), ..plain }
    }

    fn caption(&self) -> Caption {
        let Self { bits, shape: Shape { word_bits, words, elements, depth }, window } = self;
        Caption {
            title: "RSA on a ring of DSP multipliers",
            sizes: format!(
                "K = {bits}, S = {word_bits}, M = {words}, n = {elements}, L = {depth}, w = {window}"
            ),
            trace_signals: DESCRIPTION.trace_signals,
        }
    }

    fn facts(&self) -> Vec<Fact> {
        let fact = |name, value, meaning| Fact { name, value, meaning };
        let (spacing, useful) = (self.shape.spacing() as u64, self.shape.most_useful() as u64);
        vec![
            fact("product_cycles", self.shape.period(), "cycles from one product to the next (P)"),
            fact("row_cycles", spacing, "cycles from one row to the next (D)"),
            fact("useful_dsps", useful, "elements give the shortest product; more gain nothing"),
        ]
    }

    fn formula(&self, Exponent { bits, ones }: Exponent) -> Formula {
        let Shape { word_bits: s, words: m, elements: n, depth: l } = self.shape;
        let d = (2 * l + 3).max((2 * m + 3 * l).div_ceil(n));
        let (text, multiplications) = match self.window {
            1 => ("(H + ones + 2)P + (M-1)D + 2M + 3L + 4 + S + ceil(H/S)", ones),
            w => {
                ("(H + ceil(H/w) + 2^w)P + (M-1)D + 2M + 3L + 4 + S + ceil(H/S)", bits.div_ceil(w))
            }
        };
        let (products, period) =
            (bits + multiplications + (1 << self.window), (m - 1) * d + d.max(3 * l + 5));
        let ends = (m - 1) * d + 2 * m + 3 * l + 4 + s + bits.div_ceil(s).max(1);
        Formula { text, cycles: products as u64 * period as u64 + ends as u64, caveat: None }
    }

    fn twin_parameters(&self) -> Option<Vec<(&'static str, usize)>> {
        let Shape { word_bits, elements, depth, .. } = self.shape;
        Some(vec![("S", word_bits), ("DSPS", elements), ("DEPTH", depth), ("WINDOW", self.window)])
    }
}
