//! Checking parameters against each other, which gives a [`Target`].

use cryptosim_catalog::Operation::{Exponentiation, Points, Protocols};
use cryptosim_catalog::crt;
use cryptosim_catalog::ecc::Scheduler;
use cryptosim_catalog::host::{
    LONGEST_EXPONENT, capacity, check_exponent, check_fit, check_modulus, check_modulus_size,
    length,
};
use cryptosim_ops::{
    Dimensions, Field, Op, Operation, PointFields, Structure, Target, describe, names_where,
};
use cryptosim_reference::curve::{Curve, Edwards};
use cryptosim_reference::key::LONGEST_MODULUS;
use cryptosim_reference::rsa::RsaKey;
use cryptosim_reference::x25519;
use cryptosim_text::{FileError, refuse, require};
use num_bigint::BigUint;

use crate::hardware::{self, Host};
use crate::{Error, Key, Parameters, StoredCurve, protocol};

/// The sizes of a Montgomery core.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Sizes {
    /// K, the modulus capacity.
    pub bits: usize,
    /// W, the width of a word.
    pub word_bits: usize,
    /// R is 2 to this power.
    pub r_bits: usize,
}

impl Sizes {
    /// Refuses sizes that make no sense together, or a `modulus` that does not fit them.
    pub fn check(self, modulus: Option<&BigUint>) -> Result<(), Error> {
        let Self { bits, word_bits, r_bits } = self;
        capacity(bits)?;
        require!(
            (1..=LONGEST_MODULUS).contains(&word_bits),
            OutOfRange,
            "word_bits",
            "a word of {word_bits} bits is out of range; choose ‹word_bits› from 1 to {LONGEST_MODULUS}"
        );
        if let Some(modulus) = modulus {
            check_modulus_size(modulus)?;
            check_fit(bits, modulus)?;
        }
        let most = 2 * LONGEST_MODULUS;
        require!(
            (bits..=most).contains(&r_bits),
            OutOfRange,
            "r_bits",
            "R = 2^{r_bits} is out of range, as R must be above every modulus; choose ‹r_bits› from {bits} to {most}"
        );
        Ok(())
    }

    /// The R for primes of `half_bits`. It keeps R's margin: in whole words if R is whole words.
    fn half_r_bits(self, half_bits: usize) -> usize {
        let unit = if self.r_bits.is_multiple_of(self.word_bits) { self.word_bits } else { 1 };
        half_bits.next_multiple_of(unit) + self.r_bits - self.bits.next_multiple_of(unit)
    }
}

impl Parameters {
    /// K, W and R.
    pub fn sizes(&self) -> Sizes {
        Sizes { bits: self.bits, word_bits: self.word_bits, r_bits: self.r_bits }
    }

    /// The sizes that settle the widths of fields.
    pub fn dimensions(&self) -> Dimensions {
        let &Self { bits, word_bits, r_bits, exponent_bits, signed_bits, message_bytes, .. } = self;
        let half_bits = crt::half_bits(bits, self.key.iter().flat_map(|key| [&key.p.0, &key.q.0]));
        let order_bits = self.curve.as_ref().map(|curve| length(&curve.n.0));
        Dimensions {
            bits,
            word_bits,
            r_bits,
            exponent_bits,
            half_bits,
            order_bits,
            signed_bits,
            digest_bytes: self.hash().bytes(),
            message_bytes,
        }
    }

    /// Whether it works on a curve.
    pub fn has_points(&self) -> bool {
        describe(self.op).structure == Structure::Curve
    }

    /// Whether they are those of a twisted Edwards curve.
    pub fn is_on_edwards(&self) -> bool {
        self.curve.as_ref().is_some_and(|curve| curve.d.is_some())
    }

    /// The target, whose elliptic-curve programs `scheduler` plans.
    pub(crate) fn target(&self, scheduler: Scheduler) -> Result<Target, Error> {
        let &Self { op, bits, .. } = self;
        let (operation, modulus) = (describe(op), self.modulus.clone().map(|it| it.0));
        self.check_steps()?;
        self.sizes().check(modulus.as_ref())?;
        let takes_even_modulus =
            operation.takes_even_modulus() && self.design.is_none() && self.steps.is_none();
        require!(
            operation.structure != Structure::Plain || modulus.is_none(),
            Inapplicable,
            "modulus",
            "‹op› {op} has no modulus; leave out ‹modulus›, ‹key› and ‹curve›"
        );
        modulus.as_ref().filter(|_| !takes_even_modulus).map(check_modulus).transpose()?;
        require!(
            operation.structure != Structure::Curve25519 || modulus == Some(x25519::prime()),
            Inapplicable,
            "modulus",
            "‹op› {op} works modulo 2^255 − 19; leave out ‹modulus›, ‹key› and ‹curve›"
        );
        self.check_exponent_bits()?;
        self.check_signed_bits()?;
        self.check_scheme()?;
        let has_halves = operation.structure == Structure::PrivateKey;
        require!(
            !has_halves || self.key.is_some() == modulus.is_some(),
            Missing,
            "key",
            "‹op› {op} needs the two primes; give a private ‹key›, or no modulus"
        );
        let key = self
            .key
            .as_ref()
            .zip(modulus.as_ref())
            .filter(|_| has_halves || operation.can_refuse());
        let key = key.map(|(key, modulus)| key.rebuild(modulus, op)).transpose()?;

        let dimensions @ Dimensions { half_bits, .. } = self.dimensions();
        self.check_design()?;
        let capacity = if has_halves { half_bits } else { bits };
        let host = Host::new(op, self.design, capacity, self.stepped, scheduler)?;
        let (curve, edwards) = self.checked_curve()?;
        let target = Target {
            dimensions,
            half_r_bits: host.r_bits().unwrap_or(self.sizes().half_r_bits(half_bits)),
            hardware: Box::new(host),
            curve,
            edwards,
            modulus,
            key,
            pinned: self.pinned.iter().map(|(&field, value)| (field, value.0.clone())).collect(),
            takes_even_modulus,
            padding: self.padding.unwrap_or_default(),
            nonce: self.nonce.unwrap_or_default(),
        };
        self.check_pinned(&target)?;
        Ok(target)
    }

    fn check_pinned(&self, Target { pinned, curve, edwards, .. }: &Target) -> Result<(), Error> {
        use Field::{Exponent, Infinity, U, X, Y};
        let (op, fields) = (self.op, pinned.keys().copied().collect::<Vec<_>>());
        require!(
            matches!(fields[..], [] | [Exponent | U] | [X, Y, Infinity])
                && fields.iter().all(|field| describe(op).has_operand(*field)),
            Inapplicable,
            "op",
            "‹op› {op} cannot have {} pinned",
            Field::list(&fields)
        );
        if let Some(exponent) = pinned.get(&Exponent) {
            check_exponent(exponent, self.exponent_bits.unwrap_or(length(exponent)))?;
        }
        let is_point = match (curve, edwards) {
            _ if pinned.is_empty() => true,
            (Some(curve), _) => curve.contains(&PointFields::FIRST.read(pinned)),
            (_, Some(curve)) => curve.contains(&PointFields::FIRST.read(pinned)),
            _ => pinned.get(&U).is_none_or(|u| length(u) <= x25519::ENCODED_BITS),
        };
        require!(is_point, OutOfRange, "point", "‹point› is too long, or not on the curve");
        Ok(())
    }

    fn check_design(&self) -> Result<(), Error> {
        let Some(choice) = self.design else { return Ok(()) };
        let (op, name, r_bits) =
            (self.op, choice.arch().name(), choice.arithmetic(self.bits)?.r_bits);
        let does = |operation| choice.arch().does(operation);
        let is_done = match protocol::OPERATIONS.contains(&op) {
            true => does(Protocols),
            false => does(if self.has_points() { Points } else { Exponentiation }),
        };
        require!(
            describe(op).on_design.is_some() && is_done,
            Inapplicable,
            "arch",
            "the {name} design has no {op}; leave out ‹arch›"
        );
        require!(
            !self.is_on_edwards() && self.signed_bits.is_none(),
            Inapplicable,
            "arch",
            "the {name} design takes neither Edwards curves nor signed operands; leave out ‹arch›"
        );
        require!(
            self.r_bits == r_bits,
            Inapplicable,
            "r_bits",
            "the {name} design has R = 2^{r_bits}; leave out ‹r_bits›, or ‹arch›"
        );
        Ok(())
    }

    fn check_steps(&self) -> Result<(), Error> {
        let Some(steps) = self.steps else { return Ok(()) };
        require!(
            describe(self.op).steps.is_some(),
            Inapplicable,
            "steps",
            "‹steps› applies to ‹op› {}; leave it out",
            names_where(|it| it.steps.is_some())
        );
        let design = self.design.and_then(|choice| choice.build(self.bits).ok());
        design.map_or(Ok(()), |design| hardware::check_steps(steps, &design))
    }

    fn check_exponent_bits(&self) -> Result<(), Error> {
        let Some(exponent_bits) = self.exponent_bits else { return Ok(()) };
        let has_exponent = |it: &Operation| it.has_operand(Field::Exponent);
        require!(
            has_exponent(describe(self.op)),
            Inapplicable,
            "exponent_bits",
            "‹exponent_bits› applies to ‹op› {} only; leave it out",
            names_where(has_exponent)
        );
        require!(
            (1..=LONGEST_EXPONENT).contains(&exponent_bits),
            OutOfRange,
            "exponent_bits",
            "choose ‹exponent_bits› from 1 to {LONGEST_EXPONENT}"
        );
        Ok(())
    }

    fn check_signed_bits(&self) -> Result<(), Error> {
        let Some(signed_bits) = self.signed_bits else { return Ok(()) };
        let is_signable = |it: &Operation| !it.signable_operands().is_empty();
        require!(
            is_signable(describe(self.op)) && self.steps.is_none(),
            Inapplicable,
            "signed_bits",
            "‹signed_bits› applies to ‹op› {}, without ‹steps›; leave it out",
            names_where(is_signable)
        );
        let most = 2 * LONGEST_MODULUS;
        require!(
            (2..=most).contains(&signed_bits),
            OutOfRange,
            "signed_bits",
            "choose ‹signed_bits› from 2 to {most}"
        );
        Ok(())
    }

    /// Its curve, of either kind.
    pub fn checked_curve(&self) -> Result<(Option<Curve>, Option<Edwards>), Error> {
        let (op, has_points) = (self.op, self.has_points());
        let Some((stored, p)) = self.curve.as_ref().zip(self.modulus.as_ref()) else {
            require!(!has_points, Missing, "curve", "‹op› {op} needs a curve; give ‹curve›");
            return Ok((None, None));
        };
        require!(has_points, Inapplicable, "curve", "‹op› {op} takes a modulus and no curve");
        let StoredCurve { name, a, b, d, gx, gy, n, h } = stored;
        let with = |third| [p, a, third, gx, gy, n, h].map(|it| it.0.clone());
        let curves = match (b, d) {
            (Some(b), None) => Curve::recorded(name, with(b)).map(|it| (Some(it), None)),
            (None, Some(d)) => Edwards::new(name, with(d)).map(|it| (None, Some(it))),
            _ => Err(FileError::new(None, "it needs either b or d")),
        };
        curves.map_err(|cause| refuse!(Unusable, "curve", "the curve is not valid: {cause}").into())
    }
}

impl Key {
    fn rebuild(&self, modulus: &BigUint, op: Op) -> Result<RsaKey, Error> {
        let [p, q, e, d] = [&self.p, &self.q, &self.e, &self.d].map(|part| part.0.clone());
        let is_short = [&p, &q, &e, &d].iter().all(|part| length(part) <= LONGEST_MODULUS);
        let factors = is_short && length(&p) > 1 && length(&q) > 1 && &p * &q == *modulus;
        let key = factors.then(|| RsaKey::from_parts(p, q, e, d)).flatten();
        let unusable =
            || refuse!(Unusable, "key", "‹op› {op} needs a consistent key of exactly two primes");
        Ok(key.filter(|key| key.inconsistency().is_none()).ok_or_else(unusable)?)
    }
}
