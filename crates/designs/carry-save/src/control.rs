//! The controller.
//!
//! ```text
//!            ┌──────────────── H + 2 products ────────────────┐
//!            ▼                                                │
//! Idle ─► Switch ─► Convert ─┬─► Load ─► Clear ─► Iterate ────┘
//!            2       K + 5   │     1       1       K + 5
//!                            └─► Idle, after the last product
//! ```
//!
//! The redundant design starts with `Load`, and passes through `Switch` and `Convert` only to close.

use cryptosim_kernel::{
    Operands, Phase, Position, Probes, ProductCounter, ShiftRegister, counter_width,
};

use crate::Config;
use crate::timetable::{CASCADE, CONVERT, LOAD, LOAD_PAIRS, LOOP, SWITCH};

/// The values are the codes in waveforms and in the twin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Idle = 0,
    Switch = 1,
    Convert = 2,
    Load = 3,
    Clear = 4,
    Iterate = 5,
}

#[derive(Clone, Debug)]
pub(crate) struct Control {
    pub(crate) state: State,
    /// The iteration, or the slice that the carry has reached.
    pub(crate) count: usize,
    pub(crate) counter: ProductCounter,
    pub(crate) e: ShiftRegister,
    /// The P section takes part in this product, and so will hold a carry-save pair.
    pub(crate) p_pending: bool,
    config: Config,
}

impl Control {
    pub(crate) fn start(config: &Config, operands: &Operands) -> Self {
        Self {
            state: if config.is_redundant { State::Load } else { State::Switch },
            count: 0,
            counter: ProductCounter::start(operands),
            e: ShiftRegister::new(config.bits.max(operands.exponent_bits), &operands.exponent),
            p_pending: false,
            config: *config,
        }
    }

    /// After the last product, the conversion only delivers the result.
    pub(crate) fn is_closing(&self) -> bool {
        self.counter.product > self.counter.last_product
    }

    /// On an exponent bit of zero the P section sits out the product, and so keeps P in S.
    pub(crate) fn multiplies(&self) -> bool {
        self.counter.is_converting() || self.e.low_bit()
    }

    /// Edges before the one that ends this state. On them the controller only counts.
    pub(crate) fn counting_edges(&self) -> usize {
        let length = match self.state {
            State::Switch => 2,
            State::Convert => self.config.pass_cycles(),
            State::Iterate => self.config.loop_cycles(),
            State::Idle | State::Load | State::Clear => 1,
        };
        length - 1 - self.count
    }

    pub(crate) fn clock(&mut self) {
        if self.counting_edges() > 0 {
            self.count += 1;
            return;
        }
        self.count = 0;
        self.state = match self.state {
            State::Switch => State::Convert,
            State::Convert if self.is_closing() => State::Idle,
            State::Convert => State::Load,
            State::Load => State::Clear,
            State::Clear => {
                self.p_pending = self.multiplies();
                State::Iterate
            }
            State::Iterate => {
                if !self.counter.is_converting() {
                    self.e.shift();
                }
                self.counter.product += 1;
                if self.config.is_redundant && !self.is_closing() {
                    State::Load
                } else {
                    State::Switch
                }
            }
            State::Idle => State::Idle,
        };
    }

    /// Declares the registers of this controller, which `find` gives.
    pub(crate) fn declare<C: 'static>(&self, probes: &mut Probes<C>, find: fn(&C) -> &Self) {
        probes.number("control.state", 3, move |it| find(it).state as usize);
        ProductCounter::declare(probes, "control", move |it| find(it).counter);
        probes
            .number("control.count", counter_width(self.config.slices()), move |it| find(it).count);
        probes.register("control.e", self.e.width(), move |it, value| find(it).e.read(value));
        probes.flag("control.p_pending", move |it| find(it).p_pending);
        probes.flag("control.done", move |it| find(it).state == State::Idle);
    }

    pub(crate) fn phase(&self) -> Option<&'static Phase> {
        Some(match self.state {
            State::Idle => return None,
            State::Switch => &SWITCH,
            State::Convert => &CONVERT,
            State::Load | State::Clear if self.config.is_redundant => &LOAD_PAIRS,
            State::Load | State::Clear => &LOAD,
            State::Iterate if self.config.is_redundant => &CASCADE,
            State::Iterate => &LOOP,
        })
    }

    pub(crate) fn position(&self) -> Option<Position> {
        let product = (!self.is_closing()).then_some(("product", self.counter.product));
        let count = match self.state {
            State::Convert => Some(("slice", self.count)),
            State::Iterate => Some(("iteration", self.count)),
            _ => None,
        };
        Some(Position {
            phase: self.phase()?,
            counters: product.into_iter().chain(count).collect(),
        })
    }
}
