//! `cryptosim schedule`.

use anyhow::Result;
use cryptosim_tasks::schedule::{self, Latencies, Report, Request, Slot};

use crate::console::Console;
use crate::layout::{cells, grouped, table};

pub(crate) const AFTER_HELP: &str = "\
Examples:
  cryptosim schedule --formula ladder --multipliers 5 --gantt ladder.svg
  cryptosim schedule --formula add --curve P-256 --export add.memh
  cryptosim schedule --formula mine.txt --multipliers 3 --multiply-cycles 100 --add-cycles 9";

pub(crate) fn execute(request: &Request, console: &mut Console) -> Result<()> {
    let report = schedule::execute(request, console)?;
    console.show(&report, |report| text(&request.formula, report))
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
