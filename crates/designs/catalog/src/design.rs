//! An exponentiator with its sizes fixed: the library's stable face of a [`Choice`].

use cryptosim_kernel::Exponentiator;
use cryptosim_serial::{VARIANT, Variant, WORD_SIZE};
use cryptosim_systolic::{ARRAYS, HIGHEST_SINGLE_CYCLE_RADIX, RADIX, WINDOW};
use cryptosim_timing::Estimate;

use crate::number::length;
use crate::timing::{self, UserTable};
use crate::{Arch, Choice, Error, Job};

/// A piece of hardware with its sizes fixed.
///
/// K is its modulus capacity, S its word size, and H the exponent length of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Design {
    pub(crate) choice: Choice,
    bits: usize,
}

impl Choice {
    /// The exponentiator with K = `bits`; of a system, the one inside.
    pub fn build(self, bits: usize) -> Result<Design, Error> {
        self.exponentiator(bits).map(|_| Design { choice: self.processor(), bits })
    }

    /// What `design` was built from.
    pub fn of(design: &Design) -> Self {
        design.choice
    }
}

impl Design {
    /// The word-serial processor with K = `bits` (2 to 16,384) and S = `word_bits` (4 to 1,024).
    pub fn serial(bits: usize, word_bits: usize, variant: Variant) -> Result<Self, Error> {
        let given = [(&WORD_SIZE, word_bits), (&VARIANT, variant as usize)];
        Choice::numbered(Arch::Serial, given).map_err(|_| Error::WordSize(word_bits))?.build(bits)
    }

    /// The carry-save bit-slice processor with K = `bits` (2 to 16,384).
    pub fn carry_save(bits: usize) -> Result<Self, Error> {
        Choice::usual(Arch::CarrySave).build(bits)
    }

    /// The systolic array for K = `bits` (2 to 16,384). Its width is the next multiple of 8 above K.
    ///
    /// It runs through that many exponent bits unless the job sets H.
    pub fn systolic(bits: usize) -> Result<Self, Error> {
        Choice::usual(Arch::Systolic).build(bits)
    }

    /// The systolic array with the improvements that its authors estimated: a `radix` of 2, 4, 16, 64
    /// or 256, a `window` of 1 to 6 exponent bits, and 1 or 2 `arrays`. Two arrays go up to radix 16.
    /// With 2, 1 and 1 it is the plain one.
    pub fn faster_systolic(
        bits: usize,
        radix: usize,
        window: usize,
        arrays: usize,
    ) -> Result<Self, Error> {
        let given = [(&RADIX, radix), (&WINDOW, window), (&ARRAYS, arrays)];
        let choice = Choice::numbered(Arch::Systolic, given);
        let refusal = |[radix, window, arrays]: [usize; 3]| {
            let most = if arrays > 1 { HIGHEST_SINGLE_CYCLE_RADIX } else { radix };
            Error::ArrayOptions { nearest: [radix.min(most), window, arrays] }
        };
        choice.map_err(refusal)?.build(bits)
    }

    /// The ring of DSP multipliers for K = `bits` (2 to 16,384): words of 8 to 64 bits, 1 to 1,024
    /// elements, a pipeline `depth` of 1 to 3, and a `window` of 1 to 6 exponent bits.
    pub fn dsp(
        bits: usize,
        word_bits: usize,
        elements: usize,
        depth: usize,
        window: usize,
    ) -> Result<Self, Error> {
        use cryptosim_dsp::{DEPTH, DSPS, WINDOW, WORD_SIZE};
        let given =
            [(&WORD_SIZE, word_bits), (&DSPS, elements), (&DEPTH, depth), (&WINDOW, window)];
        let choice = Choice::numbered(Arch::Dsp, given);
        choice.map_err(|nearest| Error::RingOptions { nearest })?.build(bits)
    }

    /// The design's name on the command line.
    pub fn name(&self) -> &'static str {
        self.choice.arch().name()
    }

    /// K.
    pub fn bits(&self) -> usize {
        self.bits
    }

    /// The design's Montgomery radix R is 2 to this power.
    pub fn r_bits(&self) -> usize {
        self.hardware().method().r_bits
    }

    /// Clock period and area from the design's paper; for the ring, from synthesis for an ECP5.
    pub fn timing(&self) -> Estimate {
        timing::estimate(self.choice, &self.hardware().blocks(), None)
    }

    /// Clock period and area from another table.
    pub fn timing_from(&self, table: &UserTable) -> Estimate {
        timing::estimate(self.choice, &self.hardware().blocks(), Some(&table.0))
    }

    pub(crate) fn hardware(&self) -> Box<dyn Exponentiator> {
        self.choice.exponentiator(self.bits).expect("`Choice::build` has built it once")
    }

    pub(crate) fn exponent_bits(&self, job: &Job) -> usize {
        let least = || self.hardware().method().fixed_exponent_bits.unwrap_or(0);
        job.exponent_bits.unwrap_or_else(|| length(job.exponent()).max(least()))
    }
}
