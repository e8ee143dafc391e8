//! Whole operations as NIST's files have them: `.rsp`, and the JSON of ACVP with its answers.
//!
//! Our digests are chosen, and no message is known that has them. So the message is the digest, as in NIST's
//! tests of a component.

use cryptosim_ops::scheme::{
    DIGEST, MESSAGE, NONCE, PUBLIC_KEY, Padding, R, S, SEED, SIGNATURE, VALID,
};
use cryptosim_ops::{Field, Op, Value};
use serde_json::{Map, Value as Json, json};

use super::options::Format;
use super::sheet::{Sheet, hex};
use crate::{Parameters, Vector};

pub(super) const ACVP_TAIL: &str = "\n]}]\n";

/// A field, with its names in `.rsp` and in ACVP.
type Name = (Field, &'static str, &'static str);

/// What NIST calls an operation and its fields.
pub(super) struct Kind {
    title: &'static str,
    /// ACVP's `algorithm` and `mode`.
    algorithm: [&'static str; 2],
    /// ACVP has these in the group of a test.
    of_key: &'static [Name],
    of_test: &'static [Name],
}

impl Kind {
    #[rustfmt::skip]
    pub(super) fn of(op: Op) -> Option<Self> {
        use Field::*;
        let (title, algorithm, of_key, of_test): (_, _, &[Name], &[Name]) = match op {
            Op::EcdsaSign => ("SigGen Component", ["ECDSA", "sigGen"], &[(Scalar, "d", "d")],
                &[(DIGEST, "Msg", "message"), (NONCE, "k", "k"), (R, "R", "r"), (S, "S", "s")]),
            Op::EcdsaVerify => ("SigVer Component", ["ECDSA", "sigVer"], &[],
                &[(DIGEST, "Msg", "message"), (X, "Qx", "qx"), (Y, "Qy", "qy"), (R, "R", "r"), (S, "S", "s")]),
            Op::Ecdh => ("ECC CDH Primitive", ["KAS-ECC", "CDH-Component"], &[],
                &[(X, "QCAVSx", "publicServerX"), (Y, "QCAVSy", "publicServerY"), (Scalar, "dIUT", "privateIut"), (ResultX, "ZIUT", "z")]),
            Op::Ed25519Sign => ("SigGen", ["EDDSA", "sigGen"], &[(SEED, "d", "d"), (PUBLIC_KEY, "Q", "q")],
                &[(MESSAGE, "Msg", "message"), (SIGNATURE, "S", "signature")]),
            Op::Ed25519Verify => ("SigVer", ["EDDSA", "sigVer"], &[],
                &[(MESSAGE, "Msg", "message"), (PUBLIC_KEY, "Q", "q"), (SIGNATURE, "S", "signature")]),
            Op::RsaVerify => ("SigVer Component", ["RSA", "sigVer"], &[(Modulus, "n", "n"), (Exponent, "e", "e")],
                &[(DIGEST, "Msg", "message"), (SIGNATURE, "S", "signature")]),
            _ => return None,
        };
        Some(Self { title, algorithm, of_key, of_test })
    }
}

fn kind(sheet: &Sheet) -> Kind {
    Kind::of(sheet.parameters.op).expect("the layout has been fitted")
}

fn curve(parameters: &Parameters) -> Option<&str> {
    let of_edwards =
        matches!(parameters.op, Op::Ed25519Sign | Op::Ed25519Verify).then_some("ED-25519");
    parameters.curve.as_ref().map(|it| it.name.as_str()).or(of_edwards)
}

/// In whole bytes, and but for an exponent as long as the modulus or the order.
fn digits(sheet: &Sheet, vector: &Vector, field: Field) -> String {
    let column =
        sheet.layout.fields.iter().find(|it| it.field == field && field != Field::Exponent);
    match vector.values.value(field) {
        Value::Number(number) => {
            hex(&number, column.map_or(number.bits() as usize, |it| it.bits).next_multiple_of(8))
        }
        string => string.to_string(),
    }
}

pub(super) fn head(sheet: &Sheet) -> String {
    let (Kind { title, algorithm: [algorithm, mode], .. }, parameters) =
        (kind(sheet), &sheet.parameters);
    if sheet.layout.format == Format::Acvp {
        return format!(
            r#"[{{"acvVersion":"1.0"}},{{"vsId":0,"algorithm":"{algorithm}","mode":"{mode}","isSample":true,"testGroups":["#
        );
    }
    let hash = parameters.hash.map(|it| format!(",{it}")).unwrap_or_default();
    let (padding, section) = match curve(parameters) {
        // A curve's name is a user's, and must not end its line.
        Some(name) => (
            "",
            format!(
                "{}{hash}",
                name.replace(|it: char| it.is_control() || "[],=".contains(it), "_")
            ),
        ),
        None if parameters.padding == Some(Padding::Pss) => {
            (" PKCS#1 RSASSA-PSS", format!("mod = {}", parameters.bits))
        }
        None => (" PKCS#1 Ver 1.5", format!("mod = {}", parameters.bits)),
    };
    let digest = if parameters.hash.is_some() { "; Msg is the digest" } else { "" };
    format!("# \"{title}{padding}\" information from cryptosim{digest}\n\n[{section}]\n\n")
}

fn verdict(vector: &Vector) -> Option<bool> {
    vector.values.get(&VALID).map(|it| it.bit(0))
}

pub(super) fn record(sheet: &Sheet, vector: &Vector) -> String {
    let (Kind { of_key, of_test, .. }, parameters) = (kind(sheet), &sheet.parameters);
    let hash = parameters
        .hash
        .filter(|_| parameters.curve.is_none())
        .map(|it| format!("SHAAlg = SHA{}\n", 8 * it.bytes()));
    let lines = of_key
        .iter()
        .chain(of_test)
        .map(|&(field, name, _)| format!("{name} = {}\n", digits(sheet, vector, field)));
    let result = verdict(vector).map(|it| format!("Result = {}\n", if it { "P" } else { "F" }));
    String::from_iter(hash.into_iter().chain(lines).chain(result)) + "\n"
}

/// Each vector has a key of its own, and so a group.
pub(super) fn group(sheet: &Sheet, vector: &Vector, position: u64) -> String {
    let (Kind { of_key, of_test, .. }, parameters) = (kind(sheet), &sheet.parameters);
    let members = |names: &'static [Name]| {
        names.iter().map(|&(field, _, name)| {
            (name, Some(json!(digits(sheet, vector, field).to_uppercase())))
        })
    };
    let object = |members: Vec<(&str, Option<Json>)>| {
        Json::Object(Map::from_iter(
            members.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))),
        ))
    };
    let (number, is_rsa) =
        (Some(json!(parameters.start + position + 1)), parameters.op == Op::RsaVerify);
    let ending = [
        ("testPassed", verdict(vector).map(Json::from)),
        ("reason", Some(json!(vector.tags.join(" ")))),
    ];
    let test = object(
        [("tcId", number.clone())].into_iter().chain(members(of_test)).chain(ending).collect(),
    );
    let is_pss = parameters.padding == Some(Padding::Pss);
    let head = [
        ("tgId", number),
        ("testType", Some(json!(if is_rsa { "GDT" } else { "AFT" }))),
        ("curve", curve(parameters).map(Json::from)),
        ("modulo", is_rsa.then(|| json!(parameters.bits))),
        ("sigType", is_rsa.then(|| json!(if is_pss { "pss" } else { "pkcs1v1.5" }))),
        ("hashAlg", parameters.hash.map(|it| json!(format!("SHA2-{}", 8 * it.bytes())))),
        ("saltLen", parameters.hash.filter(|_| is_pss).map(|it| json!(it.bytes()))),
        ("componentTest", parameters.hash.map(|_| json!(true))),
    ];
    let group = object(
        head.into_iter().chain(members(of_key)).chain([("tests", Some(json!([test])))]).collect(),
    );
    format!("{}\n{group}", if position == 0 { "" } else { "," })
}
