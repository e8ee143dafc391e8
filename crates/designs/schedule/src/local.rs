//! Local search over the order of the operations and their binding to multipliers.

use crate::problem::{Effort, Problem, Slot, Task, Unit, length};

/// Operations placed in all trials together: a fraction of a second, whatever the formula's size.
const BUDGET: usize = 12_000_000;
const RESTARTS: usize = 12;

/// An order in which each operation follows those that it needs, and a unit for each.
#[derive(Clone)]
struct Plan {
    order: Vec<usize>,
    units: Vec<Unit>,
}

/// A short schedule. It stops at once on one that meets `bound`.
pub(crate) fn search(problem: &Problem, bound: u64, effort: Effort) -> Vec<Slot> {
    let count = problem.nodes.len();
    let trials = (effort.share(BUDGET) / RESTARTS / count).min(200 * count * count);
    let (mut random, mut placer) = (Random(1), Placer::new(problem));
    let mut best = placer.place(&Plan::first(problem, &mut random)).to_vec();
    for _ in 0..RESTARTS {
        let mut plan = Plan::first(problem, &mut random);
        let (mut cost, mut trial) = (u64::MAX, plan.clone());
        for left in (0..trials as u64).rev() {
            if length(&best) <= bound {
                return best;
            }
            trial.order.copy_from_slice(&plan.order);
            trial.units.copy_from_slice(&plan.units);
            trial.change(problem, &mut random);
            let slots = placer.place(&trial);
            if length(slots) < length(&best) {
                best = slots.to_vec();
            }
            // A worse plan is taken too, by a margin that shrinks to nothing.
            let margin = problem.units.multiply / 4 * left / trials as u64;
            let trial_cost = self::cost(problem, slots);
            if trial_cost <= cost.saturating_add(random.below(margin as usize + 1) as u64) {
                std::mem::swap(&mut plan, &mut trial);
                cost = trial_cost;
            }
        }
    }
    best
}

/// The length, plus how late the operations are on average. That gives the plateaus a slope.
fn cost(problem: &Problem, slots: &[Slot]) -> u64 {
    let lateness = slots.iter().map(|slot| match slot.task {
        Task::Compute(index) => slot.end + problem.nodes[index].tail,
        Task::Copy(_) => 0,
    });
    length(slots) + lateness.sum::<u64>() / problem.nodes.len() as u64
}

impl Plan {
    /// The longest chains first, on any multipliers.
    fn first(problem: &Problem, random: &mut Random) -> Self {
        let nodes = &problem.nodes;
        let mut order: Vec<usize> = (0..nodes.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse(nodes[index].latency + nodes[index].tail));
        let mut unit = |multiplies| {
            if multiplies {
                Unit::Multiplier(random.below(problem.units.multipliers))
            } else {
                Unit::Adder
            }
        };
        Self { order, units: nodes.iter().map(|node| unit(node.multiplies)).collect() }
    }

    /// Moves one operation in the order, or to another multiplier, or both.
    fn change(&mut self, problem: &Problem, random: &mut Random) {
        let from = random.below(self.order.len());
        let (index, kind) = (self.order[from], random.below(4));
        let node = &problem.nodes[index];
        if node.multiplies && kind < 2 {
            self.units[index] = Unit::Multiplier(random.below(problem.units.multipliers));
        } else if node.multiplies && kind == 2 {
            let other = random.below(self.order.len());
            if problem.nodes[other].multiplies {
                self.units.swap(index, other);
            }
        }
        if !node.multiplies || kind != 0 {
            self.order.remove(from);
            let earliest =
                self.order.iter().rposition(|it| node.needs.contains(it)).map_or(0, |at| at + 1);
            let latest = self
                .order
                .iter()
                .position(|it| node.feeds.contains(it))
                .unwrap_or(self.order.len());
            self.order.insert(earliest + random.below(latest - earliest + 1), index);
        }
    }
}

/// Turns a plan into slots: each task takes the first gap on its unit that it fits.
struct Placer<'a> {
    problem: &'a Problem,
    slots: Vec<Slot>,
    /// Each unit's busy stretches, in order.
    busy: Vec<Vec<(u64, u64)>>,
    ends: Vec<u64>,
    copied: Vec<Option<u64>>,
}

impl<'a> Placer<'a> {
    fn new(problem: &'a Problem) -> Self {
        let (count, busy) = (problem.nodes.len(), vec![Vec::new(); problem.units.multipliers + 1]);
        Self { problem, slots: Vec::new(), busy, ends: vec![0; count], copied: vec![None; count] }
    }

    fn place(&mut self, plan: &Plan) -> &[Slot] {
        let problem = self.problem;
        self.slots.clear();
        self.busy.iter_mut().for_each(Vec::clear);
        self.copied.fill(None);
        for &index in &plan.order {
            let (node, unit) = (&problem.nodes[index], plan.units[index]);
            let mut ready = 0;
            for &need in &node.needs {
                let mut available = self.ends[need];
                if problem.needs_copy(plan.units[need], unit) {
                    let copied = self.copied[need];
                    available = copied.unwrap_or_else(|| {
                        self.book(Task::Copy(need), Unit::Adder, available, problem.units.copy)
                    });
                    self.copied[need] = Some(available);
                }
                ready = ready.max(available);
            }
            self.ends[index] = self.book(Task::Compute(index), unit, ready, node.latency);
        }
        &self.slots
    }

    /// Gives the task's end.
    fn book(&mut self, task: Task, unit: Unit, mut start: u64, latency: u64) -> u64 {
        let busy = &mut self.busy[self.problem.place(unit)];
        let mut gap = busy.iter().rposition(|&(_, end)| end <= start).map_or(0, |at| at + 1);
        while let Some(&(_, end)) = busy.get(gap).filter(|&&(begin, _)| begin < start + latency) {
            (start, gap) = (end, gap + 1);
        }
        busy.insert(gap, (start, start + latency));
        self.slots.push(Slot { task, unit, start, end: start + latency });
        start + latency
    }
}

/// Xorshift, so that no library's update changes a schedule.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        ((u128::from(self.0.wrapping_mul(0x2545_f491_4f6c_dd1d)) * bound as u128) >> 64) as usize
    }
}
