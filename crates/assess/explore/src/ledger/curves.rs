//! The elliptic-curve processor's experiments.

use cryptosim_catalog::ecc::{Algorithm, Curve, Design, Outcome, host};
use cryptosim_catalog::host::to_bits;
use cryptosim_catalog::{Arch, Mode, papers};
use cryptosim_data::{ADD, DOUBLE, LADDER};
use cryptosim_ecc::program::Program;
use cryptosim_ecc::{Operands, Processor};
use cryptosim_kernel::{Machine, Model};
use cryptosim_reference::random::Random;
use cryptosim_schedule::{self as schedule, Effort, Formula, Operator};
use cryptosim_timing::Table;

use super::figures::{Experiment, Figures, STEP, choice};
use crate::Error;
use crate::seeded::seeded_multiplication;

const BITS: usize = 160;

fn parse(source: &'static str) -> Formula {
    Formula::parse(source).expect("tests read the built-in formulas")
}

/// Schedules a formula and steps the processor through it. Gives its cycles and the multipliers' usage.
fn stepped(source: &'static str, multipliers: usize) -> Result<(f64, f64), Error> {
    let (formula, config) = (parse(source), host::config(&Design::new(BITS, multipliers)?));
    let schedule = schedule::shortest(&formula, config.units(), Effort::Full);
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
        None => {
            Ok((machine.cycles().total() as f64, 100.0 * schedule.usage(multipliers).multipliers))
        }
    }
}

pub(super) fn laue(table: Option<&Table>) -> Vec<Experiment<'_>> {
    let executed = |name: &'static str, source: &'static str, multipliers| -> Experiment<'_> {
        Box::new(move |figures| {
            let (cycles, usage) = stepped(source, multipliers)?;
            let prefix = format!("{name}.m{multipliers}");
            figures.add(&prefix, STEP, [("cycles", Some(cycles)), ("usage", Some(usage))]);
            Ok(())
        })
    };
    let addition = |multipliers| -> Experiment<'_> {
        Box::new(move |figures| schedule_addition(figures, multipliers))
    };
    let mut all: Vec<Experiment<'_>> = vec![Box::new(move |figures| run_prototype(figures, table))];
    all.extend([Box::new(run_affine_tables) as Experiment<'_>, Box::new(compare_ladder)]);
    all.push(executed("double", DOUBLE, 2));
    all.extend([2, 3, 4, 5].map(|multipliers| executed("ladder", LADDER, multipliers)));
    all.extend([2, 3, 4].map(addition));
    all
}

/// The paper's Table 2 charges nothing for copies, so no processor runs these schedules.
fn schedule_addition(figures: &mut Figures, multipliers: usize) -> Result<(), Error> {
    let paid = host::config(&Design::new(BITS, multipliers)?).units();
    let schedule =
        schedule::shortest(&parse(ADD), schedule::Units { copy: 0, ..paid }, Effort::Full);
    let usage = 100.0 * schedule.usage(multipliers).multipliers;
    let depth = (schedule.cycles / paid.multiply) as f64;
    figures.add(
        &format!("add.m{multipliers}"),
        None,
        [("usage", Some(usage)), ("depth", Some(depth))],
    );
    Ok(())
}

fn multiply_point(design: &Design) -> Result<Outcome, Error> {
    let curve = Curve::named("secp160r1").expect("it is built in");
    Ok(design.run(&seeded_multiplication(&curve)?, Mode::Step)?)
}

/// At the prototype's clock.
fn ms(cycles: u64) -> Option<f64> {
    Some(cycles as f64 / papers::figure("ecc.clock").number() / 1e3)
}

fn run_affine_tables(figures: &mut Figures) -> Result<(), Error> {
    let design = choice(Arch::Ecc, &[("affine_tables", "yes")])?.build_ecc(BITS)?;
    let Outcome { cycles, precompute_cycles, .. } = multiply_point(&design)?;
    let times = [("multiplication", ms(cycles)), ("precomputation", ms(precompute_cycles))];
    figures.add("affine", STEP, times);
    Ok(())
}

/// Section 4.5: the ladder on three multipliers against the IEEE formulas on the prototype's two.
fn compare_ladder(figures: &mut Figures) -> Result<(), Error> {
    let products = |source| {
        parse(source).operations().iter().filter(|it| it.operator == Operator::Multiply).count()
            as f64
    };
    figures.add("ladder", None, [("multiplications", Some(products(LADDER)))]);
    figures.add("ieee", None, [("multiplications", Some(products(ADD) + products(DOUBLE)))]);

    let ((step, _), (addition, _)) = (stepped(LADDER, 3)?, stepped(ADD, 2)?);
    let design = Design::new(BITS, 3)?.with_algorithm(Algorithm::Ladder);
    let depth = (step / host::config(&design).units().multiply as f64).floor();
    let (ladder, comb) = (multiply_point(&design)?.cycles, multiply_point(&Design::new(BITS, 2)?)?);
    let share = |of: u64| Some(100.0 * ladder as f64 / of as f64);
    let measures = [
        ("m3.depth", Some(depth)),
        ("step", Some(100.0 * step / addition)),
        ("new_point", share(comb.cycles + comb.precompute_cycles)),
        ("known_point", share(comb.cycles)),
    ];
    figures.add("ladder", STEP, measures);
    Ok(())
}

fn run_prototype(figures: &mut Figures, table: Option<&Table>) -> Result<(), Error> {
    let (multiply, _) = stepped("input x; y = x * x", 1)?;
    let (add, _) = stepped("input x; y = x + x", 1)?;
    figures.add("ecc", STEP, [("multiply", Some(multiply)), ("add", Some(add))]);

    let design = Design::new(BITS, 2)?;
    let Outcome { cycles, precompute_cycles, phases, .. } = multiply_point(&design)?;
    let inversion = phases.iter().find(|(phase, _)| phase.name == "invert");
    let times = [
        ("multiplication", ms(cycles)),
        ("precomputation", ms(precompute_cycles)),
        ("total", ms(cycles + precompute_cycles)),
        ("inversion", inversion.map(|&(_, own)| 100.0 * own as f64 / cycles as f64)),
    ];
    figures.add("ecc", STEP, times);

    let timing = host::timing(&design, table);
    let (area, period) = (timing.area(), timing.clock().map(|(_, period)| period.value));
    figures.add(
        "ecc",
        None,
        [
            ("area", area.map(|area| area.value)),
            ("period", period),
            ("clock", period.map(|it| 1e3 / it)),
        ],
    );
    Ok(())
}
