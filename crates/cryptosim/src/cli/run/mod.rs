//! `cryptosim run`.

mod json;
mod report;
mod trace;
mod watch;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cryptosim::timing::Estimate;
use cryptosim::{Mode, Outcome};
use cryptosim_catalog::papers::{self, Count, Formula};

use self::watch::{WatchArgs, Watcher};
use crate::console::{Console, note};
use crate::input;
use crate::options::{DesignArgs, JobArgs, ModeArg, Plan, Task};

/// Run a design and report its result, cycles, time and area
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_arg("arch", |arch| arch.required(true)))]
pub(crate) struct Args {
    /// How to run
    #[arg(long, default_value = "step", ignore_case = true)]
    mode: ModeArg,
    /// Take T_CK and area from this TOML table in place of the paper's
    #[arg(long, value_name = "FILE")]
    timing: Option<PathBuf>,
    /// Print the private key too
    #[arg(long)]
    show_private: bool,
    #[command(flatten)]
    design: DesignArgs,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    watch: WatchArgs,
}

const AFTER_HELP: &str = "\
Numbers are decimal, 0x hex, Verilog (16'hbeef), colon-separated bytes, or @FILE.

Examples:
  cryptosim run --arch serial --s 64
  cryptosim run --arch serial --s 8 --modulus 3233 --exponent 17 --base 65 --trace
  cryptosim run --arch serial --key key.pem --op decrypt --base @cipher.txt
  cryptosim run --arch serial --wave rsa.fst --cycles 0..5000 --signals control,z";

/// A finished task, with what the paper says about it.
struct Run<'a> {
    task: &'a Task,
    outcome: Outcome,
    formula: Formula,
    published: Option<&'static Count>,
    time_ns: Option<f64>,
}

/// Everything that the report shows, in either form.
struct Summary<'a> {
    plan: &'a Plan,
    mode: Mode,
    timing: Estimate,
    runs: Vec<Run<'a>>,
    show_private: bool,
}

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let mode = args.mode.into();
    let table = args.timing.as_deref().map(input::timing_table).transpose()?;
    let wave = args.watch.open_wave(mode)?;
    let plan = args.job.plan(&args.design, |design, job| args.watch.check(design, job))?;
    let design = &plan.design;
    let timing = table.map_or_else(|| design.timing(), |table| design.timing_from(&table));
    ensure!(
        !timing.blocks.is_empty(),
        "the timing table has no block for this design; add one with arch = {:?} or without arch",
        design.name()
    );
    let period_ns = timing.clock().map(|(_, period)| period.value);

    let mut watcher = Watcher::new(&args.watch, wave, period_ns);
    if watcher.is_active() && plan.tasks.len() > 1 {
        note(
            "waveforms and traces follow the encryption; add --op decrypt to follow the decryption",
        );
    }
    let mut runs = Vec::new();
    for task in &plan.tasks {
        let outcome = std::mem::take(&mut watcher).run(design, task, mode, console)?;
        runs.push(Run {
            task,
            formula: papers::formula(design, outcome.exponent_bits),
            published: papers::published(design, outcome.exponent_bits),
            // Whole picoseconds keep binary fractions out of the JSON.
            time_ns: period_ns.map(|period| (outcome.cycles as f64 * period * 1e3).round() / 1e3),
            outcome,
        });
    }

    let summary = Summary { plan: &plan, mode, timing, runs, show_private: args.show_private };
    if console.is_json() {
        console.object(&json::render(&summary))
    } else {
        console.line(report::render(&summary))
    }
}

impl Summary<'_> {
    /// The private key's parts, if the user asked for them.
    fn private_parts(&self) -> Vec<(&'static str, &cryptosim::BigUint)> {
        let private = self.plan.key.as_ref().and_then(|key| key.private.as_ref());
        private.filter(|_| self.show_private).map_or(Vec::new(), |key| {
            vec![
                ("d", &key.d),
                ("p", &key.p),
                ("q", &key.q),
                ("dp", &key.dp),
                ("dq", &key.dq),
                ("qinv", &key.qinv),
            ]
        })
    }
}
