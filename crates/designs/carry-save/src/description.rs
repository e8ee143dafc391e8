//! The processor as the rest of cryptosim knows it.

use cryptosim_kernel::{
    Blocks, Caption, Description, Exponent, Exponentiator, Formula, Isa, Jump, Machine, Method,
    Model, Operands, Operation, Parameter, RightToLeft, Settings, Standing,
};

use crate::processor::Processor;
use crate::{Config, redundant};

/// The carry-save bit slices.
pub static DESCRIPTION: Description = Description {
    name: "carry-save",
    summary: "Carry-save bit-slice RSA processor",
    noun: "carry-save processor",
    parameters: &[&REDUNDANT],
    conflict: |_| None,
    for_public_exponents: &[],
    operations: &[Operation::Exponentiation, Operation::Product],
    table: cryptosim_data::CILARDO_TIMING,
    parts: &["carry-save"],
    twin: Some("carry_save_rsa"),
    control_signals: &["control.*", "*_valid", "n"],
    exponent_signal: Some("control.e"),
    trace_signals: &["z.s", "z.c", "z.v", "four_b_plus_n", "p.s", "p.c", "p.v"],
    processor: None,
};

static REDUNDANT: Parameter = Parameter::switch(
    "redundant",
    "The carry-save processor keeps its numbers as pairs throughout, with two cascaded adders",
);

/// Its adders, multiplexers, multiples and registers A are all doubled.
const REDUNDANT_AREA_PERCENT: u32 = 200;

/// The processor with K = `bits`.
pub fn build(bits: usize, settings: Settings) -> Box<dyn Exponentiator> {
    Box::new(Config { bits, is_redundant: settings.has(&REDUNDANT) })
}

impl Exponentiator for Config {
    fn start(&self, operands: &Operands, isa: Isa) -> Box<dyn Model> {
        match self.is_redundant {
            true => Machine::boxed(redundant::Processor::start(*self, operands)),
            false => Machine::boxed(Processor::start(*self, operands, isa)),
        }
    }

    fn jump(&self, operands: Operands) -> Box<dyn Jump> {
        Box::new(RightToLeft::new(self.timetable(), operands))
    }

    fn last_cycle(&self, operands: &Operands) -> u64 {
        self.timetable().last_cycle(operands.exponent_bits)
    }

    fn method(&self) -> Method {
        let multiplicand_shift = if self.is_redundant { 1 } else { 2 };
        Method { multiplicand_shift, ..RightToLeft::method(self.bits + 2, None) }
    }

    /// The paper's halved time implies the same clock for two adders as for one.
    fn blocks(&self) -> Blocks {
        let standing = |percent| {
            if self.is_redundant { Standing::Scaled(percent) } else { Standing::Measured }
        };
        let (clock, area) = (standing(100), standing(REDUNDANT_AREA_PERCENT));
        Blocks { clock, area, ..Blocks::plain(&DESCRIPTION, self.bits, 1) }
    }

    fn caption(&self) -> Caption {
        let (form, trace_signals) = match self.is_redundant {
            true => (", redundant throughout", &["z.s", "z.c", "p.s", "p.c"][..]),
            false => ("", DESCRIPTION.trace_signals),
        };
        Caption {
            title: "Carry-save bit-slice RSA processor (Cilardo et al.)",
            sizes: format!("K = {}, {} slices{form}", self.bits, self.slices()),
            trace_signals,
        }
    }

    fn formula(&self, Exponent { bits: exponent_bits, .. }: Exponent) -> Formula {
        let (k, h) = (self.bits as u64, exponent_bits as u64);
        let (text, product) = match self.is_redundant {
            true => ("(K+5)(H+2) + K + 7", k + 5),
            false => ("(2K+14)(H+2) + K + 7", 2 * k + 14),
        };
        Formula { text, cycles: product * (h + 2) + k + 7, caveat: None }
    }

    fn twin_parameters(&self) -> Option<Vec<(&'static str, usize)>> {
        (!self.is_redundant).then(Vec::new)
    }
}
