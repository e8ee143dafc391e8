//! Protocols whose exponentiations run on simulated hardware. Nothing here opens a socket.

pub mod certificates;
mod error;
pub mod srp;

pub use error::Error;
