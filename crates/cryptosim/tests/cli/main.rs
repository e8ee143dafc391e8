//! The command line, as a user or a script meets it.

mod bad_input;
mod keys;
mod run;
mod shell;
mod watching;
