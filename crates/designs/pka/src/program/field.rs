//! Checks, exact residues and powers, modulo the assembler's modulus. None of them branches.
//!
//! A failed check lowers `$flaws`, and the work goes on. That is safe, as an input is either shifted or
//! first multiplied by a constant below the modulus, which brings any number below R within bounds.

use super::{FINISH, POWER};
use crate::assembler::{Assembler, ENTRIES, code};

/// The bits of a scalar or an exponent that choose an entry of a table.
pub(super) const DIGIT_BITS: usize = ENTRIES.ilog2() as usize;

impl Assembler<'_> {
    /// Comes before the first check.
    pub(super) fn begin_checks(&mut self) {
        code!(self, "$flaws = 0");
    }

    /// Sets `$sign` to −1 if `sum` is negative, and else to 0.
    pub(super) fn sign_of(&mut self, sum: &str) {
        code!(self, "test = {sum}; $sign = test >> {}", self.config.r_bits());
    }

    pub(super) fn refuse_negative(&mut self, sum: &str) {
        self.sign_of(sum);
        code!(self, "$flaws = $flaws + $sign");
    }

    /// Refuses an `input` of `limit` or more.
    pub(super) fn require_below(&mut self, input: &str, limit: &str) {
        self.refuse_negative(&format!("{limit} - {input} - 1"));
    }

    /// Refuses an `input` that is not from 1 to n − 1.
    pub(super) fn require_scalar(&mut self, input: &str) {
        self.require_below(input, "n");
        self.refuse_negative(&format!("{input} - 1"));
    }

    /// Refuses a `value` that is no multiple of the modulus.
    pub(super) fn require_zero(&mut self, value: &str) {
        self.residue(value);
        self.refuse_negative("-1*exact");
        // Only a fault makes a residue negative.
        self.refuse_negative("exact");
    }

    /// Refuses one that is.
    pub(super) fn require_nonzero(&mut self, value: &str) {
        self.residue(value);
        self.refuse_negative("exact - 1");
    }

    /// Sets `$valid` to 1 if every check has passed, and else to 0.
    pub(super) fn conclude(&mut self) {
        // A fault may raise the count above 0, which must not hide a later flaw.
        let w = self.config.word_bits();
        code!(self, "$sign = $flaws >> {w}; $step = -1*$flaws; $step = $step >> {w}");
        code!(self, "$valid = $sign + $step + 1");
    }

    /// Sets `exact` to the least residue of `value`, out of Montgomery's form.
    ///
    /// A product with 1 is within s·N of 0. Each turn then halves that bound, by adding or subtracting
    /// a multiple of N, as a division without restoring does.
    pub(super) fn residue(&mut self, value: &str) {
        let (modulus, r_bits) = (self.modulus, self.config.r_bits());
        let multiple = self.config.words().next_power_of_two();
        code!(self, "exact = {value}*unit; $multiple = {multiple}");
        self.repeat(multiple.ilog2() as usize, |it| {
            code!(
                it,
                "$sign = exact >> {r_bits}
                 $multiple = $multiple >> 1
                 $step = $multiple + 2*$sign*$multiple
                 exact = exact - $step*{modulus}"
            );
        });
        code!(self, "$sign = exact >> {r_bits}; exact = exact - $sign*{modulus}");
    }

    /// Puts the low `bits` of `from` at the top of `to`, for [`Self::take`].
    pub(super) fn align(&mut self, to: &str, from: &str, bits: usize) {
        code!(self, "{to} = {from} << {}", self.config.r_bits() - bits);
    }

    /// Moves the top `bits` of `from` out into the word `to`.
    pub(super) fn take(&mut self, to: &str, from: &str, bits: usize) {
        code!(self, "{to} = {from} >> {}; {from} = {from} << {bits}", self.config.r_bits() - bits);
    }

    /// Sets `power` to `base` to the power of the constant `exponent` of up to `bits` bits.
    pub(super) fn power(&mut self, base: &str, exponent: &str, bits: usize) {
        let (modulus, s, turns) = (self.modulus, self.config.words(), bits.div_ceil(DIGIT_BITS));
        self.enter(&POWER);
        self.tables(&["xs"]);
        code!(self, "power = {modulus}_one; xs[0] = power; $entry = 0");
        self.repeat(ENTRIES - 1, |it| {
            code!(
                it,
                "$index = $entry; $entry = $entry + {s}; power = power*{base}; xs[+1] = power"
            );
        });
        code!(self, "power = {modulus}_one");
        self.align("digits0", exponent, turns * DIGIT_BITS);
        self.repeat(turns, |it| {
            it.take("$digit", "digits0", DIGIT_BITS);
            code!(it, "$index = {s}*$digit; {}", "power = power*power;".repeat(DIGIT_BITS));
            code!(it, "power = power*xs[+0]");
        });
        self.enter(&FINISH);
    }

    /// Sets `power` to the inverse of `value`, or to 0 for 0, by Fermat. The modulus has these `bits`.
    pub(super) fn invert(&mut self, value: &str, bits: usize) {
        self.power(value, &format!("{}_minus_2", self.modulus), bits);
    }
}
