//! The phases, and their lengths for `fast` mode.

use cryptosim_kernel::{Exponentiator, Phase, Timetable, phase};

use crate::Config;

pub(crate) static SWITCH: Phase = phase::inferred("switch", "set the adders to propagate carries");
pub(crate) static CONVERT: Phase =
    phase::published("convert", "ripple S/2 + C and 4B + N through the slices");
pub(crate) static LOAD: Phase = phase::inferred("load", "copy S to A, then clear S, C and V");
pub(crate) static LOOP: Phase = phase::published("loop", "K+5 carry-save additions");
pub(crate) static LOAD_PAIRS: Phase =
    phase::inferred("load", "copy the pairs to A and 2B, then make 2B + N");
pub(crate) static CASCADE: Phase = phase::published("loop", "K+3 passes through two adders");

impl Config {
    /// How long the controller spends in each phase.
    pub(crate) fn timetable(&self) -> Timetable {
        let pass = self.pass_cycles() as u64;
        let conversion = [(&SWITCH, 2), (&CONVERT, pass)];
        let (product, latency) = match self.is_redundant {
            true => (vec![(&LOAD_PAIRS, 2), (&CASCADE, self.loop_cycles() as u64)], 0),
            // A product is in binary only after the conversion that opens the next.
            false => ([conversion, [(&LOAD, 2), (&LOOP, pass)]].concat(), 2 + pass),
        };
        Timetable {
            r_bits: self.method().r_bits,
            opening: Vec::new(),
            product,
            closing: conversion.into(),
            latency,
            reduces: false,
        }
    }
}
