//! The size of an accelerator or an engine.

use clap::Args;
use cryptosim_tasks::system::SystemRequest;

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

impl SystemArgs {
    pub(crate) fn request(&self) -> SystemRequest {
        SystemRequest { cores: self.cores, area: self.area, keys: self.keys }
    }
}
