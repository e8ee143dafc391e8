//! Why a core gave no verdict.

use std::io;
use std::path::{Path, PathBuf};

use cryptosim_text::Refusal;
use cryptosim_tool as tool;

/// None of these says that the core is right or wrong.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A flag, or something in the core file.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// None of these programs is installed. These packages have the first.
    #[error("cannot find {0} on the PATH; on Debian or Ubuntu, run `apt install {1}`")]
    NotInstalled(String, &'static str),
    /// A tool refused the sources, or could not be run.
    #[error(transparent)]
    Tool(#[from] tool::Error),
    /// This tool's description of the top module is not of a form that we know.
    #[error("cannot read the ports that {0} lists; choose another simulator with ‹sim›")]
    Unlisted(&'static str),
    /// The simulation ended before the bench did.
    #[error("the simulation ended early, {}: the core ended it, or crashed the simulator{}", .0.place, .0.said)]
    Ended(Moment),
    /// The core failed an assertion, or reported an error of its own, at this `file:line`.
    #[error("the core's own check at {} failed, {}{}", .0, .1.place, .1.said)]
    Complaint(String, Moment),
    /// VHDL's arithmetic took an unknown bit for a number.
    #[error(
        "the core computes with an unknown bit after reset, {}; reset the signal that it reads there, or add ‹allow_metavalues› if no result can depend on it{}",
        .0.place, .0.said
    )]
    Metavalue(Moment),
    /// This net is driven at these two places. No hardware is like that, so no other simulator is asked.
    #[error("{} has two drivers, at {} and at {}; remove one", .0, .1[0], .1[1])]
    TwoDrivers(String, [String; 2]),
    /// The logic at this place may be given a z, which two states cannot show.
    #[error("the logic at {0} may be given z, which Verilator takes for 0; use ‹sim› icarus")]
    Floats(String),
    /// The file that the core reads under this name is nowhere.
    #[error(
        "the core reads {0}, which is neither in this folder nor beside the sources; name its folder with ‹include_dir›"
    )]
    MissingData(String),
    /// A build in this cache may be cut short.
    #[error("the disk of {} is full; free some space, or name another folder in CRYPTOSIM_CACHE", .0.display())]
    NoRoom(PathBuf),
    /// Nothing was heard for so many seconds, with this vector in hand.
    #[error(
        "simulated time stood still for {0} s, {1}; look for a loop with no delay, or a combinational loop that never settles"
    )]
    Stalled(u64, String),
}

/// Where a simulation was when it stopped.
#[derive(Debug)]
pub struct Moment {
    /// The vector in hand.
    pub(crate) place: String,
    /// The simulator's last words, each line after a line break.
    pub(crate) said: String,
}

impl Error {
    /// Whether another simulator may do better.
    pub(crate) fn is_refusal(&self) -> bool {
        matches!(self, Self::Tool(tool::Error::Failed { .. }) | Self::Unlisted(_) | Self::Floats(_))
    }
}

impl From<Error> for cryptosim_trial::Error {
    fn from(error: Error) -> Self {
        Self::Runner(error.into())
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Makes an I/O error name `path`.
pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| tool::at(path)(cause).into()
}
