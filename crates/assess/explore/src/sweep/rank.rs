//! Pareto fronts and answers, each among the rows of one task and one unit of area.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use super::{Objective, Obstacle, Row};

/// Area, latency and throughput, so that less is better.
type Costs = [f64; 3];

fn costs(row: &Row) -> Costs {
    [row.ranked.as_ref().map_or(0.0, |area| area.value), row.latency_ms, -row.throughput]
}

/// The cost in the objective, and then all costs to break a tie.
pub(super) type Rank = (f64, Costs);

pub(super) fn rank(row: &Row, objective: Objective) -> Rank {
    let costs @ [area, latency, slowness] = costs(row);
    match objective {
        Objective::Area => (area, costs),
        Objective::Latency => (latency, costs),
        Objective::Throughput => (slowness, costs),
    }
}

/// The least of `indices` by their `rank`.
fn least<R: PartialOrd>(indices: Vec<usize>, rank: impl Fn(usize) -> R) -> Option<usize> {
    indices.into_iter().min_by(|&a, &b| rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal))
}

/// The indices of the rows that have a `key`, by size and task and then by that.
fn groups<'a, K: Ord>(rows: &'a [Row], key: impl Fn(&'a Row) -> Option<K>) -> Vec<Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for (index, row) in rows.iter().enumerate() {
        if let Some(key) = key(row) {
            groups.entry((row.point.bits, &row.task, key)).or_default().push(index);
        }
    }
    groups.into_values().collect()
}

/// A row without an area is on no front, nor is one that is not on offer.
pub(super) fn mark_fronts(rows: &mut [Row]) {
    for mut members in groups(rows, |row| row.unit().filter(|_| row.is_on_offer())) {
        // In this order a row comes after all that beat it.
        members.sort_by(|&a, &b| {
            costs(&rows[a]).partial_cmp(&costs(&rows[b])).unwrap_or(Ordering::Equal)
        });
        // The unbeaten pairs of latency and throughput so far. Positive floats sort as their bits do.
        let mut stairs = BTreeMap::<u64, f64>::new();
        let mut previous = None;
        for index in members {
            let (row, own) = (&rows[index], costs(&rows[index]));
            let (latency, throughput) = (row.latency_ms.to_bits(), row.throughput);
            let quicker = stairs.range(..=latency).next_back();
            let is_on_front = match previous {
                Some((same, verdict)) if same == own => verdict,
                _ => quicker.is_none_or(|(_, &best)| best < throughput),
            };
            if is_on_front {
                let beaten = stairs.range(latency..).take_while(|step| *step.1 <= throughput);
                for step in beaten.map(|step| *step.0).collect::<Vec<_>>() {
                    stairs.remove(&step);
                }
                stairs.insert(latency, throughput);
            }
            (rows[index].is_on_front, previous) = (is_on_front, Some((own, is_on_front)));
        }
    }
}

/// The best feasible row of each task and unit. The other costs break a tie, so it is on the front.
pub(super) fn answers(rows: &[Row], objective: Objective) -> Vec<usize> {
    let rank = |index: usize| rank(&rows[index], objective);
    let can_answer =
        |row: &Row| row.is_feasible() && (objective != Objective::Area || row.ranked.is_some());
    let groups = groups(rows, |row| can_answer(row).then(|| row.unit()));
    groups.into_iter().filter_map(|members| least(members, rank)).collect()
}

/// Puts the rows at these `indices` in order, the best first.
pub(super) fn sort(indices: &mut [usize], rows: &[Row], objective: Objective) {
    let rank = |index: usize| rank(&rows[index], objective);
    indices.sort_by(|&a, &b| rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal));
}

/// For each task with no feasible row, the row whose worst miss is by the smallest factor. One that
/// more chips would cure goes first, and then one that can be built.
pub(super) fn nearest(rows: &[Row]) -> Vec<usize> {
    let met: BTreeSet<&str> =
        rows.iter().filter(|row| row.is_feasible()).map(|row| row.task.as_str()).collect();
    let rank = |index: usize| {
        let row = &rows[index];
        let miss = row.obstacles.iter().map(Obstacle::miss).fold(1.0, f64::max);
        (row.chips().is_none(), !row.is_on_offer(), miss, costs(row))
    };
    let groups = groups(rows, |row| (!met.contains(row.task.as_str())).then_some(()));
    groups.into_iter().filter_map(|members| least(members, rank)).collect()
}
