//! A point multiplication, for people.

use cryptosim_tasks::hardware::Hardware;
use cryptosim_tasks::run::ecc::{Load, Report, Run};

use super::power;
use crate::hardware::{self, purpose};
use crate::layout::{cells, counted, duration, full, grouped, row, significant, table};

pub(super) fn text(report: &Report) -> String {
    let Report { choice, curve, mode, hardware, runs: [run], config, origin, .. } = report;
    let units = config.units();
    let (multiply, add) = (grouped(units.multiply), units.add);
    let latencies = match config.ring() {
        None => format!(
            "a multiplication takes {multiply} cycles and an addition {add} [calibrated on section 4.2]"
        ),
        Some(ring) => format!(
            "a multiplication on a ring of {} takes {multiply} cycles with its transfers, and an addition {add}\n\
             {} elements give the shortest product; more gain nothing",
            ring.elements,
            ring.most_useful()
        ),
    };
    let mut heading = format!(
        "Elliptic-curve processor (Laue and Huss)\n\
         {curve}, {} x 32 bits; {}, {} memory; {}{}; {mode} mode; {origin}\n\
         {latencies}",
        config.words(),
        counted(config.multipliers, "multiplier"),
        choice.word("memory").unwrap_or_default(),
        choice.word("algorithm").unwrap_or_default(),
        if choice.word("affine_tables") == Some("yes") { " on affine tables" } else { "" },
    );
    heading.extend(report.load.map(|Load { adder_usage, multiplier_usage, bottleneck }| {
        let limit = if bottleneck == "adder" { ": the adder limits it" } else { "" };
        let [adder, multiplier] = [adder_usage, multiplier_usage].map(|share| 100.0 * share);
        format!("\nthe adder is busy for {adder:.0}% of the cycles, and a multiplier for {multiplier:.0}%{limit}")
    }));
    let mut values = Vec::from_iter(run.scalar.as_ref().map(|scalar| row("k", full(&scalar.0))));
    match run.result.coordinates() {
        Some((x, y)) => {
            values.extend([row("x", full(x)), row("y", full(y) + "  agrees with num-bigint")]);
        }
        None => values.push(row("kP", "infinity  agrees with num-bigint".to_owned())),
    }
    [heading, table("<<", &values), cycles(run, hardware), table("<<", &hardware::rows(hardware))]
        .join("\n\n")
}

fn cycles(run: &Run, hardware: &Hardware) -> String {
    let &Run { cycles, precompute_cycles, published_clock: clock, .. } = run;
    let row = |label: &str, cycles: u64, remark: &str| {
        let time = hardware.time_ns(cycles).map_or(String::new(), duration);
        vec![label.to_owned(), grouped(cycles), time, remark.to_owned()]
    };
    let beside = |ours: u64, published: u64| {
        let remark = format!(
            "{} at {} MHz, {}; ours is {:+.1}%",
            duration(published as f64 * 1e3 / clock.number()),
            clock.value,
            clock.source,
            100.0 * (ours as f64 / published as f64 - 1.0)
        );
        vec!["published".to_owned(), grouped(published), String::new(), remark]
    };
    let mut rows = vec![cells(["", "cycles", "time"])];
    for (phase, cycles) in &run.phases.0 {
        rows.push(row(&format!("  {}", phase.name), *cycles, &purpose(phase)));
    }
    let rate = run.time_ns.map(|time| format!("{} operations/s", significant(1e9 / time)));
    rows.push(row("simulated cycles", cycles, &rate.unwrap_or_default()));
    rows.extend(run.published_cycles.map(|it| beside(cycles, it)));
    if precompute_cycles > 0 {
        rows.extend([
            Vec::new(),
            row("precomputation", precompute_cycles, "once for each point, before the rest"),
        ]);
        rows.extend(run.published_precompute_cycles.map(|it| beside(precompute_cycles, it)));
    }
    if let Some(toggles) = &run.toggles {
        rows.push(Vec::new());
        rows.extend(power::lines(toggles));
    }
    table("<>><", &rows)
}
