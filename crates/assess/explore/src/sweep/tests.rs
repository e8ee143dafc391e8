//! The search against exhaustive sweeps.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use cryptosim_catalog::{Arch, Flag};
use cryptosim_kernel::{Parameter, Setting, Values};
use rayon::prelude::*;

use super::{Objective, Row, Secrecy, Study, Sweep};

/// The flags of a question, as a study's keys.
type Keys = Vec<(String, String)>;

/// The least cost for each task and unit of area.
type Bests = BTreeMap<(String, Option<String>), f64>;

fn keys(flags: &str) -> Keys {
    let pairs = flags.split("--").filter_map(|flag| flag.trim().split_once(' '));
    let asked = pairs.filter(|(key, _)| !["plots", "format"].contains(key));
    asked.map(|(key, text)| (key.replace('-', "_"), text.to_owned())).collect()
}

fn study(keys: &Keys) -> Study {
    let mut study = Study::default();
    keys.iter().for_each(|(key, text)| study.set(key, text).unwrap());
    study.settle(None).unwrap();
    study
}

/// `None` if it has no points that can be built and timed.
fn sweep(keys: &Keys) -> Option<(Objective, Sweep)> {
    let study = study(keys);
    Some((study.objective(), Sweep::run(&study, None).ok()?))
}

fn note<'a>(bests: &mut Bests, objective: Objective, rows: impl Iterator<Item = &'a Row>) {
    for row in rows.filter(|row| row.is_feasible() && row.work.secrecy == Secrecy::Kept) {
        let Some(area) = &row.ranked else { continue };
        let cost = match objective {
            Objective::Throughput => -row.throughput,
            Objective::Area => area.value,
            Objective::Latency => row.latency_ms,
        };
        let best = bests.entry((row.task.clone(), Some(area.unit.clone()))).or_insert(cost);
        *best = best.min(cost);
    }
}

fn every_value(parameter: &'static Parameter) -> String {
    let values = match parameter.values {
        Values::Range { least, most, .. } => return format!("{least}..{most}"),
        Values::Few(all) => all.to_vec(),
        Values::Words(words) => (0..words.len()).collect(),
    };
    Vec::from_iter(values.into_iter().map(|value| Setting { parameter, value }.to_string()))
        .join(",")
}

/// Lists every value of every parameter that `asked` leaves open, so that nothing is searched.
fn exhaustive(asked: &Keys) -> Bests {
    let held = Vec::from_iter(study(asked).held());
    let given = |name: &str| asked.iter().any(|it| it.0 == name) || held.contains(&name);
    let mut bests = Bests::new();
    for arch in study(asked).arch {
        let open = arch.description().parameters.iter().filter(|it| !given(it.name));
        let mut keys = asked.clone();
        keys.retain(|(key, _)| Flag::named(key).is_none_or(|flag| flag.owners.contains(&arch)));
        keys.extend(open.map(|it| (it.name.to_owned(), every_value(it))));
        keys.push(("arch".to_owned(), arch.name().to_owned()));
        let mut add = |more: &[(&str, usize)]| {
            let more = more.iter().map(|(key, value)| (key.to_string(), value.to_string()));
            let (objective, sweep) = sweep(&keys.iter().cloned().chain(more).collect())?;
            note(&mut bests, objective, sweep.rows.iter());
            sweep.rows.iter().any(Row::fits_chip).then_some(())
        };
        if arch != Arch::Dsp || given("s") || given("dsps") {
            add(&[]);
            continue;
        }
        // A study cannot hold all rings. Each word size goes on until none of its rings fits the chip.
        for s in 8..=64 {
            (1..=1024).try_for_each(|dsps| add(&[("s", s), ("dsps", dsps)]));
        }
    }
    bests
}

fn assert_unbeaten(flags: &str) {
    let (asked, mut found) = (keys(flags), Bests::new());
    let (objective, default) = sweep(&asked).unwrap();
    note(&mut found, objective, default.answers());
    assert_eq!(found, exhaustive(&asked), "{flags}");
}

#[test]
fn no_design_of_an_exhaustive_sweep_beats_the_default_answer() {
    [
        "--arch dsp --device ecp5-25k --bits 3072 --op verify --max-latency 3ms",
        "--arch dsp --device ecp5-25k --bits 1024 --crt yes --max-brams 8",
        "--arch serial,carry-save,systolic --bits 512 --crt no --max-area 3000",
    ]
    .into_par_iter()
    .for_each(assert_unbeaten);
}

#[test]
#[ignore = "works out millions of points"]
fn nor_does_any_for_a_question_of_the_manual() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
    let paths = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|it| it.extension().unwrap() == "md").chain([root.join("README.md")]);
    let pages: String = paths.map(|path| fs::read_to_string(path).unwrap()).collect();
    let commands = ["cryptosim explore ", "`explore "].map(|start| pages.split(start).skip(1));
    let flags = commands.into_iter().flatten().filter_map(|it| it.split(['`', '\n', '>']).next());
    // A table of the reader's own is not here.
    let mut questions = Vec::from_iter(flags.filter(|it| !it.contains("--timing")));
    questions.sort_unstable();
    questions.dedup();
    assert!(questions.len() >= 8);
    questions.into_par_iter().for_each(assert_unbeaten);
}
