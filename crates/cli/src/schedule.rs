//! `cryptosim schedule`.

use std::path::PathBuf;

use anyhow::Result;
use cryptosim_tasks::schedule::{self, Latencies, Report, Request, Slot};

use crate::console::Console;
use crate::layout::{cells, grouped, table};
use crate::values::count;

/// Find the shortest schedule of a field formula on multipliers with a memory each
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// double, add, ladder, or a file of lines like `t = x * y`
    #[arg(long, value_name = "NAME|FILE")]
    formula: String,
    /// How many multipliers [default: 2]
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    multipliers: Option<usize>,
    /// Take the latency of a ring of this many DSP multipliers, transfers included
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    dsps: Option<usize>,
    /// Take the latencies of the processor for a field of this size [default: 160]
    #[arg(long, value_name = "K", value_parser = count::<usize>)]
    bits: Option<usize>,
    /// Take the latencies of the processor for this curve
    #[arg(long, value_name = "NAME|FILE", conflicts_with = "bits")]
    curve: Option<String>,
    /// Cycles for a multiplication [default: the processor's, 598 at 160 bits]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    multiply_cycles: Option<u64>,
    /// Cycles for an addition, a subtraction or a halving [default: the processor's, 41 at 160 bits]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    add_cycles: Option<u64>,
    /// Cycles of the adder to copy a product to the other memories [default: as for an addition]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    copy_cycles: Option<u64>,
    /// Draw the schedule to a .svg or .png file
    #[arg(long, value_name = "FILE")]
    gantt: Option<PathBuf>,
    /// Write the schedule as a program for $readmemh, with its memory map
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Let an output replace a file that is not of its kind
    #[arg(long)]
    force: bool,
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim schedule --formula ladder --multipliers 5 --gantt ladder.svg
  cryptosim schedule --formula add --curve P-256 --export add.memh
  cryptosim schedule --formula mine.txt --multipliers 3 --multiply-cycles 100 --add-cycles 9";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let request = Request {
        formula: args.formula.clone(),
        multipliers: args.multipliers,
        dsps: args.dsps,
        bits: args.bits,
        curve: args.curve.clone(),
        multiply_cycles: args.multiply_cycles,
        add_cycles: args.add_cycles,
        copy_cycles: args.copy_cycles,
        gantt: args.gantt.clone(),
        export: args.export.clone(),
        force: args.force,
    };
    let report = schedule::execute(&request, console)?;
    console.show(&report, |report| text(&args.formula, report))
}

fn text(name: &str, report: &Report) -> String {
    let Latencies { multiply, add, copy } = report.latencies;
    let proof = if report.optimal {
        "proved least".to_owned()
    } else {
        format!("not proved least; none is shorter than {}", grouped(report.lower_bound))
    };
    let [multipliers, adder] = [report.multiplier_usage, report.adder_usage].map(|it| 100.0 * it);
    let summary = [
        ("formula", name.to_owned()),
        ("multipliers", report.multipliers.to_string()),
        ("latencies", format!("multiply {multiply}, add {add}, copy {copy}")),
        ("cycles", format!("{}, {proof}", grouped(report.cycles))),
        ("copies", report.copies.to_string()),
        ("usage", format!("multipliers {multipliers:.1}%, adder {adder:.1}%")),
    ];
    let summary = summary.map(|(label, text)| vec![label.to_owned(), text]);
    let row = |slot: &Slot| {
        vec![grouped(slot.start), grouped(slot.end), slot.unit.clone(), slot.work.clone()]
    };
    let header = cells(["start", "end", "unit", "work"]);
    let rows: Vec<_> = [header].into_iter().chain(report.slots.iter().map(row)).collect();
    format!("{}\n\n{}", table("<<", &summary), table(">><<", &rows))
}
