//! The product counter that every exponentiator's controller has.

use crate::{Operands, Probes};

/// Counts to 65,538: one past the last product of the longest exponent.
const PRODUCT_BITS: usize = 17;

/// Product 0 converts into Montgomery form, 1 to H take an exponent bit each, and H + 1 converts back.
#[derive(Clone, Copy, Debug)]
pub struct ProductCounter {
    /// The product in hand.
    pub product: usize,
    /// H + 1, latched at the start.
    pub last_product: usize,
}

impl ProductCounter {
    /// The counter just after the start.
    pub fn start(operands: &Operands) -> Self {
        Self { product: 0, last_product: operands.exponent_bits + 1 }
    }

    /// Whether this product converts into Montgomery form.
    #[inline(always)]
    pub fn is_entering(self) -> bool {
        self.product == 0
    }

    /// Whether this product converts back.
    #[inline(always)]
    pub fn is_leaving(self) -> bool {
        self.product == self.last_product
    }

    /// Whether this product is one of the two conversions, which take no exponent bit.
    #[inline(always)]
    pub fn is_converting(self) -> bool {
        self.is_entering() || self.is_leaving()
    }

    /// Declares both registers in `scope`.
    pub fn declare<C: 'static>(
        probes: &mut Probes<C>,
        scope: &str,
        counter: impl Fn(&C) -> Self + Copy + Send + Sync + 'static,
    ) {
        probes.number(&format!("{scope}.product"), PRODUCT_BITS, move |it| counter(it).product);
        probes.number(&format!("{scope}.last_product"), PRODUCT_BITS, move |it| {
            counter(it).last_product
        });
    }
}
