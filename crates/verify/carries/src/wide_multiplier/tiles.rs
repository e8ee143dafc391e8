//! Rows of DSP blocks. Each row multiplies one digit of an operand by the pieces of the other.

use num_bigint::BigUint;

use super::{Site, Sites, field};
use crate::Aim;

/// The bits of a digit and of a piece, as the blocks of Lattice, Intel and AMD take them without their signs.
const TILES: [(usize, usize); 5] = [(17, 17), (17, 24), (17, 26), (24, 17), (26, 17)];

/// The low and the high parts of `digit` times each piece of `value`, each in its place above the first piece.
fn parts(digit: &BigUint, value: &BigUint, piece_bits: usize) -> [BigUint; 2] {
    let digit = u64::try_from(digit).unwrap_or(0);
    let (words, pieces) = (value.to_u64_digits(), (value.bits() as usize).div_ceil(piece_bits));
    let word = |place: usize| u128::from(words.get(place).copied().unwrap_or(0));
    let mut lows = vec![0u32; (pieces * piece_bits).div_ceil(32) + 1];
    for low in (0..pieces).map(|it| it * piece_bits) {
        let piece = ((word(low / 64 + 1) << 64 | word(low / 64)) >> (low % 64)) as u64;
        let part = (piece.wrapping_mul(digit) & ((1 << piece_bits) - 1)) << (low % 32);
        lows[low / 32] |= part as u32;
        lows[low / 32 + 1] |= (part >> 32) as u32;
    }
    let lows = BigUint::new(lows);
    [value * digit - &lows, lows].map(|it| it >> piece_bits)
}

pub(super) fn all(aim: &Aim) -> Vec<Sites> {
    let variant = |((digit_bits, piece_bits), scanned): ((usize, usize), char)| {
        let context = format!(
            "in tiles of {digit_bits} x {piece_bits} bits with a row for each digit of {scanned}"
        );
        let mut sites = Sites::new(aim, "DSP tiles", context);
        let ordered =
            move |a: &'_ BigUint,
                  b: &'_ BigUint,
                  with: &dyn Fn(&BigUint, &BigUint) -> [BigUint; 2]| {
                if scanned == 'a' { with(a, b) } else { with(b, a) }
            };
        for (row, low) in (0..aim.bits).step_by(digit_bits).enumerate() {
            let running = move |x: &BigUint, y: &BigUint| {
                [(field(x, 0, low) * y) >> low, field(x, low, digit_bits) * y]
            };
            let own =
                move |x: &BigUint, y: &BigUint| parts(&field(x, low, digit_bits), y, piece_bits);
            if row > 0 {
                let what = format!("the running sum, in row {row}");
                sites.add(
                    Site::sum(&what, aim.bits, move |a, b| ordered(a, b, &running)),
                    &[piece_bits],
                );
            }
            // A longer digit leaves high parts that overlap.
            if digit_bits <= piece_bits {
                let what = format!("the sum of the tiles' parts above the first, in row {row}");
                sites.add(
                    Site::sum(&what, aim.bits, move |a, b| ordered(a, b, &own)),
                    &[piece_bits],
                );
            }
        }
        sites
    };
    TILES
        .into_iter()
        .filter(|it| 2 * it.1 < aim.bits)
        .flat_map(|it| [(it, 'a'), (it, 'b')])
        .map(variant)
        .collect()
}
