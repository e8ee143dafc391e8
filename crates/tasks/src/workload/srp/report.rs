//! What a log-on came to.

use cryptosim_catalog::host::length;
use cryptosim_catalog::{Mode, papers};
use cryptosim_workloads::srp::{self, Exchange, SHORT_STEP, Setup, Side, Version};
use serde::Serialize;

use crate::fields::{Hex, Named, as_word, hex};
use crate::hardware::Hardware;

/// The verdict, and what each exponentiation cost.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    workload: &'static str,
    /// `SRP-3` or `SRP-6a`.
    pub protocol: &'static str,
    /// The architecture's name.
    pub arch: &'static str,
    /// How the designs were run.
    #[serde(serialize_with = "as_word")]
    pub mode: Mode,
    /// Whether each side accepted the other's proof.
    pub accepted: bool,
    /// The group's prime N.
    pub modulus: Hex,
    /// A, as the host received it.
    pub a_public: Hex,
    /// B, as the client received it.
    pub b_public: Hex,
    /// The exponentiations in their order.
    pub steps: Vec<Step>,
    /// Their sum for each side.
    pub totals: Named<Cost>,
    /// The host's sum as the paper splits the work, with v^u in software.
    pub paper_split: Split,
    software_time_modelled: bool,
    /// The clock and area of one side's design.
    #[serde(flatten)]
    pub hardware: Hardware,
    /// What that design is, and whose.
    #[serde(skip)]
    pub title: &'static str,
    /// Its sizes in the paper's symbols.
    #[serde(skip)]
    pub sizes: String,
    /// The cycles of all steps that go to a dual-port memory.
    #[serde(skip)]
    pub transfer_cycles: u64,
}

/// The host's work, with one step left to its processor.
#[derive(Clone, Debug, Serialize)]
pub struct Split {
    /// That step. Its time is not modelled.
    pub in_software: &'static str,
    /// The other steps.
    pub host: Cost,
}

/// One exponentiation of the protocol.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    /// Its cycles and time.
    #[serde(flatten)]
    pub cost: Cost,
    /// Who ran it: `registration`, `client` or `host`.
    pub side: &'static str,
    /// What was computed, in the protocol's symbols.
    #[serde(rename = "step")]
    pub name: &'static str,
    /// Those of its cycles that go to a dual-port memory.
    pub transfer_cycles: u64,
    /// The exponent bits H that the design ran through.
    pub exponent_bits: usize,
    /// The exponent's own length.
    pub true_bits: usize,
}

/// Exponentiations at the design's full length, and if it stopped at each exponent's own.
#[derive(Clone, Debug, Serialize)]
pub struct Cost {
    /// At full length, with the transfers.
    pub cycles: u64,
    /// The time of those, if the table gives a period.
    pub time_ns: Option<f64>,
    /// Stopping early, with the transfers.
    pub short_cycles: u64,
    /// The time of those, likewise.
    pub short_time_ns: Option<f64>,
}

impl Cost {
    fn of<'a>(steps: impl Iterator<Item = &'a srp::Step> + Clone, hardware: &Hardware) -> Self {
        let cycles = steps.clone().map(|step| step.cycles).sum();
        let short_cycles = steps.map(|step| step.short_cycles).sum();
        let [time_ns, short_time_ns] = [cycles, short_cycles].map(|it| hardware.time_ns(it));
        Self { cycles, time_ns, short_cycles, short_time_ns }
    }

    /// The share of the cycles that stopping early saves.
    pub fn saving(&self) -> f64 {
        1.0 - self.short_cycles as f64 / self.cycles as f64
    }
}

fn side_name(side: Side) -> &'static str {
    match side {
        Side::Registration => "registration",
        Side::Client => "client",
        Side::Host => "host",
    }
}

impl Report {
    pub(super) fn new(setup: &Setup, exchange: &Exchange, hardware: Hardware) -> Self {
        let (steps, description) = (&exchange.steps, papers::describe(&setup.design));
        let step = |step: &srp::Step| Step {
            cost: Cost::of([step].into_iter(), &hardware),
            side: side_name(step.side),
            name: step.name,
            transfer_cycles: step.transfer_cycles,
            exponent_bits: step.exponent_bits,
            true_bits: length(step.job.exponent()),
        };
        let total = |side| {
            (side_name(side), Cost::of(steps.iter().filter(|step| step.side == side), &hardware))
        };
        Self {
            workload: "srp",
            protocol: match setup.version {
                Version::Three => "SRP-3",
                Version::SixA => "SRP-6a",
            },
            arch: setup.design.name(),
            mode: setup.mode,
            accepted: exchange.is_accepted,
            modulus: hex(&setup.group.n),
            a_public: hex(&exchange.publics[0]),
            b_public: hex(&exchange.publics[1]),
            steps: steps.iter().map(step).collect(),
            totals: Named::from_iter([Side::Registration, Side::Client, Side::Host].map(total)),
            paper_split: Split {
                in_software: SHORT_STEP,
                host: Cost::of(
                    steps.iter().filter(|it| it.side == Side::Host && it.name != SHORT_STEP),
                    &hardware,
                ),
            },
            software_time_modelled: false,
            hardware,
            title: description.title,
            sizes: description.sizes,
            transfer_cycles: steps.iter().map(|step| step.transfer_cycles).sum(),
        }
    }

    /// Why the log-on failed, if it did.
    pub fn failure(&self) -> Option<&'static str> {
        (!self.accepted).then_some("the log-on failed: the two sides have different keys")
    }
}
