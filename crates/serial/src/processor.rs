//! The blocks wired together, and one rising edge.

use cryptosim_kernel::{
    Bits, Circuit, Operands, Phase, Position, Probes, RightToLeft, UnitValue, Word, WordFormat,
};

use crate::Config;
use crate::control::{Addresses, Control, State};
use crate::memory::{MemorySection, N, TWO_B, TWO_B_PLUS_N};
use crate::unit::{Cycle, Op, Unit};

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
    /// The host has written N to the memory section, X to Z's U and R² mod N to P's U.
    pub(crate) fn start(config: Config, operands: &Operands) -> Self {
        let format = WordFormat::new(config.word_bits);
        let words = config.words();
        Self {
            config,
            format,
            words,
            control: Control::start(&config, operands),
            memory: MemorySection::new(format.split(&operands.modulus, words)),
            z: Unit::new(&format, format.split(&operands.base, words)),
            p: Unit::new(&format, format.split(&operands.r_squared, words)),
            product_valid: false,
            at_least_n: false,
            result_word: Word::ZERO,
            result_valid: false,
            received: Vec::with_capacity(words),
        }
    }

    /// Clocks the execute and write-back stages; gives the words of Z and P that fetch sees.
    fn execute_and_write(&mut self) -> (Word<L>, Word<L>) {
        let addresses = self.control.addresses;
        let cycle = Cycle { format: &self.format, words: self.words, addresses };
        let (z, p) = (self.z.pipeline, self.p.pipeline);

        if z.write_op == Op::Prepare {
            let row = &mut self.memory.rows[addresses.write];
            (row[TWO_B], row[TWO_B_PLUS_N]) = (z.sum, p.sum);
        }
        self.product_valid = z.write_op == Op::Iterate && z.execute_op != Op::Iterate;
        let fetched = (self.z.execute_and_write(cycle), self.p.execute_and_write(cycle));

        let adder = &self.p.pipeline;
        self.result_valid = p.execute_op == Op::Output;
        if self.result_valid {
            self.result_word = if self.at_least_n { adder.sum } else { p.left };
            self.received.push(self.result_word);
        }
        if p.execute_op == Op::Compare {
            self.at_least_n = adder.carry;
        }
        fetched
    }

    fn fetch(&mut self, z_word: Word<L>, p_word: Word<L>) {
        let Self { control, memory, format, z, p, .. } = self;
        let address = control.addresses.fetch;
        let one = Word::from_bit(address == 0);
        let n = memory.rows[address][N];
        z.pipeline.fetch_nothing();
        p.pipeline.fetch_nothing();
        match control.state {
            State::Load => {
                z.pipeline.fetch(Op::Load, z_word, Word::ZERO);
                let multiplier = if control.counter.is_entering() { one } else { p_word };
                p.pipeline.fetch(Op::Load, multiplier, Word::ZERO);
            }
            State::Prepare => {
                let b = match (control.counter.is_entering(), control.counter.is_leaving()) {
                    (true, _) => p_word,
                    (_, true) => one,
                    _ => z_word,
                };
                let two_b = memory.double(format, address, b);
                z.pipeline.fetch(Op::Prepare, two_b, Word::ZERO);
                p.pipeline.fetch(Op::Prepare, two_b, n);
            }
            State::Iterate => {
                let units = [(z, z_word), (p, p_word)];
                for (unit, word) in units.into_iter().take(1 + usize::from(control.multiplies())) {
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
            State::Compare => p.pipeline.fetch(Op::Compare, p_word, format.invert(n)),
            State::Output => p.pipeline.fetch(Op::Output, p_word, format.invert(n)),
            State::Idle | State::Drain | State::Wait | State::Flush => {}
        }
    }

    /// Edges ahead in which every stage holds a loop word and the controller only counts.
    fn steady_edges(&self) -> u64 {
        let control = &self.control;
        let filled = self.z.pipeline.write_op == Op::Iterate;
        if control.state != State::Iterate || control.iteration == 0 || !filled {
            return 0;
        }
        let left = (self.config.iterations() - control.iteration) * self.words;
        (left - control.addresses.fetch - 1) as u64
    }

    /// One steady edge.
    #[inline(always)]
    fn steady_edge(&mut self) {
        let Self { control, memory, format, z, p, words, .. } = self;
        let cycle = Cycle { format, words: *words, addresses: control.addresses };
        let row = &memory.rows[cycle.addresses.fetch];
        control.iteration += usize::from(control.addresses.advance(*words));
        if format.width() == 64 * L {
            let cycle = Cycle { format: &WordFormat::FULL, ..cycle };
            z.iterate(cycle, row);
            p.iterate(cycle, row);
        } else {
            z.iterate(cycle, row);
            p.iterate(cycle, row);
        }
    }

    /// Kept apart, so that the usual edge needs few registers.
    #[inline(never)]
    fn any_steady_step(&mut self) -> bool {
        // With three words, the first iteration fills the pipeline.
        let is_steady = self.words >= 3 && self.control.iteration + 1 < self.config.iterations();
        if is_steady {
            self.steady_edge();
        }
        is_steady
    }

    /// Up to `edges` steady edges: [`Circuit::step`] with its decisions taken once, not each clock.
    #[inline(always)]
    fn run_steady<const MULTIPLIES: bool>(&mut self, format: &WordFormat<L>, edges: u64) {
        let words = self.words;
        let rows = &self.memory.rows[..words];
        let (z_u, p_u) = (&mut self.z.u[..words], &mut self.p.u[..words]);
        let (mut z, mut p) = (self.z.pipeline, self.p.pipeline);
        let (mut z_bit, mut p_bit) = (self.z.a.low_bit(), self.p.a.low_bit());
        let mut addresses = self.control.addresses;
        // True already; saying so lets the compiler drop the stages' other branches.
        (z.execute_op, z.write_op) = (Op::Iterate, Op::Iterate);
        if MULTIPLIES {
            (p.execute_op, p.write_op) = (Op::Iterate, Op::Iterate);
        }
        let mut left = edges as usize;
        while left > 0 {
            if addresses.fetch >= 2 {
                let stretch = addresses.fetch..words.min(addresses.fetch + left);
                z.stream(format, stretch.clone(), (z_u, rows), z_bit);
                if MULTIPLIES {
                    p.stream(format, stretch.clone(), (p_u, rows), p_bit);
                }
                (addresses, left) = (Addresses::fetching(stretch.end - 1), left - stretch.len());
            } else {
                let (cycle, row) = (Cycle { format, words, addresses }, &rows[addresses.fetch]);
                let word = z.execute_and_write(cycle, z_u);
                z.fetch_iteration(addresses.fetch, word, z_bit, row);
                if MULTIPLIES {
                    let word = p.execute_and_write(cycle, p_u);
                    p.fetch_iteration(addresses.fetch, word, p_bit, row);
                }
                left -= 1;
            }
            if addresses.advance(words) {
                self.control.iteration += 1;
                self.z.a.shift();
                z_bit = self.z.a.low_bit();
                if MULTIPLIES {
                    self.p.a.shift();
                    p_bit = self.p.a.low_bit();
                }
            }
        }
        (self.z.pipeline, self.p.pipeline) = (z, p);
        self.control.addresses = addresses;
    }
}

impl<const L: usize> Circuit for Processor<L> {
    fn step(&mut self) {
        let (z_word, p_word) = self.execute_and_write();
        self.fetch(z_word, p_word);
        self.control.clock(&self.config, self.words);
    }

    #[inline(always)]
    fn steady_step(&mut self) -> bool {
        let Control { state, iteration, addresses, .. } = self.control;
        let is_steady = state == State::Iterate && iteration > 0;
        if is_steady && addresses.fetch >= 2 && addresses.fetch + 1 < self.words {
            self.steady_edge();
            return true;
        }
        is_steady && self.any_steady_step()
    }

    fn run(&mut self, limit: u64) -> u64 {
        let edges = self.steady_edges().min(limit);
        if edges <= 1 {
            self.step();
            return 1;
        }
        let format = self.format;
        match (format.width() == 64 * L, self.control.multiplies()) {
            (true, true) => self.run_steady::<true>(&WordFormat::FULL, edges),
            (true, false) => self.run_steady::<false>(&WordFormat::FULL, edges),
            (false, true) => self.run_steady::<true>(&format, edges),
            (false, false) => self.run_steady::<false>(&format, edges),
        }
        edges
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
        RightToLeft::values(self.join(&self.z.u), self.join(&self.p.u))
    }

    fn result(&self) -> Bits {
        self.join(&self.received)
    }
}

impl<const L: usize> Processor<L> {
    fn join(&self, words: &[Word<L>]) -> Bits {
        let mut value = Bits::default();
        self.format.join(words.iter().copied(), &mut value);
        value
    }
}
