//! Chips and their capacities: `--device`, `rtl`, and what `explore` may recommend.

use serde_json::Value;

use crate::shell::{Shell, assert_contains, manual};

fn rows(report: &Value) -> &[Value] {
    report["rows"].as_array().unwrap()
}

#[test]
fn the_answer_fills_its_chip_and_run_gives_one_core_of_it() {
    let shell = Shell::new();
    let best = shell.json("explore --device ecp5-85k --bits 2048")["best"][0].take();
    let cores = best["cores"].as_u64().unwrap();
    let [s, dsps, depth, window] = ["s", "dsps", "depth", "window"].map(|it| &best[it]);
    let design = format!("--arch dsp --s {s} --dsps {dsps} --depth {depth} --window {window}");
    let run = shell.json(&format!("run {design} --bits 2048 --op sign --crt --mode fast"));
    assert_eq!((&best["crt"], &run["clock"]["period_ns"]), (&true.into(), &best["period_ns"]));
    let mut has_room = true;
    for (kind, capacity) in [("luts", 83_640), ("ffs", 83_640), ("dsps", 156), ("brams", 208)] {
        let one = run["resources"][kind].as_u64().unwrap();
        assert!(best["resources"][kind] == one * cores && one * cores <= capacity, "{kind}");
        has_room &= one * (cores + 1) <= capacity;
    }
    assert!(!has_room);
}

#[test]
fn the_papers_chips_are_limits_too() {
    let shell = Shell::new();
    for (design, needs) in [
        ("carry-save --bits 2048", "49,535 LUTs, where the chip has 38,400"),
        ("systolic --bits 8192", "LEs, where the chip has 38,400"),
        ("serial --bits 16384 --s 1024 --units 2", "slices, where the chip has 19,200"),
    ] {
        let axes =
            if design.starts_with("systolic") { "--radix 2 --window 1 --arrays 1" } else { "" };
        let report = shell.json(&format!("explore --arch {design} --crt no {axes}"));
        assert_eq!(
            (&report["best"], &rows(&report)[0]["feasible"]),
            (&Value::Array(vec![]), &false.into())
        );
        assert_contains(report["nearest"][0]["stopped_by"].as_str().unwrap(), needs);
        let job = "--mode fast --modulus 3233 --exponent 17 --exponent-bits 5";
        assert_contains(&shell.expect(0, &format!("run --arch {design} {job}")).1, needs);
    }
    let keys = shell.expect(0, "run --arch accelerator --keys 200 --op encrypt").1;
    assert_contains(&keys, "block memories, where the chip has 160");
    assert_eq!(shell.expect(0, "run --arch carry-save --op encrypt").1, "");
}

#[test]
fn with_no_answer_the_nearest_design_and_its_obstacle_are_named() {
    let (shell, question) =
        (Shell::new(), "explore --device ecp5-25k --bits 4096 --max-latency 1ms");
    let (report, text) = (shell.json(question), shell.text(question));
    let quickest = rows(&report).iter().filter(|row| row["fits_device"] == true);
    let quickest = quickest.map(|row| row["latency_ms"].as_f64().unwrap()).fold(f64::MAX, f64::min);
    assert!(report["nearest"][0]["latency_ms"].as_f64() <= Some(quickest));
    assert_contains(
        &text,
        "No design meets these limits for RSA-4096 signatures. The nearest is dsp",
    );
    assert_contains(&text, "ms, above 1.000 ms");
    let study = "explore --device ecp5-25k --bits 2048";
    let (too_many, most) =
        (shell.json(&format!("{study} --min-throughput 5000")), shell.json(study));
    assert_eq!(too_many["nearest"][0]["ops_per_second"], most["best"][0]["ops_per_second"]);
}

#[test]
fn hardware_that_a_table_omits_is_unknown() {
    let shell = Shell::new();
    shell
        .write("mine.csv", "arch,name,t_ck_ns,area (LUTs)\nserial,core,2,500\nsystolic,core,2,500");
    let report = shell.json("explore --timing mine.csv --bits 512 --max-area 5000");
    for row in rows(&report) {
        let is_whole = row["arch"] == "serial" || row["radix"] == 2 && row["window"] == 1;
        assert_eq!(
            (row["area"].is_number(), row["feasible"] == true),
            (is_whole, is_whole),
            "{row}"
        );
    }
    let note = shell.expect(0, "run --arch accelerator --op encrypt --timing mine.csv").1;
    assert_contains(&note, "no rows for accelerator");
    let engine = "run --arch engine --op encrypt --device ecp5-85k";
    let report = shell.json(&format!("{engine} --cores 2"));
    assert!(report["area"].is_null() && report["resources"].is_null());
    shell.refuses(engine, "give --cores");
    // No twin has these options, so the shipped rows do not stand for them.
    shell.refuses("run --arch systolic --radix 16 --device ecp5-85k", "with these options");
    shell.refuses("run --arch ecc --memory central --device ecp5-85k", "with these options");
    shell.refuses("run --arch serial --device ecp5-85k --timing mine.csv", "leave one out");
    shell.refuses("explore --device ecp5-85k --timing mine.csv", "leave one out");
    shell.refuses("explore --device xc2v6000", "none of ecp5-25k, ecp5-45k, ecp5-85k");
}

#[test]
fn the_combs_precomputation_counts_unless_the_point_is_fixed() {
    let (shell, study) = (Shell::new(), "explore --arch ecc --curve secp160r1 --multipliers 2");
    for (flag, cycles) in [("", 662_825 + 401_192), ("--fixed-point", 662_825)] {
        let row = shell.json(&format!("{study} {flag}"))["rows"][0].take();
        assert_eq!(row["precompute_cycles"], 401_192);
        assert!((row["latency_ms"].as_f64().unwrap() - f64::from(cycles) * 9.898e-6).abs() < 1e-9);
    }
    assert_contains(&shell.text(study), "precomputation latency");
}

#[test]
fn explore_and_run_share_their_words_and_files() {
    let shell = Shell::new();
    for design in ["systolic --radix 2 --window 1 --arrays 1", "dsp --dsps 4 --window 1"] {
        let flags = format!("--arch {design} --bits 512 --op verify");
        let (sweep, run) =
            (shell.json(&format!("explore {flags}")), shell.json(&format!("run {flags}")));
        assert_eq!(
            (&rows(&sweep)[0]["cycles"], &run["runs"][0]["exponent"]),
            (&run["runs"][0]["cycles"], &"10001".into())
        );
    }
    std::fs::create_dir(shell.path("work")).unwrap();
    let page = manual("ecc.md");
    shell.write(
        "work/toy.toml",
        page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap(),
    );
    shell.write("work/study.toml", "arch = 'ecc'\ncurve = 'toy.toml'\nmultipliers = 2");
    let sweep = shell.json("explore work/study.toml");
    assert_eq!(sweep, shell.json("explore --arch ecc --curve work/toy.toml --multipliers 2"));
    let run = shell.json("run --arch ecc --curve work/toy.toml");
    assert_eq!(rows(&sweep)[0]["cycles"], run["runs"][0]["cycles"]);
}

#[test]
fn only_a_count_that_depends_on_the_exponent_is_an_average() {
    let report =
        Shell::new().json("explore --arch dsp,systolic,serial --bits 512 --arrays 1 --radix 2");
    for row in rows(&report) {
        let varies = [("dsp", 1), ("systolic", 4)]
            .iter()
            .any(|it| row["arch"] == it.0 && row["window"] == it.1);
        assert_eq!(row["average"], varies, "{row}");
    }
}

#[test]
fn csv_has_a_column_for_each_resource() {
    let (shell, study) = (Shell::new(), "explore --arch serial,dsp --bits 1024 --crt no");
    let (text, report) = (shell.text(&format!("{study} --format csv")), shell.json(study));
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let column = reader.headers().unwrap().iter().position(|it| it == "resources_dsps").unwrap();
    let cells: Vec<String> =
        reader.records().map(|line| line.unwrap()[column].to_owned()).collect();
    let count =
        |row: &Value| row["resources"]["dsps"].as_u64().map_or(String::new(), |it| it.to_string());
    assert_eq!(cells, rows(&report).iter().map(count).collect::<Vec<_>>());
    assert!(cells.contains(&String::new()) && cells.contains(&"64".to_owned()));
}

#[test]
fn rtl_writes_a_whole_design_or_nothing() {
    let shell = Shell::new();
    let report = shell.json("rtl --arch dsp --bits 96 --dsps 3 --window 2 --out core");
    let top = shell.read(&format!("core/{}", report["sources"][0].as_str().unwrap()));
    for default in ["module dsp_rsa", "K = 96,", "DSPS = 3,", "WINDOW = 2,", "E_BITS = 96,"] {
        assert_contains(&top, default);
    }
    let lone = shell.json("check core/vectors core/vectors/vectors.jsonl");
    assert_eq!((&lone["vectors"], &report["top"]), (&report["count"], &"dsp_rsa".into()));
    for (flags, message) in [
        ("serial --out core", "core is not empty"),
        ("engine --out other", "choose --arch from serial, carry-save, systolic, ecc, dsp"),
        ("systolic --window 2 --out other", "no Verilog twin with --window 2"),
        ("ecc --multipliers 3 --dsps 2 --out other", "no Verilog twin with --dsps 2"),
        ("serial --curve P-256 --out other", "--curve is for --arch ecc"),
        ("serial --bits 99999 --out other", "16384"),
    ] {
        shell.refuses(&format!("rtl --arch {flags}"), message);
    }
}

/// The manual's tables of errors are from designs that were measured, and are in no shipped row.
#[test]
fn designs_outside_the_table_are_predicted_as_the_manual_says() {
    let (shell, page) = (Shell::new(), manual("synthesis.md"));
    let lines = page.lines().filter(|line| line.starts_with("| `--") && line.contains("--arch "));
    let check = |line: &str| {
        let cells: Vec<&str> =
            line.split(['|', '`']).map(str::trim).filter(|it| !it.is_empty()).collect();
        let figure = |cell: usize| {
            cells[cell].replace([',', '%'], "").replace('−', "-").parse::<f64>().unwrap()
        };
        let job = if line.contains("--curve") {
            ""
        } else {
            "--modulus 3233 --exponent 3 --exponent-bits 2"
        };
        let device = if line.contains("--device") { "" } else { "--device ecp5-85k" };
        let run = shell.json(&format!("run {} {device} --mode fast {job}", cells[0]));
        assert_ne!(run["area"]["basis"], "synthesised", "{line}");
        let estimates = [("/resources/luts", 1, 15.0), ("/clock/period_ns", 5, 20.0)];
        // AMD's chips have no clock.
        for (path, measured, most) in estimates.into_iter().filter(|it| it.1 < cells.len()) {
            let error =
                100.0 * (run.pointer(path).unwrap().as_f64().unwrap() / figure(measured) - 1.0);
            assert!(
                error.round() == figure(measured + 1) && error.abs() <= most,
                "{line}: {error}"
            );
        }
        assert_eq!(run["resources"]["dsps"], figure(3) as u64, "{line}");
        assert_eq!(run["resources"]["brams"], figure(4) as u64, "{line}");
    };
    assert!(lines.map(check).count() >= 12);
}
