//! `cryptosim schedule`.

mod report;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cryptosim_data::FORMULAS;
use cryptosim_plots::Format;
use cryptosim_reference::text;
use cryptosim_schedule::{Formula, Machine};

use self::report::Report;
use crate::console::Console;
use crate::input::{self, count};
use crate::staging::StagedFile;

const MOST_MULTIPLIERS: usize = 16;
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
    /// Cycles for a multiplication
    #[arg(long, value_name = "N", default_value = "598", value_parser = count::<u64>)]
    multiply_cycles: u64,
    /// Cycles for an addition, a subtraction or a halving
    #[arg(long, value_name = "N", default_value = "41", value_parser = count::<u64>)]
    add_cycles: u64,
    /// Cycles of the adder to copy a product to the other memories [default: as for an addition]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    copy_cycles: Option<u64>,
    /// Draw the schedule to a .svg or .png file
    #[arg(long, value_name = "FILE")]
    gantt: Option<PathBuf>,
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim schedule --formula ladder --multipliers 5 --gantt ladder.svg
  cryptosim schedule --formula mine.txt --multipliers 3 --multiply-cycles 100 --add-cycles 9";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let machine = args.machine()?;
    let formula = read_formula(&args.formula)?;
    let picture = args.gantt.as_deref().map(open_picture).transpose()?;
    let schedule = cryptosim_schedule::shortest(&formula, machine);
    let report = Report { name: &args.formula, formula, machine, schedule };
    if let Some((file, format)) = picture {
        let written = report.gantt().render(format).and_then(|bytes| file.file().write_all(&bytes));
        written.map_err(|cause| file.failure(&cause))?;
        file.commit()?;
    }
    if console.is_json() { console.object(&report.json()) } else { console.line(report.text()) }
}

impl Args {
    fn machine(&self) -> Result<Machine> {
        let &Self { multipliers, multiply_cycles: multiply, add_cycles: add, .. } = self;
        let copy = self.copy_cycles.unwrap_or(add);
        ensure!(
            (1..=MOST_MULTIPLIERS).contains(&multipliers),
            "choose --multipliers from 1 to {MOST_MULTIPLIERS}"
        );
        for (flag, least, cycles) in [("multiply", 1, multiply), ("add", 1, add), ("copy", 0, copy)]
        {
            ensure!(
                (least..=LONGEST_LATENCY).contains(&cycles),
                "choose --{flag}-cycles from {least} to {LONGEST_LATENCY}"
            );
        }
        Ok(Machine { multipliers, multiply, add, copy })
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
