//! An answer with a byte string, and with a flag that makes it a refusal.
//!
//! No operation has such outputs yet, so two fields of others stand in for them.

use cryptosim_ops::{Field, Mask, Op, Value, Values, Width, describe};
use serde_json::json;

use super::{Written, file};
use crate::outputs::Outputs;
use crate::results::{self, Reading, Sought};
use crate::rule::{Due, Rule};
use crate::{Cause, Error, Symptom};

const VALID: Field = Field::Order;
const DIGEST: Field = Field::Base;

/// The second is a refusal.
const DUE: [Option<[u8; 2]>; 3] = [Some([0x00, 0x1f]), None, Some([0xab, 0xcd])];

impl Due for Values {
    fn value(&self, field: Field) -> Result<Value, Error> {
        Ok(Values::value(self, field))
    }

    fn count(&self, _: Field) -> Option<u64> {
        None
    }

    fn tags(&self) -> Result<Vec<&str>, Error> {
        Ok(Vec::new())
    }
}

/// What is wrong with each answer in `text`, or why the file is refused.
fn judge(text: &str) -> Result<Vec<Option<Symptom>>, String> {
    let manifest = Written::new("modadd", 64, 3, json!({})).manifest;
    let [mut valid, mut digest] = [VALID, DIGEST].map(|it| describe(Op::Modadd).spec(it));
    (valid.width, digest.width) = (Width::Flag, Width::Bytes(2, 2));
    digest.mask = Some(Mask { flag: VALID, when: false });
    let outputs = Outputs::listed(&manifest.parameters, &[valid, digest]);

    let (fields, reading) = (&[VALID, DIGEST], &Reading::default());
    let sought = Sought { manifest: &manifest, outputs: &outputs, fields, reading };
    let text = text.replace("valid", "order").replace("digest", "base");
    let renamed = |cause: results::ResultsError| {
        cause.to_string().replace("order", "valid").replace("base", "digest")
    };
    let answers = results::read(&file(text), &sought).map_err(renamed)?.answers;
    let answers: Vec<_> = answers.iter().collect::<Result<_, _>>().map_err(renamed)?;
    assert_eq!(answers.len(), DUE.len());

    let rule = Rule::new(&manifest.parameters, outputs, Default::default(), 0);
    let judged = answers.into_iter().zip(DUE).map(|(answer, due)| {
        let mut values =
            Values::from([Field::Modulus, Field::A, Field::B].map(|it| (it, 7u32.into())));
        values.set(VALID, Value::Flag(due.is_some()));
        values.set(DIGEST, Value::Bytes(due.unwrap_or_default().to_vec()));
        rule.judge(&values, answer, &mut Default::default()).unwrap().failure.map(|it| it.symptom)
    });
    Ok(judged.collect())
}

fn wrong(field: Field, expected: &str, found: &str, cause: Option<Cause>) -> Option<Symptom> {
    let [expected, found] = [expected, found].map(|it| Some(it.to_owned()));
    Some(Symptom::Value { field, expected, found, word: 0, cause })
}

#[test]
fn a_refusal_is_right_whatever_stands_beside_it() {
    for text in [
        "1 001f\n0 dead\n1 abcd",
        "1 1f 12\n0 xxxx 3\n1 abcd 12",
        "1\n001f\n0\n0000\n1\nabcd",
        "valid=1 digest=001f\nvalid=false digest=xxxx\nvalid=1'b1\ndigest=16'habcd",
        "digest;valid\n001f;TRUE\n;FALSE\nabcd;TRUE",
        "valid digest\ntrue 001f\nfalse 0000\ntrue abcd",
        r#"[{"valid": true, "digest": "001f"}, {"valid": false}, {"valid": 1, "digest": "abcd"}]"#,
    ] {
        assert_eq!(judge(text), Ok(vec![None; 3]), "{text}");
    }
}

#[test]
fn a_wrong_flag_comes_first_and_a_byte_string_keeps_its_zeros() {
    let symptoms = judge("0 001f\n1 dead\nx abcd").unwrap();
    let unknown = wrong(VALID, "1", "x", Some(Cause::UnknownDigits));
    assert_eq!(symptoms, [wrong(VALID, "1", "0", None), wrong(VALID, "0", "1", None), unknown]);
    // The first is too high by the modulus, which says nothing of bytes.
    let symptoms = judge("1 26\n0 0\n1 cdab").unwrap();
    let reversed = wrong(DIGEST, "abcd", "cdab", Some(Cause::BytesReversed));
    assert_eq!(symptoms, [wrong(DIGEST, "001f", "0026", None), None, reversed]);
}

#[test]
fn a_file_that_leaves_an_output_out_is_refused() {
    for (text, message) in [
        ("digest\n001f\n0000\nabcd", "give a valid with every digest"),
        ("001f\n0000\nabcd", "line 1: \"001f\" is not a"),
        ("123456789\n0\n1", "an answer needs two; give valid and then digest"),
        ("digest=001f\ndigest=0000\ndigest=abcd", "give a valid with every digest"),
        ("valid=1 digest=001f\nvalid=0\nvalid=1 digest=abcd", "give a digest with every valid"),
        ("valid,digest\n1,001f\n,0000\n1,abcd", "line 3: \"\" is not a"),
        (r#"[{"valid": true}, {"valid": false}]"#, "line 1 has no `digest`"),
    ] {
        let refusal = judge(text).unwrap_err();
        assert!(refusal.contains(message), "{refusal}");
    }
}
