//! A design through Yosys, and then through nextpnr or OpenSTA.
//!
//! ```text
//! sources ─► Yosys ─┬─► Netlist ─► nextpnr, once for each seed ─► Routed ─► Measurement
//!                   └─► standard cells ─► OpenSTA ─────────────────────────┘
//! ```

mod asic;
mod fpga;
mod netlist;
mod routed;
mod step;

use std::path::Path;

use cryptosim_timing::{Device, Measurement, Share, Technology};
use cryptosim_tool as tool;
use cryptosim_twins::Block;

pub use self::asic::Library;
pub use self::fpga::script;
use self::step::Program;

/// Why a design has no measurement.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// This tool is not installed, and this is the cure.
    #[error("cannot find {0} on the PATH; {1}")]
    NotInstalled(&'static str, String),
    /// A design needs more of something than its chip has.
    #[error("it needs {0}; choose a larger ‹device› or a smaller design")]
    TooLarge(Share),
    /// This tool could not take this step, and said so.
    #[error("{0} could not {1} it: {2}")]
    Failed(String, &'static str, String),
    /// A tool could not be run.
    #[error(transparent)]
    Tool(#[from] tool::Error),
}

type Result<T> = std::result::Result<T, Error>;

/// The name that suits [`script`].
pub const SCRIPT_FILE: &str = "synth.ys";

/// The Verilog of one design.
pub struct Subject<'a> {
    /// Its top module.
    pub top: &'a str,
    /// That module's one clock.
    pub clock: &'a str,
    /// The names of its files.
    pub sources: Vec<&'a str>,
    /// What a table has a row for.
    pub blocks: &'a [Block],
}

/// What designs are made of.
pub enum Target {
    /// An FPGA's cells.
    Chip(&'static Device),
    /// Standard cells.
    Asic(Library),
}

/// The programs that a target needs, as they are installed.
pub struct Tools {
    /// What they measure on.
    pub target: Target,
    yosys: Program,
    /// The placer or the timing analyser, if the target has one.
    timer: Option<Program>,
}

impl Tools {
    /// Refuses to go on without any of them.
    pub fn find(target: Target) -> Result<Self> {
        let yosys = Program::find("yosys", "Yosys")?;
        let timer = match &target {
            Target::Chip(device) => {
                device.family.placer.as_ref().map(|it| Program::find(it.program, "nextpnr"))
            }
            Target::Asic(_) => Some(Program::open_sta()),
        };
        Ok(Self { target, yosys, timer: timer.transpose()? })
    }

    /// All of them, as a table names them.
    pub fn versions(&self) -> String {
        Vec::from_iter([&self.yosys].into_iter().chain(&self.timer).map(|it| it.version.as_str()))
            .join(" and ")
    }

    /// The target, as a table names it.
    pub fn technology(&self) -> Technology {
        match &self.target {
            Target::Chip(device) => (*device).into(),
            Target::Asic(library) => Technology { title: library.title.clone(), capacity: None },
        }
    }

    /// Whether a design is placed, so that a seed matters.
    pub fn places(&self) -> bool {
        matches!(self.target, Target::Chip(_)) && self.timer.is_some()
    }

    /// Measures `subject`, whose sources are in `folder`. A placer runs with each of the `seeds`, of which there is at least one.
    pub fn measure(
        &self,
        subject: &Subject<'_>,
        folder: &Path,
        seeds: &[u32],
    ) -> Result<Measurement> {
        match &self.target {
            Target::Chip(device) => fpga::measure(self, device, subject, folder, seeds),
            Target::Asic(library) => asic::measure(self, library, subject, folder),
        }
    }
}
