//! Each published figure beside ours.

mod curves;
mod rsa;
mod systems;

use cryptosim_catalog::Mode;
use cryptosim_catalog::papers::{Paper, Printed};
use cryptosim_timing::Table;
use rayon::prelude::*;

use crate::Error;

/// The status of a row that nothing explains.
pub const MISMATCH: &str = "mismatch";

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
    pub status: &'static str,
    /// Why, unless they are equal.
    pub reason: Option<&'static str>,
}

/// Our figures from one experiment, by their ids.
#[derive(Default)]
struct Figures(Vec<(String, f64, Option<Mode>)>);

impl Figures {
    fn add<const N: usize>(
        &mut self,
        prefix: &str,
        mode: Option<Mode>,
        figures: [(&str, Option<f64>); N],
    ) {
        self.0.extend(
            figures
                .into_iter()
                .filter_map(|(name, value)| Some((format!("{prefix}.{name}"), value?, mode))),
        );
    }
}

type Experiment<'a> = Box<dyn Fn(&mut Figures) -> Result<(), Error> + Send + Sync + 'a>;

const WORD_SIZES: [usize; 4] = [32, 64, 128, 256];
const STEP: Option<Mode> = Some(Mode::Step);

/// Runs the experiments of `papers`, with `table` in the place of their own if there is one.
pub fn reproduce(papers: &[&'static Paper], table: Option<&Table>) -> Result<Vec<Row>, Error> {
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
    let experiments: Vec<_> = experiments.collect();
    let figures = experiments
        .into_par_iter()
        .with_max_len(1)
        .map(run)
        .collect::<Result<Vec<_>, _>>()?
        .concat();
    let row = |paper: &'static Paper, printed: &'static Printed| {
        let found = figures.iter().find(|figure| figure.0 == printed.id);
        let (ours, mode) = (found.map(|it| it.1), found.and_then(|it| it.2));
        let (status, reason) = judge(printed, ours);
        Row { paper: &paper.name, printed, ours, mode, status, reason }
    };
    Ok(papers
        .iter()
        .flat_map(|&paper| paper.figures.iter().map(move |printed| row(paper, printed)))
        .collect())
}

/// Whether `ours` is within one unit of the last of these `digits`.
fn rounds_to(ours: f64, digits: &str) -> bool {
    let unit = 0.1f64.powi(digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32));
    digits.parse::<f64>().is_ok_and(|printed| (ours - printed).abs() < unit * (1.0 - 1e-9))
}

/// A status that the data claims still has to hold.
fn judge(printed: &'static Printed, ours: Option<f64>) -> (&'static str, Option<&'static str>) {
    let (claim, published) =
        ((printed.status.as_deref().unwrap_or(""), printed.reason.as_deref()), printed.number());
    let Some(ours) = ours else {
        return if claim.0 == "input" {
            claim
        } else {
            (MISMATCH, Some("The timing table has no block that gives it"))
        };
    };
    let is_close = match printed.within {
        Some(percent) => (ours / published - 1.0).abs() <= percent / 100.0,
        None => rounds_to(ours, &printed.value),
    };
    match claim.0 {
        "" if (ours - published).abs() <= 1e-9 * published => ("exact", None),
        "" if is_close => ("rounding", Some("Within one unit of the last printed digit")),
        "calibrated" | "estimate" | "input" if is_close => claim,
        "erratum" if printed.right.as_deref().is_some_and(|right| rounds_to(ours, right)) => claim,
        "better" if ours != published && (ours > published) == printed.more_is_better => claim,
        _ => (MISMATCH, Some("Nothing on record explains the difference")),
    }
}

#[cfg(test)]
mod tests {
    use cryptosim_catalog::papers;

    use super::*;

    #[test]
    fn no_claimed_status_survives_a_wrong_figure() {
        for printed in papers::all().iter().flat_map(|paper| &paper.figures) {
            let wrong = if printed.more_is_better { 0.0 } else { 5.0 * printed.number() + 5.0 };
            assert_eq!(judge(printed, Some(wrong)).0, MISMATCH, "{}", printed.id);
            assert_eq!(printed.status.is_some(), printed.reason.is_some());
        }
    }
}
