//! Vectors as the core's inputs can hold them.

use cryptosim_ops::{Field, Role, Values, Width};
use cryptosim_reference::montgomery::ones;
use cryptosim_text::{refuse, require};
use cryptosim_vectors::{GIVEN, OUT_OF_DOMAIN, Set, Vector};

use crate::{Result, Trial};

impl Trial<'_> {
    /// The vector at `position` of `set` as the core is given it, if it can be.
    pub fn vector(&self, set: &Set, position: u64) -> Result<Option<Vector>> {
        self.fitted(set.get(position)?)
    }

    /// The first value of `vector` that is wider than the core takes it, and the bits that it takes.
    fn excess(&self, vector: &Vector) -> Result<Option<(Field, usize)>> {
        for (&field, &bits) in &self.bench.taken {
            if self.bench.input(&vector.values, field)?.bits() > bits as u64 {
                return Ok(Some((field, bits)));
            }
        }
        Ok(None)
    }

    fn tagged(&self, operands: Values) -> Option<Vector> {
        let mut vector = self.tagger.vector(operands)?;
        vector.tags.retain(|&tag| tag != GIVEN);
        Some(vector)
    }

    /// The bits to which the user has narrowed `field`.
    fn width(&self, field: Field) -> Option<usize> {
        let spec = self.operation.spec(field);
        let bits = match spec.width {
            Width::Exponent => self.terms.exponent_bits,
            _ => self.terms.operand_bits.filter(|_| spec.can_be_narrowed()),
        };
        bits.filter(|_| spec.role == Role::Operand && !self.parameters.pinned.contains_key(&field))
    }

    fn has_widths(&self, values: &Values) -> bool {
        values
            .iter()
            .all(|(&field, value)| self.width(field).is_none_or(|bits| value.bits() <= bits as u64))
    }

    /// The vector of `operands`, if it is in the domain and the core's inputs hold it.
    pub fn case(&self, operands: Values) -> Option<Vector> {
        let vector =
            Some(operands).filter(|it| self.has_widths(it)).and_then(|it| self.tagged(it))?;
        matches!(self.excess(&vector), Ok(None)).then_some(vector)
    }

    /// `vector` with each operand cut to its `width`. `None` if the result is excluded.
    fn cut(&self, vector: &Vector, width: impl Fn(Field) -> Option<usize>) -> Option<Vector> {
        let mut operands = self.operands(vector);
        for (&field, value) in operands.iter_mut() {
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
    pub(crate) fn fitted(&self, mut vector: Vector) -> Result<Option<Vector>> {
        let is_given = vector.tags.contains(&GIVEN);
        if !is_given && !self.has_widths(&vector.values) {
            let Some(narrowed) = self.cut(&vector, |field| self.width(field)) else {
                return Ok(None);
            };
            vector = narrowed;
        }
        let Some((field, bits)) = self.excess(&vector)? else { return Ok(Some(vector)) };
        let index = &vector.values[&Field::Index];
        let is_pinned = self.parameters.pinned.contains_key(&field);
        require!(
            !is_given && !is_pinned,
            OutOfRange,
            "operands",
            "in case {index}, {field} is wider than the {bits} bits that the core takes"
        );
        let taken = &self.bench.taken;
        let cut = self.cut(&vector, |field| taken.get(&field).copied());
        let cut = cut.filter(|it| matches!(self.excess(it), Ok(None)));
        let is_same = |cut: &Vector| {
            self.operation.ignores_top_bits
                && self.operation.answers().all(|it| cut.values[&it] == vector.values[&it])
        };
        if vector.tags.contains(&OUT_OF_DOMAIN) || cut.as_ref().is_some_and(is_same) {
            return Ok(cut);
        }
        let narrowing = match field {
            Field::Exponent => format!("‹exponent_bits› {bits}"),
            Field::ExponentBits => format!("‹exponent_bits› {}", ones(bits)),
            _ if self.operation.spec(field).can_be_narrowed() => format!("‹operand_bits› {bits}"),
            _ => "‹bits› or ‹exclude›".to_owned(),
        };
        Err(refuse!(
            OutOfRange,
            "core",
            "the core takes {bits} bits of {field}, and a vector in the usual domain has more; widen the port, or if it is short on purpose, narrow the domain with {narrowing}"
        )
        .into())
    }
}
