//! Sweeps over the designs.
//!
//! ```text
//! Study ─► listed Points ─► Rows ─► more counts ─► a Search for better ones ─► fronts and answers ─► plots
//! ```

mod charts;
mod cost;
mod counts;
mod held;
mod limits;
mod outline;
mod point;
mod rank;
mod row;
mod search;
mod secrecy;
mod security;
mod space;
mod study;
#[cfg(test)]
mod tests;
mod values;

use cryptosim_catalog::{Arch, timing};
use cryptosim_kernel::Setting;
use cryptosim_text::require;
use cryptosim_timing::Table;
use rayon::prelude::*;

use self::cost::Core;
pub use self::cost::Work;
use self::counts::Wanted;
pub use self::limits::Obstacle;
use self::outline::Goal;
pub use self::point::Point;
pub use self::row::{Area, Row};
use self::search::Search;
use self::secrecy::Judge;
pub use self::secrecy::Secrecy;
pub use self::security::Level;
pub use self::study::{CLOCK_NEEDS_TABLE, Curves, Objective, Study};
pub use self::values::period_ns;
use crate::Error;

/// What a study came to.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The listed points in their order, then the counts that the limits call for, and then what
    /// the search found.
    pub rows: Vec<Row>,
    answers: Vec<usize>,
    nearest: Vec<usize>,
    /// The points that the table gives no clock for.
    pub untimed: usize,
    /// The listed designs that are no answer because their time depends on the secret, each with
    /// the settings that would name it.
    pub left_out: Vec<(Arch, Vec<Setting>)>,
}

impl Sweep {
    /// Works out every point of `study` with `table`, or else with its device's, or else with each design's own.
    pub fn run(study: &Study, table: Option<&Table>) -> Result<Self, Error> {
        let table = table.cloned().or(study.device.map(timing::of_device));
        let table = table.map(|it| it.clocked(study.period_ns));
        let table = table.as_ref();
        let workshop = Workshop::new(study, table);
        let points = point::listed(study)?;
        // All before any is unwrapped, so that the first error is always the same one.
        let designs: Vec<_> =
            points.par_chunk_by(Point::is_same_design).map(|it| workshop.rows(it)).collect();
        let (mut rows, mut more) = (Vec::new(), Vec::new());
        for design in designs {
            let [listed, called_for] = design?;
            rows.extend(listed);
            more.extend(called_for);
        }
        let untimed = points.len() - rows.len();
        rows.extend(more);
        let tasks = point::starts(study)?;
        let found: Vec<_> = tasks.par_iter().map(|starts| workshop.search(starts, &rows)).collect();
        rows.extend(found.into_iter().flatten());
        require!(
            !rows.is_empty(),
            Unusable,
            "timing",
            "the timing table gives no t_ck_ns for any of these designs{}",
            if study.open().next().is_some() {
                "; it does not say their ‹dsps›, so give that"
            } else {
                ""
            }
        );
        rank::mark_fronts(&mut rows);
        let (mut answers, nearest) =
            (rank::answers(&rows, study.objective()), rank::nearest(&rows));
        if study.security.is_some() {
            rank::sort(&mut answers, &rows, study.objective());
        }
        let (mut lost, mut left_out) = (Vec::new(), Vec::new());
        for row in rows.iter().filter(|row| row.work.secrecy == Secrecy::Lost) {
            let form = space::form_of(row.point.choice);
            lost.extend((!lost.contains(&form)).then_some(form));
        }
        for named in lost.into_iter().map(|form| (form.arch(), workshop.judge.unnamed(form))) {
            left_out.extend((!left_out.contains(&named)).then_some(named));
        }
        Ok(Self { rows, answers, nearest, untimed, left_out })
    }

    /// The best feasible row of each task and unit of area. At a level of security, the best of them is first.
    pub fn answers(&self) -> impl ExactSizeIterator<Item = &Row> {
        self.answers.iter().map(|&index| &self.rows[index])
    }

    /// For each task that has no feasible row, the one that comes nearest.
    pub fn nearest(&self) -> impl ExactSizeIterator<Item = &Row> {
        self.nearest.iter().map(|&index| &self.rows[index])
    }
}

/// What turns a study's points into rows.
struct Workshop<'a> {
    study: &'a Study,
    table: Option<&'a Table>,
    judge: Judge<'a>,
    wanted: Wanted,
}

impl<'a> Workshop<'a> {
    fn new(study: &'a Study, table: Option<&'a Table>) -> Self {
        let fills = study.limits_size() || table.is_some_and(Table::describes_chip);
        let wanted = match study.cores {
            Some(_) => Wanted::default(),
            None => Wanted { fills, rate: study.min_throughput },
        };
        Self { study, table, judge: Judge::new(study), wanted }
    }

    /// Of one design: with the `listed` counts of cores, and with those that the limits call for.
    fn rows(&self, listed: &[Point]) -> Result<[Vec<Row>; 2], Error> {
        let (point, secrecy) = (&listed[0], self.judge.of(listed[0].choice));
        let Some(core) = Core::new(point, self.study, self.table, secrecy, |_| true)? else {
            return Ok(Default::default());
        };
        let row = |cores| core.row(point, cores, self.study);
        let mut more = self.wanted.counts(|cores| row(cores).ok());
        more.retain(|&cores| listed.iter().all(|point| point.cores != cores));
        let listed = listed.iter().map(|point| row(point.cores)).collect::<Result<_, _>>()?;
        Ok([listed, more.into_iter().map(row).collect::<Result<_, _>>()?])
    }

    /// The answers for the task of `starts` that are not among `rows`. If it has none, the limits
    /// are lifted one by one, to find what comes nearest.
    fn search(&self, starts: &[Point], rows: &[Row]) -> Vec<Row> {
        let study = self.study;
        let known: Vec<&Row> = rows.iter().filter(|it| it.point.is_same_task(&starts[0])).collect();
        let needs_area = known.iter().any(|row| row.area.is_some());
        let asked = Goal {
            objective: study.objective(),
            max_latency_ms: study.max_latency_ms,
            min_throughput: study.min_throughput,
            must_fit: true,
            wanted: self.wanted,
        };
        let wanted = Wanted { fills: self.wanted.fills || self.wanted.rate.is_some(), rate: None };
        let fullest =
            Goal { objective: Objective::Throughput, min_throughput: None, wanted, ..asked };
        let wanted = Wanted::default();
        let quickest =
            Goal { objective: Objective::Latency, max_latency_ms: None, wanted, ..fullest };
        let smallest = Goal { objective: Objective::Area, must_fit: false, ..quickest };

        let mut search = Search::new(self, starts, needs_area);
        for goal in [asked, fullest, quickest, smallest] {
            let found = search.run(&goal, &known);
            if !found.is_empty() || known.iter().any(|row| goal.admits(row)) {
                return found;
            }
        }
        Vec::new()
    }
}
