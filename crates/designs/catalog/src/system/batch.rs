//! A batch of requests on an engine whose host keeps every processor fed.

use std::collections::BTreeMap;

use cryptosim_kernel::{Circuit, Description, Machine, Model};
use cryptosim_reference::random::Random;
use cryptosim_text::require;
use num_bigint::BigUint;

use super::feed::{Feed, Until};
use super::{Answer, Driver, Error, System, Usage};
use crate::lanes::Check;
use crate::{Job, Mode, Output, Run};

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

/// A batch that fits its engine. Cycle 0 is when the host has written the first requests.
#[derive(Clone)]
pub struct Plan {
    system: System,
    keys: Vec<Job>,
    load: Load,
}

/// A batch under way.
pub struct Running {
    /// The engine with its host, to be watched.
    pub machine: Machine<Feed>,
    plan: Plan,
    key_cycles: u64,
    loading: Usage,
}

/// Runs the requests, each on one of the `keys`, and tells `progress` how many are done.
pub fn run(
    system: &System,
    keys: &[Job],
    load: Load,
    mode: Mode,
    progress: impl FnMut(u64),
) -> Result<Batch, Error> {
    Plan::new(system, keys, load)?.start(mode)?.finish(progress)
}

impl Plan {
    /// Each request is on one of the `keys`.
    pub fn new(system: &System, keys: &[Job], load: Load) -> Result<Self, Error> {
        require!(
            load.requests > 0 && !keys.is_empty(),
            OutOfRange,
            "requests",
            "a batch needs a key and a request; give ‹requests› 1 or more"
        );
        let longest = keys.iter().map(|key| system.design.exponent_bits(key)).fold(0, usize::max);
        Ok(Self { system: system.clone().holding_exponents(longest), keys: keys.to_vec(), load })
    }

    /// A request's key and base. The keys take turns, so that every batch has the same mix.
    fn request(&self, index: u64) -> (usize, BigUint) {
        let key = (index % self.keys.len() as u64) as usize;
        (key, Random::new(self.load.seed, "base", index).below(self.keys[key].modulus()))
    }

    /// Loads the keys, and gives each processor a request.
    pub fn start(&self, mode: Mode) -> Result<Running, Error> {
        let Load { requests, seed, check_all } = self.load;
        let mut driver = Driver::new(&self.system, mode).in_lanes(Check::new(check_all, seed));
        let slots: Vec<_> =
            self.keys.iter().map(|key| driver.load_key(key)).collect::<Result<_, _>>()?;
        let (key_cycles, (loading, _), plan) = (driver.now(), driver.usage(), self.clone());
        let mut waiting = (0..requests).map(move |index| plan.request(index));
        let source = Box::new(move |_| waiting.next().map(|(key, base)| (slots[key], base)));
        let mut feed = Feed::new(driver, source, Until::Answers(requests));
        (0..self.system.config.cores).try_for_each(|core| feed.fill(core))?;
        Ok(Running { machine: Machine::new(feed), plan: self.clone(), key_cycles, loading })
    }
}

/// Call [`Plan::start`] first: these take it that the keys can be loaded.
impl Run for Plan {
    fn description(&self) -> &'static Description {
        self.system.arch.description()
    }

    fn model(&self) -> Box<dyn Model> {
        Box::new(self.start(Mode::Step).expect("it has been started once").machine)
    }

    fn fast_output(&self) -> Result<Output, crate::Error> {
        let mut machine = self.start(Mode::Fast).expect("it has been started once").machine;
        Ok(Output { mode: Mode::Fast, ..crate::run::finish(&mut machine, u64::MAX)? })
    }

    fn last_cycle(&self) -> u64 {
        self.fast_output().map_or(0, |output| output.cycles.total())
    }
}

impl Running {
    /// Runs what is left, and tells `progress` how many requests are done.
    pub fn finish(mut self, mut progress: impl FnMut(u64)) -> Result<Batch, Error> {
        let Self { plan, key_cycles, loading, .. } = self;
        let feed = self.machine.circuit();
        while feed.phase().is_some() {
            feed.serve(u64::MAX)?;
            progress(feed.answered);
        }
        feed.failure.take().map_or(Ok(()), Err)?;
        let (mut usage, working) = feed.driver.usage();
        usage.controller -= loading.controller;
        usage.memory_interface -= loading.memory_interface;
        Ok(Batch {
            requests: plan.load.requests,
            checked: feed.driver.checked,
            cycles: feed.driver.now() - key_cycles,
            key_cycles,
            first: feed.first.take().map(|answer| (plan.request(0).1, answer)),
            latencies: std::mem::take(&mut feed.latencies),
            usage,
            working,
        })
    }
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
