//! `cryptosim report`.

use std::path::PathBuf;

use anyhow::Result;
use cryptosim_catalog::papers;
use cryptosim_plots::Format;
use serde_json::json;

use crate::console::Console;
use crate::explore::report::{NO_ANSWER, Report};
use crate::options::StudyArgs;
use cryptosim_tasks::reproduce::{self, Report as Ledger, not_modelled};
use cryptosim_tasks::sheet::escaped;
use cryptosim_tasks::staging::StagedFile;

/// Write one HTML file with a study's answers, plots and points, and the ledger
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// The file to write
    #[arg(long, value_name = "FILE", default_value = "report.html")]
    out: PathBuf,
    #[command(flatten)]
    study: StudyArgs,
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim report
  cryptosim report study.toml --timing my-chip.csv --out my-chip.html";

const HEAD: &str = "<!DOCTYPE html>
<html lang=en><head><meta charset=utf-8><title>cryptosim report</title><style>
body { font: 15px/1.45 sans-serif; margin: 2em auto; max-width: 80em; padding: 0 1em; color: #111; background: #fff }
table { border-collapse: collapse; font-size: 13px; margin: 1em 0 }
th, td { border-bottom: 1px solid #ddd; padding: 2px 10px; text-align: left }
.n { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
svg { max-width: 100%; height: auto }
</style></head><body>
<h1>cryptosim report</h1>
";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let (study, sweep) = args.study.sweep()?;
    let file = StagedFile::create(&args.out)?;
    let ledger = reproduce::execute(&Default::default(), console)?;
    let sections = [study_section(&Report { study, sweep })?, ledger_section(&ledger)].concat();
    file.commit_with(format!("{HEAD}{sections}</body></html>\n").as_bytes())?;
    let path = args.out.display().to_string();
    if console.is_json() {
        console.object(&json!({ "report": path }))?
    } else {
        console.line(format_args!("Wrote {path}"))?
    }
    crate::verdict(ledger.failure())
}

fn study_section(report: &Report) -> Result<String> {
    let mut html = tagged("h2", "Study") + &tagged("p", &report.question());
    html += &report.answers().map_or(tagged("p", NO_ANSWER), |sheet| sheet.html());
    html += &tagged("p", &report.remarks().join(" "));
    for (_, plot) in report.sweep.plots() {
        html += &String::from_utf8(plot.render(Format::Svg)?)?;
    }
    let points = report.points(|_| true).map(|sheet| sheet.html()).unwrap_or_default();
    Ok(format!("{html}<details><summary>All points</summary>\n{points}</details>\n"))
}

fn ledger_section(ledger: &Ledger) -> String {
    let mut html = tagged("h2", "Ledger") + &tagged("p", &ledger.summary());
    for paper in papers::all() {
        html += &tagged("h3", &paper.title);
        html += &ledger.sheet(Some(paper)).html();
        html += &tagged("p", &not_modelled(paper));
    }
    html
}

fn tagged(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>\n", escaped(text))
}
