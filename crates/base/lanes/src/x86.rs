//! The AVX2 and AVX-512 IFMA paths.

use std::arch::x86_64::{__m256i, __m512i, _mm256_mul_epu32};
use std::arch::x86_64::{_mm512_madd52hi_epu64, _mm512_madd52lo_epu64};

use fearless_simd::prelude::*;
use fearless_simd::{kernel, u64x4, u64x8};

use crate::path::{IFMA_LIMB_BITS, Lanes};

/// The operations that need no intrinsic of their own.
macro_rules! plain_operations {
    () => {
        #[inline(always)]
        fn enabled<T>(self, work: impl FnOnce() -> T) -> T {
            self.0.vectorize(work)
        }

        #[inline(always)]
        fn gather(self, lane: impl Fn(usize) -> u64) -> Self::Limbs {
            Self::Limbs::from_fn(self.0, lane)
        }

        #[inline(always)]
        fn lane(self, limbs: Self::Limbs, lane: usize) -> u64 {
            limbs[lane]
        }

        #[inline(always)]
        fn add(self, a: Self::Limbs, b: Self::Limbs) -> Self::Limbs {
            a + b
        }

        #[inline(always)]
        fn and(self, a: Self::Limbs, b: Self::Limbs) -> Self::Limbs {
            a & b
        }

        #[inline(always)]
        fn shift_down(self, a: Self::Limbs, bits: usize) -> Self::Limbs {
            a >> bits as u32
        }
    };
}

/// Four lanes with 32 × 32-bit multipliers.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(pub(crate) fearless_simd::Avx2);

kernel!(
    #[inline(always)]
    fn product(simd: Avx2, a: __m256i, b: __m256i) -> __m256i {
        _mm256_mul_epu32(a, b)
    }
);

impl Lanes for Avx2 {
    type Limbs = u64x4<fearless_simd::Avx2>;

    const COUNT: usize = 4;

    /// A column takes two products for each limb, and a carry that is less than one more.
    fn limb_bits(bits: usize) -> usize {
        let fits = |&width: &usize| 2 * bits.div_ceil(width) < 1 << (64 - 2 * width);
        (25..=29).rfind(fits).unwrap_or(24)
    }

    plain_operations!();

    #[inline(always)]
    fn add_low(self, sum: Self::Limbs, a: Self::Limbs, b: Self::Limbs) -> Self::Limbs {
        sum + Self::Limbs::simd_from(self.0, product(self.0, a.into(), b.into()))
    }

    #[inline(always)]
    fn add_high(self, sum: Self::Limbs, _: Self::Limbs, _: Self::Limbs) -> Self::Limbs {
        sum
    }
}

/// Eight lanes with 52 × 52-bit multipliers.
#[derive(Clone, Copy)]
pub(crate) struct Ifma(pub(crate) fearless_simd::Avx512);

kernel!(
    #[inline(always)]
    fn add_low(simd: Avx512, sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
        _mm512_madd52lo_epu64(sum, a, b)
    }
);

kernel!(
    #[inline(always)]
    fn add_high(simd: Avx512, sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
        _mm512_madd52hi_epu64(sum, a, b)
    }
);

impl Lanes for Ifma {
    type Limbs = u64x8<fearless_simd::Avx512>;

    const COUNT: usize = 8;

    fn limb_bits(_: usize) -> usize {
        IFMA_LIMB_BITS
    }

    plain_operations!();

    #[inline(always)]
    fn add_low(self, sum: Self::Limbs, a: Self::Limbs, b: Self::Limbs) -> Self::Limbs {
        add_low(self.0, sum.into(), a.into(), b.into()).simd_into(self.0)
    }

    #[inline(always)]
    fn add_high(self, sum: Self::Limbs, a: Self::Limbs, b: Self::Limbs) -> Self::Limbs {
        add_high(self.0, sum.into(), a.into(), b.into()).simd_into(self.0)
    }
}
