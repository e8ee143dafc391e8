//! Two verdicts on a user's core, from its gates.

use std::path::Path;

use cryptosim_gates::{Activity, Register};
use cryptosim_leakage::{Inspection, Probe, TTest, charts};
use cryptosim_ops::Structure;

use super::Request;
use super::files::Files;
use super::report::{CoreReport, Leak, Power};
use crate::test::rig;
use crate::{Observer, Result};

/// The inputs are drawn, each for one polite job.
pub(super) const UNUSED_FLAGS: &str = "budget shard manners promises wave force key show_private generator count start include operands operands_radix case";

pub(super) fn measure(
    request: &Request,
    traces: u64,
    probe: Probe,
    files: Files,
    observer: &mut dyn Observer,
) -> Result<CoreReport> {
    let (test, activity) = (&request.test, request.toggles.unwrap_or(Activity::Registers));
    let unused = [
        ("blind", request.blinding.all().is_on()),
        ("cores", request.cores.is_some()),
        ("crt", request.crt),
        ("budget", test.running.budget.is_some()),
        ("shard", test.running.shard.is_some()),
        ("manner", !test.running.manners.is_empty()),
        ("wave", test.outputs.wave.is_some()),
        ("count", test.set.count.is_some()),
        ("include", !test.set.include.is_empty()),
        ("operands", test.own.operands.is_some()),
        ("case", !test.own.cases.is_empty()),
    ];
    rig::refuse_flags(test, "the leakage of a core", &unused)?;
    rig::open(test, observer, |rig, observer| {
        rig.refuse_secrets("leakage")?;
        let (harness, operation) = (rig.harness, rig.harness.trial.bench().operation);
        cryptosim_text::require!(
            activity == Activity::Nets || !harness.netlist.registers.is_empty(),
            Inapplicable,
            "toggles",
            "{} has no register; give ‹toggles› nets",
            rig.subject.setup.top
        );
        let (inspection, (test, of_registers)) =
            rig.watch(observer, "‹traces›", || -> Result<_> {
                let (usual, progress) = (harness.trial.pace().usual, &harness.progress);
                progress.begin("timing the core", usual);
                progress.expect(usual, usual);
                let inspection = Inspection::new(harness, traces, probe, activity)?;
                let mut export = files.export(traces, probe, inspection.cycles())?;
                progress.begin("taking traces", traces);
                let tests = inspection
                    .t_test(traces, request.groups, |number, trace| export.add(number, trace))?;
                export.finish(&tests.0).map(|()| (inspection, tests))
            })?;
        files.commit(|| {
            vec![
                ("timing", charts::timing(&inspection.timing)),
                ("t-test", charts::t_test(&test, probe)),
            ]
        })?;

        // A twin's folder is one of the cache's.
        let shown = |file: &str| match request.test.sources.is_empty() {
            true => Path::new(file).file_name().unwrap_or_default().to_string_lossy().into_owned(),
            false => file.to_owned(),
        };
        let leak = |(Register { signal, place, .. }, test): (&Register, &TTest)| Leak {
            name: signal.path.clone(),
            file: shown(&place.file),
            line: place.line,
            max_t: test.peak().0,
            max_t_cycle: 1 + test.peak().1 as u64 * inspection.register_window(),
            leaking_samples: test.leaking(),
        };
        let mut registers =
            Vec::from_iter(harness.netlist.registers.iter().zip(&of_registers).map(leak));
        registers.retain(|it| it.leaking_samples > 0);
        registers.sort_by(|a, b| b.max_t.total_cmp(&a.max_t));
        Ok(CoreReport {
            subject: rig.subject.clone(),
            seed: harness.trial.parameters().seed,
            has_secret: operation.secret_operands().next().is_some()
                || operation.structure == Structure::PrivateKey,
            time: (&inspection.timing).into(),
            toggles: if activity == Activity::Nets { "nets" } else { "registers" },
            power: Power::new(&test, traces, request.groups, probe),
            register_window: inspection.register_window(),
            registers,
        })
    })
}
