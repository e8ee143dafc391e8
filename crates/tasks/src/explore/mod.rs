//! A sweep over designs and sizes, with its answers and its plots.

mod fields;
mod points;
mod report;

use std::path::{Path, PathBuf};

use cryptosim_catalog::ecc::Curve;
use cryptosim_explore::sweep::{Study, Sweep};
use cryptosim_text::refuse;
use cryptosim_timing::Device;

pub use self::report::Report;
use crate::flags::{SWEPT, Settings, device};
use crate::staging::StagedFolder;
use crate::{Call, Observer, Privacy, Result, input};

/// A study to run, and what to draw of it.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Request {
    /// Write the plots as SVG and PNG into this new or empty folder
    #[arg(long, value_name = "DIR")]
    pub plots: Option<PathBuf>,
    /// What to sweep and what to ask.
    #[command(flatten)]
    pub study: StudyRequest,
}

/// A study as the user gives it.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Study")]
pub struct StudyRequest {
    /// A TOML file with the flags after --timing as its keys. Flags override it
    pub study: Option<PathBuf>,
    /// Take T_CK and area from this TOML or CSV table in place of the papers'
    #[arg(long, value_name = "FILE")]
    pub timing: Option<PathBuf>,
    /// A chip that is sold today, with its shipped table. The answer fills it
    #[arg(long, value_name = "NAME", value_parser = device())]
    pub device: Option<&'static Device>,
    /// A clock such as 200MHz, for a table that has none. A design that a table shows to be slower keeps its own
    #[arg(long, value_name = "RATE")]
    pub clock: Option<String>,
    /// Ask about the blocks that `rtl --bus` writes, with their wrappers' cycles and area
    #[arg(long, value_name = "axi4-lite|apb")]
    pub bus: Option<String>,
    /// Designs [default: those for RSA; pka too with --security, or with --op and --curve]
    #[arg(long, value_name = "LIST")]
    pub arch: Option<String>,
    /// RSA key sizes [default: 512,1024,2048,4096]
    #[arg(long, value_name = "LIST")]
    pub bits: Option<String>,
    /// no, yes or both [default: no,yes]
    #[arg(long, value_name = "LIST", num_args = 0..=1, default_missing_value = "yes")]
    pub crt: Option<String>,
    /// An engine's processors, or copies of another design [default: 1, or 1,2,4,8,16 for an
    /// engine; and the counts that the limits call for]
    #[arg(long, value_name = "LIST")]
    pub cores: Option<String>,
    /// Built-in curves or curve files, for ecc and pka; for pka, 25519 too [default: P-256]
    #[arg(long, value_name = "LIST")]
    pub curve: Option<String>,
    /// Every multiplication has the same point, so the comb's precomputation does not count
    #[arg(long, value_name = "yes|no", num_args = 0..=1, default_missing_value = "yes")]
    pub fixed_point: Option<String>,
    /// A list for each of the designs' own parameters.
    #[command(flatten)]
    pub parameters: Settings<SWEPT>,
    /// The whole operation. RSA signs with a full-length exponent, and verifies with 65537 [default: sign]
    #[arg(long, value_name = "sign|verify|ecdh")]
    pub op: Option<String>,
    /// Rank RSA and the curves that are this many bits strong against each other, on one chip [default chip: ecp5-85k]
    #[arg(long, value_name = "112|128|192|256")]
    pub security: Option<String>,
    /// The unit of --max-area and --convert [default: your table's, else slices]
    #[arg(long, value_name = "UNIT")]
    pub area_unit: Option<String>,
    /// A limit such as 10000 or 20000LUTs
    #[arg(long, value_name = "AREA")]
    pub max_area: Option<String>,
    /// The most DSP blocks that an answer may take
    #[arg(long, value_name = "N")]
    pub max_dsps: Option<String>,
    /// The most block memories that it may take
    #[arg(long, value_name = "N")]
    pub max_brams: Option<String>,
    /// Rank other units too: LUTs=0.5 counts a LUT as half a slice
    #[arg(long, value_name = "UNIT=FACTOR")]
    pub convert: Option<String>,
    /// A limit such as 50ms
    #[arg(long, value_name = "TIME")]
    pub max_latency: Option<String>,
    /// Operations a second. If one chip is too few, the report says how many are needed
    #[arg(long, value_name = "RATE")]
    pub min_throughput: Option<String>,
    /// What to find [default: the least area under a limit on speed alone, else the most throughput]
    #[arg(long, value_name = "throughput|area|latency")]
    pub best: Option<String>,
}

/// Works out every point of the study, and writes the plots if they were asked for.
pub fn execute(request: &Request, _: &mut dyn Observer) -> Result<Report> {
    let _call = Call::begin();
    let folder = request.plots.as_deref().map(StagedFolder::create_empty).transpose()?;
    let report = request.study.run()?;
    folder.map_or(Ok(()), |folder| draw(&report.sweep, folder))?;
    Ok(report)
}

impl StudyRequest {
    pub(crate) fn run(&self) -> Result<Report> {
        let read = |path: &Path| {
            // A study's own paths start from its folder.
            let beside = |name: &str| match path.with_file_name(name) {
                own if own.is_file() && Curve::named(name).is_none() => {
                    curve(&own.to_string_lossy())
                }
                _ => curve(name),
            };
            input::parsed(path, "a study", |text| Study::parse_with(text, &beside))
        };
        let mut study = self.study.as_deref().map(read).transpose()?.unwrap_or_default();
        let flags = [
            ("arch", &self.arch),
            ("bits", &self.bits),
            ("crt", &self.crt),
            ("cores", &self.cores),
            ("curve", &self.curve),
            ("fixed_point", &self.fixed_point),
            ("device", &self.device.map(|device| device.name.to_owned())),
            ("clock", &self.clock),
            ("bus", &self.bus),
            ("op", &self.op),
            ("security", &self.security),
            ("area_unit", &self.area_unit),
            ("max_area", &self.max_area),
            ("max_dsps", &self.max_dsps),
            ("max_brams", &self.max_brams),
            ("convert", &self.convert),
            ("max_latency", &self.max_latency),
            ("min_throughput", &self.min_throughput),
            ("best", &self.best),
        ];
        set_keys(&mut study, flags.map(|(key, text)| (key, text.as_ref())), &self.parameters.0)?;
        let table = input::table(self.timing.as_deref(), None)?;
        study.settle(table.as_ref())?;
        let sweep = Sweep::run(&study, table.as_ref())?;
        Ok(Report::new(study, sweep))
    }
}

/// Sets the keys among `flags` that were given, and then the `parameters`. A curve may be a file.
pub(crate) fn set_keys<'a>(
    study: &mut Study,
    flags: impl IntoIterator<Item = (&'static str, Option<&'a String>)>,
    parameters: &'a [(&'static str, String)],
) -> Result<()> {
    let given = flags.into_iter().filter_map(|(key, text)| Some((key, text?)));
    for (key, text) in given.chain(parameters.iter().map(|(key, text)| (*key, text))) {
        let outcome = study.set_with(key, text, &curve);
        outcome.map_err(|cause| refuse!(Unusable, key, "‹{key}›: {cause}"))?;
    }
    Ok(())
}

fn curve(name: &str) -> Result<Curve, String> {
    input::curve(name).map_err(|cause| cause.to_string().replace("‹curve›", &format!("{name:?}")))
}

fn draw(sweep: &Sweep, folder: StagedFolder) -> Result<()> {
    for (name, plot) in sweep.plots() {
        folder.draw(&name, |format| format.render(&plot))?;
    }
    folder.commit_all(Privacy::Public)
}
