//! The flags for waveforms and traces.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{ArgGroup, Args};
use cryptosim_tasks::run::{Per, PowerRequest, WatchRequest};

use crate::options::ProbeArgs;
use crate::values::{choice, window};

#[derive(Args)]
#[command(next_help_heading = "Watching", group(ArgGroup::new("view").multiple(true)))]
pub(super) struct WatchArgs {
    /// Write the clock and every register to a .vcd or .fst file
    #[arg(long, value_name = "FILE", group = "view")]
    wave: Option<PathBuf>,
    /// Print a table of hexadecimal values for each product (each command on a curve) or each cycle
    #[arg(long, value_name = "PER", num_args = 0..=1, default_missing_value = "product", group = "view", ignore_case = true, value_parser = choice([
        (Per::Product, PossibleValue::new("product").aliases(["products", "command", "commands"])),
        (Per::Cycle, PossibleValue::new("cycle").alias("cycles")),
    ]))]
    trace: Option<Per>,
    /// Write the register bits that toggle on each edge to a .csv or .npy file, or plot them as .svg or .png
    #[arg(long, value_name = "FILE", group = "view")]
    power: Option<PathBuf>,
    /// Give each block a column of its own in that file
    #[arg(long, requires = "power")]
    by_block: bool,
    #[command(flatten)]
    probe: ProbeArgs,
    /// Show only these cycles, both ends included: 100..200, ..200 or 100..
    #[arg(long, value_name = "FROM..TO", requires = "view", value_parser = window)]
    cycles: Option<RangeInclusive<u64>>,
    /// Show only these signals: paths (z.sum), scopes (z), names (carry) or patterns (*_word)
    #[arg(long, value_name = "LIST", requires = "view", value_delimiter = ',')]
    signals: Vec<String>,
}

impl WatchArgs {
    pub(super) fn request(&self) -> WatchRequest {
        WatchRequest {
            wave: self.wave.clone(),
            trace: self.trace,
            power: self.power.clone().map(|path| PowerRequest {
                path,
                by_block: self.by_block,
                window: self.probe.power_window,
                noise: self.probe.noise,
            }),
            cycles: self.cycles.clone(),
            signals: self.signals.clone(),
        }
    }
}
