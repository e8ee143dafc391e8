//! A circuit with its cycle counters and probes.

use std::sync::{Arc, OnceLock};

use crate::probe::Source;
use crate::{Bits, Circuit, Comparison, PhaseCycles, Position, Probes, Product, Signal, Span};

/// A running circuit of any architecture. Cycle 0 is the state just after the edge that starts it.
pub trait Model: Send + Sync {
    /// Takes one edge, unless the job is done.
    fn step(&mut self);

    /// Takes up to `limit` edges. Stops early after one that finishes a product or the job.
    fn advance(&mut self, limit: u64);

    /// As [`Circuit::run_toggling`]. A [`Meter`](crate::Meter) takes the other edges too.
    fn run_toggling(&mut self, limit: u64, toggles: &mut Vec<u32>) -> u64;

    /// As [`Circuit::fork`].
    fn fork(&self, flipped: &[usize]) -> Option<Box<dyn Model>>;

    /// Takes edges until `cycle` is reached or the job is done.
    fn run_to(&mut self, cycle: u64) {
        while self.cycles().total() < cycle && !self.is_done() {
            self.advance(cycle - self.cycles().total());
        }
    }

    /// Takes edges until one finishes a product, unless the job or cycle `limit` comes first.
    fn next_product(&mut self, limit: u64) -> Option<Product> {
        while self.cycles().total() < limit && !self.is_done() {
            self.advance(limit - self.cycles().total());
            if let Some(product) = self.product() {
                return Some(product);
            }
        }
        None
    }

    /// The edges taken so far, by phase.
    fn cycles(&self) -> &PhaseCycles;

    /// Whether the job has finished.
    fn is_done(&self) -> bool;

    /// What the next edge works on; `None` when the job is done.
    fn position(&self) -> Option<Position>;

    /// Every register and memory.
    fn signals(&self) -> &[Signal];

    /// The index among them of the one at `path`.
    fn find(&self, path: &str) -> Option<usize> {
        self.signals().iter().position(|signal| signal.path == path)
    }

    /// Sets `value` to the present value of `signals()[index]`.
    fn read(&self, index: usize, value: &mut Bits);

    /// Prepares to compare signals with a concatenation that consists of `spans`.
    fn comparison(&self, spans: Vec<Span>) -> Comparison;

    /// The first signal, in the model's order, that differs from its span of `words`.
    fn first_difference(&self, comparison: &mut Comparison, words: &[u32]) -> Option<Span>;

    /// The product that the last edge finished, if it finished one.
    fn product(&self) -> Option<Product>;

    /// What the host has collected from the result port.
    fn result(&self) -> Bits;
}

/// The one implementation of [`Model`]: it clocks a [`Circuit`] and counts the edges.
pub struct Machine<C> {
    circuit: C,
    cycles: PhaseCycles,
    products: usize,
    /// Built on first use, so an unobserved run pays nothing. Forks share them.
    probes: OnceLock<Arc<Probes<C>>>,
}

impl<C: Circuit> Machine<C> {
    /// Starts counting at cycle 0.
    pub fn new(circuit: C) -> Self {
        Self { circuit, cycles: PhaseCycles::default(), products: 0, probes: OnceLock::new() }
    }

    /// [`Self::new`] as a model of any architecture.
    pub fn boxed(circuit: C) -> Box<dyn Model> {
        Box::new(Self::new(circuit))
    }

    /// The circuit, for a host that uses its other ports between edges.
    pub fn circuit(&mut self) -> &mut C {
        &mut self.circuit
    }

    #[inline(never)]
    fn any_step(&mut self) {
        if let Some(phase) = self.circuit.phase() {
            self.circuit.step();
            self.cycles.add(phase, 1);
            self.products += usize::from(self.circuit.product_valid());
        }
    }

    fn probes(&self) -> &Probes<C> {
        self.probes.get_or_init(|| Arc::new(self.circuit.probes()))
    }
}

impl<C: Circuit> Model for Machine<C> {
    fn step(&mut self) {
        if self.circuit.steady_step() {
            self.cycles.tick();
        } else {
            self.any_step();
        }
    }

    fn advance(&mut self, mut limit: u64) {
        while limit > 0
            && let Some(phase) = self.circuit.phase()
        {
            let edges = self.circuit.run(limit);
            limit -= edges;
            self.cycles.add(phase, edges);
            if self.circuit.product_valid() {
                self.products += 1;
                break;
            }
        }
    }

    fn run_toggling(&mut self, limit: u64, toggles: &mut Vec<u32>) -> u64 {
        let Some(phase) = self.circuit.phase() else { return 0 };
        let edges = self.circuit.run_toggling(limit, toggles);
        if edges > 0 {
            self.cycles.add(phase, edges);
        }
        edges
    }

    fn fork(&self, flipped: &[usize]) -> Option<Box<dyn Model>> {
        let (circuit, cycles) = (self.circuit.fork(flipped)?, self.cycles.clone());
        Some(Box::new(Self {
            circuit,
            cycles,
            products: self.products,
            probes: self.probes.clone(),
        }))
    }

    fn cycles(&self) -> &PhaseCycles {
        &self.cycles
    }

    fn is_done(&self) -> bool {
        self.circuit.phase().is_none()
    }

    fn position(&self) -> Option<Position> {
        self.circuit.position()
    }

    fn signals(&self) -> &[Signal] {
        &self.probes().signals
    }

    fn read(&self, index: usize, value: &mut Bits) {
        let Probes { signals, sources, readers } = self.probes();
        let Source { reader, offset, is_shared } = sources[index];
        value.clear();
        readers[reader](&self.circuit, value);
        if is_shared {
            value.keep_limbs(offset / 64, signals[index].width.div_ceil(64));
        }
    }

    fn comparison(&self, spans: Vec<Span>) -> Comparison {
        Comparison::new(&self.probes().sources, spans)
    }

    fn first_difference(&self, comparison: &mut Comparison, words: &[u32]) -> Option<Span> {
        comparison.first_difference(&self.circuit, self.probes(), words)
    }

    fn product(&self) -> Option<Product> {
        let values = self.circuit.product_valid().then(|| self.circuit.product())?;
        Some(Product { index: self.products - 1, cycle: self.cycles.total(), values })
    }

    fn result(&self) -> Bits {
        self.circuit.result()
    }
}
