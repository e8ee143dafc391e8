//! `cryptosim workload srp`.

use anyhow::Result;
use cryptosim_tasks::workload::srp::{self, Cost, Report, Request, Split};

use crate::console::Console;
use crate::hardware;
use crate::layout::{cells, duration, grouped, percent, table};

pub(super) const AFTER_HELP: &str = "\
Examples:
  cryptosim workload srp
  cryptosim workload srp --protocol 6a --group 2048 --arch systolic --radix 16 --arrays 2
  cryptosim workload srp --arch serial --password-file password.txt --out exchange --format lines";

pub(super) fn execute(request: &Request, console: &mut Console) -> Result<()> {
    let report = srp::execute(request, console)?;
    console.show(&report, text)?;
    crate::verdict(report.failure())
}

fn text(report: &Report) -> String {
    let Report { protocol, title, sizes, mode, transfer_cycles, .. } = report;
    let verdict =
        if report.accepted { "accepted, and both sides hold the same key" } else { "REJECTED" };
    let heading = format!(
        "{protocol} log-on with an N of {} bits: {verdict}\nOn each side: {title}\n{sizes}; {mode} mode",
        report.modulus.0.bits()
    );
    let mut rows =
        vec![cells(["", "exponent", "cycles", "time", "stopping early", "time", "saves"])];
    for (side, total) in &report.totals.0 {
        rows.push(cost_row(side, "", total));
        for step in report.steps.iter().filter(|step| step.side == side) {
            let bits = format!("{} bits", step.true_bits);
            rows.push(cost_row(&format!("  {}", step.name), &bits, &step.cost));
        }
    }
    let Split { in_software, host } = &report.paper_split;
    rows.push(cost_row(&format!("host without {in_software}"), "", host));
    let mut remarks = format!(
        "In the paper the host computes {in_software} in software. Software time is not modelled."
    );
    if *transfer_cycles > 0 {
        remarks += &format!(
            "\n{transfer_cycles} of the cycles are in the dual-port memories; each side loads N and R^2 once."
        );
    }
    [heading, table("<>>>>>>", &rows), remarks, table("<<", &hardware::rows(&report.hardware))]
        .join("\n\n")
}

fn cost_row(label: &str, bits: &str, cost: &Cost) -> Vec<String> {
    let [full, short] = [cost.cycles, cost.short_cycles].map(grouped);
    let [time, short_time] =
        [cost.time_ns, cost.short_time_ns].map(|it| it.map_or("-".to_owned(), duration));
    cells([label, bits, &full, &time, &short, &short_time, &percent(cost.saving())])
}
