//! The limb-wise product against the radix-2 loop that it stands in for.

use cryptosim_kernel::{Bits, Montgomery};
use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn radix_2_loop(a: &BigUint, b: &BigUint, n: &BigUint, r_bits: usize) -> BigUint {
    (0..=r_bits as u64).fold(BigUint::ZERO, |u, bit| {
        let q = u32::from(u.bit(0));
        (u + n * q + b * 2u32 * u32::from(a.bit(bit))) >> 1
    })
}

fn bits(value: &BigUint) -> Bits {
    Bits::from_limbs(value.to_u64_digits())
}

fn number() -> impl Strategy<Value = BigUint> {
    let digit = prop_oneof![Just(0), Just(u32::MAX), Just(u32::MAX), any::<u32>()];
    prop::collection::vec(digit, 9).prop_map(BigUint::new)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn products_equal_the_loop_unreduced(
        k in 2..270usize,
        spare in prop_oneof![Just(2usize), 2..140usize],
        (n, a, b) in (number(), number(), number()),
    ) {
        let n = (n % (BigUint::from(1u32) << k)) | BigUint::from(1u32);
        let bound = &n * 2u32;
        let (a, b) = (&bound - 1u32 - a % &bound, b % &bound);
        let mut montgomery = Montgomery::new(&bits(&n), k + spare);

        let mut product = montgomery.operand(&bits(&a));
        montgomery.multiply(&mut product, &montgomery.operand(&bits(&b)));
        let expected = radix_2_loop(&a, &b, &n, k + spare);
        prop_assert_eq!(Bits::from_limbs(product.clone()), bits(&expected));

        montgomery.subtract_if_at_least_modulus(&mut product);
        prop_assert_eq!(Bits::from_limbs(product), bits(&(expected % &n)));

        let mut square = montgomery.operand(&bits(&a));
        montgomery.square(&mut square);
        prop_assert_eq!(Bits::from_limbs(square), bits(&radix_2_loop(&a, &a, &n, k + spare)));
    }
}
