//! The replicated certificate service of Saggese, Basile, Romano, Kalbarczyk and Iyer.
//!
//! ```text
//!             ┌────────┐   ┌─► replica 1: threads ─► engine ─┐   ┌──────────┐
//! clients ──► │ fanout │ ──┼─► replica 2: threads ─► engine ─┼─► │ combiner │ ──► clients
//!             └────────┘   └─► replica 3: threads ─► engine ─┘   └──────────┘
//! ```

mod combiner;
mod costs;
pub mod figure;
mod keys;
mod replica;
mod service;
mod setup;
mod shoup;

pub use self::combiner::Certificate;
pub use self::costs::Costs;
pub use self::keys::{has_safe_primes, shipped_key};
pub use self::service::{Outcome, run};
pub use self::setup::{Faulty, Forgery, Scheduler, Setup};
