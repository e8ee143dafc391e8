//! A core whose outputs are read a fixed number of clocks after its inputs.

use cryptosim_text::require;

use super::builder::{active, drive};
use super::variables::*;
use super::{Builder, judge};
use crate::program::{Block, Compare, Integer, Statement, Variable, block, when};
use crate::{Result, Style};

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
        self.cleared.push(PAUSE);

        // The core samples a job an edge after it is driven, and the bench its outputs likewise.
        let booking = [Statement::Let(due(GIVEN), (TICK + LATENCY + 1) % DIAL), GIVEN.increment()];
        let giving = block![drives, drive(&start, true), booking, PAUSE.becomes(INTERVAL)];
        let has_turn = !PAUSE.set() & (GIVEN - ANSWERED).below(MOST_IN_FLIGHT);
        let feeding = block![
            TICK.becomes((TICK + 1) % DIAL),
            drive(&start, false),
            when(PAUSE.set(), PAUSE.decrement()),
            when(has_turn, block![judge::fetch(), when(MORE.set(), giving)]),
        ];
        self.push("feed the pipeline", feeding);

        self.begin_sink();
        let lack = active(&done).map(|it| when(!it, HUNG.becomes(1))).unwrap_or_default();
        let reading = block![self.captures()?, CYCLES.becomes(LATENCY), lack, self.onward()];
        self.push(
            "read what leaves it",
            when(ANSWERED.below(GIVEN) & due(ANSWERED).equals(TICK), reading),
        );

        let [latency, interval] = [keys.latency, keys.interval].map(|it| it.map(u64::from));
        // With no valid bit at its end, a core that is started is not taken to overlap its vectors.
        Ok(Style::Pipeline { latency, interval, has_start: start.is_some() && keys.done.is_none() })
    }
}
