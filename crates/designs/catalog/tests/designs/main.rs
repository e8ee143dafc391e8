//! Every design against num-bigint, against its paper, and against itself in the other mode.

mod block;
mod carry_save;
mod cells;
mod checks;
mod choice;
mod dsp;
mod ecc;
mod faster;
mod options;
mod pka;
mod serial;
mod strategies;
mod system;
mod systolic;
