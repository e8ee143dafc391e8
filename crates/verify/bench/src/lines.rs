//! The lines of the files that a bench reads.

use cryptosim_ops::scheme::{EITHER, Nonce, REFUSED};
use cryptosim_ops::{Field, Pins, PointFields, Values};
use cryptosim_reference::montgomery::ones;
use cryptosim_text::refuse;
use cryptosim_vectors::{OUT_OF_DOMAIN, Parameters, Vector};
use num_bigint::BigUint;

use crate::program::Register;
use crate::{Bench, Knob, Manner, Result};

fn line(registers: &[Register], values: impl Iterator<Item = Result<BigUint>>) -> Result<String> {
    let mut words = Vec::new();
    for (register, value) in registers.iter().zip(values) {
        let value = value?;
        let digits = |(low, bits)| format!("{:01$x}", (&value >> low) & ones(bits), bits / 4);
        words.extend(register.pieces().map(digits));
    }
    Ok(words.join(" "))
}

fn present(field: Field, value: Option<BigUint>) -> Result<BigUint> {
    let cure = "check ‹op›, or the core file";
    value.ok_or_else(|| refuse!(Missing, "core", "these vectors have no {field}; {cure}"))
}

impl Bench {
    /// What the core is given for a `field` that it takes.
    pub fn input(&self, values: &Values, field: Field) -> Result<BigUint> {
        let Self { operation, dimensions, port, taken, .. } = self;
        present(field, Pins { operation, dimensions, form: &port.form, taken }.given(values, field))
    }

    fn operands(&self, vector: &Vector) -> Result<String> {
        line(
            &self.program.operands,
            self.taken.keys().map(|&field| self.input(&vector.values, field)),
        )
    }

    /// The first line of the file of operands, which is what the inputs hold between jobs.
    pub fn idle_line(&self, idle: &Vector) -> Result<String> {
        Ok(self.operands(idle)? + "\n")
    }

    /// The lines of a job there. One with a reset follows a job of the `idle` vector that is cut short.
    pub fn job_lines(&self, vector: &Vector, manner: Manner, idle: &Vector) -> Result<String> {
        let line = |vector: &Vector, manner: Manner| {
            let mark = u32::from(
                vector.tags.iter().any(|it| [OUT_OF_DOMAIN, REFUSED, EITHER].contains(it)),
            ) + 2 * u32::from(!manner.is_polite());
            let knobs =
                Knob::all().filter(|_| !manner.is_polite()).map(|it| format!(" {}", manner[it]));
            Result::Ok(format!("{} {mark}{}\n", self.operands(vector)?, String::from_iter(knobs)))
        };
        let cut = (manner[Knob::Reset] > 0).then(|| {
            line(
                idle,
                manner.with([Knob::Wait, Knob::Eager, Knob::Poke, Knob::Twice].map(|it| (it, 0))),
            )
        });
        cut.into_iter().chain([line(vector, manner.with([(Knob::Reset, 0)]))]).collect()
    }

    /// The line of a vector in the file of answers.
    pub fn expected_line(&self, values: &Values) -> Result<String> {
        let form = &self.port.form;
        let answer = |(&field, &bits)| {
            let (spec, value) = (
                self.operation.spec(field),
                present(
                    field,
                    values.contains_key(&field).then(|| form.on_pin(values.value(field))),
                )?,
            );
            let Some(n) = values.get(&Field::Modulus).filter(|_| spec.is_residue()) else {
                return Ok(value);
            };
            let value = if form.scales(&spec) { value * &values[&Field::RModN] % n } else { value };
            Ok(form.spell(value, n, bits))
        };
        Ok(line(&self.program.expected, self.given.iter().map(answer))? + "\n")
    }

    /// Whether each vector has just one right answer, which a bench can compare on its own.
    pub fn can_stand_alone(&self, parameters: &Parameters) -> bool {
        let recomputes = self.operation.can_refuse() && self.given.contains_key(&Field::Result);
        let is_free =
            recomputes || parameters.has_open_verdicts() || parameters.nonce == Some(Nonce::Own);
        !is_free
            && !self.port.form.is_loose()
            && self
                .given
                .keys()
                .all(|&it| it != PointFields::RESULT.z && it != PointFields::RESULT.t)
    }
}
