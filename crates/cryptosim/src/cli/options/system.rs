//! The size of an accelerator or an engine.

use anyhow::Result;
use clap::Args;
use cryptosim::Design;
use cryptosim::timing::Table;
use cryptosim_catalog::system::{Cores, System, USUAL_KEYS};

use crate::input::count;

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
