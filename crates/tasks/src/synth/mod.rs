//! `synth`: designs through Yosys and a placer or a timing analyser, into a timing table.

mod job;
mod table;

use std::path::PathBuf;
use std::sync::mpsc::channel;

use cryptosim_catalog::Value;
use cryptosim_ops::scheme::Hash;
use cryptosim_synth::{Library, Target, Tools};
use cryptosim_text::numbers::{amount, duration, grouped};
use cryptosim_text::{refuse, require};
use cryptosim_timing::{Device, Measurement, Record, Resources};
use rayon::iter::{ParallelBridge, ParallelIterator};
use serde::Serialize;

use self::job::{Job, jobs};
use self::table::TableFile;
use crate::fields::Named;
use crate::flags::{LISTED, Settings, count, device, list};
use crate::hardware::is_unknown;
use crate::{Call, Observer, Result, input};

const MOST_SEEDS: usize = 64;
const MOST_JOBS: usize = 256;

/// The value of `--seeds`.
type Seeds = Vec<u32>;

/// What to measure, and where the table goes.
#[derive(Clone, Debug, clap::Args)]
pub struct Request {
    /// The chip
    #[arg(long, value_name = "NAME", value_parser = device(), required_unless_present = "liberty")]
    pub device: Option<&'static Device>,
    /// Or the standard cells of an ASIC
    #[arg(long, value_name = "FILE", conflicts_with = "device")]
    pub liberty: Option<PathBuf>,
    /// The table, as TOML or, if its name ends so, CSV or TSV; - for standard output. One that synth
    /// wrote is added to
    #[arg(long, value_name = "TABLE")]
    pub out: PathBuf,
    /// Replace a file of that name that cannot be added to
    #[arg(long)]
    pub force: bool,
    /// The placer's seeds. The table gets the placement with the median clock [default: 1]
    #[arg(long, alias = "seed", value_name = "LIST", value_parser = |text: &str| list(text, count::<u32>))]
    pub seeds: Option<Seeds>,
    /// Designs at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    pub jobs: Option<usize>,
    /// Designs: serial, carry-save, systolic, dsp, ecc or pka. A bare pka is built as a verifier
    #[arg(long, value_name = "LIST", help_heading = "Designs")]
    pub arch: String,
    /// Modulus capacities K [default: 1024; on a curve, the curve's]
    #[arg(long, value_name = "LIST", help_heading = "Designs")]
    pub bits: Option<String>,
    /// Built-in curves or curve files, for ecc and pka [default: the longest built-in one within --bits,
    /// else secp160r1; for pka, P-256]
    #[arg(long, value_name = "LIST", help_heading = "Designs")]
    pub curve: Option<String>,
    /// Measure the blocks that `rtl --bus` writes
    #[arg(long, value_name = "axi4-lite|apb", help_heading = "Designs")]
    pub bus: Option<String>,
    /// What the blocks do [default: sign]
    #[arg(long, value_name = "sign|verify|ecdh", requires = "bus", help_heading = "Designs")]
    pub op: Option<String>,
    /// Whether they sign by CRT on two rings: no, yes or both [default: no]
    #[arg(long, value_name = "LIST", num_args = 0..=1, default_missing_value = "yes", requires = "bus", help_heading = "Designs")]
    pub crt: Option<String>,
    /// A list for each of the designs' own parameters. One that is left out has its default.
    #[command(flatten, next_help_heading = "Designs")]
    pub parameters: Settings<LISTED>,
}

/// The designs that were asked for.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The file.
    pub table: String,
    /// The chip, or the library.
    pub device: String,
    /// The tools with their versions.
    pub tools: String,
    /// Those that are in the table now, in the order of the lists.
    pub designs: Vec<Measured>,
    /// Those that are not.
    pub failed: Vec<Failed>,
}

/// One design that was measured.
#[derive(Clone, Debug, Serialize)]
pub struct Measured {
    /// In a few words.
    pub design: String,
    /// The architecture.
    pub arch: &'static str,
    /// K.
    pub bits: usize,
    /// Its parameters.
    #[serde(flatten)]
    pub settings: Named<Value>,
    /// The whole design's clock period, unless its chip has no placer.
    pub period_ns: Option<f64>,
    /// The block in which the longest path ends.
    pub critical: Option<String>,
    /// On an ASIC, its gate equivalents.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<f64>,
    /// On an FPGA, its cells.
    #[serde(skip_serializing_if = "is_unknown")]
    pub resources: Resources,
    /// The placer's seeds.
    pub seeds: Vec<u32>,
    /// The period with each.
    pub periods_ns: Vec<f64>,
    /// Whether the table had it already.
    pub resumed: bool,
}

/// One design that was not.
#[derive(Clone, Debug, Serialize)]
pub struct Failed {
    /// In a few words.
    pub design: String,
    /// Why. It may name ‹parameters›.
    #[serde(serialize_with = "with_flags")]
    pub cause: String,
}

fn with_flags<S: serde::Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&cryptosim_text::respell(text, cryptosim_text::flag))
}

/// Measures each design, and writes the table whenever one is finished. A design that fails is in the report.
pub fn execute(request: &Request, observer: &mut dyn Observer) -> Result<Report> {
    let _call = Call::begin();
    let seeds = request.seeds.as_deref().filter(|it| !it.is_empty()).unwrap_or(&[1]);
    require!(seeds.len() <= MOST_SEEDS, OutOfRange, "seeds", "give at most {MOST_SEEDS} ‹seeds›");
    require!(
        request.jobs.is_none_or(|jobs| (1..=MOST_JOBS).contains(&jobs)),
        OutOfRange,
        "jobs",
        "‹jobs› must be from 1 to {MOST_JOBS}"
    );
    let jobs = jobs(request, observer)?;
    let tools = &Tools::find(request.target()?)?;
    require!(
        tools.places() || request.seeds.is_none(),
        Inapplicable,
        "seeds",
        "nothing is placed here; leave out ‹seeds›"
    );
    let mut table = TableFile::open(request, tools)?;
    let is_done = |job: &&Job| {
        let earlier = table.record.find(&job.build);
        earlier.is_some_and(|earlier| {
            request
                .seeds
                .iter()
                .flatten()
                .all(|seed| earlier.periods_ns.iter().any(|it| it.0 == *seed))
        })
    };
    let (done, due): (Vec<&Job>, Vec<&Job>) = jobs.iter().partition(is_done);
    let new = due.iter().filter(|job| table.record.find(&job.build).is_none());
    check_count(table.record.designs() + new.count())?;

    let pool = rayon::ThreadPoolBuilder::new().num_threads(request.jobs.unwrap_or(0)).build();
    let pool = pool.map_err(|cause| refuse!(OutOfRange, "jobs", "‹jobs›: {cause}"))?;
    let mut failed = Vec::new();
    std::thread::scope(|scope| -> Result<()> {
        let (sender, finished) = channel();
        // Once nobody listens, no further design is begun.
        let work = move |job| sender.send((job, Job::measure(job, tools, seeds)));
        let queue = due.iter().copied();
        scope.spawn(move || pool.install(|| queue.par_bridge().try_for_each(work).is_ok()));
        if !done.is_empty() {
            observer.note(&format!(
                "the table has {} of the {} designs already",
                done.len(),
                jobs.len()
            ));
        }
        observer.begin("designs", due.len() as u64);
        for ((job, outcome), count) in finished.into_iter().zip(1..) {
            let said = match outcome {
                Ok(measurement) => {
                    table.add(&job.build, &measurement)?;
                    in_short(&measurement)
                }
                Err(cause) => {
                    failed.push(Failed { design: job.name(), cause: cause.to_string() });
                    "failed".to_owned()
                }
            };
            observer.note(&format!("{count} of {}: {}: {said}", due.len(), job.name()));
            observer.advance(count);
        }
        observer.end();
        Ok(())
    })?;
    table.finish()?;

    let is_resumed = |job: &Job| done.iter().any(|it| it.build == job.build);
    let measured = |job: &Job| Some(job.report(&table.record.find(&job.build)?, is_resumed(job)));
    Ok(Report {
        table: request.out.display().to_string(),
        device: tools.technology().title,
        designs: jobs.iter().filter_map(measured).collect(),
        tools: tools.versions(),
        failed,
    })
}

impl Request {
    fn target(&self) -> Result<Target> {
        let Some(path) = &self.liberty else {
            return Ok(Target::Chip(
                self.device
                    .ok_or_else(|| refuse!(Missing, "device", "give ‹device› or ‹liberty›"))?,
            ));
        };
        // Two corners of one library may have one name, and must not share a table.
        let (text, name) =
            (input::library(path)?, path.file_stem().unwrap_or_default().to_string_lossy());
        let digest: String =
            Hash::Sha256.digest(&text)[..4].iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Target::Asic(Library { title: format!("cells of {name} ({digest})"), text }))
    }
}

fn in_short(measurement: &Measurement) -> String {
    let luts = measurement.resources().luts.map(|luts| format!("{} LUTs", grouped(luts)));
    let area = measurement.area().map(|area| format!("{} GE", amount(area)));
    let period = measurement.clock().map(|(_, period)| duration(period));
    Vec::from_iter([luts, area, period].into_iter().flatten()).join(", ")
}

fn check_count(designs: usize) -> Result<()> {
    let most = Record::MOST_DESIGNS;
    require!(designs <= most, OutOfRange, "out", "a table holds {most} designs, not {designs}");
    Ok(())
}
