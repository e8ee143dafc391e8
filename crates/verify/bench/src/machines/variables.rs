//! The integers that several machines share.

use crate::program::Variable;

/// The settings, which only the start of a run changes. [`crate::Bench::settings`] explains them.
pub(crate) const TIMEOUT: Variable = Variable("timeout");
pub(crate) const LIVE: Variable = Variable("live");
pub(crate) const FED: Variable = Variable("bench_vectors");
pub(crate) const ALONE: Variable = Variable("alone");
pub(crate) const HOLD: Variable = Variable("hold");
pub(crate) const LATENCY: Variable = Variable("latency");
pub(crate) const INTERVAL: Variable = Variable("interval");

/// The jobs that have been read, that the core has been shown, and that have been reported. Those
/// between the last two are in flight.
pub(super) const FETCHED: Variable = Variable("fetched");
pub(super) const GIVEN: Variable = Variable("given");
pub(super) const ANSWERED: Variable = Variable("answered");

/// Whether the last try to read a job found one, and whether one has not.
pub(super) const MORE: Variable = Variable("more");
pub(super) const EXHAUSTED: Variable = Variable("exhausted");

/// It is 0 during a reset, when the source and the sink rest.
pub(super) const RUNNING: Variable = Variable("running");

/// Whether the core's handshake must be known by now.
pub(super) const WATCHING: Variable = Variable("watching");

/// The edges since the last report, or since the end of reset.
pub(super) const CLOCKS: Variable = Variable("clocks");

/// What that was when the core took the oldest job, and the core's cycles from there to its result.
pub(super) const BEGAN: Variable = Variable("began");
pub(super) const CYCLES: Variable = Variable("cycles");

/// Whether the oldest job has no answer to report.
pub(super) const HUNG: Variable = Variable("hung");

/// The source or the sink: the variables for its state, and for the word of a number that it is at.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub(super) purpose: &'static str,
    pub(super) step: Variable,
    pub(super) word: Variable,
}

pub(super) const SOURCE: Side =
    Side { purpose: "the source", step: Variable("source"), word: Variable("word") };
pub(super) const SINK: Side =
    Side { purpose: "the sink", step: Variable("sink"), word: Variable("sink_word") };
