//! Exponentiations on one of the RSA designs.

mod figures;
mod json;
mod report;

use anyhow::Result;
use cryptosim_catalog::{Design, Job, Mode, Outcome, Simulation};
use cryptosim_catalog::{host, papers};
use cryptosim_timing::Table;

use self::figures::Run;
use super::watch::{Subject, Watcher};
use super::{Args, Setup};
use crate::console::{Console, note};
use crate::hardware::Hardware;
use crate::options::{Op, Plan};

const ACCELERATOR: &str = "accelerator";
const ACCELERATOR_SIGNALS: &[&str] = &["controller.state", "controller.sent", "ser2par", "par2ser"];

/// Everything that the report shows, in either form.
struct Summary<'a> {
    plan: &'a Plan,
    mode: Mode,
    runs: Vec<Run<'a>>,
    show_private: bool,
}

pub(super) fn execute(
    args: &Args,
    Setup { mode, table, wave }: Setup,
    console: &mut Console,
) -> Result<()> {
    let plan = args.job.plan(&args.design, |design, job| {
        let hardware = hardware(args, design, table.as_ref())?;
        let signals = || Ok(load(design, &hardware, job)?.signals().to_vec());
        args.watch.check(&subject(design, &hardware, (Op::Modexp, job))?, signals)
    })?;

    let first = &plan.tasks[0];
    let period_ns = hardware(args, &first.design, table.as_ref())?.period_ns();
    let mut watcher = Watcher::new(&args.watch, wave, period_ns);
    if let Some(remark) =
        plan.followed("waveforms and traces follow").filter(|_| watcher.is_active())
    {
        note(remark);
    }
    let mut runs = Vec::new();
    for task in &plan.tasks {
        let hardware = hardware(args, &task.design, table.as_ref())?;
        let run = |job| {
            watched(
                std::mem::take(&mut watcher),
                (&task.design, &hardware),
                (task.op, job),
                mode,
                console,
            )
        };
        let outcomes = task.exponentiations().iter().map(run).collect::<Result<_>>()?;
        runs.push(Run::new(task, outcomes, hardware)?);
    }

    let summary = Summary { plan: &plan, mode, runs, show_private: args.show_private };
    if console.is_json() {
        console.object(&json::render(&summary))
    } else {
        console.line(report::render(&summary))
    }
}

fn hardware(args: &Args, design: &Design, table: Option<&Table>) -> Result<Hardware> {
    if args.design.is_system() {
        return Ok(args.system.accelerator(*design, table)?.into());
    }
    Hardware::bare(host::timing(design, table), design.name())
}

fn load(design: &Design, hardware: &Hardware, job: &Job) -> Result<Simulation> {
    Ok(match &hardware.system {
        Some(system) => system.load(job, Mode::Step)?,
        None => design.load(job)?,
    })
}

fn subject(design: &Design, hardware: &Hardware, (op, job): (Op, &Job)) -> Result<Subject> {
    let (name, last_cycle, trace_signals) = match &hardware.system {
        Some(system) => (ACCELERATOR, system.last_cycle(job)?, ACCELERATOR_SIGNALS),
        None => {
            (design.name(), host::last_cycle(design, job), papers::describe(design).trace_signals)
        }
    };
    Ok(Subject { name, work: op.name(), last_cycle, trace_signals })
}

fn watched(
    watcher: Watcher<'_>,
    (design, hardware): (&Design, &Hardware),
    (op, job): (Op, &Job),
    mode: Mode,
    console: &mut Console,
) -> Result<Outcome> {
    if watcher.is_active() && op == Op::Decrypt {
        note("a waveform or trace of a decryption reveals the private exponent");
    }
    // Products lie below 2N.
    let columns = ["z", "p"].map(|name| (name, design.bits() + 1));
    let mut views = watcher.begin(
        subject(design, hardware, (op, job))?,
        (("product", 0), &columns),
        console,
    )?;
    let outcome = if mode == Mode::Step {
        let mut simulation = load(design, hardware, job)?;
        views.step(host::model(&mut simulation), console, |views, model, console| {
            if let Some(product) = views.is_tracing().then(|| model.product()).flatten() {
                views.row(product.cycle, product.index.into(), [product.z, product.p], console)?;
            }
            Ok(u64::MAX)
        })?;
        simulation.finish()?
    } else {
        let delay = hardware.system.as_ref().map_or(Ok(0), |system| system.start_cycle(job))?;
        let mut jumper = host::jumper(design, job)?;
        while let Some(product) = jumper.next_product() {
            views.row(
                delay + product.cycle,
                product.index.into(),
                [product.z, product.p],
                console,
            )?;
        }
        match &hardware.system {
            Some(system) => system.run(job, mode)?,
            None => host::finish_jumping(design, job, jumper)?,
        }
    };
    views.finish(console)?;
    Ok(outcome)
}

impl Summary<'_> {
    fn is_accelerator(&self) -> bool {
        self.runs[0].hardware.system.is_some()
    }

    /// The private key's parts, if the user asked for them.
    fn private_parts(&self) -> Vec<(&'static str, &num_bigint::BigUint)> {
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
