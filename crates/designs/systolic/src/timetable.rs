//! The phases, and their lengths for `fast` mode.
//!
//! The paper measures three totals and describes only the loop. The other phases are our reading
//! of the difference.

use cryptosim_kernel::{Exponentiator, Phase, Timetable, phase};

use crate::Config;

pub(crate) static LOAD: Phase =
    phase::inferred("load", "write N, then the first B, to a unit a clock");
pub(crate) static LOOP: Phase =
    phase::published("loop", "the iterations of the squares and the products");
pub(crate) static TABLES: Phase =
    phase::inferred("tables", "add up the multiples of B, and at first of N");
pub(crate) static UNLOAD: Phase =
    phase::inferred("unload", "send both results down, and take the next B");
pub(crate) static DRAIN: Phase =
    phase::inferred("drain", "the last result travels down and is stored");

impl Config {
    /// How long the controllers spend in each phase.
    pub(crate) fn timetable(&self) -> Timetable {
        let units = self.units() as u64;
        Timetable {
            r_bits: self.method().r_bits,
            opening: vec![(&LOAD, 2 * units)],
            product: vec![(&LOOP, self.loop_slots() as u64), (&UNLOAD, 2)],
            closing: vec![(&DRAIN, 2 * units)],
            // The unload wave goes up the array and the top byte comes back, a unit a clock.
            latency: 2 * units - 1,
            reduces: false,
        }
    }
}
