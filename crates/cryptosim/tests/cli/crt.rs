use serde_json::json;

use crate::shell::{Shell, assert_contains, key_file};

const DESIGNS: [&str; 3] = ["serial", "carry-save", "systolic"];

#[test]
fn carry_save_takes_the_published_time_and_area() {
    let shell = Shell::new();
    let run = shell.json("run --arch carry-save --crt")["runs"][1].take();
    assert_eq!([&run["cycles"], &run["area"]["value"]], [&json!(534_051), &json!(25_342.0)]);
    assert_eq!(format!("{:.1}", run["time_ns"].as_f64().unwrap() / 1e6), "6.9");
    assert_eq!(
        run["crt"],
        json!({"bits": 512, "processors": 2, "half_cycles": [534_051, 534_051], "recombined_by": "host"})
    );

    let report = shell.text("run --arch carry-save --crt --crt-processors 1 --op decrypt");
    for part in [
        "simulated cycles 1,068,102",
        "formula 1,068,102",
        "in turn on one processor",
        "the host",
        "12,671 LUTs",
    ] {
        assert_contains(&report, part);
    }
}

#[test]
fn reports_and_refusals_speak_of_the_halves() {
    let shell = Shell::new();
    let published = |processors| {
        let run = format!(
            "run --arch systolic --bits 1022 --mode fast --op decrypt --crt --crt-processors {processors}"
        );
        shell.json(&run)["runs"][0]["published_cycles"].take()
    };
    assert_eq!([published(2), published(1)], [json!(530_704), json!(null)]);
    shell.refuses(
        "run --arch carry-save --bits 64 --crt --op decrypt --trace --cycles 5000..",
        "ends on cycle 2691",
    );
}

#[test]
fn what_crt_or_a_design_cannot_hold_is_refused_with_a_size_that_can() {
    let shell = Shell::new();
    shell.write("key", key_file("short-p.pem"));
    shell.write("three", key_file("three-primes.pem"));
    for design in DESIGNS {
        for (flags, message) in [
            ("--crt --op encrypt", "--crt is a way to decrypt"),
            ("--crt --modulus 15 --exponent 3", "cannot be used with"),
            ("--crt --key three", "more than two primes"),
            ("--crt --key key --bits 511", "use --bits 512 or more"),
            ("--crt --key key --exponent-bits 10", "use --exponent-bits 31"),
            ("--crt --exponent-bits 100", "use --exponent-bits 512 or more"),
            ("--crt-processors 1", "--crt"),
            ("--modulus 257 --exponent 3 --bits 8", "use --bits 9 or more"),
        ] {
            shell.refuses(&format!("run --arch {design} {flags}"), message);
        }
    }
}
