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
    /// No simulator that would do is installed.
    #[error("cannot find {tools} on the PATH; on Debian or Ubuntu, run `apt install {packages}`")]
    NotInstalled {
        /// The programs that were looked for.
        tools: String,
        /// The packages of the first.
        packages: &'static str,
    },
    /// A tool refused the sources, or could not be run.
    #[error(transparent)]
    Tool(#[from] tool::Error),
    /// A tool's description of the top module is not of a form that we know.
    #[error("cannot read the ports that {tool} lists; choose another simulator with ‹sim›")]
    Unlisted {
        /// The program.
        tool: &'static str,
    },
    /// The simulation ended before the bench did.
    #[error(
        "the simulation ended early, {place}: the core ended it, or crashed the simulator{said}"
    )]
    Ended {
        /// The vector in hand.
        place: String,
        /// The simulator's last words, each line after a line break.
        said: String,
    },
    /// The core failed an assertion, or reported an error of its own.
    #[error("the core's own check at {source_line} failed, {place}{said}")]
    Complaint {
        /// As `file:line`.
        source_line: String,
        /// The vector in hand.
        place: String,
        /// The simulator's last words, each line after a line break.
        said: String,
    },
    /// VHDL's arithmetic took an unknown bit for a number.
    #[error(
        "the core computes with an unknown bit after reset, {place}; reset the signal that it reads there, or add ‹allow_metavalues› if no result can depend on it{said}"
    )]
    Metavalue {
        /// The vector in hand.
        place: String,
        /// The simulator's last words, each line after a line break.
        said: String,
    },
    /// The core has a net that Verilator would misread.
    #[error(transparent)]
    Doubt(#[from] Doubt),
    /// A file that the core reads while it runs is nowhere.
    #[error(
        "the core reads {name}, which is neither in this folder nor beside the sources; name its folder with ‹include_dir›"
    )]
    MissingData {
        /// As the core names it.
        name: String,
    },
    /// A build may be cut short.
    #[error(
        "the disk of {} is full; free some space, or name another folder in CRYPTOSIM_CACHE",
        folder.display()
    )]
    NoRoom {
        /// The cache.
        folder: PathBuf,
    },
    /// Simulated time stands still.
    #[error(
        "simulated time stood still for {seconds} s, {place}; look for a loop with no delay, or a combinational loop that never settles"
    )]
    Stalled {
        /// The vector in hand.
        place: String,
        /// How long nothing was heard.
        seconds: u64,
    },
}

/// A net that two states cannot show.
#[derive(Debug, thiserror::Error)]
pub enum Doubt {
    /// No hardware is like that, so no other simulator is asked.
    #[error("{net} has two drivers, at {} and at {}; remove one", places[0], places[1])]
    TwoDrivers {
        /// Its name in its module.
        net: String,
        /// Each as `file:line`.
        places: [String; 2],
    },
    /// Logic may be given a z.
    #[error("the logic at {place} may be given z, which Verilator takes for 0; use ‹sim› icarus")]
    Floats {
        /// As `file:line`.
        place: String,
    },
}

impl Error {
    /// Whether another simulator may do better.
    pub(crate) fn is_refusal(&self) -> bool {
        matches!(
            self,
            Self::Tool(tool::Error::Failed { .. })
                | Self::Unlisted { .. }
                | Self::Doubt(Doubt::Floats { .. })
        )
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
