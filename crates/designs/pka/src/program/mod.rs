//! The engine's programs, one for each operation.
//!
//! A program holds its curve: the constants are in the memories from power-up, out of the host's reach.
//! For each modulus m, which is `p` or `n`, they are `m`, `m_one` (R mod m), `m_r2` (R² mod m),
//! `m_minus_2`, `$m_inverse` and `m_folds`. The curve's own are in Montgomery's form.

mod curve25519;
pub(crate) mod export;
mod field;
mod points;
mod weierstrass;

use cryptosim_kernel::phase::published;
use cryptosim_kernel::{Bits, Model, Phase};

pub use self::export::{Rom, Widths};
use crate::Config;
use crate::arithmetic::{Format, Word, join};
use crate::microcode::{Address, Bases, Step};

pub(crate) static CHECKS: Phase = published("checks", "test ranges and points; convert the inputs");
static TABLE: Phase = published("table", "add up the 16 points that a digit chooses from");
static MULTIPLY: Phase = published("multiply", "double and add, through the scalars' digits");
static POWER: Phase = published("power", "invert, or take a square root, by a fixed power");
static FINISH: Phase = published("finish", "reduce and compare; release the result or zeros");

/// What a program does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// ECDSA's signature, from `scalar`, `nonce` and a `digest` of this many bits to `$valid`, `r` and `s`.
    Sign(Weierstrass, usize),
    /// Its verdict, from `x`, `y`, such a `digest`, `r` and `s` to `$valid`.
    Verify(Weierstrass, usize),
    /// From `scalar`, `x` and `y` to `$valid` and `result_x`.
    Ecdh(Weierstrass),
    /// From `scalar` and `u` to `result`.
    X25519,
    /// From `public_key`, `signature` and `challenge`, which is SHA-512 of R, the key and the message, to `$valid`.
    Ed25519Verify,
}

/// What a program for y² = x³ + ax + b depends on. Its constants are `a`, `b`, `b3` (3b), `gx` and `gy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weierstrass {
    /// The bits in p.
    pub field_bits: usize,
    /// Those in n, which is an odd prime.
    pub order_bits: usize,
    /// Two values of a have shorter formulas.
    pub a: Coefficient,
    /// Whether the curve has points outside the group of G.
    pub has_cofactor: bool,
    /// Whether p is at most 2n, so that an r stands for at most two values of x.
    pub is_order_large: bool,
}

/// The coefficient a.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coefficient {
    /// As on NIST's curves.
    MinusThree,
    /// As on secp256k1.
    Zero,
    /// Any other.
    General,
}

/// A value's words in the memories.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// As its program calls it. A lone word's starts with `$`.
    pub name: String,
    /// That of the lowest word.
    pub address: usize,
    /// How many it has.
    pub words: usize,
}

/// One sum of products.
#[derive(Clone, Debug)]
pub struct Instruction {
    /// Where its routine is in the microcode.
    pub(crate) start: usize,
    pub(crate) steps: usize,
    /// The idle clocks after them.
    pub(crate) pause: usize,
    pub(crate) bases: Bases,
    /// All ones for each of those that the index is added to.
    pub(crate) indexed: Bases,
    /// The first instruction of the loop that it closes.
    pub(crate) target: usize,
    /// How often it goes back there.
    pub(crate) repeats: usize,
    pub(crate) is_last: bool,
    pub(crate) phase: &'static Phase,
    /// What it was assembled from.
    pub statement: String,
}

impl Instruction {
    /// From its start to that of the next.
    pub fn cycles(&self) -> usize {
        self.steps + self.pause
    }

    /// Its addresses with this `index` added.
    #[inline(always)]
    pub(crate) fn bases_at(&self, index: u32) -> Bases {
        std::array::from_fn(|base| self.bases[base].wrapping_add(self.indexed[base] & index))
    }
}

/// All that an engine holds when it is built.
#[derive(Clone, Debug)]
pub struct Program {
    /// The engine's sizes.
    pub config: Config,
    /// What the host writes. They lie side by side, and no instruction writes them.
    pub inputs: Vec<Place>,
    /// What it reads, likewise side by side.
    pub outputs: Vec<Place>,
    /// In the order of their addresses.
    pub instructions: Vec<Instruction>,
    /// Step 0 does nothing.
    pub(crate) microcode: Vec<Step>,
    /// A memory at power-up.
    pub(crate) image: Vec<Word>,
}

impl Protocol {
    /// Its program, with the values of these `constants`.
    pub fn program(self, config: Config, constants: &[(String, Bits)]) -> Program {
        let assembler = match self {
            Self::Sign(curve, digest_bits) => curve.sign(config, constants, digest_bits),
            Self::Verify(curve, digest_bits) => curve.verify(config, constants, digest_bits),
            Self::Ecdh(curve) => curve.agree(config, constants),
            Self::X25519 => curve25519::agree(config, constants),
            Self::Ed25519Verify => curve25519::verify(config, constants),
        };
        assembler.finish()
    }
}

impl Program {
    /// The instructions in the order in which they run, which is the same for every job.
    pub fn trace(&self) -> impl Iterator<Item = &Instruction> {
        self.instructions.iter().enumerate().flat_map(|(place, last)| {
            let body = &self.instructions[last.target.min(place)..=place];
            [last].into_iter().chain(std::iter::repeat_n(body, last.repeats).flatten())
        })
    }

    /// Those of every job.
    pub fn cycles(&self) -> u64 {
        self.trace().map(|instruction| instruction.cycles() as u64).sum()
    }

    /// The share of a job's cycles in which a multiplier takes two words.
    pub fn usage(&self) -> f64 {
        let lanes = self.config.lanes();
        let steps = self.trace().flat_map(|it| &self.microcode[it.start..][..it.steps]);
        let busy = steps.flat_map(|step| step.from).filter(|[_, y]| *y != Address::default());
        busy.count() as f64 / (lanes as u64 * self.cycles()) as f64
    }

    /// The value of each output, from a model's result.
    pub fn unpack(&self, result: &Bits) -> Vec<Bits> {
        let (first, width) = (self.outputs[0].address, self.config.word_bits());
        let field = |it: &Place| result.field((it.address - first) * width, it.words * width);
        self.outputs.iter().map(|place| Bits::from_limbs(field(place).collect())).collect()
    }

    /// What a stepped `model` holds at these addresses, or else as its index.
    pub fn stored(&self, model: &dyn Model, addresses: Option<std::ops::Range<usize>>) -> Bits {
        let path = if addresses.is_some() { "lane0.x_memory.words" } else { "sequencer.index" };
        let (mut bits, width) = (Bits::default(), self.config.word_bits() + 1);
        model.read(model.find(path).expect("it is an engine"), &mut bits);
        let Some(addresses) = addresses else { return bits };
        let mut value = Bits::default();
        // Only the top word has a sign, so the words' last bits meet none of the next word's.
        for (place, address) in addresses.enumerate() {
            value.deposit(place * (width - 1), bits.field(address * width, width));
        }
        value
    }

    /// The words of a memory at power-up, each with its sign.
    pub fn image(&self) -> &[i128] {
        &self.image
    }

    pub(crate) fn format(&self) -> Format {
        Format { word_bits: self.config.word_bits() }
    }

    /// A memory after the host has written a value for each input.
    pub(crate) fn loaded(&self, inputs: &[Bits]) -> Vec<Word> {
        let mut memory = self.image.clone();
        for (&Place { address, words, .. }, value) in self.inputs.iter().zip(inputs) {
            memory.splice(address..address + words, self.format().split(value, words));
        }
        memory
    }

    /// All words of the outputs in `memory`, as one number.
    pub(crate) fn result(&self, memory: &[Word]) -> Bits {
        let mut result = Bits::default();
        join(&memory[span(&self.outputs)], self.config.word_bits(), &mut result);
        result
    }
}

/// The addresses of `places` that lie side by side.
pub fn span(places: &[Place]) -> std::ops::Range<usize> {
    let first = places.first().map_or(0, |place| place.address);
    first..first + places.iter().map(|place| place.words).sum::<usize>()
}
