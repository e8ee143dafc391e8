//! Beyond one run: the ledger of the papers' figures, and sweeps over the designs.

mod error;
pub mod ledger;
mod seeded;
pub mod sweep;

pub use error::Error;
