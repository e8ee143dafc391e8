//! Multipliers that are not built from rows of the core's own words: Karatsuba's, Booth's, and tiles for DSP blocks.
//! Every addition goes word by word through the datapath, and each product is checked against num-bigint.

use cryptosim::BigUint;

use crate::datapath::{Datapath, Site};
use crate::multipliers::Case;

/// Words of the datapath's present width, the lowest first.
type Number = Vec<u64>;

type Family = fn(&mut Datapath, &BigUint, &BigUint);

const BITS: usize = 256;

pub(crate) const FAMILIES: [(&str, Family); 3] =
    [("Karatsuba", karatsubas), ("Booth", booths), ("Tiles", tiles)];

pub(crate) fn observe<'a>(family: Family, cases: impl Iterator<Item = &'a Case>) -> Datapath {
    let mut path = Datapath::new(32, 0);
    for case in cases.filter(|it| it.a < it.n && it.b < it.n) {
        path.restart();
        family(&mut path, &case.a, &case.b);
        family(&mut path, &case.b, &case.a);
    }
    path
}

fn use_words(path: &mut Datapath, bits: usize) {
    (path.bits, path.ones) = (bits, u64::MAX >> (64 - bits));
}

fn split(path: &Datapath, value: &BigUint, count: usize) -> Number {
    let digits = value.to_u64_digits();
    let digit = |place: usize| u128::from(digits.get(place).copied().unwrap_or(0));
    let word = |low: usize| {
        ((digit(low / 64 + 1) << 64 | digit(low / 64)) >> (low % 64)) as u64 & path.ones
    };
    (0..count).map(|place| word(place * path.bits)).collect()
}

fn join(path: &Datapath, number: &[u64]) -> BigUint {
    number.iter().rev().fold(BigUint::ZERO, |high, &word| (high << path.bits) + word)
}

/// x += y, or x -= y as the sum of its complement and one.
fn combine(path: &mut Datapath, site: Site, x: &mut [u64], y: &[u64], subtracts: bool) {
    let mut carry = subtracts;
    for (place, word) in x.iter_mut().enumerate() {
        let other = y.get(place).copied().unwrap_or(0) ^ if subtracts { path.ones } else { 0 };
        path.note(site.at(place), "passes", carry != subtracts && *word ^ other == path.ones);
        carry = path.add_unnoted(word, other, carry);
    }
}

/// The operands have an even count of words, and perhaps one more for a carry.
fn karatsuba(
    path: &mut Datapath,
    [a, b]: [&[u64]; 2],
    levels: usize,
    order: usize,
    row: usize,
) -> Number {
    if levels == 0 {
        return split(path, &(join(path, a) * join(path, b)), a.len() + b.len());
    }
    let half = a.len() / 2;
    let sums = [(a, "a0 + a1"), (b, "b0 + b1")].map(|(whole, step)| {
        let mut sum = [&whole[half..], &[0]].concat();
        sum.truncate(half + 1);
        combine(path, Site::row(step, row), &mut sum, &whole[..half], false);
        sum
    });
    let mut inner =
        |place: usize, a, b| karatsuba(path, [a, b], levels - 1, order, 3 * row + place);
    let [mut low, high, mut middle] = [
        inner(1, &a[..half], &b[..half]),
        inner(2, &a[half..], &b[half..]),
        inner(3, &sums[0], &sums[1]),
    ];
    middle.truncate(2 * half + 1);
    for (step, term) in
        [[("less z0", &low), ("then less z2", &high)], [("less z2", &high), ("then less z0", &low)]]
            [order]
    {
        combine(path, Site::row(step, row), &mut middle, term, true);
    }
    low.extend(high);
    combine(path, Site::row("join", row), &mut low[half..], &middle, false);
    low
}

fn karatsubas(path: &mut Datapath, a: &BigUint, b: &BigUint) {
    for (bits, levels, order) in
        [32, 64].into_iter().flat_map(|it| [(it, 1, 0), (it, 1, 1), (it, 2, 0), (it, 2, 1)])
    {
        use_words(path, bits);
        path.begin(format_args!("{levels} levels in {bits}-bit words, order {order}"));
        let [x, y] = [a, b].map(|it| split(path, it, BITS / bits));
        let product = karatsuba(path, [&x, &y], levels, order, 0);
        assert_eq!(join(path, &product), a * b);
    }
}

/// The signed digits of `word`, each from `width` bits and the one below them.
fn digits(word: u64, bits: usize, width: usize) -> Vec<i128> {
    let window = |low: usize| (i128::from(word) << 1 >> low) & ((2 << width) - 1);
    (0..=bits).step_by(width).map(window).map(|it| (it + 1) / 2 - (it >> width << width)).collect()
}

fn booths(path: &mut Datapath, a: &BigUint, b: &BigUint) {
    for bits in [16, 32, 64] {
        use_words(path, bits);
        path.begin(format_args!("{bits}-bit words"));
        let [x, y, twice] = [a, b, &(b * 2u32)].map(|it| split(path, it, BITS / bits + 1));
        let mut triple = y.clone();
        combine(path, Site::row("3b", 0), &mut triple, &twice, false);
        assert_eq!(join(path, &triple), b * 3u32);
        for (row, &word) in x.iter().enumerate() {
            for (width, step) in [(2, "radix 4"), (3, "radix 8")] {
                let digits = digits(word, bits, width);
                assert_eq!(
                    digits.iter().rev().fold(0, |high, digit| (high << width) + digit),
                    word.into()
                );
                let is_most_negative = digits.contains(&-(1 << (width - 1)));
                for (place, &other) in y.iter().enumerate() {
                    path.note(
                        Site::row(step, row).at(place),
                        "both most negative",
                        is_most_negative && other == 1 << (bits - 1),
                    );
                }
            }
        }
    }
}

fn tiles(path: &mut Datapath, a: &BigUint, b: &BigUint) {
    for (digit_bits, bits) in [(17, 17), (17, 24), (17, 26)] {
        use_words(path, digit_bits);
        let digits = split(path, a, BITS.div_ceil(digit_bits));
        use_words(path, bits);
        path.begin(format_args!("{digit_bits} x {bits}"));
        let (pieces, mut running, mut done) =
            (split(path, b, BITS.div_ceil(bits) + 1), BigUint::ZERO, BigUint::ZERO);
        for (row, &digit) in digits.iter().enumerate() {
            let products = Vec::from_iter(pieces.iter().map(|&piece| path.multiply(digit, piece)));
            let (mut whole, highs): (Number, Number) =
                products.iter().map(|it| (it.low, it.high)).unzip();
            combine(path, Site::row("parts", row), &mut whole[1..], &highs, false);
            let earlier = split(path, &running, whole.len());
            combine(path, Site::row("running sum", row), &mut whole, &earlier, false);
            done += BigUint::from(whole[0] % (1 << digit_bits)) << (row * digit_bits);
            running = join(path, &whole) >> digit_bits;
        }
        assert_eq!(done + (running << (digits.len() * digit_bits)), a * b);
    }
}
