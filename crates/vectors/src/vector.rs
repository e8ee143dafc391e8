//! A case with its answers, constants and tags.

use std::collections::BTreeMap;

use cryptosim_catalog::host::{self, length};
use cryptosim_catalog::{Design, Job, Mode, crt, ecc};
use cryptosim_reference::curve::Point;
use cryptosim_reference::montgomery::r_squared;
use num_bigint::BigUint;

use crate::case::{Case, Halves};
use crate::corners::{self, Origin, Seen};
use crate::group::Group;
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
        let mut values = Values::from(constants(&case.modulus.constants, target.word.0));
        values.extend([
            (Field::Index, BigUint::ZERO),
            (Field::Modulus, n.clone()),
            (Field::RBits, target.r_bits.into()),
        ]);

        if let Some(group) = &target.group {
            let result = add_points(target.op, group, &case, &mut values)?;
            let tags = corners::curve_tags(target, group, &case, &result, origin);
            return Ok(Self { case, tags, values });
        }
        let is_power = matches!(target.op, Op::Modexp | Op::RsaCrt);
        let names = if is_power { [Field::Base, Field::Exponent] } else { [Field::A, Field::B] };
        values.extend(names.into_iter().zip(case.operands.clone()));

        let halves = case.halves();
        let raw = match (&halves, target.op) {
            (Some((halves, result)), _) => {
                add_halves(target, &case, halves, &mut values)?;
                result.clone()
            }
            (_, Op::Montmul) => multiply(target, &case, &mut values)?,
            (_, Op::Modadd) => a + b,
            (_, Op::Modsub) => case.wrapped_difference(target),
            _ => exponentiate(target, &case, &mut values)?,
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

/// Adds the curve, the points and the answer, which it also gives. Infinity is (0, 0) and a flag.
fn add_points(op: Op, group: &Group, case: &Case, values: &mut Values) -> Result<Point, Error> {
    use Field::*;
    let (curve, [p, q], scalar) = (&group.curve, case.points.clone(), &case.operands[0]);
    let job = match op {
        Op::ScalarMult => ecc::Job::multiply(curve, scalar.clone(), p)?,
        Op::PointAdd => ecc::Job::add(curve, p, q)?,
        _ => ecc::Job::double(curve, p)?,
    };
    let outcome = group.design.map(|(design, mode)| design.run(&job, mode)).transpose()?;
    let result = outcome.as_ref().map_or_else(|| ecc::host::expected(&job), |it| it.result.clone());
    let mut add = |fields: [Field; 3], point: &Point| {
        let (x, y) = point.coordinates().unwrap_or((&BigUint::ZERO, &BigUint::ZERO));
        let numbers = [x.clone(), y.clone(), (*point == Point::Infinity).into()];
        values.extend(fields.into_iter().zip(numbers));
    };
    add([X, Y, Infinity], &case.points[0]);
    add([ResultX, ResultY, ResultInfinity], &result);
    if op == Op::PointAdd {
        add([X2, Y2, Infinity2], &case.points[1]);
    }
    values.extend([(A, curve.a().clone()), (B, curve.b().clone()), (Order, curve.order().clone())]);
    values.extend(outcome.as_ref().map(|it| (Cycles, it.cycles.into())));
    if op == Op::ScalarMult {
        values.insert(Scalar, scalar.clone());
        values.extend(outcome.map(|it| (PrecomputeCycles, it.precompute_cycles.into())));
    }
    Ok(result)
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
