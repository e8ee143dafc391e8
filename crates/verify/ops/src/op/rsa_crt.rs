//! base^d mod p·q, as an exponentiation modulo each prime and their recombination.

use cryptosim_lanes::Power;
use cryptosim_reference::montgomery::r_squared;
use cryptosim_text::refuse;

use super::modexp;
use crate::Field::{self, Base, Cycles, Dp, Dq, P, Q, Qinv};
use crate::case::Bound;
use crate::operation::OnDesign;
use crate::spec::{constant, output, residue};
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Values};

const FIELDS: &[FieldSpec] = &[
    residue(Base),
    constant(P).secret(),
    constant(Q).secret(),
    constant(Dp).secret(),
    constant(Dq).secret(),
    constant(Qinv).secret(),
    constant(Field::Exponent).secret().optional(),
    constant(Field::ExponentBits).optional(),
    constant(Field::E).optional(),
    constant(Field::HalfRBits).optional(),
    constant(Field::R2ModP).optional(),
    constant(Field::R2ModQ).optional(),
    output(Field::Result),
    output(Field::Raw).optional(),
    output(Field::Mp).optional(),
    output(Field::Mq).optional(),
    output(Field::RawP).optional(),
    output(Field::RawQ).optional(),
];

pub(super) static OPERATION: Operation = Operation {
    aliases: &["rsa", "crt"],
    powers: Some(powers),
    on_design: Some(OnDesign {
        usual_fields: |usual| [usual, vec![Cycles]].concat(),
        cycle_convention: &[
            "for either half on its own half-size processor: ",
            modexp::CYCLE_CONVENTION,
            ", nor is its recombination",
        ],
    }),
    products: |it| 2 * it.bits,
    cost_driver: Some(Field::Exponent),
    ..Operation::new("rsa-crt", Structure::PrivateKey, FIELDS, answer)
};

fn powers<'a>(case: &'a Case<'_>) -> Vec<Power<'a>> {
    let (key, base) = (case.key.and_then(|key| key.private.as_ref()), &case.operands[&Base]);
    let halves = key.into_iter().flat_map(|key| [(&key.dp, &key.p), (&key.dq, &key.q)]);
    halves.map(|(exponent, modulus)| Power { base, exponent, modulus }).collect()
}

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let missing = || refuse!(Missing, "key", "rsa-crt needs the two primes; give a private ‹key›");
    let keys = case.key.and_then(|key| Some((key, key.private.as_ref()?)));
    let (public, key) = keys.ok_or_else(missing)?;
    let base = match target.hardware.is_present() {
        true => case.below(Base, Bound::Modulus)?,
        false => case.within(Base, target.bits)?,
    };
    let [mp, mq] = [0, 1].map(|half| case.power(&powers(case), half));
    let (_, result) = key.recombine(&mp, &mq);
    values.extend([
        (Field::Exponent, key.d.clone()),
        (Field::E, public.public_exponent.clone()),
        (P, key.p.clone()),
        (Q, key.q.clone()),
        (Dp, key.dp.clone()),
        (Dq, key.dq.clone()),
        (Qinv, key.qinv.clone()),
        (Field::Mp, mp),
        (Field::Mq, mq),
        (Field::Result, &result % case.n()),
        (Field::Raw, result),
        (Field::HalfRBits, target.half_r_bits.into()),
        (Field::R2ModP, r_squared(&key.p, target.half_r_bits)),
        (Field::R2ModQ, r_squared(&key.q, target.half_r_bits)),
    ]);
    Ok(target.hardware.exponentiate_halves(key, base, &case.from_lanes, values)?)
}
