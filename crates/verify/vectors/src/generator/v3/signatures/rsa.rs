//! RSA's verification. With the private key, any block at all can be signed.

use cryptosim_catalog::host::length;
use cryptosim_ops::Field::{Exponent, Modulus};
use cryptosim_ops::Op::{self, RsaVerify};
use cryptosim_ops::scheme::{DIGEST, Flaw, Hash, Padding, SIGNATURE};
use cryptosim_ops::{Target, Values};
use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::prime::is_prime;
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::RsaKey;
use cryptosim_reference::signature::Pss;
use cryptosim_text::require;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};
use rayon::prelude::*;

use super::super::family::Family;
use super::{Row, Table, random_bytes, with_digest};
use crate::generator::corner::{Bar, open};
use crate::generator::sequence::Progress;
use crate::generator::v2::{Style, batches};
use crate::{Error, Parameters};

const OPS: &[Op] = &[RsaVerify];

/// The bytes of a block that are made wrong in turn. A longer one has some passed over in its padding.
const MOST_PLACES: usize = 512;

/// The last bytes, which hold all but the filler.
const PAYLOAD: usize = 132;

/// One signature in 256 or fewer has a leading zero byte, and each try costs a private operation.
const SHORT_TRIES_WORK: usize = 1 << 44;

/// The facts are whether the signature is valid.
#[rustfmt::skip]
pub(super) static TABLE: Table<Rsa, bool> = Table {
    flaws: (RsaVerify, &[Flaw::SignatureUnreduced, Flaw::TrailingBytes, Flaw::PaddingWrong, Flaw::HashNameWrong, Flaw::Mismatch]),
    flaw_bar: |it, flaw| (it.padding == Padding::Pss && [Flaw::TrailingBytes, Flaw::HashNameWrong].contains(&flaw)).then_some("the padding is PSS"),
    open_bar: Some(|it| (it.padding != Padding::Pss).then_some("the padding has no salt")),
    corners: &[
        Row::new("exponent-three", OPS, |_, v, &ok| ok && v[&Exponent] == 3u32.into(), open),
        Row::new("exponent-65537", OPS, |_, v, &ok| ok && v[&Exponent] == 65537u32.into(), open),
        Row::new("exponent-other", OPS, |_, v, _| ![3u32, 65537].map(BigUint::from).contains(&v[&Exponent]), open),
        Row::new("signature-zero", OPS, |_, v, _| v[&SIGNATURE].is_zero(), open),
        Row::new("signature-zero-byte", OPS, |_, v, &ok| ok && has_zero_byte(v), open),
        Row::new("digest-zero", OPS, |_, v, &ok| ok && v[&DIGEST].is_zero(), open),
        Row::new("digest-all-ones", OPS, |_, v, &ok| ok && v.bytes(DIGEST).iter().all(|&it| it == 0xff), open),
    ],
};

fn has_zero_byte(values: &Values) -> bool {
    values[&SIGNATURE].bits().div_ceil(8) < values[&Modulus].bits().div_ceil(8)
}

pub(super) struct Rsa {
    padding: Padding,
    hash: Hash,
    seed: u64,
    /// K.
    bits: usize,
    /// They share one modulus, and the first has the usual exponent. It is public if the user pins only that half.
    keys: Vec<RsaKey>,
}

/// Two primes that suit all `exponents`. Their product is a little above half of 2^`bits`, which leaves room for a signature plus N.
fn primes(bits: usize, exponents: &[BigUint], seed: u64) -> [BigUint; 2] {
    let prime = |(purpose, bits): (&str, usize)| {
        let candidate =
            |index| power_of_two(bits - 2) * 3u32 + Random::new(seed, purpose, index).odd(bits - 5);
        let suits =
            |p: &BigUint| exponents.iter().all(|e| e.gcd(&(p - 1u32)).is_one()) && is_prime(p);
        let round = |round: u64| {
            (64 * round..64 * (round + 1)).into_par_iter().map(candidate).find_first(suits)
        };
        (0..).find_map(round).expect("there are primes without end")
    };
    [("p", bits.div_ceil(2)), ("q", bits / 2)].map(prime)
}

impl Rsa {
    pub(super) fn new(parameters: &Parameters, target: &Target) -> Result<Self, Error> {
        let (padding, hash, &Parameters { seed, bits, .. }) =
            (target.padding, parameters.hash(), parameters);
        let (least, size) =
            (padding.least_bits(hash), target.modulus.as_ref().map_or(bits, length));
        require!(
            size >= least,
            OutOfRange,
            "bits",
            "this padding of {hash} needs a modulus of {least} bits; choose more ‹bits›, or another ‹hash›"
        );
        let longest = target.exponent_bits.unwrap_or(bits).clamp(2, 32);
        let own =
            target.pinned.get(&Exponent).or(target.key.as_ref().map(|it| &it.public_exponent));
        let usual = [65537u32.into(), 3u32.into(), ones(longest), 17u32.into()]
            .into_iter()
            .filter(|it| length(it) <= longest);
        let exponents = own.map_or_else(|| usual.collect(), |it| vec![it.clone()]);
        require!(
            exponents[0].is_odd() && !exponents[0].is_one(),
            OutOfRange,
            "exponent",
            "a public ‹exponent› is odd, and 3 or more"
        );
        let pair = match (&target.key, &target.modulus) {
            (Some(RsaKey { private: Some(it), .. }), _) => Some([it.p.clone(), it.q.clone()]),
            (_, None) => Some(primes(bits, &exponents, seed)),
            (_, Some(_)) => None,
        };
        let key = |e| pair.clone().and_then(|[p, q]| RsaKey::from_primes(p, q, e));
        let mut keys = Vec::from_iter(exponents.iter().cloned().filter_map(key));
        if keys.is_empty() {
            keys.push(RsaKey {
                modulus: target.modulus.clone().unwrap_or_default(),
                public_exponent: exponents[0].clone(),
                private: None,
            });
        }
        Ok(Self { padding, hash, seed, bits, keys })
    }

    fn modulus(&self) -> &BigUint {
        &self.keys[0].modulus
    }

    fn pss(&self) -> Pss {
        Pss::new(self.hash, length(self.modulus()))
    }

    fn digest(&self, random: &mut Random) -> Vec<u8> {
        random_bytes(self.hash.bytes(), random)
    }

    /// The block of `digest`, after `spoil` has seen it. With PSS that is before the data is masked.
    fn block(&self, digest: &[u8], random: &mut Random, spoil: impl Fn(&mut Vec<u8>)) -> Vec<u8> {
        if self.padding == Padding::Pkcs1 {
            let mut block = Padding::pkcs1_block(digest, length(self.modulus()).div_ceil(8));
            spoil(&mut block);
            return block;
        }
        let pss = self.pss();
        let salt = random_bytes(pss.salt_bytes, random);
        let mut plain = [pss.data(&salt), pss.seal(digest, &salt), vec![0]].concat();
        spoil(&mut plain);
        let mut block =
            pss.block(&plain[..pss.data_bytes], &plain[pss.data_bytes..plain.len() - 1]);
        block[plain.len() - 1] ^= plain[plain.len() - 1];
        block
    }

    /// Without the private key, the signature is the block itself.
    fn signed(&self, key: &RsaKey, digest: Vec<u8>, block: &[u8]) -> Values {
        let block = BigUint::from_bytes_be(block);
        let signature = key.private.as_ref().map_or(block.clone(), |it| {
            it.recombine(&block.modpow(&it.dp, &it.p), &block.modpow(&it.dq, &it.q)).1
        });
        with_digest(
            [
                (Modulus, key.modulus.clone()),
                (Exponent, key.public_exponent.clone()),
                (SIGNATURE, signature),
            ]
            .into(),
            digest,
        )
    }

    fn spoilt(&self, key: &RsaKey, random: &mut Random, spoil: impl Fn(&mut Vec<u8>)) -> Values {
        let digest = self.digest(random);
        self.signed(key, digest.clone(), &self.block(&digest, random, spoil))
    }

    fn valid(&self, key: &RsaKey, random: &mut Random) -> Values {
        self.spoilt(key, random, |_| {})
    }

    /// Each byte of the block wrong in turn.
    fn wrong_bytes(&self, progress: &mut dyn FnMut(Progress)) -> Vec<Values> {
        let count =
            self.block(&vec![0; self.hash.bytes()], &mut Random::new(0, "", 0), |_| {}).len();
        let is_kept = |&place: &usize| {
            place < 4
                || place + PAYLOAD >= count
                || place.is_multiple_of(count.div_ceil(MOST_PLACES))
        };
        batches::map(
            "signatures",
            &Vec::from_iter((0..count).filter(is_kept)),
            progress,
            |_, &place| {
                let random = &mut Random::new(self.seed, "bytes", place as u64);
                let bit = if place == 0 { 1 } else { 1 + random.index(7) };
                self.spoilt(&self.keys[0], random, |block| block[place] ^= 1 << bit)
            },
        )
    }

    fn others(&self, random: &mut Random, progress: &mut dyn FnMut(Progress)) -> Vec<Values> {
        let (key, n) = (&self.keys[0], self.modulus());
        let mut all = Vec::from_iter(self.keys.iter().map(|it| self.valid(it, random)));
        for digest in [0, 0xff].map(|it| vec![it; self.hash.bytes()]) {
            all.push(self.signed(key, digest.clone(), &self.block(&digest, random, |_| {})));
        }
        let with = |mut case: Values, signature: BigUint| {
            case.insert(SIGNATURE, signature);
            Some(case).filter(|it| length(&it[&SIGNATURE]) <= self.bits)
        };
        let valid = std::iter::repeat_with(|| self.valid(key, random)).take(64);
        all.extend(valid.filter_map(|it| with(it.clone(), &it[&SIGNATURE] + n)).take(2));
        let ends = [
            BigUint::ZERO,
            1u32.into(),
            n - 1u32,
            n.clone(),
            n - &all[0][&SIGNATURE],
            ones(self.bits),
        ];
        all.extend(ends.into_iter().filter_map(|it| with(all[0].clone(), it)).collect::<Vec<_>>());
        all.extend(self.of_padding(random));

        let attempt = |_, &index: &u64| {
            Some(self.valid(key, &mut Random::new(self.seed, "short", index))).filter(has_zero_byte)
        };
        let rounds = (SHORT_TRIES_WORK / self.bits.pow(3) / 16).min(64) as u64;
        let mut rounds = (0..rounds).map(|round| Vec::from_iter(16 * round..16 * (round + 1)));
        all.extend(rounds.find_map(|it| {
            batches::map("signatures", &it, progress, attempt).into_iter().flatten().next()
        }));
        all
    }

    fn of_padding(&self, random: &mut Random) -> Vec<Values> {
        let (key, mut all) = (&self.keys[0], Vec::new());
        if self.padding == Padding::Pkcs1 {
            // With e = 3, a verifier that ignores what follows the digest takes forgeries.
            let filler = (length(self.modulus()) - self.padding.least_bits(self.hash)) / 8;
            for (key, count) in
                self.keys.iter().take(2).flat_map(|key| [(key, 1), (key, filler.max(1))])
            {
                let tail = random_bytes(count, random);
                all.push(self.spoilt(key, random, |block| {
                    drop(block.splice(2.., [&block[2 + count..], &tail].concat()))
                }));
            }
            return all;
        }
        let pss = self.pss();
        for salt in [0, pss.salt_bytes / 2, pss.data_bytes - 1].map(|it| random_bytes(it, random)) {
            let digest = self.digest(random);
            all.push(self.signed(
                key,
                digest.clone(),
                &pss.block(&pss.data(&salt), &pss.seal(&digest, &salt)),
            ));
        }
        // The bit above a block must be 0, though the modulus has room for it.
        let top = power_of_two(length(self.modulus()) - 1);
        let raised = std::iter::repeat_with(|| {
            let digest = self.digest(random);
            (BigUint::from_bytes_be(&self.block(&digest, random, |_| {})) + &top, digest)
        });
        let raised = raised.take(256).find(|it| it.0 < *self.modulus());
        all.extend(raised.map(|(block, digest)| self.signed(key, digest, &block.to_bytes_be())));
        all
    }
}

impl Family for Rsa {
    fn stage(
        &self,
        number: usize,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Option<Vec<Values>>, Error> {
        require!(
            self.keys[0].private.is_some(),
            Missing,
            "key",
            "only the private key can make cases of ‹op› rsa-verify; give that as ‹key›, or no modulus, or your own ‹operands›"
        );
        let random = &mut Random::new(self.seed, "corners", 0);
        Ok((number == 0)
            .then(|| [self.others(random, progress), self.wrong_bytes(progress)].concat()))
    }

    /// Half have one wrong bit in their block.
    fn draw(&self, _: Style, random: &mut Random) -> Result<Values, Error> {
        let (key, place, mask) = (
            &self.keys[random.index(self.keys.len())],
            random.index(1 << 16),
            (random.index(2) as u8) << random.index(8),
        );
        Ok(self.spoilt(key, random, |block| {
            let place = place % block.len();
            block[place] ^= mask;
        }))
    }

    fn ordinary(&self, random: &mut Random) -> Result<Values, Error> {
        Ok(self.valid(&self.keys[0], random))
    }

    fn reached(&self, values: &Values) -> Vec<&'static str> {
        let verdict = self.padding.verify(
            [&values[&Modulus], &values[&Exponent]],
            &values.bytes(DIGEST),
            &values[&SIGNATURE],
        );
        TABLE.reached(
            RsaVerify,
            self,
            values,
            &(verdict.flaws.is_empty() && !verdict.is_open),
            verdict,
        )
    }

    fn corners(&self) -> Vec<(&'static str, Bar)> {
        TABLE.listed(RsaVerify, Some(self))
    }
}
