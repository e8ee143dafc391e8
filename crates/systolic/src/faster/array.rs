//! The line of 8-bit units at radix 2^k, with two-cycle or single-cycle links.
//!
//! A unit computes its byte of S ← (S + qN)/2^k + aB, one clock after the unit below it. It looks qN
//! and aB up in tables, which it builds with the same two adders, an entry a clock. The box adds the
//! low k bits of the unit above: from its register if the links take two cycles, and straight from
//! its adder if they take one. S stays below 2^(k+2)·N, so the top unit holds it.

use super::{Config, Sharing};
use crate::UNIT_BITS;

const BYTE: u16 = 0xff;

/// What a unit does on an edge, and then passes up. The values are the codes in waveforms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Command {
    #[default]
    Idle = 0,
    Iterate = 1,
    /// The first datapath's `a` names the entry.
    BuildB = 2,
    BuildBoth = 3,
    Unload = 4,
    UnloadTakingB = 5,
    UnloadTakingOne = 6,
}

/// A unit's registers in one array.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Datapath {
    pub(super) s: u16,
    pub(super) s_delayed: u16,
    pub(super) result: u16,
    pub(super) a: u16,
    pub(super) q: u16,
    pub(super) carry_n: u16,
    pub(super) carry_b: u16,
}

/// Two arrays have the same commands and tables, so their units are kept together.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Unit {
    pub(super) command: Command,
    /// Its byte of each multiple of N, with k bits of the next for the box.
    pub(super) n_table: [u16; 16],
    pub(super) b_table: [u16; 16],
    pub(super) paths: [Datapath; 2],
}

#[derive(Clone, Debug)]
pub(super) struct Array {
    config: Config,
    pub(super) units: Vec<Unit>,
    /// −N⁻¹ mod 2^k.
    pub(super) n_prime: u16,
}

impl Array {
    pub(super) fn new(config: Config) -> Self {
        Self { config, units: vec![Unit::default(); config.plain.units() + 1], n_prime: 0 }
    }

    fn digit_mask(&self) -> u16 {
        (1 << self.config.digit_bits) - 1
    }

    pub(super) fn load_n(&mut self, unit: usize, byte: u8) {
        let (byte, mask) = (u16::from(byte), self.digit_mask());
        self.units[unit].n_table[1] = byte;
        match unit.checked_sub(1) {
            Some(below) => self.units[below].n_table[1] |= (byte & mask) << UNIT_BITS,
            // An odd number to the fourth is 1 mod 16.
            None => self.n_prime = byte.wrapping_pow(3).wrapping_neg() & mask,
        }
    }

    /// One edge of every unit, with `command` and each array's `a` entering unit 0.
    pub(super) fn clock(&mut self, command: Command, a: [u16; 2]) {
        let (k, mask) = (self.config.digit_bits, self.digit_mask());
        let is_two_cycle = self.config.sharing() == Sharing::Interleaved;
        let own = |path: &Datapath| if is_two_cycle { path.s_delayed } else { path.s };
        let entering = [0, 1].map(|array| {
            let q = (own(&self.units[0].paths[array]) * self.n_prime) & mask;
            Datapath { a: a[array], q, ..Datapath::default() }
        });
        // From the top down, the unit below still has its old values, and the one above both.
        let (mut s_above, mut result_above) = ([0; 2], [0; 2]);
        for index in (0..self.units.len()).rev() {
            let (lower, upper) = self.units.split_at_mut(index);
            let (command, inputs) =
                lower.last().map_or((command, &entering), |it| (it.command, &it.paths));
            let unit = &mut upper[0];
            for (array, below) in inputs.iter().enumerate().take(self.config.arrays) {
                let old = unit.paths[array];
                let mut new = Datapath {
                    s_delayed: old.s,
                    result: result_above[array],
                    a: below.a,
                    q: below.q,
                    ..Datapath::default()
                };
                match command {
                    Command::Idle => {}
                    Command::Iterate => {
                        let q_n = unit.n_table[usize::from(below.q)];
                        let first = own(&old) + (q_n & BYTE) + below.carry_n;
                        let with_box =
                            first + (q_n & !BYTE) + ((s_above[array] & mask) << UNIT_BITS);
                        let second = (with_box >> k & BYTE)
                            + unit.b_table[usize::from(below.a)]
                            + below.carry_b;
                        (new.s, new.carry_n, new.carry_b) =
                            (second & BYTE, first >> UNIT_BITS, second >> UNIT_BITS);
                    }
                    Command::BuildB | Command::BuildBoth if array == 0 => {
                        let entry = usize::from(below.a);
                        new.carry_b = add_entry(&mut unit.b_table, entry, below.carry_b, BYTE);
                        if command == Command::BuildBoth {
                            new.carry_n = add_entry(
                                &mut unit.n_table,
                                entry,
                                below.carry_n,
                                mask << UNIT_BITS | BYTE,
                            );
                        }
                    }
                    Command::BuildB | Command::BuildBoth => {}
                    Command::UnloadTakingB if array == 0 => {
                        (new.result, unit.b_table[1]) = (own(&old), own(&old))
                    }
                    Command::UnloadTakingOne => {
                        (new.result, unit.b_table[1]) = (own(&old), (index == 0).into())
                    }
                    Command::Unload | Command::UnloadTakingB => new.result = own(&old),
                }
                (s_above[array], result_above[array]) =
                    (if is_two_cycle { old.s } else { new.s }, old.result);
                unit.paths[array] = new;
            }
            unit.command = command;
        }
    }
}

/// Makes `entry` from the one before it, and gives the carry out of the unit's byte.
fn add_entry(table: &mut [u16; 16], entry: usize, carry: u16, mask: u16) -> u16 {
    let (left, right) = (table[entry - 1], table[1]);
    table[entry] = (left + right + carry) & mask;
    ((left & BYTE) + (right & BYTE) + carry) >> UNIT_BITS
}
