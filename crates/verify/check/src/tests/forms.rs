//! A pass is earned: whatever form the results take, the core's own values are the ones compared.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Written, number};

/// `form` once for each vector, with `{field}` replaced by the vector's.
fn filled(vectors: &[Value], form: &str) -> String {
    let fill = |vector: &Value| {
        vector.as_object().unwrap().iter().fold(form.to_owned(), |text, (field, value)| {
            text.replace(&format!("{{{field}}}"), value.to_string().trim_matches('"'))
        })
    };
    vectors.iter().map(|vector| fill(vector) + "\n").collect()
}

#[test]
fn a_log_that_contradicts_its_right_results_is_no_pass() {
    let set = Written::new("modmul", 128, 6, json!({"start": 5000}));
    let vectors = &set.vectors;
    let twice = "result = {result}, mine = {result}";
    let disagreeing =
        filled(&vectors[..5], twice) + &filled(&vectors[5..], "result = {result}, mine = {a}");
    let ending = |line| filled(vectors, "result = {result}") + line + "\n";
    let errors = [
        "ERROR: tb.v:12: the handshake broke",
        "[50] %Error: tb.v:3: Assertion failed in top",
        "# ** Error: Assertion error.",
        "tb.vhd:9:5:@10ns:(assertion error): too late",
    ];
    let errors = errors.map(|line| (ending(line), "line 7 reports"));
    for (log, message) in errors.into_iter().chain([(disagreeing, "`result` and `mine`")]) {
        set.refuses(&log, message);
        set.passes(log, "--name result");
    }
    for line in [
        "0 error(s), 0 warning(s)",
        "UVM_ERROR :    0",
        "Number of demoted UVM_ERROR reports  :    0",
        "%Error: tb.v:40: Verilog $stop",
    ] {
        set.passes(ending(line), "");
    }
    let notes = set.passes(filled(vectors, "result = {result}, mine = {a}"), "").notes;
    assert!(notes[0].contains("`mine`, was passed over"), "{notes:?}");
}

#[test]
fn each_stored_case_has_its_outcome() {
    enum Outcome {
        Pass,
        Fail,
        Refusal,
    }
    use Outcome::*;
    let (numbers, points) = (Written::four(), Written::points());
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tests/cases");
    let cases = [
        ("quoted-comma.csv", Fail, None),
        ("index-wrong.txt", Fail, None),
        ("infinity-x.txt", Fail, None),
        ("infinity-null.jsonl", Fail, None),
        ("raw-column-wrong.csv", Pass, Some("--expect=raw")),
        ("got.jsonl", Refusal, Some("--name=got")),
        ("got-on-next-line.txt", Refusal, Some("--name=got")),
        ("got-without-equals.txt", Refusal, Some("--name=got")),
        ("expected-received.txt", Refusal, Some("--name=Received")),
        ("dut-column.csv", Refusal, Some("--name=DUT result")),
        ("answer-in-comment.txt", Refusal, Some("--name=")),
        ("two-word-header.txt", Refusal, Some("--name=core result")),
        ("index-shuffled.txt", Pass, None),
        ("log-with-globs.txt", Pass, None),
        ("log-with-summary.txt", Pass, None),
        ("bare-with-finish.txt", Pass, None),
        ("bare-with-vcd-info.txt", Pass, None),
        ("hash-in-string.jsonl", Pass, None),
        ("address-colon.txt", Pass, None),
    ];
    assert_eq!(cases.len(), folder.read_dir().unwrap().count());
    for (name, outcome, flag) in cases {
        let set = if name.starts_with("infinity") { &points } else { &numbers };
        let results = std::fs::read_to_string(folder.join(name)).unwrap();
        match outcome {
            Pass => drop(set.passes(&results, "")),
            Fail => drop(set.fails(&results, "")),
            Refusal => ["line ", "--name"].iter().for_each(|part| set.refuses(&results, part)),
        }
        if let Some(flag) = flag {
            let diagnosis = json!({"kind": "constant", "value": "deadbeef"});
            assert_eq!(set.fails(&results, flag)["diagnosis"], diagnosis, "{name}");
        }
    }
}

#[test]
fn ordinary_files_pass() {
    let set = Written::four();
    let vectors = &set.vectors;
    let rows = |form: &str| filled(vectors, form);
    let array =
        |form: &str| format!("[{}]", rows(&format!("{form},")).trim_end().trim_end_matches(','));
    for results in [
        rows("result[{index}] = {result}"),
        rows("Checking result {index} and output {index}\ntb.dut.result[31:0] = 32'h{result}"),
        rows("\u{1b}[32mresult\u{1b}[0m = \u{1b}[1m{result}\u{1b}[0m"),
        rows("[  1000000{index}] a={a} b={b} result={result} expected={result} error=0"),
        rows("   1000000{index} result => {result} (got {result})"),
        rows("UVM_INFO tb.sv(12) @ 12345000: env.sb [SB] result is 0x{result}"),
        rows("REF: result = {result}\nDUT: result = {result}"),
        rows("{index}\nresult = {result}")
            + "Errors found: 0\n4 passed, 0 failed\nTest result: 4 passed",
        rows("index = {index}\na = {a}\nresult = {result}\ncycles = 7\n") + "total cycles = 28",
        format!(
            "vsim -c tb\n# Loading work.tb\n{}# ** Note: $finish : tb.v(9)",
            rows("# {result}")
        ),
        format!("2026-12-25\n--------\n{}- tb.v:40: Verilog $finish\nPASS\n", rows("{result}")),
        format!("note,result\n{}", rows("\"a; #b, \"\"c\"\"\n# d\",{result}")),
        format!("test;Result (hex);cycles\n{}", rows("#{index} mul;{result};\"1,234\"")),
        format!("| index | result |\n|---|---|\n{}$finish called", rows("| {index} | {result} |")),
        format!("Checking result\nindex  a  result\n{}4 tests done", rows("{index} {a} {result}")),
        format!("expected,result,status\n{}", rows("{result},{result},PASS # a, b")),
        format!("result,cycles\n{}", rows("{result},1.7495E+04")),
        array("\"{result}\""),
        array("{\n \"index\": {index},\n \"result\": \"{result}\"\n}"),
        format!(
            "{{\"core\": \"x\", \"results\": {}}}",
            array("{\"result\": \"{result}\"}").replace('\n', "")
        ),
        format!("{{\"start\": true}}\n{}done\n", rows("{\"result\": \"{result}\"} // /* ok")),
        rows("{'result': '{result}'}"),
        rows("ModExp result = {result}"),
        rows("tb.mod_exp.result = {result}"),
        rows("rtl_model.result = {result}"),
        rows("dut.exp = 12345678 result = {result} exp_out = {result} match=1 err=0"),
        format!(",result\n{}", rows("{index},{result}")),
        vectors.iter().map(|it| format!("result = 0b{:032b}\n", number(&it["result"]))).collect(),
    ] {
        set.passes(results, "");
    }
}

#[test]
fn a_benchs_own_answers_never_pass_for_the_cores() {
    let set = Written::four();
    let vectors = &set.vectors;
    let rows = |form: &str| filled(vectors, form);
    let first = vectors[0]["result"].as_str().unwrap();
    for results in [
        rows("result = {result}, got 0"),
        rows("result = {result}, got -"),
        rows("result = {result} (got ?)"),
        rows("result = {result}\ngot TIMEOUT"),
        rows("result = {result}\nGot: xxxxxxxx"),
        rows("result = {result}\ngot = TIMEOUT"),
        rows("result = {result}\n0"),
        rows("result = {result} (deadbeef)"),
        rows("deadbeef result = {result}"),
        rows("result = {result} dut.z = deadbeef"),
        rows("result = {result}\nDUT result = deadbeef"),
        rows("result = {result} hw_result = 0"),
        rows("ERROR: result = {result}, z = 5"),
        rows("result = {result}\nMISMATCH: z = deadbeef"),
        rows("FAIL result = {result} expected = deadbeef"),
        rows("[expected] result = {result}"),
        rows("golden: result = {result}\nz = deadbeef"),
        rows("{result} # got deadbeef"),
        rows("{result}\nmismatch: got 0"),
        rows("# {result}"),
        format!("Expected results:\n{}", rows("{result}")),
        format!("golden,z\n{}", rows("{result},12345678")),
        format!("expected,result\n{}", rows("{result},")),
        format!("result,got\n{}", rows("{result},")),
        format!("Expected result,Result (DUT)\n{}", rows("{result},0")),
        format!("expected,result\n{}", rows("{index},{result},0")),
        format!("tags,expected,result,status\n{}", rows("a,b,{result},deadbeef,ok")),
        format!("result,z,status\n{}", rows("{result},0,FAIL")),
        format!("result,note\n{}", rows("{result},\"got deadbeef\"")),
        format!("result,note\n{}", rows("{result},\"open")),
        rows("{\"result\": \"0\", \"result\": \"{result}\"}"),
        rows("{\"result\": \"{result}\", \"dut\": {\"value\": 0}}"),
        rows("{\"result\": \"{result}\", \"got\": null}"),
        rows("{\"expected\": {\"result\": \"{result}\"}, \"z\": \"0\"}"),
        rows("{\"result\": \"{result}\", \"z\": \"0\", \"ok\": false}"),
        rows("{result}-"),
        rows("result = W{result}"),
        rows("result[0] = {result}"),
        rows("result = {result} got1 = deadbeef"),
        rows("result = {result} DUTResult = 0"),
        rows("result = {result} RTL model: deadbeef"),
        rows("result = {result} mod_exp_out = 0"),
        rows("result = {result} got = 0BADF00Dh"),
        rows("result = {result} match = 0"),
        rows("result = {result} err = 1"),
        rows("result = {result} NOT OK"),
        rows("{result} // got {result}").replace(&format!("got {first}"), "got 5"),
        format!("result,\n{}", rows("{result},deadbeef")),
        format!("result,dut_hi,dut_lo\n{}", rows("{result},dead,beef")),
        format!("result,correct\n{}", rows("{result},False")),
        rows("{\"result\": \"{result}\", \"check\": {\"ok\": false}}"),
    ] {
        assert!(!set.is_pass(&results, ""), "{results}");
    }
    let notes = set.passes(rows("result = {result} z = deadbeef"), "").notes;
    assert!(notes[0].starts_with("line 1: a value of a result's size, `z`"), "{notes:?}");
}

#[test]
fn a_point_is_one_record_in_every_form() {
    let set = Written::points();
    let vectors = &set.vectors;
    assert!(vectors.iter().any(|vector| vector["result_infinity"] == 1));
    for (form, flags) in [
        ("{result_x} {result_y} {result_infinity}", ""),
        ("{result_x} {result_y} {result_infinity} 77", ""),
        ("{result_x}\n{result_y}\n{result_infinity}", ""),
        ("result.x={result_x}\nresult.y={result_y}\nresult.infinity={result_infinity}", ""),
        (
            r#"{"result": {"x": "{result_x}", "y": "{result_y}", "infinity": {result_infinity}}}"#,
            "",
        ),
        ("qx={result_x} qy={result_y} zero={result_infinity}", "--name qx,qy,zero"),
        (
            "result_x=1 result_y=2 got_x={result_x} got_y={result_y} got_infinity={result_infinity}",
            "--name got",
        ),
    ] {
        let form = form.replace(": {result_infinity}", ": \"{result_infinity}\"");
        set.passes(filled(vectors, &form), flags);
        for flag in ["0", "x"] {
            set.fails(&filled(vectors, &form.replace("{result_infinity}", flag)), flags);
        }
    }
    let whole: String =
        vectors.iter().map(|vector| format!("{{\"result\": {}}}\n", vector["result"])).collect();
    set.passes(whole, "");
}

/// A head, and a row in which `V` is the core's value and `E` the bench's own.
const FORMS: [(&str, &str, &str); 14] = [
    ("", "V", ""),
    ("", "V {cycles} // expected E", ""),
    ("", "{index}: V", ""),
    ("", "t={index}: result = V, cycles = {cycles}", ""),
    ("", "index={index} a={a} Expected result: E\nindex={index} dut.result: V", ""),
    ("", "result[{index}] = 64'hV # reference E", ""),
    ("", "result = E, got V", "--name got"),
    ("", "result = E\nDUT output: V", "--name output"),
    ("tags,expected,index,result\n", "\"x,#y\",E,{index},0xV", ""),
    ("b;golden;raw;cycles\n", "{b};E;V;{cycles}", "--expect result"),
    ("result\tactual\n", "E\tV", "--name actual"),
    ("index expected result\n", "{index} E V", ""),
    ("", r#"{"name": "mul #1 // x", "expected": "E", "result": "V", "index": {index}}"#, ""),
    ("", r#"{"result": "E", "dut": {"result": "V"}}"#, "--name dut.result"),
];

const NOISE: [&str; 13] = [
    "-- DUT --",
    "",
    "// a comment, with \"a quote",
    "# 12 vectors",
    "/* over\ntwo lines */",
    "-- VHDL",
    "VCD info: dumpfile a.vcd opened for output.",
    "Compiling rtl/*.v",
    "saved in out/*/x",
    "Test result: PASS",
    "\u{1b}[32mINFO\u{1b}[0m: all is well at 1000 ns",
    "tb.v:40: $finish called at 100 (1s)",
    "Errors: 0, Warnings: 0",
];

#[test]
fn one_corrupted_value_never_passes_and_the_clean_file_does() {
    const COUNT: usize = 12;
    let set = Written::on_design("montmul", 64, COUNT as u64);
    let vectors = &set.vectors;
    FORMS.par_iter().enumerate().for_each(|(seed, &(head, form, flags))| {
        let config = Config {
            cases: 48,
            rng_seed: RngSeed::Fixed(seed as u64),
            failure_persistence: None,
            ..Config::default()
        };
        let noise = prop::collection::vec(
            prop::option::weighted(0.3, prop::sample::select(&NOISE[..])),
            COUNT + 2,
        );
        let line_end = prop::sample::select(&["\n", "\r\n"][..]);
        let damage =
            (0..COUNT, 0..16usize, prop::sample::select(&["0", "7", "f", "x", "Z", "-", "W"][..]));
        let outcome = TestRunner::new(config).run(
            &(noise, line_end, any::<bool>(), damage),
            |(noise, line_end, pads, (victim, place, digit))| {
                let write = |is_corrupted: bool| {
                    let mut lines =
                        noise.iter().map(|line| line.map_or(String::new(), |it| format!("{it}\n")));
                    let mut text = lines.next().unwrap() + head;
                    for (at, vector) in vectors.iter().enumerate() {
                        let right = format!(
                            "{:0>1$}",
                            vector["result"].as_str().unwrap(),
                            if pads { 16 } else { 0 }
                        );
                        let mut value = right.clone();
                        if is_corrupted && at == victim {
                            let place = place % value.len();
                            // A dash that stands alone is punctuation.
                            let digit = if digit == "-" && value.len() == 1 { "x" } else { digit };
                            let digit = if &value[place..=place] == digit { "1" } else { digit };
                            value.replace_range(place..=place, digit);
                        }
                        let row = form
                            .replace("Expected", "\0")
                            .replace('V', &value)
                            .replace('E', &right);
                        text +=
                            &(filled(std::slice::from_ref(vector), &row.replace('\0', "Expected"))
                                + &lines.next().unwrap());
                    }
                    (text + &lines.next().unwrap()).replace('\n', line_end)
                };
                let (clean, corrupted) = (write(false), write(true));
                prop_assert!(set.is_pass(&clean, flags), "{}", clean);
                for flags in [flags, ""] {
                    prop_assert!(!set.is_pass(&corrupted, flags), "{}", corrupted);
                }
                Ok(())
            },
        );
        outcome.unwrap_or_else(|cause| panic!("{form}: {cause}"));
    });
}
