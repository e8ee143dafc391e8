//! The processor as the rest of cryptosim knows it.

use cryptosim_data::{CILARDO_TIMING, SAGGESE_TIMING};
use cryptosim_kernel::{
    Blocks, Caption, Description, Exponent, Exponentiator, Formula, Isa, Jump, Keyword, Method,
    Model, Operands, Operation, Parameter, RightToLeft, Settings, Standing, Values,
};

use crate::{Config, Variant};

/// The word-serial processor.
pub static DESCRIPTION: Description = Description {
    name: "serial",
    summary: "Word-serial RSA processor",
    noun: "word-serial processor",
    parameters: &[&VARIANT, &WORD_SIZE, &UNITS, &ALWAYS_MULTIPLY],
    conflict: |_| None,
    for_public_exponents: &[],
    operations: &[Operation::Exponentiation, Operation::Product],
    table: SAGGESE_TIMING,
    parts: &["serial"],
    twin: Some("serial_rsa"),
    control_signals: &["control.*", "*_valid", "*_op", "memory.n"],
    exponent_signal: Some("control.e"),
    trace_signals: &[
        "z.left", "z.right", "z.sum", "z.carry", "p.left", "p.right", "p.sum", "p.carry",
    ],
    processor: None,
};

/// Its words are in the order of [`Variant`].
pub static VARIANT: Parameter = Parameter {
    name: "variant",
    placeholder: "VARIANT",
    help: "Whose controller and clock table the word-serial processor uses",
    values: Values::Words(&[
        Keyword { name: "saggese", aliases: &[], help: "With a final subtraction" },
        Keyword { name: "cilardo", aliases: &[], help: "Without one" },
    ]),
    default: Variant::Saggese as usize,
    swept: &[Variant::Saggese as usize],
    is_extension: false,
    is_tolerated: true,
};

/// The bits that each unit adds in a clock.
pub static WORD_SIZE: Parameter = Parameter {
    name: "s",
    placeholder: "S",
    help: "Word size S of the word-serial processor",
    values: Values::Range { least: 4, most: 1024, subject: "a word size of {} bits is" },
    default: 64,
    swept: &[32, 64, 128, 256],
    is_extension: false,
    is_tolerated: true,
};

/// Squaring is a multiplication, so the Z unit can be left out.
static UNITS: Parameter = Parameter {
    name: "units",
    placeholder: "N",
    help: "Word-serial units: 2 square and multiply side by side, and 1 takes them in turn",
    values: Values::Few(&[1, 2]),
    default: 2,
    swept: &[2],
    is_extension: true,
    is_tolerated: false,
};

static ALWAYS_MULTIPLY: Parameter = Parameter::switch(
    "always_multiply",
    "The word-serial P unit multiplies on zero bits too, so that they do not show as pauses",
);

/// The paper says only that one unit takes more than half the area of two. This is midway to the whole.
const SINGLE_AREA_PERCENT: u32 = 75;

/// A ninth memory beside the eight of K bits, as if the area were all memories.
const SPARE_AREA_PERCENT: u32 = 13;

/// The processor with K = `bits`.
pub fn build(bits: usize, settings: Settings) -> Box<dyn Exponentiator> {
    Box::new(Config::new(bits, settings))
}

impl Config {
    /// The processor with K = `bits`.
    pub fn new(bits: usize, settings: Settings) -> Self {
        let variant = [Variant::Saggese, Variant::Cilardo][settings.get(&VARIANT)];
        Self {
            bits,
            word_bits: settings.get(&WORD_SIZE),
            variant,
            is_single: settings.get(&UNITS) == 1,
            always_multiplies: settings.has(&ALWAYS_MULTIPLY),
        }
    }

    /// Whether it is a processor that a paper built.
    fn is_plain(&self) -> bool {
        !self.is_single && !self.always_multiplies
    }
}

impl Exponentiator for Config {
    fn start(&self, operands: &Operands, _: Isa) -> Box<dyn Model> {
        self.model(operands)
    }

    fn jump(&self, operands: Operands) -> Box<dyn Jump> {
        Box::new(RightToLeft::new(self.timetable(), operands))
    }

    fn last_cycle(&self, operands: &Operands) -> u64 {
        self.timetable().last_cycle(operands.exponent_bits)
    }

    fn method(&self) -> Method {
        RightToLeft::method(self.bits + 2, Some(self.word_bits))
    }

    fn blocks(&self) -> Blocks {
        let standing =
            |percent| if self.is_plain() { Standing::Measured } else { Standing::Scaled(percent) };
        let units = if self.is_single { SINGLE_AREA_PERCENT } else { 100 };
        Blocks {
            table: match self.variant {
                Variant::Saggese => SAGGESE_TIMING,
                Variant::Cilardo => CILARDO_TIMING,
            },
            stored_spare_bits: Some(3),
            clock: standing(100),
            area: standing(units + SPARE_AREA_PERCENT * u32::from(self.always_multiplies)),
            ..Blocks::plain(&DESCRIPTION, self.bits, self.word_bits)
        }
    }

    fn caption(&self) -> Caption {
        let single = if self.is_single { ", a P unit alone" } else { "" };
        let always = if self.always_multiplies { ", always multiplying" } else { "" };
        Caption {
            title: match self.variant {
                Variant::Saggese => "Word-serial RSA processor (Saggese et al.)",
                Variant::Cilardo => "Word-serial RSA processor (Cilardo et al.)",
            },
            sizes: format!(
                "K = {}, S = {}, M = {}{single}{always}",
                self.bits,
                self.word_bits,
                self.words()
            ),
            trace_signals: match self.is_single {
                true => &["p.left", "p.right", "p.sum", "p.carry"],
                false => DESCRIPTION.trace_signals,
            },
        }
    }

    fn formula(&self, Exponent { bits: exponent_bits, .. }: Exponent) -> Formula {
        let [k, h, s, m] =
            [self.bits, exponent_bits, self.word_bits, self.words()].map(|n| n as u64);
        let (text, cycles) = match (self.variant, self.is_single) {
            (Variant::Saggese, false) => (
                "((2M+2) + (K+3)M)(H+2) + 2M + 1",
                ((2 * m + 2) + (k + 3) * m) * (h + 2) + 2 * m + 1,
            ),
            (Variant::Saggese, true) => (
                "((3M+4) + 2(K+3)M)(H+2) + 2M + 1",
                ((3 * m + 4) + 2 * (k + 3) * m) * (h + 2) + 2 * m + 1,
            ),
            (Variant::Cilardo, false) => {
                ("(KM + 6M)(H+2) + 4M - floor(H/S)", (k * m + 6 * m) * (h + 2) + 4 * m - h / s)
            }
            (Variant::Cilardo, true) => {
                ("(2KM + 11M)(H+2) + 4M", (2 * k * m + 11 * m) * (h + 2) + 4 * m)
            }
        };
        let caveat = (self.variant == Variant::Cilardo && !self.is_single)
            .then_some("the paper does not explain its last term, and the model leaves it out");
        Formula { text, cycles, caveat }
    }

    fn published_id(&self, exponent_bits: usize) -> Option<String> {
        (self.variant == Variant::Saggese && !self.is_single && self.bits == 1024)
            .then(|| format!("serial.s{}.h{exponent_bits}", self.word_bits))
    }

    fn twin_parameters(&self) -> Option<Vec<(&'static str, usize)>> {
        let is_cilardo = self.variant == Variant::Cilardo;
        self.is_plain().then(|| vec![("S", self.word_bits), ("CILARDO", is_cilardo.into())])
    }
}
