//! The ring of DSP multipliers, through every command.

use serde_json::Value;

use crate::shell::{Shell, assert_contains, number};

const TOY: &str = "--arch dsp --s 8 --dsps 2 --window 1 --modulus 3233 --exponent 17 --base 65";

#[test]
fn a_report_names_the_useful_elements_and_agrees_with_its_formula() {
    let shell = Shell::new();
    let report = shell.json("run --arch dsp --bits 512 --dsps 9 --window 3 --crt");
    assert_eq!((&report["product_cycles"], &report["useful_dsps"]), (&149.into(), &5.into()));
    assert!(
        report["runs"].as_array().unwrap().iter().all(|run| run["cycles"] == run["formula_cycles"])
    );
    assert_contains(
        &shell.text("run --arch dsp --bits 512 --dsps 9"),
        "8 elements give the shortest product",
    );
    // An exponent of zero has no multiplication.
    let report = shell.json("run --arch dsp --s 64 --modulus 3233 --exponent 0 --base 65");
    assert!(report["runs"][0]["phases"].get("multiply").is_none());
}

#[test]
fn an_impossible_ring_is_refused_with_the_nearest() {
    let shell = Shell::new();
    shell.refuses("run --arch dsp --s 7", "the nearest is 8");
    shell.refuses("run --arch dsp --s 128", "the nearest is 64");
    shell.refuses("run --arch dsp --dsps 0", "the nearest is 1");
    shell.refuses(
        "run --arch dsp --depth 4 --window 9",
        "the nearest has --s 17 --dsps 8 --depth 3 --window 6",
    );
    shell.refuses("run --arch ecc --dsps 65", "the nearest is 64");
    shell.refuses("run --arch serial --dsps 4", "--dsps is for --arch ecc, dsp");
}

#[test]
fn its_waveform_is_compared_by_cycle_and_by_product() {
    let shell = Shell::new();
    shell.text(&format!("run {TOY} --wave ring.vcd"));
    assert_contains(&shell.text(&format!("diff {TOY} --against ring.vcd")), "PASS");
    let other_base = TOY.replace("65", "66");
    shell.expect(1, &format!("diff {other_base} --against ring.vcd"));

    // A ring of another depth has the same products on other cycles.
    let by_product = "--depth 1 --against ring.vcd --valid product_valid --result memory.a";
    assert_contains(
        &shell.text(&format!("diff {TOY} {by_product}")),
        "PASS: 10 products of x agree",
    );
    shell.expect(1, &format!("diff {other_base} {by_product}"));
}

#[test]
fn vectors_have_its_rows_and_products_as_steps() {
    let shell = Shell::new();
    let set =
        "--arch dsp --s 8 --window 2 --op modexp --bits 20 --exponent-bits 5 --deep --count 40";
    let stepped = shell.vectors(&format!("{set} --mode step"));
    assert_eq!(shell.vectors(&format!("{set} --steps iteration")), stepped);
    let steps = shell.json_lines("vectors/steps.jsonl");
    for vector in &stepped {
        let own: Vec<&Value> =
            steps.iter().filter(|step| step["index"] == vector["index"]).collect();
        // 13 products of three rows each, and the product itself.
        assert_eq!(own.len(), 13 * 4);
        assert!(own.chunks(4).all(|it| it[2]["value"] == it[3]["value"] && it[3]["unit"] == "x"));
        assert_eq!(number(&own[51]["value"]), number(&vector["raw"]));
    }
}

#[test]
fn a_sweep_verifies_with_65537() {
    let shell = Shell::new();
    let row = shell.json("explore --arch dsp --bits 3072 --op verify --dsps 16 --window 1")["rows"]
        [0]
    .clone();
    let modulus = format!("0x{}", "f".repeat(768));
    let run = shell.json(&format!(
        "run --arch dsp --dsps 16 --window 1 --modulus {modulus} --exponent 65537 --base 2"
    ));
    assert_eq!(row["cycles"], run["runs"][0]["cycles"]);
    assert!(row["cycles"].as_u64() < Some(282_128));
}

#[test]
fn a_curve_on_rings_says_when_the_adder_limits_it() {
    let (shell, ladder) = (Shell::new(), "run --arch ecc --algorithm ladder --mode fast --dsps 3");
    assert_eq!(shell.json(&format!("{ladder} --multipliers 1"))["bottleneck"], "multipliers");
    assert_contains(&shell.text(&format!("{ladder} --multipliers 4")), "the adder limits it");
    assert_contains(
        &shell.text("run --arch ecc --dsps 1 --trace cycle --cycles ..3"),
        "lane0.element.sum",
    );
    let latencies = &shell.json("schedule --formula double --curve P-256 --dsps 5")["latencies"];
    assert_eq!((&latencies["multiply"], &latencies["add"]), (&224.into(), &65.into()));
}

#[test]
fn the_ledger_keeps_todays_designs_apart() {
    let report = Shell::new().json("reproduce dsp");
    let ours = report["today"].as_array().unwrap().iter().map(|row| row["ours"].as_f64().unwrap());
    assert_eq!(ours.collect::<Vec<_>>(), [179.0, 344.0, 674.0, 1334.0]);
    assert_eq!(report["rows"], Value::Array(Vec::new()));
}

#[test]
fn the_window_is_constant_time_unless_the_exponent_is_public() {
    let shell = Shell::new();
    for (op, window) in [
        ("", 4),
        ("--op sign", 4),
        ("--op decrypt", 4),
        ("--op verify", 1),
        ("--op encrypt", 1),
        ("--op verify --window 3", 3),
    ] {
        assert_eq!(shell.json(&format!("run --arch dsp --bits 64 {op}"))["window"], window, "{op}");
        let shell = Shell::new();
        assert_eq!(
            shell.json(&format!("rtl --arch dsp --bits 64 --out rtl {op}"))["window"],
            window
        );
        assert_contains(&shell.read("rtl/dsp_rsa.v"), &format!("parameter WINDOW = {window},"));
    }
    let cycles = |exponent| {
        shell.json(&format!("run --arch dsp --modulus 3233 --base 2 --exponent {exponent}"))["runs"]
            [0]["cycles"]
            .take()
    };
    assert_eq!(cycles(0x800), cycles(0xfff));
    let (_, note) = shell.expect(0, "rtl --arch dsp --bits 64 --window 1 --out rtl");
    assert_contains(&note, "gives the exponent away");
}

#[test]
fn with_crt_the_figures_are_those_of_the_half_size_ring() {
    let shell = Shell::new();
    let (signer, half) = (
        "run --arch dsp --bits 512 --op sign --crt --mode fast",
        "run --arch dsp --bits 256 --mode fast",
    );
    let [signed, half] = [signer, half].map(|run| shell.json(run));
    for fact in ["product_cycles", "row_cycles", "useful_dsps"] {
        assert_eq!(signed[fact], half[fact], "{fact}");
    }
    assert!(!shell.text(signer).contains("K = 512"));
}
