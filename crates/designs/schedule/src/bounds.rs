//! Lengths that no schedule can beat. They leave copies out, which only add to a length.

use crate::problem::Problem;

/// The best bound from any set of operations that must share one kind of unit.
///
/// If k of them cannot start before h and are each followed by at least t, then some unit of the
/// n runs ⌈k/n⌉ of them between h and t before the end.
pub(crate) fn at_start(problem: &Problem) -> u64 {
    let nodes = &problem.nodes;
    let mut heads = vec![0; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        heads[index] =
            node.needs.iter().map(|&need| heads[need] + nodes[need].latency).max().unwrap_or(0);
    }
    let mut bound = 0;
    for (first, &head) in nodes.iter().zip(&heads) {
        let rivals = nodes
            .iter()
            .zip(&heads)
            .filter(|&(node, &own)| node.multiplies == first.multiplies && own >= head);
        let mut tails: Vec<u64> = rivals.map(|(node, _)| node.tail).collect();
        tails.sort_unstable_by(|a, b| b.cmp(a));
        let units = if first.multiplies { problem.units.multipliers as u64 } else { 1 };
        for (count, tail) in (1u64..).zip(tails) {
            bound = bound.max(head + count.div_ceil(units) * first.latency + tail);
        }
    }
    bound
}

/// When the work ends at the soonest if identical tasks with these `tails` share units that are
/// `free` from the given cycles. The longest tail goes first. Both lists are scratch.
pub(crate) fn of_queue(free: &mut [u64], tails: &mut [u64], latency: u64) -> u64 {
    tails.sort_unstable_by(|a, b| b.cmp(a));
    let mut end = 0;
    for &tail in tails.iter() {
        if let Some(soonest) = free.iter_mut().min() {
            *soonest += latency;
            end = end.max(*soonest + tail);
        }
    }
    end
}
