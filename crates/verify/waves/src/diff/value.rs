//! Values with unknown bits.

use cryptosim_kernel::Bits;

/// A value in a waveform.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Value {
    /// Zero where it is unknown.
    pub bits: Bits,
    /// The bits that are x, z or the like.
    pub unknown: Bits,
}

impl From<Bits> for Value {
    fn from(bits: Bits) -> Self {
        Self { bits, unknown: Bits::default() }
    }
}

impl Value {
    /// Whether the two differ in a bit, where an unknown one differs from any.
    pub fn differs_at(&self, other: &Self, bit: usize) -> bool {
        self.unknown.bit(bit) || other.unknown.bit(bit) || self.bits.bit(bit) != other.bits.bit(bit)
    }

    /// Hexadecimal digits for `width` bits, with `x` for one that is not wholly known.
    pub fn hex(&self, width: usize) -> String {
        let digit = |low| match self.unknown.limb_at(low) & 15 {
            0 => char::from_digit(self.bits.limb_at(low) as u32 & 15, 16).unwrap_or('x'),
            _ => 'x',
        };
        (0..width).step_by(4).rev().map(digit).collect()
    }
}

const ZEROS: u64 = u64::from_ne_bytes([b'0'; 8]);
const LOW_BITS: u64 = u64::from_ne_bytes([1; 8]);

/// Reads `digits`, highest first, into the zeroed limbs of a variable of `width` bits.
/// Gives whether they are valid.
#[inline]
pub(super) fn parse(digits: &[u8], width: usize, bits: &mut [u64], unknown: &mut [u64]) -> bool {
    if digits.is_empty() || digits.len() > width {
        return false;
    }
    let mut strange = 0;
    for (limb, chunk) in bits.iter_mut().zip(digits.rchunks(64)) {
        let (head, bytes) = chunk.as_rchunks::<8>();
        for &digit in head {
            strange |= u64::from(digit ^ b'0');
            *limb = *limb << 1 | u64::from(digit & 1);
        }
        for &byte in bytes {
            let ones = u64::from_le_bytes(byte) ^ ZEROS;
            strange |= ones;
            // The product gathers the low bit of each byte in its top one.
            *limb = *limb << 8 | ones.wrapping_mul(0x8040_2010_0804_0201) >> 56;
        }
    }
    strange & !LOW_BITS == 0 || parse_any(digits, width, bits, unknown)
}

/// The nine states of VHDL include Verilog's four. An unknown top digit stands for all above it.
#[cold]
fn parse_any(digits: &[u8], width: usize, bits: &mut [u64], unknown: &mut [u64]) -> bool {
    bits.fill(0);
    let above = if b"01hlHL".contains(&digits[0]) { b'0' } else { digits[0] };
    (0..width).zip(digits.iter().rev().chain(std::iter::repeat(&above))).all(|(bit, digit)| {
        match digit.to_ascii_lowercase() {
            b'0' | b'l' => {}
            b'1' | b'h' => bits[bit / 64] |= 1 << (bit % 64),
            b'x' | b'z' | b'u' | b'w' | b'-' => unknown[bit / 64] |= 1 << (bit % 64),
            _ => return false,
        }
        true
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_of_every_length_and_state_are_read() {
        let read = |digits: &str| {
            let (mut bits, mut unknown) = (vec![0; 2], vec![0; 2]);
            let is_valid = parse(digits.as_bytes(), 72, &mut bits, &mut unknown);
            is_valid.then(|| {
                Value { bits: Bits::from_limbs(bits), unknown: Bits::from_limbs(unknown) }.hex(72)
            })
        };
        for shift in 0..72 {
            let value = 0xd1_2345_6789_abcd_ef07_u128 >> shift;
            assert_eq!(read(&format!("{value:b}")), Some(format!("{value:018x}")));
        }
        assert_eq!(read("1U000LH1H").unwrap(), "0000000000000001x7");
        assert_eq!(read("z0001").unwrap(), "xxxxxxxxxxxxxxxxx1");
        assert_eq!([read("12"), read(""), read(&"1".repeat(73))], [None, None, None]);
    }
}
