//! The jobs that flips are aimed at.

use cryptosim_catalog::crt::half_bits;
use cryptosim_faults::{Half, Target};
use cryptosim_gates::LANES;
use cryptosim_ops::Field::{Base, Exponent, Modulus};
use cryptosim_ops::Values;
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::RsaKey;
use cryptosim_text::{refuse, require};
use cryptosim_trial::Trial;
use cryptosim_vectors::Vector;

use super::Request;
use crate::test::rig::{Rig, TWIN_BITS};
use crate::{Observer, Result, test};

const USUAL_COUNT: u64 = 16;

/// With shorter primes, a wrong result has a factor by chance too often.
const SHORTEST_KEY: usize = 32;

fn key_bits(request: &Request) -> usize {
    request.test.core.design.bits.unwrap_or(TWIN_BITS)
}

/// The test of the core that the flips hit. For CRT, that is a design of half the size.
pub(super) fn sized(request: &Request) -> Result<test::Request> {
    let mut test = request.test.clone();
    require!(
        test.set.count.is_none_or(|it| it <= LANES as u64 >> u32::from(request.crt)),
        OutOfRange,
        "count",
        "flips are spread over at most {LANES} jobs; lower ‹count›"
    );
    if request.crt {
        require!(
            test.sources.is_empty() && !test.core.design.is_ecc() && !test.core.design.is_pka(),
            Inapplicable,
            "crt",
            "‹crt› is for the RSA designs; for a core that joins the halves itself, give ‹op› rsa-crt"
        );
        require!(
            key_bits(request) >= SHORTEST_KEY,
            OutOfRange,
            "bits",
            "‹crt› needs ‹bits› {SHORTEST_KEY} or more"
        );
        test.core.design.bits = Some(half_bits(key_bits(request), []));
        test.set.exponent_bits = test.set.exponent_bits.max(test.core.design.bits);
    }
    Ok(test)
}

/// The user's own vectors if they choose any, and else uniform ones on one key.
pub(super) fn draw(
    request: &Request,
    rig: &Rig<'_>,
    observer: &mut dyn Observer,
) -> Result<Vec<Target>> {
    let (trial, parameters) = (rig.harness.trial, &rig.plan.parameters);
    let count = request.test.set.count.unwrap_or(USUAL_COUNT);
    if request.crt {
        return halves(trial, key_bits(request), count);
    }
    let vectors: Vec<Option<Vector>> =
        if parameters.cases.is_some() || !parameters.include.is_empty() {
            let set = rig.plan.clone().construct(observer)?;
            let count = set.parameters().count.min(if parameters.cases.is_some() {
                LANES as u64
            } else {
                count
            });
            (0..count).map(|position| trial.vector(&set, position)).collect::<Result<_, _>>()?
        } else {
            let uniform = trial.uniform_on_one_key(count)?;
            let mut vectors =
                (0..count).map(|position| uniform.get(position)).collect::<Result<Vec<_>, _>>()?;
            for pair in vectors.chunks_mut(2).filter(|_| trial.bench().operation.verifies()) {
                if let [Some(other), Some(own)] = pair {
                    *own = forged(trial, own, other).unwrap_or(own.clone());
                }
            }
            vectors
        };
    let targets =
        Vec::from_iter(vectors.into_iter().flatten().map(|vector| Target { vector, half: None }));
    require!(
        !targets.is_empty(),
        OutOfRange,
        "bits",
        "no vector fits the core's inputs; check ‹bits›"
    );
    Ok(targets)
}

/// `vector` with the `other`'s signature, or its last part.
fn forged(trial: &Trial<'_>, vector: &Vector, other: &Vector) -> Option<Vector> {
    let mut operands = trial.operands(vector);
    operands.merge(other.values.only(trial.bench().operation.operands().last()));
    trial.case(operands)
}

/// Both halves of so many signatures, under one seeded key of these `bits`.
fn halves(trial: &Trial<'_>, bits: usize, count: u64) -> Result<Vec<Target>> {
    let seed = trial.parameters().seed;
    let RsaKey { modulus, private, .. } = RsaKey::generate(bits, &mut Random::new(seed, "key", 0));
    let (key, mut targets) = (private.expect("a generated key has its private half"), Vec::new());
    for number in 0..count {
        let (message, parts) = (
            Random::new(seed, "message", number).below(&modulus),
            [(&key.p, &key.dp), (&key.q, &key.dq)],
        );
        let results = parts.map(|(prime, exponent)| message.modpow(exponent, prime));
        for (index, (prime, exponent)) in parts.into_iter().enumerate() {
            let vector = trial.case(Values::from([
                (Modulus, prime.clone()),
                (Base, &message % prime),
                (Exponent, exponent.clone()),
            ]));
            let vector = vector.ok_or_else(|| {
                refuse!(Inapplicable, "exclude", "‹exclude› leaves no half of a signature")
            })?;
            targets.push(Target {
                vector,
                half: Some(Half { key: key.clone(), index, results: results.clone() }),
            });
        }
    }
    Ok(targets)
}
