//! The command line, as a user or a script meets it.

mod bad_input;
mod blocks;
mod certificates;
mod check;
mod core_files;
mod crt;
mod curves;
mod deep;
mod devices;
mod diff;
mod dsp;
mod explore;
mod harnesses;
mod key_formats;
mod keys;
mod lanes;
mod layouts;
mod leakage;
mod library_vectors;
mod lists;
mod mangled;
mod manual;
mod operands;
mod operations;
mod options;
mod output;
#[path = "../pages.rs"]
mod pages;
mod pka;
mod power;
#[cfg(unix)]
mod privacy;
#[cfg(unix)]
mod replacing;
mod reproduce;
#[path = "../../../verify/vectors/tests/sets/right.rs"]
mod right;
mod run;
mod schedule;
mod search;
#[cfg(unix)]
#[path = "../secrets.rs"]
mod secrets;
#[path = "../shell.rs"]
mod shell;
mod signatures;
mod snapshots;
mod srp;
mod staging;
#[cfg(unix)]
mod synth;
mod systems;
mod tables;
mod templates;
mod toy;
mod vectors;
mod watching;
mod wave_cases;

use shell::number;
