//! A run as the user asks for it.

use std::path::PathBuf;

use cryptosim_catalog::Mode;
use cryptosim_catalog::block::Bus;
use cryptosim_timing::{Device, Table};

use super::watch::{Watch, WatchRequest};
use crate::design::DesignRequest;
use crate::flags::{bus, count, device, list, mode};
use crate::job::{BlindingRequest, JobRequest, PointRequest, SignatureRequest};
use crate::system::SystemRequest;

const BATCH: &str = "Batch on the engine";

/// The value of one `--mix`.
type Lengths = Vec<usize>;

/// A design, its job, and what to show of the run.
#[derive(Clone, Default, clap::Args)]
#[command(mut_arg("arch", |arch| arch.required(true)))]
#[command(mut_arg("power_window", |it| it.requires("power")), mut_arg("noise", |it| it.requires("power")))]
pub struct Request {
    /// How to run [default: step; fast for an engine that is not watched]
    #[arg(long, ignore_case = true, value_parser = mode())]
    pub mode: Option<Mode>,
    /// Take T_CK and area from this TOML or CSV table in place of the paper's
    #[arg(long, value_name = "FILE")]
    pub timing: Option<PathBuf>,
    /// Take them from the shipped table of a chip that is sold today
    #[arg(long, value_name = "NAME", value_parser = device())]
    pub device: Option<&'static Device>,
    /// With either, a clock such as 200MHz or 5ns. A design that the table shows to be slower keeps its own
    #[arg(long, value_name = "RATE")]
    pub clock: Option<String>,
    /// Run the block that `rtl --bus` writes, with its wrapper's cycles and area
    #[arg(long, value_parser = bus())]
    pub bus: Option<Bus>,
    /// Print the private key or scalar too, and allow a trace that reveals it
    #[arg(long)]
    pub show_private: bool,
    /// Write the elliptic-curve controller's program for $readmemh
    #[arg(long, value_name = "FILE")]
    pub export: Option<PathBuf>,
    /// Let an output replace a file that is not of its kind
    #[arg(long)]
    pub force: bool,
    /// The hardware to build.
    #[command(flatten)]
    pub design: DesignRequest,
    /// An exponentiation's operands, and the key and seed of any job.
    #[command(flatten)]
    pub job: JobRequest,
    /// What the host randomises in a decryption or a point multiplication.
    #[command(flatten)]
    pub blinding: BlindingRequest,
    /// The operands of a job on a curve.
    #[command(flatten)]
    pub point: PointRequest,
    /// Those that only a signature has.
    #[command(flatten)]
    pub signature: SignatureRequest,
    /// What surrounds the processors of an accelerator or an engine.
    #[command(flatten)]
    pub system: SystemRequest,
    /// How many requests [default: 8 for each processor]
    #[arg(help_heading = BATCH, long, value_name = "N", value_parser = count::<u64>)]
    pub requests: Option<u64>,
    /// Exponent lengths that take turns, each with a seeded key of its own [default: one private key]
    #[arg(help_heading = BATCH, long, value_name = "H,H,...", value_parser = |text: &str| list(text, count::<usize>), conflicts_with_all = ["key", "modulus", "op", "exponent_bits"])]
    pub mix: Vec<Lengths>,
    /// Hold every answer against num-bigint [default: one in 64; all pass a residue test]
    #[arg(help_heading = BATCH, long)]
    pub check_all: bool,
    /// The waveform and the traces.
    #[command(flatten)]
    pub watch: WatchRequest,
}

/// What is settled before any slow work, whatever the design.
pub(super) struct Setup {
    pub(super) mode: Mode,
    pub(super) table: Option<Table>,
    pub(super) watch: Watch,
}
