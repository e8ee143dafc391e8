//! The shortest schedule of a field formula on the elliptic-curve processor.

mod report;

use std::path::{Path, PathBuf};

use cryptosim_catalog::ecc::host;
use cryptosim_catalog::{Arch, Choice};
use cryptosim_data::FORMULAS;
use cryptosim_ecc::program::Program;
use cryptosim_plots::Format;
use cryptosim_schedule::{Effort, Formula, Units, shortest};
use cryptosim_text::{decode, refuse, require};

pub use self::report::{Latencies, Report, Slot};
use crate::flags::count;
use crate::staging::{Kind, StagedFile};
use crate::{Call, Observer, Privacy, Result, input};

/// The field of the paper's cycle counts.
const USUAL_BITS: usize = 160;
const LONGEST_LATENCY: u64 = 100_000_000;

/// What to schedule, and on what. A latency that is left out is the processor's.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Request {
    /// double, add, ladder, or a file of lines like `t = x * y`
    #[arg(long, value_name = "NAME|FILE")]
    pub formula: String,
    /// How many multipliers [default: 2]
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    pub multipliers: Option<usize>,
    /// Take the latency of a ring of this many DSP multipliers, transfers included
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    pub dsps: Option<usize>,
    /// Take the latencies of the processor for a field of this size [default: 160]
    #[arg(long, value_name = "K", value_parser = count::<usize>)]
    pub bits: Option<usize>,
    /// Take the latencies of the processor for this curve
    #[arg(long, value_name = "NAME|FILE", conflicts_with = "bits")]
    pub curve: Option<String>,
    /// Cycles for a multiplication [default: the processor's, 598 at 160 bits]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    pub multiply_cycles: Option<u64>,
    /// Cycles for an addition, a subtraction or a halving [default: the processor's, 41 at 160 bits]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    pub add_cycles: Option<u64>,
    /// Cycles of the adder to copy a product to the other memories [default: as for an addition]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    pub copy_cycles: Option<u64>,
    /// Draw the schedule to a .svg or .png file
    #[arg(long, value_name = "FILE")]
    pub gantt: Option<PathBuf>,
    /// Write the schedule as a program for $readmemh, with its memory map
    #[arg(long, value_name = "FILE")]
    pub export: Option<PathBuf>,
    /// Let an output replace a file that is not of its kind
    #[arg(long)]
    pub force: bool,
}

/// Searches for the schedule, and writes the files that were asked for.
pub fn execute(request: &Request, _: &mut dyn Observer) -> Result<Report> {
    let _call = Call::begin();
    let curve = request.curve.as_deref().map(input::curve).transpose()?;
    let bits = request.bits.or(curve.map(|curve| curve.bits())).unwrap_or(USUAL_BITS);
    let settings = [("multipliers", request.multipliers), ("dsps", request.dsps)];
    let settings =
        settings.into_iter().filter_map(|(name, value)| Some((name, value?.to_string())));
    let config = host::config(&Choice::parse(Arch::Ecc, settings)?.choice.build_ecc(bits)?);
    let units = request.units(config.units())?;
    let formula = read_formula(&request.formula)?;
    require!(
        request.export.is_none() || units.copy > 0 || units.multipliers == 1,
        Inapplicable,
        "export",
        "a schedule with free copies has none, so no processor can run it; leave out ‹copy_cycles› 0 or ‹export›"
    );
    let picture =
        request.gantt.as_deref().map(|path| open_picture(path, request.force)).transpose()?;
    let stage = |path| StagedFile::create(path, Kind::Program, request.force);
    let export = request.export.as_deref().map(stage).transpose()?;
    let schedule = shortest(&formula, units, Effort::Full);
    if let Some((file, format)) = picture {
        let chart = report::gantt(&request.formula, &formula, units, &schedule);
        let bytes = format.render(&chart).map_err(|cause| file.failure(cause))?;
        file.commit_with(&bytes, Privacy::Public)?;
    }
    if let Some(file) = export {
        let program = Program::of_schedule(config, &formula, &schedule).to_memh();
        file.commit_with(program.as_bytes(), Privacy::Public)?;
    }
    Ok(Report::new(&formula, units, &schedule))
}

impl Request {
    fn units(&self, own: Units) -> Result<Units> {
        let multiply = self.multiply_cycles.unwrap_or(own.multiply);
        let add = self.add_cycles.unwrap_or(own.add);
        let copy = self.copy_cycles.unwrap_or(add);
        for (parameter, least, cycles) in
            [("multiply_cycles", 1, multiply), ("add_cycles", 1, add), ("copy_cycles", 0, copy)]
        {
            require!(
                (least..=LONGEST_LATENCY).contains(&cycles),
                OutOfRange,
                parameter,
                "choose ‹{parameter}› from {least} to {LONGEST_LATENCY}"
            );
        }
        Ok(Units { multiply, add, copy, ..own })
    }
}

fn read_formula(name: &str) -> Result<Formula> {
    let path = Path::new(name);
    let source = match FORMULAS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some((_, source)) => source.as_bytes().to_vec(),
        None => input::bytes(path).map_err(|cause| {
            refuse!(Unusable, "formula", "‹formula› is not double, add or ladder: {cause}")
        })?,
    };
    Formula::parse(&decode(&source))
        .map_err(|cause| input::unusable(path, Some("a formula"), cause))
}

fn open_picture(path: &Path, force: bool) -> Result<(StagedFile, Format)> {
    let format = Format::of(path).ok_or_else(|| {
        let (path, cure) = (path.display(), "end the name in .svg or .png");
        refuse!(Unusable, "gantt", "cannot tell the picture format of {path}; {cure}")
    })?;
    Ok((StagedFile::create(path, Kind::Chart, force)?, format))
}
