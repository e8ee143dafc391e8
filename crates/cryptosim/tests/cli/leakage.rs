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
fn the_flags_reach_the_verdicts() {
    let report =
        verdicts(&format!("{SERIAL} --blind exponent,base --groups fixed-fixed --traces 4"));
    assert!(report["secret_blinded"] == true && report["base_blinded"] == true, "{report}");
    assert!(report["groups"][1] == "fixed" && report["traces"] == 4 && report["bits"] == 128);
}

#[test]
fn readers_that_fail_give_no_verdict() {
    let flags = format!("{SERIAL} --noise 100000 --traces 4");
    assert_eq!(verdicts(&flags).get("shows_secret"), Some(&Value::Null));
    assert_contains(&Shell::new().text(&format!("leakage {flags}")), "no verdict, as our readers");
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
