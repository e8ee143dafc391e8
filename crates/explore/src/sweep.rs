//! Every point of a study, its Pareto fronts and its answers.

use std::collections::BTreeMap;

use cryptosim_catalog::ecc::Memory;
use cryptosim_catalog::spec::Spec;
use cryptosim_timing::Table;
use rayon::prelude::*;

use crate::{Choice, Error, Objective, Row, Study};

const MOST_POINTS: usize = 100_000;
const MOST_CORES: usize = 1024;

/// Unless the study counts them.
const USUAL_ENGINES: [usize; 5] = [1, 2, 4, 8, 16];

/// What a study came to.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// Every point.
    pub rows: Vec<Row>,
    /// The best feasible row of each task and unit of area.
    pub answers: Vec<usize>,
    /// The points that the table gives no clock for.
    pub untimed: usize,
}

fn specs<'a>(study: &'a Study, arch: &str) -> Box<dyn Iterator<Item = Spec> + 'a> {
    let Study { variant, s, radix, window, arrays, multipliers, algorithm, .. } = study;
    match arch {
        "carry-save" => Box::new([Spec::CarrySave].into_iter()),
        "systolic" => Box::new(radix.iter().flat_map(move |&radix| {
            window.iter().flat_map(move |&window| {
                arrays.iter().map(move |&arrays| Spec::Systolic { radix, window, arrays })
            })
        })),
        "ecc" => Box::new(multipliers.iter().flat_map(|&multipliers| {
            algorithm.iter().map(move |&algorithm| Spec::Ecc {
                multipliers,
                algorithm,
                memory: Memory::Distributed,
            })
        })),
        _ => Box::new(
            variant.iter().flat_map(|&variant| s.iter().map(move |&s| Spec::Serial { variant, s })),
        ),
    }
}

fn choices(study: &Study) -> Result<Vec<Choice>, Error> {
    let crt = if study.verifies { &[false][..] } else { &study.crt };
    let mut choices = Vec::new();
    for &arch in &study.arch {
        let tasks: Vec<_> = match arch {
            "ecc" => {
                study.curve.iter().map(|curve| (curve.bits(), Some(curve.clone()), false)).collect()
            }
            _ => study
                .bits
                .iter()
                .flat_map(|&bits| crt.iter().map(move |&crt| (bits, None, crt)))
                .collect(),
        };
        let counts =
            study.cores.as_deref().unwrap_or(if arch == "engine" { &USUAL_ENGINES } else { &[1] });
        if counts.iter().any(|count| !(1..=MOST_CORES).contains(count)) {
            return Err(Error::Invalid(format!("choose --cores from 1 to {MOST_CORES}")));
        }
        for ((bits, curve, crt), spec) in
            tasks.iter().flat_map(|task| specs(study, arch).map(move |spec| (task, spec)))
        {
            choices.extend(counts.iter().map(|&cores| Choice {
                arch,
                spec,
                bits: *bits,
                curve: curve.clone(),
                crt: *crt,
                cores,
            }));
            if choices.len() > MOST_POINTS {
                return Err(Error::Invalid(format!(
                    "the study has more than {MOST_POINTS} points; shorten its lists"
                )));
            }
        }
    }
    Ok(choices)
}

/// With a limit on area and no list of counts, the most of `one` that fit, if that is a new point.
fn fitted(one: &Row, study: &Study, table: Option<&Table>) -> Result<Option<Choice>, Error> {
    let area = |row: &Row| row.ranked.as_ref().filter(|it| it.0 == study.area_unit).map(|it| it.1);
    let (None, 1, Some(limit), Some(first)) =
        (&study.cores, one.choice.cores, study.max_area, area(one))
    else {
        return Ok(None);
    };
    let second =
        Choice { cores: 2, ..one.choice.clone() }.evaluate(study, table)?.as_ref().and_then(area);
    let cores = second.map_or(1, |second| {
        (((limit - first) / (second - first)) as usize).saturating_add(1).min(MOST_CORES)
    });
    let is_new = cores > 1 && !(one.choice.arch == "engine" && USUAL_ENGINES.contains(&cores));
    Ok(is_new.then(|| Choice { cores, ..one.choice.clone() }))
}

/// Works out every point of `study`, with the papers' tables unless there is a `table`.
pub fn sweep(study: &Study, table: Option<&Table>) -> Result<Sweep, Error> {
    let evaluate = |choices: Vec<Choice>| -> Result<Vec<Option<Row>>, Error> {
        // In order, so that the first error is always the same one.
        choices
            .into_par_iter()
            .map(|it| it.evaluate(study, table))
            .collect::<Vec<_>>()
            .into_iter()
            .collect()
    };
    let listed = evaluate(choices(study)?)?;
    let untimed = listed.iter().filter(|row| row.is_none()).count();
    let mut rows: Vec<Row> = listed.into_iter().flatten().collect();
    if rows.is_empty() {
        return Err(Error::Invalid(
            "the timing table gives no t_ck_ns for any of these designs".into(),
        ));
    }
    let more = rows
        .iter()
        .filter_map(|row| fitted(row, study, table).transpose())
        .collect::<Result<_, _>>()?;
    rows.extend(evaluate(more)?.into_iter().flatten());

    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for (index, row) in rows.iter_mut().enumerate() {
        row.is_feasible = is_feasible(row, study);
        groups
            .entry((row.choice.bits, row.task.clone(), row.ranked.as_ref().map(|it| it.0.clone())))
            .or_default()
            .push(index);
    }
    let mut answers = Vec::new();
    for ((.., unit), members) in groups {
        let costs = |index: usize| costs(&rows[index]);
        let first = match study.objective() {
            Objective::Area => 0,
            Objective::Latency => 1,
            Objective::Throughput => 2,
        };
        let order = |&a: &usize, &b: &usize| {
            (costs(a)[first], costs(a))
                .partial_cmp(&(costs(b)[first], costs(b)))
                .unwrap_or(std::cmp::Ordering::Equal)
        };
        let feasible = members
            .iter()
            .copied()
            .filter(|&it| rows[it].is_feasible && (unit.is_some() || first != 0));
        answers.extend(feasible.min_by(order));
        let all: Vec<[f64; 3]> = members.iter().map(|&it| costs(it)).collect();
        let is_beaten = |own: &[f64; 3]| {
            all.iter().any(|other| other != own && other.iter().zip(own).all(|(a, b)| a <= b))
        };
        let on_front: Vec<bool> =
            all.par_iter().map(|own| unit.is_some() && !is_beaten(own)).collect();
        members.iter().zip(on_front).for_each(|(&index, is_on)| rows[index].is_on_front = is_on);
    }
    Ok(Sweep { rows, answers, untimed })
}

/// Area, latency and throughput, so that less is better.
fn costs(row: &Row) -> [f64; 3] {
    [row.ranked.as_ref().map_or(0.0, |it| it.1), row.latency_ms, -row.throughput]
}

fn is_feasible(row: &Row, study: &Study) -> bool {
    let fits = |limit| {
        row.ranked.as_ref().is_some_and(|(unit, area)| unit == study.area_unit && *area <= limit)
    };
    study.max_area.is_none_or(fits)
        && study.max_latency_ms.is_none_or(|limit| row.latency_ms <= limit)
        && study.min_throughput.is_none_or(|limit| row.throughput >= limit)
}

#[cfg(test)]
mod tests {
    use cryptosim_catalog::Mode;
    use cryptosim_catalog::system::{Cores, System, batch};

    use super::*;
    use crate::seeded_job;

    fn rows(text: &str) -> Vec<Row> {
        sweep(&Study::parse(text).unwrap(), None).unwrap().rows
    }

    #[test]
    fn the_closed_forms_give_the_stepped_cycles() {
        for Row { choice, cycles, .. } in rows(
            "bits = [47, 128]\ns = [8, 32, 64]\ncrt = false\ncores = 1\nvariant = 'saggese,cilardo'",
        ) {
            let (design, job) = (
                choice.spec.build(choice.bits).unwrap(),
                seeded_job(choice.bits, choice.bits).unwrap(),
            );
            if ["accelerator", "engine"].contains(&choice.arch) {
                // Each of three slow transfers may wait for an edge of the slow clock.
                let stepped = System::new(design, Cores::Accelerator, 4, None)
                    .unwrap()
                    .run(&job, Mode::Step)
                    .unwrap();
                assert!(stepped.cycles.abs_diff(cycles) <= 24, "{choice:?}");
            } else {
                assert_eq!(design.run(&job, Mode::Step).unwrap().cycles, cycles);
            }
        }
    }

    #[test]
    fn the_engines_closed_form_follows_it_into_saturation() {
        for Row { choice, throughput, .. } in
            rows("arch = 'engine'\nbits = 256\ns = 64\nop = 'verify'\ncores = [1, 16, 128]")
        {
            let system =
                System::new(choice.spec.build(256).unwrap(), Cores::Exactly(choice.cores), 4, None)
                    .unwrap();
            let batch = batch::run(
                &system,
                &[seeded_job(256, 17).unwrap()],
                (30 * choice.cores as u64, 1),
                Mode::Step,
                drop,
            );
            let ratio = batch.unwrap().throughput(&system) / throughput;
            assert!((ratio - 1.0).abs() < 0.05, "{} cores: {ratio}", choice.cores);
        }
    }
}
