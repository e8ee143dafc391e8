//! a⁻¹ mod N. Zero gives 0, as Fermat's a^(N − 2) does.

use cryptosim_text::{refuse, require};
use num_bigint::BigUint;
use num_traits::Zero;

use super::operation::{Operation, Structure};
use crate::Error;
use crate::Field::{self, A, Modulus};
use crate::target::Target;
use crate::vector::{Case, Values, reduced_answer};

pub(super) static OPERATION: Operation = Operation {
    name: "modinv",
    aliases: &["inverse", "invmod"],
    structure: Structure::Modulus,
    operands: &[A],
    usual_fields: &[Modulus, A, Field::Result],
    width: Target::usual_width,
    answer,
    powers: None,
    takes_even_modulus: true,
    check_defined: Some(check_defined),
    on_design: None,
    steps: None,
    wrong_r: None,
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let a = case.within(A, target.bits)? % case.n();
    let inverse = if a.is_zero() { Some(BigUint::ZERO) } else { a.modinv(case.n()) };
    let shares_a_factor =
        || refuse!(Unusable, "operands", "a has no inverse: it shares a factor with the modulus");
    values.extend(reduced_answer(inverse.ok_or_else(shares_a_factor)?));
    Ok(())
}

fn check_defined(case: &Case<'_>) -> Result<(), Error> {
    require!(
        !(&case.operands[&A] % case.n()).is_zero(),
        Unusable,
        "operands",
        "a has no inverse: it is 0, or a multiple of the modulus"
    );
    Ok(())
}
