//! What an experiment with the certificate service came to.

use cryptosim_catalog::{Mode, papers};
use cryptosim_workloads::certificates::{Costs, Faulty, Forgery, Outcome, Scheduler, Setup};
use serde::Serialize;

use crate::fields::as_word;

pub(in crate::workload) const WORKLOAD: &str = "certificates";

/// The service as it was set up, and how it coped.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    workload: &'static str,
    /// How the engines were run.
    #[serde(serialize_with = "as_word")]
    pub mode: Mode,
    /// How many replicas answered each request.
    pub replicas: usize,
    /// Whether each held a share in place of the whole key.
    pub threshold: bool,
    /// How they ordered their threads: `pds`, `npds` or `none`.
    pub scheduler: &'static str,
    /// The processors of each engine.
    pub cores: usize,
    /// The exponent length H in every engine.
    pub exponent_bits: usize,
    /// How many requests there were.
    pub requests: usize,
    /// Those that got a certificate, whose signature was verified.
    pub issued: usize,
    /// Those that the replicas gave different serial numbers.
    pub diverged: usize,
    /// The replicas that the combiner blamed, if none diverged.
    pub faulty: Vec<Blame>,
    /// Those that it blamed otherwise. Where replicas diverge, one that loses the vote need not be faulty.
    pub outvoted: Vec<Blame>,
    /// The throughput once the start is forgotten.
    pub certificates_per_second: f64,
    /// The virtual time from the first request to the last answer.
    pub time_ns: f64,
    /// The mean share of that time in which a processor computed.
    pub processor_use: f64,
    /// How many shares make a signature, if the replicas held shares.
    #[serde(skip)]
    pub quorum: Option<usize>,
    /// How many clients asked.
    #[serde(skip)]
    pub clients: usize,
    /// The seed for the shares and the threads' timing.
    #[serde(skip)]
    pub seed: u64,
    /// A processor's sizes in the paper's symbols.
    #[serde(skip)]
    pub sizes: String,
    /// Whether the host costs are the shipped ones, which are calibrated on Figure 7.
    #[serde(skip)]
    pub has_shipped_costs: bool,
}

/// A replica whose answers the combiner set aside.
#[derive(Clone, Debug, Serialize)]
pub struct Blame {
    /// Its number, from 1.
    pub replica: usize,
    /// What was wrong: its `share` or its `certificate`.
    pub fault: &'static str,
    /// In how many requests.
    pub times: usize,
    /// Whether the combiner then stopped it.
    pub excluded: bool,
}

impl Report {
    pub(super) fn new(setup: &Setup, outcome: &Outcome) -> Self {
        let blame = |(&Faulty { replica, fault }, &times)| {
            let fault = match fault {
                Forgery::Share => "share",
                Forgery::Certificate => "certificate",
            };
            Blame {
                replica: replica + 1,
                fault,
                times,
                excluded: outcome.excluded.contains(&replica),
            }
        };
        let blamed = outcome.blamed.iter().map(blame).collect();
        let (faulty, outvoted) =
            if outcome.diverged > 0 { (Vec::new(), blamed) } else { (blamed, Vec::new()) };
        Self {
            workload: WORKLOAD,
            mode: setup.mode,
            replicas: setup.replicas,
            threshold: setup.threshold,
            scheduler: match setup.scheduler {
                Scheduler::Pds => "pds",
                Scheduler::Npds => "npds",
                Scheduler::Unscheduled => "none",
            },
            cores: setup.system.config.cores,
            exponent_bits: outcome.exponent_bits,
            requests: setup.requests,
            issued: outcome.issued,
            diverged: outcome.diverged,
            faulty,
            outvoted,
            certificates_per_second: outcome.throughput,
            time_ns: outcome.time_ns,
            processor_use: outcome.processor_use,
            quorum: setup.threshold.then_some(setup.replicas / 2 + 1),
            clients: setup.clients,
            seed: setup.seed,
            sizes: papers::describe(&setup.system.design).sizes,
            has_shipped_costs: setup.costs == Costs::shipped(),
        }
    }

    /// Why the service failed, if any request went without one agreed certificate.
    pub fn failure(&self) -> Option<&'static str> {
        (self.diverged > 0 || self.issued != self.requests)
            .then_some("the replicas gave different serial numbers; use ‹scheduler› pds")
    }
}
