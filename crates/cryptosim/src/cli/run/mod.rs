//! `cryptosim run`.

mod figures;
mod json;
mod report;
mod trace;
mod watch;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cryptosim::{Design, Mode};

use self::figures::Run;
use self::watch::{WatchArgs, Watcher};
use crate::console::{Console, note};
use crate::input;
use crate::options::{DesignArgs, JobArgs, ModeArg, Plan};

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
  cryptosim run --arch carry-save --crt
  cryptosim run --arch systolic --bits 1023
  cryptosim run --arch serial --wave rsa.fst --cycles 0..5000 --signals control,z";

/// Everything that the report shows, in either form.
struct Summary<'a> {
    plan: &'a Plan,
    mode: Mode,
    runs: Vec<Run<'a>>,
    show_private: bool,
}

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let mode = args.mode.into();
    let table = args.timing.as_deref().map(input::timing_table).transpose()?;
    let wave = args.watch.open_wave(mode)?;
    let timing = |design: &Design| {
        table.as_ref().map_or_else(|| design.timing(), |table| design.timing_from(table))
    };
    let plan = args.job.plan(&args.design, |design, job| {
        ensure!(
            !timing(design).blocks.is_empty(),
            "the timing table has no block for this design; add one with arch = {:?} or without arch",
            design.name()
        );
        args.watch.check(design, job)
    })?;

    let first = &plan.tasks[0];
    let period_ns = timing(&first.design).clock().map(|(_, period)| period.value);
    let mut watcher = Watcher::new(&args.watch, wave, period_ns);
    if watcher.is_active() && plan.tasks.len() > 1 {
        note(
            "waveforms and traces follow the encryption; add --op decrypt to follow the decryption",
        );
    } else if watcher.is_active() && first.crt.is_some() {
        note("waveforms and traces follow the half modulo p");
    }
    let mut runs = Vec::new();
    for task in &plan.tasks {
        let run =
            |job| std::mem::take(&mut watcher).run(&task.design, (task.op, job), mode, console);
        let outcomes = task.exponentiations().iter().map(run).collect::<Result<_>>()?;
        runs.push(Run::new(task, outcomes, timing(&task.design))?);
    }

    let summary = Summary { plan: &plan, mode, runs, show_private: args.show_private };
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
