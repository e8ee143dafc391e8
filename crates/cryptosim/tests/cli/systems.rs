//! `run` on the accelerator and the engine.

use serde_json::Value;

use crate::shell::{Shell, assert_contains};

const TOY: &str = "run --arch accelerator --s 8 --modulus 3233 --exponent 17 --base 65";

#[test]
fn the_accelerators_time_includes_its_transfers() {
    let report = Shell::new().json("run --arch accelerator");
    let run = &report["runs"][0];
    let phases: u64 = run["phases"].as_object().unwrap().values().filter_map(Value::as_u64).sum();
    assert_eq!([&run["processor_cycles"], &run["cycles"]], [87_510, phases]);
    assert_eq!((run["time_ns"].as_f64().unwrap() / 1e3).round(), 1143.0);
    assert_eq!([&report["clock"]["slow_period_ns"], &report["area"]["brams"]], [52.0, 8.0]);
}

#[test]
fn the_accelerator_traces_alike_in_both_modes_and_shows_its_blocks() {
    let shell = Shell::new();
    let [step, fast] =
        ["step", "fast"].map(|mode| shell.json(&format!("{TOY} --trace --mode {mode}")));
    assert_eq!((&step["trace"], &step["runs"]), (&fast["trace"], &fast["runs"]));
    assert_eq!(step["runs"][0]["result"], format!("{:x}", 2790));
    shell.text(&format!("{TOY} --wave out.vcd"));
    for scope in ["ser2par", "buffer_out", "processor0"] {
        assert_contains(&shell.read("out.vcd"), &format!("$scope module {scope} $end"));
    }
}

#[test]
fn the_engine_fills_its_area() {
    let shell = Shell::new();
    let report = shell.json("run --arch engine");
    assert_eq!(report["cores"], 15);
    assert!((report["ops_per_second"].as_f64().unwrap() / 64.28 - 1.0).abs() < 0.005);
    assert_eq!(shell.json("run --arch engine --area 10000 --requests 1")["cores"], 8);
    let mixed = shell.json("run --arch engine --mix 1024,17,17 --requests 30");
    let latency = |name: &str| mixed["latency_ns"][name].as_f64().unwrap();
    assert!(latency("p50") < 5e6 && latency("p90") > 233e6);
}

#[test]
fn impossible_systems_are_refused() {
    let shell = Shell::new();
    shell.write(
        "quick.toml",
        "block = [{ name = 'core', t_ck_ns = 2 }, { name = 'ram', t_ck_ns = 50, domain = 'slow' }]",
    );
    shell.write("flat.toml", shell.text("template --arch engine").replace(", each = true", ""));
    shell.write("bare.toml", shell.text("template"));
    for (line, message) in [
        ("run --arch engine --timing flat.toml", "each = true"),
        ("run --arch engine --timing flat.toml --cores 2", "each = true"),
        ("run --arch engine --timing bare.toml", "no capacity; give --cores or --area"),
        ("run --arch engine --mix 3,4,5 --requests 2", "more lengths"),
        ("run --arch engine --show-private", "--arch accelerator"),
        ("run --arch accelerator --timing quick.toml", "no valid Q"),
        ("run --arch engine --timing quick.toml", "give --cores"),
        ("run --arch engine --mix 3,4,5,6,7", "the key store is full at V = 4"),
        ("run --arch engine --cores 0", "from 1 to 1024"),
        ("run --arch engine --area 100", "raise --area"),
        ("run --arch engine --requests 0", "--requests 1 or more"),
        ("run --arch engine --trace product", "--arch accelerator"),
        ("run --arch accelerator --keys 0", "--keys from 1"),
        ("run --arch serial --cores 2", "--arch engine"),
        ("vectors --arch engine --op modexp --out out", "--arch serial"),
    ] {
        shell.refuses(line, message);
    }
}

#[test]
fn a_batch_that_says_little_about_the_engine_says_so() {
    let shell = Shell::new();
    let idle = shell.text("run --arch engine --requests 1");
    assert_contains(&idle, "limited by the requests");
    assert!(!idle.contains("64.28"), "{idle}");
    assert_contains(&shell.text("run --arch engine --requests 15"), "published 64.28");
    let (_, notes) = shell.expect(0, "run --arch engine --mix 3 --cores 256 --requests 512");
    assert_contains(&notes, "settles only from --requests 10240");
}
