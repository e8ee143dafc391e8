//! A sweep over designs and sizes, with its answers and its plots.

mod fields;
mod report;

use std::path::PathBuf;

use cryptosim_explore::sweep::{Study, Sweep};
use cryptosim_plots::Format;
use cryptosim_text::refuse;

pub use self::report::{NO_ANSWER, Report};
use crate::staging::{StagedFolder, cannot_write};
use crate::{Observer, Result, input};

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
    let folder = request.plots.as_deref().map(StagedFolder::create_empty).transpose()?;
    let report = request.study.run()?;
    folder.map_or(Ok(()), |folder| draw(&report.sweep, folder))?;
    Ok(report)
}

impl StudyRequest {
    pub(crate) fn run(&self) -> Result<Report> {
        let read = self.file.as_deref().map(|path| input::parsed(path, "a study", Study::parse));
        let mut study = read.transpose()?.unwrap_or_default();
        for (key, text) in &self.keys {
            study.set(key, text).map_err(|cause| refuse!(Unusable, key, "‹{key}›: {cause}"))?;
        }
        let table = self.timing.as_deref().map(input::timing_table).transpose()?;
        study.settle(table.as_ref())?;
        let sweep = Sweep::run(&study, table.as_ref())?;
        Ok(Report::new(study, sweep))
    }
}

fn draw(sweep: &Sweep, folder: StagedFolder) -> Result<()> {
    for (name, plot) in sweep.plots() {
        for (extension, format) in [("svg", Format::Svg), ("png", Format::Png)] {
            let name = format!("{name}.{extension}");
            let picture =
                plot.render(format).map_err(|cause| cannot_write(name.as_ref(), cause))?;
            folder.write(&name, &picture)?;
        }
    }
    folder.commit_all()
}
