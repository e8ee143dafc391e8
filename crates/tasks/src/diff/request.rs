//! A comparison as the user asks for it.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use cryptosim_catalog::Mode;
use cryptosim_waves::diff::Map;

use crate::design::DesignRequest;
use crate::job::{JobRequest, PointRequest};
use crate::system::SystemRequest;
use crate::{Error, Result, input};

/// A simulator's waveform, and the design and job that it should show.
#[derive(Clone, Default)]
pub struct Request {
    /// The VCD or FST file of the user's RTL.
    pub against: PathBuf,
    /// The hardware that the RTL should be.
    pub design: DesignRequest,
    /// The size of an accelerator's key store.
    pub system: SystemRequest,
    /// An exponentiation's operands, and the key and seed of any job.
    pub job: JobRequest,
    /// The operands of a job on a curve.
    pub point: PointRequest,
    /// The timing table that sets the accelerator's Q.
    pub timing: Option<PathBuf>,
    /// As for a run. A comparison always steps, and refuses `fast`.
    pub mode: Option<Mode>,
    /// A TOML file of the RTL's names, clock, reset, start and latencies.
    pub map: Option<PathBuf>,
    /// A new file for a map to start from. With it, nothing is compared.
    pub write_map: Option<PathBuf>,
    /// The core's instance, if the waveform has several.
    pub scope: Option<String>,
    /// Which rise of `start` begins the job; by default the first.
    pub job_number: Option<usize>,
    /// The cycles to compare; by default all.
    pub cycles: Option<RangeInclusive<u64>>,
    /// The paths, scopes, names or patterns of the model's signals to compare; by default all.
    pub signals: Vec<String>,
    /// A `.vcd` or `.fst` file for both sides around the first difference.
    pub wave: Option<PathBuf>,
    /// A strobe that rises when a product is ready. With it, products are compared in place of cycles.
    pub valid: Option<String>,
    /// The signal or memory that then holds the product.
    pub result: Option<String>,
    /// Which products it holds, in their order, such as `p,z`; by default whichever fits best.
    pub units: Option<String>,
    /// Whether the report holds the values that differ, even in a job on the user's secret.
    pub show_private: bool,
    /// Whether an output may replace a file of another kind.
    pub force: bool,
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
