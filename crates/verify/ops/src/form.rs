//! The forms in which cores take and give residues.

use std::fmt;
use std::str::FromStr;

use cryptosim_reference::montgomery::power_of_two;
use cryptosim_reference::number;
use cryptosim_text::{Refusal, require};
use num_bigint::{BigInt, BigUint};
use serde::{Deserialize, Serialize};

use crate::{Field, FieldSpec, Operation, Role, Value, Width};

/// How a core's numbers differ from a vector's. It is the table `[values]` of a core file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Form {
    /// Which of the numbers that are congruent to a result count as right.
    pub compare: Option<Compare>,
    /// What their size must stay below.
    pub bound: Option<Bound>,
    /// Those that have a factor of R.
    pub montgomery: Option<Scaled>,
    /// What the Z of a point means.
    pub coordinates: Option<Coordinates>,
    /// Where the first byte of a string lies.
    pub byte_order: Option<ByteOrder>,
}

/// How a byte string becomes a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ByteOrder {
    /// Its first byte is the most significant.
    Big,
    /// Its first byte is the least significant.
    Little,
}

/// Which of the numbers that are congruent to a result count as right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Compare {
    /// The one from 0 up to N − 1.
    Exact,
    /// Any. It is in two's complement if its port is declared signed.
    Congruent,
    /// Any, in two's complement.
    Signed,
    /// The one above −N/2 and up to N/2, in two's complement.
    #[serde(alias = "centered")]
    Centred,
}

/// The values that are in Montgomery form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scaled {
    /// The operands that are residues, and a curve's coefficients.
    Operands,
    /// The results.
    Results,
    /// Both.
    All,
}

/// What (X, Y, Z) stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Coordinates {
    /// (X/Z, Y/Z).
    #[serde(alias = "extended")]
    Projective,
    /// (X/Z², Y/Z³).
    Jacobian,
}

/// A number, or a multiple of the modulus such as `2N` or `0.5N`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Spelled", into = "String")]
pub enum Bound {
    /// So many thousandths of N.
    Relative(u32),
    /// This number.
    Absolute(BigUint),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, or a multiple of N such as \"2N\"")]
enum Spelled {
    Integer(u64),
    Text(String),
}

impl Form {
    /// This one, with what it leaves open taken from `other`.
    pub fn or(&self, other: &Self) -> Self {
        Self {
            compare: self.compare.or(other.compare),
            bound: self.bound.clone().or(other.bound.clone()),
            montgomery: self.montgomery.or(other.montgomery),
            coordinates: self.coordinates.or(other.coordinates),
            byte_order: self.byte_order.or(other.byte_order),
        }
    }

    /// A bound alone asks for congruence.
    pub fn comparison(&self) -> Compare {
        let usual = if self.bound.is_some() { Compare::Congruent } else { Compare::Exact };
        self.compare.unwrap_or(usual)
    }

    /// Refuses a form that contradicts itself, or that `operation` cannot have.
    pub fn check(&self, operation: &Operation) -> Result<(), Refusal> {
        require!(
            self.bound.is_none() || self.is_loose(),
            Inapplicable,
            "bound",
            "only one value is right, so ‹bound› has no effect; leave it out, or give ‹compare› congruent"
        );
        require!(
            (Self { byte_order: None, ..self.clone() }) == Self::default()
                || operation.answers().any(|it| operation.spec(it).is_residue()),
            Inapplicable,
            "compare",
            "the answer of {} is no residue; leave out ‹compare›, ‹bound› and ‹montgomery›",
            operation.name
        );
        Ok(())
    }

    /// `value` as a pin carries it.
    pub fn on_pin(&self, value: Value) -> BigUint {
        match value {
            Value::Number(number) => number,
            Value::Bytes(bytes) if self.byte_order == Some(ByteOrder::Little) => {
                BigUint::from_bytes_le(&bytes)
            }
            Value::Bytes(bytes) => BigUint::from_bytes_be(&bytes),
            Value::Flag(flag) => flag.into(),
        }
    }

    /// Whether a result has more than one right value.
    pub fn is_loose(&self) -> bool {
        matches!(self.comparison(), Compare::Congruent | Compare::Signed)
    }

    /// Whether the field of `spec` has a factor of R.
    pub fn scales(&self, spec: &FieldSpec) -> bool {
        let own = if spec.role == Role::Output { Scaled::Results } else { Scaled::Operands };
        spec.is_residue() && self.montgomery.is_some_and(|it| it == own || it == Scaled::All)
    }

    /// The one right value of a `result` mod `n` that has any factor of R, on an output of `bits`.
    pub fn spell(&self, result: BigUint, n: &BigUint, bits: usize) -> BigUint {
        match self.comparison() == Compare::Centred && result > n >> 1u32 {
            true => twos_complement(&(BigInt::from(result) - BigInt::from(n.clone())), bits),
            false => result,
        }
    }
}

impl FieldSpec {
    /// Whether only its remainder modulo N means anything.
    pub fn is_residue(&self) -> bool {
        let is_of_ring = self.field == Field::Modulus || self.field.needs_odd_modulus();
        matches!(self.width, Width::Modulus | Width::Carry | Width::Product | Width::Encoded)
            && !is_of_ring
            && self.field != Field::E
    }
}

impl Coordinates {
    /// X, Y, Z and T of the point (`x`, `y`) with this `z`, modulo `p`.
    pub fn scale(self, [x, y]: [&BigUint; 2], z: &BigUint, p: &BigUint) -> [BigUint; 4] {
        let [of_x, of_y] = if self == Self::Jacobian { [2, 3] } else { [1, 1] };
        [x * z.pow(of_x) % p, y * z.pow(of_y) % p, z.clone(), x * y * z % p]
    }
}

impl Bound {
    /// Whether the size of `value` is below it, for the modulus `n`.
    pub fn admits(&self, value: &BigInt, n: &BigUint) -> bool {
        *value.magnitude() < self.end(n)
    }

    /// The least size that is not.
    pub fn end(&self, n: &BigUint) -> BigUint {
        match self {
            Self::Relative(thousandths) => (n * thousandths + 999u32) / 1000u32,
            Self::Absolute(bound) => bound.clone(),
        }
    }
}

impl FromStr for Bound {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some(factor) = text.trim().strip_suffix(['N', 'n', 'P', 'p', 'Q', 'q']) else {
            let cure = "write a number, or a multiple of N such as 2N";
            return number::parse(text).map(Self::Absolute).map_err(|it| format!("{it}; {cure}"));
        };
        let factor = factor.trim_end_matches(['*', ' ']);
        let factor = if factor.is_empty() { Some(1.0) } else { factor.parse::<f64>().ok() };
        let factor = factor.filter(|it| (0.001..=1e6).contains(it));
        let factor = factor.ok_or("the factor of N must be from 0.001 to 1000000")?;
        Ok(Self::Relative((factor * 1000.0).round() as u32))
    }
}

impl TryFrom<Spelled> for Bound {
    type Error = String;

    fn try_from(spelled: Spelled) -> Result<Self, String> {
        match spelled {
            Spelled::Integer(bound) => Ok(Self::Absolute(bound.into())),
            Spelled::Text(text) => text.parse(),
        }
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Relative(thousandths) => write!(out, "{}N", f64::from(*thousandths) / 1000.0),
            Self::Absolute(bound) => write!(out, "{bound:#x}"),
        }
    }
}

impl From<Bound> for String {
    fn from(bound: Bound) -> Self {
        bound.to_string()
    }
}

/// What `pattern` means in two's complement of `bits`. A longer one has no sign.
pub fn signed(pattern: &BigUint, bits: usize) -> BigInt {
    let offset = if pattern.bits() == bits as u64 { power_of_two(bits) } else { BigUint::ZERO };
    BigInt::from(pattern.clone()) - BigInt::from(offset)
}

/// The lowest `bits` of `value` in two's complement.
pub fn twos_complement(value: &BigInt, bits: usize) -> BigUint {
    residue(value, &power_of_two(bits))
}

/// The number from 0 up to `n` − 1 that is congruent to `value`.
pub fn residue(value: &BigInt, n: &BigUint) -> BigUint {
    let size = value.magnitude() % n;
    if *value < BigInt::ZERO { (n - size) % n } else { size }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_is_a_number_or_a_multiple_of_the_modulus() {
        let admits = |bound: &str, value: i32| {
            bound.parse::<Bound>().unwrap().admits(&value.into(), &100u32.into())
        };
        for (bound, limit) in [("N", 100), ("2N", 200), ("0.75 * q", 75), ("0x100", 256)] {
            assert!(admits(bound, limit - 1) && admits(bound, 1 - limit), "{bound}");
            assert!(!admits(bound, limit) && !admits(bound, -limit), "{bound}");
        }
        assert!(["", "-1N", "0N", "infN", "N2"].iter().all(|it| it.parse::<Bound>().is_err()));
    }

    #[test]
    fn a_centred_value_is_above_minus_half_the_modulus() {
        let form = Form { compare: Some(Compare::Centred), ..Form::default() };
        let centred = |result: u32, n: u32| signed(&form.spell(result.into(), &n.into(), 8), 8);
        assert_eq!([centred(3, 7), centred(4, 7), centred(4, 8)], [3, -3, 4].map(BigInt::from));
    }
}
