//! The phases, their lengths for `fast` mode, and the paper's closed form.
//!
//! The paper measures three totals and describes only the loop. The other phases are our reading
//! of the difference.

use cryptosim_kernel::{Phase, Timetable};

use crate::Config;

pub(crate) static LOAD: Phase =
    Phase::inferred("load", "write N, then the first B, to a unit a clock");
pub(crate) static LOOP: Phase =
    Phase::published("loop", "the iterations of the squares and the products");
pub(crate) static TABLES: Phase =
    Phase::inferred("tables", "add up the multiples of B, and at first of N");
pub(crate) static UNLOAD: Phase =
    Phase::inferred("unload", "send both results down, and take the next B");
pub(crate) static DRAIN: Phase =
    Phase::inferred("drain", "the last result travels down and is stored");

impl Config {
    /// How long the controllers spend in each phase.
    pub fn timetable(&self) -> Timetable {
        let units = self.units() as u64;
        Timetable {
            r_bits: self.width() + 2,
            opening: vec![(&LOAD, 2 * units)],
            product: vec![(&LOOP, self.loop_slots() as u64), (&UNLOAD, 2)],
            closing: vec![(&DRAIN, 2 * units)],
            // The unload wave goes up the array and the top byte comes back, a unit a clock.
            latency: 2 * units - 1,
            reduces: false,
        }
    }

    /// The formula in the paper's text, and its value. No model uses it. The text has only a full
    /// exponent, which it takes as n bits; any other H stands in for that n.
    pub fn formula(&self, exponent_bits: usize) -> (&'static str, u64) {
        let (n, h) = (self.width() as u64 - 1, exponent_bits as u64);
        if exponent_bits == self.width() {
            ("2(n+2)(n+3), n = w - 1", 2 * (n + 2) * (n + 3))
        } else {
            ("2(H+2)(n+3), n = w - 1, adapted to H", 2 * (h + 2) * (n + 3))
        }
    }
}
