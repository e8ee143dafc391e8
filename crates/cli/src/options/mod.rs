//! Groups of flags that several commands share.

mod curve;
#[expect(dead_code, reason = "only its flags and their request are in use")]
mod design;
mod job;
mod radix;
mod study;
mod system;

pub(crate) use curve::PointArgs;
pub(crate) use design::{Arch, DesignArgs};
pub(crate) use job::JobArgs;
pub(crate) use radix::RadixArgs;
pub(crate) use study::StudyArgs;
pub(crate) use system::SystemArgs;

use clap::ValueEnum;

/// Refuses the first of `flags` that was given, since they are only for `owner`.
pub(crate) fn refuse(
    flags: impl IntoIterator<Item = (&'static str, bool)>,
    owner: &str,
) -> anyhow::Result<()> {
    let given = flags.into_iter().find(|&(_, is_given)| is_given);
    given.map_or(Ok(()), |(flag, _)| Err(anyhow::anyhow!("{flag} is for {owner}")))
}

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
