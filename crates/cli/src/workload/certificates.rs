//! `cryptosim workload certificates`.

use anyhow::Result;
use cryptosim_tasks::workload::certificates::{self, Blame, Report, Request};
use cryptosim_tasks::workload::figure;

use crate::console::Console;
use crate::layout::{cells, counted, duration, grouped, percent, row, significant, table};

pub(super) const AFTER_HELP: &str = "\
Examples:
  cryptosim workload certificates --figure
  cryptosim workload certificates --faulty 2:share --out issued
  cryptosim workload certificates --scheduler npds --costs my-hosts.toml";

pub(super) fn execute(request: &Request, console: &mut Console) -> Result<()> {
    if request.figure {
        let report = figure::execute(request, console)?;
        return console.show(&report, figure_text);
    }
    let report = certificates::execute(request, console)?;
    console.show(&report, text)?;
    crate::verdict(report.failure())
}

fn text(report: &Report) -> String {
    let Report { replicas, scheduler, clients, seed, sizes, exponent_bits, mode, .. } = report;
    let signers = match report.quorum {
        Some(quorum) => format!("any {quorum} of their shares sign"),
        None => "each with the whole key".to_owned(),
    };
    let heading = format!(
        "Certificate service (Saggese, Basile et al.)\n\
         replicas: {replicas}, {signers}; scheduler: {scheduler}; clients: {clients}; seed {seed}\n\
         each engine: {}, {sizes}, H = {exponent_bits}; {mode} mode",
        counted(report.cores, "processor"),
    );
    let [issued, requests] = [report.issued, report.requests].map(|it| grouped(it as u64));
    let serials = match report.diverged {
        0 => "identical on all replicas".to_owned(),
        diverged => format!("differ between replicas on {diverged} requests"),
    };
    let costs =
        if report.has_shipped_costs { "calibrated on Figure 7; see --figure" } else { "yours" };
    let rate = significant(report.certificates_per_second);
    let mut rows = vec![
        row("issued", format!("{issued} of {requests}, each signature verified")),
        row("serial numbers", serials),
        row("throughput", format!("{rate} certificates/s")),
        row("virtual time", duration(report.time_ns)),
        row("processor use", percent(report.processor_use)),
        row("host costs", costs.to_owned()),
    ];
    for (label, blamed) in [("faulty", &report.faulty), ("outvoted", &report.outvoted)] {
        for Blame { replica, fault, times, excluded } in blamed {
            let times = counted(*times, "time") + if *excluded { ", and was excluded" } else { "" };
            rows.push(row(label, format!("replica {replica} returned a wrong {fault} {times}")));
        }
    }
    format!("{heading}\n\n{}", table("<<", &rows))
}

fn figure_text(figure::Report { mode, rows, .. }: &figure::Report) -> String {
    let mut lines = vec![cells(["", "published", "ours", "error", ""])];
    for figure::Row { configuration, printed, ours, error, status, .. } in rows {
        let error = format!("{:+.1}%", 100.0 * error);
        lines.push(cells([configuration, &printed.value, &significant(*ours), &error, status]));
    }
    let source = &rows[0].printed.source;
    format!("Certificates a second, beside {source}; {mode} mode\n\n{}", table("<>>><", &lines))
}
