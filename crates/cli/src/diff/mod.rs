//! `cryptosim diff`.

mod products;
mod report;
mod subject;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use cryptosim_waves::diff::{self, Map, Pairing};
use cryptosim_waves::read::Dump;
use cryptosim_waves::select;

use self::report::Report;
use self::subject::Subject;
use crate::Mismatch;
use crate::console::{Console, note};
use crate::options::{DesignArgs, JobArgs, ModeArg, PointArgs, SystemArgs, refuse};
use crate::values::{count, window};
use cryptosim_tasks::input;
use cryptosim_tasks::staging::{StagedFile, protect};

/// Find the first cycle on which a simulator's waveform differs from the model
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_arg("arch", |arch| arch.required(true)))]
pub(crate) struct Args {
    /// The VCD or FST file of your RTL on the same job
    #[arg(long, value_name = "WAVE")]
    against: PathBuf,
    /// A TOML file of your names, clock, reset, start and latencies
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Write a map to start from into this new file, and compare nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["map", "wave", "valid"])]
    write_map: Option<PathBuf>,
    /// The core's instance, if the waveform has several
    #[arg(long, value_name = "PATH")]
    scope: Option<String>,
    /// Which rise of `start` begins the job [default: 1]
    #[arg(long = "job", value_name = "N", value_parser = count::<usize>)]
    job_number: Option<usize>,
    /// Compare only these cycles, both ends included: 100..200, ..200 or 100..
    #[arg(long, value_name = "FROM..TO", value_parser = window)]
    cycles: Option<RangeInclusive<u64>>,
    /// Compare only these of the model's paths, scopes, names or patterns
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    signals: Vec<String>,
    /// Write both sides around the first difference to a .vcd or .fst file
    #[arg(long, value_name = "FILE", alias = "excerpt")]
    wave: Option<PathBuf>,
    /// Compare products in place of cycles: this strobe rises when one is ready
    #[arg(long, value_name = "SIGNAL", requires = "result")]
    valid: Option<String>,
    /// The signal or memory that then holds the product
    #[arg(long, value_name = "SIGNAL", requires = "valid")]
    result: Option<String>,
    /// Which products it holds, in their order [default: whichever fits best]
    #[arg(long, value_name = "ORDER", value_parser = ["p", "z", "p,z", "z,p"])]
    units: Option<String>,
    /// The timing table that sets the accelerator's Q
    #[arg(long, value_name = "FILE")]
    timing: Option<PathBuf>,
    /// As in `run`; a comparison always steps
    #[arg(long, hide = true, ignore_case = true)]
    mode: Option<ModeArg>,
    #[command(flatten)]
    design: DesignArgs,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    point: PointArgs,
    #[command(flatten)]
    system: SystemArgs,
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim diff --arch serial --s 8 --modulus 3233 --exponent 17 --base 65 --against core.vcd
  cryptosim diff --arch systolic --key key.pem --op decrypt --against core.fst --write-map map.toml
  cryptosim diff --arch serial --op encrypt --against core.vcd --valid mul_done --result product";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let unusable = || format!("cannot compare {}", args.against.display());
    ensure!(
        !matches!(args.mode, Some(ModeArg::Fast)),
        "fast mode has no cycles to compare; leave out --mode"
    );
    let map = args.map()?;
    protect(&args.against);
    let excerpt = args.wave.as_deref().map(StagedFile::waveform).transpose()?;
    let dump = Dump::open(&args.against).with_context(unusable)?;
    let subject = Subject::new(args)?;
    let mut warnings = Vec::new();
    warn(&mut warnings, subject.remark.clone());
    if map.valid.is_some() || map.result.is_some() {
        let own = [
            ("--cycles", args.cycles.is_some()),
            ("--signals", !args.signals.is_empty()),
            ("--wave", excerpt.is_some()),
        ];
        refuse(own, "a comparison of cycles, not of products")?;
        let job =
            subject.exponentiation.context("only an exponentiation has a sequence of products")?;
        return products::execute(dump, &map, args.units.as_deref(), &job, warnings, console)
            .with_context(|| args.against.display().to_string());
    }

    refuse(
        [("--units", args.units.is_some())],
        "a comparison of products; give --valid and --result",
    )?;
    let model = (subject.start)();
    let signals = model.signals();
    if let Some(path) = &args.write_map {
        ensure!(
            path.symlink_metadata().is_err(),
            "{} exists; choose another name for the new map",
            path.display()
        );
        StagedFile::create(path)?
            .commit_with(diff::starter(&dump, signals, &map).with_context(unusable)?.as_bytes())?;
        return report::map_written(path, &warnings, console);
    }
    let (window, last) = (args.cycles.clone().unwrap_or(0..=u64::MAX), subject.last_cycle);
    ensure!(
        *window.start() <= last,
        "the job ends on cycle {last}, before the window starts; lower --cycles"
    );
    let patterns = if args.signals.is_empty() { &["*".to_owned()][..] } else { &args.signals };
    let selected = select(&subject.top_scope(), signals, patterns).context("--signals")?;
    let (pairing, tick_fs) =
        (Pairing::new(&dump, signals, &selected, &map).with_context(unusable)?, dump.tick_fs);
    for pattern in &args.signals {
        let chosen = select(&subject.top_scope(), signals, &[pattern])?;
        let is_there =
            chosen.is_empty() || pairing.pairs.iter().any(|pair| chosen.contains(&pair.signal));
        ensure!(is_there, "--signals: {pattern} is not in the waveform, or the map ignores it");
    }
    let comparison =
        diff::compare(dump, (&pairing, &map), &subject.start, window).with_context(unusable)?;
    warn(&mut warnings, pairing.warnings.clone());
    match (excerpt, &comparison.mismatch) {
        (Some((file, format)), Some(mismatch)) => {
            mismatch
                .write((file.file(), format), &pairing.pairs)
                .map_err(|cause| file.failure(cause))?;
            file.commit()?;
        }
        (Some(_), None) => {
            warn(&mut warnings, ["there is no difference, so --wave wrote nothing".to_owned()]);
        }
        (None, _) => {}
    }
    let report = Report { signals, pairing: &pairing, comparison: &comparison, tick_fs, warnings };
    if console.is_json() {
        console.object(&report.json())?
    } else {
        console.line(report.text())?
    }
    ensure!(
        comparison.mismatch.is_none(),
        Mismatch(format!("{} differs from the model", args.against.display()))
    );
    Ok(())
}

/// Says each warning on stderr, and keeps it for the JSON.
fn warn(said: &mut Vec<String>, warnings: impl IntoIterator<Item = String>) {
    said.extend(warnings.into_iter().inspect(|warning| note(warning)));
}

impl Args {
    /// The file's settings, with the flags' in their place.
    fn map(&self) -> Result<Map> {
        let read = self.map.as_deref().map(|path| input::parsed(path, "a map", Map::parse));
        let mut map = read.transpose()?.unwrap_or_default();
        map.job = self.job_number.or(map.job);
        for (setting, flag) in [
            (&mut map.scope, &self.scope),
            (&mut map.valid, &self.valid),
            (&mut map.result, &self.result),
        ] {
            *setting = flag.clone().or(setting.take());
        }
        Ok(map)
    }
}
