//! `cryptosim explore`.

use anyhow::Result;
use cryptosim_tasks::explore::{self, Report, Request};

use crate::console::{Console, with_flags};
use crate::sheet::Format;

/// Sweep designs and sizes, find the best one within your limits, and mark the Pareto front
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// How to print the points. CSV and JSON always have them all
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    /// List every point, not only the feasible ones on the front
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    request: Request,
}

const AFTER_HELP: &str = "\
A list has commas between its items, and may hold ranges such as 1..16. A design's flag that you leave out
lists its default values, and all its others are searched for a better answer. A design whose time depends on
the secret is an answer only if you name it, as with --window 1.

Examples:
  cryptosim explore --device ecp5-85k --bits 2048
  cryptosim explore --device artix7-100t --clock 150MHz --bits 2048 --bus axi4-lite
  cryptosim explore --device ecp5-25k --bits 3072 --op verify --max-latency 10ms
  cryptosim explore --device ecp5-25k --security 128 --op verify --max-latency 10ms
  cryptosim explore --device ecp5-45k --bits 2048 --max-dsps 32 --max-brams 16
  cryptosim explore --bits 2048 --max-area 10000
  cryptosim explore --bits 1024 --max-latency 50ms --convert LUTs=0.5,LEs=0.5
  cryptosim explore --arch ecc --curve P-256,P-384 --multipliers 1..4 --format csv
  cryptosim explore study.toml --timing my-chip.csv --plots plots";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let report = explore::execute(&args.request, console)?;
    match if console.is_json() { Format::Json } else { args.format } {
        Format::Json => console.report(&report),
        Format::Csv => report.csv_lines().try_for_each(|line| console.line(line)),
        format @ (Format::Text | Format::Markdown) => console.line(text(&report, format, args.all)),
    }
}

fn text(report: &Report, format: Format, lists_all: bool) -> String {
    let mut sections = vec![report.question() + ":"];
    sections.extend(report.answers().map(|sheet| format.table(&sheet)));
    sections.extend(report.cautions());
    sections.extend(report.commands());
    let (heading, points) = if lists_all {
        ("All points:", report.all_points())
    } else {
        ("Within the limits and on the front of area, latency and throughput:", report.front())
    };
    if let Some(points) = points {
        sections.extend([heading.to_owned(), format.table(&points)]);
    }
    sections.push(with_flags(report.remarks().join("\n")));
    sections.join("\n\n")
}
