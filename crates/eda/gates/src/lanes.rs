//! One bit in every lane. A number is a list of these, its *planes*, from the lowest bit up.

use std::ops;

const WORDS: usize = 8;

/// The copies of a core that run at once: one AVX-512 vector, or two of AVX2.
pub const LANES: usize = 64 * WORDS;

/// A bit for each lane, which also serves as a set of lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lanes(pub(crate) [u64; WORDS]);

impl Lanes {
    /// 0 in all.
    pub const NONE: Self = Self([0; WORDS]);
    /// 1 in all.
    pub const ALL: Self = Self([!0; WORDS]);

    /// The same `bit` in all.
    #[inline(always)]
    pub fn splat(bit: bool) -> Self {
        Self([u64::from(bit).wrapping_neg(); WORDS])
    }

    /// Whether it has a 1 anywhere.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) != 0
    }

    /// The bit of `lane`.
    #[inline(always)]
    pub fn has(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    /// Sets it.
    pub fn insert(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    /// How many ones it has.
    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The lowest lane with a 1.
    #[inline(always)]
    pub fn first(&self) -> Option<usize> {
        let word = self.0.iter().position(|&it| it != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    /// All those lanes, from the lowest.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(word, mut rest)| {
            std::iter::from_fn(move || {
                let lowest = (rest != 0).then(|| 64 * word + rest.trailing_zeros() as usize);
                rest &= rest.wrapping_sub(1);
                lowest
            })
        })
    }

    /// Takes `other`'s bits in these `lanes`.
    #[inline(always)]
    pub(crate) fn blend(&mut self, other: Self, lanes: Self) {
        *self ^= (*self ^ other) & lanes;
    }

    /// Splits these lanes into groups that agree in all the `planes`. Each group comes after its first lane.
    #[inline(always)]
    pub(crate) fn groups(mut self, planes: &[Self]) -> impl Iterator<Item = (usize, Self)> {
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let (first, mut group) = (self.first()?, self);
                for &plane in planes {
                    group &= plane ^ Self::splat(!plane.has(first));
                }
                self ^= group;
                Some((first, group))
            },
        )
    }
}

/// The number that `planes` hold in `lane`, or its lowest 64 bits.
#[inline(always)]
pub(crate) fn number(planes: &[Lanes], lane: usize) -> u64 {
    planes.iter().rev().fold(0, |number, plane| number << 1 | u64::from(plane.has(lane)))
}

impl FromIterator<usize> for Lanes {
    fn from_iter<T: IntoIterator<Item = usize>>(lanes: T) -> Self {
        let mut set = Self::NONE;
        lanes.into_iter().for_each(|lane| set.insert(lane));
        set
    }
}

macro_rules! bitwise {
    ($($name:ident $method:ident $assigning:ident $assign:ident),+) => {$(
        impl ops::$name for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                ops::$assigning::$assign(&mut self, other);
                self
            }
        }

        impl ops::$assigning for Lanes {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                for word in 0..WORDS {
                    self.0[word].$assign(other.0[word]);
                }
            }
        }
    )+};
}

bitwise!(
    BitAnd bitand BitAndAssign bitand_assign,
    BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign
);

impl ops::Not for Lanes {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_groups_hold_each_lane_once_with_its_equals() {
        let planes =
            [0, 1].map(|bit| Lanes::from_iter((0..LANES).filter(|it| (it % 3) >> bit & 1 == 1)));
        let groups = Vec::from_iter(Lanes::from_iter(61..500).groups(&planes));
        assert_eq!(Vec::from_iter(groups.iter().map(|it| number(&planes, it.0))), [1, 2, 0]);
        for (first, group) in groups {
            assert!(group.iter().eq((first..500).step_by(3)));
        }
    }
}
