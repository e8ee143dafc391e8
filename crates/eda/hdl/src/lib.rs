//! A core's sources in outside tools: a simulator, or [`synthesis`].
//!
//! ```text
//! Sources ─► simulator ─► Interface ─► guess ─► CoreFile ─► Wiring ─► bench ─► Simulation
//!                                                                                  │
//!                 trial: probe the core, run the batches, shrink a failure ◄───────┘
//! ```
//!
//! Tools get argument lists and no shell. Whatever a user names reaches a bench only as a port that
//! the simulator listed, or as a checked identifier or literal.

mod bench;
mod cache;
pub mod core_file;
mod error;
pub mod guess;
mod interface;
mod simulation;
mod simulator;
mod sources;
pub mod synthesis;
mod tool;
pub mod trial;
mod wiring;

pub use bench::{Bench, EXPECTED_FILE, VECTORS_FILE};
pub use cache::Cache;
pub use error::{Doubt, Error};
pub use interface::Interface;
pub use simulation::{Options, Pace, Simulation};
pub use simulator::{Compiler, Executable, PowerUp, Simulator};
pub use sources::{Language, Literal, Sources};
pub use tool::{interrupt, is_interrupted, stop_tools};
pub use wiring::{MOST_CYCLES, Wiring};
