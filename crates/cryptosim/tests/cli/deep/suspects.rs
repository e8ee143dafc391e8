//! `check` on a core that loses one carry.

use cryptosim::BigUint;
use serde_json::Value;

use crate::shell::{Shell, assert_contains, number};

const WORDS: usize = 4;

/// A product by columns in 32-bit words. A carry that passes through the accumulator's middle word
/// is lost at the term of this row of b and this column.
fn comba(a: &BigUint, b: &BigUint, faulty: Option<(usize, usize)>) -> BigUint {
    let word = |value: &BigUint, index| u64::from(value.iter_u32_digits().nth(index).unwrap_or(0));
    let (mut sum, mut product) = (0u128, Vec::new());
    for column in 0..2 * WORDS {
        for row in (0..WORDS).filter(|&row| (row..row + WORDS).contains(&column)) {
            let term = word(a, column - row) * word(b, row);
            let is_full = (sum >> 32) as u32 ^ (term >> 32) as u32 == u32::MAX;
            let passes = is_full && (sum as u32).checked_add(term as u32).is_none();
            sum += u128::from(term);
            sum -= u128::from(passes && faulty == Some((row, column))) << 64;
        }
        product.push(sum as u32);
        sum >>= 32;
    }
    BigUint::new(product)
}

#[test]
fn check_names_the_addition_that_loses_its_carry() {
    let shell = Shell::new();
    let vectors = shell.vectors("--op modmul --bits 128 --exclude out-of-domain");
    let run = |faulty| {
        let answer = |vector: &Value| {
            let [n, a, b] = ["modulus", "a", "b"].map(|field| number(&vector[field]));
            format!("{:032x}\n", comba(&a, &b, faulty) % n)
        };
        shell.write("results", vectors.iter().map(answer).collect::<String>());
    };
    run(None);
    assert!(shell.json("check vectors results").get("suspects").is_none());
    for (row, column) in [(1, 2), (2, 3), (3, 4)] {
        run(Some((row, column)));
        let event = format!(
            "in a product by columns (Comba) with a row for each word of b, a carry through word {} of row {row}, when adding a term of a*b",
            column + 1 - row
        );
        assert_contains(&shell.expect(1, "check vectors results").0, &event);
        let report: Value =
            serde_json::from_str(&shell.expect(1, "check vectors results --json").0).unwrap();
        assert_eq!(report["suspects"][0], event);
    }
}

#[test]
fn failures_that_share_no_event_name_none() {
    let shell = Shell::new();
    let vectors = shell.vectors("--op modmul --bits 128");
    let answer = |(index, vector): (usize, &Value)| {
        format!("{:032x}\n", number(&vector["result"]) ^ BigUint::from(index % 37 == 5))
    };
    shell.write("results", vectors.iter().enumerate().map(answer).collect::<String>());
    let report: Value =
        serde_json::from_str(&shell.expect(1, "check vectors results --json").0).unwrap();
    assert!(report["failed"].as_u64() > Some(5) && report.get("suspects").is_none());
}
