//! The core that a set is aimed at: parameters that have been checked.

use std::sync::Arc;

use cryptosim_catalog::host::{LONGEST_EXPONENT, capacity, check_fit, check_modulus, length};
use cryptosim_catalog::spec::Spec;
use cryptosim_catalog::{Design, Mode, crt};
use cryptosim_reference::key::LONGEST_MODULUS;
use cryptosim_reference::montgomery::ones;
use cryptosim_reference::rsa::RsaKey;
use num_bigint::BigUint;

use crate::error::require;
use crate::group::Group;
use crate::modulus::Modulus;
use crate::words::Words;
use crate::{Error, Key, Op, Parameters};

/// Below this there are too few primes for keys of every shape.
const SHORTEST_SEEDED_KEY: usize = 16;

pub(crate) struct Target {
    pub(crate) op: Op,
    /// K.
    pub(crate) bits: usize,
    pub(crate) r_bits: usize,
    pub(crate) word: Words,
    pub(crate) exponent_bits: Option<usize>,
    /// The capacity for each prime of an RSA key, and its R.
    pub(crate) half_bits: usize,
    pub(crate) half_r_bits: usize,
    /// For `rsa-crt`, the design that takes one half.
    pub(crate) design: Option<(Design, Mode)>,
    pub(crate) pinned: Option<Arc<Modulus>>,
    pub(crate) group: Option<Group>,
}

/// Refuses sizes that make no sense together, or a `modulus` that does not fit them.
pub fn check_sizes(
    bits: usize,
    r_bits: usize,
    word_bits: usize,
    modulus: Option<&BigUint>,
) -> Result<(), Error> {
    capacity(bits)?;
    require!(
        (1..=LONGEST_MODULUS).contains(&word_bits),
        "a word of {word_bits} bits is out of range; choose --word-bits from 1 to {LONGEST_MODULUS}"
    );
    if let Some(modulus) = modulus {
        check_modulus(modulus)?;
        check_fit(bits, modulus)?;
    }
    let most = 2 * LONGEST_MODULUS;
    require!(
        (bits..=most).contains(&r_bits),
        "R = 2^{r_bits} is out of range, as R must be above every modulus; choose --r-bits from {bits} to {most}"
    );
    Ok(())
}

impl Target {
    pub(crate) fn new(parameters: &Parameters) -> Result<Self, Error> {
        let &Parameters { op, bits, r_bits, word_bits, exponent_bits, .. } = parameters;
        let modulus = parameters.modulus.as_ref().map(|modulus| &modulus.0);
        check_sizes(bits, r_bits, word_bits, modulus)?;
        if let Some(exponent_bits) = exponent_bits {
            require!(op == Op::Modexp, "--exponent-bits applies to --op modexp only; leave it out");
            require!(
                (1..=LONGEST_EXPONENT).contains(&exponent_bits),
                "choose --exponent-bits from 1 to {LONGEST_EXPONENT}"
            );
        }

        let half_bits =
            crt::half_bits(bits, parameters.key.iter().flat_map(|key| [&key.p.0, &key.q.0]));
        let pinned = match (op, &parameters.key, modulus) {
            (Op::RsaCrt, Some(key), Some(modulus)) => {
                Some(Modulus::of_key(rebuild(key, modulus)?, r_bits))
            }
            (Op::RsaCrt, None, None) => {
                require!(
                    bits >= SHORTEST_SEEDED_KEY,
                    "seeded keys need --bits {SHORTEST_SEEDED_KEY} or more; below that, give --key"
                );
                None
            }
            (Op::RsaCrt, ..) => {
                return Err(Error::Invalid(
                    "--op rsa-crt needs the two primes; give a private --key, or no modulus".into(),
                ));
            }
            _ => modulus.map(|modulus| Modulus::new(modulus.clone(), r_bits)),
        };

        // The halves keep R's margin: in whole words if R is whole words, else in bits.
        let round = |bits: usize| {
            if r_bits % word_bits == 0 { bits.next_multiple_of(word_bits) } else { bits }
        };
        let mut half_r_bits = round(half_bits) + r_bits - round(bits);
        let mode = if parameters.stepped { Mode::Step } else { Mode::Fast };
        let mut design = None;
        if let Some(spec) = parameters.design {
            let (name, own) = (spec.name(), spec.r_bits(bits)?);
            let is_ecc = matches!(spec, Spec::Ecc { .. });
            require!(
                !matches!(op, Op::Modadd | Op::Modsub) && is_ecc == op.is_on_curve(),
                "the {name} design has no {op}; leave out --arch"
            );
            require!(
                r_bits == own,
                "the {name} design has R = 2^{own}; leave out --r-bits, or --arch"
            );
            if !is_ecc {
                let used = spec.build(if op == Op::RsaCrt { half_bits } else { bits })?;
                half_r_bits = used.r_bits();
                design = Some((used, mode));
            }
        }
        Ok(Self {
            op,
            bits,
            r_bits,
            word: Words(word_bits),
            exponent_bits,
            half_bits,
            half_r_bits,
            design,
            pinned,
            group: Group::of(parameters, mode)?,
        })
    }

    /// Words in an operand.
    pub(crate) fn words(&self) -> usize {
        self.bits.div_ceil(self.word.0)
    }

    /// Words that lie wholly within K bits.
    pub(crate) fn whole_words(&self) -> usize {
        self.bits / self.word.0
    }

    /// With 4N ≤ R, products of operands below 2N stay below 2N and need no subtraction.
    pub(crate) fn allows_unreduced(&self) -> bool {
        matches!(self.op, Op::Modexp | Op::Montmul) && self.r_bits >= self.bits + 2
    }

    pub(crate) fn largest_modulus(&self) -> BigUint {
        self.pinned.as_ref().map_or_else(|| ones(self.bits), |pinned| pinned.n().clone())
    }

    /// No sum or product exceeds this before its subtraction.
    pub(crate) fn largest_raw(&self) -> BigUint {
        let n = self.largest_modulus();
        let operand = &n * (1 + u32::from(self.allows_unreduced())) - 1u32;
        match self.op {
            Op::Modadd => operand * 2u32,
            _ => (&operand * &operand + ones(self.r_bits) * n) >> self.r_bits,
        }
    }
}

fn rebuild(key: &Key, modulus: &BigUint) -> Result<RsaKey, Error> {
    let [p, q, e, d] = [&key.p, &key.q, &key.e, &key.d].map(|part| part.0.clone());
    let is_short = [&p, &q, &e, &d].iter().all(|part| length(part) <= LONGEST_MODULUS);
    let factors = is_short && length(&p) > 1 && length(&q) > 1 && &p * &q == *modulus;
    let key = factors.then(|| RsaKey::from_parts(p, q, e, d)).flatten();
    key.filter(|key| key.inconsistency().is_none()).ok_or_else(|| {
        Error::Invalid("--op rsa-crt needs a consistent key of exactly two primes".into())
    })
}
