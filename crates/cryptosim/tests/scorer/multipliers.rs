//! Runs every multiplier on a case, and checks each against num-bigint.

use cryptosim::BigUint;

use crate::columns::{self, Doubling};
use crate::datapath::{Datapath, Modulus, Words};
use crate::rows::{self, Row};

pub(crate) struct Case {
    pub(crate) n: BigUint,
    pub(crate) a: BigUint,
    pub(crate) b: BigUint,
}

/// The events of `words` words of `bits` bits that `cases` cause. Cases with an operand at or above
/// N count for nothing, since these multipliers do not take them.
pub(crate) fn observe(bits: usize, words: usize, cases: impl Iterator<Item = Case>) -> Datapath {
    let mut path = Datapath::new(bits, words);
    let naming = Case { n: 1u32.into(), a: BigUint::ZERO, b: BigUint::ZERO };
    run(&mut path, &naming);
    path.caused.fill(false);
    for case in cases.filter(|case| case.a < case.n && case.b < case.n) {
        run(&mut path, &case);
    }
    path
}

fn run(path: &mut Datapath, case: &Case) {
    let [n, a, b] = [&case.n, &case.a, &case.b].map(|value| split(path, value));
    let (modulus, whole) = (Modulus::new(n), &case.a * &case.b);
    let product = split(path, &whole);
    path.restart();

    path.begin(format_args!("columns, reduction"));
    let raw = columns::reduce(path, &product, &modulus);
    path.begin(format_args!("final subtraction"));
    let result = rows::subtract(path, &raw, &modulus);
    let result = result.iter().rev().fold(BigUint::ZERO, |high, &word| (high << path.bits) + word);
    assert!(result < case.n);
    assert_eq!((result << (path.bits * path.words)) % &case.n, whole % &case.n);

    // A core may scan either operand in its outer loop.
    for (outer, x, y) in [("a", &a, &b), ("b", &b, &a)] {
        for row in Row::ALL {
            path.begin(format_args!("CIOS, {row:?}, over {outer}"));
            assert_eq!(row.cios(path, x, y, &modulus), raw);
            path.begin(format_args!("SOS product, {row:?}, over {outer}"));
            assert_eq!(row.product(path, x, y), product);
        }
        path.begin(format_args!("FIOS, over {outer}"));
        assert_eq!(rows::fios(path, x, y, &modulus), raw);
        path.begin(format_args!("Comba, over {outer}"));
        assert_eq!(columns::comba(path, x, y), product);
        path.begin(format_args!("FIPS, over {outer}"));
        assert_eq!(columns::fips(path, x, y, &modulus), raw);
    }
    for row in Row::ALL {
        path.begin(format_args!("SOS reduction, {row:?}"));
        assert_eq!(row.reduce(path, product, &modulus), raw);
    }
    for block in [2, 4] {
        if block < path.words {
            path.begin(format_args!("reduction in blocks of {block}"));
            assert_eq!(rows::reduce_in_blocks(path, product, &modulus, block), raw);
        }
    }
    // These come last, so that leaving them out renumbers no event.
    if a == b {
        for row in Row::ALL {
            path.begin(format_args!("square by rows, {row:?}"));
            assert_eq!(row.square(path, &a), product);
        }
        for doubling in Doubling::ALL {
            path.begin(format_args!("square by columns, {doubling:?}"));
            assert_eq!(doubling.square(path, &a), product);
        }
    }
}

fn split(path: &Datapath, value: &BigUint) -> Words {
    let digits = value.to_u64_digits();
    std::array::from_fn(|i| {
        let bit = i * path.bits;
        digits.get(bit / 64).map_or(0, |digit| digit >> (bit % 64) & path.ones)
    })
}
