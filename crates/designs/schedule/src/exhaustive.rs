//! Branch and bound over every schedule, built in order of starting time.

use crate::bounds;
use crate::problem::{Effort, Problem, Slot, Task, Unit, length};

/// Operations looked at in all partial schedules together: a fraction of a second.
const BUDGET: usize = 20_000_000;

/// A schedule no longer than `known`, and whether it is proved least.
pub(crate) fn improve(
    problem: &Problem,
    known: Vec<Slot>,
    bound: u64,
    effort: Effort,
) -> (Vec<Slot>, bool) {
    let count = problem.nodes.len();
    let mut search = Search {
        problem,
        bound,
        shortest: length(&known),
        best: known,
        visits_left: effort.share(BUDGET) / count,
        slots: Vec::new(),
        computed: vec![None; count],
        copied: vec![None; count],
        free: vec![0; problem.units.multipliers + 1],
        ends: vec![0; count],
    };
    let is_least = search.extend();
    (search.best, is_least)
}

struct Search<'a> {
    problem: &'a Problem,
    bound: u64,
    best: Vec<Slot>,
    shortest: u64,
    visits_left: usize,
    /// The partial schedule.
    slots: Vec<Slot>,
    computed: Vec<Option<Slot>>,
    copied: Vec<Option<Slot>>,
    /// When each unit is next free.
    free: Vec<u64>,
    /// Scratch: the soonest that each operation can end.
    ends: Vec<u64>,
}

impl Search<'_> {
    /// Tries every way to go on. Gives false if the budget ran out first.
    fn extend(&mut self) -> bool {
        if self.shortest <= self.bound || self.soonest_end() >= self.shortest {
            return true;
        }
        if self.computed.iter().all(Option::is_some) {
            let needed = self.slots.iter().filter(|slot| self.is_needed(slot));
            self.best = needed.copied().collect();
            self.shortest = length(&self.best);
            return true;
        }
        if self.visits_left == 0 {
            return false;
        }
        self.visits_left -= 1;
        self.next_slots().into_iter().all(|slot| {
            let place = self.problem.place(slot.unit);
            let was_free = std::mem::replace(&mut self.free[place], slot.end);
            *self.record(slot.task) = Some(slot);
            self.slots.push(slot);
            let finished = self.extend();
            self.slots.pop();
            *self.record(slot.task) = None;
            self.free[place] = was_free;
            finished
        })
    }

    fn record(&mut self, task: Task) -> &mut Option<Slot> {
        match task {
            Task::Compute(index) => &mut self.computed[index],
            Task::Copy(index) => &mut self.copied[index],
        }
    }

    /// A copy is tried before its reader is bound, so it may turn out to serve none.
    fn is_needed(&self, slot: &Slot) -> bool {
        let Task::Copy(index) = slot.task else { return true };
        let mut readers =
            self.problem.nodes[index].feeds.iter().filter_map(|&reader| self.computed[reader]);
        self.computed[index].is_some_and(|maker| {
            readers.any(|reader| self.problem.needs_copy(maker.unit, reader.unit))
        })
    }

    /// Every task that can come next, each as early as its unit and operands allow.
    fn next_slots(&self) -> Vec<Slot> {
        let Problem { units, nodes } = self.problem;
        // Multipliers that have done nothing yet are all alike.
        let used = self.free[..units.multipliers].iter().filter(|&&free| free > 0).count();
        let mut slots = Vec::new();
        let mut offer = |task, unit, ready: u64, latency| {
            let start = ready.max(self.free[self.problem.place(unit)]);
            slots.push(Slot { task, unit, start, end: start + latency });
        };
        for (index, node) in nodes.iter().enumerate() {
            if let Some(made) = self.computed[index] {
                let is_wanted =
                    |&reader: &usize| nodes[reader].multiplies && self.computed[reader].is_none();
                let can_help = node.multiplies && units.copy > 0 && units.multipliers > 1;
                if can_help && self.copied[index].is_none() && node.feeds.iter().any(is_wanted) {
                    offer(Task::Copy(index), Unit::Adder, made.end, units.copy);
                }
                continue;
            }
            let multipliers = (0..units.multipliers.min(used + 1)).map(Unit::Multiplier);
            for unit in multipliers
                .filter(|_| node.multiplies)
                .chain((!node.multiplies).then_some(Unit::Adder))
            {
                if let Some(ready) = self.ready(index, unit) {
                    offer(Task::Compute(index), unit, ready, node.latency);
                }
            }
        }
        // Nothing is gained by waiting past a gap that a due addition would have fitted in.
        let additions = slots
            .iter()
            .filter(|slot| slot.unit == Unit::Adder && matches!(slot.task, Task::Compute(_)));
        let deadline = additions.map(|slot| slot.end).min().unwrap_or(u64::MAX);
        let previous = self.slots.last().map(|slot| (slot.start, slot.unit));
        slots.retain(|slot| slot.start < deadline && Some((slot.start, slot.unit)) > previous);
        slots.sort_by_key(|slot| (slot.start, slot.unit));
        slots
    }

    /// When all operands are where `unit` can read them; `None` if one is not yet on its way.
    fn ready(&self, index: usize, unit: Unit) -> Option<u64> {
        self.problem.nodes[index].needs.iter().try_fold(0, |ready: u64, &need| {
            let made = self.computed[need]?;
            let source =
                if self.problem.needs_copy(made.unit, unit) { self.copied[need]? } else { made };
            Some(ready.max(source.end))
        })
    }

    /// No way to finish the partial schedule ends sooner.
    fn soonest_end(&mut self) -> u64 {
        let Problem { units, nodes } = self.problem;
        let now = self.slots.last().map_or(0, |slot| slot.start);
        let (multipliers, adder) = self.free.split_at(units.multipliers);
        let soonest_free = [adder[0], multipliers.iter().copied().min().unwrap_or(0)];
        let (mut end, mut tails, mut first_start) = (0, [Vec::new(), Vec::new()], [u64::MAX; 2]);
        for (index, node) in nodes.iter().enumerate() {
            self.ends[index] = self.computed[index].map_or_else(
                || {
                    let kind = usize::from(node.multiplies);
                    let start = node
                        .needs
                        .iter()
                        .map(|&need| self.ends[need])
                        .fold(now.max(soonest_free[kind]), u64::max);
                    first_start[kind] = first_start[kind].min(start);
                    tails[kind].push(node.tail);
                    start + node.latency
                },
                |slot| slot.end,
            );
            end = end.max(self.ends[index] + node.tail);
        }
        for (kind, (free_from, latency)) in
            [(adder, units.add), (multipliers, units.multiply)].into_iter().enumerate()
        {
            let mut free: Vec<u64> =
                free_from.iter().map(|&free| free.max(first_start[kind])).collect();
            end = end.max(bounds::of_queue(&mut free, &mut tails[kind], latency));
        }
        end
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Formula, Units};

    #[test]
    fn it_finds_the_least_schedule_without_help_from_the_local_search() {
        // The two squares run side by side, and one is copied for the product.
        let formula = Formula::parse("input x, y; a = x * x; b = y * y; c = a * b").unwrap();
        let problem =
            Problem::new(&formula, Units { multipliers: 2, multiply: 10, add: 2, copy: 3 });
        let slow = Slot { task: Task::Compute(0), unit: Unit::Adder, start: 0, end: 1000 };
        let (slots, is_least) = improve(&problem, vec![slow], 0, Effort::Full);
        assert_eq!((length(&slots), slots.len(), is_least), (23, 4, true));
    }
}
