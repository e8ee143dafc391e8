//! The engine's registers, and one edge.
//!
//! A step passes ten registers, whose ages [`age`] lists. The model keeps each step's values in one
//! record of a ring, so an edge moves none of them. Every memory holds the same words, and is kept once.

use std::sync::Arc;

use cryptosim_kernel::{Bits, Circuit, Phase, Position, Probes};

use crate::arithmetic::{Format, Wide, Word};
use crate::microcode::{Bases, Factors, LANES, Scale, Source, Store, age};
use crate::program::Program;
use crate::sequencer::Sequencer;

/// A power of two above the greatest age.
const RING: usize = 16;

/// A step on its way through the pipeline.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flight {
    /// Its address in the microcode.
    pub(crate) step: usize,
    pub(crate) bases: Bases,
    /// Each lane's x and y: what the memories gave, and then what the multiplier takes.
    pub(crate) factors: [[Word; 2]; LANES],
    pub(crate) products: [Wide; LANES],
}

/// An engine that has been started on a job.
#[derive(Clone)]
pub struct Engine {
    pub(crate) program: Arc<Program>,
    pub(crate) sequencer: Sequencer,
    pub(crate) memory: Vec<Word>,
    pub(crate) sum: Wide,
    pub(crate) quotient: Word,
    ring: [Flight; RING],
    /// The place in the ring of the step that the next edge issues.
    head: usize,
    address_mask: u32,
}

/// Calls a method with the engine's lanes and word as constants, which makes its shifts fixed ones.
macro_rules! sized {
    ($engine:ident.$method:ident($($argument:expr),*)) => {
        match $engine.program.config.dsps {
            1 => $engine.$method::<1, 17>($($argument),*),
            2 => $engine.$method::<2, 17>($($argument),*),
            4 => $engine.$method::<1, 34>($($argument),*),
            8 => $engine.$method::<2, 34>($($argument),*),
            9 => $engine.$method::<1, 51>($($argument),*),
            18 => $engine.$method::<2, 51>($($argument),*),
            16 => $engine.$method::<1, 68>($($argument),*),
            32 => $engine.$method::<2, 68>($($argument),*),
            other => unreachable!("no engine has {other} DSP blocks"),
        }
    };
}

impl Engine {
    /// Just after the edge that samples `start`. The host has written a value for each of the program's inputs.
    pub fn start(program: Arc<Program>, inputs: &[Bits]) -> Self {
        Self {
            sequencer: Sequencer::started(&program.instructions),
            memory: program.loaded(inputs),
            sum: Wide::default(),
            quotient: 0,
            ring: [Flight::default(); RING],
            head: 0,
            address_mask: (1 << program.widths().address) - 1,
            program,
        }
    }

    /// The step that was issued this many edges ago.
    pub(crate) fn flight(&self, age: usize) -> &Flight {
        &self.ring[self.head.wrapping_sub(age) % RING]
    }

    /// Up to `limit` edges within one instruction. Each stage reads its registers before a later line writes them.
    fn edges<const USED_LANES: usize, const W: usize>(&mut self, limit: u64) -> u64 {
        let Self { program, sequencer, memory, sum, quotient, ring, head, address_mask } = self;
        let (format, microcode) = (Format { word_bits: W }, &program.microcode[..]);
        let edges = limit.min(sequencer.left as u64 + 1);
        for _ in 0..edges {
            let at = |age: usize| head.wrapping_sub(age) % RING;

            ring[at(0)].bases = sequencer.bases(&program.instructions);
            ring[at(0)].step = sequencer.step(&program.instructions);

            let flight = &mut ring[at(age::ADDRESSES)];
            for lane in 0..USED_LANES {
                let Factors { x, y, .. } = microcode[flight.step].lanes[lane];
                flight.factors[lane] = [x, y].map(|address| memory[address.among(&flight.bases)]);
            }

            let flight = &mut ring[at(age::DATA)];
            for lane in 0..USED_LANES {
                match microcode[flight.step].lanes[lane].source {
                    Source::Memory => {}
                    Source::Accumulator => flight.factors[lane][0] = format.word(*sum),
                    Source::Quotient => flight.factors[lane][0] = *quotient,
                }
            }

            let flight = &mut ring[at(age::ROWS)];
            for lane in 0..USED_LANES {
                let [x, y] = flight.factors[lane];
                flight.products[lane] = Wide::product(x, y);
            }
            if microcode[flight.step].lanes[0].scale == Scale::Quotient {
                *quotient = format.word(flight.products[0]);
            }

            let flight = &ring[at(age::SUM)];
            let step = &microcode[flight.step];
            match step.store {
                Store::Nowhere => {}
                Store::Index => sequencer.index = format.word(*sum) as u32 & *address_mask,
                store => memory[step.to.among(&flight.bases)] = format.stored(*sum, store),
            }

            let flight = &ring[at(age::TERM)];
            let step = &microcode[flight.step];
            *sum = (0..USED_LANES).fold(format.kept(*sum, step.carry), |sum, lane| {
                format.add(sum, flight.products[lane], &step.lanes[lane])
            });
            *head = head.wrapping_add(1);
        }
        edges
    }
}

impl Circuit for Engine {
    fn step(&mut self) {
        self.run(1);
    }

    fn run(&mut self, limit: u64) -> u64 {
        sized!(self.edges(limit))
    }

    fn phase(&self) -> Option<&'static Phase> {
        let Sequencer { running, present, .. } = self.sequencer;
        running.then(|| self.program.instructions[present].phase)
    }

    fn position(&self) -> Option<Position> {
        let Sequencer { present, turn, .. } = self.sequencer;
        let counters = vec![("turn", turn), ("instruction", present)];
        Some(Position { phase: self.phase()?, counters })
    }

    fn probes(&self) -> Probes<Self> {
        crate::probes::all(&self.program)
    }

    fn result(&self) -> Bits {
        self.program.result(&self.memory)
    }
}
