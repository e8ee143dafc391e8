//! An engine with a host that refills each processor as it answers, as one circuit to watch.

use std::collections::BTreeMap;

use cryptosim_engine::Request;
use cryptosim_kernel::{Bits, Circuit, Phase, Position, Probes, phase};
use num_bigint::BigUint;

use super::{Answer, Driver, Error};
use crate::number::to_bits;

static REQUESTS: Phase = phase::published("requests", "serve the host's requests");

/// The next request for a processor and its base, if it is to have one.
pub(super) type Source = Box<dyn FnMut(usize) -> Option<(Request, BigUint)> + Send + Sync>;

/// When a [`Feed`] is done.
#[derive(Clone, Copy)]
pub(super) enum Until {
    /// This many requests are answered.
    Answers(u64),
    /// Processor 0 has answered.
    First,
}

/// The host acts between two edges, so a waveform shows its writes with the first of them.
pub struct Feed {
    pub(super) driver: Driver,
    source: Source,
    until: Until,
    pub(super) answered: u64,
    /// Processor 0's first answer.
    pub(super) first: Option<Answer>,
    /// How many requests took each number of cycles.
    pub(super) latencies: BTreeMap<u64, u64>,
    /// What stopped it early.
    pub(super) failure: Option<Error>,
}

impl Feed {
    /// No processor has a request yet.
    pub(super) fn new(driver: Driver, source: Source, until: Until) -> Self {
        let (first, latencies, failure) = Default::default();
        Self { driver, source, until, answered: 0, first, latencies, failure }
    }

    pub(super) fn fill(&mut self, core: usize) -> Result<(), Error> {
        (self.source)(core)
            .map_or(Ok(()), |(request, base)| self.driver.submit(core, request, &base))
    }

    /// Takes up to `limit` edges, and stops early at an answer.
    pub(super) fn serve(&mut self, limit: u64) -> Result<(), Error> {
        let Some(answer) = self.driver.advance(limit)? else { return Ok(()) };
        self.fill(answer.core)?;
        self.answered += 1;
        *self.latencies.entry(answer.latency).or_default() += 1;
        if answer.core == 0 {
            self.first.get_or_insert(answer);
        }
        Ok(())
    }
}

impl Circuit for Feed {
    fn step(&mut self) {
        self.run(1);
    }

    fn run(&mut self, limit: u64) -> u64 {
        let before = self.driver.now();
        self.failure = self.serve(limit).err();
        self.driver.now() - before
    }

    fn run_toggling(&mut self, limit: u64, toggles: &mut Vec<u32>) -> u64 {
        self.driver.advance_toggling(limit, toggles)
    }

    fn phase(&self) -> Option<&'static Phase> {
        let is_done = match self.until {
            Until::Answers(count) => self.answered == count,
            Until::First => self.first.is_some(),
        };
        (!is_done && self.failure.is_none()).then_some(&REQUESTS)
    }

    fn position(&self) -> Option<Position> {
        Some(Position {
            phase: self.phase()?,
            counters: vec![("answered", self.answered as usize)],
        })
    }

    fn probes(&self) -> Probes<Self> {
        self.driver.hardware.probes().within(|it| &it.driver.hardware)
    }

    fn result(&self) -> Bits {
        self.first.as_ref().map(|answer| to_bits(&answer.result)).unwrap_or_default()
    }
}
