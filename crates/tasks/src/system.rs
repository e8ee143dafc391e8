//! The size of an accelerator or an engine.

use cryptosim_catalog::Design;
use cryptosim_catalog::system::{Cores, MOST_CORES, System, USUAL_KEYS};
use cryptosim_timing::Table;

use crate::flags::count;
use crate::hardware::Hardware;
use crate::{Observer, Result};

/// What the user said of the hardware around the processors.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "System")]
pub struct SystemRequest {
    /// The engine's processors [default: as many as fit --area]
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    pub cores: Option<usize>,
    /// The area for the whole engine, in the timing table's unit [default: the device's]
    #[arg(long, conflicts_with = "cores", value_parser = count::<u64>)]
    pub area: Option<u64>,
    /// Entries V of the key store [default: 4]
    #[arg(long, value_name = "V", value_parser = count::<usize>)]
    pub keys: Option<usize>,
}

impl SystemRequest {
    pub(crate) fn given_for_engine(&self) -> [(&'static str, bool); 2] {
        [("cores", self.cores.is_some()), ("area", self.area.is_some())]
    }

    /// The accelerator around `design`.
    pub(crate) fn accelerator(&self, design: Design, table: Option<&Table>) -> Result<System> {
        Ok(System::new(design, Cores::Accelerator, self.keys.unwrap_or(USUAL_KEYS), table)?)
    }

    /// The engine whose processors are each a `design`.
    pub(crate) fn engine(&self, design: Design, table: Option<&Table>) -> Result<System> {
        let cores =
            self.cores.map_or(Cores::Within(self.area.map(|area| area as f64)), Cores::Exactly);
        Ok(System::new(design, cores, self.keys.unwrap_or(USUAL_KEYS), table)?)
    }
}

/// Says so if the engine is not what its area suggests.
pub(crate) fn note_size(system: &System, observer: &mut dyn Observer) {
    Hardware::of_system(system).warn(observer);
    if system.budget.is_some() && system.config.cores == MOST_CORES {
        observer
            .note(&format!("an engine has at most {MOST_CORES} processors, though more may fit"));
    }
}
