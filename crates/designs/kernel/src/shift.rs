//! A right-shift register that moves a cursor instead of its bits.

use crate::Bits;

/// A right-shift register of any width. Shifting costs the same at every width.
#[derive(Clone, Debug)]
pub struct ShiftRegister {
    width: usize,
    /// The register is bits `cursor..cursor + width` of the tape. The tape is zero above them.
    tape: Bits,
    cursor: usize,
    /// The bit at the cursor, which is read far more often than that moves.
    low_bit: bool,
}

impl ShiftRegister {
    /// A register of `width` bits that holds the low bits of `value`.
    pub fn new(width: usize, value: &Bits) -> Self {
        let tape = Bits::from_limbs(value.field(0, width).collect());
        Self { width, low_bit: tape.bit(0), tape, cursor: 0 }
    }

    /// Bits in the register.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Bit 0.
    #[inline(always)]
    pub fn low_bit(&self) -> bool {
        self.low_bit
    }

    /// Shifts right by one; a zero enters at the top.
    #[inline(always)]
    pub fn shift(&mut self) {
        self.advance(1);
    }

    /// The number of bits that the next [`Self::shift`] changes: those that differ from the one above.
    pub fn shift_toggles(&self) -> u32 {
        let [now, next] = [0, 1].map(|ahead| self.tape.field(self.cursor + ahead, self.width));
        now.zip(next).map(|(now, next)| (now ^ next).count_ones()).sum()
    }

    /// Shifts right by `count` bits, at most 64, and gives the low 64 bits from before the shift.
    #[inline(always)]
    pub fn shift_out(&mut self, count: usize) -> u64 {
        self.advance(count);
        self.tape.limb_at(self.cursor - count)
    }

    /// Shifts right by `width` bits; `limbs`, no wider than that, enter at the top.
    pub fn shift_in(&mut self, width: usize, limbs: impl IntoIterator<Item = u64>) {
        if self.cursor >= self.width {
            self.tape.drop_limbs(self.cursor / 64);
            self.cursor %= 64;
        }
        self.tape.deposit(self.cursor + self.width, limbs);
        self.advance(width);
    }

    #[inline(always)]
    fn advance(&mut self, count: usize) {
        self.cursor += count;
        self.low_bit = self.tape.bit(self.cursor);
    }

    /// Inverts the bit that was loaded at `place`. Only zeros may have been shifted in since.
    pub fn flip(&mut self, place: usize) {
        self.tape.flip(place);
        self.advance(0);
    }

    /// Sets `value` to the register's.
    pub fn read(&self, value: &mut Bits) {
        value.assign(self.tape.field(self.cursor, self.width));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_behaves_as_a_register_that_really_shifts() {
        let mut register = ShiftRegister::new(20, &Bits::from(0xfabcde));
        let mut plain = 0xabcde_u64;
        for round in 0..500 {
            if round % 3 == 0 {
                register.shift_in(5, [round % 32]);
                plain = plain >> 5 | (round % 32) << 15;
            } else {
                register.shift();
                plain >>= 1;
            }
            let mut value = Bits::default();
            register.read(&mut value);
            assert_eq!(value, Bits::from(plain));
            assert_eq!(register.shift_toggles(), (plain ^ plain >> 1).count_ones());
            assert_eq!(register.low_bit(), plain & 1 == 1);
        }
    }
}
