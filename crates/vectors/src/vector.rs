//! A case with its answers, constants and tags.

use std::collections::BTreeMap;

use cryptosim_catalog::host::{self, length};
use cryptosim_catalog::{Design, Job, Mode, crt};
use cryptosim_reference::montgomery::r_squared;
use num_bigint::BigUint;

use crate::case::{Case, Halves};
use crate::corners::{self, Origin, Seen};
use crate::modulus::constants;
use crate::target::Target;
use crate::{Error, Field, Op};

type Values = BTreeMap<Field, BigUint>;

#[derive(Clone)]
pub(crate) struct Vector {
    pub(crate) case: Case,
    pub(crate) tags: Vec<&'static str>,
    /// Every field but the tags, in the order of a JSON line.
    pub(crate) values: Values,
}

impl Vector {
    /// Works `case` out, on the design if there is one. Its index is 0 until it is placed.
    pub(crate) fn new(target: &Target, case: Case, origin: Origin) -> Result<Self, Error> {
        let ([a, b], n) = (&case.operands, case.modulus.n());
        let names = match target.op {
            Op::Modexp | Op::RsaCrt => [Field::Base, Field::Exponent],
            Op::Montmul | Op::Modadd | Op::Modsub => [Field::A, Field::B],
        };
        let mut values = Values::from(constants(&case.modulus.constants, target.word.0));
        values.extend(names.into_iter().zip(case.operands.clone()));
        values.extend([
            (Field::Index, BigUint::ZERO),
            (Field::Modulus, n.clone()),
            (Field::RBits, target.r_bits.into()),
        ]);

        let halves = case.halves();
        let raw = match (&halves, target.op) {
            (Some((halves, result)), _) => {
                add_halves(target, &case, halves, &mut values)?;
                result.clone()
            }
            (_, Op::Montmul) => multiply(target, &case, &mut values)?,
            (_, Op::Modadd) => a + b,
            (_, Op::Modsub) => case.wrapped_difference(target),
            (_, Op::Modexp | Op::RsaCrt) => exponentiate(target, &case, &mut values)?,
        };
        let result = if target.op == Op::Modsub { (a + n - b) % n } else { &raw % n };

        let halves = halves.as_ref().map(|(halves, _)| halves);
        let seen =
            Seen { target, case: &case, events: case.events(target), halves, result: &result };
        let tags = corners::tags(&seen, origin);
        values.extend([(Field::Result, result), (Field::Raw, raw)]);
        Ok(Self { case, tags, values })
    }
}

fn multiply(target: &Target, case: &Case, values: &mut Values) -> Result<BigUint, Error> {
    let ([a, b], constants) = (&case.operands, &case.modulus.constants);
    let Some((design, mode)) = &target.design else { return Ok(constants.product(a, b).raw) };
    let (raw, cycles) = host::multiply(design, constants, [a, b], *mode)?;
    values.insert(Field::Cycles, cycles.into());
    Ok(raw)
}

fn exponentiate(target: &Target, case: &Case, values: &mut Values) -> Result<BigUint, Error> {
    let ([base, exponent], n) = (&case.operands, case.modulus.n());
    let Some((design, mode)) = &target.design else {
        values.insert(Field::ExponentBits, target.exponent_bits.unwrap_or(length(exponent)).into());
        return Ok(base.modpow(exponent, n));
    };
    let mut job = Job::new(n.clone(), exponent.clone(), base.clone())?;
    if let Some(exponent_bits) = target.exponent_bits {
        job = job.with_exponent_bits(exponent_bits)?;
    }
    run((design, *mode), &job, base, values)
}

fn add_halves(
    target: &Target,
    case: &Case,
    halves: &Halves,
    values: &mut Values,
) -> Result<(), Error> {
    let (Some(public), Some(key)) = (&case.modulus.key, case.private()) else { return Ok(()) };
    values.extend([
        (Field::E, public.public_exponent.clone()),
        (Field::P, key.p.clone()),
        (Field::Q, key.q.clone()),
        (Field::Dp, key.dp.clone()),
        (Field::Dq, key.dq.clone()),
        (Field::Qinv, key.qinv.clone()),
        (Field::Mp, halves.mp.clone()),
        (Field::Mq, halves.mq.clone()),
        (Field::HalfRBits, target.half_r_bits.into()),
        (Field::R2ModP, r_squared(&key.p, target.half_r_bits)),
        (Field::R2ModQ, r_squared(&key.q, target.half_r_bits)),
    ]);
    if let Some((design, mode)) = &target.design {
        for (field, job) in
            [Field::RawP, Field::RawQ].into_iter().zip(crt::jobs(design, key, &case.operands[0])?)
        {
            let raw = run((design, *mode), &job, job.base(), values)?;
            values.insert(field, raw);
        }
    }
    Ok(())
}

/// Gives the design's raw result, and records its H and cycles.
fn run(
    (design, mode): (&Design, Mode),
    job: &Job,
    base: &BigUint,
    values: &mut Values,
) -> Result<BigUint, Error> {
    let outcome = host::run_unreduced(design, job, base, mode)?;
    values.insert(Field::ExponentBits, outcome.exponent_bits.into());
    values.insert(Field::Cycles, outcome.cycles.into());
    Ok(outcome.raw)
}
