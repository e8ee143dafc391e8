//! Ordinary vectors: uniform operands in the usual domain, with exponents of full length.

use cryptosim_ops::{Field, Structure};
use cryptosim_reference::montgomery::power_of_two;
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::RsaKey;
use cryptosim_vectors::{Extent, Generator, Hex, Key, OUT_OF_DOMAIN, Parameters, Set, Vector};

use crate::{Result, Trial};

/// A shorter modulus is too rarely the product of two primes of one length.
const SHORTEST_KEY: usize = 16;

/// Such vectors for one core.
pub struct Uniform<'a> {
    trial: &'a Trial<'a>,
    set: Set,
}

impl<'a> Uniform<'a> {
    pub(crate) fn new(trial: &'a Trial<'a>, own: Parameters, count: u64) -> Result<Self> {
        let set = |include: &[&str], exclude: &[&str]| {
            let include = include.iter().map(|&it| it.to_owned()).collect();
            let exclude = exclude.iter().map(|&it| it.to_owned()).chain(own.exclude.clone());
            let exclude =
                exclude.filter(|tag| !["random", "uniform"].contains(&tag.as_str())).collect();
            let parameters = Parameters { include, exclude, start: 0, count, ..own.clone() };
            let set = Set::new(Generator::NEWEST, parameters, Extent::Count, &mut drop)?;
            set.get(count.min(8) - 1).map(|_| set)
        };
        // A pinned operand, or a toy size, may leave no such vector.
        Ok(Self { trial, set: set(&["uniform"], &[OUT_OF_DOMAIN]).or_else(|_| set(&[], &[]))? })
    }

    /// The one at `position`, if the core's inputs hold it.
    pub fn get(&self, position: u64) -> Result<Option<Vector>> {
        self.trial.lengthened(self.set.get(position)?)
    }
}

impl<'a> Trial<'a> {
    /// So many, each with a modulus of its own unless that is pinned.
    pub fn uniform(&'a self, count: u64) -> Result<Uniform<'a>> {
        Uniform::new(self, self.parameters.clone(), count)
    }

    /// So many that share one modulus. For an exponentiation it is that of a seeded RSA key.
    pub fn uniform_on_one_key(&'a self, count: u64) -> Result<Uniform<'a>> {
        let (mut own, structure) = (self.parameters.clone(), self.operation.structure);
        if structure.has_open_modulus() && own.modulus.is_none() {
            let is_rsa = self.operation.is_rsa() && own.bits >= SHORTEST_KEY;
            let key =
                is_rsa.then(|| RsaKey::generate(own.bits, &mut Random::new(own.seed, "key", 0)));
            let modulus =
                key.as_ref().map_or(&self.idle().values[&Field::Modulus], |it| &it.modulus);
            // A signature can be made only with its own key.
            own.modulus = Some(Hex(modulus.clone())).filter(|_| !self.operation.can_refuse());
            own.key = key.as_ref().filter(|_| structure == Structure::PrivateKey).and_then(Key::of);
        }
        Uniform::new(self, own, count)
    }

    pub(crate) fn lengthened(&self, vector: Vector) -> Result<Option<Vector>> {
        let Some(vector) = self.fitted(vector)? else { return Ok(None) };
        let (own, taken) = (&self.parameters, self.bench.taken.get(&Field::Exponent));
        let length = taken.map(|&taken| taken.min(own.exponent_bits.unwrap_or(own.bits)));
        let mut operands = self.operands(&vector);
        let exponent = operands.get_mut(&Field::Exponent).zip(length);
        let longer = exponent.map(|(exponent, length)| *exponent |= power_of_two(length - 1));
        Ok(Some(longer.and_then(|()| self.case(operands)).unwrap_or(vector)))
    }
}
