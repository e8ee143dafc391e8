//! What an operation says about itself.

use std::io;

use cryptosim_lanes::Power;
use cryptosim_text::require;
use num_bigint::BigUint;

use crate::constants::OF_MODULUS;
use crate::form::{residue, signed};
use crate::op::points::OF_CURVE;
use crate::scheme::VALID;
use crate::spec::{constant, output};
use crate::{
    BARRETT_MU, CLAMPED_SCALAR, Case, Dimensions, Error, Field, FieldSpec, Freedom, Kind, Role,
    Target, Value, Values, Walk, Width, constants, is_secret,
};

/// One operation, described in a file of its own.
pub struct Operation {
    /// Its name in flags and files.
    pub name: &'static str,
    /// Other names that users may type.
    pub aliases: &'static [&'static str],
    /// What it works in.
    pub structure: Structure,
    /// Its fields beside those of that structure, in the order of a usual layout.
    pub(crate) fields: &'static [FieldSpec],
    /// Adds the outputs, on the target's design if it has one. Refuses operands out of range.
    pub(crate) answer: AnswerRule,
    /// A number that is congruent to the result of short operands, or to that times R. `None` if there is no such rule.
    pub unreduced: Option<fn(&[i64]) -> i128>,
    /// The exponentiations behind an answer, which a batch works out ahead. `None` if it has none.
    pub powers: Option<PowerRule>,
    /// Whether its result is a product divided by R, whatever constants a core is given.
    pub is_scaled_by_r: bool,
    /// Whether it masks its operands' top bits, so that a core need not take them.
    pub ignores_top_bits: bool,
    /// Refuses a user's case that `answer` settles only by convention. `None` if there is none.
    pub(crate) check_defined: Option<CaseRule>,
    /// Refuses every case that has no answer, so that `answer` refuses none. `None` if only that can tell.
    pub check_lengths: Option<LengthRule>,
    /// Gives the operands that follow from a case's others, on a target where any do.
    pub(crate) derived: Option<fn(&Target, &Values) -> Option<Values>>,
    /// `None` if no design does it.
    pub on_design: Option<OnDesign>,
    /// `None` if it has no Montgomery products to show.
    pub steps: Option<StepRule>,
    /// `None` if its result does not depend on R.
    pub wrong_r: Option<WrongRRule>,
    /// Its cost: about how many modular products a simple core takes, beyond the first few.
    pub products: fn(&Dimensions) -> usize,
    /// The field whose length that cost grows with.
    pub cost_driver: Option<Field>,
}

pub(crate) type AnswerRule = fn(&Target, &Case<'_>, &mut Values) -> Result<(), Error>;

type PowerRule = for<'a> fn(&'a Case<'_>) -> Vec<Power<'a>>;

type LengthRule = fn(&Target, &Case<'_>) -> Result<(), Error>;

type CaseRule = fn(&Case<'_>) -> Result<(), Error>;

/// Takes a [`Walk`] through the products that lead to a vector's result.
type StepRule = fn(&mut Walk<'_>, &Values) -> io::Result<()>;

/// Given a core's inputs, the factors by which each bit more in its R may divide its result.
type WrongRRule = fn(&Values) -> Vec<BigUint>;

/// What an operation works in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure {
    /// Nothing but its operands. It has no modulus.
    Plain,
    /// The integers modulo N.
    Modulus,
    /// The same, with the two primes of N known.
    PrivateKey,
    /// The points of a curve.
    Curve,
    /// The u-coordinates of Curve25519 and its twist. The modulus is 2^255 − 19.
    Curve25519,
}

impl Structure {
    /// Whether cases may differ in their modulus, which is then among their inputs.
    pub fn has_open_modulus(self) -> bool {
        matches!(self, Self::Modulus | Self::PrivateKey)
    }
}

/// What changes when a design works the vectors out.
pub struct OnDesign {
    /// Gives the fields of a usual layout, from those without a design.
    pub(crate) usual_fields: fn(Vec<Field>) -> Vec<Field>,
    /// What `cycles` counts, in pieces that are joined as they are.
    pub cycle_convention: &'static [&'static str],
}

impl Operation {
    /// An operation with none of the optional hooks.
    pub(crate) const fn new(
        name: &'static str,
        structure: Structure,
        fields: &'static [FieldSpec],
        answer: AnswerRule,
    ) -> Self {
        Self {
            name,
            aliases: &[],
            structure,
            fields,
            answer,
            unreduced: None,
            powers: None,
            is_scaled_by_r: false,
            ignores_top_bits: false,
            check_defined: None,
            check_lengths: None,
            derived: None,
            on_design: None,
            steps: None,
            wrong_r: None,
            products: |_| 0,
            cost_driver: None,
        }
    }

    /// Whether it can do without Montgomery form, which needs an odd modulus.
    pub fn takes_even_modulus(&self) -> bool {
        self.structure == Structure::Modulus && !self.is_scaled_by_r && !self.can_refuse()
    }

    /// Whether its answer says if the operands are valid.
    pub fn can_refuse(&self) -> bool {
        self.fields.iter().any(|it| it.field == VALID)
    }

    /// Whether that verdict is its whole answer.
    pub fn verifies(&self) -> bool {
        self.answers().eq([VALID])
    }

    /// Whether it may be RSA's private operation.
    pub fn is_rsa(&self) -> bool {
        self.powers.is_some() && !self.can_refuse()
    }

    /// Whether any of its fields has this `width`.
    pub fn has_width(&self, width: Width) -> bool {
        self.fields.iter().any(|it| it.width == width)
    }

    /// Its own fields, then those of its structure.
    pub fn fields(&self) -> impl Iterator<Item = &'static FieldSpec> + use<> {
        let of_modulus = if self.structure == Structure::Plain { &[] } else { OF_MODULUS };
        let of_curve = if self.structure == Structure::Curve { OF_CURVE } else { &[] };
        self.fields.iter().chain(of_modulus).chain(of_curve)
    }

    /// What it says of `field`. One that it does not list, such as the index, is as usual.
    pub fn spec(&self, field: Field) -> FieldSpec {
        let usual = || if field.is_output() { output(field) } else { constant(field) };
        self.fields().find(|spec| spec.field == field).copied().unwrap_or_else(usual)
    }

    /// What `field` holds. Only a named one may differ between operations.
    pub fn kind(&self, field: Field) -> Kind {
        match field {
            Field::Named(_) => self.spec(field).kind(),
            shared => Kind::of(shared),
        }
    }

    fn needed(&self, has: fn(Role) -> bool) -> impl Iterator<Item = Field> + Clone + use<> {
        self.fields.iter().filter(move |it| !it.is_optional && has(it.role)).map(|it| it.field)
    }

    /// What a case gives beside the structure.
    pub fn operands(&self) -> impl Iterator<Item = Field> + Clone + use<> {
        self.needed(|role| role == Role::Operand)
    }

    /// Whether `field` is one of those.
    pub fn has_operand(&self, field: Field) -> bool {
        self.operands().any(|it| it == field)
    }

    /// What a core needs, the curve and the constants of the modulus aside.
    pub fn inputs(&self) -> impl Iterator<Item = Field> + use<> {
        let modulus = self.structure.has_open_modulus().then_some(Field::Modulus);
        modulus.into_iter().chain(self.needed(|role| role != Role::Output))
    }

    /// The outputs that make up a whole answer.
    pub fn answers(&self) -> impl Iterator<Item = Field> + Clone + use<> {
        self.needed(|role| role == Role::Output)
    }

    /// The fields of a layout that does not choose its own.
    pub fn usual_fields(&self, has_design: bool) -> Vec<Field> {
        let usual = self.inputs().chain(self.answers()).collect();
        match self.on_design.as_ref().filter(|_| has_design) {
            Some(on_design) => (on_design.usual_fields)(usual),
            None => usual,
        }
    }

    /// The fields by which a short message tells one case from another. Only the first is never
    /// secret.
    pub fn telling_fields(&self) -> impl Iterator<Item = Field> + use<> {
        use Field::*;
        let own = self.operands().filter(|field| matches!(field, Named(_)));
        [Modulus, A, B, Base, Exponent, Scalar, X, U].into_iter().chain(own)
    }

    /// The field that a core file calls `name`, if it is one that a core takes.
    pub fn input_named(&self, name: &str) -> Option<Field> {
        let derived = [BARRETT_MU, CLAMPED_SCALAR].into_iter().find(|it| it.name() == name);
        let field = derived.or_else(|| name.parse().ok())?;
        let spec = self.spec(field);
        // A signer may be given its public key.
        let is_input = spec.role != Role::Output || spec.is_dispensable && !field.is_flag();
        (field != Field::Tags && is_input).then_some(field)
    }

    /// The operands that a user's private key may stand in.
    pub fn secret_operands(&self) -> impl Iterator<Item = Field> {
        self.operands().filter(|&field| self.spec(field).is_secret)
    }

    /// Whether any of `values` may be a private key, had the user given it.
    pub fn holds_secret(&self, values: &Values) -> bool {
        self.fields.iter().any(|it| it.is_secret && values.get(&it.field).is_some_and(is_secret))
    }

    /// Refuses a user's `case` that lacks an operand, or has one of the wrong form or with no answer.
    /// A flag that is left out becomes false.
    pub fn admit(&self, target: &Target, case: &mut Case<'_>) -> Result<(), Error> {
        let derived = self.derived.and_then(|it| it(target, &case.operands));
        case.operands.merge(derived.unwrap_or_default());
        let (given, due) = (&mut case.operands, self.operands());
        for flag in due.clone().filter(|&field| self.kind(field) == Kind::Flag) {
            let is_bit = given.entry(flag).or_default().bits() <= 1;
            require!(is_bit, OutOfRange, "operands", "{flag} must be 0 or 1");
            if let Field::Named(_) = flag {
                given.set(flag, Value::Flag(given[&flag].bit(0)));
            }
        }
        require!(
            given.len() == due.clone().count() && due.clone().all(|it| given.contains_key(&it)),
            Unusable,
            "operands",
            "{} takes the operands {}",
            self.name,
            Field::list(&Vec::from_iter(due))
        );
        for &FieldSpec { field, width, .. } in self.fields {
            match width {
                _ if !case.operands.contains_key(&field) => {}
                Width::Bits(bits) => drop(case.within(field, bits)?),
                _ if let Some((least, most)) = width.byte_range(target) => require!(
                    case.operands.byte_count(field).is_some_and(|it| (least..=most).contains(&it)),
                    OutOfRange,
                    "operands",
                    "{field} must be a string of {} bytes",
                    if least == most { most.to_string() } else { format!("{least} to {most}") }
                ),
                _ => {}
            }
        }
        self.check_defined.map_or(Ok(()), |check| check(case))
    }

    /// Its operands that are taken modulo N, if all are. Only then can they have signs.
    pub fn signable_operands(&self) -> Vec<Field> {
        let are_residues = self.structure == Structure::Modulus
            && self.operands().all(|it| self.spec(it).freedom == Freedom::Residue);
        self.operands().filter(|_| are_residues).collect()
    }

    /// The least residues of the operands of `case`, which are in two's complement of `bits`.
    pub fn residues(&self, case: &Case<'_>, bits: usize) -> Result<Values, Error> {
        let least =
            |field| Ok((field, residue(&signed(case.within(field, bits)?, bits), case.n())));
        self.operands().map(least).collect()
    }

    /// All the values of `case`. Its index is 0 until it is placed.
    pub fn evaluate(&self, target: &Target, case: Case<'_>) -> Result<Values, Error> {
        self.check_lengths.map_or(Ok(()), |check| check(target, &case))?;
        let mut values = match &case.ring {
            Some(ring) if ring.modulus.bit(0) => constants(ring, target.word_bits),
            Some(_) => Values::from([(Field::Modulus, case.n().clone())]),
            None => Values::default(),
        };
        values.insert(Field::Index, BigUint::ZERO);
        values.extend(case.ring.is_some().then(|| (Field::RBits, target.r_bits.into())));
        let unsigned = target.signed_bits.map(|bits| self.residues(&case, bits)).transpose()?;
        let unsigned = unsigned.map(|operands| Case::new(case.ring.clone(), case.key, operands));
        (self.answer)(target, unsigned.as_ref().unwrap_or(&case), &mut values)?;
        values.merge(case.operands);
        Ok(values)
    }
}
