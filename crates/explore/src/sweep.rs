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
    /// The parts that a user's table has no rows for, and that so cost nothing.
    pub unpriced: Vec<&'static str>,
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

/// Without a list of counts, the counts of `one` that the limits call for: the fastest within the
/// area, and the fewest that reach the rate. Throughput rises with the count until it saturates.
fn fitted(one: &Row, study: &Study, table: Option<&Table>) -> Vec<Choice> {
    if study.cores.is_some()
        || one.choice.cores > 1
        || study.max_area.or(study.min_throughput).is_none()
    {
        return Vec::new();
    }
    let with = |cores| Choice { cores, ..one.choice.clone() };
    let row = |cores| with(cores).evaluate(study, table).ok().flatten();
    let rate = |cores| row(cores).map_or(0.0, |row| row.throughput);
    let counts: Vec<usize> = (1..=MOST_CORES).collect();
    let peak = 1 + counts[1..].partition_point(|&cores| rate(cores) > rate(cores - 1));
    let fastest = study.max_area.map(|_| {
        counts[..peak].partition_point(|&cores| row(cores).is_some_and(|it| fits(&it, study)))
    });
    let fewest = study
        .min_throughput
        .map(|least| 1 + counts[..peak].partition_point(|&cores| rate(cores) < least));
    let is_new = |cores: &usize| {
        (2..=peak).contains(cores)
            && !(one.choice.arch == "engine" && USUAL_ENGINES.contains(cores))
    };
    fastest
        .into_iter()
        .chain(fewest.filter(|&it| Some(it) != fastest))
        .filter(is_new)
        .map(with)
        .collect()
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
    let more = rows.par_iter().flat_map_iter(|row| fitted(row, study, table)).collect();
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
    let unpriced = table.map(|table| unpriced(&rows, table)).unwrap_or_default();
    Ok(Sweep { rows, answers, untimed, unpriced })
}

/// Area, latency and throughput, so that less is better.
fn costs(row: &Row) -> [f64; 3] {
    [row.ranked.as_ref().map_or(0.0, |it| it.1), row.latency_ms, -row.throughput]
}

fn fits(row: &Row, study: &Study) -> bool {
    let is_within = |limit| {
        row.ranked.as_ref().is_some_and(|(unit, area)| unit == study.area_unit && *area <= limit)
    };
    study.max_area.is_none_or(is_within)
}

/// What the `rows` have that a user's `table` has no blocks for.
fn unpriced(rows: &[Row], table: &Table) -> Vec<&'static str> {
    let has = |test: fn(&Choice) -> bool| rows.iter().any(|row| test(&row.choice));
    let parts = [
        ("accelerator", has(|it| it.arch == "accelerator")),
        ("engine", has(|it| it.arch == "engine") && !table.has("accelerator")),
        ("systolic-radix", has(|it| matches!(it.spec, Spec::Systolic { radix: 4.., .. }))),
        ("systolic-window", has(|it| matches!(it.spec, Spec::Systolic { window: 2.., .. }))),
    ];
    parts
        .into_iter()
        .filter(|&(part, is_used)| is_used && !table.has(part))
        .map(|(part, _)| part)
        .collect()
}

fn is_feasible(row: &Row, study: &Study) -> bool {
    fits(row, study)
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
