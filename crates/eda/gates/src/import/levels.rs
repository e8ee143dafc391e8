//! What the outputs depend on, and the order in which it is worked out.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};

use super::{Importer, named, numbers};
use crate::netlist::{Edge, Net, Netlist, Node};
use crate::{Error, Obstacle, Result};

/// A processor works so many gates out in the time that one's result takes through its cache to the next.
const DISTANCE: usize = 24;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    New,
    Open,
    Done,
}

/// A search in depth that needs no stack of calls, as a carry chain may be very long.
pub(super) struct Descent {
    marks: Vec<Mark>,
    /// The items that it has reached, each after those that it leads to.
    pub(super) order: Vec<usize>,
    /// The first path that led back into itself.
    circle: Vec<usize>,
}

impl Descent {
    pub(super) fn new(items: usize) -> Self {
        Self { marks: vec![Mark::New; items], order: Vec::new(), circle: Vec::new() }
    }

    /// `next` gives the first, the second and so on of the items that one leads to.
    pub(super) fn visit(&mut self, root: usize, next: impl Fn(usize, usize) -> Option<usize>) {
        let mut path = Vec::from_iter((self.marks[root] == Mark::New).then_some((root, 0)));
        while let Some((item, place)) = path.pop() {
            self.marks[item] = Mark::Open;
            let Some(deeper) = next(item, place) else {
                self.marks[item] = Mark::Done;
                self.order.push(item);
                continue;
            };
            path.push((item, place + 1));
            match self.marks[deeper] {
                Mark::New => path.push((deeper, 0)),
                Mark::Open if self.circle.is_empty() => {
                    self.circle.extend(path.iter().map(|it| it.0).skip_while(|&it| it != deeper));
                }
                Mark::Open | Mark::Done => {}
            }
        }
    }

    fn has(&self, net: Net) -> bool {
        self.marks[net.index()] == Mark::Done
    }

    /// Reaches all that `roots` depend on, through registers and memories too.
    fn reach(&mut self, netlist: &Netlist, mut roots: Vec<Net>) {
        let nexts =
            HashMap::<_, _>::from_iter(netlist.flops.iter().map(|it| (it.net.index(), it.next)));
        let mut memories = HashSet::new();
        while let Some(root) = roots.pop() {
            let known = self.order.len();
            self.visit(root.index(), |net, place| {
                netlist.inputs(Net(net as u32)).get(place).map(|it| it.index())
            });
            for net in &self.order[known..] {
                match netlist.nodes[*net] {
                    Node::Flop => roots.push(nexts[net]),
                    Node::Read(read) => {
                        let memory = netlist.reads[read as usize].memory;
                        let writes = netlist.memories[memory].writes.iter();
                        roots.extend(
                            memories
                                .insert(memory)
                                .then(|| writes.flat_map(|it| it.nets()))
                                .into_iter()
                                .flatten(),
                        );
                    }
                    _ => {}
                }
            }
        }
    }
}

impl Netlist {
    /// What drives `net`, if that is only a wire. A circle of wires has no driver.
    fn driver(&self, net: Net) -> Net {
        let onward = |net: &Net| {
            if let Node::Wire([it]) = self.nodes[net.index()] { Some(it) } else { None }
        };
        let last = std::iter::successors(Some(net), onward).take(self.nodes.len()).last();
        last.filter(|it| onward(it).is_none() && *it != Net::UNKNOWN).unwrap_or(Net::ZERO)
    }

    fn remove_wires(&mut self) {
        let drivers = Vec::from_iter((0..self.nodes.len()).map(|it| self.driver(Net(it as u32))));
        let join = |nets: &mut [Net]| nets.iter_mut().for_each(|net| *net = drivers[net.index()]);
        for node in &mut self.nodes {
            match node {
                Node::Mux(inputs) => join(inputs),
                Node::Xor(inputs) => join(inputs),
                _ => {}
            }
        }
        self.flops.iter_mut().for_each(|it| join(std::slice::from_mut(&mut it.next)));
        self.ports.iter_mut().for_each(|it| join(&mut it.nets));
        self.reads.iter_mut().for_each(|it| join(&mut it.address));
        for write in self.memories.iter_mut().flat_map(|it| &mut it.writes) {
            [&mut write.address, &mut write.enables, &mut write.data]
                .into_iter()
                .for_each(|it| join(it));
        }
    }

    /// The same edge as one of an input or a constant, if nothing but inverters lies between.
    fn at_its_source(&self, Edge { clock, is_rising }: Edge) -> Option<Edge> {
        let clock = self.driver(clock);
        match self.nodes[clock.index()] {
            Node::Constant => Some(Edge { clock, is_rising }),
            Node::Input if self.ports.iter().any(|it| it.nets.contains(&clock)) => {
                Some(Edge { clock, is_rising })
            }
            Node::Mux([inverted, Net::ONE, Net::ZERO]) if inverted < clock => {
                self.at_its_source(Edge { clock: inverted, is_rising: !is_rising })
            }
            _ => None,
        }
    }

    /// Drops the state that `live` has not reached, and sorts the registers.
    fn keep(&mut self, live: &Descent) -> Result<()> {
        self.flops.retain(|it| live.has(it.net));
        let mut is_read = vec![false; self.memories.len()];
        self.reads
            .iter()
            .for_each(|it| is_read[it.memory] |= it.data.iter().any(|&it| live.has(it)));
        let memories = std::mem::take(&mut self.memories).into_iter().zip(&is_read);
        self.memories = memories.filter(|it| *it.1).map(|it| it.0).collect();
        for read in &mut self.reads {
            read.memory = is_read[..read.memory].iter().filter(|&&it| it).count();
        }

        let mut kept = Vec::from_iter(
            self.flops
                .iter()
                .map(|it| it.bit.register)
                .chain(self.memories.iter().map(|it| it.register)),
        );
        let by_path = |it: &usize| {
            (self.registers[*it].signal.path.split('.').map(str::to_owned).collect::<Vec<_>>(), *it)
        };
        kept.sort_unstable();
        kept.dedup();
        kept.sort_by_cached_key(by_path);
        let numbers = HashMap::<usize, usize>::from_iter(kept.iter().copied().zip(0..));
        self.registers = kept.iter().map(|&it| self.registers[it].clone()).collect();
        let (mut flops, mut memories) =
            (std::mem::take(&mut self.flops), std::mem::take(&mut self.memories));
        let mut edges = Vec::new();
        flops.iter_mut().for_each(|it| it.bit.register = numbers[&it.bit.register]);
        flops.sort_by_key(|it| it.bit);
        for flop in &mut flops {
            self.registers[flop.bit.register].bits.push(flop.bit.bit);
            edges.push((flop.bit.register, &mut flop.edge));
        }
        for memory in &mut memories {
            memory.register = numbers[&memory.register];
            self.registers[memory.register]
                .bits
                .extend((0..memory.initial.len() as u32).filter(|_| !memory.writes.is_empty()));
            edges.extend(memory.writes.iter_mut().map(|it| (memory.register, &mut it.edge)));
        }
        for (register, edge) in edges {
            let (name, place) =
                (&self.registers[register].signal.path, &self.registers[register].place);
            let unfit = || Error::Unfit {
                name: name.clone(),
                place: place.clone(),
                obstacle: Obstacle::MadeClock,
            };
            *edge = self.at_its_source(*edge).ok_or_else(unfit)?;
        }
        (self.flops, self.memories) = (flops, memories);
        Ok(())
    }

    /// Keeps near the order of the search, in which values are soon used and so stay in the nearest cache. But a
    /// gate waits for [`DISTANCE`] others after its last input, as long as any is ready.
    fn levelise(&mut self, live: &Descent) {
        let nets = Vec::from_iter(live.order.iter().map(|&it| Net(it as u32)));
        let mut readers = Vec::from_iter(
            nets.iter()
                .zip(0..)
                .flat_map(|(&net, rank)| self.inputs(net).iter().map(move |&it| (it, rank))),
        );
        readers.sort_unstable();
        let mut missing = Vec::from_iter(nets.iter().map(|&it| self.inputs(it).len()));
        let sources = (0..).zip(&missing).filter(|it| *it.1 == 0).map(|it| it.0);
        let (mut ready, mut waiting) = (BinaryHeap::new(), VecDeque::new());
        let mut sources = Vec::from_iter(sources).into_iter();
        loop {
            while let Some((_, rank)) = waiting
                .pop_front_if(|it: &mut (usize, u32)| ready.is_empty() || it.0 <= self.order.len())
            {
                ready.push(Reverse(rank));
            }
            let Some(rank) = sources.next().or_else(|| Some(ready.pop()?.0)) else { return };
            let net = nets[rank as usize];
            self.order.push(net);
            let own = readers[readers.partition_point(|it| it.0 < net)..].iter();
            for &(_, reader) in own.take_while(|it| it.0 == net) {
                missing[reader as usize] -= 1;
                if missing[reader as usize] == 0 {
                    waiting.push_back((self.order.len() + DISTANCE, reader));
                }
            }
        }
    }
}

impl Importer<'_> {
    pub(super) fn finish(mut self) -> Result<Netlist> {
        self.logic.netlist.places.clone_from(&self.places.all);
        self.logic.netlist.remove_wires();
        let netlist = &self.logic.netlist;
        let mut live = Descent::new(netlist.nodes.len());
        live.reach(
            netlist,
            netlist.ports.iter().filter(|it| !it.is_input).flat_map(|it| it.nets.clone()).collect(),
        );
        if let Some(doubt) = self.doubts.iter().position(|it| live.has(it.0)) {
            return Err(self.doubts.swap_remove(doubt).1);
        } else if let Some(&first) = live.circle.iter().min() {
            let circle = HashSet::<usize>::from_iter(live.circle);
            let bits =
                self.nets.iter().filter(|it| circle.contains(&netlist.driver(*it.1).index()));
            let name = self.name_among(&Vec::from_iter(bits.map(|it| *it.0)));
            return Err(Error::Unfit {
                name,
                place: netlist.place(Net(first as u32)).clone(),
                obstacle: Obstacle::Loop,
            });
        }
        let mut all = Descent { marks: live.marks.clone(), ..Descent::new(0) };
        let bits = named(self.module).flat_map(|it| numbers(&it.1.bits));
        all.reach(
            netlist,
            bits.filter_map(|it| Some(netlist.driver(*self.nets.get(&it)?))).collect(),
        );
        let unused = all.order.iter().map(|&it| Net(it as u32)).filter(|&it| netlist.is_site(it));
        let unused = unused.map(|it| netlist.place(it).clone()).collect();

        let mut netlist = Netlist { unused, ..self.logic.netlist };
        netlist.keep(&live)?;
        netlist.levelise(&live);
        Ok(netlist)
    }
}
