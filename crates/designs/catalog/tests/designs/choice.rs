//! The descriptions, their one parser and the stored form.

use cryptosim_catalog::{Arch, Choice, timing};
use cryptosim_text::Kind;

fn parse(arch: &str, pairs: &[(&str, &str)]) -> Choice {
    Choice::parse(arch.parse().unwrap(), pairs.iter().copied()).unwrap().choice
}

#[test]
fn every_default_and_swept_value_is_in_range_and_has_a_clock() {
    for &arch in Arch::ALL {
        for parameter in arch.description().parameters {
            for &value in parameter.swept.iter().chain([&parameter.default]) {
                assert_eq!(parameter.values.nearest(value), value, "{arch} {}", parameter.name);
            }
        }
        let blocks = Choice::usual(arch).blocks(256).unwrap();
        assert!(timing::estimate(Choice::usual(arch), &blocks, None).clock().is_some(), "{arch}");
    }
}

#[test]
fn every_spelling_gives_the_same_design() {
    let usual = Choice::usual(Arch::Ecc);
    for word in ["lim-lee", "LIM_LEE", "limlee", "Comb"] {
        assert_eq!(parse("ECC", &[("algorithm", word), ("multipliers", "0x2")]), usual);
    }
    assert_eq!(parse("carry_save", &[("s", "8")]), Choice::usual(Arch::CarrySave));
}

#[test]
fn a_refusal_names_its_parameter() {
    for (arch, name, text, kind) in [
        (Arch::Serial, "s", "3", Kind::OutOfRange),
        (Arch::Serial, "s", "wide", Kind::Unusable),
        (Arch::Serial, "radix", "4", Kind::Inapplicable),
        (Arch::Systolic, "radix", "8", Kind::OutOfRange),
        (Arch::Ecc, "memory", "shared", Kind::OutOfRange),
    ] {
        let refusal = Choice::parse(arch, [(name, text)]).unwrap_err();
        assert_eq!((refusal.parameter, refusal.kind), (name, kind));
    }
}

#[test]
fn the_stored_form_keeps_its_bytes_and_is_read_whole() {
    for text in [
        r#"{"arch":"serial","variant":"cilardo","s":64}"#,
        r#"{"arch":"carry-save"}"#,
        r#"{"arch":"systolic"}"#,
        r#"{"arch":"systolic","radix":16,"arrays":2}"#,
        r#"{"arch":"ecc","multipliers":2,"memory":"central","algorithm":"lim-lee"}"#,
    ] {
        let choice: Choice = serde_json::from_str(text).unwrap();
        assert_eq!(serde_json::to_string(&choice).unwrap(), text);
    }
    for text in [r#"{"arch":"serial","s":64}"#, r#"{"arch":"systolic","lanes":2}"#] {
        assert!(serde_json::from_str::<Choice>(text).is_err(), "{text}");
    }
}
