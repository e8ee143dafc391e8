//! Pareto fronts and answers, each among the rows of one task and one unit of area.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Objective, Row};

/// Area, latency and throughput, so that less is better.
type Costs = [f64; 3];

fn costs(row: &Row) -> Costs {
    [row.ranked.as_ref().map_or(0.0, |area| area.value), row.latency_ms, -row.throughput]
}

fn beats(one: &Costs, other: &Costs) -> bool {
    one != other && one.iter().zip(other).all(|(a, b)| a <= b)
}

/// The indices of rows that can be compared, by size.
fn groups(rows: &[Row]) -> Vec<Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for (index, row) in rows.iter().enumerate() {
        groups.entry((row.point.bits, &row.task, row.unit())).or_default().push(index);
    }
    groups.into_values().collect()
}

/// A row without an area is on no front.
pub(super) fn mark_fronts(rows: &mut [Row]) {
    for members in groups(rows) {
        let all: Vec<Costs> = members.iter().map(|&index| costs(&rows[index])).collect();
        let beaten: Vec<bool> =
            all.par_iter().map(|own| all.iter().any(|other| beats(other, own))).collect();
        for (index, is_beaten) in members.into_iter().zip(beaten) {
            rows[index].is_on_front = !is_beaten && rows[index].ranked.is_some();
        }
    }
}

/// The best feasible row of each group. The other costs break a tie, so it is on the front.
pub(super) fn answers(rows: &[Row], objective: Objective) -> Vec<usize> {
    let rank = |index: usize| {
        let costs @ [area, latency, slowness] = costs(&rows[index]);
        match objective {
            Objective::Area => (area, costs),
            Objective::Latency => (latency, costs),
            Objective::Throughput => (slowness, costs),
        }
    };
    let can_answer = |&index: &usize| {
        rows[index].is_feasible && (objective != Objective::Area || rows[index].ranked.is_some())
    };
    let best = |members: Vec<usize>| {
        let order =
            |&a: &usize, &b: &usize| rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal);
        members.into_iter().filter(can_answer).min_by(order)
    };
    groups(rows).into_iter().filter_map(best).collect()
}
