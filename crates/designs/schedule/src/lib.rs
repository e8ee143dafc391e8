//! Field formulas as graphs, and their shortest schedules on the processor of Laue and Huss,
//! "Parallel memory architecture for elliptic curve cryptography over GF(p) aimed at efficient FPGA
//! implementation", section 3.2.
//!
//! Each multiplier reads and writes only its own memory. The one adder reads any memory and writes
//! them all. So a product that another multiplier needs must first be copied, by the adder.
//!
//! A local search finds a short schedule. An exhaustive search then improves it or proves it least,
//! unless its budget runs out. Both count steps and not time, so the result is always the same.
//!
//! The signature engine has one unit, whose tasks overlap. For it, a search finds their order.

mod bounds;
mod exhaustive;
mod formula;
mod local;
mod pipeline;
mod problem;

pub use formula::{Formula, Operation, Operator, Value};
pub use pipeline::Pipelined;
pub use problem::{Effort, Schedule, Slot, Task, Unit, Units, Usage};

use crate::problem::Problem;

/// A version of the search.
///
/// Stored vectors carry cycle counts, which depend on every schedule of a program. So a released
/// version keeps giving the same slots, and a better search is a new version beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scheduler {
    /// The local search, then the exhaustive one, each with its budget and its order of trials.
    V1,
    /// The same, and a search for the order of [`Pipelined`] tasks.
    V2,
}

impl Scheduler {
    /// The version for all work that no stored file depends on.
    pub const NEWEST: Self = Self::V2;

    /// The shortest schedule of `formula` on `units` that this version finds.
    ///
    /// Each task starts on cycle 0 or as another ends, so status flags alone can pace a controller.
    pub fn shortest(self, formula: &Formula, units: Units, effort: Effort) -> Schedule {
        let problem = Problem::new(formula, units);
        let bound = bounds::at_start(&problem);
        let (mut slots, is_least) = match self {
            Self::V1 | Self::V2 => {
                let known = local::search(&problem, bound, effort);
                exhaustive::improve(&problem, known, bound, effort)
            }
        };
        problem::close_gaps(&mut slots);
        let cycles = problem::length(&slots);
        Schedule { slots, cycles, lower_bound: if is_least { cycles } else { bound } }
    }

    /// The order in which one pipelined unit should start `tasks`, by their places in the list.
    pub fn order(self, tasks: &[Pipelined]) -> Vec<usize> {
        match self {
            Self::V1 => (0..tasks.len()).collect(),
            Self::V2 => pipeline::search(tasks),
        }
    }
}

/// [`Scheduler::shortest`] by the newest version.
pub fn shortest(formula: &Formula, units: Units, effort: Effort) -> Schedule {
    Scheduler::NEWEST.shortest(formula, units, effort)
}
