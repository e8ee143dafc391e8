//! The units one at a time, with every entry of their tables stored.
//!
//! With odd multiples alone, a unit finds the multiple d = o·2^t as entry o shifted up by t bits. The
//! bits that come in at the bottom are the top of the lower unit's byte, which that passes up a clock later.

use cryptosim_kernel::{Probes, negated_inverse};
use fearless_simd::Simd;

use super::probes::{REGISTERS, declare_registers, declare_tables};
use super::processor::{Arrays, Input, Processor};
use super::units::Command;
use super::{Config, Sharing};
use crate::{BYTE, BYTE_SHIFT, UNIT_BITS};

/// Places of the two tables, and of what a unit has for each.
const N: usize = 0;
const B: usize = 1;

#[derive(Clone, Copy, Default)]
struct Unit {
    command: Command,
    s: u16,
    s_delayed: u16,
    result: u16,
    a: u16,
    q: u16,
    /// Of the adder for qN, and of the one for aB.
    carries: [u16; 2],
    /// The bytes that it looked up, before their shifts.
    looked_up: [u16; 2],
}

/// One array.
#[derive(Clone)]
struct Line {
    config: Config,
    /// Its own k.
    digit_bits: usize,
    units: Vec<Unit>,
    /// Each entry with a word for each unit. N's words have k bits of the next byte, for the box.
    tables: [Vec<Vec<u16>>; 2],
    /// −N⁻¹ mod 2^k.
    n_prime: u16,
}

/// The squarer, and a multiplier of lower radix if there is one.
#[derive(Clone)]
pub(super) struct Lines(Vec<Line>);

impl Line {
    fn new(config: Config, digit_bits: usize) -> Self {
        let (units, table) = (config.units(), vec![vec![0; config.units()]; 1 << digit_bits]);
        let (units, tables) = (vec![Unit::default(); units], [table.clone(), table]);
        Self { config, digit_bits, units, tables, n_prime: 0 }
    }

    fn mask(&self) -> u16 {
        (1 << self.digit_bits) - 1
    }

    /// The S that `unit` adds to.
    fn held(&self, unit: usize) -> u16 {
        let Unit { s, s_delayed, .. } = self.units[unit];
        if self.config.sharing() == Sharing::Interleaved { s_delayed } else { s }
    }

    /// A `unit`'s word of `digit` times a `table`'s number, and the byte that it looked up for that.
    fn multiple(&self, table: usize, digit: u16, unit: usize, below: &Unit) -> (u32, u16) {
        let shift = if self.config.is_odd && digit > 0 { digit.trailing_zeros() } else { 0 };
        let word = self.tables[table][usize::from(digit >> shift)][unit];
        let incoming = below.looked_up[table] >> (BYTE_SHIFT - shift);
        (u32::from(word) << shift | u32::from(incoming), word & BYTE)
    }

    /// S ← (S + qN)/2^k + aB in one `unit`, whose box adds the low bits of `s_above`.
    fn iterate(&self, unit: usize, below: &Unit, s_above: u16, next: &mut Unit) {
        let (q_n, of_n) = self.multiple(N, below.q, unit, below);
        let (a_b, of_b) = self.multiple(B, below.a, unit, below);
        let rest = self.held(unit) + below.carries[N];
        let with_box = u32::from(rest) + q_n + (u32::from(s_above) << BYTE_SHIFT);
        let first = rest + (q_n as u16 & BYTE);
        let second =
            ((with_box >> self.digit_bits) as u16 & BYTE) + (a_b as u16 & BYTE) + below.carries[B];
        (next.s, next.carries) = (second & BYTE, [first >> BYTE_SHIFT, second >> BYTE_SHIFT]);
        next.looked_up = [of_n, of_b];
    }

    /// Makes a `unit`'s word of the entry that `below` names from the one before, and gives its carry.
    fn build(&mut self, table: usize, unit: usize, below: &Unit) -> u16 {
        let (entry, shift) = (usize::from(below.a), u32::from(self.config.is_odd));
        let width = UNIT_BITS + if table == N { self.digit_bits } else { 0 };
        let entries = &mut self.tables[table];
        let lower_byte = unit.checked_sub(1).map_or(0, |lower| entries[1][lower] & BYTE);
        let step = entries[1][unit] << shift | lower_byte >> (BYTE_SHIFT - shift);
        let (before, carry) = (entries[entry - (1 << shift)][unit], below.carries[table]);
        entries[entry][unit] =
            before.wrapping_add(step).wrapping_add(carry) & u16::MAX >> (16 - width);
        ((before & BYTE) + (step & BYTE) + carry) >> BYTE_SHIFT
    }

    /// From the top down, so that the unit below still has its old values. The next B comes from the
    /// `squarer`, which has not taken this edge yet; or from this line, if it is the squarer.
    fn clock(&mut self, Input { command, a }: Input, squarer: Option<&Self>) {
        let q = self.held(0).wrapping_mul(self.n_prime) & self.mask();
        let entering = Unit { command, a, q, ..Unit::default() };
        let is_two_cycle = self.config.sharing() == Sharing::Interleaved;
        let (mut s_above, mut result_above) = (0, 0);
        for unit in (0..self.units.len()).rev() {
            let (old, below) =
                (self.units[unit], unit.checked_sub(1).map_or(entering, |it| self.units[it]));
            let Unit { command, a, q, .. } = below;
            let mut next =
                Unit { command, a, q, s_delayed: old.s, result: result_above, ..Unit::default() };
            match command {
                Command::Idle => {}
                Command::Iterate => self.iterate(unit, &below, s_above, &mut next),
                Command::BuildB => next.carries[B] = self.build(B, unit, &below),
                Command::BuildBoth => next.carries = [N, B].map(|it| self.build(it, unit, &below)),
                Command::Unload => next.result = self.held(unit),
                Command::UnloadTakingB | Command::UnloadTakingOne => {
                    next.result = self.held(unit);
                    self.tables[B][1][unit] = match command {
                        Command::UnloadTakingB => squarer.unwrap_or(self).held(unit),
                        _ => (unit == 0).into(),
                    };
                }
            }
            self.units[unit] = next;
            (s_above, result_above) = (if is_two_cycle { old.s } else { next.s }, old.result);
        }
    }
}

impl Arrays for Lines {
    const MAY_DIFFER: bool = true;

    fn new(config: Config) -> Self {
        Self(config.table_digits().map(|bits| Line::new(config, bits)).collect())
    }

    fn returned(&self, array: usize) -> u8 {
        self.0[array].units[0].result as u8
    }

    fn load_n(&mut self, unit: usize, byte: u8) {
        for line in &mut self.0 {
            let (mask, words) = (line.mask(), &mut line.tables[N][1]);
            words[unit] = byte.into();
            match unit.checked_sub(1) {
                Some(below) => words[below] |= (u16::from(byte) & mask) << BYTE_SHIFT,
                None => line.n_prime = negated_inverse(byte.into()) as u16 & mask,
            }
        }
    }

    fn load_b(&mut self, unit: usize, byte: u8) {
        self.0.iter_mut().for_each(|line| line.tables[B][1][unit] = byte.into());
    }

    fn clock<S: Simd>(&mut self, _: S, [first, second]: [Input; 2]) {
        if let [squarer, multiplier] = &mut self.0[..] {
            multiplier.clock(second, Some(squarer));
        }
        self.0[0].clock(first, None);
    }

    fn declare(config: Config, probes: &mut Probes<Processor<Self>>) {
        for (array, k) in config.table_digits().enumerate() {
            let scope = ["tables", "second_tables"][array];
            probes
                .number(&format!("{scope}.n_prime"), k, move |it| it.array.0[array].n_prime.into());
            declare_tables(probes, config, (scope, k), move |it, is_n, entry, width, value| {
                let words = &it.0[array].tables[if is_n { N } else { B }][usize::from(entry)];
                value.assign_fields(width, words.iter().map(|&word| word.into()));
            });
            declare_registers(probes, config, (array, k), move |it, register, width, value| {
                let field = |&Unit { command, s, result, a, q, carries, s_delayed, .. }| {
                    let all: [_; REGISTERS] =
                        [command as u16, s, result, a, q, carries[N], carries[B], s_delayed];
                    all[register].into()
                };
                value.assign_fields(width, it.0[array].units.iter().map(field));
            });
        }
        for (table, name) in [(N, "n"), (B, "b")].into_iter().filter(|_| config.is_odd) {
            let shape = (config.units(), UNIT_BITS);
            probes.memory(&format!("array.looked_up_{name}"), shape, move |it, value| {
                let units = it.array.0[0].units.iter();
                value.assign_fields(UNIT_BITS, units.map(|unit| unit.looked_up[table].into()));
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use cryptosim_kernel::{Bits, Isa, Machine, Model, Operands};

    use super::*;
    use crate::faster::array::Array;

    #[test]
    fn the_vector_lanes_have_the_same_registers_on_every_cycle() {
        let [modulus, base, exponent, r_squared] =
            [0x5eed_f00d_c0de_1234_u64 + 1, 0x0123_4567_89ab_cdef, 0x2d, 0x3141_5926_5358_9793]
                .map(Bits::from);
        let operands = Operands { modulus, base, exponent, exponent_bits: 6, r_squared };
        for (digit_bits, window) in [(1, 2), (2, 1), (2, 3), (4, 1), (4, 2)] {
            let plain = crate::Config { bits: 63 };
            let config = Config {
                plain,
                digit_bits,
                window,
                arrays: 1,
                is_odd: false,
                lower_digit_bits: None,
            };
            let mut models = [
                Machine::boxed(Processor::<Lines>::start(config, &operands, Isa::detect())),
                Machine::boxed(Processor::<Array>::start(config, &operands, Isa::detect())),
            ];
            assert_eq!(models[0].signals(), models[1].signals());
            while !models[0].is_done() {
                models.iter_mut().for_each(|model| model.step());
                for (index, signal) in models[0].signals().iter().enumerate() {
                    let read = |model: &dyn Model| {
                        let mut value = Bits::default();
                        model.read(index, &mut value);
                        value
                    };
                    let cycle = models[0].cycles().total();
                    assert_eq!(
                        read(&*models[0]),
                        read(&*models[1]),
                        "{signal:?} {cycle} {config:?}"
                    );
                }
            }
        }
    }
}
