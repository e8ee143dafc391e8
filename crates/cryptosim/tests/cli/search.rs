//! `explore`'s limits on cells, and what it leaves out.

use serde_json::json;

use crate::shell::{Shell, assert_contains};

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
