//! The one table of widths.

use cryptosim_reference::x25519::ENCODED_BITS;
use serde::{Deserialize, Serialize};

use crate::scheme::{MOST_MESSAGE_BYTES, USUAL_MESSAGE_BYTES};

/// The sizes of a core, from which the widths of its fields follow.
#[derive(Clone, Copy, Debug)]
pub struct Dimensions {
    /// K, the modulus capacity.
    pub bits: usize,
    /// W, the width of a word.
    pub word_bits: usize,
    /// The Montgomery radix R is 2 to this power.
    pub r_bits: usize,
    /// The longest exponent, if that is settled.
    pub exponent_bits: Option<usize>,
    /// The capacity for each prime of an RSA key.
    pub half_bits: usize,
    /// The length of the order of a curve's base point.
    pub order_bits: Option<usize>,
    /// If the residues among the operands are numbers in two's complement, their width.
    pub signed_bits: Option<usize>,
    /// The length of a digest.
    pub digest_bytes: usize,
    /// That of every message, if they have one.
    pub message_bytes: Option<usize>,
}

impl Dimensions {
    /// With 4N ≤ R, products of operands below 2N stay below 2N and need no subtraction.
    pub fn has_margin(&self) -> bool {
        self.r_bits >= self.bits + 2
    }
}

/// What a field holds, which settles how files spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An integer of any length, in hexadecimal.
    Number,
    /// A small number, in decimal wherever a format has decimals.
    Count,
    /// A byte string: hexadecimal in wire order, with its leading zeros.
    Bytes,
    /// True or false.
    Flag,
}

impl Kind {
    /// Whether it is a count or a flag. Those are never quoted in JSON, and get no guard words.
    pub fn is_small(self) -> bool {
        matches!(self, Self::Count | Self::Flag)
    }
}

/// How wide a field is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// As the modulus.
    Modulus,
    /// With a bit for the carry out of K bits.
    Carry,
    /// As a product of two residues.
    Product,
    /// As Barrett's reciprocal of the modulus.
    Reciprocal,
    /// As a coordinate that X25519 encodes.
    Encoded,
    /// As a prime of an RSA key.
    Half,
    /// As a result modulo such a prime, which a core gives where it gives whole results.
    HalfResult,
    /// As the order of a curve's base point.
    Order,
    /// As a scalar that multiplies a point.
    Scalar,
    /// As the longest exponent.
    Exponent,
    /// One word.
    Word,
    /// As R − 1.
    Radix,
    /// A count of bits or bytes.
    Length,
    /// A count of vectors or cycles.
    Tally,
    /// One bit.
    Flag,
    /// It holds no number.
    Text,
    /// A number of this many bits.
    Bits(usize),
    /// A byte string whose length is from the first of these to the second.
    Bytes(usize, usize),
    /// A byte string as long as a digest.
    Digest,
    /// One as long as a message.
    Message,
}

impl Width {
    /// Its bits in a file, and on a bus. There a core may keep `spare` bits above its residues.
    fn row(self, dimensions: &Dimensions, spare: usize) -> (usize, usize) {
        let &Dimensions { bits: k, word_bits, r_bits, half_bits, .. } = dimensions;
        let exponent_bits = dimensions.exponent_bits.unwrap_or(k);
        let order_bits = dimensions.order_bits.unwrap_or(ENCODED_BITS);
        let digest_bits = 8 * dimensions.digest_bytes;
        let message_bits = 8 * dimensions.message_bytes.unwrap_or(USUAL_MESSAGE_BYTES);
        match self {
            Self::Modulus => (k, k + spare),
            Self::Carry => (k + 1, k + spare),
            Self::Product => (2 * k, 2 * k + spare),
            Self::Reciprocal => (k + 1, k + 1 + spare),
            Self::Encoded => (k.max(ENCODED_BITS), k + spare),
            Self::Half => (half_bits, k.div_ceil(2) + spare),
            Self::HalfResult => (half_bits, k + spare),
            Self::Order => (order_bits, k + spare),
            Self::Scalar => (order_bits, k),
            Self::Exponent => (exponent_bits, exponent_bits),
            Self::Word => (word_bits, word_bits),
            Self::Radix => (r_bits, k + spare),
            // A length takes one word of any bus.
            Self::Length => (32, 1),
            Self::Tally => (64, k + spare),
            Self::Flag => (1, 1),
            Self::Text => (0, 0),
            Self::Bits(bits) => (bits, bits),
            Self::Bytes(_, most) => (8 * most, 8 * most),
            Self::Digest => (digest_bits, digest_bits),
            Self::Message => (message_bits, message_bits),
        }
    }

    /// The least bits that a layout gives it.
    pub fn in_file(self, dimensions: &Dimensions) -> usize {
        self.row(dimensions, 0).0
    }

    /// The bits that go over a bus, or into a stream or a memory, of a core with `spare` bits.
    pub fn on_bus(self, dimensions: &Dimensions, spare: usize) -> usize {
        self.row(dimensions, spare).1
    }

    /// The least and the most bytes of a string.
    pub(crate) fn byte_range(self, dimensions: &Dimensions) -> Option<(usize, usize)> {
        match self {
            Self::Bytes(least, most) => Some((least, most)),
            Self::Digest => Some((1, dimensions.digest_bytes)),
            Self::Message => {
                Some(dimensions.message_bytes.map_or((0, MOST_MESSAGE_BYTES), |it| (it, it)))
            }
            _ => None,
        }
    }

    pub(crate) fn kind(self) -> Kind {
        match self {
            Self::Length | Self::Tally => Kind::Count,
            Self::Flag => Kind::Flag,
            Self::Bytes(..) | Self::Digest | Self::Message => Kind::Bytes,
            _ => Kind::Number,
        }
    }
}

/// Which word of a split value comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WordOrder {
    /// The least significant.
    LswFirst,
    /// The most significant.
    MswFirst,
}
