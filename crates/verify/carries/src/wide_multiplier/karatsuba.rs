//! Karatsuba's product from three of half the length: z₀ = a₀·b₀, z₂ = a₁·b₁ and m = (a₀ + a₁)(b₀ + b₁). The
//! middle term z₁ is m − z₀ − z₂.

use num_bigint::BigUint;

use super::{Site, Sites, USUAL_WORDS, field};
use crate::Aim;

/// Shorter halves are multiplied whole.
const LEAST_HALF: usize = 16;

/// One product's operands, cut at bit `half`.
struct Halves {
    half: usize,
    a: [BigUint; 2],
    b: [BigUint; 2],
}

/// What one of the three inner products makes of an operand's halves.
type Inner = fn([BigUint; 2]) -> BigUint;

type Terms = fn(&Halves) -> [BigUint; 2];

fn cut(value: &BigUint, half: usize) -> [BigUint; 2] {
    [field(value, 0, half), value >> half]
}

impl Halves {
    fn z(&self, place: usize) -> BigUint {
        &self.a[place] * &self.b[place]
    }

    fn m(&self) -> BigUint {
        (&self.a[0] + &self.a[1]) * (&self.b[0] + &self.b[1])
    }

    fn z1(&self) -> BigUint {
        self.m() - self.z(0) - self.z(1)
    }

    /// A core may multiply the half sums without their carries, and add those *cross terms* to the upper half.
    fn upper_m(&self) -> [BigUint; 3] {
        let [[s, of_a], [t, of_b]] =
            [&self.a, &self.b].map(|it| cut(&(&it[0] + &it[1]), self.half));
        [(&s * &t) >> self.half, of_a * t, of_b * s]
    }
}

fn descending([x, y]: [BigUint; 2]) -> [BigUint; 2] {
    if x < y { [y, x] } else { [x, y] }
}

/// Each with whether it subtracts.
#[rustfmt::skip]
const STEPS: &[(&str, bool, Terms)] = &[
    ("a0 + a1", false, |it| it.a.clone()),
    ("b0 + b1", false, |it| it.b.clone()),
    ("the difference of a0 and a1", true, |it| descending(it.a.clone())),
    ("the difference of b0 and b1", true, |it| descending(it.b.clone())),
    ("the first cross term of m", false, |it| { let [m, first, _] = it.upper_m(); [m, first] }),
    ("the second cross term of m", false, |it| { let [m, first, second] = it.upper_m(); [m + first, second] }),
    ("m - z0", true, |it| [it.m(), it.z(0)]),
    ("(m - z0) - z2", true, |it| [it.m() - it.z(0), it.z(1)]),
    ("m - z2", true, |it| [it.m(), it.z(1)]),
    ("(m - z2) - z0", true, |it| [it.m() - it.z(1), it.z(0)]),
    ("z0 + z2", false, |it| [it.z(0), it.z(1)]),
    ("m - (z0 + z2)", true, |it| [it.m(), it.z(0) + it.z(1)]),
    ("a0*b1 + a1*b0", false, |it| [&it.a[0] * &it.b[1], &it.a[1] * &it.b[0]]),
    ("the join of z1 with z2 and z0", false, |it| [(it.z(0) >> it.half) + (it.z(1) << it.half), it.z1()]),
    ("the join of z1 with z0", false, |it| [it.z(0) >> it.half, it.z1()]),
    ("the join of z2", false, |it| [((it.z(0) >> it.half) + it.z1()) >> it.half, it.z(1)]),
];

/// The outer level, and each of its three products as a second.
pub(super) fn all(aim: &Aim) -> Vec<Sites> {
    let (outer, inner) = (aim.bits.div_ceil(2), aim.bits.div_ceil(4));
    let levels: [(&str, Option<Inner>); 4] = [
        ("", None),
        (" of z0", Some(|[low, _]| low)),
        (" of z2", Some(|[_, high]| high)),
        (" of m", Some(|[low, high]| low + high)),
    ];
    let level = |(name, within): (&str, Option<Inner>)| {
        let (half, mut sites) = (
            within.map_or(outer, |_| inner),
            Sites::new(aim, "Karatsuba", format!("in Karatsuba's product{name}")),
        );
        for &(what, subtracts, terms) in STEPS {
            let halves = move |value: &BigUint| {
                within.map_or_else(|| cut(value, half), |it| cut(&it(cut(value, outer)), half))
            };
            let site = Site::sum(what, half, move |a, b| {
                terms(&Halves { half, a: halves(a), b: halves(b) })
            });
            sites.add(
                Site { subtracts, ..site },
                &Vec::from_iter(USUAL_WORDS.into_iter().filter(|&it| it <= half)),
            );
        }
        (half >= LEAST_HALF).then_some(sites)
    };
    levels.into_iter().filter_map(level).collect()
}
