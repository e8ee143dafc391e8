//! The two controllers. Mult-Control's state is what enters unit 0 in this cycle.
//!
//! ```text
//!                             ┌─ H + 2 products ─┐
//!                             ▼                  │
//! Idle ─► LoadN ─► LoadB ─► Iterate ─► Unload ───┴─► Drain ─► Idle
//!          w/8      w/8    2(w + 3)      2            w/4
//! ```

use cryptosim_kernel::{Operands, Phase, Position, ProductCounter};

use crate::Config;
use crate::timetable::{DRAIN, LOAD, LOOP, TABLES, UNLOAD};

/// The values are the codes in waveforms and in the twin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Idle = 0,
    LoadN = 1,
    LoadB = 2,
    Iterate = 3,
    Unload = 4,
    Drain = 5,
    /// Only the arrays of a higher radix have tables to build.
    Build = 6,
}

impl State {
    pub(crate) fn phase(self) -> Option<&'static Phase> {
        Some(match self {
            Self::Idle => return None,
            Self::LoadN | Self::LoadB => &LOAD,
            Self::Build => &TABLES,
            Self::Iterate => &LOOP,
            Self::Unload => &UNLOAD,
            Self::Drain => &DRAIN,
        })
    }
}

/// Sequences the array, and counts the bytes that come back from it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MultControl {
    pub(crate) state: State,
    /// The clock within the state. In a product, even slots square and odd slots multiply.
    pub(crate) slot: usize,
    /// One more than the number of bytes that have left the array; 0 if none is on its way.
    pub(crate) returning: usize,
}

/// Counts the products, and so addresses the exponent's bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ExpControl {
    pub(crate) counter: ProductCounter,
    /// The array always multiplies. This says whether the product on its way down replaces P.
    pub(crate) keeps_p: bool,
}

impl MultControl {
    pub(crate) const START: Self = Self { state: State::LoadN, slot: 0, returning: 0 };

    /// Edges before the one that ends this state.
    #[inline(always)]
    pub(crate) fn counting_edges(&self, config: &Config) -> usize {
        let length = match self.state {
            State::Iterate => config.loop_slots(),
            State::LoadN | State::LoadB => config.units(),
            State::Unload => 2,
            State::Drain => 2 * config.units(),
            State::Idle | State::Build => 1,
        };
        length - 1 - self.slot
    }

    /// The next value of `returning`, on an edge that starts no unload.
    #[inline(always)]
    pub(crate) fn count_returned(returning: usize, config: &Config) -> usize {
        if returning == 0 || returning == 2 * config.units() { 0 } else { returning + 1 }
    }

    #[inline(always)]
    pub(crate) fn clock(&mut self, config: &Config, is_leaving: bool) {
        let unloads = self.state == State::Unload && self.slot == 0;
        self.returning = if unloads { 1 } else { Self::count_returned(self.returning, config) };
        if self.counting_edges(config) > 0 {
            self.slot += 1;
            return;
        }
        self.slot = 0;
        self.state = match self.state {
            State::LoadN => State::LoadB,
            State::Iterate => State::Unload,
            State::Unload if is_leaving => State::Drain,
            State::LoadB | State::Unload | State::Build => State::Iterate,
            State::Drain | State::Idle => State::Idle,
        };
    }

    pub(crate) fn position(&self, product: usize) -> Option<Position> {
        let iteration = (["Z iteration", "P iteration"][self.slot % 2], self.slot / 2);
        let counters = match self.state {
            State::LoadN | State::LoadB => vec![("unit", self.slot)],
            State::Iterate => vec![("product", product), iteration],
            State::Unload => vec![("product", product)],
            State::Drain | State::Idle | State::Build => Vec::new(),
        };
        Some(Position { phase: self.state.phase()?, counters })
    }
}

impl ExpControl {
    pub(crate) fn start(operands: &Operands) -> Self {
        Self { counter: ProductCounter::start(operands), keeps_p: false }
    }

    pub(crate) fn next_is_leaving(&self) -> bool {
        self.counter.product + 1 == self.counter.last_product
    }

    /// The edge that unloads a product. `exponent_bit` reads memory E.
    pub(crate) fn end_product(&mut self, exponent_bit: impl Fn(usize) -> bool) {
        self.keeps_p = self.counter.is_converting() || exponent_bit(self.counter.product - 1);
        self.counter.product += usize::from(!self.counter.is_leaving());
    }
}
