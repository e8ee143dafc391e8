//! The integers that several machines share.

use crate::program::Variable;

/// The settings, which only the start of a run changes. [`crate::Bench::settings`] explains them.
pub(crate) const TIMEOUT: Variable = Variable("timeout");
pub(crate) const LIVE: Variable = Variable("live");
pub(crate) const FED: Variable = Variable("bench_vectors");
pub(crate) const ALONE: Variable = Variable("alone");
pub(crate) const HOLD: Variable = Variable("hold");
pub(crate) const PULSES: Variable = Variable("pulses");
pub(crate) const RESTS: Variable = Variable("rests");
pub(crate) const OVERLAPS: Variable = Variable("overlaps");
pub(crate) const USUAL: Variable = Variable("usual");
pub(crate) const LATENCY: Variable = Variable("latency");
pub(crate) const INTERVAL: Variable = Variable("interval");

/// The jobs that have been read, that the core has been shown, and that have been reported. Those
/// between the last two are in flight.
pub(super) const FETCHED: Variable = Variable("fetched");
pub(super) const GIVEN: Variable = Variable("given");
pub(super) const ANSWERED: Variable = Variable("answered");

/// Whether a job has been read and waits for its turn, and whether there are no more.
pub(super) const HAS_JOB: Variable = Variable("has_job");
pub(super) const EXHAUSTED: Variable = Variable("exhausted");

/// The columns of the queue: the knobs of a job that count once the source is done with it.
pub(super) const STALLS: Variable = Variable("stalls");
pub(super) const LINGERS: Variable = Variable("lingers");

/// Two more knobs, of the latest job whose turn has come.
pub(super) const SEED: Variable = Variable("seed");
pub(super) const FREEZES: Variable = Variable("freezes");

/// The clocks until a reset cuts the job in flight short. Such a job is not reported.
pub(super) const FUSE: Variable = Variable("fuse");

/// The clocks until the next word or access.
pub(super) const GAP: Variable = Variable("gap");

/// The source sets it to go on to its next state within the same turn.
pub(super) const AGAIN: Variable = Variable("again");

/// While it is set, the falling edge has a turn too.
pub const PEEKS: Variable = Variable("peeks");
/// It is set in such a turn.
pub const FALLING: Variable = Variable("falling");

/// Whether an early `start` is up.
pub(super) const POKING: Variable = Variable("poking");

/// Whether the source and the sink take this turn.
pub(super) const MOVING: Variable = Variable("moving");

/// The turns at rising edges so far, and this edge's number. The turn before the first edge has 0.
pub(super) const TURNS: Variable = Variable("turns");
pub(super) const CYCLE: Variable = Variable("cycle");

/// The first rule, from 1, that the core has broken since the last report, and the cycle of that.
pub(super) const BROKEN: Variable = Variable("broken");
pub(super) const BROKEN_AT: Variable = Variable("broken_at");

/// Until so many jobs are reported, an error may come from one outside the usual domain.
pub(super) const FORGIVEN: Variable = Variable("forgiven");

/// It is 0 during a reset, when the source and the sink rest.
pub const RUNNING: Variable = Variable("running");

/// Whether the core's handshake must be known by now.
pub(super) const WATCHING: Variable = Variable("watching");

/// The edges since the last report, or since the end of reset, less those that the bench wasted.
pub(super) const CLOCKS: Variable = Variable("clocks");

/// What that was when the core took the oldest job, and the core's cycles from there to its result.
pub const BEGAN: Variable = Variable("began");
pub(super) const CYCLES: Variable = Variable("cycles");

/// Whether the oldest job has no answer to report.
pub(super) const HUNG: Variable = Variable("hung");

/// A machine that moves numbers: the variables for its state, and for the word of a number that it is at.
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
pub(super) const LOADER: Side = Side {
    purpose: "the loader of the memories",
    step: Variable("loader"),
    word: Variable("loader_word"),
};
