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
    parameters: &[&VARIANT, &WORD_SIZE],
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

/// The processor with K = `bits`.
pub fn build(bits: usize, settings: Settings) -> Box<dyn Exponentiator> {
    Box::new(Config::new(bits, settings))
}

impl Config {
    /// The processor with K = `bits`.
    pub fn new(bits: usize, settings: Settings) -> Self {
        let variant = [Variant::Saggese, Variant::Cilardo][settings.get(&VARIANT)];
        Self { bits, word_bits: settings.get(&WORD_SIZE), variant }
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

    fn r_bits(&self) -> usize {
        self.bits + 2
    }

    fn word_bits(&self) -> Option<usize> {
        Some(self.word_bits)
    }

    fn method(&self) -> Method {
        RightToLeft::METHOD
    }

    fn blocks(&self) -> Blocks {
        Blocks {
            table: match self.variant {
                Variant::Saggese => SAGGESE_TIMING,
                Variant::Cilardo => CILARDO_TIMING,
            },
            parts: DESCRIPTION.parts.to_vec(),
            additions: Vec::new(),
            bits: self.bits,
            word_bits: self.word_bits,
            stored_spare_bits: Some(3),
            units: 1,
            clock: Standing::Measured,
            area: Standing::Measured,
        }
    }

    fn caption(&self) -> Caption {
        Caption {
            title: match self.variant {
                Variant::Saggese => "Word-serial RSA processor (Saggese et al.)",
                Variant::Cilardo => "Word-serial RSA processor (Cilardo et al.)",
            },
            sizes: format!("K = {}, S = {}, M = {}", self.bits, self.word_bits, self.words()),
            trace_signals: DESCRIPTION.trace_signals,
        }
    }

    fn formula(&self, Exponent { bits: exponent_bits, .. }: Exponent) -> Formula {
        let [k, h, s, m] =
            [self.bits, exponent_bits, self.word_bits, self.words()].map(|n| n as u64);
        match self.variant {
            Variant::Saggese => Formula {
                text: "((2M+2) + (K+3)M)(H+2) + 2M + 1",
                cycles: ((2 * m + 2) + (k + 3) * m) * (h + 2) + 2 * m + 1,
                caveat: None,
            },
            Variant::Cilardo => Formula {
                text: "(KM + 6M)(H+2) + 4M - floor(H/S)",
                cycles: (k * m + 6 * m) * (h + 2) + 4 * m - h / s,
                caveat: Some(
                    "the paper does not explain its last term, and the model leaves it out",
                ),
            },
        }
    }

    fn published_id(&self, exponent_bits: usize) -> Option<String> {
        (self.variant == Variant::Saggese && self.bits == 1024)
            .then(|| format!("serial.s{}.h{exponent_bits}", self.word_bits))
    }

    fn twin_parameters(&self) -> Option<Vec<(&'static str, usize)>> {
        Some(vec![("S", self.word_bits), ("CILARDO", (self.variant == Variant::Cilardo).into())])
    }
}
