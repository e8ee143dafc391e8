//! Gates, registers and memories, each with its line of the sources.

use std::fmt;
use std::sync::Arc;

use cryptosim_kernel::Signal;

/// The output of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Net(pub(crate) u32);

impl Net {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const ONE: Self = Self(1);
    /// An x or a z. A multiplexer never chooses it, as synthesis would not, and all else takes it for 0.
    pub(crate) const UNKNOWN: Self = Self(2);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn of(bit: bool) -> Self {
        Self(bit.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    Constant,
    Input,
    Flop,
    /// The select, and what it chooses when it is 0 and 1. With constants it is also AND, OR and NOT.
    Mux([Net; 3]),
    Xor([Net; 2]),
    /// The read with this number, which gives all the bits of a word.
    Read(u32),
    /// One of those, after the read's own net.
    Data([Net; 1]),
    /// Only while a netlist is imported: a net that is used before its driver is known.
    Wire([Net; 1]),
}

/// A line of the sources.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// Its file's path.
    pub file: Arc<str>,
    /// From 1.
    pub line: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}

/// A port of the core's shell.
pub(crate) struct Port {
    pub(crate) name: String,
    pub(crate) is_input: bool,
    pub(crate) nets: Vec<Net>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    pub(crate) clock: Net,
    pub(crate) is_rising: bool,
}

/// One bit of a register.
pub(crate) struct Flop {
    pub(crate) net: Net,
    pub(crate) next: Net,
    pub(crate) edge: Edge,
    pub(crate) initial: Option<bool>,
    pub(crate) bit: StateBit,
}

pub(crate) struct Memory {
    /// Its number among the registers.
    pub(crate) register: usize,
    pub(crate) width: usize,
    /// The address of its first word.
    pub(crate) offset: u64,
    /// Of every bit, word 0 first.
    pub(crate) initial: Vec<Option<bool>>,
    /// A later one wins.
    pub(crate) writes: Vec<Write>,
}

pub(crate) struct Write {
    pub(crate) edge: Edge,
    pub(crate) address: Vec<Net>,
    pub(crate) enables: Vec<Net>,
    pub(crate) data: Vec<Net>,
}

/// It has no clock.
pub(crate) struct Read {
    pub(crate) memory: usize,
    pub(crate) address: Vec<Net>,
    pub(crate) data: Vec<Net>,
}

/// A register or a memory, as the sources declare it.
#[derive(Clone, Debug)]
pub struct Register {
    /// Its path below the top, and its sizes.
    pub signal: Signal,
    /// Its declaration.
    pub place: Place,
    /// Its bits that change on a clock and that an output depends on. A memory's word 0 has the lowest.
    pub bits: Vec<u32>,
}

/// One bit of a register or a memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateBit {
    /// Its number among [`Netlist::registers`].
    pub register: usize,
    /// Its place in that, from the lowest.
    pub bit: u32,
}

/// A net that keeps one value, whatever drives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stuck {
    /// One of [`Netlist::sites`].
    pub net: Net,
    /// That value.
    pub value: bool,
}

/// A whole core, flattened.
#[derive(Default)]
pub struct Netlist {
    /// The Yosys that elaborated it, and the reader that it used.
    pub origin: String,
    /// Those that an output depends on, in the order of their paths.
    pub registers: Vec<Register>,
    /// The line of each gate and register bit that a named signal has, and that no output depends on.
    pub unused: Vec<Place>,
    pub(crate) nodes: Vec<Node>,
    /// Of each node, the number of its place.
    pub(crate) lines: Vec<u32>,
    pub(crate) places: Vec<Place>,
    /// The nodes that an output depends on. Each comes after those that it reads.
    pub(crate) order: Vec<Net>,
    pub(crate) ports: Vec<Port>,
    pub(crate) flops: Vec<Flop>,
    pub(crate) memories: Vec<Memory>,
    pub(crate) reads: Vec<Read>,
}

impl Netlist {
    /// The nets that `net` follows without a clock.
    pub(crate) fn inputs(&self, net: Net) -> &[Net] {
        match &self.nodes[net.index()] {
            Node::Constant | Node::Input | Node::Flop => &[],
            Node::Mux(inputs) => inputs,
            Node::Xor(inputs) => inputs,
            Node::Data(input) | Node::Wire(input) => input,
            Node::Read(read) => &self.reads[*read as usize].address,
        }
    }

    /// Whether `net` is that of a gate, of a register's bit or of a bit that a memory gives.
    pub(crate) fn is_site(&self, net: Net) -> bool {
        matches!(self.nodes[net.index()], Node::Flop | Node::Mux(_) | Node::Xor(_) | Node::Data(_))
    }

    /// The nets that can be stuck, in the order of the sources: the output of every gate, register and memory
    /// that an output of the core depends on.
    pub fn sites(&self) -> Vec<Net> {
        let mut sites = Vec::from_iter(self.order.iter().copied().filter(|&it| self.is_site(it)));
        sites.sort_by_key(|&net| (self.place(net), net));
        sites
    }

    /// Where the sources make `net`.
    pub fn place(&self, net: Net) -> &Place {
        &self.places[self.lines[net.index()] as usize]
    }

    /// The number of its gates, each of which has up to three inputs.
    pub fn gates(&self) -> usize {
        let is_gate = |net: &&Net| matches!(self.nodes[net.index()], Node::Mux(_) | Node::Xor(_));
        self.order.iter().filter(is_gate).count()
    }

    /// The bits of its registers, and those of the memories that are written.
    pub fn state_bits(&self) -> [usize; 2] {
        let all: usize = self.registers.iter().map(|it| it.bits.len()).sum();
        [self.flops.len(), all - self.flops.len()]
    }
}

impl Write {
    pub(crate) fn nets(&self) -> impl Iterator<Item = Net> {
        [&self.address, &self.enables, &self.data].into_iter().flatten().copied()
    }
}
