//! The replicated certificate service of Saggese, Basile, Romano, Kalbarczyk and Iyer.
//!
//! ```text
//!             ┌────────┐   ┌─► replica 1: threads ─► engine ─┐   ┌──────────┐
//! clients ──► │ fanout │ ──┼─► replica 2: threads ─► engine ─┼─► │ combiner │ ──► clients
//!             └────────┘   └─► replica 3: threads ─► engine ─┘   └──────────┘
//! ```

mod combiner;
mod costs;
pub mod figure;
mod keys;
mod replica;
mod service;
mod shoup;

use cryptosim_catalog::Mode;
use cryptosim_catalog::system::System;
use cryptosim_reference::rsa::RsaKey;

pub use self::combiner::Certificate;
pub use self::costs::Costs;
pub use self::keys::{has_safe_primes, shipped_key};
pub use self::service::{Report, run};

/// How a replica orders its threads at the mutex that guards the serial number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheduler {
    /// In rounds, each of which grants the mutex in the order of the threads.
    Pds,
    /// One thread at a time, from its request to its reply.
    Npds,
    /// Whoever comes first.
    Unscheduled,
}

/// What a faulty replica returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// Another certificate, signed.
    Certificate,
    /// The right certificate with a wrong partial signature.
    Share,
}

/// One experiment.
#[derive(Clone)]
pub struct Setup {
    /// Each replica's engine. A replica has a thread for each processor.
    pub system: System,
    /// How the engines run.
    pub mode: Mode,
    /// The authority's private key.
    pub key: RsaKey,
    /// How many replicas.
    pub replicas: usize,
    /// Whether each holds a share in place of the whole key.
    pub threshold: bool,
    /// How they schedule their threads.
    pub scheduler: Scheduler,
    /// The faulty ones, counted from 0.
    pub faults: Vec<(usize, Fault)>,
    /// Each client asks again as soon as it is answered.
    pub clients: usize,
    /// How many requests in all.
    pub requests: usize,
    /// Hosts and network.
    pub costs: Costs,
    /// For the shares and the threads' timing.
    pub seed: u64,
}
