//! RSA decryption by the Chinese remainder theorem: two half-size jobs, recombined by the host.

use cryptosim_reference::rsa::Private;
use num_bigint::BigUint;

use crate::host::{length, private_exponent_bits};
use crate::{Design, Error, Job};

/// The capacity of a half-size design for a modulus capacity of `bits` and the primes given.
pub fn half_bits<'a>(bits: usize, primes: impl IntoIterator<Item = &'a BigUint>) -> usize {
    primes.into_iter().map(length).fold(bits.div_ceil(2), usize::max)
}

/// A decryption `job` with the rest of its `key`, for a key store to hold.
pub fn with_fields(mut job: Job, key: &Private) -> Job {
    job.crt_fields = Some([&key.p, &key.q, &key.dp, &key.dq, &key.qinv].map(Clone::clone).into());
    job
}

/// The jobs modulo p and q, for a `design` that holds either prime.
pub fn jobs(design: &Design, key: &Private, base: &BigUint) -> Result<[Job; 2], Error> {
    let half = |prime: &BigUint, exponent: &BigUint| {
        let job = Job::new(prime.clone(), exponent.clone(), base.clone())?;
        job.with_exponent_bits(private_exponent_bits(design, exponent))
    };
    Ok([half(&key.p, &key.dp)?, half(&key.q, &key.dq)?])
}

/// Joins the results modulo p and q, and checks that against the `whole` job in num-bigint.
pub fn recombine(key: &Private, whole: &Job, [mp, mq]: [&BigUint; 2]) -> Result<BigUint, Error> {
    let (_, result) = key.recombine(mp, mq);
    let is_right = result == whole.base().modpow(whole.exponent(), whole.modulus());
    if is_right { Ok(result) } else { Err(Error::WrongResult) }
}
