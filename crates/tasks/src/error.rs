//! Why a task did not give a report.

use std::io;
use std::path::PathBuf;

use cryptosim_catalog::system;
use cryptosim_text::Refusal;
use cryptosim_vectors::without_numbers;

use crate::staging::Kind;

/// What a task gives.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message gives the cause and the cure, and names parameters as ‹parameter›.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A parameter of the request.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// An input file could not be read.
    #[error("cannot read {}: {cause}; check the path", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// An input file was read, and is not what it should be.
    #[error("cannot use {}{}: {cause}", path.display(), role.map_or(String::new(), |it| format!(" as {it}")))]
    Input {
        /// The file.
        path: PathBuf,
        /// What it should be, such as "a key", unless its name says so.
        role: Option<&'static str>,
        /// What its reader said.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// An output could not be written. Nothing of it is left.
    #[error("cannot write {}: {cause}", path.display())]
    Output {
        /// The file or folder.
        path: PathBuf,
        /// What stood in the way.
        cause: Obstacle,
    },
    /// A simulator's waveform gives no verdict.
    #[error("cannot compare {}: {cause}", path.display())]
    Waveform {
        /// The waveform's file.
        path: PathBuf,
        /// What leaves the verdict in doubt.
        cause: cryptosim_waves::Error,
    },
    /// The front end could not take a trace, and said this.
    #[error(transparent)]
    Trace(io::Error),
    /// A design refused its job, or got it wrong.
    #[error(transparent)]
    Design(#[from] cryptosim_catalog::Error),
    /// An accelerator or an engine did; or a workload or an assessment of leakage could not be run.
    #[error(transparent)]
    System(#[from] system::Error),
    /// Vectors could not be made.
    #[error(transparent)]
    Vectors(#[from] cryptosim_vectors::Error),
    /// Answers could not be judged.
    #[error(transparent)]
    Check(#[from] cryptosim_check::Error),
    /// A core's results could not be compared with their set.
    #[error("cannot check {name}: {cause}")]
    Unchecked {
        /// The results file, or standard input.
        name: String,
        /// What is wrong with it, or with the set.
        cause: Box<cryptosim_check::Error>,
    },
    /// A core could not be built.
    #[error(transparent)]
    Simulator(#[from] cryptosim_simulators::Error),
    /// It gave no verdict.
    #[error(transparent)]
    Trial(#[from] cryptosim_trial::Error),
    /// It could not be run as gates.
    #[error(transparent)]
    Gates(#[from] cryptosim_gates::Error),
    /// A twin could not be synthesised.
    #[error(transparent)]
    Synthesis(#[from] cryptosim_synth::Error),
    /// A manifest gave other files than those that it lists. This is a failed comparison.
    #[error(
        "the files would differ from the manifest's hashes, so nothing was written; was it edited?"
    )]
    NotReproduced,
    /// A sweep or the ledger could not be run.
    #[error(transparent)]
    Explore(#[from] cryptosim_explore::Error),
}

/// Why an output cannot be written.
#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    /// It would replace an input.
    #[error("it is an input of this command; choose another name")]
    IsInput,
    /// Its name is taken by something that must not be replaced.
    #[error("it is read-only or not a regular file; choose another name")]
    NotReplaceable,
    /// Its name is taken by a file that is no earlier output of this kind.
    #[error("it exists and is not {0}; choose another name, or add ‹force› to replace it")]
    OtherKind(Kind),
    /// It holds a secret, and would go to a terminal or a log.
    #[error("that would print your secret; name a file, or add ‹show_private›")]
    PrintsSecret,
    /// Another program came first.
    #[error(
        "something else wrote there meanwhile, and its files were kept; give each run a place of its own"
    )]
    Overtaken,
    /// The disk, a quota or a size limit is exhausted.
    #[error("{0}; free some space or write less")]
    NoRoom(io::Error),
    /// The system refused for another reason.
    #[error("{0}; choose a folder that exists and that you may write to")]
    Io(io::Error),
}

impl Error {
    /// Whether something was compared and found wrong, as opposed to input that could not be used.
    pub fn is_failed_comparison(&self) -> bool {
        matches!(self, Self::NotReproduced | Self::Gates(cryptosim_gates::Error::CoreFails(_)))
            || self.of_design() == Some(&cryptosim_catalog::Error::WrongResult)
    }

    /// What to add to the message of a design, which names a size and not the parameter that sets it.
    pub fn cure(&self) -> String {
        use cryptosim_catalog::Error::*;
        match self.of_design() {
            Some(ModulusDoesNotFit { needed, .. }) => format!("; use ‹bits› {needed} or more"),
            Some(ExponentDoesNotFit { needed, .. }) => {
                format!("; use ‹exponent_bits› {needed} or more")
            }
            Some(Capacity(_) | FieldSize(_)) => " with ‹bits›".to_owned(),
            _ => String::new(),
        }
    }

    /// The same without the long numbers that it quotes from an input, which may be a secret.
    pub(crate) fn without_numbers(self) -> Self {
        match self {
            Self::Refused(it) => {
                Refusal::new(it.kind, it.parameter, without_numbers(&it.to_string())).into()
            }
            Self::Input { path, role, cause } => {
                Self::Input { path, role, cause: without_numbers(&cause.to_string()).into() }
            }
            other => other,
        }
    }

    /// What a design said, through whichever layer it came.
    fn of_design(&self) -> Option<&cryptosim_catalog::Error> {
        use cryptosim_explore::Error as Explore;
        use system::Error::Design as InSystem;
        match self {
            Self::Design(cause)
            | Self::System(InSystem(cause))
            | Self::Vectors(cryptosim_vectors::Error::Design(cause))
            | Self::Explore(Explore::Design(cause) | Explore::System(InSystem(cause))) => {
                Some(cause)
            }
            _ => None,
        }
    }
}
