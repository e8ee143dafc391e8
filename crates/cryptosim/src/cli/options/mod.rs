//! Groups of flags that several commands share.

mod design;
mod job;
mod radix;

pub(crate) use design::DesignArgs;
pub(crate) use job::{JobArgs, Op, Plan, Task};
pub(crate) use radix::{Radix, RadixArgs};

use clap::ValueEnum;
use cryptosim_vectors::layout::WordOrder;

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

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum WordOrderArg {
    #[value(aliases = ["lsw", "little"])]
    LswFirst,
    #[value(aliases = ["msw", "big"])]
    MswFirst,
}

impl From<WordOrderArg> for WordOrder {
    fn from(order: WordOrderArg) -> Self {
        match order {
            WordOrderArg::LswFirst => Self::LswFirst,
            WordOrderArg::MswFirst => Self::MswFirst,
        }
    }
}
