//! The command `report`: one HTML page with a study and the ledger.

use std::io;
use std::path::{Path, PathBuf};

use cryptosim_plots::Format;
use cryptosim_text::{flag, respell};
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, context};
use serde::Serialize;

use crate::explore::{self, StudyRequest};
use crate::reproduce;
use crate::staging::{Kind, StagedFile};
use crate::{Call, Observer, Privacy, Result};

/// What the page is to show, and where it goes.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The study whose answers, plots and points come before the ledger.
    pub study: StudyRequest,
    /// The file to write; or else `report.html`.
    pub out: Option<PathBuf>,
    /// Whether an output may replace a file of another kind.
    pub force: bool,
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
    let _call = Call::begin();
    let path = request.out.as_deref().unwrap_or(Path::new("report.html"));
    let study = request.study.run()?;
    let file = StagedFile::create(path, Kind::Page, request.force)?;
    let ledger = reproduce::execute(&reproduce::Request::default(), observer)?;
    let html = page(&study, &ledger).map_err(|cause| file.failure(cause))?;
    file.commit_with(html.as_bytes(), Privacy::Public)?;
    Ok(Report { path: path.display().to_string(), failure: ledger.failure() })
}

fn page(study: &explore::Report, ledger: &reproduce::Report) -> io::Result<String> {
    let mut charts = Vec::new();
    for (_, plot) in study.sweep.plots() {
        let picture = String::from_utf8_lossy(&plot.render(Format::Svg)?).into_owned();
        charts.push((plot.title, picture));
    }
    // Whoever reads the page acts on it at the command line.
    let remarks: Vec<_> = study.remarks().iter().map(|remark| respell(remark, flag)).collect();
    let context = context! {
        question => study.question(),
        answers => Serde(study.findings().chain(study.cautions()).collect::<Vec<_>>()),
        best => Serde(study.answers()),
        remarks => Serde(remarks),
        charts => Serde(charts),
        points => Serde(study.all_points()),
        summary => Serde(ledger.summary()),
        papers => Serde(ledger.sections().collect::<Vec<_>>()),
    };
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    let html = environment.render_str(include_str!("page.html.j2"), context);
    Ok(html.map_err(io::Error::other)?.trim_start().to_owned() + "\n")
}
