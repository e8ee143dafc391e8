//! Exponentiations on one of the RSA designs.

mod figures;
mod json;
mod report;

use anyhow::Result;
use cryptosim::{Design, Job, Mode, Outcome};
use cryptosim_catalog::{host, papers};

use self::figures::Run;
use super::watch::{Subject, Watcher};
use super::{Args, Setup, check_timing};
use crate::console::{Console, note};
use crate::options::{Op, Plan};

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
    let timing = |design: &Design| {
        table.as_ref().map_or_else(|| design.timing(), |table| design.timing_from(table))
    };
    let plan = args.job.plan(&args.design, |design, job| {
        check_timing(&timing(design), design.name())?;
        args.watch
            .check(&subject(design, (Op::Modexp, job)), || Ok(design.load(job)?.signals().to_vec()))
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
        let run = |job| {
            watched(std::mem::take(&mut watcher), &task.design, (task.op, job), mode, console)
        };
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

fn subject(design: &Design, (op, job): (Op, &Job)) -> Subject {
    Subject {
        name: design.name(),
        work: op.name(),
        last_cycle: host::last_cycle(design, job),
        trace_signals: papers::describe(design).trace_signals,
    }
}

fn watched(
    watcher: Watcher<'_>,
    design: &Design,
    (op, job): (Op, &Job),
    mode: Mode,
    console: &mut Console,
) -> Result<Outcome> {
    if watcher.is_active() && op == Op::Decrypt {
        note("a waveform or trace of a decryption reveals the private exponent");
    }
    // Products lie below 2N.
    let columns = ["z", "p"].map(|name| (name, design.bits() + 1));
    let mut views =
        watcher.begin(subject(design, (op, job)), (("product", 0), &columns), console)?;
    let outcome = if mode == Mode::Step {
        let mut simulation = design.load(job)?;
        views.step(host::model(&mut simulation), console, |views, model, console| {
            if let Some(product) = views.is_tracing().then(|| model.product()).flatten() {
                views.row(product.cycle, product.index.into(), [product.z, product.p], console)?;
            }
            Ok(u64::MAX)
        })?;
        simulation.finish()?
    } else {
        let mut jumper = host::jumper(design, job)?;
        while let Some(product) = jumper.next_product() {
            views.row(product.cycle, product.index.into(), [product.z, product.p], console)?;
        }
        host::finish_jumping(design, job, jumper)?
    };
    views.finish(console)?;
    Ok(outcome)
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
