//! Operands in two's complement: the ends of their range, the multiples of N within it, and the
//! unsigned cases with each choice of signs.

use std::sync::Arc;

use cryptosim_ops::Field::{self, Modulus};
use cryptosim_ops::Op::{self, *};
use cryptosim_ops::form::{residue, signed, twos_complement};
use cryptosim_ops::{Target, Values, describe};
use cryptosim_reference::montgomery::power_of_two;
use cryptosim_reference::random::Random;
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed as _, Zero};

use super::borrowed::Borrowed;
use super::family::{self, Family, Row};
use crate::generator::corner::{Bar, open};
use crate::generator::sequence::Progress;
use crate::generator::v2::Style;
use crate::{Error, Parameters, Tagger};

const ALL: &[Op] = &[Modadd, Modsub, Modmul, Montmul, Modinv, Reduce, Montred];
const ON_RESIDUES: &[Op] = &[Modadd, Modsub, Modmul, Montmul, Modinv];
const ON_PRODUCTS: &[Op] = &[Reduce, Montred];

/// The tags of the unsigned vectors that start so say nothing of the operands, and so still hold.
const INHERITED: [&str; 3] = ["modulus-", "even-modulus", "result-"];

/// The multiples of N that are taken from each end of the range, and around 0.
const MULTIPLES: u32 = 4;

#[rustfmt::skip]
pub(super) static CORNERS: &[Row<Signed>] = &[
    Row::new("operand-negative", ALL, |it, v| it.operands(v).any(|x| x.is_negative()), open),
    Row::new("operand-most-negative", ALL, |it, v| it.operands(v).any(|x| x == -it.half_range()), open),
    Row::new("operand-most-positive", ALL, |it, v| it.operands(v).any(|x| x + 1 == it.half_range()), open),
    Row::new("operand-multiple-of-n", ALL, |it, v| it.operands(v).any(|x| !x.is_zero() && residue(&x, &v[&Modulus]).is_zero()), open),
    Row::new("operand-unreduced", ON_RESIDUES, Signed::is_outside, open),
    Row::new("operand-wide", ON_PRODUCTS, Signed::is_outside, open),
];

pub(super) struct Signed {
    op: Op,
    bits: usize,
    fields: Vec<Field>,
    target: Arc<Target>,
    unsigned: Borrowed,
    tagger: Tagger,
}

impl Signed {
    pub(super) fn new(parameters: &Parameters, target: Arc<Target>) -> Result<Self, Error> {
        let unsigned = Borrowed::new(Parameters { signed_bits: None, ..parameters.clone() })?;
        let (op, bits) = (parameters.op, parameters.signed_bits.unwrap_or(parameters.bits));
        let (fields, tagger) =
            (describe(op).signable_operands(), Tagger::new(&unsigned.parameters)?);
        Ok(Self { op, bits, fields, target, unsigned, tagger })
    }

    fn half_range(&self) -> BigInt {
        power_of_two(self.bits - 1).into()
    }

    fn operands(&self, values: &Values) -> impl Iterator<Item = BigInt> {
        self.fields.iter().map(|field| signed(&values[field], self.bits))
    }

    /// The sizes of operands in the usual domain stay below this.
    fn usual_end(&self, n: &BigUint) -> BigUint {
        match self.op {
            Reduce => n * n,
            Montred => n << self.target.bits,
            _ => n.clone(),
        }
    }

    fn is_outside(&self, values: &Values) -> bool {
        let end = self.usual_end(&values[&Modulus]);
        self.operands(values).any(|it| *it.magnitude() >= end)
    }

    /// An operand that the range does not hold wraps round.
    fn case(&self, n: &BigUint, operands: impl IntoIterator<Item = BigInt>) -> Values {
        let patterns = operands.into_iter().map(|it| twos_complement(&it, self.bits));
        self.fields.iter().copied().zip(patterns).chain([(Modulus, n.clone())]).collect()
    }

    /// The unsigned case `values`, with each operand negated whose bit is set in `signs`.
    fn with_signs(&self, values: &Values, signs: usize) -> Values {
        let operand = |(place, field)| {
            BigInt::from(values[field].clone()) * (1 - 2 * (signs >> place & 1) as i32)
        };
        self.case(&values[&Modulus], self.fields.iter().enumerate().map(operand))
    }

    fn edges(&self, modulus: &BigUint) -> Vec<Values> {
        let (n, top) = (BigInt::from(modulus.clone()), self.half_range());
        let usual_end = BigInt::from(self.usual_end(modulus));
        let mut edges = vec![BigInt::ZERO, &n / 2, usual_end.clone(), top.clone()];
        if self.fields.len() == 1 {
            for end in [&top, &usual_end] {
                edges.extend((0..MULTIPLES).flat_map(|step| {
                    let multiple = (end / &n - step) * &n;
                    [&multiple + &n / 2, multiple, &n * step]
                }));
            }
        }
        let around = edges.iter().flat_map(|edge| [-1, 0, 1].map(|step| edge + step));
        let all = around.flat_map(|it| [-&it, it]).filter(|it| -&top <= *it && *it < top);
        let all = Vec::from_iter(all.unique());
        let choices = self.fields.iter().map(|_| all.iter().cloned()).multi_cartesian_product();
        choices.map(|operands| self.case(modulus, operands)).collect()
    }
}

impl Family for Signed {
    fn stage(
        &self,
        number: usize,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Option<Vec<Values>>, Error> {
        Ok(match number {
            0 => {
                let mut random = Random::new(self.unsigned.parameters.seed, "edges", 0);
                Some(self.edges(&self.unsigned.draw(Style::Uniform, &mut random)?[&Modulus]))
            }
            1 => {
                let (cases, choices) = (self.unsigned.directed(progress)?, 1 << self.fields.len());
                let both = |(place, case)| {
                    [0, 1 + place % (choices - 1)].map(|it| self.with_signs(case, it))
                };
                Some(cases.iter().enumerate().flat_map(both).collect())
            }
            _ => None,
        })
    }

    fn draw(&self, style: Style, random: &mut Random) -> Result<Values, Error> {
        Ok(self.with_signs(&self.unsigned.draw(style, random)?, random.index(4)))
    }

    fn reached(&self, values: &Values) -> Vec<&'static str> {
        let n = &values[&Modulus];
        let residues = self.operands(values).map(|it| residue(&it, n));
        let residues = self.fields.iter().copied().zip(residues).chain([(Modulus, n.clone())]);
        let mut tags = self.tagger.vector(residues.collect()).map(|it| it.tags).unwrap_or_default();
        tags.retain(|tag| INHERITED.iter().any(|start| tag.starts_with(start)));
        [tags, family::reached(CORNERS, self.op, self, values)].concat()
    }

    fn corners(&self) -> Vec<(&'static str, Bar)> {
        family::barred(CORNERS, self.op, self)
    }
}
