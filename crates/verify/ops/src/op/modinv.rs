//! a⁻¹ mod N. Zero gives 0, as Fermat's a^(N − 2) does.

use cryptosim_text::{refuse, require};
use num_bigint::BigUint;

use super::reduced_answer;
use crate::Field::{self, A};
use crate::spec::{output, residue};
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Values};

const FIELDS: &[FieldSpec] = &[residue(A), output(Field::Result), output(Field::Raw).optional()];

pub(super) static OPERATION: Operation = Operation {
    aliases: &["inverse", "invmod"],
    check_defined: Some(check_defined),
    products: |it| 2 * it.bits,
    ..Operation::new("modinv", Structure::Modulus, FIELDS, answer)
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let a = case.within(A, target.bits)? % case.n();
    let inverse = if a.bits() == 0 { Some(BigUint::ZERO) } else { a.modinv(case.n()) };
    let shares_a_factor =
        || refuse!(Unusable, "operands", "a has no inverse: it shares a factor with the modulus");
    values.extend(reduced_answer(inverse.ok_or_else(shares_a_factor)?));
    Ok(())
}

fn check_defined(case: &Case<'_>) -> Result<(), Error> {
    require!(
        (&case.operands[&A] % case.n()).bits() > 0,
        Unusable,
        "operands",
        "a has no inverse: it is 0, or a multiple of the modulus"
    );
    Ok(())
}
