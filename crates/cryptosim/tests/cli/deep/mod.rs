//! Generator 2: its flags and its summary, and what `check` makes of its events.

mod sequence;
mod suspects;

use cryptosim::BigUint;

fn two_to(exponent: usize) -> BigUint {
    BigUint::from(1u32) << exponent
}
