//! A schedule as text, as a chart and as JSON.

use cryptosim_plots::{Bar, Gantt};
use cryptosim_schedule::{Formula, Schedule, Slot, Task, Unit, Units};
use serde_json::{Value, json};

use crate::layout::{grouped, table};

pub(super) struct Report<'a> {
    pub(super) name: &'a str,
    pub(super) formula: Formula,
    pub(super) machine: Units,
    pub(super) schedule: Schedule,
}

impl Report<'_> {
    /// Busy cycles of the multipliers and of the adder, over all the cycles that they have.
    fn usage(&self) -> [f64; 2] {
        let usage = self.schedule.usage(self.machine.multipliers);
        [usage.multipliers, usage.adder]
    }

    fn copies(&self) -> usize {
        self.schedule.slots.len() - self.formula.operations().len()
    }

    fn work(&self, slot: &Slot) -> String {
        let operations = self.formula.operations();
        match slot.task {
            Task::Compute(index) => {
                format!("{} = {}", operations[index].name, operations[index].expression)
            }
            Task::Copy(index) => format!("copy {}", operations[index].name),
        }
    }

    pub(super) fn text(&self) -> String {
        let Units { multipliers, multiply, add, copy } = self.machine;
        let Schedule { cycles, lower_bound, .. } = self.schedule;
        let proof = if cycles == lower_bound {
            "proved least".to_owned()
        } else {
            format!("not proved least; none is shorter than {}", grouped(lower_bound))
        };
        let [multiplier_usage, adder_usage] = self.usage().map(|share| 100.0 * share);
        let summary = [
            ["formula", self.name].map(str::to_owned),
            ["multipliers".to_owned(), multipliers.to_string()],
            ["latencies".to_owned(), format!("multiply {multiply}, add {add}, copy {copy}")],
            ["cycles".to_owned(), format!("{}, {proof}", grouped(cycles))],
            ["copies".to_owned(), self.copies().to_string()],
            [
                "usage".to_owned(),
                format!("multipliers {multiplier_usage:.1}%, adder {adder_usage:.1}%"),
            ],
        ];
        let row = |slot: &Slot| {
            vec![grouped(slot.start), grouped(slot.end), unit_name(slot.unit), self.work(slot)]
        };
        let header = ["start", "end", "unit", "work"].map(str::to_owned).to_vec();
        let rows: Vec<_> =
            [header].into_iter().chain(self.schedule.slots.iter().map(row)).collect();
        format!("{}\n\n{}", table("<<", &summary.map(Vec::from)), table(">><<", &rows))
    }

    pub(super) fn gantt(&self) -> Gantt {
        let adder = self.machine.multipliers;
        let bar = |slot: &Slot| {
            let (row, kind) = match (slot.unit, slot.task) {
                (Unit::Multiplier(number), _) => (number, 0),
                (Unit::Adder, Task::Compute(_)) => (adder, 1),
                (Unit::Adder, Task::Copy(_)) => (adder, 2),
            };
            let (Task::Compute(index) | Task::Copy(index)) = slot.task;
            Bar {
                row,
                kind,
                span: slot.start..slot.end,
                label: self.formula.operations()[index].name.clone(),
            }
        };
        Gantt {
            title: format!("{}: {} cycles", self.name, grouped(self.schedule.cycles)),
            axis: "time (cycles)",
            rows: (0..adder).map(Unit::Multiplier).chain([Unit::Adder]).map(unit_name).collect(),
            kinds: ["multiplication", "add, subtract or halve", "copy"],
            bars: self.schedule.slots.iter().map(bar).collect(),
        }
    }

    pub(super) fn json(&self) -> Value {
        let Units { multipliers, multiply, add, copy } = self.machine;
        let Schedule { cycles, lower_bound, .. } = self.schedule;
        let [multiplier_usage, adder_usage] = self.usage();
        let slot = |slot: &Slot| {
            json!({
                "start": slot.start,
                "end": slot.end,
                "unit": unit_name(slot.unit),
                "work": self.work(slot),
            })
        };
        json!({
            "cycles": cycles,
            "optimal": cycles == lower_bound,
            "lower_bound": lower_bound,
            "multipliers": multipliers,
            "latencies": { "multiply": multiply, "add": add, "copy": copy },
            "copies": self.copies(),
            "multiplier_usage": multiplier_usage,
            "adder_usage": adder_usage,
            "slots": self.schedule.slots.iter().map(slot).collect::<Value>(),
        })
    }
}

fn unit_name(unit: Unit) -> String {
    match unit {
        Unit::Multiplier(number) => format!("multiplier {number}"),
        Unit::Adder => "adder".to_owned(),
    }
}
