//! Sweeps over the designs.
//!
//! ```text
//! Study ─► Points ─► Rows ─► more counts, as the limits call for ─► fronts and answers ─► plots
//! ```

mod charts;
mod cost;
mod limits;
mod point;
mod rank;
mod row;
mod study;
mod values;

use cryptosim_catalog::system::MOST_CORES;
use cryptosim_catalog::timing;
use cryptosim_text::require;
use cryptosim_timing::Table;
use rayon::prelude::*;

use self::cost::Core;
pub use self::cost::Work;
pub use self::limits::Obstacle;
pub use self::point::Point;
pub use self::row::{Area, Row};
pub use self::study::{Curves, Objective, Study};
use crate::Error;

/// What a study came to.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The listed points in their order, and then those that the limits call for.
    pub rows: Vec<Row>,
    answers: Vec<usize>,
    nearest: Vec<usize>,
    /// The points that the table gives no clock for.
    pub untimed: usize,
}

impl Sweep {
    /// Works out every point of `study` with `table`, or else with its device's, or else with each design's own.
    pub fn run(study: &Study, table: Option<&Table>) -> Result<Self, Error> {
        let of_device = study.device.map(timing::of_device);
        let table = table.or(of_device.as_ref());
        let is_bounded = study.max_area.is_some() || table.is_some_and(Table::describes_chip);
        let seeks_counts = study.cores.is_none() && (is_bounded || study.min_throughput.is_some());

        let evaluate = |counts: &[Point]| -> Result<[Vec<Row>; 2], Error> {
            let Some(core) = Core::new(&counts[0], study.verifies, table)? else {
                return Ok(Default::default());
            };
            let row = |cores| -> Result<Row, Error> {
                Ok(Row::new(Point { cores, ..counts[0].clone() }, core.times(cores)?, study))
            };
            let mut more = Vec::new();
            if seeks_counts {
                more = called_for(|cores| row(cores).ok(), is_bounded, study.min_throughput);
                more.retain(|&cores| counts.iter().all(|point| point.cores != cores));
            }
            let listed = counts.iter().map(|point| row(point.cores)).collect::<Result<_, _>>()?;
            Ok([listed, more.into_iter().map(row).collect::<Result<_, _>>()?])
        };
        let points = point::listed(study)?;
        // All before any is unwrapped, so that the first error is always the same one.
        let designs: Vec<_> = points.par_chunk_by(Point::is_same_design).map(evaluate).collect();
        let (mut rows, mut more) = (Vec::new(), Vec::new());
        for design in designs {
            let [listed, called_for] = design?;
            rows.extend(listed);
            more.extend(called_for);
        }
        require!(
            !rows.is_empty(),
            Unusable,
            "timing",
            "the timing table gives no t_ck_ns for any of these designs"
        );
        let untimed = points.len() - rows.len();
        rows.extend(more);
        rank::mark_fronts(&mut rows);
        let (answers, nearest) = (rank::answers(&rows, study.objective()), rank::nearest(&rows));
        Ok(Self { rows, answers, nearest, untimed })
    }

    /// The best feasible row of each task and unit of area.
    pub fn answers(&self) -> impl ExactSizeIterator<Item = &Row> {
        self.answers.iter().map(|&index| &self.rows[index])
    }

    /// For each task that has no feasible row, the one that comes nearest.
    pub fn nearest(&self) -> impl ExactSizeIterator<Item = &Row> {
        self.nearest.iter().map(|&index| &self.rows[index])
    }
}

/// The counts of a design's cores that the limits call for: the fastest that fits if its size
/// `is_bounded` or falls short, and the fewest that reach the `rate`. Throughput rises with the count until it saturates.
fn called_for(
    row: impl Fn(usize) -> Option<Row>,
    is_bounded: bool,
    rate: Option<f64>,
) -> Vec<usize> {
    let throughput = |cores| row(cores).map_or(0.0, |row| row.throughput);
    let fits =
        |cores| row(cores).is_some_and(|row| !row.obstacles.iter().any(Obstacle::is_of_size));

    let counts: Vec<usize> = (1..=MOST_CORES).collect();
    let peak = 1 + counts[1..].partition_point(|&cores| throughput(cores) > throughput(cores - 1));
    let rising = &counts[..peak];
    let most = rising.partition_point(|&cores| fits(cores));
    let fewest = rate.map(|least| 1 + rising.partition_point(|&it| throughput(it) < least));
    let fastest = (is_bounded || fewest > Some(most)).then_some(most);
    let found = fastest.into_iter().chain(fewest.filter(|_| fewest != fastest));
    found.filter(|cores| rising.contains(cores)).collect()
}
