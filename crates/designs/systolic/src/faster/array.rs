//! The line of 8-bit units at radix 2^k, with two-cycle or single-cycle links.
//!
//! A unit computes its byte of S ← (S + qN)/2^k + aB, one clock after the unit below it. It looks qN
//! and aB up in tables, which it builds with the same two adders, an entry a clock. The box adds the
//! low k bits of the unit above: from its register if the links take two cycles, and straight from
//! its adder if they take one. S stays below 2^(k+2)·N, so the top unit holds it.

use cryptosim_kernel::{Bits, Probes};
use fearless_simd::i16x16;
use fearless_simd::prelude::*;

use super::probes::{REGISTERS, declare_registers, declare_tables};
use super::processor::{Arrays, Input, Processor};
use super::table::Table;
use super::units::{Command, Datapath, Links, Terms, Units};
use super::{Config, Sharing};
use crate::stripes::{LANES, Lanes, Row, above_last, below_first, in_order, place};
use crate::{BYTE, BYTE_SHIFT};

#[derive(Clone, Debug)]
pub(super) struct Array {
    config: Config,
    rows: Vec<Units>,
    /// −N⁻¹ mod 2^k.
    n_prime: u16,
    /// The edges until every unit just iterates, and until none builds N's table.
    restless: usize,
    building_n: usize,
}

impl Arrays for Array {
    const MAY_DIFFER: bool = false;

    /// Spare lanes above the top unit only ever hold sums of zero.
    fn new(config: Config) -> Self {
        let rows = vec![Units::default(); config.units().div_ceil(LANES)];
        Self { config, rows, n_prime: 0, restless: 0, building_n: 0 }
    }

    #[inline(always)]
    fn returned(&self, array: usize) -> u8 {
        self.rows[0].paths[array].result[0] as u8
    }

    fn load_n(&mut self, unit: usize, byte: u8) {
        self.load(unit, byte, |units| &mut units.n);
        let (byte, mask, rows) = (u16::from(byte), self.config.digit_mask(), self.rows.len());
        let (row, lane) = place(unit, rows);
        self.rows[row].n_with_box[lane] = byte;
        match unit.checked_sub(1).map(|below| place(below, rows)) {
            Some((row, lane)) => self.rows[row].n_with_box[lane] |= (byte & mask) << BYTE_SHIFT,
            // An odd number to the fourth is 1 mod 16.
            None => self.n_prime = byte.wrapping_pow(3).wrapping_neg() & mask,
        }
    }

    fn load_b(&mut self, unit: usize, byte: u8) {
        self.load(unit, byte, |units| &mut units.b);
    }

    #[inline(always)]
    fn clock<S: Simd>(&mut self, simd: S, inputs: [Input; 2]) {
        let (command, a) = (inputs[0].command, inputs.map(|input| input.a));
        // A command has left every lane after an edge for each, and one more.
        let left = |edges: usize, enters| match enters {
            true => LANES * self.rows.len() + 1,
            false => edges.saturating_sub(1),
        };
        (self.restless, self.building_n) = (
            left(self.restless, command != Command::Iterate),
            left(self.building_n, command == Command::BuildBoth),
        );
        // N's table is built once. A copy of the sweep without that needs fewer vector registers.
        match (self.restless, self.building_n) {
            (0, _) => self.clock_arrays::<S, true>(simd, command, a, false),
            (_, 0) => self.clock_arrays::<S, false>(simd, command, a, false),
            _ => self.clock_arrays::<S, false>(simd, command, a, true),
        }
    }

    fn declare(config: Config, probes: &mut Probes<Processor<Self>>) {
        let k = config.digit_bits;
        probes.number("tables.n_prime", k, |it| it.array.n_prime.into());
        declare_tables(probes, config, ("tables", k), |it, is_n, entry, width, value| {
            it.read(width, value, |units, lane| match is_n {
                true => units.n_entry(lane, entry),
                false => units.b.entry(lane, entry),
            })
        });
        for array in 0..config.arrays {
            declare_registers(probes, config, (array, k), move |it, register, width, value| {
                it.read(width, value, |units, lane| {
                    let Datapath { s, result, a, q, carry_n, carry_b, s_delayed } =
                        &units.paths[array];
                    let rows: [_; REGISTERS] =
                        [&units.command, s, result, a, q, carry_n, carry_b, s_delayed];
                    rows[register][lane]
                })
            });
        }
    }
}

impl Array {
    /// Sets `value` to a `word` of this `width` from each unit.
    fn read(&self, width: usize, value: &mut Bits, word: impl Fn(&Units, usize) -> u16) {
        let field = |(units, lane)| u64::from(word(units, lane)) % (1 << width);
        value.assign_fields(width, in_order(&self.rows).take(self.config.units()).map(field));
    }

    /// Makes `byte` entry 1 of `unit`, and the fraction of the unit above.
    fn load(&mut self, unit: usize, byte: u8, table: fn(&mut Units) -> &mut Table) {
        for (unit, shift) in [(unit, BYTE_SHIFT), (unit + 1, 0)] {
            let (row, lane) = place(unit, self.rows.len());
            let word = &mut table(&mut self.rows[row]).word[lane];
            *word = *word & !(BYTE << shift) | u16::from(byte) << shift;
        }
    }

    #[inline(always)]
    fn clock_arrays<S: Simd, const IS_QUIET: bool>(
        &mut self,
        simd: S,
        command: Command,
        a: [u16; 2],
        may_build_n: bool,
    ) {
        let command = below_first(simd, self.rows[self.rows.len() - 1].command, command as u16);
        // The first array goes last, as it writes the registers that both read.
        match self.config.sharing() {
            Sharing::Interleaved => {
                self.clock_array::<S, 0, true, IS_QUIET>(command, a[0], may_build_n)
            }
            Sharing::InTurn => {
                self.clock_array::<S, 0, false, IS_QUIET>(command, a[0], may_build_n)
            }
            Sharing::SideBySide => {
                self.clock_array::<S, 1, false, IS_QUIET>(command, a[1], may_build_n);
                self.clock_array::<S, 0, false, IS_QUIET>(command, a[0], may_build_n);
            }
        }
    }

    /// From the last row back, the row before still has its old values, and the one after both.
    #[inline(always)]
    fn clock_array<S: Simd, const ARRAY: usize, const IS_TWO_CYCLE: bool, const IS_QUIET: bool>(
        &mut self,
        command: Lanes<S>,
        a: u16,
        may_build_n: bool,
    ) {
        let (simd, config, rows) = (command.simd, self.config, &mut self.rows[..]);
        let (first, last) = (&rows[0].paths[ARRAY], &rows[rows.len() - 1]);
        let q = (own::<IS_TWO_CYCLE>(first)[0] * self.n_prime) & config.digit_mask();
        let path = &last.paths[ARRAY];
        let entering = Links {
            command,
            a: below_first(simd, path.a, a),
            q: below_first(simd, path.q, q),
            carry_n: below_first(simd, path.carry_n, 0),
            carry_b: below_first(simd, path.carry_b, 0),
        };
        let (digit_bits, last_b) = (config.digit_bits as u32, last.b.word);
        // With k at most 4, the low k bits of a unit's sum do not depend on the unit above it.
        let first_terms =
            rows[0].terms(entering, Lanes::load_array(simd, own::<IS_TWO_CYCLE>(first)));
        let first_s = match IS_TWO_CYCLE {
            true => first.s,
            false => *first_terms.sums::<IS_QUIET>(digit_bits, command, Lanes::splat(simd, 0)).s,
        };
        let mut sweep = Sweep::<S, ARRAY, IS_TWO_CYCLE, IS_QUIET> {
            digit_bits,
            may_build_n,
            s_above: above_last(simd, first_s),
            result_above: above_last(simd, first.result),
        };
        let mut lower = &mut *rows;
        while let [rest @ .., units] = lower
            && let [.., before] = rest
        {
            let below = before.links(simd, ARRAY);
            let terms = units
                .terms(below, Lanes::load_array(simd, own::<IS_TWO_CYCLE>(&units.paths[ARRAY])));
            sweep.clock(units, below, terms, [&before.b.word, &[0; LANES]]);
            lower = rest;
        }
        // Only unit 0's byte of the number one is not zero.
        let one = below_first(simd, [0; LANES], 1);
        sweep.clock(&mut rows[0], entering, first_terms, [&below_first(simd, last_b, 0), &one]);
    }
}

/// The S that a unit adds to.
#[inline(always)]
fn own<const IS_TWO_CYCLE: bool>(path: &Datapath) -> Row {
    if IS_TWO_CYCLE { path.s_delayed } else { path.s }
}

/// One array's edge, on its way down the rows.
struct Sweep<S: Simd, const ARRAY: usize, const IS_TWO_CYCLE: bool, const IS_QUIET: bool> {
    digit_bits: u32,
    may_build_n: bool,
    s_above: Lanes<S>,
    result_above: Lanes<S>,
}

impl<S: Simd, const ARRAY: usize, const IS_TWO_CYCLE: bool, const IS_QUIET: bool>
    Sweep<S, ARRAY, IS_TWO_CYCLE, IS_QUIET>
{
    /// The units below have `b_below` in their table of B, and `one` is these units' bytes of 1.
    #[inline(always)]
    fn clock(
        &mut self,
        units: &mut Units,
        below: Links<S>,
        terms: Terms<S>,
        [b_below, one]: [&Row; 2],
    ) {
        let (path, load) = (&units.paths[ARRAY], |row: Row| Lanes::load_array(below.a.simd, row));
        let (held, old_s, old_result) =
            (load(own::<IS_TWO_CYCLE>(path)), load(path.s), load(path.result));
        let mut sums = terms.sums::<IS_QUIET>(self.digit_bits, below.command, self.s_above);
        let mut result = self.result_above;
        if !IS_QUIET {
            if ARRAY == 0 {
                units.build(below, self.may_build_n, &mut sums);
                units.command = *below.command;
            }
            // An unload is in one or two rows at a time.
            let unloads = below.command.bitcast::<i16x16<S>>().simd_gt(Command::BuildBoth as i16);
            if unloads.any_true() {
                result = unloads.select(held, result);
                if ARRAY == 0 {
                    let takes_b = Command::UnloadTakingB.lanes(below.command);
                    let takes_one = Command::UnloadTakingOne.lanes(below.command);
                    let first = held & takes_b | load(*one) & takes_one;
                    units.b.take(takes_b | takes_one, first, load(*b_below));
                }
            }
        }
        let path = &mut units.paths[ARRAY];
        (path.s, path.carry_n, path.carry_b) = (*sums.s, *sums.carry_n, *sums.carry_b);
        (path.result, path.a, path.q) = (*result, *below.a, *below.q);
        if IS_TWO_CYCLE {
            path.s_delayed = *old_s;
        }
        (self.s_above, self.result_above) = (if IS_TWO_CYCLE { old_s } else { sums.s }, old_result);
    }
}
