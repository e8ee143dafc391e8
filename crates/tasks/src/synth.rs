//! `synth`: designs through Yosys and nextpnr, into a timing table.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::mpsc::channel;

use cryptosim_catalog::{Value, timing};
use cryptosim_explore::sweep::{Point, Study};
use cryptosim_kernel::Setting;
use cryptosim_synth::Tools;
use cryptosim_text::numbers::{duration, grouped};
use cryptosim_text::{FileError, decode, refuse, require, tidy};
use cryptosim_timing::{Build, Device, Measurement, Record, Resources, Usage, is_csv};
use rayon::iter::{ParallelBridge, ParallelIterator};
use serde::Serialize;

use crate::fields::{Named, parameters};
use crate::flags::{LISTED, Settings, count, device, list};
use crate::rtl::SizedTwin;
use crate::staging::{Kind, Scratch, StagedFile, abandon_outputs, cannot_write, is_stdout, parent};
use crate::{Call, Observer, Privacy, Result, input, sheet};

const MOST_SEEDS: usize = 64;
const MOST_JOBS: usize = 256;

/// Yosys may take an hour over a design that cannot fit. The shipped table is not this far out.
const HOPELESS: f64 = 1.25;

/// The value of `--seeds`.
type Seeds = Vec<u32>;

/// What to measure, and where the table goes.
#[derive(Clone, Debug, clap::Args)]
pub struct Request {
    /// The chip
    #[arg(long, value_name = "NAME", value_parser = device())]
    pub device: &'static Device,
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
    /// Designs: serial, carry-save, systolic, dsp, ecc or pka. The last is built as a verifier
    #[arg(long, value_name = "LIST", help_heading = "Designs")]
    pub arch: String,
    /// Modulus capacities K [default: 1024; on a curve, the curve's]
    #[arg(long, value_name = "LIST", help_heading = "Designs")]
    pub bits: Option<String>,
    /// Built-in curves or curve files, for ecc and pka [default: the longest built-in one within --bits,
    /// else secp160r1; for pka, P-256]
    #[arg(long, value_name = "LIST", help_heading = "Designs")]
    pub curve: Option<String>,
    /// A list for each of the designs' own parameters. One that is left out has its default.
    #[command(flatten, next_help_heading = "Designs")]
    pub parameters: Settings<LISTED>,
}

/// The designs that were asked for.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The file.
    pub table: String,
    /// The chip.
    pub device: &'static str,
    /// The tools with their versions.
    pub tools: String,
    /// Those that are in the table now, in the order of the lists.
    pub designs: Vec<Measured>,
    /// Those that are not.
    pub failed: Vec<Failed>,
}

/// One design that was placed and routed.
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
    /// The whole design's clock period.
    pub period_ns: f64,
    /// The block in which the longest path ends.
    pub critical: String,
    /// Its cells.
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

/// A design with its Verilog.
struct Job {
    point: Point,
    build: Build,
    twin: SizedTwin,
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
    let tools = Tools::find()?;
    let mut table = TableFile::open(request, &tools)?;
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
        let work = move |job| sender.send((job, Job::measure(job, &tools, request.device, seeds)));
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
                    let (period, luts) = (measurement.clock(), measurement.resources().luts);
                    let period = duration(period.map_or(0.0, |(_, period)| period));
                    format!("{} LUTs, {period}", grouped(luts.unwrap_or(0)))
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
    let measured = |job: &Job| job.report(&table.record.find(&job.build)?, is_resumed(job));
    Ok(Report {
        table: request.out.display().to_string(),
        device: request.device.title,
        designs: jobs.iter().filter_map(measured).collect(),
        tools: table.tools,
        failed,
    })
}

fn check_count(designs: usize) -> Result<()> {
    let most = Record::MOST_DESIGNS;
    require!(designs <= most, OutOfRange, "out", "a table holds {most} designs, not {designs}");
    Ok(())
}

/// Refuses a design without a twin before any is begun.
fn jobs(request: &Request, observer: &mut dyn Observer) -> Result<Vec<Job>> {
    let mut study = Study::of_designs();
    let Request { arch, bits, curve, parameters, .. } = request;
    let lists = [("arch", Some(arch)), ("bits", bits.as_ref()), ("curve", curve.as_ref())];
    crate::explore::set_keys(&mut study, lists, &parameters.0)?;
    let points = study.designs()?;
    check_count(points.len())?;
    let mut jobs: Vec<Job> = Vec::new();
    for job in points.into_iter().map(Job::new) {
        let job = job?;
        match jobs.iter().find(|known| known.build == job.build) {
            Some(same) => observer.note(&format!("{} has the rows of {}", job.name(), same.name())),
            None => jobs.push(job),
        }
    }
    Ok(jobs)
}

impl Job {
    fn new(point: Point) -> Result<Self> {
        let Point { choice, bits, .. } = point;
        let twin = match (&point.curve, &point.scheme) {
            (Some(curve), _) => SizedTwin::on_curve(choice, bits, curve)?,
            (None, Some(scheme)) => {
                SizedTwin::of_engine(&choice.build_pka(scheme.clone(), Some(bits))?)?
            }
            (None, None) => SizedTwin::exponentiator(choice, bits, None)?,
        };
        let (blocks, counted_by) = (choice.blocks(bits)?, twin.files.counted_by);
        // A row holds for any value of an option that it leaves out, and none may hold for a ring.
        let is_named = |it: Setting| match it.parameter.name {
            "s" => false,
            name => Some(name) != counted_by && (name == "dsps" || !it.is_unstated()),
        };
        let named = choice.settings().iter().map(is_named).zip(timing::options(choice));
        let options = named.filter_map(|(is_named, option)| is_named.then_some(option)).collect();
        let build = Build {
            arch: choice.arch().name(),
            bits: blocks.bits,
            word_bits: choice.number("s"),
            units: counted_by.map(|_| blocks.units),
            options,
        };
        Ok(Self { point, build, twin })
    }

    fn name(&self) -> String {
        let Point { curve, scheme, bits, .. } = &self.point;
        let curve =
            curve.as_ref().map(|it| it.name()).or(scheme.as_ref().map(|it| it.curve_name()));
        format!(
            "{} K={bits}{}",
            self.point.describe(),
            curve.map_or(String::new(), |it| format!(" {it}"))
        )
    }

    fn measure(&self, tools: &Tools, device: &Device, seeds: &[u32]) -> Result<Measurement> {
        let Point { choice, bits, .. } = self.point;
        let shipped = timing::of_device(device);
        let usage = Usage::of(&timing::estimate(choice, &choice.blocks(bits)?, Some(&shipped)));
        if let Some(share) = usage.shares.iter().find(|it| it.needed > HOPELESS * it.capacity) {
            let cure = "choose a larger ‹device› or a smaller design";
            return Err(refuse!(OutOfRange, "device", "it would need about {share}; {cure}").into());
        }
        let temporary = std::env::temp_dir();
        let failure = |cause| cannot_write(&temporary, cause);
        let folder = Scratch::inside(&temporary).map_err(failure)?;
        for (name, text) in &self.twin.sources {
            fs::write(folder.join(name), text).map_err(failure)?;
        }
        Ok(tools.measure(self.twin.files, &self.twin.names(), &folder.join(""), device, seeds)?)
    }

    fn report(&self, measurement: &Measurement, resumed: bool) -> Option<Measured> {
        let (critical, period_ns) = measurement.clock()?;
        let (seeds, periods_ns) = measurement.periods_ns.iter().copied().unzip();
        Some(Measured {
            design: self.name(),
            arch: self.build.arch,
            bits: self.point.bits,
            settings: parameters(self.point.choice, &[]),
            period_ns,
            critical: critical.to_owned(),
            resources: measurement.resources(),
            seeds,
            periods_ns,
            resumed,
        })
    }
}

/// The table on disk. It is read again before each design is added, so two runs can share it.
struct TableFile<'a> {
    request: &'a Request,
    tools: String,
    record: Record,
    /// A pipe or the like cannot be written again, so it gets the table once, at the end.
    stream: Option<StagedFile>,
}

impl<'a> TableFile<'a> {
    fn open(request: &'a Request, tools: &Tools) -> Result<Self> {
        let tools = tools.versions.clone();
        let record = Record::new(request.device, tools.clone());
        let mut table = Self { request, record, tools, stream: None };
        table.read()?;
        // An unusable name is refused now, and not after the first design.
        table.stream = Some(table.stage()?).filter(StagedFile::is_stream);
        Ok(table)
    }

    fn stage(&self) -> Result<StagedFile> {
        abandon_outputs();
        // `read` has refused a file that must stay.
        StagedFile::create(&self.request.out, Kind::Editable, true)
    }

    fn text(&self) -> String {
        let name = self.request.out.to_string_lossy().to_lowercase();
        self.spelled(&self.record, if name.ends_with(".tsv") { b'\t' } else { b',' })
    }

    fn spelled(&self, record: &Record, delimiter: u8) -> String {
        let is_csv = is_csv(&self.request.out.to_string_lossy());
        (if is_csv { sheet::csv(&record.to_cells(), delimiter) } else { record.to_toml() }) + "\n"
    }

    fn read(&mut self) -> Result<()> {
        let path = &self.request.out;
        if is_stdout(path) || !path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0) {
            return Ok(());
        }
        match self.stored() {
            Ok(record) => self.record = record,
            Err(_) if self.request.force => {}
            Err(refusal) => return Err(refusal),
        }
        Ok(())
    }

    /// What the file holds, if writing it again would lose nothing.
    fn stored(&self) -> Result<Record> {
        let path = &self.request.out;
        let text = tidy(&decode(&input::replaceable_bytes(path)?));
        let refusal = |cause: FileError| {
            let cause = FileError::new(None, format!("{cause}; ‹force› replaces it"));
            input::unusable(path, Some("a table to add to"), cause)
        };
        let mut record = Record::new(self.request.device, self.tools.clone());
        record.resume(&text, &path.to_string_lossy()).map_err(refusal)?;
        let is_as_written = |delimiter| text.trim() == self.spelled(&record, delimiter).trim();
        if ![b',', b'\t'].into_iter().any(is_as_written) {
            let cause =
                "it has been edited, and writing it again would lose that; choose another file";
            return Err(refusal(FileError::new(None, cause)));
        }
        Ok(record)
    }

    fn add(&mut self, build: &Build, measurement: &Measurement) -> Result<()> {
        if self.stream.is_some() {
            self.record.add(build, measurement);
            return Ok(());
        }
        // The file itself is replaced, so its folder holds the lock. Not every file system has one.
        let _lock = File::open(parent(&self.request.out)).and_then(|it| it.lock().map(|()| it));
        self.read()?;
        self.record.add(build, measurement);
        self.stage()?.commit_with(self.text().as_bytes(), Privacy::Public)
    }

    fn finish(&mut self) -> Result<()> {
        let stream = self.stream.take().filter(|_| self.record.designs() > 0);
        stream.map_or(Ok(()), |it| it.commit_with(self.text().as_bytes(), Privacy::Public))
    }
}
