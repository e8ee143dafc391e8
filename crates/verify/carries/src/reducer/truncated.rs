//! Barrett's estimate from a product that leaves out its low columns. What those would have carried up can cost
//! further corrections.

use cryptosim_reference::montgomery::power_of_two;
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use super::wide;
use crate::algorithm::{Algorithm, EventTable, Listing, Observed, Status};
use crate::words::Format;
use crate::{Aim, Case, Work};

const MOST_CORRECTIONS: usize = 3;

pub(crate) struct Truncated {
    aim: Aim,
    format: Format,
    /// The columns that it keeps, of those whose products lie wholly below the quotient.
    guard_columns: usize,
    listing: Listing,
}

impl Truncated {
    pub(crate) fn all(aim: &Aim) -> impl Iterator<Item = Self> {
        let shapes = [16, 32, 64]
            .into_iter()
            .filter(|it| 2 * it <= aim.bits)
            .flat_map(|it| [(it, 0), (it, 1)]);
        shapes.map(|(word_bits, guard_columns)| {
            let guard = if guard_columns == 0 { "no" } else { "one" };
            let mut listing = Listing::new(
                "truncated Barrett",
                format!("in Barrett's reduction from {word_bits}-bit columns with {guard} guard"),
            );
            listing.add_each(MOST_CORRECTIONS, |it| {
                (
                    format!("an estimate that the dropped columns leave {} too low", it + 1),
                    Status::Open,
                )
            });
            Self { aim: aim.clone(), format: Format::new(word_bits), guard_columns, listing }
        })
    }
}

impl Algorithm for Truncated {
    fn table(&self) -> &dyn EventTable {
        &self.listing
    }

    fn observe(
        &self,
        Observed { case: Case { modulus, a, b }, .. }: &Observed,
        hit: &mut dyn FnMut(usize),
    ) {
        let (bits, wide, word_bits) = (modulus.bits() as usize, a * b, self.format.bits);
        let factors = [&wide >> (bits - 1), power_of_two(2 * bits) / modulus];
        let columns = ((bits + 1) / word_bits).saturating_sub(1 + self.guard_columns);
        let words = self.format.split(&factors[0], columns);
        let row = |(place, &word): (usize, &u128)| {
            ((&factors[1] % power_of_two((columns - place) * word_bits)) * word)
                << (place * word_bits)
        };
        let (whole, dropped) =
            (&factors[0] * &factors[1], words.iter().enumerate().map(row).sum::<BigUint>());
        let estimate = (&whole - dropped) >> (bits + 1);
        if estimate != whole >> (bits + 1) {
            let corrections = usize::try_from(wide / modulus - estimate).unwrap_or(usize::MAX);
            (corrections <= MOST_CORRECTIONS).then(|| hit(corrections - 1));
        }
    }

    /// The estimate is lowest for a large product with a small residue, as (N − x)(N − y) is.
    fn propose(&self, _: &[bool], random: &mut Random) -> Vec<Case> {
        let aim = &self.aim;
        let case = |_| {
            let near_top = aim.largest_modulus() - (random.bits(aim.bits - 3) << 1u32);
            let modulus = aim.modulus.clone().unwrap_or(if random.index(4) == 0 {
                aim.draw_modulus(random)
            } else {
                near_top
            });
            let short_bits = (modulus.bits() as usize / 2)
                .saturating_sub(random.index(2) * self.format.bits / 2 + random.index(4));
            let [a, b] = [(); 2].map(|()| &modulus - 1u32 - random.bits(short_bits) % &modulus);
            if aim.work == Work::Reduce {
                Case::single(modulus, a * b)
            } else {
                Case { modulus, a, b }
            }
        };
        (0..wide::proposals(aim)).map(case).collect()
    }
}
