//! The bits that a carry or a borrow passes through.

use cryptosim_catalog::host::length;
use cryptosim_reference::montgomery::{ones, power_of_two};
use num_bigint::BigUint;

/// The bits of a + b that take a carry and pass it on. `sum` may include a carry into bit 0.
pub(crate) fn rippling_carries(a: &BigUint, b: &BigUint, sum: &BigUint) -> BigUint {
    let propagates = a ^ b;
    (sum ^ &propagates) & propagates
}

/// The low `bits` bits of a − b that take a borrow and pass it on.
pub(crate) fn rippling_borrows(a: &BigUint, b: &BigUint, bits: usize) -> BigUint {
    let difference = a + power_of_two(bits.max(length(b))) - b;
    difference & (((a ^ b) & ones(bits)) ^ ones(bits))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::{Fill, Words};

    #[test]
    fn a_ripple_is_a_word_that_takes_a_carry_or_borrow_and_passes_it_on() {
        let n = |value: u32| BigUint::from(value);
        let ripples = |bits: BigUint| Words(8).any(&bits, 1..2, Fill::Ones);
        assert!(ripples(rippling_carries(&n(0x0f80), &n(0xf080), &n(0x1_0000))));
        assert!(!ripples(rippling_carries(&n(0x0f70), &n(0xf080), &n(0xfff0))));
        assert!(ripples(rippling_borrows(&n(0x01_5a00), &n(0x00_5a01), 24)));
        assert!(!ripples(rippling_borrows(&n(0x01_5a01), &n(0x00_5a01), 24)));
        assert!(!ripples(rippling_borrows(&n(0x01_5b00), &n(0x00_5a01), 24)));
    }
}
