//! a − b mod N. `raw` is the difference in two's complement, of K + 1 bits.

use num_bigint::BigUint;

use super::operation::{Operation, Structure};
use crate::Error;
use crate::Field::{self, A, B, Modulus, Raw};
use crate::target::Target;
use crate::vector::{Case, Values};

pub(super) static OPERATION: Operation = Operation {
    name: "modsub",
    aliases: &[],
    structure: Structure::Modulus,
    operands: &[A, B],
    usual_fields: &[Modulus, A, B, Field::Result],
    width: Target::width_with_carry,
    answer,
    powers: None,
    takes_even_modulus: true,
    check_defined: None,
    on_design: None,
    steps: None,
    wrong_r: None,
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let (a, b, n) = (case.within(A, target.bits)?, case.within(B, target.bits)?, case.n());
    let wrapped = a + (BigUint::from(a < b) << (target.bits + 1)) - b;
    values.extend([(Field::Result, (a + n - b % n) % n), (Raw, wrapped)]);
    Ok(())
}
