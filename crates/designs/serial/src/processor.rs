//! The blocks wired together, and one rising edge.

use cryptosim_kernel::{
    Bits, Circuit, Operands, Phase, Position, Probes, RightToLeft, UnitValue, Word, WordFormat,
};

use crate::Config;
use crate::banks::Banks;
use crate::control::{Control, State};
use crate::memory::{MemorySection, N, TWO_B, TWO_B_PLUS_N};
use crate::unit::{Cycle, StageWork, Unit};

/// A processor whose words fit in `L` limbs.
#[derive(Clone, Debug)]
pub(crate) struct Processor<const L: usize> {
    pub(crate) config: Config,
    pub(crate) format: WordFormat<L>,
    pub(crate) words: usize,
    pub(crate) control: Control,
    pub(crate) memory: MemorySection<L>,
    pub(crate) z: Unit<L>,
    pub(crate) p: Unit<L>,
    pub(crate) banks: Banks<L>,
    /// The last write of a product has just landed in U.
    pub(crate) product_valid: bool,
    /// The verdict of `Compare`: the output must be P − N.
    pub(crate) at_least_n: bool,
    pub(crate) result_word: Word<L>,
    pub(crate) result_valid: bool,
    /// The host's side of the result port.
    received: Vec<Word<L>>,
}

impl<const L: usize> Processor<L> {
    /// The first job after a reset.
    pub(crate) fn start(config: Config, operands: &Operands) -> Self {
        let format = WordFormat::new(config.word_bits);
        let words = config.words();
        let mut processor = Self {
            config,
            format,
            words,
            control: Control::start(&config, operands),
            memory: MemorySection::new(words),
            z: Unit::new(&format, words),
            p: Unit::new(&format, words),
            banks: Banks::new(words),
            product_valid: false,
            at_least_n: false,
            result_word: Word::ZERO,
            result_valid: false,
            received: Vec::with_capacity(words),
        };
        processor.load(operands);
        processor
    }

    /// The host has written N to the memory section, X to Z's U and R² mod N to P's U.
    pub(crate) fn load(&mut self, operands: &Operands) {
        let [modulus, base, r_squared] = [&operands.modulus, &operands.base, &operands.r_squared]
            .map(|value| self.format.split(value, self.words));
        self.memory.rows.iter_mut().zip(modulus).for_each(|(row, word)| row[N] = word);
        [self.z.u, self.p.u] = self.banks.sorted([base, r_squared]);
        self.control = Control::start(&self.config, operands);
        self.result_valid = false;
        self.received.clear();
    }

    fn join(&self, words: &[Word<L>]) -> Bits {
        let mut value = Bits::default();
        self.format.join(words.iter().copied(), &mut value);
        value
    }

    /// Clocks the execute and write-back stages; gives the word that each unit fetches.
    fn execute_and_write(&mut self) -> [Word<L>; 2] {
        let addresses = self.control.addresses;
        let cycle = Cycle { format: &self.format, words: self.words, addresses };
        let (z, p) = (self.z.pipeline, self.p.pipeline);

        if z.write_op == StageWork::Prepare {
            self.memory.rows[addresses.write][TWO_B] = z.sum;
        }
        if p.write_op == StageWork::Prepare {
            self.memory.rows[addresses.write][TWO_B_PLUS_N] = p.sum;
        }
        let squarer = if self.banks.is_on_z { &p } else { &z };
        self.product_valid =
            squarer.write_op == StageWork::Iterate && squarer.execute_op != StageWork::Iterate;
        let fetched = [self.z.execute_and_write(cycle), self.p.execute_and_write(cycle)];

        let adder = &self.p.pipeline;
        self.result_valid = p.execute_op == StageWork::Output;
        if self.result_valid {
            self.result_word = if self.at_least_n { adder.sum } else { p.left };
            self.received.push(self.result_word);
        }
        if p.execute_op == StageWork::Compare {
            self.at_least_n = adder.carry;
        }
        fetched
    }

    fn fetch(&mut self, fetched: [Word<L>; 2]) {
        let Self { config, control, memory, format, z, p, banks, .. } = self;
        let address = control.addresses.fetch;
        let one = Word::from_bit(address == 0);
        let n = memory.rows[address][N];
        let [z_word, p_word] = banks.sorted(fetched);
        let p_word = if control.discards { banks.spare[address] } else { p_word };
        z.pipeline.fetch_nothing();
        p.pipeline.fetch_nothing();
        match control.state {
            State::Load if control.squares => p.pipeline.fetch(StageWork::Load, z_word, Word::ZERO),
            State::Load => {
                if !config.is_single {
                    z.pipeline.fetch(StageWork::Load, z_word, Word::ZERO);
                }
                let multiplier = if control.counter.is_entering() { one } else { p_word };
                p.pipeline.fetch(StageWork::Load, multiplier, Word::ZERO);
            }
            State::Prepare => {
                let b = match (control.counter.is_entering(), control.counter.is_leaving()) {
                    (true, _) => p_word,
                    (_, true) => one,
                    _ => z_word,
                };
                let two_b = memory.double(format, address, b);
                match config.is_single {
                    true => memory.rows[address][TWO_B] = two_b,
                    false => z.pipeline.fetch(StageWork::Prepare, two_b, Word::ZERO),
                }
                p.pipeline.fetch(StageWork::Prepare, two_b, n);
            }
            State::Drain if control.iteration == 0 => {
                banks.switch(config, control, [&mut z.u, &mut p.u])
            }
            State::Iterate => {
                let units = [z, p].into_iter().zip(fetched).zip(control.working(config));
                for ((unit, word), _) in units.filter(|&(_, works)| works) {
                    let u = if control.iteration == 0 { Word::ZERO } else { word };
                    unit.pipeline.fetch_iteration(
                        address,
                        u,
                        unit.a.low_bit(),
                        &memory.rows[address],
                    );
                    if address + 1 == self.words {
                        unit.a.shift();
                    }
                }
            }
            State::Compare => p.pipeline.fetch(StageWork::Compare, p_word, format.invert(n)),
            State::Output => p.pipeline.fetch(StageWork::Output, p_word, format.invert(n)),
            State::Idle | State::Drain | State::Wait | State::Flush => {}
        }
    }
}

impl<const L: usize> Circuit for Processor<L> {
    fn step(&mut self) {
        let fetched = self.execute_and_write();
        self.fetch(fetched);
        self.control.clock(&self.config, self.words);
    }

    #[inline(always)]
    fn steady_step(&mut self) -> bool {
        self.try_steady_edge()
    }

    fn run(&mut self, limit: u64) -> u64 {
        let edges = self.steady_edges().min(limit);
        if edges <= 1 {
            self.step();
            return 1;
        }
        self.run_steady(edges);
        edges
    }

    fn run_toggling(&mut self, limit: u64, toggles: &mut Vec<u32>) -> u64 {
        let (first, edges) = (toggles.len(), self.steady_edges().min(limit));
        if edges > 0 {
            toggles.resize(first + edges as usize, 0);
            self.run_steady_toggling(&mut toggles[first..]);
        }
        edges
    }

    fn fork(&self, flipped: &[usize]) -> Option<Self> {
        let mut copy = self.clone();
        flipped.iter().for_each(|&place| copy.control.e.flip(place));
        Some(copy)
    }

    fn phase(&self) -> Option<&'static Phase> {
        self.control.phase()
    }

    fn position(&self) -> Option<Position> {
        self.control.position()
    }

    fn probes(&self) -> Probes<Self> {
        crate::probes::declare(self)
    }

    fn product_valid(&self) -> bool {
        self.product_valid
    }

    fn product(&self) -> Vec<UnitValue> {
        let [z, p] = self.banks.sorted([&self.z.u, &self.p.u]);
        let p = if self.control.discards { &self.banks.spare } else { p };
        RightToLeft::values(self.join(z), self.join(p))
    }

    fn result(&self) -> Bits {
        self.join(&self.received)
    }
}
