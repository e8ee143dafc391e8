//! A run as the user asks for it.

use std::path::PathBuf;

use cryptosim_catalog::Mode;
use cryptosim_catalog::blinding::Blinding;
use cryptosim_timing::{Device, Table};

use super::watch::{Watch, WatchRequest};
use crate::design::DesignRequest;
use crate::job::{JobRequest, PointRequest};
use crate::system::SystemRequest;

/// A design, its job, and what to show of the run.
#[derive(Clone, Default)]
pub struct Request {
    /// The hardware to build.
    pub design: DesignRequest,
    /// What surrounds the processors of an accelerator or an engine.
    pub system: SystemRequest,
    /// An exponentiation's operands, and the key and seed of any job.
    pub job: JobRequest,
    /// The operands of a job on a curve.
    pub point: PointRequest,
    /// What the host randomises in a decryption or a point multiplication.
    pub blinding: Blinding,
    /// The size of the engine's batch; by default 8 for each processor.
    pub requests: Option<u64>,
    /// Exponent lengths that take turns in that batch, each with a seeded key of its own.
    pub mix: Vec<usize>,
    /// Whether num-bigint takes every answer of that batch, and not a sample.
    pub check_all: bool,
    /// By default `step`, and `fast` for an engine that nobody watches.
    pub mode: Option<Mode>,
    /// A timing table to take the place of the paper's.
    pub timing: Option<PathBuf>,
    /// A chip whose shipped table does.
    pub device: Option<&'static Device>,
    /// Whether the report holds the private key or scalar, and a trace may reveal it.
    pub show_private: bool,
    /// Where to write the elliptic-curve controller's program for `$readmemh`.
    pub export: Option<PathBuf>,
    /// Whether an output may replace a file of another kind.
    pub force: bool,
    /// The waveform and the traces.
    pub watch: WatchRequest,
}

/// What is settled before any slow work, whatever the design.
pub(super) struct Setup {
    pub(super) mode: Mode,
    pub(super) table: Option<Table>,
    pub(super) watch: Watch,
}
