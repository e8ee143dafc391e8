//! `explore`'s search against exhaustive sweeps, its limits on cells, and what it leaves out.

use std::collections::BTreeMap;

use cryptosim_catalog::{Arch, Flag};
use cryptosim_explore::sweep::{Objective, Row, Secrecy, Study, Sweep};
use cryptosim_kernel::{Parameter, Setting, Values};
use rayon::prelude::*;
use serde_json::json;

use crate::shell::{Shell, assert_contains, manual};

/// The flags of a question, as a study's keys.
type Keys = Vec<(String, String)>;

/// The least cost for each task and unit of area.
type Bests = BTreeMap<(String, Option<String>), f64>;

fn keys(flags: &str) -> Keys {
    let pairs = flags.split("--").filter_map(|flag| flag.trim().split_once(' '));
    let asked = pairs.filter(|(key, _)| !["plots", "format"].contains(key));
    asked.map(|(key, text)| (key.replace('-', "_"), text.to_owned())).collect()
}

/// `None` if it has no points that can be built and timed.
fn sweep(keys: &Keys) -> Option<(Objective, Sweep)> {
    let mut study = Study::default();
    keys.iter().for_each(|(key, text)| study.set(key, text).unwrap());
    study.settle(None).unwrap();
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
    let given = |name: &str| asked.iter().find(|it| it.0 == name).map(|it| it.1.as_str());
    let is_asked = |arch: &&Arch| match given("arch") {
        Some(names) => names.split(',').any(|name| name == arch.name()),
        None => **arch != Arch::Ecc,
    };
    let mut bests = Bests::new();
    for &arch in Arch::ALL.iter().filter(is_asked) {
        let open = arch.description().parameters.iter().filter(|it| given(it.name).is_none());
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
        if arch != Arch::Dsp || given("s").or(given("dsps")).is_some() {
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
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap();
    let names = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names = names.filter(|name| name.ends_with(".md")).chain(["../README.md".to_owned()]);
    let pages: String = names.map(|name| manual(&name)).collect();
    let commands = ["cryptosim explore ", "`explore "].map(|start| pages.split(start).skip(1));
    let flags = commands.into_iter().flatten().filter_map(|it| it.split(['`', '\n', '>']).next());
    // A table of the reader's own is not here.
    let mut questions = Vec::from_iter(flags.filter(|it| !it.contains("--timing")));
    questions.sort_unstable();
    questions.dedup();
    assert!(questions.len() >= 8);
    questions.into_par_iter().for_each(assert_unbeaten);
}

#[test]
fn an_answer_keeps_within_the_limits_on_cells() {
    let (shell, study) = (Shell::new(), "explore --device ecp5-85k --bits 2048");
    let best = |flags: &str| shell.json(&format!("{study} {flags}"))["best"][0].take();
    let within = best("--max-dsps 20 --max-brams 12");
    assert!(within["resources"]["dsps"].as_u64() <= Some(20), "{within}");
    assert!(within["resources"]["brams"].as_u64() <= Some(12), "{within}");
    assert_eq!(best("--max-dsps 0")["resources"]["dsps"], 0);
    shell.write("study.toml", "max_dsps = 20\nmax_brams = 12");
    assert_eq!(best("study.toml"), within);
    assert_contains(
        &shell.text(&format!("{study} study.toml")),
        "within 20 DSPs and 12 block memories",
    );
    shell.refuses("explore --max-dsps many", "--max-dsps");
    let uncounted = shell.text("explore --arch serial --bits 512 --max-dsps 4");
    assert_contains(&uncounted, "its table does not count DSPs");
}

#[test]
fn too_much_work_for_one_chip_is_shared_among_several() {
    let (shell, study) = (Shell::new(), "explore --device ecp5-25k --bits 2048");
    let most = shell.json(study)["best"][0]["ops_per_second"].as_f64().unwrap();
    let question = format!("{study} --min-throughput {}", (2.5 * most).round());
    assert_eq!(shell.json(&question)["nearest"][0]["chips"], 3);
    assert_contains(&shell.text(&question), "You need 3 such chips.");
    // More chips make no operation quicker.
    assert_eq!(
        shell.json(&format!("{question} --max-latency 1us"))["nearest"][0]["chips"],
        json!(null)
    );
}

#[test]
fn a_time_that_depends_on_the_secret_is_offered_only_by_name() {
    let shell = Shell::new();
    for (study, name, left_out) in [
        ("--device ecp5-85k --bits 3072", "--window 1", "--arch dsp --window 1"),
        ("--arch systolic --bits 512 --radix 16 --arrays 1", "--window 4", "systolic --window 4"),
    ] {
        let [plain, named] = ["", name].map(|flag| format!("explore {study} {flag}"));
        let report = shell.json(&plain);
        for row in report["rows"].as_array().unwrap().iter().filter(|row| row["average"] == true) {
            assert!(row["feasible"] == false && row["pareto"] == false, "{row}");
        }
        assert_eq!(report["best"][0]["average"], false);
        assert_contains(&shell.text(&plain), left_out);
        assert_eq!(shell.json(&named)["best"][0]["average"], true);
        assert_contains(&shell.text(&named), "depends on the secret, and can give it away");
    }
    assert!(!shell.text("explore --device ecp5-25k --bits 3072 --op verify").contains("secret"));
}

#[test]
fn copies_of_a_placed_core_are_not_called_synthesised() {
    let design = "--arch dsp --s 17 --dsps 4 --depth 3 --window 4 --bits 2048 --cores 1,2";
    let rows = Shell::new().json(&format!("explore {design}"))["rows"].take();
    for row in rows.as_array().unwrap() {
        let basis = if row["cores"] == 1 && row["crt"] == false { "synthesised" } else { "copied" };
        assert_eq!([&row["clock_basis"], &row["area_basis"]], [basis; 2], "{row}");
    }
}

/// Placed, the first answer takes 3.16 ms.
#[test]
fn an_answer_within_the_fits_error_of_its_limit_is_said_to_be() {
    let warns = |limit: &str| {
        let question = "explore --arch dsp --device ecp5-25k --bits 3072 --op verify";
        Shell::new().text(&format!("{question} {limit}")).contains("may miss the limit")
    };
    assert!(warns("--max-latency 3ms"));
    assert!(warns("--min-throughput 333"));
    assert!(!warns("--max-latency 4ms --s 17 --dsps 6 --depth 3"), "a third to spare");
    assert!(!warns("--max-latency 7.9ms --s 17 --dsps 2 --depth 3"), "a placed design");
}
