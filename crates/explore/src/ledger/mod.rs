//! Each published figure beside ours.

mod curves;
mod judge;
mod rsa;
mod systems;

use std::collections::HashMap;

use cryptosim_catalog::Mode;
use cryptosim_catalog::papers::{Paper, Printed, Status};
use cryptosim_timing::Table;
use rayon::prelude::*;

use self::judge::judge;
use crate::Error;

/// One figure.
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

/// Our figures by the ids of the papers', each with the mode of its run.
#[derive(Default)]
struct Figures(HashMap<String, (f64, Option<Mode>)>);

impl Figures {
    /// Adds those that have a value, each as `prefix.name`.
    fn add<'a>(
        &mut self,
        prefix: &str,
        mode: Option<Mode>,
        figures: impl IntoIterator<Item = (&'a str, Option<f64>)>,
    ) {
        let entry =
            |(name, value): (&str, Option<f64>)| Some((format!("{prefix}.{name}"), (value?, mode)));
        self.0.extend(figures.into_iter().filter_map(entry));
    }
}

type Experiment<'a> = Box<dyn Fn(&mut Figures) -> Result<(), Error> + Send + Sync + 'a>;

const WORD_SIZES: [usize; 4] = [32, 64, 128, 256];
const STEP: Option<Mode> = Some(Mode::Step);
const FAST: Option<Mode> = Some(Mode::Fast);

/// Runs the experiments of `papers`, with `table` in the place of their own if there is one.
pub fn reproduce(papers: &'static [Paper], table: Option<&Table>) -> Result<Vec<Row>, Error> {
    let experiments = papers.iter().flat_map(|paper| match paper.name.as_str() {
        "saggese" => systems::accelerator(table),
        "basile" => systems::engine(table),
        "cilardo" => rsa::cilardo(table),
        "groen" => rsa::groen(table),
        _ => curves::laue(table),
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
