//! How vectors, and the steps of one, follow each other.

use serde_json::Value;

use crate::right::has;
use crate::{Written, vectors};

const SET: &str = "op=montmul bits=96 word_bits=32";

/// The events reached in the rows before the further models, whose vectors come last.
fn reached(manifest: &Value) -> u64 {
    let rows = manifest["algorithms"].as_array().unwrap();
    let first = rows.iter().take_while(|row| row["algorithm"] != "Karatsuba");
    first.map(|row| row["reached"].as_u64().unwrap()).sum()
}

#[test]
fn any_slice_is_part_of_one_sequence_that_ends_in_patterned_and_uniform_vectors() {
    let directed = vectors(SET);
    let all = vectors(&format!("{SET} count={}", directed.len() + 40));
    assert_eq!(all[..directed.len()], directed);
    for (start, count) in [(0, 1), (2, 20), (100, 30), (directed.len() - 5, 30)] {
        let slice = vectors(&format!("{SET} start={start} count={count}"));
        assert_eq!(slice, all[start..start + count]);
    }
    for tag in ["patterned", "uniform"] {
        let is_of_kind = |it: &&Value| has(it, "random") && has(it, tag);
        assert_eq!(all.iter().filter(is_of_kind).count(), 20);
    }
}

#[test]
fn those_that_add_most_come_first() {
    let set = |settings: &str| Written::new(&format!("{SET} {settings}")).manifest;
    let whole = set("");
    let count = whole["parameters"]["count"].as_u64().unwrap();
    let [head, tail] =
        [0, count - count / 4].map(|start| set(&format!("start={start} count={}", count / 4)));
    assert_eq!(head["corners"]["left_out"], whole["corners"]["left_out"]);
    assert!(10 * reached(&head) > 9 * reached(&whole) && reached(&tail) < reached(&head));
}

#[test]
fn the_steps_of_anyones_core_go_by_words_and_end_on_the_result() {
    let Written { vectors, steps, .. } =
        Written::new("op=montmul bits=64 word_bits=16 count=1 steps=iteration");
    let raw = &vectors[0]["raw"];
    assert_eq!((steps.len(), &steps[3]["value"], &steps[4]["value"]), (5, raw, raw));
    let Written { vectors, steps, .. } =
        Written::new("op=modexp bits=64 count=1 start=500 steps=product");
    assert_eq!(steps.last().unwrap()["value"], vectors[0]["result"]);
}
