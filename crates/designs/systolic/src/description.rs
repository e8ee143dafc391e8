//! The array as the rest of cryptosim knows it: the plain one, or one of the faster ones.

use cryptosim_kernel::{
    Blocks, Caption, Conflict, Description, Exponent, Exponentiator, Formula, Isa, Jump, Link,
    Machine, Method, Model, Operands, Operation, Parameter, RightToLeft, Settings, Values,
};

use crate::link::DualPort;
use crate::processor::Processor;
use crate::{Config, UNIT_BITS, faster};

/// The systolic array.
pub static DESCRIPTION: Description = Description {
    name: "systolic",
    summary: "Systolic RSA array",
    noun: "systolic array",
    parameters: &[&RADIX, &WINDOW, &ARRAYS, &ODD_MULTIPLES, &MULTIPLIER_RADIX],
    conflict,
    for_public_exponents: &[],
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

/// Above half a unit, unregistered bits would ripple through the whole array.
pub const HIGHEST_SINGLE_CYCLE_RADIX: usize = 16;

/// A digit is at most a unit wide.
pub static RADIX: Parameter = Parameter {
    name: "radix",
    placeholder: "RADIX",
    help: "The systolic array's radix",
    values: Values::Few(&[2, 4, 16, 64, 256]),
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

static ODD_MULTIPLES: Parameter = Parameter::switch(
    "odd_multiples",
    "The systolic array stores only the odd multiples at radix 64 or 256, and shifts them",
);

static MULTIPLIER_RADIX: Parameter = Parameter {
    name: "multiplier_radix",
    placeholder: "RADIX",
    help: "A lower radix for the second systolic array, which multiplies; 0 for the first one's",
    values: Values::Few(&[0, 2, 4]),
    default: 0,
    swept: &[0],
    is_extension: true,
    is_tolerated: false,
};

fn conflict(settings: Settings) -> Option<Conflict> {
    let [radix, arrays, lower] = [&RADIX, &ARRAYS, &MULTIPLIER_RADIX].map(|it| settings.get(it));
    let is_high = radix > HIGHEST_SINGLE_CYCLE_RADIX;
    let (parameter, reason) = if is_high && arrays == 2 {
        (
            &ARRAYS,
            "two arrays need single-cycle units, which go up to radix 16; lower ‹radix› or use ‹arrays› 1",
        )
    } else if settings.has(&ODD_MULTIPLES) && !is_high {
        (&ODD_MULTIPLES, "‹odd_multiples› is for ‹radix› 64 and 256; choose one, or leave it out")
    } else if lower > 0 && (arrays == 1 || lower >= radix) {
        (
            &MULTIPLIER_RADIX,
            "‹multiplier_radix› is for the second of two arrays; give ‹arrays› 2 and a higher ‹radix›",
        )
    } else {
        return None;
    };
    Some(Conflict { parameter, reason })
}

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
        is_odd: settings.has(&ODD_MULTIPLES),
        lower_digit_bits: settings.get(&MULTIPLIER_RADIX).checked_ilog2().map(|bits| bits as usize),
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

    /// The array, as its authors built it, never stops early.
    fn method(&self) -> Method {
        let binary = RightToLeft::method(self.width() + 2, Some(UNIT_BITS));
        Method { fixed_exponent_bits: Some(self.width()), ..binary }
    }

    fn link(&self) -> Option<Box<dyn Link>> {
        Some(Box::new(DualPort::new(*self)))
    }

    fn blocks(&self) -> Blocks {
        // Arrays come in whole units.
        Blocks::plain(&DESCRIPTION, self.width() - 1, UNIT_BITS)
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
