//! The forms that the papers did not build, through every command that takes a design.

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::shell::{Shell, assert_contains, key_file, number};

pub(crate) const FORMS: [&str; 9] = [
    "serial --s 8 --units 1",
    "serial --s 8 --always-multiply",
    "serial --s 4 --units 1 --always-multiply --variant cilardo",
    "carry-save --redundant",
    "systolic --radix 64",
    "systolic --radix 64 --odd-multiples --window 2",
    "systolic --radix 256 --odd-multiples",
    "systolic --radix 16 --arrays 2 --window 4 --multiplier-radix 2",
    "systolic --radix 16 --arrays 2 --window 2 --multiplier-radix 4",
];

#[test]
fn each_form_has_waveforms_vectors_and_a_place_in_sweeps() {
    FORMS.par_iter().for_each(|form| {
        let (shell, job) = (Shell::new(), "--modulus 3233 --exponent 17 --base 65");
        let run = shell.json(&format!("run --arch {form} {job} --wave out.vcd"));
        assert_eq!(run["runs"][0]["result"], "ae6");
        shell.text(&format!("diff --arch {form} {job} --against out.vcd"));
        shell.text(&format!("run --arch {form} {job} --trace cycle"));
        shell.refuses(&format!("rtl --arch {form} --out rtl"), "has no Verilog twin with");

        for op in ["montmul", "modexp"] {
            let set = format!("--arch {form} --op {op} --bits 24 --count 40");
            let [step, fast] =
                ["step", "fast"].map(|it| shell.vectors(&format!("{set} --mode {it}")));
            assert_eq!(step, fast, "{form}");
            shell.text(&format!("vectors --from vectors --out again-{op}"));
        }
        let sweep = shell.json(&format!("explore --arch {form} --bits 64 --crt no"));
        let stepped = shell.json(&format!("run --arch {form} --bits 64 --op decrypt"));
        // Cilardo et al. give their areas only in a plot.
        let has_area = !form.contains("cilardo");
        let is_it = |row: &Value| {
            row["cycles"] == stepped["runs"][0]["cycles"] && row["area"].is_f64() == has_area
        };
        assert!(sweep["rows"].as_array().unwrap().iter().any(is_it), "{form}: {sweep}");
    });
}

#[test]
fn affine_tables_have_them_too() {
    let (shell, design) = (Shell::new(), "--arch ecc --affine-tables");
    shell.text(&format!("run {design} --cycles 420000..420100 --wave out.vcd"));
    let run = shell.json(&format!("run {design}"))["runs"][0].take();
    assert_eq!((&run["precompute_cycles"], &run["cycles"]), (&json!(636_608), &json!(571_477)));
    shell.vectors(&format!("{design} --op scalar-mult --count 3"));
    shell.text("vectors --from vectors --out again");
    let sweep = shell.json(&format!(
        "explore {design} --curve secp160r1 --multipliers 2 --algorithm lim-lee,ladder"
    ));
    assert_eq!(
        (&sweep["rows"][0]["cycles"], &sweep["rows"][0]["affine_tables"]),
        (&run["cycles"], &json!("yes"))
    );
}

#[test]
fn a_sweep_passes_over_options_that_do_not_go_together() {
    let shell = Shell::new();
    let study = "explore --arch systolic --bits 255 --crt no --cores 1 --window 1";
    let rows = shell.json(&format!("{study} --radix 16,64"))["rows"].take();
    let forms: Vec<_> =
        rows.as_array().unwrap().iter().map(|it| json!([it["radix"], it["arrays"]])).collect();
    assert_eq!(json!(forms), json!([[16, 1], [16, 2], [64, 1]]));
    shell.refuses(&format!("{study} --radix 64 --arrays 2"), "go up to radix 16");

    shell.write("study.toml", "arch = 'carry-save'\nbits = 64\nredundant = [false, true]");
    assert_contains(&shell.text("explore study.toml --all"), "carry-save redundant");
}

#[test]
fn a_full_table_of_radix_256_needs_more_memory_blocks_than_the_chip_has() {
    let (_, notes) =
        Shell::new().expect(0, "run --arch systolic --bits 1023 --radix 256 --mode fast");
    assert_contains(&notes, "261 block memories, where the chip has 160");
}

#[test]
fn the_key_store_holds_the_primes_only_for_a_decryption() {
    let shell = Shell::new();
    shell.write("key.pem", key_file("pkcs1.pem"));
    let holds_p = |op: &str| {
        let flags = "--show-private --trace cycle --cycles ..0 --signals key_store.words";
        let run =
            shell.json(&format!("run --arch accelerator --s 256 --key key.pem --op {op} {flags}"));
        let p = format!("{:x}", number(&run["private_key"]["p"]));
        run["trace"][0]["key_store.words"].as_str().unwrap().contains(&p)
    };
    assert_eq!(["decrypt", "encrypt"].map(holds_p), [true, false]);
}
