//! The processor as the rest of cryptosim knows it.

use cryptosim_kernel::{
    Blocks, Caption, Description, Exponent, Exponentiator, Formula, Isa, Jump, Machine, Method,
    Model, Operands, Operation, RightToLeft, Settings, Standing,
};

use crate::Config;
use crate::processor::Processor;

/// The carry-save bit slices.
pub static DESCRIPTION: Description = Description {
    name: "carry-save",
    summary: "Carry-save bit-slice RSA processor",
    noun: "carry-save processor",
    parameters: &[],
    operations: &[Operation::Exponentiation, Operation::Product],
    table: cryptosim_data::CILARDO_TIMING,
    parts: &["carry-save"],
    twin: Some("carry_save_rsa"),
    control_signals: &["control.*", "*_valid", "n"],
    exponent_signal: Some("control.e"),
    trace_signals: &["z.s", "z.c", "z.v", "four_b_plus_n", "p.s", "p.c", "p.v"],
    processor: None,
};

/// The processor with K = `bits`.
pub fn build(bits: usize, _: Settings) -> Box<dyn Exponentiator> {
    Box::new(Config { bits })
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
        self.bits + 2
    }

    fn word_bits(&self) -> Option<usize> {
        None
    }

    fn method(&self) -> Method {
        Method { multiplicand_shift: 2, ..RightToLeft::METHOD }
    }

    fn blocks(&self) -> Blocks {
        Blocks {
            table: DESCRIPTION.table,
            parts: DESCRIPTION.parts.to_vec(),
            additions: Vec::new(),
            bits: self.bits,
            word_bits: 1,
            stored_spare_bits: None,
            units: 1,
            clock: Standing::Measured,
            area: Standing::Measured,
        }
    }

    fn caption(&self) -> Caption {
        Caption {
            title: "Carry-save bit-slice RSA processor (Cilardo et al.)",
            sizes: format!("K = {}, {} slices", self.bits, self.slices()),
            trace_signals: DESCRIPTION.trace_signals,
        }
    }

    fn formula(&self, Exponent { bits: exponent_bits, .. }: Exponent) -> Formula {
        let (k, h) = (self.bits as u64, exponent_bits as u64);
        let cycles = (2 * k + 14) * (h + 2) + k + 7;
        Formula { text: "(2K+14)(H+2) + K + 7", cycles, caveat: None }
    }

    fn twin_parameters(&self) -> Option<Vec<(&'static str, usize)>> {
        Some(Vec::new())
    }
}
