//! `cryptosim diff`.

mod cycles;
mod products;
mod sides;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use cryptosim_tasks::diff::{self, Finding, Request};

use crate::console::{Console, with_flags};
use crate::options::{DesignArgs, JobArgs, ModeArg, PointArgs, SystemArgs};
use crate::values::{count, window};

/// Find the first cycle on which a simulator's waveform differs from the model
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_arg("arch", |arch| arch.required(true)))]
#[command(mut_arg(UNITS, |units| units.value_name("N|ORDER").help(UNITS_HELP).value_parser(UNITS_VALUES)))]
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
    /// The timing table that sets the accelerator's Q
    #[arg(long, value_name = "FILE")]
    timing: Option<PathBuf>,
    /// Print the values that differ, even if they may reveal your private key or scalar
    #[arg(long)]
    show_private: bool,
    /// Let an output replace a file that is not of its kind
    #[arg(long)]
    force: bool,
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

/// One flag is both a design's parameter and the order of products, which is the same on any number of units.
const UNITS: &str = "units";
const UNITS_VALUES: [&str; 6] = ["1", "2", "p", "z", "p,z", "z,p"];
const UNITS_HELP: &str = "The word-serial design's units; or with --result, which products that holds, \
    in their order [default: 2; whichever order fits best]";

const AFTER_HELP: &str = "\
Examples:
  cryptosim diff --arch serial --s 8 --modulus 3233 --exponent 17 --base 65 --against core.vcd
  cryptosim diff --arch systolic --key key.pem --op decrypt --against core.fst --write-map map.toml
  cryptosim diff --arch serial --op encrypt --against core.vcd --valid mul_done --result product";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let mut report = diff::execute(&args.request(), console)?;
    report.warnings = report.warnings.iter().map(with_flags).collect();
    console.show(&report, |report| match &report.finding {
        Finding::Cycles(report) => cycles::text(report),
        Finding::Products(report) => products::text(report),
        Finding::Starter { map } => format!("Wrote {map}. Fill it in, then compare with --map."),
    })?;
    crate::verdict(report.failure.as_deref())
}

impl Args {
    fn request(&self) -> Request {
        let mut design = self.design.request();
        let is_order =
            |(name, value): &mut (_, String)| *name == UNITS && value.contains(['p', 'z']);
        let units = design.parameters.extract_if(.., is_order).next().map(|(_, order)| order);
        Request {
            against: self.against.clone(),
            design,
            system: self.system.request(),
            job: self.job.request(),
            point: self.point.request(),
            mode: self.mode.map(Into::into),
            job_number: self.job_number,
            timing: self.timing.clone(),
            map: self.map.clone(),
            write_map: self.write_map.clone(),
            scope: self.scope.clone(),
            cycles: self.cycles.clone(),
            signals: self.signals.clone(),
            wave: self.wave.clone(),
            valid: self.valid.clone(),
            result: self.result.clone(),
            units,
            show_private: self.show_private,
            force: self.force,
        }
    }
}
