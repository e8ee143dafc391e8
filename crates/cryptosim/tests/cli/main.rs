//! The command line, as a user or a script meets it.

mod bad_input;
mod certificates;
mod check;
mod crt;
mod curves;
mod diff;
mod keys;
mod layouts;
mod manual;
mod output;
mod run;
mod schedule;
#[path = "../shell.rs"]
mod shell;
mod srp;
mod systems;
mod vectors;
mod watching;
