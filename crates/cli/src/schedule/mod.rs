//! `cryptosim schedule`.

mod report;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cryptosim_catalog::ecc::Design;
use cryptosim_catalog::ecc::host::config;
use cryptosim_data::FORMULAS;
use cryptosim_ecc::Config;
use cryptosim_ecc::program::Program;
use cryptosim_plots::Format;
use cryptosim_schedule::{Effort, Formula, Units};
use cryptosim_text as text;

use self::report::Report;
use crate::console::Console;
use crate::values::count;
use cryptosim_tasks::input;
use cryptosim_tasks::staging::StagedFile;

/// The field of the paper's cycle counts.
const USUAL_BITS: usize = 160;
const LONGEST_LATENCY: u64 = 100_000_000;

/// Find the shortest schedule of a field formula on multipliers with a memory each
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// double, add, ladder, or a file of lines like `t = x * y`
    #[arg(long, value_name = "NAME|FILE")]
    formula: String,
    /// How many multipliers
    #[arg(long, value_name = "N", default_value = "2", value_parser = count::<usize>)]
    multipliers: usize,
    /// Take the latencies of the processor for a field of this size [default: 160]
    #[arg(long, value_name = "K", value_parser = count::<usize>)]
    bits: Option<usize>,
    /// Take the latencies of the processor for this curve
    #[arg(long, value_name = "NAME|FILE", conflicts_with = "bits")]
    curve: Option<String>,
    /// Cycles for a multiplication [default: the processor's, 598 at 160 bits]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    multiply_cycles: Option<u64>,
    /// Cycles for an addition, a subtraction or a halving [default: the processor's, 41 at 160 bits]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    add_cycles: Option<u64>,
    /// Cycles of the adder to copy a product to the other memories [default: as for an addition]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    copy_cycles: Option<u64>,
    /// Draw the schedule to a .svg or .png file
    #[arg(long, value_name = "FILE")]
    gantt: Option<PathBuf>,
    /// Write the schedule as a program for $readmemh, with its memory map
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim schedule --formula ladder --multipliers 5 --gantt ladder.svg
  cryptosim schedule --formula add --curve P-256 --export add.memh
  cryptosim schedule --formula mine.txt --multipliers 3 --multiply-cycles 100 --add-cycles 9";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let curve = args.curve.as_deref().map(input::curve).transpose()?;
    let bits = args.bits.or(curve.map(|curve| curve.bits())).unwrap_or(USUAL_BITS);
    let config = config(&Design::new(bits, args.multipliers)?);
    let machine = args.machine(config)?;
    let formula = read_formula(&args.formula)?;
    ensure!(
        args.export.is_none() || machine.copy > 0 || machine.multipliers == 1,
        "a schedule with free copies has none, so no processor can run it; leave out --copy-cycles 0 or --export"
    );
    let picture = args.gantt.as_deref().map(open_picture).transpose()?;
    let export = args.export.as_deref().map(StagedFile::create).transpose()?;
    let schedule = cryptosim_schedule::shortest(&formula, machine, Effort::Full);
    let report = Report { name: &args.formula, formula, machine, schedule };
    if let Some((file, format)) = picture {
        let bytes = report.gantt().render(format).map_err(|cause| file.failure(cause))?;
        file.commit_with(&bytes)?;
    }
    if let Some(file) = export {
        let program = Program::of_schedule(config, &report.formula, &report.schedule);
        file.commit_with(program.to_memh().as_bytes())?;
    }
    if console.is_json() { console.object(&report.json()) } else { console.line(report.text()) }
}

impl Args {
    fn machine(&self, config: Config) -> Result<Units> {
        let own = config.units();
        let multiply = self.multiply_cycles.unwrap_or(own.multiply);
        let add = self.add_cycles.unwrap_or(own.add);
        let copy = self.copy_cycles.unwrap_or(add);
        for (flag, least, cycles) in [("multiply", 1, multiply), ("add", 1, add), ("copy", 0, copy)]
        {
            ensure!(
                (least..=LONGEST_LATENCY).contains(&cycles),
                "choose --{flag}-cycles from {least} to {LONGEST_LATENCY}"
            );
        }
        Ok(Units { multiply, add, copy, ..own })
    }
}

fn read_formula(name: &str) -> Result<Formula> {
    let source = match FORMULAS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some((_, source)) => source.as_bytes().to_vec(),
        None => input::bytes(Path::new(name)).context("--formula is not double, add or ladder")?,
    };
    Formula::parse(&text::decode(&source))
        .with_context(|| format!("cannot use {name} as a formula"))
}

fn open_picture(path: &Path) -> Result<(StagedFile, Format)> {
    let unknown = || {
        format!(
            "cannot tell the picture format of {}; end the name in .svg or .png",
            path.display()
        )
    };
    let format = Format::of(path).with_context(unknown)?;
    Ok((StagedFile::create(path)?, format))
}
