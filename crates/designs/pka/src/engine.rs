//! The engine's registers, and one edge.
//!
//! A step passes ten registers, whose ages [`age`] lists. The model keeps each step's values in one
//! record of a ring, so an edge moves none of them. The registers between the factors and the sum
//! follow from the factors, and a probe works them out. Every memory holds the same words, and is kept once.

use std::sync::Arc;

use cryptosim_kernel::{Bits, Circuit, Phase, Position, Probes};

use crate::arithmetic::{Format, Wide, Word};
use crate::microcode::{LANES, Orders, Scale, Source, Store, age};
use crate::program::Program;
use crate::sequencer::Sequencer;

/// A power of two above the greatest age.
const RING: usize = 16;

/// The origin of the idle steps that fill the pipeline at the start.
pub(crate) const NOT_ISSUED: [u32; 2] = [u32::MAX; 2];

/// A step on its way through the pipeline.
#[derive(Clone, Copy, Default)]
#[repr(align(128))]
pub(crate) struct Flight {
    /// Each lane's x and y: what the memories gave, and then what the multiplier takes.
    pub(crate) factors: [[Word; 2]; LANES],
    /// Their addresses.
    from: [[u32; 2]; LANES],
    pub(crate) to: u32,
    orders: Orders,
    /// Its address in the microcode.
    pub(crate) step: u32,
    /// The instruction and the index that it was issued with.
    pub(crate) origin: [u32; 2],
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
            ring: [Flight { origin: NOT_ISSUED, ..Flight::default() }; RING],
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
    #[inline(never)]
    fn edges<const USED_LANES: usize, const W: usize>(&mut self, limit: u64) -> u64 {
        let Self { program, sequencer, memory, ring, .. } = self;
        let (format, instruction) =
            (Format { word_bits: W }, &program.instructions[sequencer.present]);
        let (mut sum, mut head, memory) = (self.sum, self.head, &mut memory[..]);
        let (edges, mut issuing) = sequencer.stretch(limit);
        let mut bases = instruction.bases_at(sequencer.index);
        for _ in 0..edges {
            let at = |age: usize| head.wrapping_sub(age) % RING;

            let address = issuing.next().unwrap_or(0);
            let (flight, step) = (&mut ring[at(0)], &program.microcode[address]);
            (flight.step, flight.orders) = (address as u32, step.orders);
            flight.origin = [sequencer.present as u32, sequencer.index];
            flight.to = step.to.among(&bases) as u32;
            for lane in 0..USED_LANES {
                flight.from[lane] = step.from[lane].map(|it| it.among(&bases) as u32);
            }

            let flight = &mut ring[at(age::ADDRESSES)];
            for lane in 0..USED_LANES {
                flight.factors[lane] = flight.from[lane].map(|address| memory[address as usize]);
            }

            let flight = &mut ring[at(age::DATA)];
            for lane in 0..USED_LANES {
                match flight.orders.lanes[lane].source {
                    Source::Memory => {}
                    Source::Accumulator => flight.factors[lane][0] = format.word(sum),
                    Source::Quotient => flight.factors[lane][0] = self.quotient,
                }
            }

            let flight = &ring[at(age::ROWS)];
            if flight.orders.lanes[0].scale == Scale::Quotient {
                self.quotient = format.word(format.product(flight.factors[0]));
            }

            let flight = &ring[at(age::SUM)];
            match flight.orders.store {
                Store::Nowhere => {}
                Store::Index => {
                    sequencer.index = format.word(sum) as u32 & self.address_mask;
                    bases = instruction.bases_at(sequencer.index);
                }
                store => memory[flight.to as usize] = format.stored(sum, store),
            }

            let Flight { factors, orders, .. } = &ring[at(age::TERM)];
            sum = format.kept(sum, orders.carry);
            for (&factors, order) in factors[..USED_LANES].iter().zip(orders.lanes) {
                sum = format.add(sum, format.product(factors), order);
            }
            head = head.wrapping_add(1);
        }
        sequencer.pass(edges, &program.instructions);
        (self.sum, self.head) = (sum, head);
        edges as u64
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
