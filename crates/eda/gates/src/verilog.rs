//! A netlist as Verilog, so that a simulator can give a second opinion on it.

use std::collections::BTreeSet;

use cryptosim_bench::shell_port;
use cryptosim_kernel::{Signal, signal};

use crate::netlist::{Edge, Net, Netlist, Node, StateBit, Stuck};

/// What is wrong with a netlist that is written out.
#[derive(Clone, Copy, Debug)]
pub enum Damage {
    /// Nothing.
    None,
    /// A net is stuck.
    Stuck(Stuck),
    /// A bit is inverted just after its clock's edge of this number, from 1 at power-up.
    Flip(StateBit, u64),
}

impl Netlist {
    /// The core's ports, by their own names.
    pub fn port_signals(&self) -> Vec<Signal> {
        let prefix = shell_port("").len();
        self.ports.iter().map(|it| signal(&it.name[prefix..], it.nets.len(), None)).collect()
    }

    /// A module `top` with the core's ports as flat vectors, and a wire for each gate. What the sources leave
    /// unknown at power-up is 0.
    pub fn verilog(&self, top: &str, damage: Damage) -> String {
        let net = |net: Net| match damage {
            Damage::Stuck(stuck) if stuck.net == net => format!("1'b{}", u8::from(stuck.value)),
            _ if net <= Net::ONE => format!("1'b{}", net.0),
            _ => format!("_{}", net.0),
        };
        let word = |nets: &[Net]| {
            format!(
                "{{1'b0{}}}",
                String::from_iter(nets.iter().rev().map(|&it| format!(", {}", net(it))))
            )
        };
        let at = |Edge { clock, is_rising }| {
            format!("always @({} {})", if is_rising { "posedge" } else { "negedge" }, net(clock))
        };
        let (mut declarations, mut lines, mut ports) = (Vec::new(), Vec::new(), Vec::new());
        for (port, Signal { path, width, .. }) in self.ports.iter().zip(self.port_signals()) {
            ports.push(format!(
                "{} wire [{}:0] {path}",
                if port.is_input { "input" } else { "output" },
                width - 1
            ));
            for (bit, &own) in port.nets.iter().enumerate() {
                match port.is_input {
                    true => declarations.push(format!("wire _{} = {path}[{bit}];", own.0)),
                    false => lines.push(format!("assign {path}[{bit}] = {};", net(own))),
                }
            }
        }
        let flip = if let Damage::Flip(bit, edge) = damage { Some((bit, edge)) } else { None };
        let mut flipper = |edge: Edge, number: u64| {
            declarations.push(format!("integer _edges = 1;\n{} _edges <= _edges + 1;", at(edge)));
            format!("(_edges == {number})")
        };
        let mut flops = Vec::new();
        for flop in &self.flops {
            let upset = flip
                .filter(|it| it.0 == flop.bit)
                .map(|it| format!(" ^ {}", flipper(flop.edge, it.1)));
            flops.push(format!("reg _{} = {};", flop.net.0, u8::from(flop.initial == Some(true))));
            lines.push(format!(
                "{} _{} <= {}{};",
                at(flop.edge),
                flop.net.0,
                net(flop.next),
                upset.unwrap_or_default()
            ));
        }
        for (number, memory) in self.memories.iter().enumerate() {
            let (name, width, offset) = (format!("_memory{number}"), memory.width, memory.offset);
            let last = offset + (memory.initial.len() / width) as u64 - 1;
            flops.push(format!("reg [{}:0] {name}[{offset}:{last}];", width - 1));
            for (address, bits) in (offset..).zip(memory.initial.chunks(width)) {
                let digits = bits.iter().rev().map(|&it| if it == Some(true) { '1' } else { '0' });
                lines.push(format!(
                    "initial {name}[{address}] = {width}'b{};",
                    String::from_iter(digits)
                ));
            }
            for write in &memory.writes {
                let (address, mask) = (word(&write.address), word(&write.enables));
                let (cell, is_whole) =
                    (format!("{name}[{address}]"), BTreeSet::from_iter(&write.enables).len() == 1);
                lines.push(match is_whole {
                    true => format!(
                        "{} if ({}) {cell} <= {};",
                        at(write.edge),
                        net(write.enables[0]),
                        word(&write.data)
                    ),
                    false => format!(
                        "{} if (|{mask}) {cell} <= {cell} & ~{mask} | {} & {mask};",
                        at(write.edge),
                        word(&write.data)
                    ),
                });
            }
            if let Some((StateBit { bit, .. }, number)) =
                flip.filter(|it| it.0.register == memory.register)
            {
                let (edge, bit) = (memory.writes[0].edge, bit as usize);
                let cell = format!("{name}[{}][{}]", offset + (bit / width) as u64, bit % width);
                lines.push(format!(
                    "{} if {} #1 {cell} <= !{cell};",
                    at(edge),
                    flipper(edge, number)
                ));
            }
        }
        declarations.extend(flops);
        for &own in &self.order {
            let value = match self.nodes[own.index()] {
                Node::Mux([select, Net::ONE, Net::ZERO]) => format!("~{}", net(select)),
                Node::Mux([select, Net::ZERO, high]) => format!("{} & {}", net(select), net(high)),
                Node::Mux([select, low, Net::ONE]) => format!("{} | {}", net(select), net(low)),
                Node::Mux([select, low, high]) => {
                    format!("{} ? {} : {}", net(select), net(high), net(low))
                }
                Node::Xor([a, b]) => format!("{} ^ {}", net(a), net(b)),
                Node::Read(read) => {
                    let read = &self.reads[read as usize];
                    let (memory, address) = (&self.memories[read.memory], word(&read.address));
                    let (first, depth) = (memory.offset, memory.initial.len() / memory.width);
                    let data =
                        Vec::from_iter(read.data.iter().rev().map(|it| format!("_{}", it.0)))
                            .join(", ");
                    declarations.push(format!("wire {data};\nassign {{{data}}} = {address} - {first} < {depth} ? _memory{}[{address}] : 0;", read.memory));
                    continue;
                }
                _ => continue,
            };
            declarations.push(format!("wire _{} = {value};", own.0));
        }
        format!(
            "module {top} ({});\n{}\n{}\nendmodule\n",
            ports.join(", "),
            declarations.join("\n"),
            lines.join("\n")
        )
    }
}
