//! What an operation says about one of its fields.

use crate::{Field, Kind, Width};

/// The part that a field plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A case gives it.
    Operand,
    /// A core may take it, but it follows from the operands, the modulus, the key or the curve.
    Constant,
    /// A core gives it.
    Output,
}

/// A flag that takes the meaning from a field, as `infinity` does from a point's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask {
    /// The flag.
    pub flag: Field,
    /// The field means nothing while the flag has this value.
    pub when: bool,
}

/// How an operand may be changed, to shrink a failure or to fit a short port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freedom {
    /// Not at all, as hardly any change leaves a case: a point would leave its curve.
    Fixed,
    /// In any bit.
    Free,
    /// In any bit, but if it was below the modulus, it stays so.
    Residue,
}

/// One line of an operation's list of fields.
#[derive(Clone, Copy, Debug)]
pub struct FieldSpec {
    /// Its name.
    pub field: Field,
    /// The part that it plays.
    pub role: Role,
    /// Its width, which also settles its kind.
    pub width: Width,
    /// Whether a usual core does without it. Layouts then have it only on request.
    pub is_optional: bool,
    /// Whether it is a part of the answer that a simulated core need not give.
    pub is_dispensable: bool,
    /// Whether a user's private key may stand in it.
    pub is_secret: bool,
    /// What takes its meaning away.
    pub mask: Option<Mask>,
    /// How it may be changed, if it is an operand.
    pub freedom: Freedom,
    /// Usual names of its port beside its own, in lower case, without `_` and with spaces between.
    pub(crate) ports: &'static str,
}

pub(crate) const fn operand(field: Field) -> FieldSpec {
    FieldSpec { role: Role::Operand, freedom: Freedom::Free, ..constant(field) }
}

/// An operand that is taken modulo N.
pub(crate) const fn residue(field: Field) -> FieldSpec {
    FieldSpec { freedom: Freedom::Residue, ..operand(field) }
}

pub(crate) const fn output(field: Field) -> FieldSpec {
    FieldSpec { role: Role::Output, ..constant(field) }
}

pub(crate) const fn constant(field: Field) -> FieldSpec {
    FieldSpec {
        field,
        role: Role::Constant,
        width: field.usual_width(),
        is_optional: false,
        is_dispensable: false,
        is_secret: false,
        mask: None,
        freedom: Freedom::Fixed,
        ports: "",
    }
}

impl FieldSpec {
    /// What it holds.
    pub fn kind(&self) -> Kind {
        self.width.kind()
    }

    /// Whether it is an operand that a core may take shorter than K on purpose. An exponent has a
    /// length of its own.
    pub fn can_be_narrowed(&self) -> bool {
        self.freedom != Freedom::Fixed
            && self.kind() == Kind::Number
            && self.width != Width::Exponent
    }

    /// Whether a port must be as wide as the modulus to carry it.
    pub fn spans_modulus(&self) -> bool {
        !self.is_optional && matches!(self.width, Width::Modulus | Width::Product | Width::Encoded)
    }

    pub(crate) const fn sized(self, width: Width) -> Self {
        Self { width, ..self }
    }

    pub(crate) const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub(crate) const fn dispensable(self) -> Self {
        Self { is_dispensable: true, ..self }
    }

    pub(crate) const fn secret(self) -> Self {
        Self { is_secret: true, ..self }
    }

    pub(crate) const fn fixed(self) -> Self {
        Self { freedom: Freedom::Fixed, ..self }
    }

    pub(crate) const fn masked(self, flag: Field, when: bool) -> Self {
        Self { mask: Some(Mask { flag, when }), ..self }
    }
}
