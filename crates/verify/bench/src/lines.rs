//! The lines of the files that a bench reads.

use cryptosim_ops::{Field, Values, on_pin};
use cryptosim_reference::montgomery::ones;
use cryptosim_text::refuse;
use num_bigint::BigUint;

use crate::program::Register;
use crate::{Bench, Result};

fn line(registers: &[Register], values: impl Iterator<Item = Result<BigUint>>) -> Result<String> {
    let mut words = Vec::new();
    for (register, value) in registers.iter().zip(values) {
        let value = value?;
        let digits = |(low, bits)| format!("{:01$x}", (&value >> low) & ones(bits), bits / 4);
        words.extend(register.pieces().map(digits));
    }
    Ok(words.join(" ") + "\n")
}

fn present(field: Field, value: Option<BigUint>) -> Result<BigUint> {
    let cure = "check ‹op›, or the core file";
    value.ok_or_else(|| refuse!(Missing, "core", "these vectors have no {field}; {cure}"))
}

impl Bench {
    /// What the core is given for a `field` that it takes.
    pub fn input(&self, values: &Values, field: Field) -> Result<BigUint> {
        present(field, on_pin(field, values, self.bits, self.taken[&field]))
    }

    /// The line of a vector in the file of operands.
    pub fn operands_line(&self, values: &Values) -> Result<String> {
        line(&self.program.operands, self.taken.keys().map(|&field| self.input(values, field)))
    }

    /// Its line in the file of answers.
    pub fn expected_line(&self, values: &Values) -> Result<String> {
        let answers = self.given.keys().map(|field| present(*field, values.get(field).cloned()));
        line(&self.program.expected, answers)
    }
}
