//! `cryptosim reproduce`.

use anyhow::Result;
use cryptosim_tasks::reproduce::{self, Report, Request, Row, Section, ours, place, tolerance};

use crate::console::Console;
use crate::layout::{WIDTH, cells, paragraph, table};
use crate::sheet::Format;

/// Set every figure of the five papers beside the one that our models give
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// How to print the ledger
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    request: Request,
}

const AFTER_HELP: &str = "\
It exits 1 if any row is a mismatch. A figure that is unexplained, or a claim that fails, is reported and does not change the exit status.

Examples:
  cryptosim reproduce
  cryptosim reproduce laue --format markdown";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let report = reproduce::execute(&args.request, console)?;
    match if console.is_json() { Format::Json } else { args.format } {
        Format::Json => console.report(&report)?,
        Format::Csv => console.line(report.sheet().csv())?,
        format @ (Format::Text | Format::Markdown) => console.line(text(&report, format))?,
    }
    crate::verdict(report.failure())
}

/// The room that the other columns leave for a figure's name.
const FIGURE_WIDTH: usize = WIDTH - 62;

fn text(report: &Report, format: Format) -> String {
    let is_text = format == Format::Text;
    let fit = |text: &str, first, rest| {
        if is_text { paragraph(text, first, rest) } else { format!("{first}{text}") }
    };
    let list =
        |items: &[String]| Vec::from_iter(items.iter().map(|it| fit(it, "- ", "  "))).join("\n");
    let mut parts = vec![list(&report.summary())];
    for Section { title, figures, sheet, claims, inputs, not_modelled } in report.sections() {
        parts.push(fit(&title, "## ", "   "));
        parts.push(if is_text { narrow(&figures) } else { sheet.markdown() });
        parts.extend(claims.first().map(|_| format!("Claims:\n\n{}", list(&claims))));
        parts.extend(inputs.map(|sheet| format!("Inputs:\n\n{}", format.table(&sheet))));
        parts.push(format!("Not modelled:\n\n{}", list(not_modelled)));
    }
    parts.join("\n\n")
}

/// The `figures` under their tables and sections, with their reasons as numbered notes.
fn narrow(figures: &[&Row]) -> String {
    let mut rows = vec![cells(["", "paper", "ours", "off", "allowed", "status"])];
    let (mut places, mut notes) = (Vec::new(), Vec::new());
    figures.iter().for_each(|row| _ = number(&mut places, place(row.printed)));
    for heading in places {
        rows.push(vec![heading.clone()]);
        for row in figures.iter().filter(|row| place(row.printed) == heading) {
            let printed = row.printed;
            let off = row.difference().map(|it| format!("{:+.1}%", 100.0 * it / printed.number()));
            let off = off.filter(|it| it[1..] != *"0.0%" && it.len() < 8).unwrap_or_default();
            let note = row.reason.map(|reason| format!(" {}", number(&mut notes, reason)));
            let status = format!("{}{}", row.status, note.unwrap_or_default());
            let name = match printed.unit.as_str() {
                "" | "cycles" | "BRAMs" => printed.figure.clone(),
                unit => format!("{} ({unit})", printed.figure),
            };
            let options = textwrap::Options::new(FIGURE_WIDTH).initial_indent("  ");
            let lines = textwrap::wrap(&name, options.subsequent_indent("    "));
            rows.push(cells([
                &lines[0],
                &printed.value,
                &ours(row),
                &off,
                &tolerance(printed),
                &status,
            ]));
            rows.extend(lines[1..].iter().map(|line| cells([line])));
        }
    }
    let note = |(text, number): (&&str, usize)| {
        paragraph(&format!("{text}."), &format!("{number:>2}. "), "    ")
    };
    let notes: Vec<_> = notes.iter().zip(1..).map(note).collect();
    format!("{}\n\n{}", table("<>>>><", &rows), notes.join("\n")).trim_end().to_owned()
}

/// The number of `item` in `list`, from 1. It is added if it is new.
fn number<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    1 + list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
