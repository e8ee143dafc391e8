//! The phases, and their lengths for `fast` mode.

use cryptosim_kernel::{Exponentiator, Phase, Timetable, phase};

use crate::Config;

pub(crate) static SWITCH: Phase = phase::inferred("switch", "set the adders to propagate carries");
pub(crate) static CONVERT: Phase =
    phase::published("convert", "ripple S/2 + C and 4B + N through the slices");
pub(crate) static LOAD: Phase = phase::inferred("load", "copy S to A, then clear S, C and V");
pub(crate) static LOOP: Phase = phase::published("loop", "K+5 carry-save additions");

impl Config {
    /// How long the controller spends in each phase.
    pub(crate) fn timetable(&self) -> Timetable {
        let pass = self.pass_cycles() as u64;
        Timetable {
            r_bits: self.r_bits(),
            opening: Vec::new(),
            product: vec![(&SWITCH, 2), (&CONVERT, pass), (&LOAD, 2), (&LOOP, pass)],
            closing: vec![(&SWITCH, 2), (&CONVERT, pass)],
            // A product is in binary only after the conversion that opens the next.
            latency: 2 + pass,
            reduces: false,
        }
    }
}
