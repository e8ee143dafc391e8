//! Counting ones in each lane.

use cryptosim_kernel::Isa;
use fearless_simd::dispatch;

use crate::{LANES, Lanes};

/// A count for each lane, as planes.
#[derive(Clone, Debug, Default)]
pub struct Counter(Vec<Lanes>);

impl Counter {
    /// Sets every count to 0.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds all the `bits`, and leaves none. A full adder takes two of them and gives one carry, which weighs
    /// twice as much, so each bit costs one adder in all.
    #[inline(always)]
    pub(crate) fn absorb(&mut self, bits: &mut Vec<Lanes>) {
        let mut weight = 0;
        while bits.iter().any(|it| it.any()) {
            if weight == self.0.len() {
                self.0.push(Lanes::NONE);
            }
            bits.resize(bits.len().next_multiple_of(2), Lanes::NONE);
            let (mut sum, pairs) = (self.0[weight], bits.len() / 2);
            for pair in 0..pairs {
                let (one, other) = (bits[2 * pair], bits[2 * pair + 1]);
                bits[pair] = one & other | sum & (one ^ other);
                sum ^= one ^ other;
            }
            bits.truncate(pairs);
            self.0[weight] = sum;
            weight += 1;
        }
        bits.clear();
    }

    /// The count of each lane.
    pub fn counts(&self) -> [u64; LANES] {
        let mut counts = [0; LANES];
        dispatch!(Isa::detect().0, _ => {
            for (weight, plane) in self.0.iter().enumerate() {
                for (counts, word) in counts.as_chunks_mut::<64>().0.iter_mut().zip(plane.0) {
                    for (lane, count) in counts.iter_mut().enumerate() {
                        *count |= (word >> lane & 1) << weight;
                    }
                }
            }
        });
        counts
    }

    /// Over these `lanes`, the sum of the counts and the sum of their squares.
    pub fn sums(&self, lanes: Lanes) -> [u128; 2] {
        let (mut sum, mut squares) = (0, 0);
        dispatch!(Isa::detect().0, _ => {
            for (weight, &plane) in self.0.iter().enumerate() {
                let ones = u128::from((plane & lanes).count());
                sum += ones << weight;
                squares += ones << (2 * weight);
                for (lower, &other) in self.0[..weight].iter().enumerate() {
                    squares += u128::from((plane & other & lanes).count()) << (weight + lower + 1);
                }
            }
        });
        [sum, squares]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_lane_counts_its_own_ones() {
        let mut counter = Counter::default();
        for steps in [1..4, 4..400, 400..LANES] {
            counter.absorb(&mut steps.map(|first| Lanes::from_iter(first..LANES)).collect());
        }
        assert!(counter.counts().into_iter().eq(0..LANES as u64));
        assert_eq!(counter.sums(Lanes::from_iter([3, 64, 511])), [578, 9 + 4096 + 511 * 511]);
    }
}
