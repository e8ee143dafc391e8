//! `cryptosim workload srp`.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValue, Resettable};
use cryptosim_catalog::Flag;
use cryptosim_tasks::workload::srp::{self, Cost, Password, Report, Request, Split, Version};

use crate::console::Console;
use crate::hardware;
use crate::layout::{cells, duration, grouped, percent, table};
use crate::options::{DesignArgs, ModeArg};
use crate::values::{choice, count};
use crate::vectors::LayoutArgs;

/// Register a user and log on with SRP, with each exponentiation on an RSA design
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_args(for_rsa))]
pub(super) struct Args {
    /// The protocol [default: 3]
    #[arg(long, ignore_case = true, alias = "srp", value_parser = choice([
        (Version::Three, PossibleValue::new("3").aliases(["srp-3", "srp3"]).help("SRP-3 of RFC 2945, as in the paper")),
        (Version::SixA, PossibleValue::new("6a").aliases(["srp-6a", "srp6a"]).help("SRP-6a of RFC 5054")),
    ]))]
    protocol: Option<Version>,
    /// The bits of an RFC 5054 group, or a TOML file with n and g [default: 1024]
    #[arg(long, value_name = "BITS|FILE")]
    group: Option<String>,
    /// The user's name [default: user]
    #[arg(long)]
    user: Option<String>,
    /// Take the password from this file's first line [default: one from the seed]
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
    /// Ask for the password on the terminal
    #[arg(long, conflicts_with = "password_file")]
    prompt: bool,
    /// Log on with another password than the registered one
    #[arg(long)]
    wrong_password: bool,
    /// Send this in the place of A
    #[arg(long, value_name = "A")]
    forge_a: Option<String>,
    /// Send this in the place of B
    #[arg(long, value_name = "B")]
    forge_b: Option<String>,
    /// Seed for the salt, a and b [default: 1]
    #[arg(long, value_parser = count::<u64>)]
    seed: Option<u64>,
    /// How to run the design [default: fast]
    #[arg(long, ignore_case = true)]
    mode: Option<ModeArg>,
    /// Take T_CK and area from this table in place of the paper's
    #[arg(long, value_name = "FILE")]
    timing: Option<PathBuf>,
    /// Take them from the shipped table of a chip that is sold today
    #[arg(long, value_name = "NAME", value_parser = crate::options::device())]
    device: Option<&'static cryptosim_timing::Device>,
    /// Write the exponentiations as a set of vectors into this new or empty folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    design: DesignArgs,
    #[command(flatten)]
    layout: LayoutArgs,
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim workload srp
  cryptosim workload srp --protocol 6a --group 2048 --arch systolic --radix 16 --arrays 2
  cryptosim workload srp --arch serial --password-file password.txt --out exchange --format lines";

/// `--arch` may be left out, and nothing on curves applies.
fn for_rsa(arg: clap::Arg) -> clap::Arg {
    match arg.get_id().as_str() {
        "arch" => arg
            .hide_possible_values(true)
            .help("The RSA design: serial, carry-save or systolic [default: systolic]"),
        "format" => arg.requires("out"),
        "curve" | "multipliers" | "algorithm" | "memory" | "affine_tables" => arg.hide(true),
        name if Flag::named(name).is_some() => arg.requires(Resettable::Reset),
        _ => arg,
    }
}

pub(super) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let prompt =
        args.prompt.then_some(Password::Prompt(|| rpassword::prompt_password("Password: ")));
    let request = Request {
        protocol: args.protocol,
        group: args.group.clone(),
        user: args.user.clone(),
        password: args.password_file.clone().map(Password::File).or(prompt),
        wrong_password: args.wrong_password,
        forge_a: args.forge_a.clone(),
        forge_b: args.forge_b.clone(),
        seed: args.seed,
        design: args.design.request(),
        mode: args.mode.map(Into::into),
        timing: args.timing.clone(),
        device: args.device,
        out: args.out.clone(),
        layout: args.layout.request(),
    };
    let report = srp::execute(&request, console)?;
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
