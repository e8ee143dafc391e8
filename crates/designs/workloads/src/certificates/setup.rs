//! What an experiment is made of, and its limits.

use cryptosim_catalog::Mode;
use cryptosim_catalog::system::System;
use cryptosim_reference::rsa::RsaKey;
use cryptosim_text::require;

use super::costs::Costs;
use super::keys;
use crate::Error;

/// The combiner may try every majority of them.
const MOST_REPLICAS: usize = 9;
const MOST_REQUESTS: usize = 10_000_000;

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
pub enum Forgery {
    /// Another certificate, signed.
    Certificate,
    /// The right certificate with a wrong partial signature.
    Share,
}

/// A replica that is wrong, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Faulty {
    /// Counted from 0.
    pub replica: usize,
    /// What it returns for every request.
    pub fault: Forgery,
}

/// The service, its load and its faults in one experiment.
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
    /// A minority of the replicas, each named once.
    pub faults: Vec<Faulty>,
    /// A replica whose store has one bit of its exponent inverted, and that bit.
    pub upset: Option<(usize, u64)>,
    /// Each client asks again as soon as it is answered.
    pub clients: usize,
    /// How many requests in all.
    pub requests: usize,
    /// Hosts and network.
    pub costs: Costs,
    /// For the shares and the threads' timing.
    pub seed: u64,
}

impl Setup {
    /// Without a client for each, a round of PDS could wait for ever.
    pub fn threads(&self) -> usize {
        self.system.config.cores.min(self.clients)
    }

    pub(super) fn cycles(&self, milliseconds: f64) -> u64 {
        (milliseconds * 1e6 / self.system.clocks.fast.value).round() as u64
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let Self { replicas, faults, .. } = self;
        require!(
            (1..=MOST_REPLICAS).contains(replicas),
            OutOfRange,
            "replicas",
            "choose ‹replicas› from 1 to {MOST_REPLICAS}"
        );
        require!(self.clients > 0, OutOfRange, "clients", "give ‹clients› 1 or more");
        require!(
            (1..=MOST_REQUESTS).contains(&self.requests),
            OutOfRange,
            "requests",
            "choose ‹requests› from 1 to {MOST_REQUESTS}"
        );
        for (index, &Faulty { replica, .. }) in faults.iter().enumerate() {
            let is_new = faults[..index].iter().all(|fault| fault.replica != replica);
            require!(
                replica < *replicas && is_new,
                OutOfRange,
                "faulty",
                "name each faulty replica once, from 1 to {replicas}"
            );
        }
        let (faulty, masked) = (faults.len(), (replicas - 1) / 2);
        require!(
            faulty <= masked,
            OutOfRange,
            "replicas",
            "a majority of {replicas} can mask {masked} of them being faulty, not {faulty}; use ‹replicas› {} or more",
            2 * faulty + 1
        );
        require!(
            keys::bytes(&self.key) >= keys::SHORTEST_BYTES,
            Unusable,
            "key",
            "the key is too short for SHA-256; give one of 512 bits or more"
        );
        Ok(())
    }
}
