//! What is scheduled, on what, and what a schedule is.

use crate::formula::{Formula, Operator, Value};

/// How long to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// A fraction of a second.
    Full,
    /// A millisecond or so, for formulas that run only once.
    Brief,
}

impl Effort {
    pub(crate) fn share(self, budget: usize) -> usize {
        if self == Self::Full { budget } else { budget / 1000 }
    }
}

/// The processor's multipliers and its one adder, with their latencies in cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Units {
    /// At least one.
    pub multipliers: usize,
    /// A multiplication; at least 1.
    pub multiply: u64,
    /// An addition, a subtraction or a halving; at least 1.
    pub add: u64,
    /// Copying a product to all memories; 0 makes every product available everywhere.
    pub copy: u64,
}

/// What runs a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    /// By its number, from 0. It reads and writes only its own memory.
    Multiplier(usize),
    /// It reads any memory and writes them all.
    Adder,
}

/// A piece of work, by the number of an operation in the formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// The arithmetic of that operation.
    Compute(usize),
    /// The copy of that operation's product.
    Copy(usize),
}

/// A task on a unit, from cycle `start` up to but not including `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// An operation, or the copy of its product.
    pub task: Task,
    /// A multiplier for a multiplication, and the adder for all else.
    pub unit: Unit,
    /// Its first cycle, counted from 0.
    pub start: u64,
    /// The first cycle on which its result can be read.
    pub end: u64,
}

/// A whole formula's slots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// By start, then by unit.
    pub slots: Vec<Slot>,
    /// When the last one ends.
    pub cycles: u64,
    /// No schedule is shorter than this. It equals `cycles` if this one is proved least.
    pub lower_bound: u64,
}

/// The share of a schedule's cycles in which units are busy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Usage {
    /// The mean over all multipliers, those that never work included.
    pub multipliers: f64,
    /// Copies count as work.
    pub adder: f64,
}

impl Schedule {
    /// How busy it keeps a processor with this many `multipliers`.
    pub fn usage(&self, multipliers: usize) -> Usage {
        let share = |is_adder: bool, units: usize| {
            let slots = self.slots.iter().filter(|slot| (slot.unit == Unit::Adder) == is_adder);
            let busy: u64 = slots.map(|slot| slot.end - slot.start).sum();
            busy as f64 / (units as u64 * self.cycles) as f64
        };
        Usage { multipliers: share(false, multipliers), adder: share(true, 1) }
    }
}

pub(crate) fn length(slots: &[Slot]) -> u64 {
    slots.iter().map(|slot| slot.end).max().unwrap_or(0)
}

/// Sorts the slots, and moves back any that waited for a copy which was dropped.
pub(crate) fn close_gaps(slots: &mut [Slot]) {
    slots.sort_by_key(|slot| slot.start);
    for index in 0..slots.len() {
        let ends = slots[..index].iter().map(|earlier| earlier.end);
        let start = ends.filter(|&end| end <= slots[index].start).max().unwrap_or(0);
        let slot = &mut slots[index];
        (slot.start, slot.end) = (start, start + slot.end - slot.start);
    }
    slots.sort_by_key(|slot| (slot.start, slot.unit));
}

pub(crate) struct Node {
    pub(crate) multiplies: bool,
    pub(crate) latency: u64,
    /// The operations whose results it reads.
    pub(crate) needs: Vec<usize>,
    /// The operations that read its result.
    pub(crate) feeds: Vec<usize>,
    /// The longest chain of latencies after it.
    pub(crate) tail: u64,
}

pub(crate) struct Problem {
    pub(crate) units: Units,
    pub(crate) nodes: Vec<Node>,
}

impl Problem {
    pub(crate) fn new(formula: &Formula, units: Units) -> Self {
        let mut nodes: Vec<Node> = Vec::new();
        for (index, operation) in formula.operations().iter().enumerate() {
            let results = operation.operands.iter().filter_map(|value| match value {
                Value::Result(earlier) => Some(*earlier),
                Value::Input(_) => None,
            });
            let mut needs: Vec<usize> = results.collect();
            needs.dedup();
            needs.iter().for_each(|&earlier| nodes[earlier].feeds.push(index));
            let multiplies = operation.operator == Operator::Multiply;
            let latency = if multiplies { units.multiply } else { units.add };
            nodes.push(Node { multiplies, latency, needs, feeds: Vec::new(), tail: 0 });
        }
        for index in (0..nodes.len()).rev() {
            let after =
                nodes[index].feeds.iter().map(|&later| nodes[later].latency + nodes[later].tail);
            nodes[index].tail = after.max().unwrap_or(0);
        }
        Self { units, nodes }
    }

    /// Whether a result made on `maker` must be copied before `reader` can have it.
    pub(crate) fn needs_copy(&self, maker: Unit, reader: Unit) -> bool {
        self.units.copy > 0 && maker != Unit::Adder && reader != Unit::Adder && maker != reader
    }

    /// The multipliers come first, then the adder.
    pub(crate) fn place(&self, unit: Unit) -> usize {
        match unit {
            Unit::Multiplier(number) => number,
            Unit::Adder => self.units.multipliers,
        }
    }
}
