//! Generator 2: its answers, its corners, its sequence, and what `check` makes of its events.

mod answers;
mod corners;
mod recombination;
mod sequence;
mod suspects;

use cryptosim::BigUint;

fn two_to(exponent: usize) -> BigUint {
    BigUint::from(1u32) << exponent
}
