//! The command `report`: one HTML page with a study and the ledger.

use std::io;
use std::path::{Path, PathBuf};

use cryptosim_catalog::papers;
use cryptosim_plots::Format;
use cryptosim_text::{flag, respell};
use serde::Serialize;

use crate::explore::{self, NO_ANSWER, StudyRequest};
use crate::reproduce::{self, not_modelled};
use crate::sheet::escaped;
use crate::staging::StagedFile;
use crate::{Observer, Result};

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

/// What the page is to show, and where it goes.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The study whose answers, plots and points come before the ledger.
    pub study: StudyRequest,
    /// The file to write; or else `report.html`.
    pub out: Option<PathBuf>,
}

/// A page that was written.
#[derive(Debug, Serialize)]
pub struct Report {
    /// Where it is.
    #[serde(rename = "report")]
    pub path: String,
    /// Why its ledger does not hold, if any row is a mismatch.
    #[serde(skip)]
    pub failure: Option<&'static str>,
}

/// Runs the study and the ledger, and writes the page.
pub fn execute(request: &Request, observer: &mut dyn Observer) -> Result<Report> {
    let path = request.out.as_deref().unwrap_or(Path::new("report.html"));
    let study = request.study.run()?;
    let file = StagedFile::create(path)?;
    let ledger = reproduce::execute(&reproduce::Request::default(), observer)?;
    let study = study_section(&study).map_err(|cause| file.failure(cause))?;
    file.commit_with(
        format!("{HEAD}{study}{}</body></html>\n", ledger_section(&ledger)).as_bytes(),
    )?;
    Ok(Report { path: path.display().to_string(), failure: ledger.failure() })
}

fn study_section(report: &explore::Report) -> io::Result<String> {
    let mut html = tagged("h2", "Study") + &tagged("p", &report.question());
    html += &report.answers().map_or(tagged("p", NO_ANSWER), |sheet| sheet.html());
    // Whoever reads the page acts on it at the command line.
    html += &tagged("p", &respell(&report.remarks().join(" "), flag));
    for (_, plot) in report.sweep.plots() {
        html += &String::from_utf8_lossy(&plot.render(Format::Svg)?);
    }
    let points = report.all_points().map(|sheet| sheet.html()).unwrap_or_default();
    Ok(format!("{html}<details><summary>All points</summary>\n{points}</details>\n"))
}

fn ledger_section(ledger: &reproduce::Report) -> String {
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
