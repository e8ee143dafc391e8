use std::process::Stdio;

use serde_json::json;

use crate::shell::{Shell, TOY, assert_contains};

#[test]
fn with_no_operands_it_encrypts_and_decrypts_in_the_published_cycles() {
    let report = Shell::new().json("run --arch serial --s 64");
    let [encrypt, decrypt] = &report["runs"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!([&encrypt["op"], &decrypt["op"], &report["mode"]], ["encrypt", "decrypt", "step"]);
    assert_eq!([&encrypt["cycles"], &decrypt["cycles"]], [87_510, 17_949_905]);
    assert_eq!(decrypt["time_ns"], 208_218_898.0);
    assert_eq!((&decrypt["base"], &decrypt["result"]), (&encrypt["result"], &encrypt["base"]));
    let phases =
        json!({"load": 85, "prepare": 85, "drain": 10, "loop": 87_295, "reduce": 17, "output": 18});
    assert_eq!(encrypt["phases"], phases);
}

#[test]
fn the_report_sets_the_simulation_beside_the_paper() {
    let report = Shell::new().text("run --arch serial --mode fast");
    for part in [
        "fast mode",
        "agrees with num-bigint",
        "simulated cycles 87,510 17,949,905",
        "formula 87,510 17,949,905",
        "published 87,510 17,949,905 Saggese et al., Table 1",
        "time 1.015 ms 208.2 ms",
        "limited by RSA processor [published: Saggese et al., Table 2]",
        "1,188 slices",
    ] {
        assert_contains(&report, part);
    }
    let cilardo = Shell::new().text("run --arch serial --variant cilardo --s 48 --mode fast");
    assert_contains(&cilardo, "difference +0 +21 estimate");
    assert_contains(&cilardo, "[interpolated from Cilardo et al., section 6]");
}

#[test]
fn a_seed_always_gives_the_same_key() {
    let modulus = |seed| {
        Shell::new().json(&format!("run --arch serial --bits 64 --seed {seed}"))["modulus"].take()
    };
    assert_eq!(modulus(1), "b5de43f9cb9bf65b");
    assert_ne!(modulus(2), modulus(1));
}

#[test]
fn the_private_key_is_printed_only_on_request() {
    let shell = Shell::new();
    let run = "run --arch serial --bits 128";
    let private = shell.json(&format!("{run} --show-private"))["private_key"].take();
    assert_eq!(private.as_object().unwrap().len(), 6);
    for part in private.as_object().unwrap().values().map(|part| part.as_str().unwrap()) {
        assert_contains(&shell.text(&format!("{run} --show-private")), part);
        for flags in ["", "--json", "--trace", "--trace cycle --signals *"] {
            let (stdout, stderr) = shell.expect(0, &format!("{run} {flags}"));
            assert!(!stdout.contains(part) && !stderr.contains(part), "{flags}");
        }
    }
}

#[test]
fn numbers_come_in_any_spelling_or_from_a_file() {
    let shell = Shell::new();
    shell.write("n.txt", "\u{feff}0c:\r\n  A1\r\n");
    let report =
        shell.json("run --arch serial --s 0x8 --modulus @n.txt --exponent 5'h11 --base 6_5");
    assert_eq!(report, shell.json(TOY));
    assert_eq!(report["runs"][0]["result"], "ae6");
}

#[test]
fn a_large_base_is_reduced_with_a_note() {
    let (report, notes) =
        Shell::new().expect(0, "run --arch serial --modulus 3233 --exponent 17 --base 3298");
    assert_contains(&report, "0xae6");
    assert_contains(&notes, "reduced first");
}

#[test]
fn a_larger_design_takes_its_own_cycles() {
    // M = 3: ((2M+2) + 23M)(10+2) + 2M + 1.
    let report = Shell::new().json(&format!("{TOY} --bits 20 --exponent-bits 10"));
    assert_eq!(
        (&report["runs"][0]["cycles"], &report["runs"][0]["result"]),
        (&json!(931), &json!("ae6"))
    );
}

#[test]
fn a_users_table_sets_time_and_area() {
    let shell = Shell::new();
    let adder = "area_unit = 'LUTs'\n[[block]]\nname = 'adder'\narea = 300\n";
    shell.write(
        "mine.toml",
        format!("{adder}t_ck_ns = 2\n[[block]]\nname = 'ram'\nt_ck_ns = 2.5\narea = 50"),
    );
    let report = shell.json(&format!("{TOY} --timing mine.toml"));
    assert_eq!(report["runs"][0]["time_ns"], 642.5);
    assert_eq!(
        report["clock"],
        json!({"period_ns": 2.5, "limited_by": "ram", "basis": "user", "source": "mine.toml"})
    );
    assert_eq!(report["area"]["value"], 350.0);

    shell.write("area.toml", adder);
    assert_eq!(shell.json(&format!("{TOY} --timing area.toml"))["runs"][0]["time_ns"], json!(null));
}

#[test]
fn a_closed_pipe_is_no_error_and_the_waveform_is_still_written() {
    let shell = Shell::new();
    let mut command = shell.command("run --arch serial --bits 256 --trace cycle --wave out.vcd");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert_eq!(shell.list("."), ["out.vcd"]);
}
