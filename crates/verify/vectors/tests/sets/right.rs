//! What a vector's JSON line must say, by arithmetic written out here.

use num_bigint::BigUint;
use serde_json::{Value, json};

use crate::number;

fn power_of_two(exponent: &Value) -> BigUint {
    BigUint::from(1u32) << exponent.as_u64().unwrap()
}

pub(crate) fn has(vector: &Value, tag: &str) -> bool {
    vector["tags"].as_array().unwrap().contains(&json!(tag))
}

pub(crate) fn assert_right(op: &str, vector: &Value, word_bits: usize) {
    let get = |field: &str| number(&vector[field]);
    let (n, r, result, one) =
        (get("modulus"), power_of_two(&vector["r_bits"]), get("result"), BigUint::from(1u32));
    assert!(result < n, "{vector}");
    match op {
        "montmul" => {
            let excess = get("raw") * &r - get("a") * get("b");
            assert!(
                &excess % &n == BigUint::ZERO && excess / &n < r && get("raw") % &n == result,
                "{vector}"
            );
        }
        "modadd" => {
            assert_eq!((result, get("raw")), ((get("a") + get("b")) % &n, get("a") + get("b")))
        }
        "modsub" => assert_eq!((result + get("b")) % &n, get("a")),
        _ => assert_eq!(result, get("base").modpow(&get("exponent"), &n), "{vector}"),
    }
    if op == "rsa-crt" {
        let (p, q) = (get("p"), get("q"));
        assert_eq!((&p * &q, get("qinv") * &q % &p), (n.clone(), one.clone()));
        assert_eq!([get("mp"), get("mq")], [get("result") % &p, get("result") % &q]);
        assert_eq!(get("mp"), get("base").modpow(&get("dp"), &p));
        assert_eq!(get("r2_mod_q"), power_of_two(&vector["half_r_bits"]).pow(2) % &q);
        assert_eq!(get("result").modpow(&get("e"), &n), get("base"));
    }
    assert_eq!(
        [get("r_mod_n"), get("r2_mod_n"), get("r_inv") * &r % &n],
        [&r % &n, &r * &r % &n, one.clone()]
    );
    assert_eq!(
        [(get("n_prime") * &n + 1u32) % &r, (get("n_prime_word") * &n + 1u32) % (one << word_bits)],
        [BigUint::ZERO; 2]
    );
}
