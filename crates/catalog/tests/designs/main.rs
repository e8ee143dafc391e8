//! Every design against num-bigint, against its paper, and against itself in the other mode.

mod checks;
mod serial;
mod strategies;
