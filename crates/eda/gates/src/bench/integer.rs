//! A bench's integer in every lane. It is one number until the lanes disagree, which makes a crowd that stays
//! together nearly as cheap as one bench.

use std::rc::Rc;

use cryptosim_bench::program::Operator;

use crate::lanes::{Lanes, number};

const BITS: usize = 32;

#[derive(Clone)]
pub(crate) enum Integer {
    Same(i32),
    /// In two's complement. The last plane is the sign, and stands for all above it.
    Each(Rc<[Lanes]>),
}

impl Integer {
    /// With just the planes that it needs in these `lanes`, of which there is one at least.
    fn trimmed(mut planes: &[Lanes], lanes: Lanes) -> Self {
        while let [.., below, sign] = planes
            && !((*below ^ *sign) & lanes).any()
        {
            planes = &planes[..planes.len() - 1];
        }
        let each = Self::Each(planes.into());
        match lanes.groups(planes).next() {
            Some((first, group)) if group == lanes => Self::Same(each.at(first)),
            _ => each,
        }
    }

    /// From planes that have no sign.
    pub(crate) fn unsigned(mut planes: Vec<Lanes>, lanes: Lanes) -> Self {
        planes.push(Lanes::NONE);
        Self::trimmed(&planes, lanes)
    }

    /// Each group of lanes has its own value.
    pub(crate) fn gather(groups: impl Iterator<Item = (i32, Lanes)>) -> Self {
        let (mut planes, mut all) = ([Lanes::NONE; BITS], Lanes::NONE);
        for (value, lanes) in groups {
            all |= lanes;
            Lanes([value as u32 as u64, 0, 0, 0, 0, 0, 0, 0])
                .iter()
                .for_each(|bit| planes[bit] |= lanes);
        }
        Self::trimmed(&planes, all)
    }

    fn width(&self) -> usize {
        match self {
            Self::Same(value) => BITS + 1 - (value ^ value >> (BITS - 1)).leading_zeros() as usize,
            Self::Each(planes) => planes.len(),
        }
    }

    pub(crate) fn plane(&self, bit: usize) -> Lanes {
        match self {
            Self::Same(value) => Lanes::splat(value >> bit.min(BITS - 1) & 1 == 1),
            Self::Each(planes) => planes[bit.min(planes.len() - 1)],
        }
    }

    /// Those in which lanes differ.
    pub(crate) fn planes(&self) -> &[Lanes] {
        if let Self::Each(planes) = self { planes } else { &[] }
    }

    pub(crate) fn at(&self, lane: usize) -> i32 {
        match self {
            Self::Same(value) => *value,
            Self::Each(planes) => {
                ((number(planes, lane) << (64 - planes.len())) as i64 >> (64 - planes.len())) as i32
            }
        }
    }

    /// Each value that it has in these `lanes`, with those that have it.
    pub(crate) fn values(&self, lanes: Lanes) -> impl Iterator<Item = (i32, Lanes)> {
        lanes.groups(self.planes()).map(|(first, group)| (self.at(first), group))
    }

    /// Takes `value` in these `lanes`, and keeps its own in the other `live` ones.
    pub(crate) fn assign(&mut self, value: Self, lanes: Lanes, live: Lanes) {
        *self = match (&*self, value) {
            (Self::Same(own), Self::Same(other)) if *own == other => return,
            (_, value) if lanes == live => value,
            (_, value) => {
                let blended = |bit| self.plane(bit) ^ (self.plane(bit) ^ value.plane(bit)) & lanes;
                Self::trimmed(
                    &Vec::from_iter((0..self.width().max(value.width())).map(blended)),
                    live,
                )
            }
        };
    }

    /// The planes of a sum, or of a difference, with room for the carry.
    fn sum(&self, other: &Self, subtracts: bool) -> impl Iterator<Item = Lanes> {
        let mut carry = Lanes::splat(subtracts);
        (0..=self.width().max(other.width())).map(move |bit| {
            let (own, carried) = (self.plane(bit), carry);
            let passes = own ^ other.plane(bit) ^ Lanes::splat(subtracts);
            carry = own ^ (own ^ carried) & passes;
            passes ^ carried
        })
    }

    /// It is right in these `lanes`.
    pub(crate) fn apply(&self, operator: Operator, other: &Self, lanes: Lanes) -> Self {
        let plain = |left: i32, right: i32| operator.apply(left.into(), right.into()) as i32;
        match (self, operator, other) {
            (Self::Same(left), _, Self::Same(right)) => Self::Same(plain(*left, *right)),
            (_, Operator::Plus | Operator::Minus, _) => Self::trimmed(
                &Vec::from_iter(self.sum(other, operator == Operator::Minus).take(BITS)),
                lanes,
            ),
            (_, Operator::Times | Operator::Modulo, _) => {
                Self::gather(other.values(lanes).flat_map(|(right, lanes)| {
                    self.values(lanes).map(move |(left, lanes)| (plain(left, right), lanes))
                }))
            }
        }
    }

    pub(crate) fn below(&self, other: &Self) -> Lanes {
        match (self, other) {
            (Self::Same(left), Self::Same(right)) => Lanes::splat(left < right),
            _ => self.sum(other, true).last().unwrap_or_default(),
        }
    }

    pub(crate) fn equals(&self, other: &Self) -> Lanes {
        match (self, other) {
            (Self::Same(left), Self::Same(right)) => Lanes::splat(left == right),
            _ => !(0..self.width().max(other.width()))
                .fold(Lanes::NONE, |any, bit| any | self.plane(bit) ^ other.plane(bit)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_lane_has_its_own_arithmetic() {
        let values = [0, 1, -1, 2, 7, -8, 255, 46_000, -46_000];
        let pairs =
            Vec::from_iter(values.iter().flat_map(|&left| values.map(|right| [left, right])));
        let all = Lanes::from_iter(0..pairs.len());
        let [left, right] = [0, 1].map(|side| {
            Integer::gather(all.iter().map(|lane| (pairs[lane][side], Lanes::from_iter([lane]))))
        });
        let results = [Operator::Plus, Operator::Minus, Operator::Times]
            .map(|it| left.apply(it, &right, all));
        let (mut least, rest) =
            (right.clone(), left.apply(Operator::Modulo, &Integer::Same(5), all));
        least.assign(left.clone(), left.below(&right) & all, all);
        for (lane, &[a, b]) in pairs.iter().enumerate() {
            assert_eq!(results.each_ref().map(|it| it.at(lane)), [a + b, a - b, a * b]);
            assert_eq!(
                (least.at(lane), rest.at(lane), left.equals(&right).has(lane)),
                (a.min(b), a % 5, a == b)
            );
        }
        assert!(matches!(left.apply(Operator::Minus, &left, all), Integer::Same(0)));
    }
}
