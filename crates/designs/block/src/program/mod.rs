//! The steward's programs, and what they take.

mod crt;
mod engine;
mod ring;
mod rsa;
mod writer;

use cryptosim_kernel::phase::published;
use cryptosim_kernel::{Bits, Phase};

pub use self::rsa::RsaJob;
use crate::instruction::{Instruction, Op};
use crate::{Core, Map, Word};

static WIPE: Phase = published("wipe", "overwrite every memory that a secret has been in");
/// The work that a signer does once for each key.
pub static PREPARE: Phase = published("prepare", "work out the key's constants");
static LOAD: Phase = published("load", "test ranges, and move the inputs into the core");
static WORK: Phase = published("work", "the core's own job");
static JOIN: Phase = published("join", "recombine the halves, and move the answer out");
static CHECK: Phase = published("check", "undo the answer with the public exponent, and compare");
static REPEAT: Phase = published("repeat", "do it all again from the inputs, and compare");

/// Where a steward may start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    /// After a reset, or that command.
    Wipe,
    /// The first job with a key, and the first after a refusal.
    FirstJob,
    /// Any other.
    Job,
}

/// All that a block holds when it is built.
#[derive(Clone, Debug)]
pub struct Program {
    /// What it drives.
    pub core: Core,
    /// What its host sees.
    pub map: Map,
    pub(crate) instructions: Vec<Instruction>,
    /// By routine.
    entries: [usize; 3],
    pub(crate) constants: Vec<Word>,
    pub(crate) store_words: usize,
}

impl Program {
    /// The address of the first instruction of `routine`.
    pub fn entry(&self, routine: Routine) -> usize {
        self.entries[routine as usize]
    }

    /// The edges of `routine`, added up from its instructions. A ring's may depend on the `private` and the `public` exponent.
    pub fn cycles(&self, routine: Routine, [private, public]: [&Bits; 2]) -> u64 {
        let public_bits =
            (0..u32::BITS as usize).rfind(|&bit| public.bit(bit)).map_or(0, |top| top + 1);
        let (mut now, mut idle_from) = (0, [0; 2]);
        for it in &self.instructions[self.entry(routine)..] {
            now =
                it.cores().map(|core| idle_from[core]).fold(now + Instruction::FETCHING, u64::max);
            now += it.cycles(self.core.word_bits());
            let job = match it.op {
                Op::Start => Some((private, it.limit)),
                Op::StartShort => Some((public, public_bits)),
                _ => None,
            };
            if let Some(((exponent, bits), core)) = job.zip(it.target.space.core()) {
                // The core samples its start on the next edge.
                idle_from[core] = now + 1 + self.core.cycles(it.target.offset, exponent, bits);
            }
            if it.is_last {
                break;
            }
        }
        now
    }
}
