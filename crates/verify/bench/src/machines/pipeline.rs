//! A core whose outputs are read a fixed number of clocks after its inputs.

use cryptosim_text::require;

use super::builder::{active, drive};
use super::variables::*;
use super::{Builder, source};
use crate::guess::is_valid;
use crate::program::{Block, Compare, Integer, Statement, Variable, block, when};
use crate::{Knob, Result, Style};

/// Of a pipeline's latency and interval.
const MOST_CLOCKS: u32 = 10_000_000;

/// The source waits while so many jobs are in flight.
const MOST_IN_FLIGHT: usize = 1024;

/// The time, on a dial of more clocks than any latency.
const TICK: Variable = Variable("tick");
const DIAL: usize = 1 << 30;

/// The column of the times at which results are due.
const DUE: Variable = Variable("due");

/// The clocks until the next job.
const PAUSE: Variable = Variable("pause");

/// Whether the last job's inputs change once it has started.
const SWAPS: Variable = Variable("swaps");

impl Builder<'_> {
    pub(super) fn pipeline(&mut self, drives: Block) -> Result<Style> {
        let keys = &self.file.handshake;
        require!(
            self.file.memory.is_empty(),
            Missing,
            "core",
            "a core with memories needs a `done`"
        );
        require!(
            keys.interval != Some(0) && keys.latency.max(keys.interval) <= Some(MOST_CLOCKS),
            OutOfRange,
            "core",
            "`latency` must be from 0, and `interval` from 1, to {MOST_CLOCKS}"
        );
        let (start, done) = (self.optional_control(&keys.start)?, self.status(&keys.done)?);
        let due = |job: Variable| Integer::Entry(DUE, Box::new(job.into()));
        self.program.queue_depth = MOST_IN_FLIGHT;
        self.cleared.extend([PAUSE, SWAPS]);

        // The core samples a job an edge after it is driven, and the bench its outputs likewise.
        let booking = [Statement::Let(due(GIVEN), (TICK + LATENCY + 1) % DIAL), GIVEN.increment()];
        // Without a `start` there is no clock in which the inputs mean nothing.
        let others = start.as_ref().map(|_| self.others_if(SWAPS, &drives)).unwrap_or_default();
        let swap = SWAPS.becomes(Knob::Swap.variable());
        let giving = self.pick_up(block![
            drives,
            drive(&start, true),
            booking,
            PAUSE.becomes(INTERVAL),
            swap
        ]);
        let has_turn =
            HAS_JOB.set() & !PAUSE.set() & (self.has_room() | ANSWERED.equals(FETCHED - 1));
        let feeding = block![
            TICK.becomes((TICK + 1) % DIAL),
            drive(&start, false),
            others,
            when(PAUSE.set(), PAUSE.decrement()),
            source::fetch(),
            when(has_turn, giving),
        ];
        self.push("feed the pipeline", feeding);

        self.begin_sink();
        let is_due = ANSWERED.below(GIVEN) & due(ANSWERED).equals(TICK);
        let lack = active(&done).map(|it| when(!it, HUNG.becomes(1))).unwrap_or_default();
        let reading = block![self.captures()?, CYCLES.becomes(LATENCY), lack, self.onward()];
        self.push("read what leaves it", when(is_due.clone(), reading));
        if let Some(done) = done.as_ref().filter(|_| start.is_some()) {
            self.forbid_stray(
                done,
                Some(PULSES.set()),
                !is_due,
                "is up in a clock in which no result is due",
            );
        }

        let [latency, interval] = [keys.latency, keys.interval].map(|it| it.map(u64::from));
        let (has_start, has_done) = (start.is_some(), done.is_some());
        let has_valid = done.is_some_and(|it| is_valid(&it.pin.name));
        Ok(Style::Pipeline { latency, interval, has_start, has_done, has_valid })
    }
}
