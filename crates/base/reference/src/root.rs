//! Square roots modulo an odd prime.

use num_bigint::BigUint;
use num_traits::{One, Zero};

/// Either root of `square`, which is below `p`. If `p` is no prime, a root may be missed.
pub fn square_root(square: &BigUint, p: &BigUint) -> Option<BigUint> {
    let candidate = if p.bit(1) {
        square.modpow(&((p + 1u32) >> 2u32), p)
    } else if p.bit(2) {
        // Atkin's formula. For p = 5 mod 8, 2 is no square, and so `unit` is a root of −1.
        let power = (square * 2u32).modpow(&(p >> 3u32), p);
        let unit = square * 2u32 * &power * &power % p;
        square * power * (unit + p - 1u32) % p
    } else {
        by_cipolla(square.clone(), p)?
    };
    (&candidate * &candidate % p == *square).then_some(candidate)
}

/// Cipolla's method: in GF(p²) with ω² = t² − `square`, (t + ω)^((p+1)/2) is a root.
pub(crate) fn by_cipolla(square: BigUint, p: &BigUint) -> Option<BigUint> {
    let half = p >> 1u32;
    let is_residue = |value: &BigUint| value.modpow(&half, p) <= BigUint::one();
    if square.is_zero() || !is_residue(&square) {
        return square.is_zero().then_some(square);
    }
    let omega_squared = |t: u32| (BigUint::from(t) * t + p - &square) % p;
    let t = (0..1024).find(|&t| !is_residue(&omega_squared(t)))?;
    let (omega_squared, exponent) = (omega_squared(t), half + 1u32);
    let times = |[a, b]: &[BigUint; 2], [c, d]: &[BigUint; 2]| {
        [(a * c + b * d % p * &omega_squared) % p, (a * d + b * c) % p]
    };
    let mut power = [BigUint::one(), BigUint::ZERO];
    for bit in (0..exponent.bits()).rev() {
        power = times(&power, &power);
        if exponent.bit(bit) {
            power = times(&power, &[t.into(), BigUint::one()]);
        }
    }
    power.into_iter().next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_the_squares_have_roots() {
        for p in [3u32, 5, 13, 17, 23, 29, 41, 97, 103] {
            for value in 0..p {
                let root = square_root(&value.into(), &p.into());
                let is_square = (0..p).any(|it| it * it % p == value);
                assert_eq!(root.map(|it| it.pow(2) % p), is_square.then(|| value.into()));
            }
        }
    }
}
