//! The phases, and their lengths for `fast` mode.

use cryptosim_kernel::{Exponentiator, Phase, Timetable, phase};

use crate::{Config, Variant};

pub(crate) static LOAD: Phase = phase::published("load", "move the multipliers into registers A");
pub(crate) static PREPARE: Phase = phase::published("prepare", "compute 2B and 2B+N");
pub(crate) static DRAIN: Phase = phase::inferred("drain", "empty the pipeline before the loop");
pub(crate) static LOOP: Phase = phase::published("loop", "K+3 iterations of M words");
pub(crate) static REDUCE: Phase = phase::published("reduce", "compare the result with N");
pub(crate) static WAIT: Phase = phase::inferred("wait", "closing time that the paper leaves open");
pub(crate) static OUTPUT: Phase = phase::published("output", "send the result, a word a clock");

impl Config {
    /// How long the controller spends in each phase.
    pub fn timetable(&self) -> Timetable {
        let (words, passes) = (self.words() as u64, 1 + u64::from(self.is_single));
        let before_output = match self.variant {
            Variant::Saggese => (&REDUCE, words),
            Variant::Cilardo => (&WAIT, self.wait_cycles() as u64),
        };
        Timetable {
            r_bits: self.method().r_bits,
            opening: Vec::new(),
            product: vec![
                (&LOAD, passes * words),
                (&PREPARE, words),
                (&DRAIN, passes * self.drain_cycles() as u64),
                (&LOOP, passes * self.iterations() as u64 * words),
            ],
            closing: vec![before_output, (&OUTPUT, words + 1)],
            latency: 2,
            reduces: self.variant == Variant::Saggese,
        }
    }
}
