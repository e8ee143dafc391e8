//! Vectors as the core's inputs can hold them.

use cryptosim_reference::montgomery::ones;
use cryptosim_text::{refuse, require};
use cryptosim_vectors::{Field, OUT_OF_DOMAIN, Op, Set, Values, Vector, op};

use super::Trial;
use crate::error::Result;
use crate::wiring::program::Quantity;

/// The tag of a case that a generator did not choose.
const GIVEN: &str = "given";

/// The operands that the user's `operand_bits` narrows. A point would leave its curve.
pub(crate) const NARROWED: [Field; 5] = [Field::A, Field::B, Field::Base, Field::Scalar, Field::U];

impl Trial<'_> {
    /// The vector at `position` of `set` as the core is given it, if it can be.
    pub fn vector(&self, set: &Set, position: u64) -> Result<Option<Vector>> {
        self.fitted(set.get(position)?)
    }

    /// The first value of `vector` that is wider than the core takes it, and the bits that it takes.
    fn excess(&self, vector: &Vector) -> Result<Option<(Quantity, usize)>> {
        let bench = &self.simulation.bench;
        for (&quantity, &bits) in &bench.wiring.program.taken {
            if bench.input(vector, quantity, bits)?.bits() > bits as u64 {
                return Ok(Some((quantity, bits)));
            }
        }
        Ok(None)
    }

    fn tagged(&self, operands: Values) -> Option<Vector> {
        let mut vector = self.tagger.vector(operands)?;
        vector.tags.retain(|&tag| tag != GIVEN);
        Some(vector)
    }

    /// The bits to which the user has narrowed `field`. On a curve, a and b are no operands.
    fn width(&self, field: Field) -> Option<usize> {
        let is_drawn = op::describe(self.parameters.op).operands.contains(&field)
            && !self.parameters.pinned.contains_key(&field);
        match field {
            _ if !is_drawn => None,
            Field::Exponent => self.terms.exponent_bits,
            _ => self.terms.operand_bits.filter(|_| NARROWED.contains(&field)),
        }
    }

    fn has_widths(&self, values: &Values) -> bool {
        values
            .iter()
            .all(|(&field, value)| self.width(field).is_none_or(|bits| value.bits() <= bits as u64))
    }

    /// The vector of `operands`, if it is in the domain and the core's inputs hold it.
    pub(super) fn case(&self, operands: Values) -> Option<Vector> {
        let vector =
            Some(operands).filter(|it| self.has_widths(it)).and_then(|it| self.tagged(it))?;
        matches!(self.excess(&vector), Ok(None)).then_some(vector)
    }

    /// `vector` with each operand cut to its `width`. `None` if the result is excluded.
    fn cut(&self, vector: &Vector, width: impl Fn(Field) -> Option<usize>) -> Option<Vector> {
        let mut operands = self.operands(vector);
        for (&field, value) in &mut operands {
            if let Some(bits) = width(field) {
                *value &= ones(bits);
            }
        }
        let mut cut = self.tagged(operands)?;
        cut.values.insert(Field::Index, vector.values[&Field::Index].clone());
        cut.tags[0] = vector.tags[0];
        Some(cut)
    }

    /// `vector` within the user's widths. Outside the usual domain it is also cut to the core's inputs,
    /// or else left out. Inside it, an input that is too narrow may be the very fault.
    pub(super) fn fitted(&self, mut vector: Vector) -> Result<Option<Vector>> {
        let is_given = vector.tags.contains(&GIVEN);
        if !is_given && !self.has_widths(&vector.values) {
            let Some(narrowed) = self.cut(&vector, |field| self.width(field)) else {
                return Ok(None);
            };
            vector = narrowed;
        }
        let Some((quantity, bits)) = self.excess(&vector)? else { return Ok(Some(vector)) };
        let index = &vector.values[&Field::Index];
        let is_pinned =
            matches!(quantity, Quantity::Field(it) if self.parameters.pinned.contains_key(&it));
        require!(
            !is_given && !is_pinned,
            OutOfRange,
            "operands",
            "in case {index}, {quantity} is wider than the {bits} bits that the core takes"
        );
        let taken = &self.simulation.bench.wiring.program.taken;
        let cut = self.cut(&vector, |field| taken.get(&Quantity::Field(field)).copied());
        let cut = cut.filter(|it| matches!(self.excess(it), Ok(None)));
        // X25519 ignores its operands' top bits, so a core need not take them.
        let is_same = |cut: &Vector| {
            self.parameters.op == Op::X25519
                && cut.values[&Field::Result] == vector.values[&Field::Result]
        };
        if vector.tags.contains(&OUT_OF_DOMAIN) || cut.as_ref().is_some_and(is_same) {
            return Ok(cut);
        }
        let narrowing = match quantity {
            Quantity::Field(Field::Exponent) => format!("‹exponent_bits› {bits}"),
            Quantity::Field(Field::ExponentBits) => format!("‹exponent_bits› {}", ones(bits)),
            Quantity::Field(field) if NARROWED.contains(&field) => format!("‹operand_bits› {bits}"),
            _ => "‹bits› or ‹exclude›".to_owned(),
        };
        Err(refuse!(
            OutOfRange,
            "core",
            "the core takes {bits} bits of {quantity}, and a vector in the usual domain has more; widen the port, or if it is short on purpose, narrow the domain with {narrowing}"
        )
        .into())
    }
}
