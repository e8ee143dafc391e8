//! A batch of requests on an engine whose host keeps every processor fed.

use std::collections::BTreeMap;

use cryptosim_reference::random::Random;
use cryptosim_text::require;
use num_bigint::BigUint;

use super::{Answer, Driver, Error, System, Usage};
use crate::lanes::Check;
use crate::{Job, Mode};

/// What a batch came to. Its size does not grow with the requests, but for their distinct latencies.
#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    /// How many.
    pub requests: u64,
    /// Those whose answers were held against num-bigint.
    pub checked: u64,
    /// From the first request to the last answer. The keys are loaded before.
    pub cycles: u64,
    /// The cycles that loading the keys took.
    pub key_cycles: u64,
    /// Request 0: its base and its answer.
    pub first: Option<(BigUint, Answer)>,
    /// How many requests took each number of cycles.
    latencies: BTreeMap<u64, u64>,
    /// The shared resources' cycles.
    usage: Usage,
    /// Each processor's.
    working: Vec<u64>,
}

/// What the host asks of the engine.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    /// How many exponentiations.
    pub requests: u64,
    /// What their bases are drawn from.
    pub seed: u64,
    /// Whether num-bigint takes every answer in `fast` mode too, and not a sample.
    pub check_all: bool,
}

impl Load {
    /// This many `requests` with seed 1.
    pub fn of(requests: u64) -> Self {
        Self { requests, seed: 1, check_all: false }
    }
}

/// Runs the requests, each on one of the `keys`, and tells `progress` how many are done.
pub fn run(
    system: &System,
    keys: &[Job],
    Load { requests, seed, check_all }: Load,
    mode: Mode,
    mut progress: impl FnMut(u64),
) -> Result<Batch, Error> {
    require!(
        requests > 0 && !keys.is_empty(),
        OutOfRange,
        "requests",
        "a batch needs a key and a request; give ‹requests› 1 or more"
    );
    let longest = keys.iter().map(|key| system.design.exponent_bits(key)).fold(0, usize::max);
    let mut driver = Driver::new(&system.clone().holding_exponents(longest), mode)
        .in_lanes(Check::new(check_all, seed));
    let slots: Vec<_> = keys.iter().map(|key| driver.load_key(key)).collect::<Result<_, _>>()?;
    let (key_cycles, (loading, _)) = (driver.now(), driver.usage());

    // The keys take turns, so that every batch has the same mix.
    let request = |index: u64| {
        let key = (index % keys.len() as u64) as usize;
        (slots[key], Random::new(seed, "base", index).below(keys[key].modulus()))
    };
    let mut waiting = (0..requests).map(request);
    for (core, (slot, base)) in (0..system.config.cores).zip(&mut waiting) {
        driver.submit(core, slot, &base)?;
    }
    let (mut latencies, mut first) = (BTreeMap::new(), None);
    for done in 1..=requests {
        let answer = driver.advance(u64::MAX)?.ok_or(crate::Error::WrongResult)?;
        if let Some((slot, base)) = waiting.next() {
            driver.submit(answer.core, slot, &base)?;
        }
        *latencies.entry(answer.latency).or_default() += 1;
        if answer.core == 0 && first.is_none() {
            first = Some((request(0).1, answer));
        }
        progress(done);
    }
    let (mut usage, working) = driver.usage();
    usage.controller -= loading.controller;
    usage.memory_interface -= loading.memory_interface;
    Ok(Batch {
        requests,
        checked: driver.checked,
        cycles: driver.now() - key_cycles,
        key_cycles,
        first,
        latencies,
        usage,
        working,
    })
}

impl Batch {
    /// Answers a second on `system`.
    pub fn throughput(&self, system: &System) -> f64 {
        self.requests as f64 * 1e9 / system.time_ns(self.cycles)
    }

    /// The least latency, in cycles, that `percent` of the requests are within.
    pub fn latency(&self, percent: u64) -> u64 {
        let (due, mut seen) = ((self.requests * percent).div_ceil(100), 0);
        let reached = self.latencies.iter().find(|&(_, count)| {
            seen += count;
            seen >= due
        });
        reached.map_or(0, |(&latency, _)| latency)
    }

    /// The share of the time that each processor computed.
    pub fn processors(&self) -> Vec<f64> {
        self.working.iter().map(|&cycles| cycles as f64 / self.cycles as f64).collect()
    }

    /// The share of the time that each shared resource was in use. The controller runs every
    /// transfer, so its share includes the others.
    pub fn shared(&self) -> [(&'static str, f64); 4] {
        let Usage { controller, memory_interface, input_bus, output_bus } = self.usage;
        [
            ("main controller", controller),
            ("memory interface", memory_interface),
            ("input bus", input_bus),
            ("output bus", output_bus),
        ]
        .map(|(name, cycles)| (name, cycles as f64 / self.cycles as f64))
    }

    /// Whether the controller is busier than any processor.
    pub fn is_saturated(&self) -> bool {
        self.working.iter().all(|&cycles| cycles < self.usage.controller)
    }

    /// What limits the throughput: the resource that keeps the controller busy, too few requests to
    /// give each processor one, or the processors.
    pub fn bottleneck(&self) -> &'static str {
        let [_controller, rest @ ..] = self.shared();
        match rest.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((busiest, _)) if self.is_saturated() => busiest,
            _ if self.requests < self.working.len() as u64 => "requests",
            _ => "processors",
        }
    }
}
