//! A point multiplication on the elliptic-curve processor.

mod report;

use anyhow::{Result, ensure};
use cryptosim_catalog::Mode;
use cryptosim_catalog::ecc::NAME;
use cryptosim_catalog::ecc::host::{Loaded, config, timing};
use cryptosim_catalog::ecc::{Memory, Outcome};
use cryptosim_catalog::host;

use self::report::Report;
use super::watch::{Subject, Views, Watcher};
use super::{Args, Setup};
use crate::console::{Console, note};
use crate::hardware::Hardware;
use cryptosim_tasks::staging::StagedFile;

/// Fits `multiplier 15: table1_3x = table1_3y * inverse`.
const COMMAND_WIDTH: usize = 46;

pub(super) fn execute(
    args: &Args,
    Setup { mode, table, wave }: Setup,
    console: &mut Console,
) -> Result<()> {
    let task = args.point.plan(&args.design, &args.job)?;
    let design = &task.design;
    let hardware = Hardware::bare(timing(design, table.as_ref()), NAME)?;
    ensure!(
        args.export.is_none() || config(design).memory == Memory::Distributed,
        "--export writes programs for distributed memories; leave out --memory central"
    );
    let export = args.export.as_deref().map(StagedFile::create).transpose()?;

    let loaded = Loaded::new(design, &task.job)?;
    let subject = Subject {
        name: NAME,
        work: "scalar-mult",
        last_cycle: loaded.jump(|_| ()).1.total(),
        trace_signals: &["adder.state", "adder.x", "*.multiplier.state", "*.multiplier.sum"],
    };
    args.watch.check(&subject, || Ok(loaded.clone().start().signals().to_vec()))?;
    let watcher = Watcher::new(&args.watch, wave, hardware.period_ns());
    if watcher.is_active() && task.is_private {
        note("a waveform or trace reveals the scalar");
    }
    let mut views = watcher.begin(
        subject,
        (("command", COMMAND_WIDTH), &[("value", design.r_bits())]),
        console,
    )?;
    let outcome = watched(&mut views, &loaded, mode, console)?;
    export.map_or(Ok(()), |file| file.commit_with(loaded.program.to_memh().as_bytes()))?;
    views.finish(console)?;

    let report = Report { task, hardware, outcome, show_private: args.show_private };
    if console.is_json() { console.object(&report.json()) } else { console.line(report.text()) }
}

/// A trace has a row for each command. In `step` mode its value is read from the memory.
fn watched(
    views: &mut Views<'_>,
    loaded: &Loaded,
    mode: Mode,
    console: &mut Console,
) -> Result<Outcome> {
    let completions = if views.is_tracing() { loaded.completions() } else { Vec::new() };
    let mut completions = completions.into_iter().peekable();
    let label = |command| loaded.label(&command).into();
    if mode != Mode::Step {
        completions.try_for_each(|(cycle, command, value)| {
            views.row(cycle, label(command), [value], console)
        })?;
        return Ok(loaded.check(mode, loaded.jump(|_| ()))?);
    }
    let mut simulation = loaded.clone().start();
    views.step(host::model(&mut simulation), console, |views, model, console| {
        while let Some((cycle, command, _)) =
            completions.next_if(|due| due.0 <= model.cycles().total())
        {
            views.row(cycle, label(command), [loaded.stored(model, &command)], console)?;
        }
        Ok(completions.peek().map_or(u64::MAX, |next| next.0))
    })?;
    Ok(simulation.finish()?)
}
