//! Judging a core's answers, from a results file or from a running simulator.
//!
//! ```text
//! results file ─► Answers ─┐
//!                          ├─► Rule ─► Failure ─► Tally ─► Verdict
//! simulator ────► Reply ───┘
//! ```
//!
//! An answer is the outputs that its operation lists. Neither the set nor the file is held in memory.

mod causes;
mod comparison;
mod diagnosis;
mod error;
mod expected;
mod failure;
mod form;
mod judge;
pub mod junit;
mod live;
mod outputs;
mod results;
mod rule;
mod signatures;
mod suspects;
mod tally;
#[cfg(test)]
mod tests;
mod verdict;

pub use self::causes::Cause;
pub use self::comparison::{Comparison, Options};
pub use self::diagnosis::Diagnosis;
pub use self::error::{Damage, Error};
pub use self::failure::{Breach, Failure, Symptom};
pub use self::form::{Port, Spread};
pub use self::live::{Referee, Reply, Scoreboard};
pub use self::results::{Reading, ResultsError};
pub use self::suspects::{MOST_WEIGHED, Witness, suspects};
pub use self::verdict::{CycleRange, Score, Verdict};
