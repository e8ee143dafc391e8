//! The cores behind a steward: the port that it sees of each, and their models.

mod ring;

use std::sync::Arc;

use cryptosim_kernel::{Bits, Machine, Model, counter_width};
use cryptosim_pka::program::{Program, span};
use cryptosim_pka::{Engine, jump};

pub(crate) use self::ring::Places;
pub use self::ring::Ring;
use crate::{Word, join, word_at};

/// What a block is built around.
#[derive(Clone, Debug)]
pub enum Core {
    /// One ring, or two for the halves of CRT.
    Rings(Ring, usize),
    /// A signature engine with this program.
    Engine(Arc<Program>),
}

impl Core {
    /// How many there are.
    pub fn count(&self) -> usize {
        match self {
            Self::Rings(_, count) => *count,
            Self::Engine(_) => 1,
        }
    }

    /// Of its port, and so of the steward.
    pub fn word_bits(&self) -> usize {
        match self {
            Self::Rings(ring, _) => ring.shape.word_bits,
            Self::Engine(program) => program.config.word_bits(),
        }
    }

    /// The bits of an address in its largest memory. The next two choose a ring's memory, or are a word's sign.
    pub fn address_bits(&self) -> usize {
        match self {
            Self::Rings(ring, _) => ring.address_bits(),
            Self::Engine(program) => counter_width(program.image().len() - 1),
        }
    }

    /// The edges of a job that starts with this `address` on the port, on so many bits of `exponent`.
    pub(crate) fn cycles(&self, address: usize, exponent: &Bits, bits: usize) -> u64 {
        match self {
            Self::Rings(ring, _) => ring.cycles(address, exponent, bits),
            Self::Engine(program) => program.cycles(),
        }
    }

    /// Runs such a job on the `words` that the steward has written, and gives its edges. They are counted
    /// if it `is_stepped`, and else those of `fast` mode.
    pub(crate) fn run(
        &self,
        words: &mut [Word],
        address: usize,
        bits: usize,
        is_stepped: bool,
    ) -> u64 {
        match self {
            Self::Rings(ring, _) => ring.run(words, address, bits, is_stepped),
            Self::Engine(program) => run_engine(program, words, is_stepped),
        }
    }
}

fn run_engine(program: &Arc<Program>, words: &mut [Word], is_stepped: bool) -> u64 {
    let width = program.config.word_bits();
    let inputs = Vec::from_iter(
        program.inputs.iter().map(|it| join(&words[it.address..][..it.words], width)),
    );
    let (result, cycles) = if is_stepped {
        let mut model = Machine::new(Engine::start(program.clone(), &inputs));
        model.run_to(u64::MAX);
        (model.result(), model.cycles().clone())
    } else {
        jump(program, &inputs, |_| ())
    };
    for (place, word) in words[span(&program.outputs)].iter_mut().enumerate() {
        *word = word_at(&result, place * width, width);
    }
    cycles.total()
}
