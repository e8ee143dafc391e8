//! A bit vector of any length: what crosses the boundary of a model.

use std::fmt;

/// An unsigned value as little-endian 64-bit limbs. It has no arithmetic, on purpose.
#[derive(Clone, Default)]
pub struct Bits {
    limbs: Vec<u64>,
}

impl Bits {
    /// Wraps little-endian limbs.
    pub fn from_limbs(limbs: Vec<u64>) -> Self {
        Self { limbs }
    }

    /// The limbs up to the highest that is not zero.
    pub fn limbs(&self) -> &[u64] {
        trimmed(&self.limbs)
    }

    /// Bit `index`; zero beyond the stored limbs.
    #[inline]
    pub fn bit(&self, index: usize) -> bool {
        self.limb(index / 64) >> (index % 64) & 1 == 1
    }

    /// The 64 bits that start at `offset`.
    #[inline]
    pub fn limb_at(&self, offset: usize) -> u64 {
        let pair =
            u128::from(self.limb(offset / 64 + 1)) << 64 | u128::from(self.limb(offset / 64));
        (pair >> (offset % 64)) as u64
    }

    /// The `width` bits that start at `offset`, or the first 64 of them.
    #[inline]
    pub fn bits_at(&self, offset: usize, width: usize) -> u64 {
        let is_in_one_limb = offset % 64 + width <= 64;
        low_mask(width)
            & if is_in_one_limb {
                self.limb(offset / 64) >> (offset % 64)
            } else {
                self.limb_at(offset)
            }
    }

    /// The `width` bits that start at `offset`, as limbs.
    #[inline]
    pub fn field(&self, offset: usize, width: usize) -> impl Iterator<Item = u64> {
        (0..width).step_by(64).map(move |low| self.bits_at(offset + low, (width - low).min(64)))
    }

    /// ORs `limbs` in at bit `offset`, growing as needed.
    pub fn deposit(&mut self, offset: usize, limbs: impl IntoIterator<Item = u64>) {
        for (index, limb) in (offset / 64..).zip(limbs) {
            if self.limbs.len() < index + 2 {
                self.limbs.resize(index + 2, 0);
            }
            let shifted = u128::from(limb) << (offset % 64);
            self.limbs[index] |= shifted as u64;
            self.limbs[index + 1] |= (shifted >> 64) as u64;
        }
    }

    /// Sets the value to `fields` of `width` bits each, at most 64, with the first at bit 0.
    #[inline]
    pub fn assign_fields(&mut self, width: usize, fields: impl IntoIterator<Item = u64>) {
        self.limbs.clear();
        let (rest, _) = fields.into_iter().fold((0, 0), |(limb, filled), field| {
            if filled + width < 64 {
                return (limb | field << filled, filled + width);
            }
            self.limbs.push(limb | field << filled);
            (field.unbounded_shr((64 - filled) as u32), filled + width - 64)
        });
        self.limbs.push(rest);
    }

    /// Sets the value to `limbs` and keeps the allocation.
    #[inline]
    pub fn assign(&mut self, limbs: impl IntoIterator<Item = u64>) {
        self.limbs.clear();
        self.limbs.extend(limbs);
    }

    /// Inverts bit `index`.
    pub fn flip(&mut self, index: usize) {
        self.limbs.resize(self.limbs.len().max(index / 64 + 1), 0);
        self.limbs[index / 64] ^= 1 << (index % 64);
    }

    /// Sets the value to zero and keeps the allocation.
    #[inline]
    pub fn clear(&mut self) {
        self.limbs.clear();
    }

    /// The number of bits in which `other` differs.
    #[inline]
    pub(crate) fn toggles(&self, other: &Self) -> u32 {
        match (&self.limbs[..], &other.limbs[..]) {
            ([own], [others]) => (own ^ others).count_ones(),
            // Most memories are unchanged on most edges.
            (own, others) if own == others => 0,
            (own, others) => {
                let common = own.len().min(others.len());
                let differences = own.iter().zip(others).map(|(own, others)| own ^ others);
                let rest = own[common..].iter().chain(&others[common..]).copied();
                differences.chain(rest).map(u64::count_ones).sum()
            }
        }
    }

    /// Sets the value to 32-bit `words`, lowest first, and keeps the allocation.
    pub fn assign_words(&mut self, words: &[u32]) {
        let (pairs, rest) = words.as_chunks();
        self.assign(pairs.iter().map(|&[low, high]| u64::from(high) << 32 | u64::from(low)));
        self.limbs.extend(rest.iter().map(|&word| u64::from(word)));
    }

    pub(crate) fn keep_limbs(&mut self, first: usize, count: usize) {
        self.limbs.copy_within(first..first + count, 0);
        self.limbs.truncate(count);
    }

    /// Shifts right by whole limbs.
    pub(crate) fn drop_limbs(&mut self, count: usize) {
        self.limbs.drain(..count.min(self.limbs.len()));
    }

    #[inline]
    pub(crate) fn limb(&self, index: usize) -> u64 {
        self.limbs.get(index).copied().unwrap_or(0)
    }
}

/// `limbs` up to the highest that is not zero.
pub(crate) fn trimmed(limbs: &[u64]) -> &[u64] {
    &limbs[..limbs.iter().rposition(|&limb| limb != 0).map_or(0, |top| top + 1)]
}

/// A limb with its low `bits` bits set.
#[inline]
pub(crate) const fn low_mask(bits: usize) -> u64 {
    if bits >= 64 { u64::MAX } else { (1 << bits) - 1 }
}

impl From<u64> for Bits {
    fn from(value: u64) -> Self {
        Self { limbs: vec![value] }
    }
}

impl PartialEq for Bits {
    fn eq(&self, other: &Self) -> bool {
        self.limbs() == other.limbs()
    }
}

impl Eq for Bits {}

impl fmt::Debug for Bits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut limbs = self.limbs().iter().rev();
        write!(formatter, "{:#x}", limbs.next().unwrap_or(&0))?;
        limbs.try_for_each(|limb| write!(formatter, "{limb:016x}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_reads_back_what_was_deposited_across_limbs() {
        let mut bits = Bits::default();
        bits.deposit(60, [0xabcd, 0x3]);
        assert_eq!(bits.limbs(), [0xd << 60, 0x3 << 60 | 0xabc]);
        assert_eq!(bits.field(60, 65).collect::<Vec<_>>(), [0xabcd, 1]);
        assert_eq!(bits.field(1000, 8).collect::<Vec<_>>(), [0]);
    }

    #[test]
    fn high_zero_limbs_do_not_change_the_value() {
        assert_eq!(Bits::from_limbs(vec![5, 0, 0]), Bits::from(5));
        assert_eq!(Bits::from(0), Bits::default());
    }
}
