//! The nets that two states cannot show.
//!
//! Of two drivers Verilator keeps one, mostly without a word, and it reads z as 0. So both are sought
//! in its netlist. A z that only travels to an output is left to the bench, which can ask for it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::netlist::{Netlist, direction};
use super::tree::Node;
use crate::error::Doubt;
use crate::interface::Direction;

/// They hand on the bits of their operands, z among them.
const WIRING: [&str; 5] = ["concat", "extend", "replicate", "sel", "arraysel"];

/// In these, z is a pattern and no value.
const MATCHES: [&str; 7] = ["caseitem", "eqcase", "neqcase", "eqwild", "neqwild", "inside", "var"];

/// Nets that are meant to have several drivers.
const WIRED: [&str; 4] = ["wand", "wor", "triand", "trior"];

pub(super) struct Survey {
    /// The top's ports that may be z.
    pub(super) floating_ports: BTreeSet<String>,
    pub(super) doubt: Option<Doubt>,
}

pub(super) fn survey(netlist: &Netlist, top: &Node) -> Survey {
    let mut design = Design { netlist, floating_ports: BTreeMap::new(), doubts: Vec::new() };
    let floating_ports = design.floating_ports(top).into_iter().map(str::to_owned).collect();
    let doubt = design.doubts.into_iter().min_by_key(|it| matches!(it, Doubt::Floats { .. }));
    Survey { floating_ports, doubt }
}

struct Design<'a> {
    netlist: &'a Netlist,
    /// Of the modules that have been surveyed, by name.
    floating_ports: BTreeMap<&'a str, BTreeSet<&'a str>>,
    doubts: Vec<Doubt>,
}

impl<'a> Design<'a> {
    fn floating_ports(&mut self, module: &'a Node) -> BTreeSet<&'a str> {
        if let Some(known) = self.floating_ports.get(module.name()) {
            return known.clone();
        }
        let mut walk = Walk { design: self, nets: Vec::new(), scopes: Vec::new(), processes: 0 };
        walk.statement(module, None);
        let mut nets = walk.nets;
        spread_floating(&mut nets);
        for net in &nets {
            let (name, place) = (net.declaration.name().to_owned(), |it| self.netlist.place(it));
            if let Some(pair) = net.clash(&nets) {
                self.doubts.push(Doubt::TwoDrivers { net: name, places: pair.map(place) });
            } else if let Some((_, reader)) = net.readers.first().filter(|_| net.floats) {
                self.doubts.push(Doubt::Floats { place: place(reader) });
            }
        }
        let floating = nets.iter().filter(|it| it.floats && direction(it.declaration).is_some());
        let floating: BTreeSet<_> = floating.map(|net| net.declaration.name()).collect();
        self.floating_ports.insert(module.name(), floating.clone());
        floating
    }
}

/// A wire or a variable.
struct Net<'a> {
    declaration: &'a Node,
    drivers: Vec<Driver<'a>>,
    /// Where logic takes its value, and in which `always` block if it is in one.
    readers: Vec<(Option<usize>, &'a Node)>,
    /// Whether it is wired on to another net.
    is_passed_on: bool,
    floats: bool,
}

struct Driver<'a> {
    at: &'a Node,
    /// The number of its `always` block. `None` for a continuous driver.
    process: Option<usize>,
    /// `None` if an index is no constant.
    part: Option<Part>,
    flow: Flow,
}

/// Some bits of one element of an array, or of a net that is no array.
#[derive(Clone)]
struct Part {
    element: Vec<u64>,
    bits: Range<u64>,
}

/// What may put z into a value.
#[derive(Clone, Default)]
struct Flow {
    has_z: bool,
    nets: Vec<usize>,
}

impl Flow {
    fn floats(&self, nets: &[Net<'_>]) -> bool {
        self.has_z || self.nets.iter().any(|&net| nets[net].floats)
    }
}

fn spread_floating(nets: &mut [Net<'_>]) {
    let mut has_spread = true;
    while std::mem::take(&mut has_spread) {
        for net in 0..nets.len() {
            if !nets[net].floats && nets[net].drivers.iter().any(|it| it.flow.floats(nets)) {
                (nets[net].floats, has_spread) = (true, true);
            }
        }
    }
}

impl<'a> Net<'a> {
    /// Two drivers of one bit, neither of which ever lets go.
    fn clash(&self, nets: &[Self]) -> Option<[&'a Node; 2]> {
        let kind = self.declaration.get("vartype").unwrap_or_default().to_ascii_lowercase();
        if WIRED.contains(&kind.as_str()) || self.is_scratch() {
            return None;
        }
        let firm = self.drivers.iter().filter(|it| !it.flow.floats(nets));
        let mut firm: Vec<_> = firm.filter_map(|it| Some((it.part.as_ref()?, it))).collect();
        firm.sort_by_key(|(part, _)| (&part.element, part.bits.start));
        // Until a clash, overlapping drivers are of one block, so the furthest stands for them all.
        let mut furthest = *firm.first()?;
        for &(part, driver) in &firm[1..] {
            let (reach, other) = furthest;
            let overlaps = part.element == reach.element && part.bits.start < reach.bits.end;
            if overlaps && (driver.process.is_none() || driver.process != other.process) {
                return Some([other.at, driver.at]);
            } else if !overlaps || part.bits.end > reach.bits.end {
                furthest = (part, driver);
            }
        }
        None
    }

    /// Whether each block that reads it sets it too, at once, as with a loop's shared counter.
    fn is_scratch(&self) -> bool {
        let writers: BTreeSet<_> = self.drivers.iter().map(|it| it.process).collect();
        !self.is_passed_on
            && direction(self.declaration).is_none()
            && !writers.contains(&None)
            && self.drivers.iter().all(|it| it.at.tag == "assign")
            && self.readers.iter().all(|(process, _)| writers.contains(process))
    }
}

/// One module's nets, gathered from its statements.
struct Walk<'a, 'b> {
    design: &'b mut Design<'a>,
    nets: Vec<Net<'a>>,
    scopes: Vec<BTreeMap<&'a str, usize>>,
    processes: usize,
}

fn is_z(node: &Node) -> bool {
    node.tag == "const"
        && node.name().split_once('b').is_some_and(|(size, digits)| {
            size.trim_end_matches('s').ends_with('\'') && digits.contains('z')
        })
}

impl<'a> Walk<'a, '_> {
    fn net(&self, reference: &Node) -> Option<usize> {
        self.scopes.iter().rev().find_map(|scope| scope.get(reference.name()).copied())
    }

    /// Any node that is no part of a continuous driver. `process` is its `always` block.
    fn statement(&mut self, node: &'a Node, mut process: Option<usize>) {
        match (node.tag.as_str(), &node.children[..]) {
            ("instance", _) => return self.instance(node),
            ("contassign", [value, target, rest @ ..]) => {
                return self.wire(node, value, target, rest);
            }
            // Verilator lists a net that is tied to a constant so.
            ("initial", [only]) if only.tag == "assign" && only.get("loc") == node.get("loc") => {
                if let [value, target] = &only.children[..] {
                    return self.wire(only, value, target, &[]);
                }
            }
            ("assign" | "assigndly", [value, target, ..]) if process.is_some() => {
                self.drive(target, node, process, &Flow::default());
                return self.statement(value, process);
            }
            ("always", _) => {
                self.processes += 1;
                process = Some(self.processes);
            }
            ("varref", _) => {
                if let Some(net) = self.net(node) {
                    self.nets[net].readers.push((process, node));
                }
            }
            _ if is_z(node) => {
                self.design.doubts.push(Doubt::Floats { place: self.design.netlist.place(node) });
            }
            _ => {}
        }
        let mut scope = BTreeMap::new();
        for declaration in node.all("var") {
            scope.insert(declaration.name(), self.nets.len());
            let floats = direction(declaration) == Some(Direction::Both) && self.scopes.is_empty();
            let (drivers, readers) = (Vec::new(), Vec::new());
            self.nets.push(Net { declaration, drivers, readers, is_passed_on: false, floats });
        }
        let has_scope = !scope.is_empty();
        self.scopes.extend(has_scope.then_some(scope));
        for child in &node.children {
            if !(is_z(child) && MATCHES.contains(&node.tag.as_str())) {
                self.statement(child, process);
            }
        }
        self.scopes.truncate(self.scopes.len() - usize::from(has_scope));
    }

    fn wire(&mut self, at: &'a Node, value: &'a Node, target: &'a Node, rest: &[Node]) {
        let has_z = rest.iter().any(|it| it.tag == "strengthspec");
        let mut flow = Flow { has_z, nets: Vec::new() };
        self.follow(value, &mut flow);
        self.drive(target, at, None, &flow);
    }

    /// Adds to `flow` what reaches `value` through mere wiring. The rest of it is logic.
    fn follow(&mut self, value: &'a Node, flow: &mut Flow) {
        match (value.tag.as_str(), &value.children[..]) {
            ("varref", _) => {
                if let Some(net) = self.net(value) {
                    self.nets[net].is_passed_on = true;
                    flow.nets.push(net);
                }
            }
            ("const", _) => flow.has_z |= is_z(value),
            ("cond", [condition, branches @ ..]) => {
                self.statement(condition, None);
                branches.iter().for_each(|branch| self.follow(branch, flow));
            }
            (tag, operands) if WIRING.contains(&tag) => {
                operands.iter().for_each(|operand| self.follow(operand, flow));
            }
            (tag, _) => {
                flow.has_z |= tag == "bufif1";
                self.statement(value, None);
            }
        }
    }

    fn drive(&mut self, target: &'a Node, at: &'a Node, process: Option<usize>, flow: &Flow) {
        if target.tag == "concat" {
            return target.children.iter().for_each(|it| self.drive(it, at, process, flow));
        }
        if let Some((net, part)) = self.target(target, process) {
            self.nets[net].drivers.push(Driver { at, process, part, flow: flow.clone() });
        }
    }

    /// The net that `target` is a part of.
    fn target(
        &mut self,
        target: &'a Node,
        process: Option<usize>,
    ) -> Option<(usize, Option<Part>)> {
        match (target.tag.as_str(), &target.children[..]) {
            ("varref", _) => {
                Some((self.net(target)?, Some(Part { element: Vec::new(), bits: 0..u64::MAX })))
            }
            (tag @ ("sel" | "arraysel"), [whole, index, rest @ ..]) => {
                self.statement(index, process);
                let (net, whole) = self.target(whole, process)?;
                let width = target.parsed("width").or(rest.first().and_then(Node::constant));
                let part = whole.zip(index.constant()).and_then(|(mut part, index)| {
                    match tag {
                        "sel" => {
                            part.bits = part.bits.start + index..part.bits.start + index + width?
                        }
                        _ => part.element.push(index),
                    }
                    Some(part)
                });
                Some((net, part))
            }
            _ => None,
        }
    }

    fn instance(&mut self, instance: &'a Node) {
        let name = instance.get("defName");
        let is_it = |it: &&Node| it.get("id").or(it.get("name")) == name;
        let Some(module) = self.design.netlist.modules.iter().find(is_it) else { return };
        let floating = self.design.floating_ports(module);
        let ports: Vec<_> = module.all("var").filter(|it| direction(it).is_some()).collect();
        for pin in instance.all("port") {
            let port = match pin.name().strip_prefix("__pinNumber").map(str::parse::<usize>) {
                Some(number) => number.ok().and_then(|it| ports.get(it.checked_sub(1)?)),
                None => ports.iter().find(|port| port.name() == pin.name()),
            };
            let Some((port, connection)) = port.zip(pin.children.first()) else { continue };
            if direction(port) == Some(Direction::Input) {
                self.statement(connection, None);
            } else {
                let flow = Flow { has_z: floating.contains(port.name()), nets: Vec::new() };
                self.drive(connection, pin, None, &flow);
            }
        }
    }
}
