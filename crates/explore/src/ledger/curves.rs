//! The elliptic-curve processor's experiments.

use cryptosim_catalog::ecc::{Curve, Design, Job, host};
use cryptosim_catalog::host::to_bits;
use cryptosim_catalog::{Mode, papers};
use cryptosim_data::{ADD, DOUBLE, LADDER};
use cryptosim_ecc::program::Program;
use cryptosim_ecc::{Operands, Processor};
use cryptosim_kernel::{Machine, Model};
use cryptosim_reference::random::Random;
use cryptosim_schedule::{self as schedule, Effort, Formula};
use cryptosim_timing::Table;

use super::{Experiment, STEP};
use crate::Error;

const BITS: usize = 160;

fn parse(source: &str) -> Result<Formula, Error> {
    Formula::parse(source).map_err(|cause| Error::Invalid(cause.to_string()))
}

/// Schedules a formula and steps the processor through it. Gives its cycles and the multipliers' usage.
fn stepped(source: &str, multipliers: usize) -> Result<(f64, f64), Error> {
    let (formula, config) = (parse(source)?, host::config(&Design::new(BITS, multipliers)?));
    let schedule = schedule::shortest(&formula, config.machine(), Effort::Full);
    let mut random = Random::new(1, "ledger", 0);
    let inputs = formula.inputs().iter().map(|_| to_bits(&random.bits(BITS - 1))).collect();
    let operands =
        Operands { modulus: to_bits(&random.odd(BITS)), inputs, scalar: Default::default() };
    let mut machine = Machine::new(Processor::start(
        Program::of_schedule(config, &formula, &schedule).into(),
        &operands,
    ));
    machine.run_to(u64::MAX);
    match machine.circuit().fault() {
        Some(_) => Err(cryptosim_catalog::Error::WrongResult.into()),
        None => Ok((machine.cycles().total() as f64, 100.0 * schedule.usage(multipliers)[0])),
    }
}

pub(super) fn laue(table: Option<&Table>) -> Vec<Experiment<'_>> {
    let run = |(name, source, multipliers): (&'static str, &'static str, usize)| -> Experiment<'_> {
        Box::new(move |figures| {
            let (cycles, usage) = stepped(source, multipliers)?;
            figures.add(
                &format!("{name}.m{multipliers}"),
                STEP,
                [("cycles", Some(cycles)), ("usage", Some(usage))],
            );
            Ok(())
        })
    };
    // The paper's Table 2 charges nothing for copies, so no processor runs these schedules.
    let addition = |multipliers: usize| -> Experiment<'_> {
        Box::new(move |figures| {
            let machine = schedule::Machine {
                copy: 0,
                ..host::config(&Design::new(BITS, multipliers)?).machine()
            };
            let schedule = schedule::shortest(&parse(ADD)?, machine, Effort::Full);
            let (usage, depth) = (
                100.0 * schedule.usage(multipliers)[0],
                (schedule.cycles / machine.multiply) as f64,
            );
            figures.add(
                &format!("add.m{multipliers}"),
                None,
                [("usage", Some(usage)), ("depth", Some(depth))],
            );
            Ok(())
        })
    };
    let prototype: Experiment<'_> = Box::new(move |figures| {
        let (design, curve) =
            (Design::new(BITS, 2)?, Curve::named("secp160r1").expect("it is built in"));
        let job = Job::multiply(
            &curve,
            Random::new(1, "scalar", 0).below(curve.order()),
            curve.generator().clone(),
        )?;
        let outcome = design.run(&job, Mode::Step)?;
        let ms = |cycles: u64| Some(cycles as f64 / papers::figure("ecc.clock").number() / 1e3);
        let inversion = outcome.phases.iter().find(|phase| phase.0.name == "invert");
        figures.add(
            "ecc",
            STEP,
            [
                ("multiply", Some(stepped("input x; y = x * x", 1)?.0)),
                ("add", Some(stepped("input x; y = x + x", 1)?.0)),
                ("multiplication", ms(outcome.cycles)),
                ("precomputation", ms(outcome.precompute_cycles)),
                ("total", ms(outcome.cycles + outcome.precompute_cycles)),
                (
                    "inversion",
                    inversion.map(|phase| 100.0 * phase.1 as f64 / outcome.cycles as f64),
                ),
            ],
        );
        let timing = table.map_or_else(|| design.timing(), |table| design.timing_from(table));
        figures.add(
            "ecc",
            None,
            [
                ("area", timing.area().map(|it| it.value)),
                ("period", timing.clock().map(|it| it.1.value)),
            ],
        );
        Ok(())
    });
    let ladders = [2, 3, 4, 5].map(|multipliers| run(("ladder", LADDER, multipliers)));
    [prototype, run(("double", DOUBLE, 2))]
        .into_iter()
        .chain(ladders)
        .chain([2, 3, 4].map(addition))
        .collect()
}
