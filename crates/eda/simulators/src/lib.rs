//! Verilator, Icarus and GHDL, as runners of benches.
//!
//! ```text
//! Sources ─► Compiler ─► Interface        Bench ─► Compiler ─► Executable ─► Simulation
//! ```
//!
//! Tools get argument lists and no shell.

mod cache;
mod compiler;
mod data;
mod error;
mod executable;
mod ghdl;
mod icarus;
mod list;
mod simulation;
mod sources;
mod verilator;

use cryptosim_bench::Language;
use cryptosim_tool as tool;
use serde::Serialize;

pub use self::cache::Cache;
pub use self::compiler::{Compiler, Progress};
pub use self::error::{Error, Moment};
pub use self::executable::Executable;
pub use self::simulation::{Options, Simulation};
pub use self::sources::{Contents, Sources};

/// In the order of preference, which is that of their speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Simulator {
    /// It has two states, so unknown bits are found by filling them in several ways.
    Verilator,
    /// Icarus Verilog.
    Icarus,
    /// For VHDL.
    Ghdl,
}

impl Simulator {
    /// Every simulator.
    pub const ALL: [Self; 3] = [Self::Verilator, Self::Icarus, Self::Ghdl];

    /// Its name as `--sim` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Verilator => "verilator",
            Self::Icarus => "icarus",
            Self::Ghdl => "ghdl",
        }
    }

    fn language(self) -> Language {
        match self {
            Self::Verilator | Self::Icarus => Language::Verilog,
            Self::Ghdl => Language::Vhdl,
        }
    }

    /// The programs that it needs, its own first, and the packages that have them.
    fn needs(self) -> (&'static [(&'static str, &'static str)], &'static str) {
        match self {
            Self::Verilator => (
                &[("verilator", "--version"), ("make", "--version"), ("c++", "--version")],
                "verilator make g++",
            ),
            Self::Icarus => (&[("iverilog", "-V"), ("vvp", "-V")], "iverilog"),
            Self::Ghdl => (&[("ghdl", "--version")], "ghdl"),
        }
    }

    /// What its programs say of their versions, or else the first that is missing.
    fn versions(self) -> Result<String, &'static str> {
        let programs = self.needs().0.iter();
        programs.map(|&(program, flag)| tool::version(program, flag).ok_or(program)).collect()
    }
}
