//! What a deep set reaches.

use std::collections::BTreeSet;

use cryptosim::BigUint;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::two_to;
use crate::shell::{Shell, assert_contains, manual, number};
use crate::vectors::has;

/// The whole set, which must keep within the limit and lack no corner.
fn whole(flags: &str) -> (Value, Vec<Value>) {
    let shell = Shell::new();
    let manifest = shell.json(&format!("vectors --deep {flags} --out out"));
    let (vectors, corners) = (shell.json_lines("out/vectors.jsonl"), &manifest["corners"]);
    assert!(vectors.len() <= 4096 && vectors.iter().all(|it| has(it, "directed")), "{flags}");
    assert_eq!([&corners["left_out"], &corners["not_found"]], [&json!([]); 2], "{flags}");
    let pages = manual("vectors.md") + &manual("deep.md");
    for tag in corners["reached"].as_object().unwrap().keys() {
        assert!(pages.contains(&format!("`{tag}`")), "the manual lacks {tag}");
    }
    let zeros = vectors.iter().filter(|it| it["result"] == "0").count();
    assert!(5 * zeros < vectors.len(), "{flags} has {zeros} results of zero");
    (manifest, vectors)
}

#[test]
fn every_operation_reaches_its_corners() {
    let ops = ["modexp", "montmul", "modadd", "modsub", "rsa-crt", "modmul", "reduce", "modinv"];
    ops.par_iter().for_each(|op| {
        let (_, vectors) = whole(&format!("--op {op} --bits 256 --word-bits 64"));
        let field = if vectors[0]["base"].is_null() { "a" } else { "base" };
        let is_unreduced = |it: &&Value| number(&it[field]) >= number(&it["modulus"]);
        let mut unreduced = vectors.iter().filter(is_unreduced).peekable();
        assert!(unreduced.peek().is_some(), "{op}");
        assert!(*op == "reduce" || unreduced.all(|it| has(it, "out-of-domain")), "{op}");
    });
}

#[test]
#[ignore = "makes 24 whole sets"]
fn sets_of_256_bits_keep_within_4096_vectors() {
    let on_curves =
        ["montmul", "modmul", "reduce", "modexp", "scalar-mult", "point-add", "point-double"];
    let shell = Shell::new();
    for flags in on_curves
        .iter()
        .flat_map(|op| ["P-256", "secp256k1"].map(|curve| format!("--op {op} --curve {curve}")))
    {
        assert!(shell.vectors(&format!("--deep {flags}")).len() <= 4096, "{flags}");
    }
    for op in ["montmul", "modmul", "modexp"] {
        for word_bits in [8, 17, 32] {
            whole(&format!("--op {op} --bits 256 --word-bits {word_bits}"));
        }
    }
    whole("--op x25519");
}

#[test]
fn a_special_prime_is_recognised_and_its_runs_of_ones_are_multiplied() {
    let flags = "vectors --op modmul --curve P-256 --word-bits 64 --out out";
    let shell = Shell::new();
    assert_contains(&shell.text(flags), "The modulus is a Solinas prime");
    let manifest: Value = serde_json::from_str(&shell.read("out/manifest.json")).unwrap();
    let rows = manifest["algorithms"].as_array().unwrap();
    for family in
        ["Solinas", "Barrett", "long division", "operand scanning", "product scanning", "squaring"]
    {
        let row = rows.iter().find(|row| row["algorithm"] == family).unwrap();
        assert!(row["reached"].as_u64() > row["not_found"].as_u64().map(|it| 3 * it), "{row}");
    }
    let is_run =
        |it: &Value| [number(&it["a"]), number(&it["b"])] == [two_to(160), two_to(192) - 1u32];
    assert!(shell.json_lines("out/vectors.jsonl").iter().any(is_run));
}

#[test]
fn p256_has_its_booth_scalars_and_its_points_near_a_power_of_two() {
    let flags = |op| format!("--op {op} --curve P-256 --word-bits 64");
    let ((_, multiples), (_, doubles)) =
        rayon::join(|| whole(&flags("scalar-mult")), || whole(&flags("point-double")));
    let n = number(&multiples[0]["order"]);
    for scalar in [&n + 30u32, &n - 34u32, &n + 94u32] {
        let with = multiples.iter().filter(|it| number(&it["scalar"]) == scalar);
        let tags = with.map(|it| (has(it, "window-adds-equal"), has(it, "point-generator")));
        assert_eq!(BTreeSet::from_iter(tags), [(true, false), (true, true)].into(), "{scalar:x}");
    }
    let near_power = doubles.iter().filter(|it| number(&it["x"]) == two_to(255) - 3u32);
    assert_eq!(
        near_power.map(|it| number(&it["y"])).sum::<BigUint>(),
        number(&doubles[0]["modulus"])
    );
}

#[test]
fn a_fixed_base_core_gets_a_fresh_scalar_every_time() {
    let flags = "--deep --op scalar-mult --curve secp160r1 --word-bits 64 --include point-generator --count 600";
    let vectors = Shell::new().vectors(flags);
    let distinct =
        |field| vectors.iter().map(|it| number(&it[field])).collect::<BTreeSet<_>>().len();
    assert!(distinct("x") == 1 && distinct("scalar") > 590, "{}", distinct("scalar"));
}

#[test]
fn a_deep_set_has_every_directed_vector_of_generator_1() {
    let shell = Shell::new();
    for op in ["montmul", "modexp", "modsub", "rsa-crt"] {
        let cases = |flags: &str| {
            let vectors = shell.vectors(&format!("--op {op} --bits 64 {flags}")).into_iter();
            let inputs = |it: Value| {
                ["modulus", "a", "b", "base", "exponent"].map(|field| it[field].to_string())
            };
            vectors.filter(|it| has(it, "directed")).map(inputs).collect::<BTreeSet<_>>()
        };
        assert_eq!(cases("--generator 1").difference(&cases("")).next(), None, "{op}");
    }
}

#[test]
fn a_core_with_narrow_ports_can_exclude_what_does_not_fit() {
    let shell = Shell::new();
    for op in ["montmul", "modmul", "modinv", "modadd"] {
        let flags = format!(
            "--deep --op {op} --bits 48 --word-bits 16 --r-bits 64 --exclude out-of-domain"
        );
        for vector in shell.vectors(&flags) {
            let n = number(&vector["modulus"]);
            let operands = ["a", "b"].into_iter().filter_map(|field| vector.get(field));
            assert!(
                n.bits() == 48 && n.bit(0) && operands.map(number).all(|it| it < n),
                "{vector}"
            );
            assert!(op != "modinv" || vector["result"] != "0");
        }
    }
}
