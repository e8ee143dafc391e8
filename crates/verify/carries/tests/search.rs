//! The search at the sizes that people use, and at awkward ones.

use std::collections::BTreeSet;

use cryptosim_carries::{Aim, Events, Models, Suspects, Work};
use cryptosim_reference::curve::Curve;
use num_bigint::BigUint;

const WORKS: [Work; 4] = [Work::Montmul, Work::Modmul, Work::Reduce, Work::Modinv];

fn aim(work: Work, bits: usize, word_bits: usize, modulus: Option<BigUint>) -> Aim {
    let r_bits = bits.next_multiple_of(word_bits);
    Aim { work, squares_only: false, bits, word_bits, r_bits, modulus, seed: 1 }
}

fn searched(aim: Aim) -> (Models, Events) {
    let (models, mut reached) = (Models::new(aim), Events::default());
    for (_, events) in models.search(3000, &mut drop) {
        reached.extend(&events);
    }
    assert_eq!(models.contradictions(&reached).next(), None, "{:?}", models.aim());
    (models, reached)
}

#[test]
fn no_case_causes_an_event_that_was_ruled_out() {
    for work in WORKS {
        for (bits, word_bits) in [(2, 8), (7, 1), (24, 8), (35, 17), (130, 128)] {
            searched(aim(work, bits, word_bits, None));
        }
        for modulus in [3u64, 0x10001, 0xffff_fffb, (1 << 40) - 87] {
            searched(aim(work, 40, 8, Some(modulus.into())));
        }
    }
}

#[test]
fn the_special_reductions_are_reached() {
    let p25519 = (BigUint::from(1u32) << 255u32) - 19u32;
    let nist = ["P-192", "P-224", "P-256", "P-384"]
        .map(|name| (Curve::named(name).unwrap().p().clone(), "Solinas"));
    for (modulus, family) in nist.into_iter().chain([(p25519, "pseudo-Mersenne")]) {
        let bits = modulus.bits() as usize;
        assert_eq!(cryptosim_carries::special_form(&modulus), Some(family));
        let (models, reached) = searched(aim(Work::Reduce, bits, 64, Some(modulus)));
        let row =
            models.coverage(&reached).into_iter().find(|row| row.algorithm == family).unwrap();
        assert!(row.reached > 9 * row.not_found, "{row:?}");
    }
}

#[test]
fn a_core_that_fails_on_one_event_is_traced_to_it() {
    let models = Models::new(aim(Work::Montmul, 96, 32, None));
    let cases = models.search(3000, &mut drop);
    let named = |events: &Events| BTreeSet::from_iter(models.missing(events));
    let lost = "in CIOS with a row for each word of b, a carry through word 2 of row 1, when adding the sum and a high half of q*N";
    let mut suspects = Suspects::default();
    cases.iter().for_each(|(_, events)| suspects.add(events, !named(events).contains(lost)));
    assert!(
        suspects.likeliest(&models).contains(&lost.to_owned()),
        "{:?}",
        suspects.likeliest(&models)
    );
}

#[test]
fn the_rarest_corrections_and_the_longest_runs_are_reached() {
    let [p256, p384, k1] =
        ["P-256", "P-384", "secp256k1"].map(|name| Curve::named(name).unwrap().p().clone());
    let barrett = &["two bits longer than N", "after a correction", "exactly 2 times N"][..];
    let solinas = &["to a negative fold through word", "from a fold that is reduced"];
    for (aim, parts) in [
        (aim(Work::Modmul, 256, 32, None), barrett),
        (aim(Work::Reduce, 256, 32, Some(p256)), solinas),
        (aim(Work::Modmul, 384, 64, Some(p384.clone())), &["a negative sum whose low"]),
        (aim(Work::Reduce, 384, 64, Some(p384)), &["a negative sum whose low"]),
        (aim(Work::Reduce, 256, 64, Some(k1)), &["folding"]),
        (aim(Work::Modinv, 128, 32, None), &["nearly 2K halvings", "nearly 3K halvings"]),
    ] {
        let (models, reached) = searched(aim);
        for part in parts {
            let open = |events: &Events| {
                Vec::from_iter(models.missing(events).filter(|it| it.contains(part)))
            };
            assert!(!open(&Events::default()).is_empty(), "{part}");
            assert_eq!(open(&reached), [""; 0]);
        }
    }
}
