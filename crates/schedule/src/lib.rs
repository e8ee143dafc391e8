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

pub use formula::{Formula, Operation, Operator, Value};
pub use problem::{Effort, Schedule, Slot, Task, Unit, Units, Usage};

use crate::problem::Problem;

/// The shortest schedule of `formula` on `units` that the search finds.
///
/// Each task starts on cycle 0 or as another ends, so status flags alone can pace a controller.
pub fn shortest(formula: &Formula, units: Units, effort: Effort) -> Schedule {
    let problem = Problem::new(formula, units);
    let bound = bounds::at_start(&problem);
    let known = local::search(&problem, bound, effort);
    let (mut slots, is_least) = exhaustive::improve(&problem, known, bound, effort);
    problem::close_gaps(&mut slots);
    let cycles = problem::length(&slots);
    Schedule { slots, cycles, lower_bound: if is_least { cycles } else { bound } }
}
