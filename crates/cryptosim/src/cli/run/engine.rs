//! A batch of requests on the engine.

use anyhow::{Result, ensure};
use cryptosim::{BigUint, Design, Job, Mode};
use cryptosim_catalog::papers::{self, Printed};
use cryptosim_catalog::spec::Spec;
use cryptosim_catalog::system::System;
use cryptosim_catalog::system::batch::{self, Batch};
use cryptosim_catalog::{Error, host};
use cryptosim_reference::random::Random;
use serde_json::{Value, json};

use super::{Args, Setup};
use crate::console::{Console, Progress, note};
use crate::hardware::Hardware;
use crate::input::count;
use crate::layout::{counted, duration, grouped, hex, percent, significant, table, wrapped};
use crate::options::{Op, note_size, refuse};

/// The requests for each processor, unless told otherwise.
const ROUNDS: u64 = 8;

const SETTLED_ROUNDS: u64 = 40;

const PERCENTILES: [(&str, u64); 5] =
    [("min", 0), ("p50", 50), ("p90", 90), ("p99", 99), ("max", 100)];

#[derive(clap::Args)]
#[command(next_help_heading = "Batch on the engine")]
pub(super) struct BatchArgs {
    /// How many requests [default: 8 for each processor]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    requests: Option<u64>,
    /// Exponent lengths that take turns, each with a seeded key of its own [default: one private key]
    #[arg(long, value_name = "H,H,...", value_delimiter = ',', value_parser = count::<usize>, conflicts_with_all = ["key", "modulus", "op", "exponent_bits"])]
    mix: Vec<usize>,
}

impl BatchArgs {
    pub(super) fn given(&self) -> [(&'static str, bool); 2] {
        [("--requests", self.requests.is_some()), ("--mix", !self.mix.is_empty())]
    }
}

struct Report {
    system: System,
    has_own_table: bool,
    mode: Mode,
    op: Op,
    keys: Vec<Job>,
    batch: Batch,
}

pub(super) fn execute(
    args: &Args,
    Setup { mode, table, .. }: &Setup,
    console: &mut Console,
) -> Result<()> {
    let single =
        args.job.given_for_rsa().into_iter().filter(|flag| ["--base", "--crt"].contains(&flag.0));
    refuse(
        single.chain([("--show-private", args.show_private)]),
        "a single job; use --arch accelerator",
    )?;
    let engine = |design: &Design| args.system.engine(*design, table.as_ref());
    let (design, op, keys) = if args.batch.mix.is_empty() {
        let plan = args.job.plan(&args.design, |design, _| engine(design).map(drop))?;
        let task = &plan.tasks[plan.tasks.len() - 1];
        (plan.design, task.op, vec![task.job.clone()])
    } else {
        let design = args.design.build(None)?;
        let key = |(&length, index)| {
            seeded_key(&design, length, Random::new(args.job.seed, "mix", index))
        };
        (design, Op::Modexp, args.batch.mix.iter().zip(0..).map(key).collect::<Result<_, _>>()?)
    };
    let longest = keys.iter().map(|key| host::exponent_bits(&design, key)).fold(0, usize::max);
    let system = engine(&design)?.holding_exponents(longest);
    note_size(&system);
    let cores = system.config.cores as u64;
    let requests = args.batch.requests.unwrap_or((ROUNDS * cores).max(keys.len() as u64));
    ensure!(
        requests == 0 || requests >= keys.len() as u64,
        "--mix has more lengths than there are --requests"
    );
    let mut progress = Progress::new("requests", requests);
    let batch =
        batch::run(&system, &keys, (requests, args.job.seed), *mode, |done| progress.set(done))?;
    drop(progress);
    if batch.is_saturated() && requests < SETTLED_ROUNDS * cores {
        note(format_args!(
            "the first requests share one command, so a saturated engine settles only from --requests {}",
            SETTLED_ROUNDS * cores
        ));
    }
    let report = Report { system, has_own_table: table.is_some(), mode: *mode, op, keys, batch };
    if console.is_json() { console.object(&report.json()) } else { console.line(report.text()) }
}

fn seeded_key(design: &Design, exponent_bits: usize, mut random: Random) -> Result<Job, Error> {
    let exponent = random.bits(exponent_bits.min(host::LONGEST_EXPONENT));
    Job::new(random.odd(design.bits()), exponent, BigUint::ZERO)?.with_exponent_bits(exponent_bits)
}

impl Report {
    fn lengths(&self) -> Vec<usize> {
        self.keys.iter().map(|key| host::exponent_bits(&self.system.design, key)).collect()
    }

    /// Table I is for full-length requests that keep a full device busy.
    fn published(&self) -> Option<&'static Printed> {
        let System { design, config, budget, capacity, .. } = &self.system;
        let is_the_papers = !self.has_own_table
            && budget == capacity
            && self.batch.requests.is_multiple_of(config.cores as u64)
            && self.lengths() == [1024]
            && papers::published(design, 1024).is_some();
        papers::find(&format!("engine.s{}.throughput", config.processor.word_bits))
            .filter(|_| is_the_papers)
    }

    fn text(&self) -> String {
        let Self { system, batch, mode, .. } = self;
        let time = |cycles| duration(system.time_ns(cycles));
        let fitted = system.budget.map(|area| {
            format!(", which fit {} {}", grouped(area as u64), system.blocks.area_unit)
        });
        let lengths: Vec<String> = self.lengths().iter().map(usize::to_string).collect();
        let heading = format!(
            "RSA crypto-engine (Saggese, Basile et al.)\n\
             N = {}{}; {}; {mode} mode\n\
             {} with H = {}; every result agrees with num-bigint",
            counted(system.config.cores, "processor"),
            fitted.unwrap_or_default(),
            papers::describe(&system.design).sizes,
            counted(batch.requests as usize, "request"),
            lengths.join(", "),
        );
        let row = |label: &str, text: String| vec![label.to_owned(), text];
        let mut totals = vec![row(
            "throughput",
            format!("{} operations/s", significant(batch.throughput(system))),
        )];
        totals.extend(
            self.published().map(|it| row("  published", format!("{} in {}", it.value, it.source))),
        );
        let latencies =
            PERCENTILES.map(|(name, percent)| format!("{name} {}", time(batch.latency(percent))));
        let effect =
            if batch.is_saturated() { ", which saturates the main controller" } else { "" };
        let limit = format!("the {}{effect}", batch.bottleneck());
        totals.extend([
            row("limited by", limit),
            row(
                "time",
                format!(
                    "{} in {} cycles, after {} to load the keys",
                    time(batch.cycles),
                    grouped(batch.cycles),
                    time(batch.key_cycles)
                ),
            ),
            row("latency", latencies.join(", ")),
        ]);
        let shared = batch.shared().map(|(name, share)| vec![format!("  {name}"), percent(share)]);
        let processors: Vec<String> = batch.processors().into_iter().map(percent).collect();
        let usage = format!(
            "Use of the shared resources:\n{}\nUse of each processor:\n{}",
            table("<>", &shared),
            wrapped(&processors)
        );
        [heading, table("<<", &totals), usage, table("<<", &Hardware::from(system.clone()).rows())]
            .join("\n\n")
    }

    fn json(&self) -> Value {
        let Self { system, batch, .. } = self;
        let (hardware, spec) = (Hardware::from(system.clone()), json!(Spec::of(&system.design)));
        let first = batch.first.iter().map(|(base, answer)| {
            let compute = host::last_cycle(&system.design, &self.keys[0]);
            json!({
                "op": self.op.name(),
                "modulus": hex(self.keys[0].modulus()),
                "base": hex(base),
                "result": hex(&answer.result),
                "cycles": answer.latency,
                "time_ns": system.time_ns(answer.latency),
                "phases": { "compute": compute, "transfer": answer.latency - compute },
            })
        });
        let mut usage: Value = batch
            .shared()
            .into_iter()
            .map(|(name, share)| (name.replace(' ', "_"), share))
            .collect();
        usage["processors"] = batch.processors().into();
        let latency = |(name, percent)| (name, system.time_ns(batch.latency(percent)));
        json!({
            "arch": "engine",
            "variant": spec["variant"],
            "bits": system.design.bits(),
            "s": spec["s"],
            "mode": self.mode.to_string(),
            "cores": system.config.cores,
            "requests": batch.requests,
            "exponent_bits": self.lengths(),
            "ops_per_second": batch.throughput(system),
            "bottleneck": batch.bottleneck(),
            "cycles": batch.cycles,
            "time_ns": system.time_ns(batch.cycles),
            "latency_ns": PERCENTILES.into_iter().map(latency).collect::<Value>(),
            "usage": usage,
            "device": hardware.timing.device,
            "clock": hardware.clock_json(),
            "area": hardware.area_json(),
            "runs": first.collect::<Value>(),
        })
    }
}
