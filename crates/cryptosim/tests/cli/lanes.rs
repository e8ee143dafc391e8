//! Batches that are worked out in vector lanes.

use cryptosim::BigUint;
use cryptosim_kernel::Isa;
use cryptosim_lanes::{Power, exponentiate};
use rayon::prelude::*;
use serde_json::json;

use crate::shell::{Shell, assert_contains, number};

const ALL_CHECKED: &str = "every result agrees with num-bigint";

/// With `--check-all`, each vector is the one that num-bigint and the design make alone. Directed
/// vectors skip the lanes, so the larger sets come from generator 1, which has few of those.
#[test]
fn a_set_has_the_same_bytes_however_it_is_worked_out() {
    let sets = [
        "--op modexp --bits 200 --generator 1",
        "--op modexp --bits 9 --exclude result-zero",
        "--op modexp --bits 12 --arch carry-save",
        "--op modexp --bits 96 --arch serial --s 8 --variant cilardo --exponent-bits 40 --generator 1",
        "--op modexp --bits 96 --arch dsp --window 1 --generator 1",
        "--op modexp --bits 95 --arch systolic --radix 4 --window 3 --generator 1",
        "--op rsa-crt --bits 128 --arch dsp --window 3",
        "--op modexp --bits 64 --deep --start 100000",
        "--op modexp --modulus 1000 --start 100000",
        "--op rsa-crt --bits 128 --deep --start 100000",
    ];
    sets.par_iter().for_each(|flags| {
        let (shell, line) = (Shell::new(), format!("vectors {flags} --count 700"));
        assert_contains(&shell.text(&format!("{line} --check-all --out all")), ALL_CHECKED);
        let mut manifests = Vec::new();
        for (isa, threads) in Isa::all().into_iter().zip(["1", "3", "2"]) {
            let mut command = shell.command(&format!("{line} --out {threads}"));
            command.env(Isa::VARIABLE, isa.name()).env("RAYON_NUM_THREADS", threads);
            assert!(command.output().unwrap().status.success(), "{flags}");
            let vectors = shell.read(&format!("{threads}/vectors.jsonl"));
            assert!(vectors == shell.read("all/vectors.jsonl"), "{flags} with {}", isa.name());
            manifests.push(shell.read(&format!("{threads}/manifest.json")));
        }
        assert!(manifests.iter().all(|it| *it == manifests[0]), "{flags}");
    });
}

#[test]
fn the_manifest_and_the_summary_say_what_was_checked() {
    let shell = Shell::new();
    let line = "vectors --op modexp --bits 128 --start 6400 --count 640";
    let summary = shell.text(&format!("{line} --out random"));
    assert_contains(&summary, "10 checked by num-bigint, and 630 by a residue test");
    assert_contains(&shell.read("random/manifest.json"), "at least one in 64 of the rest");
    let all = shell.json("vectors --from random/manifest.json --check-all --out all");
    assert_eq!(all["checked"]["num_bigint"], "every vector");
    assert_eq!(shell.json("vectors --from all/manifest.json --out again"), all);

    // Directed vectors, even moduli and stepped vectors never go through the lanes.
    for flags in [
        "--deep --out deep",
        "--modulus 1000 --start 100000 --out even",
        "--arch serial --mode step --count 400 --out stepped",
    ] {
        assert_contains(
            &shell.text(&format!("vectors --op modexp --bits 32 {flags}")),
            ALL_CHECKED,
        );
    }
}

#[test]
fn the_engine_checks_a_sample_or_all_and_takes_the_same_cycles() {
    let (shell, line) = (Shell::new(), "run --arch engine --bits 128 --cores 5 --requests 192");
    let [mut sampled, all] = ["", "--check-all"].map(|flag| shell.json(&format!("{line} {flag}")));
    assert_eq!([&sampled, &all].map(|it| it["checked_by_num_bigint"].clone()), [4, 192]);
    sampled["checked_by_num_bigint"] = json!(192);
    assert_eq!(sampled, all);
    shell.refuses("run --arch serial --check-all", "--check-all");
}

#[test]
fn an_instruction_set_that_the_processor_lacks_is_refused() {
    let shell = Shell::new();
    let output = shell.command("run --arch serial").env(Isa::VARIABLE, "mmx").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_contains(&String::from_utf8_lossy(&output.stderr), "portable");
}

/// The sets have the limbs and the R of the lanes, so their rare carries are those of the lanes' own
/// products. The exponent 2 takes the squaring routine, and a long one the multiplying one.
#[test]
fn the_lanes_are_right_on_the_deep_vectors_of_their_own_limbs() {
    [(256, 29), (256, 52), (1024, 28), (1024, 52)].par_iter().for_each(|&(bits, limb_bits)| {
        let r_bits = usize::next_multiple_of(bits + 2, limb_bits);
        let vectors = Shell::new().vectors(&format!(
            "--deep --op modexp --bits {bits} --word-bits {limb_bits} --r-bits {r_bits}"
        ));
        assert!(vectors.len() > 500);
        let cases: Vec<_> = vectors
            .iter()
            .map(|vector| ["base", "exponent", "modulus", "result"].map(|it| number(&vector[it])))
            .collect();
        let long = BigUint::from(0xaaaa_aaaa_u32);
        let (mut powers, mut due) = (Vec::new(), Vec::new());
        for [base, exponent, modulus, result] in &cases {
            powers.extend([exponent, &long].map(|exponent| Power { base, exponent, modulus }));
            due.extend([result.clone(), base.modpow(&long, modulus)]);
        }
        for isa in Isa::all() {
            assert!(exponentiate(isa, &powers).unwrap() == due, "{bits} bits with {}", isa.name());
        }
    });
}
