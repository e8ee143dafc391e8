//! Each command as a function from a request to a report.
//!
//! A request holds what the user said, and `None` for what they left out. Where it derives
//! `clap::Args`, its fields are the command's flags and their comments are the help. A program may
//! also fill it in by hand.
//!
//! A report is the command's JSON, with what its text needs beside it. Nothing here touches the
//! terminal: notes and progress go to an [`Observer`]. Nor does anything handle signals. A task may
//! be called again, and from several threads: each [`Call`] has its own inputs and outputs.

mod block;
pub mod check;
pub mod constants;
pub mod design;
pub mod diff;
mod error;
pub mod explore;
pub mod faults;
pub mod fields;
pub mod flags;
pub mod hardware;
pub mod input;
pub mod job;
pub mod leakage;
pub mod montgomery;
pub mod mutate;
mod observer;
pub mod page;
mod privacy;
pub mod reproduce;
pub mod rtl;
pub mod run;
pub mod schedule;
pub mod sheet;
pub mod staging;
mod subject;
pub mod synth;
pub mod system;
pub mod template;
pub mod test;
pub mod vectors;
pub mod workload;

pub use error::{Error, Obstacle, Result};
pub use observer::Observer;
pub use privacy::Privacy;
pub use staging::Call;
