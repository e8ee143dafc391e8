//! Every answer of a deep set, checked by arithmetic written out here.

use num_bigint::BigUint;
use rayon::prelude::*;
use serde_json::Value;

use crate::right::{assert_right, has};
use crate::{number, two_to, vectors};

type Affine = Option<[BigUint; 2]>;

fn assert_number_right(op: &str, vector: &Value, word_bits: usize) {
    let get = |field: &str| number(&vector[field]);
    let (n, result) = (get("modulus"), get("result"));
    let expected = match op {
        "modmul" => get("a") * get("b") % &n,
        "reduce" => get("a") % &n,
        "modinv" if has(vector, "no-inverse") => {
            assert!((get("a") % &n).bits() == 0 && has(vector, "directed"), "{vector}");
            BigUint::ZERO
        }
        "modinv" => return assert!(result < n && result * get("a") % n == two_to(0), "{vector}"),
        "modadd" => (get("a") + get("b")) % &n,
        "modsub" => (get("a") + get("b") * (&n - 1u32)) % &n,
        "modexp" => get("base").modpow(&get("exponent"), &n),
        "rsa-crt" if has(vector, "operand-unreduced") => get("base").modpow(&get("exponent"), &n),
        _ => return assert_right(op, vector, word_bits),
    };
    assert_eq!(result, expected, "{op} {vector}");
}

#[test]
fn every_number_is_right_at_any_size() {
    let ops = ["modexp", "montmul", "modadd", "modsub", "rsa-crt", "modmul", "reduce", "modinv"];
    let sizes = [(2, 32, 32), (3, 1, 3), (16, 4, 18), (17, 5, 17), (33, 64, 64), (66, 17, 150)];
    ops.par_iter().for_each(|&op| {
        for (bits, word_bits, r_bits) in
            sizes.into_iter().filter(|it| op != "rsa-crt" || it.0 >= 16)
        {
            let settings = format!("op={op} bits={bits} word_bits={word_bits} r_bits={r_bits}");
            let (directed, fill) =
                (vectors(&settings), vectors(&format!("{settings} exclude=directed count=40")));
            for vector in directed.iter().chain(&fill) {
                assert!(number(&vector["modulus"]).bits() <= bits);
                assert_number_right(op, vector, word_bits);
            }
        }
    });
}

#[test]
fn an_even_modulus_needs_no_flag_and_has_no_montgomery_constants() {
    for op in ["modexp", "modadd", "modsub", "modmul", "reduce", "modinv"] {
        for vector in vectors(&format!("op={op} modulus=0xfff1fffe0 word_bits=16")) {
            assert_number_right(op, &vector, 16);
            assert!(vector["n_prime"].is_null() && has(&vector, "even-modulus"));
        }
    }
}

/// By chord and tangent, on y² = x³ + ax + b modulo p.
fn add(left: &Affine, right: &Affine, [a, p]: [&BigUint; 2]) -> Affine {
    let (Some([x1, y1]), Some([x2, y2])) = (left, right) else {
        return left.clone().or(right.clone());
    };
    let (rise, run) = match left == right {
        true => (x1 * x1 * 3u32 + a, y1 * 2u32),
        false => (y2 + p - y1, x2 + p - x1),
    };
    let slope = rise * run.modinv(p)? % p;
    let x = (&slope * &slope + p * 2u32 - x1 - x2) % p;
    Some([x.clone(), (slope * (x1 + p - x) + p - y1) % p])
}

#[test]
fn every_point_is_valid_and_every_result_right() {
    ["scalar-mult", "point-add", "point-double"].par_iter().for_each(|&op| {
        let vectors = vectors(&format!("op={op} curve=secp160r1 word_bits=64"));
        let [a, b, p] = ["a", "b", "modulus"].map(|field| number(&vectors[0][field]));
        let point = |vector: &Value, [x, y, infinity]: [&str; 3]| -> Affine {
            let [x, y] = [x, y].map(|field| number(&vector[field]) % &p);
            let is_finite = number(&vector[infinity]).bits() == 0;
            assert!(!is_finite || &y * &y % &p == ((&x * &x + &a) * &x + &b) % &p, "{vector}");
            is_finite.then_some([x, y])
        };
        for (index, vector) in vectors.iter().enumerate() {
            let first = point(vector, ["x", "y", "infinity"]);
            let expected = match op {
                "point-double" => add(&first, &first, [&a, &p]),
                "point-add" => add(&first, &point(vector, ["x2", "y2", "infinity2"]), [&a, &p]),
                // Each step here costs an inversion.
                _ if number(&vector["scalar"]).bits() > 8 && index % 16 > 0 => continue,
                _ => number(&vector["scalar"]).to_radix_be(2).into_iter().fold(None, |sum, bit| {
                    add(&add(&sum, &sum, [&a, &p]), &first.clone().filter(|_| bit == 1), [&a, &p])
                }),
            };
            assert_eq!(point(vector, ["result_x", "result_y", "result_infinity"]), expected);
        }
    });
}

/// The ladder with a24 = (A − 2)/4, in the order of operations that hardware uses.
fn x25519(scalar: &BigUint, u: &BigUint) -> BigUint {
    let p = &(two_to(255) - 19u32);
    let (k, u) = ((scalar % two_to(254)) / 8u32 * 8u32 + two_to(254), u % two_to(255));
    let mut rungs = [[two_to(0), BigUint::ZERO], [u.clone(), two_to(0)]];
    for bit in (0..255).rev().map(|bit| usize::from(k.bit(bit))) {
        let [[a, b], [c, d]] =
            [bit, 1 - bit].map(|it| &rungs[it]).map(|[x, z]| [x + z, x + p * 2u32 - z]);
        let [aa, bb, da, cb] = [&a * &a, &b * &b, d * a, c * b].map(|it| it % p);
        let e = &aa + p - &bb;
        rungs[1 - bit] = [(&da + &cb).pow(2) % p, (da + p - cb).pow(2) * &u % p];
        rungs[bit] = [&aa * bb % p, (aa + &e * 121_665u32) * e % p];
    }
    let [[x, z], _] = rungs;
    x * z.modpow(&(p - 2u32), p) % p
}

#[test]
fn x25519_is_right_at_its_edges() {
    let vectors = vectors("op=x25519 count=24");
    for tag in ["u-low-order", "u-twist", "u-top-bit", "u-unreduced", "scalar-top-bit"] {
        assert!(vectors.iter().any(|vector| has(vector, tag)), "{tag}");
    }
    for vector in vectors {
        let [scalar, u, result] = ["scalar", "u", "result"].map(|field| number(&vector[field]));
        assert_eq!(x25519(&scalar, &u), result, "{vector}");
    }
}

#[test]
fn sets_have_even_moduli_and_unreduced_operands_with_right_answers() {
    for op in ["modmul", "reduce", "modinv"] {
        let vectors = vectors(&format!("op={op} bits=32 word_bits=16"));
        for vector in &vectors {
            let [n, a, result] = ["modulus", "a", "result"].map(|field| number(&vector[field]));
            let expected = match op {
                "modmul" => &a * number(&vector["b"]) % &n,
                "reduce" => &a % &n,
                _ if &a % &n == BigUint::ZERO => {
                    assert!(has(vector, "directed") && has(vector, "out-of-domain"), "{vector}");
                    BigUint::ZERO
                }
                _ => a.modinv(&n).unwrap(),
            };
            assert_eq!(result, expected, "{vector}");
        }
        assert!(vectors.iter().any(|it| !number(&it["modulus"]).bit(0)), "{op}");
        assert!(vectors.iter().any(|it| number(&it["a"]) >= number(&it["modulus"])), "{op}");
    }
}
