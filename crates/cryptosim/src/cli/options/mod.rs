//! Groups of flags that several commands share.

mod design;
mod job;

pub(crate) use design::DesignArgs;
pub(crate) use job::{JobArgs, Op, Plan, Task};

use clap::ValueEnum;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ModeArg {
    /// Run every clock
    Step,
    /// Jump whole Montgomery products: the same values and cycles
    Fast,
}

impl From<ModeArg> for cryptosim::Mode {
    fn from(mode: ModeArg) -> Self {
        match mode {
            ModeArg::Step => Self::Step,
            ModeArg::Fast => Self::Fast,
        }
    }
}
