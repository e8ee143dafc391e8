//! `diff` on waveforms that are declared oddly, cut short, damaged, or too poor to pass.

use serde_json::{Value, json};

use crate::diff::diff;
use crate::shell::{Shell, TOY, assert_contains};

fn case(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/cryptosim/tests/cases/waves");
    std::fs::read(format!("{folder}/{name}")).unwrap()
}

#[test]
fn every_stored_case_has_its_outcome() {
    let shell = Shell::new();
    for (name, flags, code, part) in [
        ("bits-wide-wrong.vcd", "", 1, "p.sum differs"),
        ("slices-low-first-wrong.vcd", "", 1, "dut.p.sum[7:0]"),
        ("slices.vcd", "", 0, "PASS"),
        ("bits-8-1.vcd", "", 0, "PASS"),
        ("flat-mem-bits.vcd", "", 0, "PASS"),
        ("words-bits.vcd", "", 0, "PASS"),
        ("words-from-1.vcd", "", 0, "PASS"),
        ("control-only.vcd", "", 2, "only control signals pair up"),
        ("control-only.vcd", "--cycles ..1", 2, "only control signals pair up"),
        ("control-only.vcd", "--signals *", 2, "only control signals pair up"),
        ("control-only.vcd", "--signals control", 0, "PASS"),
        ("cut-short.vcd", "", 2, "ends or pauses before the job does"),
        ("fractional-time.vcd", "", 0, "the 35 compared"),
        ("0b-prefix.vcd", "", 0, "the 35 compared"),
        ("space-before-id.vcd", "", 0, "the 35 compared"),
        ("ghdl-integer.fst", "--cycles ..1", 2, "run it with --vcd"),
        ("damaged.fst", "", 2, "FST file is damaged"),
    ] {
        shell.write(name, case(name));
        let (stdout, stderr) = shell.expect(code, &diff(&format!("{name} {flags}")));
        assert!(!stdout.contains("part of") && !stderr.contains("panicked"), "{stdout}{stderr}");
        assert_contains(&(stdout + &stderr), part);
    }
    shell.write("nvc.fst", case("nvc-unsigned.fst"));
    assert_eq!(shell.json(&diff("nvc.fst --cycles ..1"))["warnings"], json!([]));
}

#[test]
fn only_the_user_can_ask_for_control_signals_alone() {
    let shell = Shell::new();
    shell.write("core.vcd", case("control-only.vcd"));
    shell.text(&diff("core.vcd --write-map new.toml"));
    shell.refuses(&diff("core.vcd --map new.toml"), "only control signals");
    shell.write("map.toml", "ignore = ['z', 'p', 'memory', 'at_least_n', 'result_word']");
    let report = shell.json(&diff("core.vcd --map map.toml"));
    assert_contains(report["warnings"][0].as_str().unwrap(), "only control signals");
}

#[test]
fn the_key_does_not_count_as_arithmetic() {
    let shell = Shell::new();
    for (design, signals) in [
        ("serial --s 8", "control,memory.n"),
        ("carry-save", "control,n"),
        ("systolic --bits 12", "*control,memory.n,memory.r_squared,memory.e,array.n"),
    ] {
        let job = format!("--arch {design} --modulus 3233 --exponent 17");
        shell.text(&format!("run {job} --base 66 --wave core.vcd --signals {signals}"));
        shell.refuses(&format!("diff {job} --base 65 --against core.vcd"), "only control signals");
    }
}

#[test]
fn part_of_a_register_never_passes_for_all_of_it() {
    let shell = Shell::new();
    let [bits, words] =
        ["flat-mem-bits.vcd", "words-bits.vcd"].map(|it| String::from_utf8(case(it)).unwrap());
    shell.write("core.vcd", bits.replace("u [3]", "other"));
    shell.refuses(&diff("core.vcd"), "it lacks p.u[3:3]");
    let slices = String::from_utf8(case("slices.vcd")).unwrap();
    shell.write("core.vcd", slices.replace("sum [3:0]", "other"));
    shell.refuses(&diff("core.vcd"), "it lacks p.sum[3:0]");
    shell.write("core.vcd", words.replace("u[1]", "other"));
    let report = shell.json(&diff("core.vcd"));
    assert!(report["missing"].as_array().unwrap().contains(&json!("part of p.u")));
    assert_eq!(report["warnings"], json!(["the waveform has only part of p.u"]));
}

#[test]
fn by_product_a_latency_moves_the_sample() {
    let shell = Shell::new();
    shell.text(&format!("{TOY} --wave own.vcd"));
    let trace = shell.json(&format!("{TOY} --trace cycle --signals product_valid,p.u"));
    let rows = trace["trace"].as_array().unwrap();
    let hex =
        |row: &Value, name: &str| u64::from_str_radix(row[name].as_str().unwrap(), 16).unwrap();
    for latency in [2, -1] {
        // The result is there for one cycle only.
        let mut text = "$var wire 1 c clk $end $var wire 1 v ready $end $var wire 16 r out $end $enddefinitions $end\n".to_owned();
        for cycle in 0..rows.len() + 3 {
            let strobed =
                |cycle: usize| rows.get(cycle).filter(|row| hex(row, "product_valid") == 1);
            let row = cycle.checked_add_signed(-latency).and_then(strobed);
            let (valid, out) =
                (u8::from(strobed(cycle).is_some()), row.map_or(0, |it| hex(it, "p.u")));
            text += &format!("#{cycle}0 1c {valid}v b{out:b} r #{cycle}5 0c\n");
        }
        shell.write("core.vcd", text);
        shell.expect(1, &diff("core.vcd --valid ready --result out"));
        for map in [
            format!("valid = 'ready'\nresult = 'out'\nlatency = {latency}"),
            format!(
                "valid = 'ready'\nresult = 'p.u'\n[signals]\n'p.u' = {{ name = 'out', latency = {latency} }}"
            ),
        ] {
            shell.write("map.toml", map);
            let report = shell.json(&diff("core.vcd --map map.toml"));
            assert_eq!([&report["products"], &report["warnings"]], [&json!(7), &json!([])]);
        }
    }
    shell.write("map.toml", "ignore = ['control']");
    let report = shell.json(&diff("own.vcd --map map.toml --valid product_valid --result p.u"));
    assert_contains(report["warnings"][0].as_str().unwrap(), "`ignore` has no effect");
}
