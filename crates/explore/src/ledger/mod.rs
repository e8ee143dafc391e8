//! Each published figure beside ours.

mod curves;
mod figures;
mod judge;
mod row;
mod rsa;
mod systems;
mod today;

use cryptosim_catalog::papers::{Paper, Printed};
use cryptosim_timing::Table;
use rayon::prelude::*;

use self::figures::{Experiment, Figures};
use self::judge::judge;
pub use self::row::Row;
use crate::Error;

/// Runs the experiments of `papers`, with `table` in the place of their own if there is one.
pub fn reproduce(papers: &'static [Paper], table: Option<&Table>) -> Result<Vec<Row>, Error> {
    let experiments = papers.iter().flat_map(|paper| match paper.name.as_str() {
        "saggese" => systems::accelerator(table),
        "basile" => systems::engine(table),
        "cilardo" => rsa::cilardo(table),
        "groen" => rsa::groen(table),
        "laue" => curves::laue(table),
        "noyez" => today::ring(),
        "otbn" => today::otbn(),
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
