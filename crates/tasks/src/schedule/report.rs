//! A schedule as a report and as a chart.

use cryptosim_plots::{Bar, Gantt};
use cryptosim_schedule::{self as schedule, Formula, Schedule, Task, Unit, Units};
use cryptosim_text::numbers::grouped;
use serde::Serialize;

/// The shortest schedule that was found.
#[derive(Debug, Serialize)]
pub struct Report {
    /// From the first start to the last end.
    pub cycles: u64,
    /// Whether the search proved that none is shorter.
    pub optimal: bool,
    /// No schedule is shorter than this.
    pub lower_bound: u64,
    /// How many the schedule could use.
    pub multipliers: usize,
    /// The user's, or else the processor's.
    pub latencies: Latencies,
    /// How many products the adder moves to other memories.
    pub copies: usize,
    /// The share of their cycles in which the multipliers are busy.
    pub multiplier_usage: f64,
    /// The same for the adder, with its copies.
    pub adder_usage: f64,
    /// By start, then by unit.
    pub slots: Vec<Slot>,
}

/// The cycles of each kind of work.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Latencies {
    /// One Montgomery product.
    pub multiply: u64,
    /// An addition, a subtraction or a halving.
    pub add: u64,
    /// Moving a product to the other memories.
    pub copy: u64,
}

/// One piece of work, in words.
#[derive(Debug, Serialize)]
pub struct Slot {
    /// Its first cycle, counted from 0.
    pub start: u64,
    /// The first cycle after it.
    pub end: u64,
    /// `adder`, or a multiplier with its number.
    pub unit: String,
    /// The formula's line, or `copy` and a name.
    pub work: String,
}

impl Report {
    pub(super) fn new(formula: &Formula, units: Units, schedule: &Schedule) -> Self {
        let Units { multipliers, multiply, add, copy } = units;
        let (operations, usage) = (formula.operations(), schedule.usage(multipliers));
        let slot = |&schedule::Slot { task, unit, start, end }| {
            let work = match task {
                Task::Compute(index) => {
                    format!("{} = {}", operations[index].name, operations[index].expression)
                }
                Task::Copy(index) => format!("copy {}", operations[index].name),
            };
            Slot { start, end, unit: unit_name(unit), work }
        };
        Self {
            cycles: schedule.cycles,
            optimal: schedule.cycles == schedule.lower_bound,
            lower_bound: schedule.lower_bound,
            multipliers,
            latencies: Latencies { multiply, add, copy },
            copies: schedule.slots.len() - operations.len(),
            multiplier_usage: usage.multipliers,
            adder_usage: usage.adder,
            slots: schedule.slots.iter().map(slot).collect(),
        }
    }
}

/// A row for each multiplier, and the adder's below them.
pub(super) fn gantt(name: &str, formula: &Formula, units: Units, schedule: &Schedule) -> Gantt {
    let adder = units.multipliers;
    let bar = |slot: &schedule::Slot| {
        let (row, kind) = match (slot.unit, slot.task) {
            (Unit::Multiplier(number), _) => (number, 0),
            (Unit::Adder, Task::Compute(_)) => (adder, 1),
            (Unit::Adder, Task::Copy(_)) => (adder, 2),
        };
        let (Task::Compute(index) | Task::Copy(index)) = slot.task;
        let label = formula.operations()[index].name.clone();
        Bar { row, kind, span: slot.start..slot.end, label }
    };
    Gantt {
        title: format!("{name}: {} cycles", grouped(schedule.cycles)),
        axis: "time (cycles)",
        rows: (0..adder).map(Unit::Multiplier).chain([Unit::Adder]).map(unit_name).collect(),
        kinds: ["multiplication", "add, subtract or halve", "copy"],
        bars: schedule.slots.iter().map(bar).collect(),
    }
}

fn unit_name(unit: Unit) -> String {
    match unit {
        Unit::Multiplier(number) => format!("multiplier {number}"),
        Unit::Adder => "adder".to_owned(),
    }
}
