//! `cryptosim report`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cryptosim_catalog::papers;
use cryptosim_explore::charts;
use cryptosim_explore::ledger::{self, MISMATCH};
use cryptosim_plots::Format;
use serde_json::json;

use crate::console::Console;
use crate::options::StudyArgs;
use crate::sheet::escaped;
use crate::staging::StagedFile;
use crate::{Mismatch, explore, reproduce};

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
    let file = StagedFile::create(&args.out)?;
    let (study, sweep) = args.study.sweep()?;
    let rows = ledger::reproduce(&papers::all().iter().collect::<Vec<_>>(), None)?;
    let tagged = |tag: &str, text: &str| format!("<{tag}>{}</{tag}>\n", escaped(text));
    let mut page = [
        HEAD.to_owned(),
        tagged("h2", "Study"),
        tagged("p", &explore::question(&study)),
        explore::sheet(sweep.answers.iter().map(|&index| &sweep.rows[index])).html(),
        tagged("p", &explore::remarks(&study, &sweep).join(" ")),
    ]
    .concat();
    for (_, plot) in charts::plots(&sweep.rows) {
        page += &String::from_utf8(plot.render(Format::Svg)?)?;
    }
    let points = explore::sheet(explore::sorted(sweep.rows.iter().collect())).html();
    page += &format!("<details><summary>All points</summary>\n{points}</details>\n");
    page += &(tagged("h2", "Ledger") + &tagged("p", &reproduce::summary(&rows)));
    for paper in papers::all() {
        page += &[
            tagged("h3", &paper.title),
            reproduce::sheet(&rows, Some(paper)).html(),
            tagged("p", &reproduce::not_modelled(paper)),
        ]
        .concat();
    }
    file.commit_with((page + "</body></html>\n").as_bytes())?;
    let path = args.out.display().to_string();
    if console.is_json() {
        console.object(&json!({ "report": path }))?
    } else {
        console.line(format_args!("Wrote {path}"))?
    }
    ensure!(
        rows.iter().all(|row| row.status != MISMATCH),
        Mismatch("the ledger has a mismatch".into())
    );
    Ok(())
}
