//! A comparison as the user asks for it.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use cryptosim_catalog::Mode;
use cryptosim_waves::diff::Map;

use crate::design::DesignRequest;
use crate::flags::{count, mode, window};
use crate::job::{JobRequest, PointRequest, SignatureRequest};
use crate::system::SystemRequest;
use crate::{Error, Result, input};

/// A simulator's waveform, and the design and job that it should show.
#[derive(Clone, Default, clap::Args)]
#[command(mut_arg("arch", |arch| arch.required(true)))]
pub struct Request {
    /// The VCD or FST file of your RTL on the same job
    #[arg(long, value_name = "WAVE")]
    pub against: PathBuf,
    /// A TOML file of your names, clock, reset, start and latencies
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// Write a map to start from into this new file, and compare nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["map", "wave", "valid"])]
    pub write_map: Option<PathBuf>,
    /// The core's instance, if the waveform has several
    #[arg(long, value_name = "PATH")]
    pub scope: Option<String>,
    /// Which rise of `start` begins the job [default: 1]
    #[arg(long = "job", value_name = "N", value_parser = count::<usize>)]
    pub job_number: Option<usize>,
    /// Compare only these cycles, both ends included: 100..200, ..200 or 100..
    #[arg(long, value_name = "FROM..TO", value_parser = window)]
    pub cycles: Option<RangeInclusive<u64>>,
    /// Compare only these of the model's paths, scopes, names or patterns
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub signals: Vec<String>,
    /// Write both sides around the first difference to a .vcd or .fst file
    #[arg(long, value_name = "FILE", alias = "excerpt")]
    pub wave: Option<PathBuf>,
    /// Compare products in place of cycles: this strobe rises when one is ready
    #[arg(long, value_name = "SIGNAL", requires = "result")]
    pub valid: Option<String>,
    /// The signal or memory that then holds the product
    #[arg(long, value_name = "SIGNAL", requires = "valid")]
    pub result: Option<String>,
    /// The timing table that sets the accelerator's Q
    #[arg(long, value_name = "FILE")]
    pub timing: Option<PathBuf>,
    /// Print the values that differ, even if they may reveal your private key or scalar
    #[arg(long)]
    pub show_private: bool,
    /// Let an output replace a file that is not of its kind
    #[arg(long)]
    pub force: bool,
    /// As in `run`; a comparison always steps
    #[arg(long, hide = true, ignore_case = true, value_parser = mode())]
    pub mode: Option<Mode>,
    /// The hardware that the RTL should be.
    #[command(flatten)]
    pub design: DesignRequest,
    /// An exponentiation's operands, and the key and seed of any job.
    #[command(flatten)]
    pub job: JobRequest,
    /// The operands of a job on a curve.
    #[command(flatten)]
    pub point: PointRequest,
    /// Those that only a signature has.
    #[command(flatten)]
    pub signature: SignatureRequest,
    /// The size of an accelerator's key store.
    #[command(flatten)]
    pub system: SystemRequest,
    /// Which products `result` holds, in their order, such as `p,z`; by default whichever fits best.
    #[arg(skip)]
    pub units: Option<String>,
}

impl Request {
    /// The file's settings, with the request's own in their place.
    pub(super) fn read_map(&self) -> Result<Map> {
        let read = self.map.as_deref().map(|path| input::parsed(path, "a map", Map::parse));
        let mut map = read.transpose()?.unwrap_or_default();
        map.job = self.job_number.or(map.job);
        for (setting, own) in [
            (&mut map.scope, &self.scope),
            (&mut map.valid, &self.valid),
            (&mut map.result, &self.result),
        ] {
            *setting = own.clone().or(setting.take());
        }
        Ok(map)
    }

    pub(super) fn cannot_compare(&self, cause: impl Into<cryptosim_waves::Error>) -> Error {
        Error::Waveform { path: self.against.clone(), cause: cause.into() }
    }
}
