//! Each published figure beside ours.

mod curves;
mod figures;
mod flips;
mod judge;
mod leaks;
mod row;
mod rsa;
mod systems;
mod today;

use cryptosim_catalog::papers::Paper;
use cryptosim_timing::Table;
use rayon::prelude::*;

use self::figures::{Experiment, Figures};
use self::judge::judge;
pub use self::row::{Finding, Row, Verdict};
use crate::Error;

/// What the experiments came to.
pub struct Ledger {
    /// The papers' figures.
    pub rows: Vec<Row>,
    /// Their claims.
    pub findings: Vec<Finding>,
}

/// Runs the experiments of `papers`, with `table` in the place of their own if there is one.
pub fn reproduce(papers: &'static [Paper], table: Option<&Table>) -> Result<Ledger, Error> {
    let experiments = papers.iter().flat_map(|paper| match paper.name.as_str() {
        "saggese" => systems::accelerator(table),
        "basile" => systems::engine(table)
            .into_iter()
            .chain(leaks::engine())
            .chain(flips::engine())
            .collect(),
        "cilardo" => rsa::cilardo(table),
        "groen" => rsa::groen(table),
        "laue" => curves::laue(table).into_iter().chain(leaks::laue()).collect(),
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
    let find = |id: &str| results.iter().find_map(|figures| figures.get(id)).copied();
    let mut ledger = Ledger { rows: Vec::new(), findings: Vec::new() };
    for Paper { name: paper, figures, claims, .. } in papers {
        ledger.rows.extend(figures.iter().map(|printed| {
            let (ours, mode) =
                find(&printed.id).map_or((None, None), |(it, mode)| (Some(it), mode));
            let (status, reason) = judge(printed, ours);
            Row { paper, printed, ours, mode, status, reason }
        }));
        ledger.findings.extend(claims.iter().map(|claim| {
            let (ours, _) =
                find(&claim.id).expect("no claim needs a timing table, and tests run all");
            Finding::new(paper, claim, ours)
        }));
    }
    Ok(ledger)
}
