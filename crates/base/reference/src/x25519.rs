//! Diffie–Hellman on Curve25519, v² = u³ + 486662·u² + u (RFC 7748, section 5).

use num_bigint::BigUint;
use num_traits::One;

use crate::montgomery::{ones, power_of_two};

/// The bits of a scalar and of a u-coordinate, as they are sent.
pub const ENCODED_BITS: usize = 256;

/// The coefficient of u².
pub const A: u32 = 486_662;

/// The u-coordinate of the base point.
pub const BASE_POINT: u32 = 9;

/// p = 2^255 − 19.
pub fn prime() -> BigUint {
    power_of_two(255) - 19u32
}

/// Whether `name` is a usual one for a curve over that prime, in any letter case.
pub fn is_name(name: &str) -> bool {
    let plain = name.to_lowercase().replace(|c: char| c.is_whitespace() || "-_".contains(c), "");
    let family = plain.strip_suffix("25519");
    family.is_some_and(|it| ["", "curve", "c", "x", "ed", "edwards", "p"].contains(&it))
}

/// The scalar that the ladder runs through: a multiple of 8, whose top bit is bit 254.
pub fn clamped(scalar: &BigUint) -> BigUint {
    ((scalar & ones(254)) >> 3u32 << 3u32) | power_of_two(254)
}

/// The function X25519, on the integers whose little-endian bytes the RFC prints. It clamps the
/// scalar and ignores bit 255 of `u`. A point of small order gives 0.
pub fn x25519(scalar: &BigUint, u: &BigUint) -> BigUint {
    let (p, scalar) = (&prime(), clamped(scalar));
    let u = (u & ones(255)) % p;
    // Montgomery's ladder keeps m·P and (m + 1)·P, each as (X : Z) for u = X/Z.
    let mut rungs = [[BigUint::one(), BigUint::ZERO], [u.clone(), BigUint::one()]];
    for bit in (0..scalar.bits()).rev() {
        let chosen = usize::from(scalar.bit(bit));
        rungs[1 - chosen] = sum(&rungs, &u, p);
        rungs[chosen] = doubled(&rungs[chosen], p);
    }
    let [[x, z], _] = rungs;
    z.modinv(p).map_or(BigUint::ZERO, |inverse| x * inverse % p)
}

/// The sum of two points whose difference has the coordinate `u`.
fn sum([[x1, z1], [x2, z2]]: &[[BigUint; 2]; 2], u: &BigUint, p: &BigUint) -> [BigUint; 2] {
    [squared_distance(x1 * x2, z1 * z2, p), squared_distance(x1 * z2, x2 * z1, p) * u % p]
}

fn doubled([x, z]: &[BigUint; 2], p: &BigUint) -> [BigUint; 2] {
    let (xx, zz, xz) = (x * x, z * z, x * z % p);
    let quadratic = &xx + &xz * A + &zz;
    [squared_distance(xx, zz, p), xz * 4u32 * quadratic % p]
}

fn squared_distance(left: BigUint, right: BigUint, p: &BigUint) -> BigUint {
    let distance = if left < right { right - left } else { left - right } % p;
    &distance * &distance % p
}
