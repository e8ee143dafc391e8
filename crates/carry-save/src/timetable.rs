//! The phases, their lengths for `fast` mode, and the paper's closed form.

use cryptosim_kernel::{Phase, Timetable};

use crate::Config;

pub(crate) static SWITCH: Phase = Phase::inferred("switch", "set the adders to propagate carries");
pub(crate) static CONVERT: Phase =
    Phase::published("convert", "ripple S/2 + C and 4B + N through the slices");
pub(crate) static LOAD: Phase = Phase::inferred("load", "copy S to A, then clear S, C and V");
pub(crate) static LOOP: Phase = Phase::published("loop", "K+5 carry-save additions");

impl Config {
    /// How long the controller spends in each phase.
    pub fn timetable(&self) -> Timetable {
        let pass = self.pass_cycles() as u64;
        Timetable {
            r_bits: self.bits + 2,
            opening: Vec::new(),
            product: vec![(&SWITCH, 2), (&CONVERT, pass), (&LOAD, 2), (&LOOP, pass)],
            closing: vec![(&SWITCH, 2), (&CONVERT, pass)],
            // A product is in binary only after the conversion that opens the next.
            latency: 2 + pass,
            reduces: false,
        }
    }

    /// The paper's formula as printed, and its value. No model uses it.
    pub fn formula(&self, exponent_bits: usize) -> (&'static str, u64) {
        let (k, h) = (self.bits as u64, exponent_bits as u64);
        ("(2K+14)(H+2) + K + 7", (2 * k + 14) * (h + 2) + k + 7)
    }
}
