//! Each command as a function from a request to a report.
//!
//! A request holds what the user said, and `None` for what they left out. A report is the command's
//! JSON, with what its text needs beside it. Nothing here touches the terminal: notes and progress
//! go to an [`Observer`].

pub mod check;
pub mod constants;
pub mod design;
mod error;
pub mod explore;
pub mod input;
pub mod montgomery;
mod observer;
pub mod page;
pub mod reproduce;
pub mod schedule;
pub mod sheet;
pub mod staging;
pub mod vectors;

pub use error::{Error, Obstacle, Result};
pub use observer::Observer;
