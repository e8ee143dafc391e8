//! `cryptosim explore`.

mod json;
pub(crate) mod report;

use std::path::PathBuf;

use anyhow::Result;
use cryptosim_explore::sweep::Sweep;
use cryptosim_plots::Format as Picture;

use self::report::Report;
use crate::console::Console;
use crate::options::StudyArgs;
use crate::sheet::Format;
use cryptosim_tasks::sheet::csv;
use cryptosim_tasks::staging::StagedFolder;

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
    /// Write the plots as SVG and PNG into this new or empty folder
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    #[command(flatten)]
    study: StudyArgs,
}

const AFTER_HELP: &str = "\
A list has commas between its items, and may hold ranges such as 1..16.

Examples:
  cryptosim explore --bits 2048 --max-area 10000
  cryptosim explore --bits 1024 --max-latency 50ms --convert LUTs=0.5,LEs=0.5
  cryptosim explore --arch ecc --curve P-256,P-384 --multipliers 1..4 --format csv
  cryptosim explore study.toml --timing my-chip.csv --plots plots";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let folder = args.plots.as_deref().map(StagedFolder::create_empty).transpose()?;
    let (study, sweep) = args.study.sweep()?;
    folder.map_or(Ok(()), |folder| draw(&sweep, folder))?;
    match if console.is_json() { Format::Json } else { args.format } {
        Format::Json => console.object(&json::render(&study, &sweep)),
        Format::Csv => console.line(csv(&json::cells(&sweep.rows))),
        format => console.line(Report { study, sweep }.text(format, args.all)?),
    }
}

fn draw(sweep: &Sweep, folder: StagedFolder) -> Result<()> {
    for (name, plot) in sweep.plots() {
        for (extension, picture) in [("svg", Picture::Svg), ("png", Picture::Png)] {
            folder.write(&format!("{name}.{extension}"), &plot.render(picture)?)?;
        }
    }
    Ok(folder.commit_all()?)
}
