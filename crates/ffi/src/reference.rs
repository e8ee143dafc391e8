//! The plain operations, on num-bigint.

use std::ffi::{c_char, c_int};

use cryptosim_catalog::ecc::{self, Curve, Point};
use cryptosim_catalog::{Job, host};
use cryptosim_reference::montgomery::Constants;
use num_bigint::BigUint;

use crate::boundary::{Failure, number, place, store, text};
use crate::output::{Output, answered};

/// Applies `operation` to a modulus and two operands.
unsafe fn modular(
    result: *mut u32,
    inputs: [*const u32; 3],
    words: c_int,
    operation: impl FnOnce(BigUint, BigUint, BigUint) -> Result<BigUint, Failure>,
) -> c_int {
    let apply = || {
        let [modulus, a, b] = inputs.map(|it| unsafe { number(it, words) });
        let modulus = modulus?;
        host::check_modulus(&modulus)?;
        unsafe { store(&operation(modulus, a?, b?)?, result, words) }
    };
    unsafe { answered([Output::Number { value: result, words }], apply) }
}

/// result = base^exponent mod modulus.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_modexp(
    result: *mut u32,
    modulus: *const u32,
    exponent: *const u32,
    base: *const u32,
    words: c_int,
) -> c_int {
    let power = |n, exponent, base| {
        Ok(Job::new(n, exponent, base).map(|it| it.base().modpow(it.exponent(), it.modulus()))?)
    };
    unsafe { modular(result, [modulus, exponent, base], words, power) }
}

/// result = a * b / 2^r_bits mod modulus, fully reduced.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_montmul(
    result: *mut u32,
    modulus: *const u32,
    a: *const u32,
    b: *const u32,
    words: c_int,
    r_bits: c_int,
) -> c_int {
    let product = |n: BigUint, a, b| {
        let r_bits =
            usize::try_from(r_bits).ok().filter(|bits| (host::length(&n)..=1 << 15).contains(bits));
        let constants = Constants::new(
            n,
            r_bits.ok_or("r_bits must be from the modulus's length up to 32768")?,
        );
        Ok(constants.r_inv * a * b % constants.modulus)
    };
    unsafe { modular(result, [modulus, a, b], words, product) }
}

/// result = a + b mod modulus.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_modadd(
    result: *mut u32,
    modulus: *const u32,
    a: *const u32,
    b: *const u32,
    words: c_int,
) -> c_int {
    unsafe { modular(result, [modulus, a, b], words, |n, a, b| Ok((a + b) % n)) }
}

/// result = a - b mod modulus.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_modsub(
    result: *mut u32,
    modulus: *const u32,
    a: *const u32,
    b: *const u32,
    words: c_int,
) -> c_int {
    unsafe { modular(result, [modulus, a, b], words, |n, a, b| Ok((a + &n - b % &n) % n)) }
}

/// (result_x, result_y) = scalar * (x, y), on a curve as `cryptosim_load_point` takes it. Infinity
/// is (0, 0) with `is_infinity` set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_scalar_mult(
    result_x: *mut u32,
    result_y: *mut u32,
    is_infinity: *mut c_int,
    curve: *const c_char,
    scalar: *const u32,
    x: *const u32,
    y: *const u32,
    words: c_int,
) -> c_int {
    let multiply = || unsafe {
        let (is_infinity, (curve, job)) =
            (place(is_infinity)?, multiplication(curve, [scalar, x, y], words)?);
        if result_x.is_null() || result_y.is_null() || curve.bits() > 32 * words as usize {
            Err("both results need room for a number as long as p")?;
        }
        let result = ecc::host::expected(&job);
        let (x, y) = result.coordinates().unwrap_or((&BigUint::ZERO, &BigUint::ZERO));
        *is_infinity = (result == Point::Infinity).into();
        store(x, result_x, words).and(store(y, result_y, words))
    };
    let [x, y] = [result_x, result_y].map(|value| Output::Number { value, words });
    unsafe { answered([x, y, Output::Int(is_infinity)], multiply) }
}

/// From a built-in name, or the text of a curve file.
pub(crate) fn curve(name: &str) -> Result<Curve, Failure> {
    Ok(match Curve::named(name) {
        Some(curve) => curve,
        None if name.contains('=') => Curve::parse(name, "the curve")?,
        None => Err(format!("{name:?} is no built-in curve"))?,
    })
}

pub(crate) unsafe fn multiplication(
    curve: *const c_char,
    numbers: [*const u32; 3],
    words: c_int,
) -> Result<(Curve, ecc::Job), Failure> {
    let (name, [scalar, x, y]) = unsafe { (text(curve)?, numbers.map(|it| number(it, words))) };
    let curve = self::curve(name)?;
    let job = ecc::Job::multiply(&curve, scalar?, Point::Affine(x?, y?))?;
    Ok((curve, job))
}
