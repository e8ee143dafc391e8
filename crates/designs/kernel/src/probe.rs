//! Names for a circuit's state.

use crate::Bits;

/// A register or a memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signal {
    /// Scopes and name, joined by dots: `z.carry`.
    pub path: String,
    /// Bits in the register, or in one word of the memory.
    pub width: usize,
    /// Words in the memory; `None` for a register. A memory reads as one number, word 0 lowest.
    pub depth: Option<usize>,
}

/// The signal at `path`, of hardware that is no model. The stable library makes none, so this is no method.
pub fn signal(path: &str, width: usize, depth: Option<usize>) -> Signal {
    Signal { path: path.to_owned(), width, depth }
}

impl Signal {
    /// The bits in the whole register or memory.
    pub fn bits(&self) -> usize {
        self.width * self.depth.unwrap_or(1)
    }
}

/// The width of a counter that reaches `highest`.
pub fn counter_width(highest: usize) -> usize {
    (usize::BITS - highest.leading_zeros()).max(1) as usize
}

type Reader<C> = Box<dyn Fn(&C, &mut Bits) + Send + Sync>;

/// Where a signal comes from: which reader, and which bit of what that gives.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub(crate) reader: usize,
    pub(crate) offset: usize,
    /// Whether the reader gives other signals too.
    pub(crate) is_shared: bool,
}

/// Every signal of circuit `C`, each with the function that reads it.
pub struct Probes<C> {
    pub(crate) signals: Vec<Signal>,
    pub(crate) sources: Vec<Source>,
    pub(crate) readers: Vec<Reader<C>>,
}

impl<C> Default for Probes<C> {
    fn default() -> Self {
        Self { signals: Vec::new(), sources: Vec::new(), readers: Vec::new() }
    }
}

impl<C> Probes<C> {
    /// Declares a flip-flop.
    pub fn flag(&mut self, path: &str, read: impl Fn(&C) -> bool + Send + Sync + 'static) {
        self.number(path, 1, move |circuit| usize::from(read(circuit)));
    }

    /// Declares a counter, a state code or another narrow register.
    pub fn number(
        &mut self,
        path: &str,
        width: usize,
        read: impl Fn(&C) -> usize + Send + Sync + 'static,
    ) {
        self.register(path, width, move |circuit, value| value.assign([read(circuit) as u64]));
    }

    /// Declares neighbouring registers of up to `L` limbs each, which one call reads. Lock-step
    /// reads a datapath on every cycle, and a call for each register would be most of its time.
    pub fn group<const N: usize, const L: usize>(
        &mut self,
        registers: [(String, usize); N],
        read: impl Fn(&C) -> [[u64; L]; N] + Send + Sync + 'static,
    ) {
        for (index, (path, width)) in registers.into_iter().enumerate() {
            self.signals.push(Signal { path, width, depth: None });
            self.sources.push(Source {
                reader: self.readers.len(),
                offset: 64 * L * index,
                is_shared: true,
            });
        }
        self.readers.push(Box::new(move |circuit, value| {
            value.assign(read(circuit).as_flattened().iter().copied())
        }));
    }

    /// Declares a register of any width. `read` is given a zero to deposit into.
    pub fn register(
        &mut self,
        path: &str,
        width: usize,
        read: impl Fn(&C, &mut Bits) + Send + Sync + 'static,
    ) {
        self.declare(Signal { path: path.to_owned(), width, depth: None }, Box::new(read));
    }

    /// Declares a memory of `depth` words. `read` is given a zero to deposit into.
    pub fn memory(
        &mut self,
        path: &str,
        (depth, width): (usize, usize),
        read: impl Fn(&C, &mut Bits) + Send + Sync + 'static,
    ) {
        self.declare(Signal { path: path.to_owned(), width, depth: Some(depth) }, Box::new(read));
    }

    /// The same signals, for a circuit that has this one inside where `find` says.
    pub fn within<Outer: 'static>(self, find: fn(&Outer) -> &C) -> Probes<Outer>
    where
        C: 'static,
    {
        let outer =
            |read: Reader<C>| -> Reader<Outer> { Box::new(move |it, to| read(find(it), to)) };
        let Self { signals, sources, readers } = self;
        Probes { signals, sources, readers: readers.into_iter().map(outer).collect() }
    }

    fn declare(&mut self, signal: Signal, reader: Reader<C>) {
        self.sources.push(Source { reader: self.readers.len(), offset: 0, is_shared: false });
        self.signals.push(signal);
        self.readers.push(reader);
    }
}
