//! A netlist as a list of instructions, one for each gate.

use std::borrow::Cow;
use std::ops::Range;

use crate::netlist::{Edge, Net, Netlist, Node};

/// Where a circuit keeps a net's value.
pub(crate) type Slot = u32;

pub(crate) const ZERO: Slot = 0;
pub(crate) const ONE: Slot = 1;

/// In place of a multiplexer's `high`, it makes the instruction `select ^ low`.
pub(crate) const XOR: Slot = Slot::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Instruction {
    pub(crate) output: Slot,
    pub(crate) select: Slot,
    pub(crate) low: Slot,
    pub(crate) high: Slot,
}

impl Instruction {
    pub(crate) fn mux(output: Slot, [select, low, high]: [Slot; 3]) -> Self {
        Self { output, select, low, high }
    }
}

pub(crate) struct Tape {
    instructions: Vec<Instruction>,
    /// The number of each read of a memory, after the count of the instructions before it.
    reads: Vec<(usize, usize)>,
    /// For each net, its slot, and the count of the instructions after which it stands there.
    pub(crate) slots: Vec<Slot>,
    ready: Vec<u32>,
    /// The slots of the registers' bits start here, and those of the memories' data and of the gates follow.
    pub(crate) first_flop: usize,
    pub(crate) size: usize,
    /// The slot that each of those bits takes, and the runs of them that do so on one edge.
    pub(crate) nexts: Vec<Slot>,
    pub(crate) domains: Vec<(Edge, Range<usize>)>,
}

impl Tape {
    /// Unless it `keeps_all` values, a gate's slot is used again once its last reader has run. The values then
    /// stay in the processor's nearest caches.
    pub(crate) fn new(netlist: &Netlist, keeps_all: bool) -> Self {
        let mut slots = vec![ZERO; netlist.nodes.len()];
        slots[Net::ONE.index()] = ONE;
        let inputs = || netlist.ports.iter().filter(|it| it.is_input).flat_map(|it| &it.nets);
        let (first_flop, mut size) = (2 + inputs().count(), 2);
        for net in inputs()
            .chain(netlist.flops.iter().map(|it| &it.net))
            .chain(netlist.reads.iter().flat_map(|it| &it.data))
        {
            slots[net.index()] = size;
            size += 1;
        }
        let (first_gate, mut readers) = (size, vec![u32::from(keeps_all); slots.len()]);
        let ports = netlist.ports.iter().flat_map(|it| it.nets.iter().copied());
        let written = netlist.memories.iter().flat_map(|it| &it.writes).flat_map(|it| it.nets());
        let read = netlist.order.iter().flat_map(|&it| netlist.inputs(it)).copied();
        for net in ports.chain(written).chain(read).chain(netlist.flops.iter().map(|it| it.next)) {
            readers[net.index()] += 1;
        }

        let (mut instructions, mut reads, mut free) = (Vec::new(), Vec::new(), Vec::new());
        let mut ready = vec![0; slots.len()];
        for &net in &netlist.order {
            for input in netlist.inputs(net) {
                readers[input.index()] -= 1;
                free.extend(
                    Some(slots[input.index()])
                        .filter(|&it| it >= first_gate && readers[input.index()] == 0),
                );
            }
            let slot = |net: Net| slots[net.index()];
            let mut output = || {
                free.pop().unwrap_or_else(|| {
                    size += 1;
                    size - 1
                })
            };
            let gate = match netlist.nodes[net.index()] {
                Node::Mux(inputs) => Some(Instruction::mux(output(), inputs.map(slot))),
                Node::Xor([a, b]) => Some(Instruction::mux(output(), [slot(a), slot(b), XOR])),
                Node::Read(read) => {
                    reads.push((instructions.len(), read as usize));
                    // An idle instruction sets the read's data apart from its address.
                    instructions.push(Instruction::mux(ZERO, [ZERO; 3]));
                    None
                }
                _ => None,
            };
            if let Some(gate) = gate {
                slots[net.index()] = gate.output;
                instructions.push(gate);
            }
            ready[net.index()] = instructions.len() as u32;
        }
        let (nexts, mut end) = (netlist.flops.iter().map(|it| slots[it.next.index()]).collect(), 0);
        let domains = netlist.flops.chunk_by(|a, b| a.edge == b.edge).map(|run| {
            end += run.len();
            (run[0].edge, end - run.len()..end)
        });
        Self {
            instructions,
            reads,
            slots,
            ready,
            first_flop,
            size: size as usize,
            nexts,
            domains: domains.collect(),
        }
    }

    /// Its instructions and its reads, with each `added` instruction just after its net is worked out.
    pub(crate) fn with(
        &self,
        mut added: Vec<(Net, Instruction)>,
    ) -> (Cow<'_, [Instruction]>, Vec<(usize, usize)>) {
        let ready = |(net, _): &(Net, _)| self.ready[net.index()] as usize;
        added.sort_by_key(ready);
        let moved =
            |&(before, read)| (before + added.partition_point(|it| ready(it) <= before), read);
        let reads = self.reads.iter().map(moved).collect();
        if added.is_empty() {
            return (Cow::Borrowed(&self.instructions), reads);
        }
        let (mut all, mut copied) = (Vec::with_capacity(self.instructions.len() + added.len()), 0);
        for it in &added {
            all.extend(&self.instructions[std::mem::replace(&mut copied, ready(it))..ready(it)]);
            all.push(it.1);
        }
        all.extend(&self.instructions[copied..]);
        (Cow::Owned(all), reads)
    }
}
