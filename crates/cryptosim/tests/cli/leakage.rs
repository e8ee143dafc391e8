//! `leakage`, with controls in both directions.

use serde_json::Value;

use crate::shell::{Shell, assert_contains};

const SERIAL: &str = "--arch serial --bits 64 --s 16";

fn verdicts(flags: &str) -> Value {
    Shell::new().json(&format!("leakage {flags}"))
}

/// Those of the template reader and the matching one.
fn scores(report: &Value) -> [u64; 2] {
    [0, 1].map(|index| report["readers"][index]["bits_recovered"].as_u64().unwrap())
}

#[test]
fn the_plain_word_serial_design_shows_its_whole_exponent_and_its_base() {
    let report = verdicts("--arch serial --traces 100");
    assert!(report["bits"] == 256 && report["bits_recovered"] == 256, "{report}");
    assert!(report["constant_time"] == true && report["leaks"] == true);
    assert_eq!(report["read_from_lengths"], false);
    assert!(report["max_t"].as_f64() > report["threshold"].as_f64());
}

#[test]
fn groups_with_the_same_inputs_show_no_leak() {
    for flags in ["random-random", "random-random --seed 2 --traces 80", "fixed-fixed --noise 3"] {
        let report = verdicts(&format!("{SERIAL} --groups {flags}"));
        assert!(report["leaks"] == false && report["max_t"].as_f64() > Some(3.0), "{report}");
    }
    assert_eq!(verdicts(&format!("{SERIAL} --groups fixed-fixed"))["max_t"], 0.0);
    assert_eq!(verdicts(&format!("{SERIAL} --traces 10"))["leaks"], Value::Null);
}

#[test]
fn no_countermeasure_stops_every_leak() {
    // A dropped product leaves P as it was, which makes the next one alike.
    let always = verdicts("--arch serial --always-multiply --traces 4");
    assert!(always["reader"] == "matching" && always["bits_recovered"] == 256, "{always}");
    let all = verdicts("--arch serial --always-multiply --blind exponent,base --traces 4");
    assert!(all["reader"] == "template" && all["shows_secret"] == true, "{all}");
    let base = verdicts(&format!("{SERIAL} --blind base"));
    assert!(base["bits_recovered"] == 64 && base["leaks"] == false, "{base}");
    let exponent = verdicts(&format!("{SERIAL} --blind exponent --traces 4"));
    assert!(exponent["bits"] == 128 && exponent["bits_recovered"] == 128, "{exponent}");
}

#[test]
fn readers_that_fail_give_no_verdict() {
    let flags = format!("{SERIAL} --noise 100000 --traces 4");
    assert_eq!(verdicts(&flags).get("shows_secret"), Some(&Value::Null));
    assert_contains(&Shell::new().text(&format!("leakage {flags}")), "no verdict, as our readers");
}

#[test]
fn the_rings_window_hides_the_exponent_from_neither_reader() {
    let report = verdicts("--arch dsp --window 4 --traces 4");
    assert!(matches!(scores(&report), [172..=256, 256]), "{report}");
}

#[test]
fn the_rings_time_depends_on_the_exponent_without_a_window() {
    let [one, four] =
        [1, 4].map(|it| verdicts(&format!("--arch dsp --bits 64 --window {it} --traces 4")));
    assert!(one["constant_time"] == false && one["bits_recovered"] == 64, "{one}");
    assert!(four["constant_time"] == true && four["bits"] == 64, "{four}");
    assert!(one["read_from_lengths"] == true && four["read_from_lengths"] == false);
}

#[test]
fn every_other_design_gets_its_verdicts() {
    let shell = Shell::new();
    for (design, bits, is_constant) in [
        ("carry-save --bits 48", 48, true),
        ("carry-save --bits 48 --redundant", 48, true),
        ("systolic --bits 31", 32, true),
        ("systolic --bits 31 --radix 4 --window 3", 32, false),
        ("accelerator --bits 48", 48, true),
        ("serial --bits 48 --units 1 --power-window 10", 48, true),
    ] {
        let report = shell.json(&format!("leakage --arch {design} --traces 4"));
        assert!(report["bits"] == bits && report["constant_time"] == is_constant, "{report}");
        assert!(design.contains("--window") || report["bits_recovered"] == bits, "{report}");
    }
}

#[test]
fn a_curve_gets_its_verdicts_over_every_bit_of_the_scalar() {
    let shell = Shell::new();
    shell.write("toy.toml", "p = 100003\na = -3\nb = 38\ngx = 1\ngy = 6\nn = 100109\nh = 1");
    for algorithm in ["lim-lee", "ladder", "ladder --blind scalar,base"] {
        let report = shell.json(&format!(
            "leakage --arch ecc --curve toy.toml --algorithm {algorithm} --traces 4"
        ));
        assert_eq!(report["bits"], if algorithm.contains("blind") { 81 } else { 17 }, "{report}");
    }
}

#[test]
fn other_processors_hinder_the_template_before_they_do_matching() {
    let shell = Shell::new();
    let report = shell.json("leakage --arch engine --bits 128 --cores 12 --traces 4 --plots plots");
    let among = report["by_processors"].as_array().unwrap();
    assert_eq!(Vec::from_iter(among.iter().map(|it| &it["processors"])), [1, 2, 4, 8, 12]);
    assert_eq!(scores(&among[0]), [128, 128]);
    assert!(matches!(scores(&among[3]), [0..120, 128]), "{report}");
    assert_eq!(shell.list("plots").len(), 8);
    assert_contains(&shell.read("plots/processors.svg"), "processors at work");
}

#[test]
fn the_threads_change_nothing() {
    let on = |threads| {
        let shell = Shell::new();
        let mut command = shell.command(&format!("leakage {SERIAL} --noise 2 --traces 41 --json"));
        command.env("RAYON_NUM_THREADS", threads).output().unwrap().stdout
    };
    assert!(on("1").len() > 100 && on("1") == on("3"));
}

#[test]
fn plots_and_export_share_a_folder_however_it_is_spelled() {
    let shell = Shell::new();
    shell.text(&format!("leakage {SERIAL} --traces 4 --plots out --export ./out/"));
    assert!(shell.path("out/t.npy").exists() && shell.path("out/bits.svg").exists());
}

#[test]
fn bad_requests_are_refused_at_once() {
    let shell = Shell::new();
    for (flags, message) in [
        ("serial --bits 1024", "--power-window 5 would fit"),
        ("serial --bits 16384 --plots plots", "would fit"),
        ("serial --traces 100000 --export out", "--power-window 32 would fit"),
        ("serial --export out --plots ./out/plots", "inside the other"),
        ("serial --traces 3", "from 4 to 1000000"),
        ("serial --bits 8", "too short"),
        ("serial --cores 2", "--arch engine"),
        ("serial --curve P-256", "--arch ecc"),
        ("engine --cores 0", "from 1 to 1024"),
    ] {
        shell.refuses(&format!("leakage --arch {flags}"), message);
    }
}

#[test]
#[ignore = "needs python3 with SciPy"]
fn scipy_finds_the_same_t_and_threshold() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/cryptosim/tests/welch.py");
    for flags in [
        "--traces 101",
        "--traces 5 --noise 1.5 --power-window 3",
        "--traces 1000 --power-window 50",
    ] {
        let shell = Shell::new();
        shell.write(
            "report.json",
            shell.text(&format!("leakage {SERIAL} {flags} --export . --json")),
        );
        let output = shell.tool("python3").arg(script).output().unwrap();
        assert!(output.status.success(), "{flags}: {}", String::from_utf8_lossy(&output.stderr));
    }
}
