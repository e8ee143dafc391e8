//! How keys, requests and data lie in 32-bit words.

use std::ops::Range;

use cryptosim_kernel::Bits;

use crate::{BUS_BITS, Config};

/// Which of a key's two exponents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Exponent {
    /// Encrypt or verify.
    #[default]
    Public = 0,
    /// Decrypt or sign.
    Private = 1,
}

/// An entry of the key store.
#[derive(Clone)]
pub struct Key {
    /// N.
    pub modulus: Bits,
    /// W, which is R² mod N.
    pub factor: Bits,
    /// The public exponent, of up to 64 bits, and the private one. Each has its H.
    pub exponents: [(Bits, usize); 2],
    /// p, q, dP, dQ and qInv, of up to K/2 bits. As in the papers, no command uses them.
    pub crt: [Bits; CRT_FIELDS],
}

/// An entry of the request table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Request {
    /// The key's entry in the store.
    pub slot: u8,
    /// The exponent to use.
    pub exponent: Exponent,
}

const VALID: u32 = 1 << 31;

impl Request {
    pub(crate) fn encode(self) -> u32 {
        VALID | (self.exponent as u32) << 8 | u32::from(self.slot)
    }

    pub(crate) fn decode(word: u32) -> Option<Self> {
        let exponent = if word >> 8 & 1 == 1 { Exponent::Private } else { Exponent::Public };
        (word & VALID != 0).then_some(Self { slot: word as u8, exponent })
    }
}

/// A processor's operands. The values are the codes of its write port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Modulus = 0,
    Base = 1,
    Factor = 2,
    Exponent = 3,
}

/// An entry starts with the two exponents' lengths.
const HEAD_WORDS: usize = 2;

/// The accelerator's paper gives E a field of K bits and has none for W. Ours gives W that room.
const PUBLIC_WORDS: usize = 2;

const CRT_FIELDS: usize = 5;

impl Config {
    /// The words of a modulus or a block of data.
    pub(crate) fn data_words(&self) -> usize {
        self.processor.bits.div_ceil(BUS_BITS)
    }

    fn exponent_words(&self, exponent: Exponent) -> usize {
        match exponent {
            Exponent::Public => PUBLIC_WORDS,
            Exponent::Private => self.exponent_bits.div_ceil(BUS_BITS),
        }
    }

    /// The longest field of a key for the Chinese remainder theorem.
    pub fn half_bits(&self) -> usize {
        self.processor.bits.div_ceil(2).next_multiple_of(BUS_BITS)
    }

    /// Two lengths, N, W, both exponents, and the CRT fields.
    pub(crate) fn entry_words(&self) -> usize {
        self.place(Operand::Exponent, Exponent::Private).end
            + CRT_FIELDS * self.half_bits() / BUS_BITS
    }

    /// Where an entry has `operand`. The base is no part of a key, and has a buffer to itself.
    pub(crate) fn place(&self, operand: Operand, exponent: Exponent) -> Range<usize> {
        let (data, long) = (self.data_words(), self.exponent_words(exponent));
        let (start, length) = match operand {
            Operand::Base => (0, data),
            Operand::Modulus => (HEAD_WORDS, data),
            Operand::Factor => (HEAD_WORDS + data, data),
            Operand::Exponent => (HEAD_WORDS + 2 * data + exponent as usize * PUBLIC_WORDS, long),
        };
        start..start + length
    }

    pub(crate) fn entry(&self, key: &Key) -> impl Iterator<Item = u32> {
        let lengths = key.exponents.iter().map(|(_, bits)| *bits as u32);
        let numbers = [&key.modulus, &key.factor].map(|value| split(value, self.data_words()));
        let exponents = [Exponent::Public, Exponent::Private]
            .map(|it| split(&key.exponents[it as usize].0, self.exponent_words(it)));
        let crt = key.crt.each_ref().map(|value| split(value, self.half_bits() / BUS_BITS));
        lengths.chain(numbers.into_iter().chain(exponents).chain(crt).flatten())
    }
}

pub(crate) fn split(value: &Bits, words: usize) -> impl Iterator<Item = u32> {
    (0..words).map(|word| value.limb_at(word * BUS_BITS) as u32)
}
