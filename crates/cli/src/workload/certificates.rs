//! `cryptosim workload certificates`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::builder::PossibleValue;
use cryptosim_tasks::workload::certificates::{
    self, Blame, Faulty, Forgery, Report, Request, Scheduler,
};
use cryptosim_tasks::workload::figure;

use crate::console::Console;
use crate::layout::{cells, counted, duration, grouped, percent, row, significant, table};
use crate::options::{ModeArg, SystemArgs};
use crate::values::{choice, count, list};

/// Issue certificates on replicated engines with threshold RSA, in virtual time
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_args(exclude_figure))]
pub(super) struct Args {
    /// Run the five configurations of the paper's Figure 7, and show its figures beside ours
    #[arg(long)]
    figure: bool,
    /// Take host and network costs from this TOML file
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,
    /// How many replicas, 1 to 9 [default: 3]
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    replicas: Option<usize>,
    /// How a replica orders its threads [default: pds]
    #[arg(long, ignore_case = true, value_parser = choice([
        (Scheduler::Pds, PossibleValue::new("pds").help("Preemptive deterministic scheduling, in rounds")),
        (Scheduler::Npds, PossibleValue::new("npds").help("One thread at a time")),
        (Scheduler::Unscheduled, PossibleValue::new("none").alias("unscheduled").help("No order, so the replicas diverge")),
    ]))]
    scheduler: Option<Scheduler>,
    /// Give each replica the whole key in place of a share
    #[arg(long)]
    no_threshold: bool,
    /// Replicas, counted from 1, that return a wrong share, or a wrong certificate
    #[arg(long, value_name = "N[:share|:certificate]", value_parser = |text: &str| list(text, fault))]
    faulty: Vec<Faults>,
    /// Clients, each of which asks again when it is answered [default: 50]
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    clients: Option<usize>,
    /// Requests in all [default: 300]
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    requests: Option<usize>,
    /// Seed for the shares and the threads' timing [default: 1]
    #[arg(long, value_parser = count::<u64>)]
    seed: Option<u64>,
    /// The authority's private RSA key [default: one on shipped safe primes]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// The shipped key's length: 1024 or 2048 [default: 1024]
    #[arg(long, value_name = "K", conflicts_with = "key", value_parser = count::<usize>)]
    bits: Option<usize>,
    /// Word size of the engines' processors [default: 64]
    #[arg(long, value_name = "S", value_parser = count::<usize>)]
    s: Option<usize>,
    /// How to run the engines [default: fast]
    #[arg(long, ignore_case = true)]
    mode: Option<ModeArg>,
    /// Take T_CK and area from this table in place of the papers'
    #[arg(long, value_name = "FILE")]
    timing: Option<PathBuf>,
    /// Write public.pem, and each certificate with its signature, into this new or empty folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    system: SystemArgs,
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim workload certificates --figure
  cryptosim workload certificates --faulty 2:share --out issued
  cryptosim workload certificates --scheduler npds --costs my-hosts.toml";

/// The figure settles everything but the costs and the timing table.
fn exclude_figure(arg: clap::Arg) -> clap::Arg {
    if ["figure", "costs", "timing"].contains(&arg.get_id().as_str()) {
        arg
    } else {
        arg.conflicts_with("figure")
    }
}

/// The value of one `--faulty`.
type Faults = Vec<Faulty>;

fn fault(text: &str) -> Result<Faulty> {
    let (replica, kind) = text.split_once(':').unwrap_or((text, "share"));
    let replica = count::<usize>(replica)?.checked_sub(1).context("replicas count from 1")?;
    let fault = match kind.trim().to_ascii_lowercase().as_str() {
        "share" => Forgery::Share,
        "certificate" => Forgery::Certificate,
        _ => bail!("a fault is `share` or `certificate`"),
    };
    Ok(Faulty { replica, fault })
}

pub(super) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    if args.figure {
        let request = figure::Request { costs: args.costs.clone(), timing: args.timing.clone() };
        let report = figure::execute(&request, console)?;
        return console.show(&report, figure_text);
    }
    let request = Request {
        costs: args.costs.clone(),
        replicas: args.replicas,
        scheduler: args.scheduler,
        no_threshold: args.no_threshold,
        faulty: args.faulty.concat(),
        clients: args.clients,
        requests: args.requests,
        seed: args.seed,
        key: args.key.clone(),
        bits: args.bits,
        s: args.s,
        system: args.system.request(),
        mode: args.mode.map(Into::into),
        timing: args.timing.clone(),
        out: args.out.clone(),
    };
    let report = certificates::execute(&request, console)?;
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
