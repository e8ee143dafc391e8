//! What the arithmetic asks of an instruction set, and the path that needs none.

/// The limb that the 52-bit multipliers of AVX-512 IFMA take.
pub(crate) const IFMA_LIMB_BITS: usize = 52;

/// Operations on 64-bit lanes. The product of two limbs is added in two parts, to one column and to
/// the next. A path whose products fit a lane puts all of it into the first part.
pub(crate) trait Lanes: Copy {
    /// One limb of each lane's number.
    type Limbs: Copy;

    const COUNT: usize;

    /// The widest limb with which the columns of numbers of `bits` bits cannot overflow.
    fn limb_bits(bits: usize) -> usize;

    /// Runs `work` with the path's instructions enabled. Only what is inlined into it gains.
    fn enabled<T>(self, work: impl FnOnce() -> T) -> T;

    fn gather(self, lane: impl Fn(usize) -> u64) -> Self::Limbs;
    fn lane(self, limbs: Self::Limbs, lane: usize) -> u64;
    fn add(self, a: Self::Limbs, b: Self::Limbs) -> Self::Limbs;
    fn and(self, a: Self::Limbs, b: Self::Limbs) -> Self::Limbs;
    fn shift_down(self, a: Self::Limbs, bits: usize) -> Self::Limbs;

    /// `sum` and the first part of a·b. Bits of `a` above its limb do not reach the part's low limb.
    fn add_low(self, sum: Self::Limbs, a: Self::Limbs, b: Self::Limbs) -> Self::Limbs;

    /// `sum` and the second part of a·b.
    fn add_high(self, sum: Self::Limbs, a: Self::Limbs, b: Self::Limbs) -> Self::Limbs;
}

/// One lane, with the limbs and the products of IFMA. So any machine tests that path's bounds.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Lanes for Portable {
    type Limbs = u64;

    const COUNT: usize = 1;

    /// A column takes 2^12 parts, which is four for each limb of a number of 53,000 bits.
    fn limb_bits(_: usize) -> usize {
        IFMA_LIMB_BITS
    }

    #[inline(always)]
    fn enabled<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn gather(self, lane: impl Fn(usize) -> u64) -> u64 {
        lane(0)
    }

    #[inline(always)]
    fn lane(self, limbs: u64, _: usize) -> u64 {
        limbs
    }

    #[inline(always)]
    fn add(self, a: u64, b: u64) -> u64 {
        a.wrapping_add(b)
    }

    #[inline(always)]
    fn and(self, a: u64, b: u64) -> u64 {
        a & b
    }

    #[inline(always)]
    fn shift_down(self, a: u64, bits: usize) -> u64 {
        a >> bits
    }

    #[inline(always)]
    fn add_low(self, sum: u64, a: u64, b: u64) -> u64 {
        sum.wrapping_add(halves(a, b).0 >> (64 - IFMA_LIMB_BITS))
    }

    #[inline(always)]
    fn add_high(self, sum: u64, a: u64, b: u64) -> u64 {
        sum.wrapping_add(halves(a, b).1)
    }
}

/// With `a` at the top of its lane, the product splits just where the limbs do.
#[inline(always)]
fn halves(a: u64, b: u64) -> (u64, u64) {
    debug_assert!(b >> IFMA_LIMB_BITS == 0, "IFMA would drop bits of b too");
    (a << (64 - IFMA_LIMB_BITS)).carrying_mul(b, 0)
}
