//! The accelerator's and the engine's experiments.

use cryptosim_catalog::system::{COMPUTE, Cores, System, USUAL_KEYS, batch};
use cryptosim_catalog::{Design, Mode, Variant};
use cryptosim_timing::{Size, Table};
use cryptosim_workloads::certificates::{Costs, figure};

use super::{Experiment, Figures, STEP, WORD_SIZES};
use crate::{Error, seeded_job};

fn system(s: usize, cores: Cores, table: Option<&Table>) -> Result<System, Error> {
    Ok(System::new(Design::serial(1024, s, Variant::Saggese)?, cores, USUAL_KEYS, table)?)
}

pub(super) fn accelerator(table: Option<&Table>) -> Vec<Experiment<'_>> {
    let experiment = |s: usize| -> Experiment<'_> {
        Box::new(move |figures| {
            let (system, prefix) =
                (system(s, Cores::Accelerator, table)?, format!("accelerator.s{s}"));
            for (op, exponent_bits, scale) in [("encrypt", 3, 1e6), ("decrypt", 1024, 1e3)] {
                let outcome = system.run(&seeded_job(1024, exponent_bits)?, Mode::Step)?;
                let own = outcome
                    .phases
                    .iter()
                    .find(|phase| phase.0 == COMPUTE)
                    .map(|phase| phase.1 as f64);
                let ms = system.time_ns(outcome.cycles) / 1e6;
                figures.add(&format!("serial.s{s}"), STEP, [(&format!("h{exponent_bits}"), own)]);
                figures.add(
                    &prefix,
                    STEP,
                    [(op, Some(ms)), (&format!("five_{op}ing"), Some(5.0 * 1024e3 / ms / scale))],
                );
            }
            tabulate(figures, &system, table);
            Ok(())
        })
    };
    WORD_SIZES.map(experiment).into()
}

fn tabulate(figures: &mut Figures, system: &System, table: Option<&Table>) {
    let (shipped, s) =
        (Table::published(cryptosim_data::SAGGESE_TIMING), system.config.processor.word_bits);
    let (table, area) = (table.unwrap_or(&shipped), system.blocks.area().map(|it| it.value));
    let (t_f, q) = (system.clocks.fast.value, system.clocks.divider);
    let brams = system.config.brams().map(|(name, count)| (name, Some(count as f64)));
    let share = area.zip(table.capacity()).map(|(area, whole)| 100.0 * area / whole);
    let totals = [
        ("t_f", Some(t_f)),
        ("q", Some(q)),
        ("t_s", Some(q * t_f)),
        ("area", area),
        ("share", share),
        ("brams", brams.iter().map(|it| it.1).sum()),
    ];
    figures.add(&format!("accelerator.s{s}"), None, totals);
    figures.add(&format!("brams.s{s}"), None, brams);
    for block in table.periods(Size { bits: 1024, word_bits: s, units: 1 }).blocks {
        figures.add(&format!("t_ck.s{s}"), None, [(&block.name, block.t_ck_ns.map(|it| it.value))]);
        figures.add(&format!("area.s{s}"), None, [(&block.name, block.area.map(|it| it.value))]);
    }
}

pub(super) fn engine(table: Option<&Table>) -> Vec<Experiment<'_>> {
    let experiment = |s: usize| -> Experiment<'_> {
        Box::new(move |figures| {
            let (system, job, prefix) = (
                system(s, Cores::Within(None), table)?,
                seeded_job(1024, 1024)?,
                format!("engine.s{s}"),
            );
            let (cores, area) =
                (system.config.cores, |system: &System| system.blocks.area().map(|it| it.value));
            let one = area(&self::system(s, Cores::Exactly(1), table)?);
            let each = area(&self::system(s, Cores::Exactly(2), table)?)
                .zip(one)
                .map(|(two, one)| two - one);
            let room =
                system.budget.zip(one).zip(each).map(|((whole, one), each)| whole - one + each);
            figures.add(
                &prefix,
                None,
                [
                    ("cores", Some(cores as f64)),
                    ("each", each),
                    ("room", room),
                    ("clock", Some(system.clocks.fast.value)),
                ],
            );
            let ms = system.time_ns(system.run(&job, Mode::Step)?.cycles) / 1e6;
            figures.add(
                &prefix,
                STEP,
                [("time", Some(ms)), ("product", each.map(|each| each * ms / 1e3))],
            );
            let batch = batch::run(&system, &[job], (4 * cores as u64, 1), Mode::Fast, drop)?;
            figures.add(
                &prefix,
                Some(Mode::Fast),
                [("throughput", Some(batch.throughput(&system)))],
            );
            Ok(())
        })
    };
    let service: Experiment<'_> = Box::new(|figures| {
        let rows = figure::rows(Costs::shipped())?;
        figures.0.extend(
            rows.iter().map(|row| (row.published.id.clone(), row.throughput, Some(Mode::Fast))),
        );
        Ok(())
    });
    [service].into_iter().chain(WORD_SIZES.map(experiment)).collect()
}
