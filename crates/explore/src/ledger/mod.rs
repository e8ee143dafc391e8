//! Each published figure beside ours.

mod curves;
mod figures;
mod judge;
mod rsa;
mod systems;

use cryptosim_catalog::Mode;
use cryptosim_catalog::papers::{Paper, Printed, Status};
use cryptosim_timing::Table;
use rayon::prelude::*;

use self::figures::{Experiment, Figures};
use self::judge::judge;
use crate::Error;

/// A figure that a paper prints, beside ours.
#[derive(Clone, Debug)]
pub struct Row {
    /// The short name of its paper.
    pub paper: &'static str,
    /// What the paper prints.
    pub printed: &'static Printed,
    /// `None` if no model has any use for the figure.
    pub ours: Option<f64>,
    /// The mode of the run that gave ours; `None` if it comes from a table alone.
    pub mode: Option<Mode>,
    /// How the two relate.
    pub status: Status,
    /// Why, unless they are equal.
    pub reason: Option<&'static str>,
}

impl Row {
    /// Ours less the paper's.
    pub fn difference(&self) -> Option<f64> {
        self.ours.map(|ours| ours - self.printed.number())
    }
}

/// Runs the experiments of `papers`, with `table` in the place of their own if there is one.
pub fn reproduce(papers: &'static [Paper], table: Option<&Table>) -> Result<Vec<Row>, Error> {
    let experiments = papers.iter().flat_map(|paper| match paper.name.as_str() {
        "saggese" => systems::accelerator(table),
        "basile" => systems::engine(table),
        "cilardo" => rsa::cilardo(table),
        "groen" => rsa::groen(table),
        "laue" => curves::laue(table),
        // With no experiments, all its figures show as mismatches.
        _ => Vec::new(),
    });
    let run = |experiment: Experiment<'_>| {
        let mut figures = Figures::default();
        experiment(&mut figures).map(|()| figures.0)
    };
    // They differ widely in length, so each is a task of its own.
    let tasks = experiments.collect::<Vec<_>>().into_par_iter().with_max_len(1);
    let results: Vec<_> = tasks.map(run).collect::<Result<_, _>>()?;
    let row = |paper: &'static Paper, printed: &'static Printed| {
        let found = results.iter().find_map(|figures| figures.get(&printed.id));
        let (ours, mode) = found.map_or((None, None), |&(ours, mode)| (Some(ours), mode));
        let (status, reason) = judge(printed, ours);
        Row { paper: &paper.name, printed, ours, mode, status, reason }
    };
    Ok(papers
        .iter()
        .flat_map(|paper| paper.figures.iter().map(move |printed| row(paper, printed)))
        .collect())
}
