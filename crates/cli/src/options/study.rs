//! What to sweep.

use std::path::PathBuf;

use clap::Args;
use cryptosim_tasks::explore::StudyRequest;
use cryptosim_timing::Device;

use super::parameters::{ParameterArgs, SWEPT, device};

#[derive(Args)]
#[command(next_help_heading = "Study")]
pub(crate) struct StudyArgs {
    /// A TOML file with the flags after --timing as its keys. Flags override it
    study: Option<PathBuf>,
    /// Take T_CK and area from this TOML or CSV table in place of the papers'
    #[arg(long, value_name = "FILE")]
    timing: Option<PathBuf>,
    /// A chip that is sold today, with its shipped table. The answer fills it
    #[arg(long, value_name = "NAME", value_parser = device())]
    device: Option<&'static Device>,
    /// Designs [default: all but ecc]
    #[arg(long, value_name = "LIST")]
    arch: Option<String>,
    /// RSA key sizes [default: 512,1024,2048,4096]
    #[arg(long, value_name = "LIST")]
    bits: Option<String>,
    /// no, yes or both [default: no,yes]
    #[arg(long, value_name = "LIST", num_args = 0..=1, default_missing_value = "yes")]
    crt: Option<String>,
    /// An engine's processors, or copies of another design [default: 1, or 1,2,4,8,16 for an
    /// engine; and the counts that the limits call for]
    #[arg(long, value_name = "LIST")]
    cores: Option<String>,
    /// Built-in curves or curve files, for ecc [default: P-256]
    #[arg(long, value_name = "LIST")]
    curve: Option<String>,
    /// Every multiplication has the same point, so the comb's precomputation does not count
    #[arg(long, value_name = "yes|no", num_args = 0..=1, default_missing_value = "yes")]
    fixed_point: Option<String>,
    #[command(flatten)]
    parameters: ParameterArgs<SWEPT>,
    /// With a full-length exponent, or with 65537 [default: sign]
    #[arg(long, value_name = "sign|verify")]
    op: Option<String>,
    /// The unit of --max-area and --convert [default: your table's, else slices]
    #[arg(long, value_name = "UNIT")]
    area_unit: Option<String>,
    /// A limit such as 10000 or 20000LUTs
    #[arg(long, value_name = "AREA")]
    max_area: Option<String>,
    /// The most DSP blocks that an answer may take
    #[arg(long, value_name = "N")]
    max_dsps: Option<String>,
    /// The most block memories that it may take
    #[arg(long, value_name = "N")]
    max_brams: Option<String>,
    /// Rank other units too: LUTs=0.5 counts a LUT as half a slice
    #[arg(long, value_name = "UNIT=FACTOR")]
    convert: Option<String>,
    /// A limit such as 50ms
    #[arg(long, value_name = "TIME")]
    max_latency: Option<String>,
    /// Operations a second. If one chip is too few, the report says how many are needed
    #[arg(long, value_name = "RATE")]
    min_throughput: Option<String>,
    /// What to find [default: the least area under a limit on speed alone, else the most throughput]
    #[arg(long, value_name = "throughput|area|latency")]
    best: Option<String>,
}

impl StudyArgs {
    pub(crate) fn request(&self) -> StudyRequest {
        let flags = [
            ("arch", &self.arch),
            ("bits", &self.bits),
            ("crt", &self.crt),
            ("cores", &self.cores),
            ("curve", &self.curve),
            ("fixed_point", &self.fixed_point),
            ("device", &self.device.map(|device| device.name.to_owned())),
            ("op", &self.op),
            ("area_unit", &self.area_unit),
            ("max_area", &self.max_area),
            ("max_dsps", &self.max_dsps),
            ("max_brams", &self.max_brams),
            ("convert", &self.convert),
            ("max_latency", &self.max_latency),
            ("min_throughput", &self.min_throughput),
            ("best", &self.best),
        ];
        let keys = flags.into_iter().filter_map(|(key, text)| Some((key, text.clone()?)));
        let keys = keys.chain(self.parameters.0.iter().cloned()).collect();
        StudyRequest { file: self.study.clone(), keys, timing: self.timing.clone() }
    }
}
