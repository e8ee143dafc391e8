//! What a deep set reaches.

use std::collections::BTreeSet;

use num_bigint::BigUint;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::right::has;
use crate::{Written, manual, number, two_to, vectors};

/// The most vectors that the manual allows a set of 256 bits.
const LIMIT: usize = 8192;

/// The whole set, which must keep within the limit and lack no corner.
fn whole(settings: &str) -> (Value, Vec<Value>) {
    let Written { manifest, vectors, .. } = Written::new(settings);
    let corners = &manifest["corners"];
    assert!(vectors.len() <= LIMIT && vectors.iter().all(|it| has(it, "directed")), "{settings}");
    assert_eq!([&corners["left_out"], &corners["not_found"]], [&json!([]); 2], "{settings}");
    let pages = manual("vectors.md") + &manual("deep.md");
    for tag in corners["reached"].as_object().unwrap().keys() {
        assert!(pages.contains(&format!("`{tag}`")), "the manual lacks {tag}");
    }
    // In a subtraction, each corner of an operand also meets itself, to try the borrow.
    let cancels = |it: &Value| settings.contains("modsub") && it["a"] == it["b"];
    let zeros = vectors.iter().filter(|it| it["result"] == "0" && !cancels(it)).count();
    assert!(5 * zeros < vectors.len(), "{settings} has {zeros} results of zero");
    (manifest, vectors)
}

#[test]
fn every_operation_reaches_its_corners() {
    let ops = ["modexp", "montmul", "modadd", "modsub", "rsa-crt", "modmul", "reduce", "modinv"];
    ops.par_iter().for_each(|op| {
        let (_, vectors) = whole(&format!("op={op} bits=256 word_bits=64"));
        let field = if vectors[0]["base"].is_null() { "a" } else { "base" };
        let is_unreduced = |it: &&Value| number(&it[field]) >= number(&it["modulus"]);
        let mut unreduced = vectors.iter().filter(is_unreduced).peekable();
        assert!(unreduced.peek().is_some(), "{op}");
        assert!(*op == "reduce" || unreduced.all(|it| has(it, "out-of-domain")), "{op}");
    });
}

#[test]
#[ignore = "makes 24 whole sets"]
fn sets_of_256_bits_keep_within_the_limit() {
    let on_curves =
        ["montmul", "modmul", "reduce", "modexp", "scalar-mult", "point-add", "point-double"];
    for settings in on_curves
        .iter()
        .flat_map(|op| ["P-256", "secp256k1"].map(|curve| format!("op={op} curve={curve}")))
    {
        assert!(vectors(&settings).len() <= LIMIT, "{settings}");
    }
    for op in ["montmul", "modmul", "modexp"] {
        for word_bits in [8, 17, 32] {
            whole(&format!("op={op} bits=256 word_bits={word_bits}"));
        }
    }
    whole("op=x25519");
}

#[test]
fn p256_has_its_booth_scalars_and_its_points_near_a_power_of_two() {
    let settings = |op| format!("op={op} curve=P-256 word_bits=64");
    let ((_, multiples), (_, doubles)) =
        rayon::join(|| whole(&settings("scalar-mult")), || whole(&settings("point-double")));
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
    let settings = "op=scalar-mult curve=secp160r1 word_bits=64 include=point-generator count=600";
    let vectors = vectors(settings);
    let distinct =
        |field| vectors.iter().map(|it| number(&it[field])).collect::<BTreeSet<_>>().len();
    assert!(distinct("x") == 1 && distinct("scalar") > 590, "{}", distinct("scalar"));
}

#[test]
fn a_deep_set_has_every_directed_vector_of_generator_1() {
    for op in ["montmul", "modexp", "modsub", "rsa-crt"] {
        let cases = |settings: &str| {
            let vectors = vectors(&format!("op={op} bits=64 {settings}")).into_iter();
            let inputs = |it: Value| {
                ["modulus", "a", "b", "base", "exponent"].map(|field| it[field].to_string())
            };
            vectors.filter(|it| has(it, "directed")).map(inputs).collect::<BTreeSet<_>>()
        };
        assert_eq!(cases("generator=1").difference(&cases("")).next(), None, "{op}");
    }
}

#[test]
fn a_core_with_narrow_ports_can_exclude_what_does_not_fit() {
    for op in ["montmul", "modmul", "modinv", "modadd"] {
        let settings = format!("op={op} bits=48 word_bits=16 r_bits=64 exclude=out-of-domain");
        for vector in vectors(&settings) {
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
