//! The experiments on a flipped bit in the engine's key store.

use std::collections::HashMap;

use cryptosim_catalog::system::{Cores, System, USUAL_KEYS};
use cryptosim_catalog::{Design, Job, Mode, Variant};
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::RsaKey;
use cryptosim_workloads::certificates::{self, Costs, Scheduler, Setup, shipped_key};
use num_bigint::BigUint;

use super::figures::{Experiment, FAST, Figures};
use crate::Error;

const REPLICAS: usize = 3;
const FLIPS: usize = 8;
const REQUESTS: usize = 4;

/// The key that is read has a signature for each of its bits.
const READ_BITS: usize = 256;

pub(super) fn engine() -> [Experiment<'static>; 2] {
    [Box::new(serve), Box::new(read)]
}

fn system(bits: usize) -> Result<System, Error> {
    Ok(System::new(
        Design::serial(bits, 64, Variant::Saggese)?,
        Cores::Exactly(2),
        USUAL_KEYS,
        None,
    )?)
}

/// The certificate service, with a bit of each replica's share flipped in turn.
fn serve(figures: &mut Figures) -> Result<(), Error> {
    let (system, mut random) = (system(1024)?, Random::new(1, "flips", 0));
    let key = shipped_key(system.design.bits()).expect("tests read the shipped primes");
    let (mut issued, mut blamed) = (0, 0);
    for replica in (0..REPLICAS).cycle().take(FLIPS) {
        let setup = Setup {
            system: system.clone(),
            mode: Mode::Fast,
            key: key.clone(),
            replicas: REPLICAS,
            threshold: true,
            scheduler: Scheduler::Pds,
            faults: Vec::new(),
            upset: Some((replica, random.index(system.design.bits()) as u64)),
            clients: REQUESTS,
            requests: REQUESTS,
            costs: Costs::shipped(),
            seed: 1,
        };
        let outcome = certificates::run(&setup, |_| ())?;
        issued += outcome.issued;
        blamed += usize::from(outcome.excluded.into_iter().eq([replica]));
    }
    let shares = [("masked", issued, FLIPS * REQUESTS), ("blamed", blamed, FLIPS)];
    figures.add(
        "flips",
        FAST,
        shares.map(|(name, part, all)| (name, Some(100.0 * part as f64 / all as f64))),
    );
    Ok(())
}

/// With bit i of the exponent flipped, a signature's e-th power is the message m times m^(±e·2^i). The sign
/// tells the bit (Bao and others, "Breaking public key cryptosystems on tamper resistant devices").
fn read(figures: &mut Figures) -> Result<(), Error> {
    let (system, mut random) = (system(READ_BITS)?, Random::new(1, "key", 0));
    let RsaKey { modulus, public_exponent, private } = RsaKey::generate(READ_BITS, &mut random);
    let (secret, message) =
        (private.expect("a generated key has its private half").d, random.below(&modulus));
    let inverse = message.modinv(&modulus).unwrap_or_default();
    let mut signs = HashMap::new();
    for (base, was_set) in [(&message, false), (&inverse, true)] {
        let squares = std::iter::successors(Some(base.modpow(&public_exponent, &modulus)), |it| {
            Some(it * it % &modulus)
        });
        signs.extend(
            squares
                .zip(0..READ_BITS as u64)
                .map(|(power, bit)| (power * &message % &modulus, (bit, was_set))),
        );
    }
    let mut right = 0;
    for bit in 0..READ_BITS {
        let job =
            Job::new(modulus.clone(), &secret ^ (BigUint::from(1u32) << bit), message.clone())?;
        let signature = system.design.run(&job.with_exponent_bits(READ_BITS)?, Mode::Fast)?.result;
        let reading = signs.get(&signature.modpow(&public_exponent, &modulus));
        right += usize::from(reading.is_some_and(|&(bit, was_set)| secret.bit(bit) == was_set));
    }
    figures.add("flips", FAST, [("read", Some(100.0 * right as f64 / READ_BITS as f64))]);
    Ok(())
}
