//! The counts of cores that limits call for.

use cryptosim_catalog::system::MOST_CORES;

use super::{Obstacle, Row};

/// Which counts to try beside those that are listed.
#[derive(Clone, Copy, Default)]
pub(super) struct Wanted {
    /// The fastest that fits.
    pub(super) fills: bool,
    /// The fewest that do this many operations a second, or else the fastest that fits.
    pub(super) rate: Option<f64>,
}

impl Wanted {
    /// Of the design with this `row` for a count. Throughput rises with the count until it saturates.
    pub(super) fn counts(self, row: impl Fn(usize) -> Option<Row>) -> Vec<usize> {
        let Self { fills, rate } = self;
        if !fills && rate.is_none() {
            return Vec::new();
        }
        let throughput = |cores| row(cores).map_or(0.0, |row| row.throughput);
        let fits =
            |cores| row(cores).is_some_and(|row| !row.obstacles.iter().any(Obstacle::is_of_size));

        let counts: Vec<usize> = (1..=MOST_CORES).collect();
        let peak = 1 + counts[1..].partition_point(|&it| throughput(it) > throughput(it - 1));
        let rising = &counts[..peak];
        let most = rising.partition_point(|&cores| fits(cores));
        let fewest = rate.map(|least| 1 + rising.partition_point(|&it| throughput(it) < least));
        let fastest = (fills || fewest > Some(most)).then_some(most);
        let found = fastest.into_iter().chain(fewest.filter(|_| fewest != fastest));
        found.filter(|cores| (1..=peak).contains(cores)).collect()
    }
}
