//! The accelerator's and the engine's experiments.

use cryptosim_catalog::system::{COMPUTE, Cores, System, USUAL_KEYS, batch};
use cryptosim_catalog::{Design, Mode, Variant};
use cryptosim_timing::{Size, Table};
use cryptosim_workloads::certificates::{Costs, figure};

use super::figures::{Experiment, FAST, Figures, STEP, WORD_SIZES};
use super::rsa::single_unit;
use crate::Error;
use crate::seeded::seeded_job;

const BITS: usize = 1024;

pub(super) fn accelerator(table: Option<&Table>) -> Vec<Experiment<'_>> {
    let at = |s| -> Experiment<'_> { Box::new(move |figures| run_accelerator(figures, s, table)) };
    WORD_SIZES.map(at).into_iter().chain([Box::new(single_unit) as _]).collect()
}

pub(super) fn engine(table: Option<&Table>) -> Vec<Experiment<'_>> {
    let at = |s| -> Experiment<'_> { Box::new(move |figures| run_engine(figures, s, table)) };
    let service: Experiment<'_> = Box::new(move |figures| run_service(figures, table));
    [service].into_iter().chain(WORD_SIZES.map(at)).collect()
}

fn build(s: usize, cores: Cores, table: Option<&Table>) -> Result<System, Error> {
    Ok(System::new(Design::serial(BITS, s, Variant::Saggese)?, cores, USUAL_KEYS, table)?)
}

fn area(system: &System) -> Option<f64> {
    system.blocks.area().map(|area| area.value)
}

fn run_accelerator(figures: &mut Figures, s: usize, table: Option<&Table>) -> Result<(), Error> {
    let (system, prefix) = (build(s, Cores::Accelerator, table)?, format!("accelerator.s{s}"));
    // The paper gives five accelerators' rates in Mbit/s and in kbit/s.
    for (op, exponent_bits, unit) in [("encrypt", 3, 1e6), ("decrypt", BITS, 1e3)] {
        let outcome = system.run(&seeded_job(BITS, exponent_bits)?, Mode::Step)?;
        let computing = outcome.phases.iter().find(|(phase, _)| *phase == COMPUTE);
        let computing = computing.map(|&(_, cycles)| cycles as f64);
        figures.add(&format!("serial.s{s}"), STEP, [(&*format!("h{exponent_bits}"), computing)]);
        let ms = system.time_ns(outcome.cycles) / 1e6;
        let rate = 5.0 * BITS as f64 * 1e3 / ms / unit;
        figures.add(&prefix, STEP, [(op, Some(ms)), (&format!("five_{op}ing"), Some(rate))]);
    }

    let (t_f, q) = (system.clocks.fast.value, system.clocks.divider);
    figures.add(&prefix, None, [("t_f", Some(t_f)), ("q", Some(q)), ("t_s", Some(q * t_f))]);
    let brams = system.config.brams().map(|(block, count)| (block, Some(count as f64)));
    let all_brams = brams.iter().map(|&(_, count)| count).sum();
    let share = area(&system).zip(system.capacity).map(|(area, whole)| 100.0 * area / whole);
    figures.add(&prefix, None, [("area", area(&system)), ("share", share), ("brams", all_brams)]);
    figures.add(&format!("brams.s{s}"), None, brams);

    let shipped = Table::published(cryptosim_data::SAGGESE_TIMING);
    let size = Size { bits: BITS, word_bits: s, units: 1, ..Size::default() };
    for block in table.unwrap_or(&shipped).periods(size).blocks {
        for (kind, figure) in [("t_ck", block.t_ck_ns), ("area", block.area)] {
            figures.add(&format!("{kind}.s{s}"), None, [(&*block.name, figure.map(|it| it.value))]);
        }
    }
    Ok(())
}

fn run_engine(figures: &mut Figures, s: usize, table: Option<&Table>) -> Result<(), Error> {
    let (system, prefix) = (build(s, Cores::Within(None), table)?, format!("engine.s{s}"));
    let (cores, clock) = (system.config.cores, system.clocks.fast.value);
    figures.add(&prefix, None, [("cores", Some(cores as f64)), ("clock", Some(clock))]);

    let one = area(&build(s, Cores::Exactly(1), table)?);
    let two = area(&build(s, Cores::Exactly(2), table)?);
    let each = two.zip(one).map(|(two, one)| two - one);
    let shared = one.zip(each).map(|(one, each)| one - each);
    let room = system.budget.zip(shared).map(|(whole, shared)| whole - shared);
    figures.add(&prefix, None, [("each", each), ("room", room)]);

    let job = seeded_job(BITS, BITS)?;
    let ms = system.time_ns(system.run(&job, Mode::Step)?.cycles) / 1e6;
    figures.add(&prefix, STEP, [("time", Some(ms)), ("product", each.map(|each| each * ms / 1e3))]);
    let batch = batch::run(&system, &[job], batch::Load::of(4 * cores as u64), Mode::Fast, drop)?;
    figures.add(&prefix, FAST, [("throughput", Some(batch.throughput(&system)))]);
    Ok(())
}

fn run_service(figures: &mut Figures, table: Option<&Table>) -> Result<(), Error> {
    for row in figure::rows(Costs::shipped(), table)? {
        figures.0.insert(row.published.id.clone(), (row.throughput, FAST));
    }
    Ok(())
}
