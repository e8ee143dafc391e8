//! `explore`.

use cryptosim::explore::{Point, Study};
use cryptosim::timing::Table;
use serde_json::Value;

use crate::shell::{Shell, assert_contains};

fn figure(row: &Value, name: &str) -> f64 {
    row[name].as_f64().unwrap()
}

#[test]
fn the_answer_is_the_best_feasible_row_and_run_bears_it_out() {
    let shell = Shell::new();
    let report =
        shell.json("explore --arch engine --bits 1024 --s 32,64,128 --crt no --max-area 19200");
    let best = &report["best"][0];
    assert_eq!([&best["s"], &best["cores"]], [64, 15]);
    let simulated = shell.json("run --arch engine --requests 15");
    assert!(
        (figure(best, "ops_per_second") / figure(&simulated, "ops_per_second") - 1.0).abs() < 1e-3
    );
    assert_eq!(best["area"], simulated["area"]["value"]);

    let report = shell.json("explore --arch serial --bits 1024 --max-latency 0.05s");
    let quick =
        report["rows"].as_array().unwrap().iter().filter(|row| figure(row, "latency_ms") <= 50.0);
    assert_eq!(
        quick.map(|row| figure(row, "area")).reduce(f64::min),
        report["best"][0]["area"].as_f64()
    );
}

#[test]
fn the_counts_that_the_limits_call_for_are_found_without_a_list() {
    let shell = Shell::new();
    let papers = shell.text("template --arch engine");
    shell.write("endless.toml", papers.replace("capacity = 19200", ""));
    for (question, counts) in [
        ("--arch serial,engine --bits 2048 --min-throughput 20", "1..64"),
        (
            "--arch engine --bits 1024 --s 64 --op verify --max-area 1000000 --timing endless.toml",
            "1..900",
        ),
        ("--arch dsp --bits 2048 --device ecp5-45k", "1..20"),
    ] {
        let [found, listed] = [String::new(), format!("--cores {counts}")]
            .map(|list| shell.json(&format!("explore {question} {list}")));
        assert_eq!(found["best"], listed["best"], "{question}");
    }
    shell.write("mine.csv", "name,t_ck_ns,area (LUTs)\ncore,2,500");
    let output = shell.text("explore --timing mine.csv --max-area 1000");
    assert_contains(&output, "within 1,000 LUTs");
    assert_contains(&output, "no rows for accelerator, engine");
}

#[test]
fn the_front_holds_exactly_the_unbeaten_rows_of_each_unit() {
    let rows = Shell::new().json("explore --bits 512,1024 --cores 1..3")["rows"].take();
    let rows = rows.as_array().unwrap();
    let costs = |row: &Value| {
        [figure(row, "area"), figure(row, "latency_ms"), -figure(row, "ops_per_second")]
    };
    let is_on_offer = |row: &Value| row["fits_device"] == true && row["average"] == false;
    for row in rows {
        let mut rivals = rows
            .iter()
            .filter(|it| it["task"] == row["task"] && it["area_unit"] == row["area_unit"])
            .filter(|it| is_on_offer(it))
            .map(costs);
        let is_beaten =
            rivals.any(|it| it != costs(row) && it.iter().zip(costs(row)).all(|(a, b)| *a <= b));
        assert_eq!(row["pareto"], !is_beaten && is_on_offer(row), "{row}");
    }
}

#[test]
fn other_units_count_only_through_a_stated_conversion() {
    let shell = Shell::new();
    let line = "explore --bits 2048 --max-area 20000";
    assert_eq!(shell.json(line)["best"][0]["area_unit"], "slices");
    assert_contains(&shell.text(line), "Areas in LEs and LUTs cannot be held to a limit in slices");
    assert_eq!(shell.json(&format!("{line} --convert le=0.5"))["best"][0]["area_unit"], "LEs");
    assert_contains(
        &shell.text(&format!("{line} --convert le=0.5")),
        "1 of LEs counts as 0.5 slices",
    );
}

#[test]
fn a_study_equals_its_flags_and_draws_every_plot() {
    let shell = Shell::new();
    shell.write("study.toml", "arch = ['serial', 'Engine']\r\nbits = [256, 512]\r\ncores = '1..4'\r\nmax-area = 9_000\r\n");
    assert_eq!(
        shell.json("explore study.toml --plots out"),
        shell.json("explore --arch serial,engine --bits 256,512 --cores 1..4 --max-area 9000")
    );
    assert_eq!(shell.list("out").len(), 2 * 5);
    assert_eq!(
        shell.json("explore --arch ecc --curve secp160r1 --multipliers 2")["rows"][0]["cycles"],
        662_825
    );
    shell.write("study.toml", "bits = 512\nmax_aera = 5");
    for (flags, message) in [
        ("study.toml", "line 2: max_aera: it is unknown"),
        ("--max-area 5acres", "no unit of area"),
        ("--max-latency 5h", "none of ms"),
        ("--bits 1..99999", "at most 4096"),
        ("--bits 1..4000 --s 4..1000", "more than 100000 points"),
        ("--s 2", "from 4 to 1024"),
        ("--curve P-384", "--curve is for --arch ecc"),
        ("--max-area 5LUTs --area-unit slices", "give one of them"),
        ("--convert LUTs=1,LUTs=2", "once"),
        ("--radix 8", "--radix 4"),
    ] {
        shell.refuses(&format!("explore {flags}"), message);
    }
}

fn assert_same_points<'a>(points: impl ExactSizeIterator<Item = &'a Point>, rows: &Value) {
    let rows = rows.as_array().unwrap();
    assert!(!rows.is_empty() && rows.len() == points.len());
    for (point, row) in points.zip(rows) {
        let fields = serde_json::json!({
            "task": point.task, "arch": point.arch, "bits": point.bits, "crt": point.crt,
            "cores": point.cores, "cycles": point.cycles, "area_unit": point.area_unit,
            "s": point.number("s"), "radix": point.number("radix"), "variant": point.word("variant"),
            "feasible": point.is_feasible, "pareto": point.is_on_front,
        });
        for (name, value) in fields.as_object().unwrap() {
            assert_eq!(&row[name], value, "{name} of {}", point.label);
        }
        for (name, value) in [
            ("period_ns", point.clock.value),
            ("area", point.area.as_ref().unwrap().value),
            ("latency_ms", point.latency_ms),
            ("ops_per_second", point.ops_per_second),
        ] {
            assert!((figure(row, name) / value - 1.0).abs() < 1e-12, "{name} of {}", point.label);
        }
    }
}

#[test]
fn the_library_gives_the_points_and_answers_of_the_command() {
    let shell = Shell::new();
    let text = "arch = ['serial', 'systolic']\nbits = 1024\n";
    shell.write("study.toml", text);
    let study = Study::parse(text).unwrap().with("max_area", "5000").unwrap();
    let (sweep, report) = (study.run().unwrap(), shell.json("explore study.toml --max-area 5000"));
    assert_same_points(sweep.points(), &report["rows"]);
    assert_same_points(sweep.best(), &report["best"]);

    let table = shell.text("template --arch carry-save");
    shell.write("chip.toml", &table);
    let study = Study::new().with("arch", "carry-save").unwrap();
    let sweep = study.run_with(&Table::parse(&table, "chip.toml").unwrap()).unwrap();
    let report = shell.json("explore --arch carry-save --timing chip.toml");
    assert_same_points(sweep.points(), &report["rows"]);
    assert!(sweep.points().all(|point| point.clock.source.contains("chip.toml")));
}

#[test]
fn the_library_names_a_refused_key_as_a_study_spells_it() {
    let refusal = Study::new().with("max_latency", "soon").unwrap_err();
    assert_eq!(refusal.key(), Some("max_latency"));
    let study = Study::new().with("arch", "serial").unwrap().with("radix", "4").unwrap();
    let refusal = study.run().unwrap_err();
    assert_eq!(refusal.key(), Some("arch"));
    assert_contains(&refusal.to_string(), "`radix` is for `arch` systolic");
    assert_contains(
        &Study::parse("bits = 1024\nsize = 3").unwrap_err().to_string(),
        "line 2: size",
    );
}
