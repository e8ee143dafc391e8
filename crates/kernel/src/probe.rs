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

/// The width of a counter that reaches `highest`.
pub fn counter_width(highest: usize) -> usize {
    (usize::BITS - highest.leading_zeros()).max(1) as usize
}

type Reader<C> = Box<dyn Fn(&C, &mut Bits) + Send + Sync>;

/// Every signal of circuit `C`, each with the function that reads it.
pub struct Probes<C> {
    pub(crate) signals: Vec<Signal>,
    pub(crate) readers: Vec<Reader<C>>,
}

impl<C> Default for Probes<C> {
    fn default() -> Self {
        Self { signals: Vec::new(), readers: Vec::new() }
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
        self.register(path, width, move |circuit, value| {
            value.deposit(0, [read(circuit) as u64]);
        });
    }

    /// Declares a register of any width. `read` is given a zero to deposit into.
    pub fn register(
        &mut self,
        path: &str,
        width: usize,
        read: impl Fn(&C, &mut Bits) + Send + Sync + 'static,
    ) {
        self.signals.push(Signal { path: path.to_owned(), width, depth: None });
        self.readers.push(Box::new(read));
    }

    /// Declares a memory of `depth` words. `read` is given a zero to deposit into.
    pub fn memory(
        &mut self,
        path: &str,
        (depth, width): (usize, usize),
        read: impl Fn(&C, &mut Bits) + Send + Sync + 'static,
    ) {
        self.signals.push(Signal { path: path.to_owned(), width, depth: Some(depth) });
        self.readers.push(Box::new(read));
    }
}
