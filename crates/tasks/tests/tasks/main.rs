//! The tasks, as a program calls them.

mod calls;
mod certificates;
mod diff;
mod leakage;
mod operands;
mod requests;
mod run;
mod srp;
