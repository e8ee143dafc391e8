//! The dual-port memory between the ARM and the array, from sections 4.3 and 4.4.
//!
//! Both of its ports are 32 bits wide, so two numbers move side by side, a word of each on a clock.

use cryptosim_kernel::{Bits, Link, Operands};

use crate::Config;

const PORT_BITS: usize = 32;

/// The memory, and the array's own copies of N and R², which last from one job to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct DualPort {
    words: usize,
    /// What the software has written: N and R², or base and exponent; then the result.
    memory: [Vec<u32>; 2],
    constants: [Bits; 2],
    /// The clocks on which words have moved.
    cycles: u64,
}

impl DualPort {
    /// The link of an array that holds no modulus yet.
    pub(crate) fn new(config: Config) -> Self {
        Self { words: config.width().div_ceil(PORT_BITS), ..Self::default() }
    }

    fn pass(&mut self, values: [&Bits; 2], words: usize) -> [Bits; 2] {
        self.memory = values
            .map(|value| (0..words).map(|word| value.limb_at(word * PORT_BITS) as u32).collect());
        let mut arrived: [Bits; 2] = Default::default();
        for word in 0..words {
            for (value, port) in arrived.iter_mut().zip(&self.memory) {
                value.deposit(word * PORT_BITS, [port[word].into()]);
            }
            self.cycles += 1;
        }
        arrived
    }
}

impl Link for DualPort {
    /// N and R² move only if N is new.
    fn send(&mut self, written: &Operands) -> Operands {
        if written.modulus != self.constants[0] {
            self.constants = self.pass([&written.modulus, &written.r_squared], self.words);
        }
        let words = self.words.max(written.exponent_bits.div_ceil(PORT_BITS));
        let [base, exponent] = self.pass([&written.base, &written.exponent], words);
        let [modulus, r_squared] = self.constants.clone();
        Operands { modulus, base, exponent, r_squared, exponent_bits: written.exponent_bits }
    }

    fn receive(&mut self, result: &Bits) -> Bits {
        let [result, _] = self.pass([result, &Bits::default()], self.words);
        result
    }

    fn cycles(&self) -> u64 {
        self.cycles
    }
}
