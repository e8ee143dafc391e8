//! Field formulas as graphs, and their shortest schedules on the processor of Laue and Huss,
//! "Parallel memory architecture for elliptic curve cryptography over GF(p) aimed at efficient FPGA
//! implementation", section 3.2.
//!
//! Each multiplier reads and writes only its own memory. The one adder reads any memory and writes
//! them all. So a product that another multiplier needs must first be copied, by the adder.
//!
//! A local search finds a short schedule. An exhaustive search then improves it or proves it least,
//! unless its budget runs out. Both count steps and not time, so the result is always the same.

mod bounds;
mod exhaustive;
mod formula;
mod local;
mod problem;

pub use formula::{Formula, FormulaError, Operation, Operator, Value};
pub use problem::{Machine, Schedule, Slot, Task, Unit};

use crate::problem::Problem;

/// The shortest schedule of `formula` on `machine` that the search finds.
pub fn shortest(formula: &Formula, machine: Machine) -> Schedule {
    let problem = Problem::new(formula, machine);
    let bound = bounds::at_start(&problem);
    let (mut slots, is_least) =
        exhaustive::improve(&problem, local::search(&problem, bound), bound);
    slots.sort_by_key(|slot| (slot.start, slot.unit));
    let cycles = problem::length(&slots);
    Schedule { slots, cycles, lower_bound: if is_least { cycles } else { bound } }
}
