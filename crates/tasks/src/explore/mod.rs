//! A sweep over designs and sizes, with its answers and its plots.

mod fields;
mod points;
mod report;

use std::path::{Path, PathBuf};

use cryptosim_catalog::ecc::Curve;
use cryptosim_explore::sweep::{Study, Sweep};
use cryptosim_text::refuse;

pub use self::report::Report;
use crate::staging::StagedFolder;
use crate::{Call, Observer, Privacy, Result, input};

/// A study to run, and what to draw of it.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// What to sweep and what to ask.
    pub study: StudyRequest,
    /// A new or empty folder for the plots, as SVG and PNG.
    pub plots: Option<PathBuf>,
}

/// A study as the user gives it.
#[derive(Clone, Debug, Default)]
pub struct StudyRequest {
    /// A TOML file of keys.
    pub file: Option<PathBuf>,
    /// Keys with their texts, such as `bits` and `1024,2048`. They override the file's.
    pub keys: Vec<(&'static str, String)>,
    /// A timing table in place of the papers'.
    pub timing: Option<PathBuf>,
}

/// Works out every point of the study, and writes the plots if they were asked for.
pub fn execute(request: &Request, _: &mut dyn Observer) -> Result<Report> {
    let _call = Call::begin();
    let folder = request.plots.as_deref().map(StagedFolder::create_empty).transpose()?;
    let report = request.study.run()?;
    folder.map_or(Ok(()), |folder| draw(&report.sweep, folder))?;
    Ok(report)
}

impl StudyRequest {
    pub(crate) fn run(&self) -> Result<Report> {
        let read = |path: &Path| {
            // A study's own paths start from its folder.
            let beside = |name: &str| match path.with_file_name(name) {
                own if own.is_file() && Curve::named(name).is_none() => {
                    curve(&own.to_string_lossy())
                }
                _ => curve(name),
            };
            input::parsed(path, "a study", |text| Study::parse_with(text, &beside))
        };
        let mut study = self.file.as_deref().map(read).transpose()?.unwrap_or_default();
        set_keys(&mut study, &self.keys)?;
        let table = self.timing.as_deref().map(input::timing_table).transpose()?;
        study.settle(table.as_ref())?;
        let sweep = Sweep::run(&study, table.as_ref())?;
        Ok(Report::new(study, sweep))
    }
}

/// Sets keys from their texts. A curve may be a file.
pub(crate) fn set_keys(study: &mut Study, keys: &[(&'static str, String)]) -> Result<()> {
    for (key, text) in keys {
        let outcome = study.set_with(key, text, &curve);
        outcome.map_err(|cause| refuse!(Unusable, key, "‹{key}›: {cause}"))?;
    }
    Ok(())
}

fn curve(name: &str) -> Result<Curve, String> {
    input::curve(name).map_err(|cause| cause.to_string().replace("‹curve›", &format!("{name:?}")))
}

fn draw(sweep: &Sweep, folder: StagedFolder) -> Result<()> {
    for (name, plot) in sweep.plots() {
        folder.draw(&name, |format| plot.render(format))?;
    }
    folder.commit_all(Privacy::Public)
}
