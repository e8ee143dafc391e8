//! The phases, their lengths for `fast` mode, and the papers' closed forms.

use cryptosim_kernel::{Phase, Timetable};

use crate::{Config, Variant};

pub(crate) static LOAD: Phase = Phase::published("load", "move the multipliers into registers A");
pub(crate) static PREPARE: Phase = Phase::published("prepare", "compute 2B and 2B+N");
pub(crate) static DRAIN: Phase = Phase::inferred("drain", "empty the pipeline before the loop");
pub(crate) static LOOP: Phase = Phase::published("loop", "K+3 iterations of M words");
pub(crate) static REDUCE: Phase = Phase::published("reduce", "compare the result with N");
pub(crate) static WAIT: Phase = Phase::inferred("wait", "closing time that the paper leaves open");
pub(crate) static OUTPUT: Phase = Phase::published("output", "send the result, a word a clock");

impl Config {
    /// How long the controller spends in each phase.
    pub fn timetable(&self) -> Timetable {
        let words = self.words() as u64;
        let before_output = match self.variant {
            Variant::Saggese => (&REDUCE, words),
            Variant::Cilardo => (&WAIT, self.wait_cycles() as u64),
        };
        Timetable {
            r_bits: self.bits + 2,
            opening: Vec::new(),
            product: vec![
                (&LOAD, words),
                (&PREPARE, words),
                (&DRAIN, self.drain_cycles() as u64),
                (&LOOP, self.iterations() as u64 * words),
            ],
            closing: vec![before_output, (&OUTPUT, words + 1)],
            latency: 2,
            reduces: self.variant == Variant::Saggese,
        }
    }

    /// The paper's formula as printed, and its value. No model uses it.
    pub fn formula(&self, exponent_bits: usize) -> (&'static str, u64) {
        let [k, h, s, m] =
            [self.bits, exponent_bits, self.word_bits, self.words()].map(|n| n as u64);
        match self.variant {
            Variant::Saggese => (
                "((2M+2) + (K+3)M)(H+2) + 2M + 1",
                ((2 * m + 2) + (k + 3) * m) * (h + 2) + 2 * m + 1,
            ),
            Variant::Cilardo => {
                ("(KM + 6M)(H+2) + 4M - floor(H/S)", (k * m + 6 * m) * (h + 2) + 4 * m - h / s)
            }
        }
    }
}
