//! A job of a block on a bus, for people.

use cryptosim_tasks::run::block::Report;

use crate::hardware;
use crate::layout::{counted, full, grouped, row, table};

pub(super) fn text(report: &Report) -> String {
    let Report { arch, settings, bus, mode, hardware, runs: [run], does, .. } = report;
    let sizes: String = settings.0.iter().map(|(name, value)| format!(" {name}={value}")).collect();
    let heading = format!(
        "A block on {bus} that {does}\n{} of {arch}{sizes}; {mode} mode",
        counted(report.processors, "core")
    );
    let mut values = vec![row("valid", format!("{}  agrees with num-bigint", run.valid))];
    values.extend(run.outputs.0.iter().map(|(name, value)| row(name, full(&value.0))));
    let mut cycles = hardware::phase_rows(hardware, &run.phases, run.cycles);
    if run.prepare_cycles > 0 {
        cycles.push(vec!["once for each key".to_owned(), grouped(run.prepare_cycles)]);
    }
    [heading, table("<<", &values), table("<>><", &cycles), table("<<", &hardware::rows(hardware))]
        .join("\n\n")
}
