//! The array as the rest of cryptosim knows it: the plain one, or one of the faster ones.

use cryptosim_kernel::{
    Blocks, Caption, Description, Exponent, Exponentiator, Formula, Isa, Jump, Link, Machine,
    Method, Model, Operands, Operation, Parameter, RightToLeft, Settings, Standing, Values,
};

use crate::link::DualPort;
use crate::processor::Processor;
use crate::{Config, UNIT_BITS, faster};

/// The systolic array.
pub static DESCRIPTION: Description = Description {
    name: "systolic",
    summary: "Systolic RSA array",
    noun: "systolic array",
    parameters: &[&RADIX, &WINDOW, &ARRAYS],
    operations: &[Operation::Exponentiation, Operation::Product],
    table: cryptosim_data::GROEN_TIMING,
    parts: &["systolic", faster::ANY_PART, faster::RADIX_PART, faster::WINDOW_PART],
    twin: Some("systolic_rsa"),
    control_signals: &[
        "*control.*",
        "*_valid",
        "array.command",
        "array.unload",
        "array.takes_*",
        "array.n",
        "memory.n",
        "memory.r_squared",
        "memory.e",
    ],
    exponent_signal: None,
    trace_signals: &["array.a", "array.q", "array.s", "array.unload", "array.result"],
    processor: None,
};

/// Above half a unit, the unregistered bits would ripple through the whole array.
pub static RADIX: Parameter = Parameter {
    name: "radix",
    placeholder: "RADIX",
    help: "The systolic array's radix",
    values: Values::Few(&[2, 4, 16]),
    default: 2,
    swept: &[2, 16],
    is_extension: true,
    is_tolerated: false,
};

/// A window of m bits needs 2^m − 1 memories for P.
pub static WINDOW: Parameter = Parameter {
    name: "window",
    placeholder: "BITS",
    help: "The systolic array's exponent bits for each multiplication",
    values: Values::Few(&[1, 2, 3, 4, 5, 6]),
    default: 1,
    swept: &[1, 4],
    is_extension: true,
    is_tolerated: false,
};

/// A round has two products, so a third array would stand idle.
pub static ARRAYS: Parameter = Parameter {
    name: "arrays",
    placeholder: "N",
    help: "Systolic arrays, to square and multiply side by side",
    values: Values::Few(&[1, 2]),
    default: 1,
    swept: &[1, 2],
    is_extension: true,
    is_tolerated: false,
};

/// The array for K = `bits`.
pub fn build(bits: usize, settings: Settings) -> Box<dyn Exponentiator> {
    let plain = Config { bits };
    if settings.iter().all(|setting| setting.is_default()) {
        return Box::new(plain);
    }
    Box::new(faster::Config {
        plain,
        digit_bits: settings.get(&RADIX).ilog2() as usize,
        window: settings.get(&WINDOW),
        arrays: settings.get(&ARRAYS),
    })
}

impl Exponentiator for Config {
    fn start(&self, operands: &Operands, isa: Isa) -> Box<dyn Model> {
        Machine::boxed(Processor::start(*self, operands, isa))
    }

    fn jump(&self, operands: Operands) -> Box<dyn Jump> {
        Box::new(RightToLeft::new(self.timetable(), operands))
    }

    fn last_cycle(&self, operands: &Operands) -> u64 {
        self.timetable().last_cycle(operands.exponent_bits)
    }

    fn r_bits(&self) -> usize {
        self.width() + 2
    }

    fn word_bits(&self) -> Option<usize> {
        Some(UNIT_BITS)
    }

    fn method(&self) -> Method {
        RightToLeft::METHOD
    }

    /// The array, as its authors built it, never stops early.
    fn fixed_exponent_bits(&self) -> Option<usize> {
        Some(self.width())
    }

    fn link(&self) -> Option<Box<dyn Link>> {
        Some(Box::new(DualPort::new(*self)))
    }

    fn blocks(&self) -> Blocks {
        Blocks {
            table: DESCRIPTION.table,
            parts: vec![DESCRIPTION.name],
            additions: Vec::new(),
            // Arrays come in whole units.
            bits: self.width() - 1,
            word_bits: UNIT_BITS,
            stored_spare_bits: None,
            units: 1,
            clock: Standing::Measured,
            area: Standing::Measured,
        }
    }

    fn caption(&self) -> Caption {
        Caption {
            title: "Systolic RSA array (Groen et al.)",
            sizes: format!("K = {}, w = {} = 8 x {}", self.bits, self.width(), self.units()),
            trace_signals: DESCRIPTION.trace_signals,
        }
    }

    /// The paper's text has only a full exponent, which it takes as n bits. Any other H stands in
    /// for that n.
    fn formula(&self, Exponent { bits: exponent_bits, .. }: Exponent) -> Formula {
        let (n, h) = (self.width() as u64 - 1, exponent_bits as u64);
        let (text, cycles) = if exponent_bits == self.width() {
            ("2(n+2)(n+3), n = w - 1", 2 * (n + 2) * (n + 3))
        } else {
            ("2(H+2)(n+3), n = w - 1, adapted to H", 2 * (h + 2) * (n + 3))
        };
        Formula {
            text,
            cycles,
            caveat: Some("the formula is rougher than the paper's measurements"),
        }
    }

    fn published_id(&self, exponent_bits: usize) -> Option<String> {
        (exponent_bits == self.width()).then(|| format!("systolic.k{}.cycles", self.width() - 1))
    }

    fn twin_parameters(&self) -> Option<Vec<(&'static str, usize)>> {
        Some(Vec::new())
    }
}
