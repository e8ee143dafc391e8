//! Ed25519. A verifier accepts if S·B = R + k·A, where k is the hash of R, A and the message.

use cryptosim_ops::Op::{self, Ed25519Sign, Ed25519Verify};
use cryptosim_ops::scheme::{Flaw, MESSAGE, PUBLIC_KEY, SEED, SIGNATURE, USUAL_MESSAGE_BYTES};
use cryptosim_ops::{Field, Value, Values};
use cryptosim_reference::curve::{Edwards, Point};
use cryptosim_reference::montgomery::power_of_two;
use cryptosim_reference::random::Random;
use cryptosim_reference::signature::ed25519::{
    self, BYTES, CURVE, SIGN_BIT, encode, encode_number, hashed, of_base,
};
use cryptosim_reference::signature::{Hash, Verdict};
use num_bigint::BigUint;
use num_traits::Zero;

use super::super::family::Family;
use super::{Row, Table, random_bytes};
use crate::generator::corner::{Bar, open};
use crate::generator::sequence::Progress;
use crate::generator::v2::{Style, batches};
use crate::{Error, Parameters};

const BOTH: &[Op] = &[Ed25519Sign, Ed25519Verify];
const VERIFY: &[Op] = &[Ed25519Verify];

/// SHA-512's block, and what it holds of a message beside the least padding.
const BLOCK: usize = 128;
const LAST_BLOCK: usize = BLOCK - 17;

/// The bits of L.
const ORDER_BITS: usize = 253;

/// The facts are whether the signature is valid.
#[rustfmt::skip]
pub(super) static TABLE: Table<Ed25519, bool> = Table {
    flaws: (Ed25519Verify, &[
        Flaw::KeyUnreduced, Flaw::KeyOffCurve, Flaw::KeyNegativeZero, Flaw::RUnreduced, Flaw::ROffCurve,
        Flaw::RNegativeZero, Flaw::SUnreduced, Flaw::Mismatch,
    ]),
    flaw_bar: |_, _| None,
    open_bar: Some(open),
    corners: &[
        Row::new("message-empty", BOTH, |_, v, &ok| ok && length(v) == 0, Ed25519::length_bar),
        Row::new("message-long", BOTH, |_, v, _| length(v) > 2 * BYTES, Ed25519::length_bar),
        Row::new("message-fills-block", BOTH, |_, v, &ok| ok && ends_at(v, 2, LAST_BLOCK), Ed25519::length_bar),
        Row::new("message-spills", BOTH, |_, v, &ok| ok && ends_at(v, 2, LAST_BLOCK + 1), Ed25519::length_bar),
        Row::new("message-ends-block", BOTH, |_, v, &ok| ok && ends_at(v, 2, 0), Ed25519::length_bar),
        Row::new("nonce-hash-spills", &[Ed25519Sign], |_, v, _| ends_at(v, 1, LAST_BLOCK + 1), Ed25519::length_bar),
        Row::new("seed-zero", &[Ed25519Sign], |_, v, _| v[&SEED].is_zero(), open),
        Row::new("s-zero-byte", BOTH, |_, v, &ok| ok && !s(v).is_zero() && s(v).bits() <= 244, open),
        Row::new("s-zero", VERIFY, |_, v, &ok| ok && s(v).is_zero(), open),
        Row::new("s-l-minus-one", VERIFY, |_, v, &ok| ok && s(v) + 1u32 == CURVE.order, open),
        Row::new("s-equals-l", VERIFY, |_, v, _| s(v) == CURVE.order, open),
        Row::new("s-just-above-l", VERIFY, |_, v, _| s(v) > CURVE.order && s(v).bits() as usize == ORDER_BITS, open),
        Row::new("s-top-bits", VERIFY, |_, v, _| s(v).bits() as usize > ORDER_BITS, open),
        Row::new("key-small-order", VERIFY, |_, v, _| points(v)[0].as_ref().is_ok_and(ed25519::is_small), open),
        Row::new("r-small-order", VERIFY, |_, v, _| points(v)[1].as_ref().is_ok_and(ed25519::is_small), open),
    ],
};

fn length(values: &Values) -> usize {
    values.byte_count(MESSAGE).unwrap_or(0)
}

/// Whether the message ends at this `place` of a block, after so many `strings` of 32 bytes.
fn ends_at(values: &Values, strings: usize, place: usize) -> bool {
    (strings * BYTES + length(values)) % BLOCK == place
}

fn s(values: &Values) -> BigUint {
    BigUint::from_bytes_le(&values.bytes(SIGNATURE)[BYTES..])
}

fn points(values: &Values) -> [Result<Point, Flaw>; 2] {
    ed25519::points(&values.bytes(PUBLIC_KEY), &values.bytes(SIGNATURE))
}

fn case<const N: usize>(strings: [(Field, Vec<u8>); N]) -> Values {
    strings.into_iter().map(|(field, bytes)| (field, Value::Bytes(bytes))).collect()
}

/// A string that a careless core decodes to `scalar`·B, plus perhaps a point of small order.
#[derive(Clone)]
struct Known {
    bytes: Vec<u8>,
    scalar: BigUint,
}

impl Known {
    fn plus(small: &Point, random: &mut Random) -> Self {
        let scalar = random.below(&CURVE.order);
        Self { bytes: encode(&CURVE.add(&of_base(&scalar), small)), scalar }
    }

    fn any(random: &mut Random) -> Self {
        Self::plus(&Edwards::neutral(), random)
    }

    fn small(bytes: Vec<u8>) -> Self {
        Self { bytes, scalar: BigUint::ZERO }
    }

    fn flipped(mut self, bit: usize) -> Self {
        self.bytes[bit / 8] ^= 1 << (bit % 8);
        self
    }
}

/// The signature with these A and R, whose S is `excess` too high.
fn forge([key, r]: [&Known; 2], message: Vec<u8>, excess: &BigUint) -> Values {
    let s = (hashed(&[&r.bytes, &key.bytes, &message]) * &key.scalar + &r.scalar) % &CURVE.order
        + excess;
    case([
        (PUBLIC_KEY, key.bytes.clone()),
        (MESSAGE, message),
        (SIGNATURE, [r.bytes.clone(), encode_number(&s)].concat()),
    ])
}

pub(super) struct Ed25519 {
    op: Op,
    seed: u64,
    message_bytes: Option<usize>,
}

impl Ed25519 {
    pub(super) fn new(&Parameters { op, seed, message_bytes, .. }: &Parameters) -> Self {
        Self { op, seed, message_bytes }
    }

    fn length_bar(&self) -> Bar {
        self.message_bytes.map(|_| "every message has one length")
    }

    fn message(&self, random: &mut Random) -> Vec<u8> {
        random_bytes(self.message_bytes.unwrap_or(BYTES), random)
    }

    /// It has the operands of both operations.
    fn signed(seed: Vec<u8>, message: Vec<u8>) -> Values {
        let [key, signature] = ed25519::sign(&seed, &message);
        case([(SEED, seed), (MESSAGE, message), (PUBLIC_KEY, key), (SIGNATURE, signature)])
    }

    /// Messages at the edges of blocks, and seeds and messages of one byte repeated.
    fn honest(&self, random: &mut Random) -> Vec<Values> {
        let edges = [BYTES, 2 * BYTES].into_iter().flat_map(|before| {
            [LAST_BLOCK, LAST_BLOCK + 1, BLOCK - 1, BLOCK]
                .into_iter()
                .flat_map(move |it| [it - before, it + BLOCK - before])
        });
        let lengths = edges.chain([0, 1]).filter(|&it| it <= USUAL_MESSAGE_BYTES);
        let lengths = lengths.map(|it| self.message_bytes.unwrap_or(it));
        let mut all = Vec::from_iter(
            lengths.map(|it| Self::signed(random_bytes(BYTES, random), random_bytes(it, random))),
        );
        let length = self.message_bytes.unwrap_or(BYTES);
        all.extend([0, 0xff, 0x80].map(|byte| Self::signed(vec![byte; BYTES], vec![byte; length])));
        // Clamping changes the first and the last byte of a seed's hash.
        for (place, byte) in [(0, 0), (0, 0xff), (BYTES - 1, 0), (BYTES - 1, 0xff)] {
            let seed = std::iter::repeat_with(|| random_bytes(BYTES, random))
                .find(|it| Hash::Sha512.digest(it)[place] == byte);
            all.extend(seed.map(|it| Self::signed(it, self.message(random))));
        }
        all
    }

    /// One S in 256 has a zero byte at its top.
    fn short_s(&self, progress: &mut dyn FnMut(Progress)) -> Option<Values> {
        let attempt = |_, &index: &u64| {
            let random = &mut Random::new(self.seed, "short", index);
            Some(Self::signed(random_bytes(BYTES, random), self.message(random)))
                .filter(|it| s(it).bits() <= 244)
        };
        let mut rounds = (0..64).map(|round| Vec::from_iter(32 * round..32 * (round + 1)));
        rounds.find_map(|indices| {
            batches::map("signatures", &indices, progress, attempt).into_iter().flatten().next()
        })
    }

    fn dishonest(&self, random: &mut Random) -> Vec<Values> {
        let (Edwards { p, order, .. }, zero, small) =
            (&*CURVE, BigUint::ZERO, CURVE.small_points());
        let (key, neutral) = (Known::any(random), Known::small(encode(&Edwards::neutral())));
        let highest = Known { bytes: encode(&of_base(&(order - 1u32))), scalar: order - 1u32 };
        let mut plans = vec![
            ([neutral.clone(), neutral.clone()], order.clone()),
            ([neutral.clone(), neutral], zero.clone()),
        ];
        plans.push(([plans[0].0[0].clone(), highest], zero.clone()));
        for excess in [order.clone(), order * 2u32, order * 15u32]
            .into_iter()
            .chain((ORDER_BITS..256).map(power_of_two))
        {
            plans.push(([key.clone(), Known::any(random)], excess));
        }

        // Of the y above p, those of 1 and 0 have known points. No point has y = 2.
        let sign = power_of_two(SIGN_BIT as usize);
        let malformed =
            [p + 1u32, &sign + 1u32, 2u32.into(), &sign + p + 1u32, p.clone(), &sign + p - 1u32];
        let odd =
            malformed.iter().map(encode_number).chain(small.iter().map(encode)).map(Known::small);
        for odd in Vec::from_iter(odd.chain(small.iter().map(|it| Known::plus(it, random)))) {
            // Whether a small part vanishes depends on k, so each has several tries.
            for _ in 0..4 {
                plans.extend(
                    [[odd.clone(), Known::any(random)], [Known::any(random), odd.clone()]]
                        .map(|it| (it, zero.clone())),
                );
            }
        }
        // The R that a core works out differs from the signature's in one bit: its sign, or one in each word.
        for bit in [SIGN_BIT as usize].into_iter().chain((0..BYTES).step_by(2).map(|byte| 8 * byte))
        {
            let decodes = |it: &Known| ed25519::points(&it.bytes, &it.bytes)[0].is_ok();
            let r = std::iter::repeat_with(|| Known::any(random).flipped(bit)).find(decodes);
            plans.extend(r.map(|r| ([key.clone(), r], zero.clone())));
        }
        plans
            .iter()
            .map(|(points, excess)| forge(points.each_ref(), self.message(random), excess))
            .collect()
    }
}

impl Family for Ed25519 {
    fn stage(
        &self,
        number: usize,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Option<Vec<Values>>, Error> {
        let random = &mut Random::new(self.seed, "corners", number as u64);
        Ok(Some(match number {
            0 => {
                let dishonest =
                    if self.op == Ed25519Verify { self.dishonest(random) } else { Vec::new() };
                [dishonest, self.honest(random), Vec::from_iter(self.short_s(progress))].concat()
            }
            1 => {
                let lengths =
                    Vec::from_iter((0..=BLOCK).map(|it| self.message_bytes.unwrap_or(it)));
                batches::map("signatures", &lengths, progress, |place, &length| {
                    let random = &mut Random::new(self.seed, "lengths", place as u64);
                    Self::signed(random_bytes(BYTES, random), random_bytes(length, random))
                })
            }
            _ => return Ok(None),
        }))
    }

    /// Half of those to verify have one wrong bit.
    fn draw(&self, _: Style, random: &mut Random) -> Result<Values, Error> {
        let length = self.message_bytes.unwrap_or_else(|| 1 + random.index(2 * BYTES));
        let mut case = Self::signed(random_bytes(BYTES, random), random_bytes(length, random));
        let field = [SIGNATURE, PUBLIC_KEY, MESSAGE][random.index(3)];
        if let Some(bytes @ 1..) = case.byte_count(field).filter(|_| random.index(2) == 0) {
            *case.entry(field).or_default() ^= power_of_two(random.index(8 * bytes));
        }
        Ok(case)
    }

    fn ordinary(&self, random: &mut Random) -> Result<Values, Error> {
        Ok(Self::signed(random_bytes(BYTES, random), self.message(random)))
    }

    fn reached(&self, values: &Values) -> Vec<&'static str> {
        let [key, message, signature] = [PUBLIC_KEY, MESSAGE, SIGNATURE].map(|it| values.bytes(it));
        let verdict = if self.op == Ed25519Verify {
            ed25519::verify(&key, &message, &signature)
        } else {
            Verdict::default()
        };
        TABLE.reached(
            self.op,
            self,
            values,
            &(verdict.flaws.is_empty() && !verdict.is_open),
            verdict,
        )
    }

    fn corners(&self) -> Vec<(&'static str, Bar)> {
        TABLE.listed(self.op, Some(self))
    }
}
