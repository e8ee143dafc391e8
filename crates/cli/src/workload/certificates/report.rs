//! An experiment, or Figure 7, for people and for scripts.

use anyhow::Result;
use cryptosim_catalog::papers;
use cryptosim_workloads::certificates::{Costs, Fault, Faulty, Outcome, Scheduler, Setup, figure};
use serde_json::{Value, json};

use super::FAULTS;
use crate::console::Console;
use crate::layout::{counted, duration, grouped, percent, significant, table};

fn fault_name(fault: Fault) -> &'static str {
    FAULTS[usize::from(fault == Fault::Certificate)].0
}

/// Where replicas diverge, one that loses the vote need not be faulty.
fn blame(report: &Outcome) -> &'static str {
    if report.diverged > 0 { "outvoted" } else { "faulty" }
}

fn scheduler_name(setup: &Setup) -> &'static str {
    match setup.scheduler {
        Scheduler::Pds => "pds",
        Scheduler::Npds => "npds",
        Scheduler::Unscheduled => "none",
    }
}

pub(super) fn text(setup: &Setup, report: &Outcome) -> String {
    let Setup { system, replicas, clients, mode, seed, .. } = setup;
    let signers = if setup.threshold {
        format!("any {} of their shares sign", replicas / 2 + 1)
    } else {
        "each with the whole key".to_owned()
    };
    let heading = format!(
        "Certificate service (Saggese, Basile et al.)\n\
         replicas: {replicas}, {signers}; scheduler: {}; clients: {clients}; seed {seed}\n\
         each engine: {}, {}, H = {}; {mode} mode",
        scheduler_name(setup),
        counted(system.config.cores, "processor"),
        papers::describe(&system.design).sizes,
        report.exponent_bits,
    );
    let row = |label: &str, text: String| vec![label.to_owned(), text];
    let serials = match report.diverged {
        0 => "identical on all replicas".to_owned(),
        diverged => format!("differ between replicas on {diverged} requests"),
    };
    let origin = if setup.costs == Costs::shipped() {
        "calibrated on Figure 7; see --figure"
    } else {
        "yours"
    };
    let mut rows = vec![
        row(
            "issued",
            format!(
                "{} of {}, each signature verified",
                grouped(report.issued as u64),
                grouped(setup.requests as u64)
            ),
        ),
        row("serial numbers", serials),
        row("throughput", format!("{} certificates/s", significant(report.throughput))),
        row("virtual time", duration(report.time_ns)),
        row("processor use", percent(report.processor_use)),
        row("host costs", origin.to_owned()),
    ];
    rows.extend(report.blamed.iter().map(|(&Faulty { replica, fault }, times)| {
        row(
            blame(report),
            format!(
                "replica {} returned a wrong {} {}",
                replica + 1,
                fault_name(fault),
                counted(*times, "time")
            ),
        )
    }));
    format!("{heading}\n\n{}", table("<<", &rows))
}

pub(super) fn json(setup: &Setup, report: &Outcome) -> Value {
    let named = |(&Faulty { replica, fault }, times): (&Faulty, &usize)| {
        json!({
            "replica": replica + 1,
            "fault": fault_name(fault),
            "times": times,
        })
    };
    let mut object = json!({
        "workload": "certificates",
        "mode": setup.mode.to_string(),
        "replicas": setup.replicas,
        "threshold": setup.threshold,
        "scheduler": scheduler_name(setup),
        "cores": setup.system.config.cores,
        "exponent_bits": report.exponent_bits,
        "requests": setup.requests,
        "issued": report.issued,
        "diverged": report.diverged,
        "faulty": [],
        "outvoted": [],
        "certificates_per_second": report.throughput,
        "time_ns": report.time_ns,
        "processor_use": report.processor_use,
    });
    object[blame(report)] = report.blamed.iter().map(named).collect();
    object
}

pub(super) fn compare(costs: Costs, console: &mut Console) -> Result<()> {
    let rows = figure::rows(costs)?;
    let status = |row: &figure::Row| {
        if row.is_calibrated && costs == Costs::shipped() { "calibrated" } else { "predicted" }
    };
    let error = |row: &figure::Row| row.throughput / row.published.number() - 1.0;
    if console.is_json() {
        let object = |row: &figure::Row| {
            json!({
                "configuration": row.published.figure,
                "published": row.published.number(),
                "ours": row.throughput,
                "error": error(row),
                "status": status(row),
            })
        };
        let rows: Value = rows.iter().map(object).collect();
        return console
            .object(&json!({ "workload": "certificates", "mode": "fast", "rows": rows }));
    }
    let mut lines = vec![["", "published", "ours", "error", ""].map(str::to_owned).to_vec()];
    lines.extend(rows.iter().map(|row| {
        let error = format!("{:+.1}%", 100.0 * error(row));
        vec![
            row.published.figure.clone(),
            row.published.value.clone(),
            significant(row.throughput),
            error,
            status(row).to_owned(),
        ]
    }));
    let source = &rows[0].published.source;
    console.line(format_args!(
        "Certificates a second, beside {source}; fast mode\n\n{}",
        table("<>>><", &lines)
    ))
}
