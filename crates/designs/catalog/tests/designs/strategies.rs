//! Seeded jobs with edge-shaped operands.

use cryptosim_catalog::Job;
use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(2004);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Below 2^`bits`: small, near the top, one bit, runs of zeros and ones, or uniform.
fn shaped(bits: usize) -> impl Strategy<Value = BigUint> {
    let top = BigUint::from(1u32) << bits;
    let bytes = |byte: BoxedStrategy<u8>| {
        prop::collection::vec(byte, bits / 8 + 1).prop_map(|bytes| BigUint::from_bytes_le(&bytes))
    };
    prop_oneof![
        (0..4u32).prop_map(BigUint::from),
        (1..5u32).prop_map(move |less| (BigUint::from(4u32) << bits) - less),
        (0..=bits).prop_map(|bit| BigUint::from(1u32) << bit),
        bytes(prop_oneof![Just(0), Just(0xff)].boxed()),
        bytes(any::<u8>().boxed()),
        bytes(any::<u8>().boxed()),
    ]
    .prop_map(move |value| value % &top)
}

/// A job whose modulus fits in `bits` and mostly fills them. H may be zero, or above K.
pub(crate) fn job(bits: usize) -> impl Strategy<Value = Job> {
    let exponent_bits = prop_oneof![4 => 0..12usize, 1 => bits.min(70)..bits.min(70) + 9];
    let exponent = exponent_bits.prop_flat_map(|length| (shaped(length), Just(length)));
    (shaped(bits), prop::bool::weighted(0.8), shaped(bits), any::<bool>(), exponent).prop_map(
        move |(mut modulus, is_full, base, from_top, (exponent, exponent_bits))| {
            modulus.set_bit(0, true);
            if is_full || modulus.bits() == 1 {
                modulus.set_bit(bits as u64 - 1, true);
            }
            let base = if from_top { &modulus - 1u32 - base % &modulus } else { base };
            Job::new(modulus, exponent, base).unwrap().with_exponent_bits(exponent_bits).unwrap()
        },
    )
}

/// K from `sizes`, with a job for it.
pub(crate) fn sized_job(
    sizes: impl Strategy<Value = usize>,
) -> impl Strategy<Value = (usize, Job)> {
    sizes.prop_flat_map(|bits| (Just(bits), job(bits)))
}

pub(crate) fn small_job(modulus: u32, exponent: u32, base: u32) -> Job {
    Job::new(modulus.into(), exponent.into(), base.into()).unwrap()
}

/// A job of exactly `bits` bits whose exponent is `exponent_bits` long.
pub(crate) fn full_job(bits: usize, exponent_bits: usize) -> Job {
    let ones = |bits: usize| (BigUint::from(1u32) << bits) - 1u32;
    let modulus = (ones(bits) - ones(bits) / 11u32) | BigUint::from(1u32);
    let exponent = ones(exponent_bits) - ones(exponent_bits) / 13u32;
    Job::new(modulus, exponent, ones(bits) / 37u32).unwrap()
}
