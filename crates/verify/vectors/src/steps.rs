//! The values between a vector's operands and its result.

use std::io;

use cryptosim_catalog::{Design, host};
use cryptosim_kernel::{Bits, Factors, Method, Order};
use cryptosim_reference::montgomery::Constants;
use cryptosim_text::require;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::target::Target;

/// How finely the intermediate values are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Steps {
    /// After every Montgomery product.
    Product,
    /// After every iteration of every product's loop too.
    Iteration,
}

impl Steps {
    /// Refuses a design whose own steps are not those that a [`Walk`] shows.
    pub(crate) fn check_design(self, design: &Design) -> Result<(), Error> {
        let hardware = host::hardware(design);
        let Method { order, window, digit_bits, .. } = hardware.method();
        let [modulus, a, b] = [3, 1, 1].map(Bits::from);
        let names_factors =
            hardware.jump_product(&Factors { modulus, a, b }).next_factors().is_some();
        let is_binary = order == Order::RightToLeft
            && window == 1
            && (digit_bits == 1 || self == Self::Product);
        require!(
            is_binary || names_factors,
            Inapplicable,
            "steps",
            "‹steps› follows the binary method, and its iterations radix 2; use ‹window› 1 with ‹steps› product or ‹radix› 2"
        );
        Ok(())
    }
}

/// Which multiplier a product belongs to, with its letter in a file.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Unit {
    /// The one that squares.
    Z = b'z',
    /// The one that multiplies, and that takes a lone product.
    P = b'p',
    /// The only one of a design that goes left to right.
    X = b'x',
}

/// Whether a product ends with the subtraction of N.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Finish {
    Raw,
    Reduced,
}

/// One intermediate value.
pub(crate) struct Step<'a> {
    pub(crate) product: usize,
    pub(crate) unit: Unit,
    /// `None` for the finished product.
    pub(crate) iteration: Option<usize>,
    pub(crate) value: &'a BigUint,
}

type Emit<'a> = &'a mut dyn FnMut(Step<'_>) -> io::Result<()>;

/// Works products out and passes each value on at once, since a long exponentiation has millions.
pub(crate) struct Walk<'a> {
    pub(crate) target: &'a Target,
    constants: &'a Constants,
    inner_loop: Option<Loop>,
    emit: Emit<'a>,
}

/// The loop of a product. It adds B shifted up by `shift` bits, and halves that many more times.
struct Loop {
    constants: Constants,
    shift: usize,
    digit_bits: usize,
}

impl<'a> Walk<'a> {
    pub(crate) fn new(
        target: &'a Target,
        constants: &'a Constants,
        detail: Steps,
        emit: Emit<'a>,
    ) -> Self {
        let inner_loop = (detail == Steps::Iteration).then(|| match target.hardware.method() {
            Some(Method { multiplicand_shift: shift, digit_bits, .. }) => {
                let constants = Constants::new(constants.modulus.clone(), target.r_bits + shift);
                Loop { constants, shift, digit_bits }
            }
            None => Loop { constants: constants.clone(), shift: 0, digit_bits: target.word_bits },
        });
        Self { target, constants, inner_loop, emit }
    }

    /// Shows the Montgomery product of `a` and `b` as number `product` of `unit`, and gives it.
    pub(crate) fn multiply(
        &mut self,
        product: usize,
        unit: Unit,
        [a, b]: [&BigUint; 2],
        finish: Finish,
    ) -> io::Result<BigUint> {
        if let Some(Loop { constants, shift, digit_bits }) = &self.inner_loop {
            for (iteration, value) in
                constants.iterations(a, &(b << shift), *digit_bits).enumerate()
            {
                (self.emit)(Step { product, unit, iteration: Some(iteration), value: &value })?;
            }
        }
        let raw = self.constants.product(a, b).raw;
        let value = if finish == Finish::Raw { raw } else { raw % &self.constants.modulus };
        (self.emit)(Step { product, unit, iteration: None, value: &value })?;
        Ok(value)
    }
}
