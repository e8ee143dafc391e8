//! Whole operands in parallel, with `start` and `done` or with valid and ready.

use cryptosim_text::refuse;

use super::Builder;
use super::builder::{active, start_count, stop_count};
use super::variables::*;
use crate::interface::Level;
use crate::program::{Block, Compare, Variable, block, either, when};
use crate::{Result, Style};

/// A `done` that was up before `start` is taken for the last job's, for so many clocks.
const STALE_CLOCKS: usize = 4;

/// It counts those down.
const STALE: Variable = Variable("stale");

impl Builder<'_> {
    pub(super) fn handshake(&mut self, drives: Block) -> Result<Style> {
        let keys = &self.file.handshake;
        let start = self.optional_control(&keys.start)?;
        let (start, done) = start.zip(self.status(&keys.done)?).ok_or_else(|| {
            let cure = "name it as `start` in a core file, which ‹write_core› starts";
            refuse!(Missing, "core", "cannot tell which input starts the core; {cure}")
        })?;
        let in_ready = self.status(&keys.in_ready)?;
        // With ready on both sides every valid clock is a result, even before the operands are taken.
        let is_transfer = in_ready.is_some() && keys.out_ready.is_some() && keys.hold != Some(true);

        self.push_once(
            "give the operands, and start",
            block![drives, start.drive(true), start_count()],
        );
        let taken = block![when(!HOLD.set(), start.drive(false)), start_count(), self.onward()];
        let giving = match is_transfer {
            true => block![GIVEN.becomes(FETCHED), when(active(&in_ready), taken)],
            false => when(active(&in_ready), block![GIVEN.becomes(FETCHED), taken]),
        };
        self.push("the core takes them", giving);

        self.begin_sink();
        let (captures, read_after) = (self.captures()?, keys.read_after.unwrap_or(0));
        let release = block![start.drive(false), SOURCE.step.becomes(0)];
        let [at_done, later] = match read_after {
            0 => [[captures, release], Default::default()],
            _ => [Default::default(), [captures, release]],
        };
        match is_transfer {
            true => self.push_transfer(&done, at_done.concat()),
            false => self.push_done(&done, at_done),
        }
        self.push_wait(read_after.into(), later.concat());
        Ok(Style::Handshake { hold: keys.hold.or(in_ready.map(|_| false)) })
    }

    fn push_transfer(&mut self, valid: &Level, reading: Block) {
        let count = either(CLOCKS.above(BEGAN), stop_count(), CYCLES.becomes(0));
        let taking = when(valid.active(), block![count, reading, self.onward()]);
        self.push("take a result", when(ANSWERED.below(GIVEN), taking));
    }

    fn push_done(&mut self, done: &Level, [captures, release]: [Block; 2]) {
        let was_done = either(done.active(), STALE.becomes(STALE_CLOCKS + 1), STALE.becomes(0));
        self.push("see the job start", when(ANSWERED.below(GIVEN), [was_done, self.onward()]));

        // A core that never lowers `done` claims to answer on the edge that starts it, and is held to that.
        let at_once = when(STALE.above(STALE_CLOCKS), captures.clone());
        let count = either(STALE.set(), CYCLES.becomes(0), block![stop_count(), captures]);
        let finish = block![count, release, self.onward()];
        let is_up = either(STALE.above(1), block![at_once, STALE.decrement()], finish);
        let waiting = either(done.active(), is_up, STALE.becomes(0));
        self.push("wait for the result, and not for the last one", block![waiting]);
    }
}
