//! Word-level multipliers. Their events are the carries that pass through a word: its two addends
//! come to all ones, and a carry comes in.

mod columns;
mod digits;
mod knob;
mod model;
mod row;
mod scanning;
mod solver;
mod unit;
mod variant;
mod word_case;

use rayon::prelude::*;

use self::model::{Multiplier, Pairing};
use self::variant::Variant;
use crate::algorithm::{Algorithm, MOST_WORDS_IN_FULL};
use crate::{Aim, Work};

/// Every variant or just the usual ones, with its operands in each order that makes a difference to it.
pub(crate) fn all(aim: &Aim, only_usual: bool) -> Vec<Box<dyn Algorithm>> {
    let (is_long, mut words) = (aim.words() > MOST_WORDS_IN_FULL, aim.words());
    let mut variants = Variant::plain(is_long || only_usual);
    if aim.work == Work::Montmul {
        // A core whose R has a spare word runs a row more.
        let word_bits = aim.model_word_bits();
        words +=
            usize::from(aim.r_bits.is_multiple_of(word_bits) && aim.r_bits > words * word_bits);
        variants.extend(Variant::montgomery(is_long || only_usual, words));
    }
    let pairings = |variant: Variant| -> &[Pairing] {
        match (aim.squares_only || variant.is_square(), is_long, variant.takes_product()) {
            (true, ..) => &[Pairing::Square],
            (false, true, _) => &[Pairing::Straight],
            (false, false, true) => &[Pairing::Straight, Pairing::Square],
            (false, false, false) => &[Pairing::Straight, Pairing::Swapped],
        }
    };
    let paired = |variant| pairings(variant).iter().map(move |&pairing| (variant, pairing));
    let all: Vec<_> = variants.into_iter().flat_map(paired).collect();
    let build = |(variant, pairing)| Box::new(Multiplier::new(aim, words, variant, pairing)) as _;
    all.into_par_iter().map(build).collect()
}

#[cfg(test)]
mod tests {
    use cryptosim_reference::montgomery::Constants;
    use cryptosim_reference::random::Random;

    use super::unit::Recorder;
    use super::word_case::WordCase;
    use super::*;

    #[test]
    fn every_variant_computes_its_product() {
        for (bits, word_bits) in [(8, 8), (40, 8), (85, 17), (256, 64), (300, 100), (384, 128)] {
            let (work, r_bits, modulus) = (Work::Montmul, bits, None);
            let aim = Aim { work, squares_only: false, bits, word_bits, r_bits, modulus, seed: 0 };
            let (format, words, mut random) =
                (aim.format(), aim.words(), Random::new(1, "test", 0));
            let variants = [Variant::plain(false), Variant::montgomery(false, words)].concat();
            for (_, &variant) in
                (0..100).flat_map(|round| variants.iter().map(move |it| (round, it)))
            {
                let mut case = aim.patterned(&mut random);
                if variant.is_square() {
                    case.b = case.a.clone();
                }
                let draft = WordCase::of(&case, format, words);
                let t = format.join(&draft.run(variant, &mut Recorder(format, drop)));
                let expected = match variant.reduces() {
                    true => {
                        Constants::new(case.modulus, bits).product(&case.a, &case.b).raw << bits
                    }
                    false => case.a * case.b,
                };
                assert_eq!(t, expected, "{variant:?} at {bits} bits");
            }
        }
    }
}
