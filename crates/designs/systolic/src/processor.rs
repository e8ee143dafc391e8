//! The array, its memories and its controllers wired together, and one rising edge.

use cryptosim_kernel::{
    Bits, Circuit, Isa, Operands, Phase, Position, Probes, RightToLeft, UnitValue,
};
use fearless_simd::{Simd, dispatch};

use crate::array::{Array, TAKES_B, TAKES_ONE, UNLOAD};
use crate::control::{ExpControl, MultControl, State};
use crate::memory::Memory;
use crate::{Config, UNIT_BITS};

#[derive(Clone, Debug)]
pub(crate) struct Processor {
    pub(crate) config: Config,
    pub(crate) mult_control: MultControl,
    pub(crate) exp_control: ExpControl,
    pub(crate) n: Memory,
    pub(crate) r_squared: Memory,
    pub(crate) z: Memory,
    pub(crate) p: Memory,
    pub(crate) e: Memory,
    pub(crate) array: Array,
    /// Memories Z and P hold a finished product.
    pub(crate) product_valid: bool,
    pub(crate) result_word: u8,
    pub(crate) result_valid: bool,
    /// The host's side of the result port.
    received: Memory,
    isa: Isa,
}

impl Processor {
    /// The host has written N, R² mod N and E to their memories, and X to memory Z.
    pub(crate) fn start(config: Config, operands: &Operands, isa: Isa) -> Self {
        let units = config.units();
        Self {
            config,
            mult_control: MultControl::START,
            exp_control: ExpControl::start(operands),
            n: Memory::new(&operands.modulus, units),
            r_squared: Memory::new(&operands.r_squared, units),
            z: Memory::new(&operands.base, units),
            p: Memory::new(&Bits::default(), units),
            e: Memory::new(
                &operands.exponent,
                units.max(operands.exponent_bits.div_ceil(UNIT_BITS)),
            ),
            array: Array::new(units),
            product_valid: false,
            result_word: 0,
            result_valid: false,
            received: Memory(Vec::new()),
            isa,
        }
    }

    /// The multiplier's bit for `slot` of the loop. The first product multiplies R² by one for P.
    #[inline(always)]
    fn multiplier_bit(&self, slot: usize) -> bool {
        match slot % 2 {
            0 => self.z.bit(slot / 2),
            _ if self.exp_control.counter.is_entering() => slot == 1,
            _ => self.p.bit(slot / 2),
        }
    }

    /// Bytes of Z and P come back in turn. Each arrives before the next product reads it: the
    /// array returns a byte of each every two clocks, and uses one every sixteen.
    #[inline(always)]
    fn store_returned_byte(&mut self) {
        let MultControl { state, returning, .. } = self.mult_control;
        let (byte, is_p) = (self.array.returned(), returning > 0 && returning % 2 == 0);
        if returning % 2 == 1 {
            self.z.0[returning / 2] = byte;
        } else if is_p && self.exp_control.keeps_p {
            self.p.0[returning / 2 - 1] = byte;
        }
        self.product_valid = returning == 2 * self.config.units();
        self.result_valid = is_p && state == State::Drain;
        if self.result_valid {
            self.result_word = byte;
            self.received.0.push(byte);
        }
    }

    #[inline(always)]
    fn edge<S: Simd>(&mut self, simd: S) {
        let MultControl { state, slot, .. } = self.mult_control;
        let is_leaving = self.exp_control.counter.is_leaving();
        let a = state == State::Iterate && self.multiplier_bit(slot);
        let command = match (state, slot) {
            (State::Unload, 0) if self.exp_control.next_is_leaving() => UNLOAD | TAKES_ONE,
            (State::Unload, 0) => UNLOAD | TAKES_B,
            (State::Unload, _) => UNLOAD,
            _ => 0,
        };
        self.store_returned_byte();
        self.array.clock::<S, true>(simd, a, command);
        match (state, slot) {
            (State::LoadN, unit) => self.array.load_n(unit, self.n.0[unit]),
            (State::LoadB, unit) => self.array.load_b(unit, self.r_squared.0[unit]),
            (State::Unload, 1) => self.exp_control.end_product(|index| self.e.bit(index)),
            _ => {}
        }
        self.mult_control.clock(&self.config, is_leaving);
    }

    /// By this slot of the loop the last unload has left the array, results and commands alike.
    #[inline(always)]
    fn quiet_slot(&self) -> usize {
        2 * self.config.units() + 2
    }

    /// Up to `limit` edges of the loop, short of the one that ends it.
    #[inline(always)]
    fn run_loop<S: Simd>(&mut self, simd: S, limit: usize) -> usize {
        let first = self.mult_control.slot;
        let quiet = self.quiet_slot();
        if first < quiet {
            while self.mult_control.slot < quiet.min(first + limit) {
                let MultControl { slot, returning, .. } = self.mult_control;
                let a = self.multiplier_bit(slot);
                self.store_returned_byte();
                self.array.clock::<S, true>(simd, a, 0);
                self.mult_control.returning = MultControl::count_returned(returning, &self.config);
                self.mult_control.slot += 1;
                if self.product_valid {
                    break;
                }
            }
        } else {
            for slot in first..first + limit {
                self.array.clock::<S, false>(simd, self.multiplier_bit(slot), 0);
            }
            self.mult_control.slot += limit;
        }
        self.mult_control.slot - first
    }
}

impl Circuit for Processor {
    fn step(&mut self) {
        dispatch!(self.isa.0, simd => self.edge(simd));
    }

    #[inline(always)]
    fn steady_step(&mut self) -> bool {
        let MultControl { state, slot, .. } = self.mult_control;
        let is_steady = state == State::Iterate
            && (self.quiet_slot()..self.config.loop_slots() - 1).contains(&slot);
        if is_steady {
            let (a, array) = (self.multiplier_bit(slot), &mut self.array);
            self.mult_control.slot += 1;
            dispatch!(self.isa.0, simd => array.clock::<_, false>(simd, a, 0));
        }
        is_steady
    }

    fn run(&mut self, limit: u64) -> u64 {
        let edges = (self.mult_control.counting_edges(&self.config) as u64).min(limit) as usize;
        if self.mult_control.state != State::Iterate || edges <= 1 {
            self.step();
            return 1;
        }
        dispatch!(self.isa.0, simd => self.run_loop(simd, edges)) as u64
    }

    fn fork(&self, flipped: &[usize]) -> Option<Self> {
        let mut copy = self.clone();
        flipped.iter().for_each(|&place| copy.e.flip(place));
        Some(copy)
    }

    fn phase(&self) -> Option<&'static Phase> {
        self.mult_control.state.phase()
    }

    fn position(&self) -> Option<Position> {
        self.mult_control.position(self.exp_control.counter.product)
    }

    fn probes(&self) -> Probes<Self> {
        crate::probes::declare(self)
    }

    fn product_valid(&self) -> bool {
        self.product_valid
    }

    fn product(&self) -> Vec<UnitValue> {
        RightToLeft::values(self.z.value(), self.p.value())
    }

    fn result(&self) -> Bits {
        self.received.value()
    }
}
