//! Booth's recoding, in radix 4 and 8. A digit is signed, and so is a word within a tile.

use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use super::{Site, Sites, USUAL_WORDS};
use crate::algorithm::{Algorithm, EventTable, Listing, Observed, Status};
use crate::{Aim, Case};

const FAMILY: &str = "Booth";

/// The bits of a digit in each radix.
const DIGITS: [usize; 2] = [2, 3];

/// Radix 8 works out three times the multiplicand ahead.
pub(super) fn triples(aim: &Aim) -> Sites {
    let mut sites = Sites::new(aim, FAMILY, "in Booth's radix 8".to_owned());
    sites.add(Site::sum("a + 2a", aim.bits, |a, _| [a.clone(), a << 1u32]), &USUAL_WORDS);
    sites.add(Site::sum("b + 2b", aim.bits, |_, b| [b.clone(), b << 1u32]), &USUAL_WORDS);
    sites
}

/// The one product of a digit and a word that needs a bit more than all others.
struct Meeting {
    is_a_recoded: bool,
    word_bits: usize,
    digit_bits: usize,
    /// The word of the recoded operand, and that of the other.
    tile: [usize; 2],
}

/// The most negative digit against the most negative word, in each tile.
pub(super) struct Digits {
    aim: Aim,
    listing: Listing,
    meetings: Vec<Meeting>,
}

/// Whether the `bits` of `value` below `end` are a one and then zeros.
fn is_most_negative(value: &BigUint, end: usize, bits: usize) -> bool {
    value.bit(end as u64 - 1)
        && (end.saturating_sub(bits)..end - 1).all(|bit| !value.bit(bit as u64))
}

impl Meeting {
    fn happens(&self, Case { a, b, .. }: &Case) -> bool {
        let (&Self { word_bits, digit_bits, tile, .. }, (recoded, other)) =
            (self, if self.is_a_recoded { (a, b) } else { (b, a) });
        let mut ends = (digit_bits..=word_bits).step_by(digit_bits);
        // A digit looks at the bit below it too.
        is_most_negative(other, (tile[1] + 1) * word_bits, word_bits)
            && ends.any(|end| {
                is_most_negative(recoded, tile[0] * word_bits + end, (digit_bits + 1).min(end))
            })
    }
}

impl Digits {
    pub(super) fn new(aim: &Aim) -> Self {
        let (mut listing, mut meetings) = (Listing::new(FAMILY, "in Booth's recoding"), Vec::new());
        for (word_bits, digit_bits) in
            USUAL_WORDS.into_iter().flat_map(|it| DIGITS.map(|digit| (it, digit)))
        {
            let words = aim.bits / word_bits;
            for (is_a_recoded, place) in [true, false]
                .into_iter()
                .flat_map(|it| (0..words * words).map(move |place| (it, place)))
            {
                let (tile @ [own, other], [x, y]) = (
                    [place / words, place % words],
                    if is_a_recoded { ['a', 'b'] } else { ['b', 'a'] },
                );
                let fits = power_of_two((other + 1) * word_bits - 1) < aim.largest_modulus();
                let what = format!(
                    "the most negative digit of radix {} in {word_bits}-bit word {own} of {x}, against the most negative word {other} of {y}",
                    1 << digit_bits
                );
                listing.add(&what, Status::open_if(fits, "no operand is that large"));
                meetings.push(Meeting { is_a_recoded, word_bits, digit_bits, tile });
            }
        }
        Self { aim: aim.clone(), listing, meetings }
    }
}

impl Algorithm for Digits {
    fn table(&self) -> &dyn EventTable {
        &self.listing
    }

    fn observe(&self, Observed { case, .. }: &Observed, hit: &mut dyn FnMut(usize)) {
        self.meetings.iter().enumerate().filter(|it| it.1.happens(case)).for_each(|it| hit(it.0));
    }

    /// Every word of one operand is the most negative, and the other has such a digit in each.
    fn propose(&self, _: &[bool], random: &mut Random) -> Vec<Case> {
        let (aim, mut cases) = (&self.aim, Vec::new());
        for word_bits in USUAL_WORDS {
            let repeated = |bit: usize| {
                (ones(aim.bits.next_multiple_of(word_bits)) / ones(word_bits)) << bit
                    & ones(aim.bits)
            };
            for bit in [word_bits - 1, 5] {
                let (digits, words) = (repeated(bit), repeated(word_bits - 1));
                cases.extend([
                    aim.case_of(digits.clone(), words.clone(), random),
                    aim.case_of(words, digits, random),
                ]);
            }
        }
        cases
    }
}
