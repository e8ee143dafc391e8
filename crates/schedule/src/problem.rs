//! What is scheduled, on what, and what a schedule is.

use crate::{Formula, Operator, Value};

/// The processor, with latencies in cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Machine {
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
#[allow(missing_docs)]
pub enum Unit {
    Multiplier(usize),
    Adder,
}

/// A piece of work, by the number of an operation in the formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// That operation.
    Compute(usize),
    /// The copy of that operation's product.
    Copy(usize),
}

/// A task on a unit, from cycle `start` up to but not including `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Slot {
    pub task: Task,
    pub unit: Unit,
    pub start: u64,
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
    pub(crate) machine: Machine,
    pub(crate) nodes: Vec<Node>,
}

impl Problem {
    pub(crate) fn new(formula: &Formula, machine: Machine) -> Self {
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
            let latency = if multiplies { machine.multiply } else { machine.add };
            nodes.push(Node { multiplies, latency, needs, feeds: Vec::new(), tail: 0 });
        }
        for index in (0..nodes.len()).rev() {
            let after =
                nodes[index].feeds.iter().map(|&later| nodes[later].latency + nodes[later].tail);
            nodes[index].tail = after.max().unwrap_or(0);
        }
        Self { machine, nodes }
    }

    /// Whether a result made on `maker` must be copied before `reader` can have it.
    pub(crate) fn needs_copy(&self, maker: Unit, reader: Unit) -> bool {
        self.machine.copy > 0 && maker != Unit::Adder && reader != Unit::Adder && maker != reader
    }

    /// The multipliers come first, then the adder.
    pub(crate) fn place(&self, unit: Unit) -> usize {
        match unit {
            Unit::Multiplier(number) => number,
            Unit::Adder => self.machine.multipliers,
        }
    }
}
