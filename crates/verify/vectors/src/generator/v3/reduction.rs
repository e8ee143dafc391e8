//! A Montgomery reduction alone. The products of a multiplier's cases have the same rare carries in
//! it, and the edges of its own domain come before them.

use cryptosim_carries::Aim;
use cryptosim_catalog::host::length;
use cryptosim_ops::Field::{self, A, B, Modulus, Raw};
use cryptosim_ops::Op::{self, Montred};
use cryptosim_ops::Values;
use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;
use num_traits::Zero;

use super::borrowed::Borrowed;
use super::family::{self, Family, Row};
use crate::generator::corner::{Bar, PINNED, open};
use crate::generator::sequence::Progress;
use crate::generator::v2::Style;
use crate::{Error, Parameters};

const OPS: &[Op] = &[Montred];

#[rustfmt::skip]
pub(super) static CORNERS: &[Row<Reduction>] = &[
    Row::new("modulus-short", OPS, |it, v| length(&v[&Modulus]) < it.aim.bits, |it| it.aim.modulus.as_ref().map(|_| PINNED)),
    Row::new("operand-zero", OPS, |_, v| v[&A].is_zero(), open),
    Row::new("operand-reduced", OPS, |_, v| v[&A] < v[&Modulus], open),
    Row::new("operand-largest", OPS, |it, v| &v[&A] + 1u32 == &v[&Modulus] << it.aim.bits, open),
    Row::new("operand-wide", OPS, |it, v| v[&A] >= &v[&Modulus] << it.aim.bits, open),
    Row::new("low-half-zero", OPS, |it, v| v[&A].trailing_zeros() >= Some(it.aim.r_bits as u64), open),
    Row::new("quotient-all-ones", OPS, |it, v| &v[&A] & ones(it.aim.r_bits) == v[&Modulus], open),
    Row::new("raw-n-minus-one", OPS, |_, v| &v[&Raw] + 1u32 == v[&Modulus], open),
    Row::new("raw-equals-n", OPS, |_, v| v[&Raw] == v[&Modulus], open),
    Row::new("raw-n-plus-one", OPS, |_, v| v[&Raw] == &v[&Modulus] + 1u32, open),
    Row::new("raw-carries-out", OPS, |it, v| length(&v[&Raw]) > it.aim.bits, open),
    Row::new("result-zero", OPS, |_, v| v[&Field::Result].is_zero() && !v[&A].is_zero(), open),
];

pub(super) struct Reduction {
    aim: Aim,
    multiplier: Borrowed,
}

fn case(n: &BigUint, a: BigUint) -> Values {
    Values::from([(Modulus, n.clone()), (A, a)])
}

fn product(values: &Values) -> Values {
    case(&values[&Modulus], &values[&A] * &values[&B])
}

impl Reduction {
    pub(super) fn new(parameters: &Parameters) -> Result<Self, Error> {
        let aim = family::products(parameters, parameters.modulus.clone().map(|it| it.0));
        let multiplier = Borrowed::new(Parameters { op: Op::Montmul, ..parameters.clone() })?;
        Ok(Self { aim, multiplier })
    }

    fn edges(&self, n: &BigUint, random: &mut Random) -> Vec<Values> {
        let Aim { bits, r_bits, .. } = self.aim;
        let (end, high) = (n << bits, random.below(n) << bits >> r_bits << r_bits);
        let mut all = vec![BigUint::ZERO, 1u32.into(), &high + n, &high + ones(r_bits), high];
        for edge in [n.clone(), n * n, power_of_two(r_bits), end.clone(), power_of_two(2 * bits)] {
            all.extend([&edge - 1u32, &edge + 1u32, edge]);
        }
        // a = raw·R − q·N, for any q that leaves a within the domain.
        for raw in [n - 1u32, n.clone(), n + 1u32, ones(bits), power_of_two(bits), n * 2u32 - 2u32]
        {
            let scaled = raw << r_bits;
            let least = if scaled < end { BigUint::ZERO } else { (&scaled - &end) / n + 1u32 };
            let most = (&scaled / n).min(ones(r_bits));
            if least <= most {
                let any = &least + random.below(&(&most - &least + 1u32));
                all.extend([least, any, most].map(|quotient| &scaled - quotient * n));
            }
        }
        all.into_iter().map(|a| case(n, a)).collect()
    }
}

impl Family for Reduction {
    fn stage(
        &self,
        number: usize,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Option<Vec<Values>>, Error> {
        let Aim { bits, seed, ref modulus, .. } = self.aim;
        Ok(match number {
            0 => {
                let mut random = Random::new(seed, "edges", 0);
                let drawn = [random.odd(bits), ones(bits), power_of_two(bits - 1) + 1u32];
                let moduli = modulus.clone().map_or(drawn.into(), |n| vec![n]);
                Some(moduli.iter().flat_map(|n| self.edges(n, &mut random)).collect())
            }
            1 => Some(self.multiplier.directed(progress)?.iter().map(product).collect()),
            _ => None,
        })
    }

    fn draw(&self, style: Style, random: &mut Random) -> Result<Values, Error> {
        let factors = self.multiplier.draw(style, random)?;
        let n = &factors[&Modulus];
        Ok(match random.index(2) {
            0 => product(&factors),
            _ => case(n, family::below(&self.aim, &(n << self.aim.bits), style, random)),
        })
    }

    fn reached(&self, values: &Values) -> Vec<&'static str> {
        family::reached(CORNERS, Montred, self, values)
    }

    fn corners(&self) -> Vec<(&'static str, Bar)> {
        family::barred(CORNERS, Montred, self)
    }
}
