//! A batch on the engine, for people.

use cryptosim_tasks::run::engine::{Report, Usage};

use super::power;
use crate::hardware;
use crate::layout::{
    checks, counted, duration, grouped, percent, row, significant, table, wrapped,
};

pub(super) fn text(report: &Report) -> String {
    let Report { sizes, mode, .. } = report;
    let fitted = report
        .budget
        .as_ref()
        .map(|(area, unit)| format!(", which fit {} {unit}", grouped(*area as u64)));
    let lengths: Vec<String> = report.exponent_bits.iter().map(usize::to_string).collect();
    let heading = format!(
        "RSA crypto-engine (Saggese, Basile et al.)\n\
         N = {}{}; {sizes}; {mode} mode\n\
         {} with H = {}; {}",
        counted(report.cores, "processor"),
        fitted.unwrap_or_default(),
        counted(report.requests as usize, "request"),
        lengths.join(", "),
        checks(report.checked_by_num_bigint, report.requests),
    );
    [heading, totals(report), usage(&report.usage), table("<<", &hardware::rows(&report.hardware))]
        .join("\n\n")
}

fn totals(report: &Report) -> String {
    let mut rows =
        vec![row("throughput", format!("{} operations/s", significant(report.ops_per_second)))];
    rows.extend(
        report.published.map(|it| row("  published", format!("{} in {}", it.value, it.source))),
    );
    let effect = if report.is_saturated { ", which saturates the main controller" } else { "" };
    let time = format!(
        "{} in {} cycles, after {} to load the keys",
        duration(report.time_ns),
        grouped(report.cycles),
        duration(report.key_time_ns)
    );
    let latencies: Vec<String> = report
        .latency_ns
        .0
        .iter()
        .map(|(name, time)| format!("{name} {}", duration(*time)))
        .collect();
    rows.extend([
        row("limited by", format!("the {}{effect}", report.bottleneck)),
        row("time", time),
        row("latency", latencies.join(", ")),
    ]);
    if let Some(toggles) = &report.toggles {
        rows.extend(power::lines(toggles));
        let is_whole = toggles.edges == report.cycles;
        rows.extend(
            is_whole.then(|| row("  per request", grouped(toggles.toggles / report.requests))),
        );
    }
    table("<<", &rows)
}

fn usage(Usage { shared, processors }: &Usage) -> String {
    let shared: Vec<_> =
        shared.0.iter().map(|(name, share)| row(&format!("  {name}"), percent(*share))).collect();
    let processors: Vec<String> = processors.iter().copied().map(percent).collect();
    format!(
        "Use of the shared resources:\n{}\nUse of each processor:\n{}",
        table("<>", &shared),
        wrapped(&processors)
    )
}
