//! Holding a core's numbers against a vector's, when the core has a form of its own for them.

use cryptosim_ops::form::{Compare, Form, residue, signed};
use cryptosim_ops::{Field, PointFields, describe};
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};
use serde::Serialize;

use crate::error::Result;
use crate::results::Number;
use crate::rule::{Due, Rule};

/// A core's results as its outputs hold them.
#[derive(Clone, Debug, Default)]
pub struct Port {
    /// How they differ from a vector's.
    pub form: Form,
    /// The width of one, which gives two's complement its meaning.
    pub bits: usize,
    /// Whether it is declared signed.
    pub is_signed: bool,
}

/// The least and the greatest of some results, in multiples of their moduli.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spread {
    /// It is negative if a result is.
    pub least: f64,
    /// It is 1 or more if a result is not reduced.
    pub most: f64,
}

/// What came of restating one answer.
#[derive(Default)]
pub(crate) struct Restated {
    /// The slot of an output that is congruent to the right one, and beyond the bound.
    pub(crate) beyond: Option<usize>,
    /// That of the right outputs, if they need not be reduced.
    pub(crate) spread: Option<Spread>,
}

impl Spread {
    pub(crate) fn with(own: Option<Self>, other: Option<Self>) -> Option<Self> {
        let wider =
            |a: Self, b: Self| Self { least: a.least.min(b.least), most: a.most.max(b.most) };
        own.into_iter().chain(other).reduce(wider)
    }

    fn of(value: &BigInt, n: &BigUint) -> Option<Self> {
        let ratio = ((value << 32u32) / BigInt::from(n.clone())).to_f64()? / 2f64.powi(32);
        Some(Self { least: ratio, most: ratio })
    }
}

impl Port {
    /// The number that the bits of an output stand for.
    pub fn read(&self, pattern: &BigUint) -> BigInt {
        self.read_as(self.form.comparison(), pattern)
    }

    fn read_as(&self, compare: Compare, pattern: &BigUint) -> BigInt {
        match compare {
            Compare::Exact => pattern.clone().into(),
            Compare::Congruent if !self.is_signed => pattern.clone().into(),
            Compare::Congruent | Compare::Signed | Compare::Centred => signed(pattern, self.bits),
        }
    }
}

impl Rule {
    /// Turns each of the values that are `due` into what the core must give for it. If that may be one of
    /// several and the one `found` is among them, it is that one.
    pub(crate) fn restate(
        &self,
        vector: &impl Due,
        found: &mut [Option<Number>],
        due: &mut [BigUint],
    ) -> Result<Restated> {
        let (Port { form, bits, .. }, mut restated) = (&self.port, Restated::default());
        if *form == Form::default() {
            return Ok(restated);
        }
        let (operation, n) = (describe(self.op), &vector.number(Field::Modulus)?);
        self.project(vector, found, due)?;
        let flags = Vec::from_iter(found.iter().map(|it| it.as_ref().map(|it| it.value.bit(0))));
        for (slot, output) in self.outputs.iter().enumerate() {
            let spec = operation.spec(output.field);
            if !spec.is_residue() || self.outputs.masker(slot, |it| flags[it]).is_some() {
                continue;
            } else if form.scales(&spec) {
                due[slot] = &due[slot] * vector.number(Field::RModN)? % n;
            }
            let known = found[slot].as_ref().filter(|it| it.unknown.is_none() && form.is_loose());
            match known.map(|it| (&it.value, self.port.read(&it.value))) {
                Some((pattern, value)) if residue(&value, n) == &due[slot] % n => {
                    if form.bound.as_ref().is_some_and(|it| !it.admits(&value, n)) {
                        restated.beyond.get_or_insert(slot);
                    }
                    restated.spread = Spread::with(restated.spread, Spread::of(&value, n));
                    due[slot] = pattern.clone();
                }
                _ => due[slot] = form.spell(due[slot].clone(), n, *bits),
            }
        }
        Ok(restated)
    }

    /// Scales the point that is `due` by the Z that the core has chosen. A Z of 0 stands for infinity.
    fn project(
        &self,
        vector: &impl Due,
        found: &mut [Option<Number>],
        due: &mut [BigUint],
    ) -> Result<()> {
        let PointFields { x, y, infinity, z, t } = PointFields::RESULT;
        let slot = |field| self.outputs.iter().position(|it| it.field == field);
        let (Some(kind), Some(flag)) = (self.port.form.coordinates, slot(infinity)) else {
            return Ok(());
        };
        let chosen = slot(z).and_then(|it| found[it].as_ref());
        let p = &vector.number(Field::Modulus)?;
        let mut scale = chosen.map_or(1u32.into(), |it| residue(&self.port.read(&it.value), p));
        if chosen.is_some() && self.port.form.scales(&describe(self.op).spec(z)) {
            scale = scale * vector.number(Field::RInv)? % p;
        }
        let is_known = chosen.is_some_and(|it| it.unknown.is_none());
        if is_known && (found[flag].is_none() || scale.is_zero() && due[flag].is_zero()) {
            found[flag] = Some(Number { value: scale.is_zero().into(), unknown: None });
        }
        let scaled = kind.scale([&vector.number(x)?, &vector.number(y)?], &scale, p);
        for (field, value) in [x, y, z, t].into_iter().zip(scaled) {
            if let Some(slot) = slot(field) {
                due[slot] = value;
            }
        }
        Ok(())
    }

    /// The comparison by which these wrong outputs, each beside the one that is due, would all be right.
    pub(crate) fn laxer(
        &self,
        n: &BigUint,
        wrong: &[(usize, &Number, &BigUint)],
    ) -> Option<Compare> {
        let operation = describe(self.op);
        let fits = |&compare: &Compare| {
            wrong.iter().all(|&(slot, found, due)| {
                let value = self.port.read_as(compare, &found.value);
                operation.spec(self.outputs[slot].field).is_residue()
                    && found.unknown.is_none()
                    && residue(&value, n) == residue(&self.port.read(due), n)
            })
        };
        [Compare::Congruent, Compare::Signed]
            .into_iter()
            .filter(|_| !self.port.form.is_loose())
            .find(fits)
    }
}
