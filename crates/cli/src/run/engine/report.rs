//! A batch for people and for scripts.

use cryptosim_catalog::host;
use cryptosim_catalog::papers::{self, Printed};
use cryptosim_catalog::spec::Spec;
use cryptosim_catalog::system::System;
use cryptosim_catalog::system::batch::Batch;
use cryptosim_catalog::{Job, Mode};
use serde_json::{Value, json};

use crate::hardware::Hardware;
use crate::layout::{counted, duration, grouped, hex, percent, significant, table, wrapped};
use crate::options::Op;

const PERCENTILES: [(&str, u64); 5] =
    [("min", 0), ("p50", 50), ("p90", 90), ("p99", 99), ("max", 100)];

pub(super) struct Report {
    pub(super) system: System,
    pub(super) has_own_table: bool,
    pub(super) mode: Mode,
    pub(super) op: Op,
    pub(super) keys: Vec<Job>,
    pub(super) batch: Batch,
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

    pub(super) fn text(&self) -> String {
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

    pub(super) fn json(&self) -> Value {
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
