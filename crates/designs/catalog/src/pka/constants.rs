//! The numbers that are built into an engine's memories, by the names that its programs give them.

use cryptosim_kernel::Bits;
use cryptosim_pka::Config;
use cryptosim_reference::montgomery::{negated_inverse, power_of_two, r_squared};
use cryptosim_reference::signature::ed25519;
use cryptosim_reference::x25519;
use num_bigint::BigUint;

use super::Scheme;
use crate::number::to_bits;

pub(super) fn of(scheme: &Scheme, config: Config) -> Vec<(String, Bits)> {
    let (p, edwards) = (scheme.p(), &*ed25519::CURVE);
    let mut plain = vec![("unit", 1u32.into())];
    let (order, scaled) = match scheme {
        Scheme::Sign(curve, _) | Scheme::Verify(curve, _) | Scheme::Ecdh(curve) => {
            let [_, a, b, gx, gy, ..] = curve.parameters();
            (curve.order(), vec![("a", a), ("b3", &b * 3u32), ("b", b), ("gx", gx), ("gy", gy)])
        }
        Scheme::X25519 | Scheme::Ed25519Verify => {
            let [_, _, d, gx, gy, ..] = edwards.parameters();
            let (a24, root) = ((x25519::A - 2) / 4, BigUint::from(2u32).modpow(&(p >> 2), p));
            plain.push(("root_power", p >> 3));
            let own = vec![("a24", a24.into()), ("d", d), ("gx", gx), ("gy", gy), ("root", root)];
            (&edwards.order, own)
        }
    };
    let scaled = scaled.into_iter().map(|(name, value)| (name, (value << config.r_bits()) % p));
    let own = plain.into_iter().chain(scaled).map(|(name, value)| (name.to_owned(), value));
    let all = own.chain(of_modulus("p", p, config)).chain(of_modulus("n", order, config));
    all.map(|(name, value)| (name, to_bits(&value))).collect()
}

fn of_modulus(name: &str, modulus: &BigUint, config: Config) -> [(String, BigUint); 6] {
    let (w, r_bits) = (config.word_bits(), config.r_bits());
    let n_prime = negated_inverse(modulus, w);
    // 2^−W mod N, whose powers are the folds' constants from the last to the first.
    let per_word = (modulus * &n_prime + 1u32) >> w;
    let powers = std::iter::successors(Some(per_word.clone()), |it| Some(it * &per_word % modulus));
    let folds = powers.take(config.words() - 1).fold(BigUint::ZERO, |all, it| (all << r_bits) | it);
    [
        (name.to_owned(), modulus.clone()),
        (format!("{name}_one"), power_of_two(r_bits) % modulus),
        (format!("{name}_r2"), r_squared(modulus, r_bits)),
        (format!("{name}_minus_2"), modulus - 2u32),
        (format!("${name}_inverse"), power_of_two(w) - n_prime),
        (format!("{name}_folds"), folds),
    ]
}
