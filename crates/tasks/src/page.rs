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
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Request {
    /// The file to write [default: report.html]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Let an output replace a file that is not of its kind
    #[arg(long)]
    pub force: bool,
    /// The study whose answers, plots and points come before the ledger.
    #[command(flatten)]
    pub study: StudyRequest,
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
        let picture = String::from_utf8_lossy(&Format::Svg.render(&plot)?).into_owned();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_stands_alone_and_names_from_a_table_stay_text() {
        let table = tempfile::NamedTempFile::new().unwrap();
        let text = "device = '=1+<script>'\nsource = '@evil'\narea_unit = 'LUTs'\n[[block]]\nname = 'a'\nt_ck_ns = 2\narea = 5";
        std::fs::write(&table, text).unwrap();
        let (bits, timing) = (Some("512,1024".into()), Some(table.path().into()));
        let study = StudyRequest { bits, timing, ..Default::default() }.run().unwrap();
        let one_paper = reproduce::Request { paper: Some("saggese".into()), timing: None };
        let page = page(&study, &reproduce::execute(&one_paper, &mut ()).unwrap()).unwrap();
        assert!(!page.contains("<script") && !page.contains("src="));
        for link in page.split("href=").skip(1) {
            let target = link.strip_prefix('#').unwrap().split('>').next().unwrap();
            assert_eq!(page.matches(&format!(" id={target}>")).count(), 1, "{target}");
        }
        let opening = page.split("<nav>").next().unwrap();
        assert!(opening.contains("<h1>The most operations a second</h1>"), "{opening}");
        assert!(opening.contains("RSA-512 signatures: "), "{opening}");
        assert!(
            page.contains("=1+&lt;script&gt;")
                && page.contains("N_Dec, S = 64")
                && page.matches("<svg").count() == 4
        );
    }
}
