//! Sweeps over the designs.
//!
//! ```text
//! Study ─► Points ─► Rows ─► more counts, as the limits call for ─► fronts and answers ─► plots
//! ```

mod charts;
mod point;
mod rank;
mod row;
mod study;
mod values;

use cryptosim_catalog::Arch;
use cryptosim_catalog::system::MOST_CORES;
use cryptosim_text::require;
use cryptosim_timing::Table;
use rayon::prelude::*;

pub use self::point::Point;
pub use self::row::{Area, Row};
pub use self::study::{Objective, Study};
use crate::Error;

/// What a study came to.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The listed points in their order, and then those that the limits call for.
    pub rows: Vec<Row>,
    answers: Vec<usize>,
    /// The points that the table gives no clock for.
    pub untimed: usize,
    /// The parts that a user's table has no rows for, and that so cost nothing.
    pub unpriced: Vec<&'static str>,
}

impl Sweep {
    /// Works out every point of `study`, with the papers' tables unless there is a `table`.
    pub fn run(study: &Study, table: Option<&Table>) -> Result<Self, Error> {
        let evaluate = |points: Vec<Point>| -> Result<Vec<Row>, Error> {
            let row = |point| Row::new(point, study, table).transpose();
            // All before any is unwrapped, so that the first error is always the same one.
            points.into_par_iter().filter_map(row).collect::<Vec<_>>().into_iter().collect()
        };
        let points = point::listed(study)?;
        let (listed, mut rows) = (points.len(), evaluate(points)?);
        require!(
            !rows.is_empty(),
            Unusable,
            "timing",
            "the timing table gives no t_ck_ns for any of these designs"
        );
        let untimed = listed - rows.len();
        if study.cores.is_none() && study.max_area.or(study.min_throughput).is_some() {
            let singles = rows.par_iter().map(|row| &row.point).filter(|point| point.cores == 1);
            let more = singles.flat_map_iter(|single| fitted(single, study, table)).collect();
            rows.extend(evaluate(more)?);
        }
        rank::mark_fronts(&mut rows);
        let unpriced = table.map(|table| unpriced(&rows, table)).unwrap_or_default();
        Ok(Self { answers: rank::answers(&rows, study.objective()), rows, untimed, unpriced })
    }

    /// The best feasible row of each task and unit of area.
    pub fn answers(&self) -> impl ExactSizeIterator<Item = &Row> {
        self.answers.iter().map(|&index| &self.rows[index])
    }
}

/// The further counts of `single` that the limits call for: the fastest within the area, and the
/// fewest that reach the rate. Throughput rises with the count until it saturates.
fn fitted(single: &Point, study: &Study, table: Option<&Table>) -> Vec<Point> {
    let with = |cores| Point { cores, ..single.clone() };
    let row = |cores| Row::new(with(cores), study, table).ok().flatten();
    let rate = |cores| row(cores).map_or(0.0, |row| row.throughput);
    let fits = |cores| row(cores).is_some_and(|row| row.fits(study));

    let counts: Vec<usize> = (1..=MOST_CORES).collect();
    let peak = 1 + counts[1..].partition_point(|&cores| rate(cores) > rate(cores - 1));
    let rising = &counts[..peak];
    let fastest = study.max_area.map(|_| rising.partition_point(|&cores| fits(cores)));
    let fewest =
        study.min_throughput.map(|least| 1 + rising.partition_point(|&it| rate(it) < least));

    let found = fastest.into_iter().chain(fewest.filter(|_| fewest != fastest));
    let is_new = |cores: &usize| {
        rising.contains(cores) && !point::usual_counts(single.choice.arch()).contains(cores)
    };
    found.filter(is_new).map(with).collect()
}

/// What the `rows` have that a user's `table` has no blocks for.
fn unpriced(rows: &[Row], table: &Table) -> Vec<&'static str> {
    let mut parts = Vec::new();
    for Point { choice, bits, .. } in rows.iter().map(|row| &row.point) {
        let arch = choice.arch();
        // An engine without rows of its own is priced as so many accelerators.
        let is_priced = arch == Arch::Engine && table.has(Arch::Accelerator.name());
        let around = (arch.is_system() && !is_priced).then(|| arch.name());
        let additions = choice.blocks(*bits).into_iter().flat_map(|blocks| blocks.additions);
        let large = additions.filter(|addition| addition.is_large).map(|addition| addition.part);
        for part in around.into_iter().chain(large) {
            if !parts.contains(&part) && !table.has(part) {
                parts.push(part);
            }
        }
    }
    parts.sort_unstable();
    parts
}
