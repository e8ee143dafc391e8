//! Groups of flags that several commands share.

mod curve;
mod design;
mod job;
mod parameters;
mod power;
mod radix;
mod study;
mod system;

pub(crate) use curve::PointArgs;
pub(crate) use design::DesignArgs;
pub(crate) use job::JobArgs;
pub(crate) use parameters::{LISTED, ParameterArgs, arch, device};
pub(crate) use power::{BlindingArgs, ProbeArgs};
pub(crate) use radix::RadixArgs;
pub(crate) use study::StudyArgs;
pub(crate) use system::SystemArgs;

use clap::ValueEnum;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ModeArg {
    /// Run every clock
    Step,
    /// Jump whole products: the same values and cycles
    Fast,
}

impl From<ModeArg> for cryptosim_catalog::Mode {
    fn from(mode: ModeArg) -> Self {
        match mode {
            ModeArg::Step => Self::Step,
            ModeArg::Fast => Self::Fast,
        }
    }
}
