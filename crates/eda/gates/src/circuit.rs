//! The values of a netlist in every lane, and how they change.

use std::borrow::Cow;

use cryptosim_bench::PowerUp;
use cryptosim_kernel::{Bits, Isa};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};

use crate::netlist::{Edge, Net, Netlist, StateBit, Stuck};
use crate::store::Store;
use crate::tape::{Instruction, ONE, Slot, Tape, XOR};
use crate::{Counter, Lanes};

/// A value in a cache line of its own.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Value(Lanes);

/// What each lane powers up with: all zeros, all ones, a pattern that looks random, or its inverse.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fill {
    is_inverted: Lanes,
    has_pattern: Lanes,
}

impl Fill {
    pub(crate) fn add(&mut self, state: PowerUp, lanes: Lanes) {
        let (has_pattern, is_inverted) = match state {
            PowerUp::Zeros | PowerUp::Unknown => (false, false),
            PowerUp::Ones => (false, true),
            PowerUp::Random(seed) => (true, seed % 2 == 0),
        };
        self.has_pattern |= lanes & Lanes::splat(has_pattern);
        self.is_inverted |= lanes & Lanes::splat(is_inverted);
    }

    /// A bit of a `register`, unless the sources give it an `initial` value.
    fn bit(self, initial: Option<bool>, register: usize, bit: usize) -> Lanes {
        let hash = ((register << 24 ^ bit) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let pattern = self.has_pattern & Lanes::splat(hash.count_ones() % 2 == 1);
        initial.map_or(pattern ^ self.is_inverted, Lanes::splat)
    }
}

/// The toggles that a circuit counts as it runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Activity {
    /// None, which is the fastest.
    #[default]
    None,
    /// Those of each register and memory.
    Registers,
    /// Those, and those of each gate.
    Nets,
}

/// A netlist with a value for each net and lane.
pub struct Circuit<'a> {
    netlist: &'a Netlist,
    tape: &'a Tape,
    /// The tape's own, with those that hold nets stuck or watch them.
    instructions: Cow<'a, [Instruction]>,
    reads: Vec<(usize, usize)>,
    /// As many as a power of two, so that a mask keeps an index within them.
    values: Vec<Value>,
    /// What each register's bit is about to take.
    nexts: Vec<Value>,
    stores: Vec<Store>,
    fill: Fill,
    /// The lanes that still count. The memories serve no others.
    pub(crate) live: Lanes,
    is_settled: bool,
    activity: Activity,
    /// With toggles, those of each register since they were last counted, and the gates' values then.
    toggles: Vec<Vec<Lanes>>,
    counted: Vec<Lanes>,
    scratch: Vec<Lanes>,
}

impl<'a> Circuit<'a> {
    /// Each of the `stuck` nets is so in its own lane. The `watched` ones are not, but see [`Self::exciting`].
    pub(crate) fn new(
        netlist: &'a Netlist,
        tape: &'a Tape,
        fill: Fill,
        stuck: &[(Stuck, usize)],
        watched: &[Stuck],
        activity: Activity,
    ) -> Self {
        let mut stuck = stuck.to_vec();
        stuck.sort_by_key(|it| it.0.net);
        let by_net = Vec::from_iter(stuck.chunk_by(|a, b| a.0.net == b.0.net));
        let first_mask = tape.size + watched.len();
        let mut values =
            vec![Value(Lanes::NONE); (first_mask + 2 * by_net.len()).next_power_of_two()];
        values[ONE as usize].0 = Lanes::ALL;
        for (flop, value) in netlist.flops.iter().zip(&mut values[tape.first_flop..]) {
            value.0 = fill.bit(flop.initial, flop.bit.register, flop.bit.bit as usize);
        }

        // A multiplexer behind each stuck net chooses, lane by lane, between its own value and the stuck one.
        let mut added = Vec::new();
        for (mask, own) in (first_mask..).step_by(2).zip(&by_net) {
            values[mask].0 = own.iter().map(|it| it.1).collect();
            values[mask + 1].0 = own.iter().filter(|it| it.0.value).map(|it| it.1).collect();
            let (net, slot) = (own[0].0.net, tape.slots[own[0].0.net.index()]);
            added.push((net, Instruction::mux(slot, [mask as Slot, slot, mask as Slot + 1])));
        }
        for (seen, &Stuck { net, value }) in (tape.size as Slot..).zip(watched) {
            let [low, high] = if value { [ONE, seen] } else { [seen, ONE] };
            added.push((net, Instruction::mux(seen, [tape.slots[net.index()], low, high])));
        }
        let (instructions, reads) = tape.with(added);
        let stores = netlist
            .memories
            .iter()
            .map(|it| Store::new(it.width, it.initial.len() / it.width, it.offset));
        let counts_toggles = activity != Activity::None;
        Self {
            netlist,
            tape,
            instructions,
            reads,
            values,
            nexts: vec![Value(Lanes::NONE); netlist.flops.len()],
            stores: stores.collect(),
            fill,
            live: Lanes::ALL,
            is_settled: false,
            activity,
            toggles: vec![Vec::new(); if counts_toggles { netlist.registers.len() } else { 0 }],
            counted: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// It must be [settled](Self::settle), unless `net` is an input or a register's.
    #[inline(always)]
    pub(crate) fn get(&self, net: Net) -> Lanes {
        self.values[self.tape.slots[net.index()] as usize].0
    }

    /// Gives an input or a register's bit the `value` in these `lanes`.
    pub(crate) fn set(&mut self, net: Net, value: Lanes, lanes: Lanes) {
        let own = &mut self.values[self.tape.slots[net.index()] as usize].0;
        self.is_settled &= !((*own ^ value) & lanes).any();
        own.blend(value, lanes);
    }

    /// Works every gate out, unless nothing has changed since the last time.
    pub(crate) fn settle(&mut self) {
        if !std::mem::replace(&mut self.is_settled, true) {
            dispatch!(Isa::detect().0, simd => self.evaluate(simd));
        }
    }

    #[inline(always)]
    fn evaluate<S: Simd>(&mut self, simd: S) {
        let Self {
            netlist, tape, instructions, reads, values, stores, fill, live, scratch, ..
        } = self;
        let (slot, mut done) = (|net: &Net| tape.slots[net.index()] as usize, 0);
        for &(before, read) in &*reads {
            run(simd, &instructions[std::mem::replace(&mut done, before)..before], values);
            let (read, memory) =
                (&netlist.reads[read], &netlist.memories[netlist.reads[read].memory]);
            scratch.clear();
            scratch.extend(read.address.iter().map(|it| values[slot(it)].0));
            let data = &mut values[slot(&read.data[0])..][..memory.width];
            data.fill(Value(Lanes::NONE));
            let initial = |bit: usize| fill.bit(memory.initial[bit], memory.register, bit);
            stores[read.memory].each(
                scratch,
                *live,
                &initial,
                #[inline(always)]
                |word, lanes| {
                    for (own, stored) in data.iter_mut().zip(word) {
                        own.0 |= *stored & lanes;
                    }
                },
            );
        }
        run(simd, &instructions[done..], values);
    }

    /// The registers and memories of these `edges` take their inputs.
    pub(crate) fn take(&mut self, edges: &[Edge]) {
        self.settle();
        dispatch!(Isa::detect().0, _ => {
            self.write_memories(edges);
            self.load_registers(edges);
        });
        self.is_settled = false;
    }

    #[inline(always)]
    fn write_memories(&mut self, edges: &[Edge]) {
        let Self { netlist, tape, values, stores, fill, live, toggles, scratch, .. } = self;
        let get = |net: &Net| values[tape.slots[net.index()] as usize].0;
        for (memory, store) in netlist.memories.iter().zip(stores) {
            for write in memory.writes.iter().filter(|it| edges.contains(&it.edge)) {
                let writers =
                    write.enables.chunk_by(Net::eq).fold(Lanes::NONE, |any, it| any | get(&it[0]));
                scratch.clear();
                scratch.extend(write.address.iter().map(get));
                let initial = |bit: usize| fill.bit(memory.initial[bit], memory.register, bit);
                let mut toggled = toggles.get_mut(memory.register);
                store.each(
                    scratch,
                    writers & *live,
                    &initial,
                    #[inline(always)]
                    |word, lanes| {
                        for ((bit, data), enable) in
                            word.iter_mut().zip(&write.data).zip(&write.enables)
                        {
                            let change = (*bit ^ get(data)) & get(enable) & lanes;
                            *bit ^= change;
                            if let Some(toggled) = &mut toggled {
                                toggled.push(change);
                            }
                        }
                    },
                );
            }
        }
    }

    /// One register may feed another, so all are read before any is written.
    #[inline(always)]
    fn load_registers(&mut self, edges: &[Edge]) {
        let Self { netlist, tape, values, toggles, nexts, .. } = self;
        let taken = || tape.domains.iter().filter(|it| edges.contains(&it.0));
        for (_, flops) in taken() {
            for (next, &slot) in nexts[flops.clone()].iter_mut().zip(&tape.nexts[flops.clone()]) {
                *next = values[slot as usize];
            }
        }
        for (_, flops) in taken() {
            let (own, nexts) =
                (&mut values[tape.first_flop..][flops.clone()], &nexts[flops.clone()]);
            if !toggles.is_empty() {
                for ((flop, value), next) in
                    netlist.flops[flops.clone()].iter().zip(&*own).zip(nexts)
                {
                    toggles[flop.bit.register].push(value.0 ^ next.0);
                }
            }
            own.copy_from_slice(nexts);
        }
    }

    /// One of a register's [`bits`](crate::Register::bits).
    fn state(&mut self, at: StateBit) -> &mut Lanes {
        let Self { netlist, tape, values, stores, fill, .. } = self;
        if let Ok(flop) = netlist.flops.binary_search_by_key(&at, |it| it.bit) {
            return &mut values[tape.first_flop + flop].0;
        }
        let (memory, store) = netlist
            .memories
            .iter()
            .zip(stores)
            .find(|it| it.0.register == at.register)
            .expect("a bit that is no flip-flop is a memory's");
        let initial = |bit: usize| fill.bit(memory.initial[bit], memory.register, bit);
        let word = store.word(u64::from(at.bit) / memory.width as u64, &initial);
        &mut word.expect("the bit is within its memory")[at.bit as usize % memory.width]
    }

    /// Inverts that bit in one `lane`.
    pub fn flip(&mut self, at: StateBit, lane: usize) {
        *self.state(at) ^= Lanes::from_iter([lane]);
        self.is_settled = false;
    }

    /// What a `register` holds in one `lane`. Its bits that no output depends on read as 0.
    pub fn read(&mut self, register: usize, lane: usize, value: &mut Bits) {
        value.clear();
        for &bit in &self.netlist.registers[register].bits {
            if self.state(StateBit { register, bit }).has(lane) {
                value.flip(bit as usize);
            }
        }
    }

    /// Likewise for the port that has this place among [`Netlist::port_signals`].
    pub fn read_port(&mut self, port: usize, lane: usize, value: &mut Bits) {
        self.settle();
        value.clear();
        let nets = self.netlist.ports[port].nets.iter().enumerate();
        nets.filter(|it| self.get(*it.1).has(lane)).for_each(|it| value.flip(it.0));
    }

    /// The lanes in which the watched net of this `place` has had the other value. In the rest, its being
    /// stuck would have changed nothing.
    pub fn exciting(&self, place: usize) -> Lanes {
        self.values[self.tape.size + place].0
    }

    /// Adds the toggles since the last call to the counter of each register, and to the `total`.
    pub fn count_toggles(&mut self, registers: &mut [Counter], total: &mut Counter) {
        if self.activity == Activity::Nets {
            self.settle();
        }
        let Self { netlist, tape, values, live, activity, toggles, counted, scratch, .. } = self;
        dispatch!(Isa::detect().0, _ => {
            scratch.clear();
            for (toggled, counter) in toggles.iter_mut().zip(registers) {
                toggled.retain_mut(|it| {
                    *it &= *live;
                    it.any()
                });
                scratch.extend_from_slice(toggled);
                counter.absorb(toggled);
            }
            if *activity == Activity::Nets {
                let gates = &values[tape.first_flop + netlist.flops.len()..tape.size];
                counted.resize(gates.len(), Lanes::NONE);
                for (before, now) in counted.iter_mut().zip(gates) {
                    scratch.push((std::mem::replace(before, now.0) ^ now.0) & *live);
                }
            }
            total.absorb(scratch);
        });
    }
}

#[inline(always)]
fn run<S: Simd>(simd: S, instructions: &[Instruction], values: &mut [Value]) {
    let Some(mask) = values.len().checked_sub(1) else { return };
    for it in instructions {
        let get = |slot: Slot| u64x8::simd_from(simd, values[slot as usize & mask].0.0);
        let (select, low) = (get(it.select), get(it.low));
        let output = low ^ if it.high == XOR { select } else { select & (low ^ get(it.high)) };
        values[it.output as usize & mask].0.0 = output.into();
    }
}
