//! What a batch came to.

use cryptosim_catalog::papers::{self, Printed};
use cryptosim_catalog::system::System;
use cryptosim_catalog::system::batch::Batch;
use cryptosim_catalog::{Choice, Exponentiation, Job, Mode, Run as _, Value, host};
use serde::{Serialize, Serializer};

use crate::fields::{Hex, Named, as_word, hex, parameter};
use crate::hardware::Hardware;
use crate::job::RsaOp;
use crate::run::Toggles;
use crate::run::request::Setup;

const PERCENTILES: [(&str, u64); 5] =
    [("min", 0), ("p50", 50), ("p90", 90), ("p99", 99), ("max", 100)];

/// The engine, and how it coped with its batch.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The architecture's name.
    pub arch: &'static str,
    /// The processors' controller.
    pub variant: Option<Value>,
    /// Their modulus capacity K.
    pub bits: usize,
    /// Their word size S.
    pub s: Option<Value>,
    /// How they were run.
    #[serde(serialize_with = "as_word")]
    pub mode: Mode,
    /// How many processors there are.
    pub cores: usize,
    /// How many requests they answered.
    pub requests: u64,
    /// How many answers were held against num-bigint. The rest passed the residue test.
    pub checked_by_num_bigint: u64,
    /// The exponent length H of each key. The keys take turns.
    pub exponent_bits: Vec<usize>,
    /// The answers in a second, over the whole batch.
    pub ops_per_second: f64,
    /// What limits that: the processors, a shared resource or too few requests.
    pub bottleneck: &'static str,
    /// The edges from the first request to the last answer. The keys are loaded before.
    pub cycles: u64,
    /// The time that those take.
    pub time_ns: f64,
    /// The time from a request to its answer, by percentile.
    pub latency_ns: Named<f64>,
    /// How busy each part was.
    pub usage: Usage,
    /// The chip that the timing table is for.
    pub device: Option<String>,
    /// The clocks and area.
    #[serde(flatten)]
    pub hardware: Hardware,
    /// The first request alone.
    pub runs: Vec<Run>,
    /// Those of the whole batch, with a power trace.
    #[serde(flatten)]
    pub toggles: Option<Toggles>,
    /// A processor's sizes in the paper's symbols.
    #[serde(skip)]
    pub sizes: String,
    /// The area that the number of processors was chosen for, and its unit.
    #[serde(skip)]
    pub budget: Option<(f64, String)>,
    /// The time that loading the keys took.
    #[serde(skip)]
    pub key_time_ns: f64,
    /// Whether the main controller is busier than any processor.
    #[serde(skip)]
    pub is_saturated: bool,
    /// The paper's throughput, if this is its engine and its batch.
    #[serde(skip)]
    pub published: Option<&'static Printed>,
}

/// The shares of the batch's time in which each part was in use.
#[derive(Clone, Debug, Serialize)]
pub struct Usage {
    /// The controller, the memory interface and the buses, by name.
    #[serde(flatten, serialize_with = "with_underscores")]
    pub shared: Named<f64>,
    /// One for each processor.
    pub processors: Vec<f64>,
}

/// One request and its answer.
#[derive(Clone, Debug, Serialize)]
pub struct Run {
    /// What it was for.
    #[serde(serialize_with = "as_word")]
    pub op: RsaOp,
    /// Its key's modulus N.
    pub modulus: Hex,
    /// The base, from the seed.
    pub base: Hex,
    /// The result, below N.
    pub result: Hex,
    /// The edges from the request to the answer.
    pub cycles: u64,
    /// The time that those take.
    pub time_ns: f64,
    /// Those of them that the processor computed for, and the rest.
    pub phases: Named<u64>,
}

fn with_underscores<S: Serializer>(shares: &Named<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(shares.0.iter().map(|(name, share)| (name.replace(' ', "_"), share)))
}

impl Report {
    pub(super) fn new(
        system: &System,
        setup: &Setup,
        op: RsaOp,
        keys: &[Job],
        batch: &Batch,
    ) -> Self {
        let System { design, config, budget, capacity, blocks, .. } = system;
        let exponent_bits: Vec<usize> =
            keys.iter().map(|key| host::exponent_bits(design, key)).collect();
        // Table I is for full-length requests that keep a full device busy.
        let is_the_papers = setup.table.is_none()
            && budget == capacity
            && batch.requests.is_multiple_of(config.cores as u64)
            && exponent_bits == [1024]
            && papers::published(design, 1024).is_some();
        let published = papers::find(&format!("engine.s{}.throughput", config.processor.word_bits));
        let first = batch.first.iter().map(|(base, answer)| {
            let compute =
                Exponentiation::new(design, &keys[0]).expect("the batch ran it").last_cycle();
            Run {
                op,
                modulus: hex(keys[0].modulus()),
                base: hex(base),
                result: hex(&answer.result),
                cycles: answer.latency,
                time_ns: system.time_ns(answer.latency),
                phases: Named::from_iter([
                    ("compute", compute),
                    ("transfer", answer.latency - compute),
                ]),
            }
        });
        let latencies =
            PERCENTILES.map(|(name, percent)| (name, system.time_ns(batch.latency(percent))));
        let choice = Choice::of(design);
        Self {
            arch: "engine",
            variant: parameter(choice, "variant"),
            bits: design.bits(),
            s: parameter(choice, "s"),
            mode: setup.mode,
            cores: config.cores,
            requests: batch.requests,
            checked_by_num_bigint: batch.checked,
            exponent_bits,
            ops_per_second: batch.throughput(system),
            bottleneck: batch.bottleneck(),
            cycles: batch.cycles,
            time_ns: system.time_ns(batch.cycles),
            latency_ns: Named::from_iter(latencies),
            usage: Usage {
                shared: Named::from_iter(batch.shared()),
                processors: batch.processors(),
            },
            device: blocks.device.clone(),
            hardware: Hardware::of_system(system),
            runs: first.collect(),
            toggles: None,
            sizes: papers::describe(design).sizes,
            budget: budget.map(|area| (area, blocks.area_unit.clone())),
            key_time_ns: system.time_ns(batch.key_cycles),
            is_saturated: batch.is_saturated(),
            published: published.filter(|_| is_the_papers),
        }
    }
}
