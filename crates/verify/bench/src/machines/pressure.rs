//! Holding a core up: back-pressure on what it gives, and its enable.

use super::Builder;
use super::source::{DICE, draw, picked, roll, waste_clock};
use super::variables::*;
use crate::guess::enable;
use crate::interface::{Level, Pin};
use crate::program::{Block, Compare, Integer, Variable, block, either, when};
use crate::{Knob, Result};

/// The job whose stall is in force, counted from 1, and that stall.
const ARMED: Variable = Variable("armed");
const STALL: Variable = Variable("stall");

/// The clocks for which `ready` still waits for `valid` to come first.
const PATIENCE: Variable = Variable("patience");

/// The clocks until the enable rises again.
const FROZEN: Variable = Variable("frozen");

/// A channel on which the core gives results or responses.
pub(super) struct Outlet {
    pub(super) valid: Level,
    pub(super) ready: Level,
    pub(super) payload: Vec<Pin>,
    /// Whether `valid` may wait for `ready`, as in a pipeline that stalls as a whole. AXI forbids that.
    pub(super) may_wait: bool,
    /// Whether what is offered must stay until it is taken. TileLink lets it be withdrawn.
    pub(super) is_steady: bool,
    /// For the clocks of stall that are left, and for whether a transfer was pending at the edge before.
    pub(super) variables: [Variable; 2],
}

impl Builder<'_> {
    /// Stalls `outlet` as each job says, and holds it to its rules.
    pub(super) fn press(&mut self, outlet: Outlet) {
        let Outlet { valid, ready, payload, may_wait, is_steady, variables: [left, was_waiting] } =
            outlet;
        if is_steady {
            self.demand_steadiness([&valid, &ready], &payload, was_waiting);
        }
        self.knobs.insert(Knob::Stall);
        self.keep_inactive(Level { is_high: !ready.is_high, ..ready.clone() });
        self.cleared.extend([ARMED, left]);

        let settle = || either(left.set(), ready.drive(false), ready.drive(true));
        let arm = block![draw(left, STALL), may_wait.then(|| PATIENCE.becomes(USUAL)), settle()];
        // With an odd seed, `ready` comes and goes before `valid` too.
        let flicker = when(
            (SEED % 2).set(),
            [roll(), either((DICE % 2).set(), ready.drive(true), ready.drive(false))],
        );
        let (is_due, waiting) = match may_wait {
            true => (
                valid.active() | !PATIENCE.set(),
                block![PATIENCE.decrement(), waste_clock(), flicker],
            ),
            false => (valid.active(), flicker),
        };
        let stalling =
            when(left.set(), either(is_due, [left.decrement(), waste_clock(), settle()], waiting));
        self.pressing.push(either(valid.active() & ready.active(), arm.clone(), stalling));
        self.arming.extend(arm);
    }

    /// The turn of all outlets. The oldest job's stall counts.
    pub(super) fn back_pressure(&mut self) -> Block {
        let (pressing, arming) =
            (std::mem::take(&mut self.pressing), std::mem::take(&mut self.arming));
        if arming.is_empty() {
            return arming;
        }
        let stall = Integer::Entry(STALLS, Box::new(ANSWERED.into()));
        let arming = block![ARMED.becomes(ANSWERED + 1), STALL.becomes(stall), arming];
        block![pressing, when(ANSWERED.below(picked()) & !ARMED.equals(ANSWERED + 1), arming)]
    }

    /// Finds the core's enable, and gives what lowers it. All else in the bench stands still meanwhile,
    /// as in a system that has one enable for all its parts.
    pub(super) fn freeze(&mut self) -> Result<Block> {
        let Some(text) = enable(self.file).filter(|_| !self.program.clocks.is_empty()) else {
            return Ok(Vec::new());
        };
        let enable = self.interface.level(&text, crate::Direction::Input)?;
        self.keep_inactive(Level { is_high: !enable.is_high, ..enable.clone() });
        self.knobs.insert(Knob::Freeze);
        self.cleared.extend([FROZEN, FREEZES]);
        let counting = either(FROZEN.set(), FROZEN.decrement(), draw(FROZEN, FREEZES));
        let driving = either(FROZEN.set(), enable.drive(false), enable.drive(true));
        self.enable = Some(enable);
        Ok(when(RUNNING.set(), [counting, driving]))
    }
}
