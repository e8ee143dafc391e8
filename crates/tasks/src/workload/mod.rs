//! Protocols whose exponentiations go to simulated hardware.

pub mod certificates;
pub mod figure;
pub mod srp;
