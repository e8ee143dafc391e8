//! Generator 1's answers and corners, which generator 2 keeps.

use std::collections::BTreeSet;

use num_bigint::BigUint;
use serde_json::json;

use crate::right::{assert_right, has};
use crate::{Written, manual, number, vectors};

const OPS: [&str; 5] = ["modexp", "montmul", "modadd", "modsub", "rsa-crt"];

#[test]
fn every_value_of_generator_1_is_right_at_any_size() {
    for (bits, word_bits, r_bits) in
        [(2, 32, 32), (3, 1, 3), (16, 4, 18), (17, 5, 17), (33, 64, 64), (130, 17, 300)]
    {
        for op in OPS.into_iter().filter(|&op| op != "rsa-crt" || bits >= 16) {
            let vectors = vectors(&format!(
                "generator=1 op={op} bits={bits} word_bits={word_bits} r_bits={r_bits} count=300"
            ));
            assert_eq!(vectors.len(), 300);
            for (index, vector) in vectors.iter().enumerate() {
                assert_eq!(vector["index"], index);
                assert!(number(&vector["modulus"]).bits() <= bits);
                assert_right(op, vector, word_bits);
            }
        }
    }
}

#[test]
fn generator_1_reaches_every_possible_corner_with_few_zero_results() {
    let sizes = [
        "",
        "word_bits=8",
        "word_bits=17",
        "word_bits=64 r_bits=258",
        "word_bits=48 r_bits=336",
        "word_bits=128",
    ];
    for (op, sizes) in OPS.into_iter().flat_map(|op| sizes.map(|sizes| (op, sizes))) {
        let Written { manifest, vectors, .. } =
            Written::new(&format!("generator=1 op={op} bits=256 {sizes}"));
        let corners = &manifest["corners"];
        assert_eq!([&corners["left_out"], &corners["not_found"]], [&json!([]); 2], "{op} {sizes}");
        let impossible = corners["impossible"].as_object().unwrap();
        assert!(
            sizes.ends_with("128") || impossible.keys().all(|tag| tag == "operand-unreduced"),
            "{impossible:?}"
        );

        assert!(vectors.iter().filter(|vector| vector["result"] == "0").count() < 52, "{op}");
        assert!(vectors.is_sorted_by_key(|vector| has(vector, "random")));
        for tag in corners["reached"].as_object().unwrap().keys() {
            assert!(manual("vectors.md").contains(&format!("`{tag}`")), "the manual lacks {tag}");
        }
    }
}

#[test]
fn tags_say_what_the_numbers_show() {
    let vectors = vectors("op=montmul bits=256 r_bits=258 count=400");
    let top = BigUint::from(1u32) << 256u32;
    let mut seen = BTreeSet::new();
    for vector in &vectors {
        let [n, a, b, raw] = ["modulus", "a", "b", "raw"].map(|field| number(&vector[field]));
        let quotient = (((&raw << 258u32) - &a * &b) / &n + (&top << 2u32)).to_u32_digits();
        for (tag, holds) in [
            ("raw-equals-n", raw == n),
            ("raw-n-plus-one", raw == &n + 1u32),
            ("raw-two-to-k", raw == top),
            ("raw-carries-out", raw >= top),
            ("operand-unreduced", a >= n || b >= n),
            ("modulus-short", n.bits() < 256),
            ("quotient-ones-word", quotient[..8].contains(&u32::MAX)),
            ("out-of-domain", a >= n || b >= n || n.bits() < 256),
        ] {
            assert_eq!(has(vector, tag), holds, "{tag} in {vector}");
            seen.insert((tag, holds));
        }
    }
    assert_eq!(seen.len(), 16);
}

#[test]
fn operands_have_a_zero_word_and_a_word_of_ones_in_every_position() {
    for (op, fields) in [("montmul", &["a", "b"][..]), ("modexp", &["base"]), ("modsub", &["b"])] {
        // Generator 2 has all of these, and its search takes long.
        let vectors = vectors(&format!("generator=1 op={op} bits=512 exclude=out-of-domain"));
        let words = |vector| (number(vector) + (BigUint::from(1u32) << 512u32)).to_u32_digits();
        for field in fields {
            let operands = Vec::from_iter(vectors.iter().map(|vector| words(&vector[field])));
            for (position, fill) in
                (0..16).flat_map(|position| [(position, 0), (position, u32::MAX)])
            {
                let is_alone =
                    |words: &Vec<u32>| words[position] == fill && words[position ^ 1] != fill;
                assert!(operands.iter().any(is_alone), "{op} {field} {position} {fill}");
            }
        }
    }
}
