//! The size of an accelerator or an engine.

use anyhow::Result;
use clap::Args;
use cryptosim_catalog::Design;
use cryptosim_catalog::system::{Cores, MOST_CORES, System, USUAL_KEYS};
use cryptosim_timing::Table;

use crate::console::note;
use crate::values::count;

#[derive(Args)]
#[command(next_help_heading = "System")]
pub(crate) struct SystemArgs {
    /// The engine's processors [default: as many as fit --area]
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    cores: Option<usize>,
    /// The area for the whole engine, in the timing table's unit [default: the device's]
    #[arg(long, conflicts_with = "cores", value_parser = count::<u64>)]
    area: Option<u64>,
    /// Entries V of the key store [default: 4]
    #[arg(long, value_name = "V", value_parser = count::<usize>)]
    keys: Option<usize>,
}

/// Says so if the engine is not what its area suggests.
pub(crate) fn note_size(system: &System) {
    if system.blocks.area().zip(system.capacity).is_some_and(|(area, whole)| area.value > whole) {
        note("this engine is larger than the timing table's device");
    }
    if system.budget.is_some() && system.config.cores == MOST_CORES {
        note(format_args!("an engine has at most {MOST_CORES} processors, though more may fit"));
    }
}

impl SystemArgs {
    pub(crate) fn given_for_engine(&self) -> [(&'static str, bool); 2] {
        [("--cores", self.cores.is_some()), ("--area", self.area.is_some())]
    }

    pub(crate) fn has_keys(&self) -> bool {
        self.keys.is_some()
    }

    pub(crate) fn accelerator(&self, design: Design, table: Option<&Table>) -> Result<System> {
        Ok(System::new(design, Cores::Accelerator, self.keys.unwrap_or(USUAL_KEYS), table)?)
    }

    pub(crate) fn engine(&self, design: Design, table: Option<&Table>) -> Result<System> {
        let cores =
            self.cores.map_or(Cores::Within(self.area.map(|area| area as f64)), Cores::Exactly);
        Ok(System::new(design, cores, self.keys.unwrap_or(USUAL_KEYS), table)?)
    }
}
