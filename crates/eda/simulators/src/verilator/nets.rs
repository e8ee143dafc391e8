//! The nets that two states cannot show.
//!
//! Of two drivers Verilator keeps one, mostly without a word, and it reads z as 0. So both are sought
//! in its netlist. A z that the top's only driver of an output puts there is left to the bench, which
//! can ask for it. Any other loses its enable on the way.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use cryptosim_bench::Direction;

use super::netlist::{Netlist, direction};
use super::tree::Node;
use crate::error::Error;

/// They hand on the bits of their operands, z among them.
const WIRING: [&str; 4] = ["cond", "concat", "extend", "replicate"];

/// In these, z is a pattern and no value.
const MATCHES: [&str; 7] = ["caseitem", "eqcase", "neqcase", "eqwild", "neqwild", "inside", "var"];

/// Nets that are meant to have several drivers.
const WIRED: [&str; 4] = ["wand", "wor", "triand", "trior"];

pub(crate) struct Survey {
    /// The top's ports that may be z.
    pub(super) floating_ports: BTreeSet<String>,
    pub(super) doubt: Option<Error>,
}

pub(crate) fn survey(netlist: &Netlist, top: &Node) -> Survey {
    let (mut floating_ports, mut doubts) = (BTreeSet::new(), Vec::new());
    for module in &netlist.modules {
        let mut walk =
            Walk { netlist, nets: Vec::new(), scopes: Vec::new(), processes: 0, stray_z: None };
        walk.statement(module, None);
        let floats = |node| Error::Floats(netlist.place(node));
        doubts.extend(walk.stray_z.map(floats));
        for net in &walk.nets {
            let (name, direction) = (net.declaration.name().to_owned(), direction(net.declaration));
            let letting_go = net.drivers.iter().find(|driver| driver.floats);
            if let Some(pair) = net.clash() {
                doubts.push(Error::TwoDrivers(name, pair.map(|it| netlist.place(it))));
            } else if letting_go.is_none()
                && (direction != Some(Direction::Both) || net.is_argument)
            {
                continue;
            } else if let Some((_, reader)) = net.readers.first() {
                doubts.push(floats(reader));
            } else if let (Some(driver), Some(Direction::Output)) = (letting_go, direction) {
                let is_plain = matches!(driver.at.children[..], [_, _]) && net.drivers.len() == 1;
                match std::ptr::eq(module, top) && is_plain {
                    true => drop(floating_ports.insert(name)),
                    false => doubts.push(floats(driver.at)),
                }
            }
        }
    }
    // Instances that share a bus look like two drivers, so a z goes first.
    let doubt = doubts.into_iter().min_by_key(|it| matches!(it, Error::TwoDrivers(..)));
    Survey { floating_ports, doubt }
}

/// A wire or a variable.
struct Net<'a> {
    declaration: &'a Node,
    drivers: Vec<Driver<'a>>,
    /// Where its value is taken, and in which `always` block if it is in one.
    readers: Vec<(Option<usize>, &'a Node)>,
    /// Whether it belongs to a task or a function.
    is_argument: bool,
}

struct Driver<'a> {
    at: &'a Node,
    /// The number of its `always` block. `None` for a continuous driver.
    process: Option<usize>,
    /// `None` if an index is no constant.
    part: Option<Part>,
    /// Whether it may let go of the net, or be overruled.
    floats: bool,
}

/// Some bits of one element of an array, or of a net that is no array.
#[derive(Clone)]
struct Part {
    element: Vec<u64>,
    bits: Range<u64>,
}

impl<'a> Net<'a> {
    /// Two drivers of one bit, neither of which ever lets go.
    fn clash(&self) -> Option<[&'a Node; 2]> {
        let kind = self.declaration.get("vartype").unwrap_or_default().to_ascii_lowercase();
        if WIRED.contains(&kind.as_str()) || self.is_scratch() {
            return None;
        }
        let firm = self.drivers.iter().filter(|it| !it.floats);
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
        direction(self.declaration).is_none()
            && !writers.contains(&None)
            && self.drivers.iter().all(|it| it.at.tag == "assign")
            && self.readers.iter().all(|(process, _)| writers.contains(process))
    }
}

/// One module's nets, gathered from its statements.
struct Walk<'a> {
    netlist: &'a Netlist,
    nets: Vec<Net<'a>>,
    scopes: Vec<BTreeMap<&'a str, usize>>,
    processes: usize,
    /// A z that is an operand of logic, or that a block assigns.
    stray_z: Option<&'a Node>,
}

fn is_z(node: &Node) -> bool {
    node.tag == "const"
        && node.name().split_once('b').is_some_and(|(size, digits)| {
            size.trim_end_matches('s').ends_with('\'') && digits.contains('z')
        })
}

impl<'a> Walk<'a> {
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
                self.drive(target, node, process, false);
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
            _ if is_z(node) => self.stray_z = self.stray_z.or(Some(node)),
            _ => {}
        }
        let mut scope = BTreeMap::new();
        for declaration in node.all("var") {
            scope.insert(declaration.name(), self.nets.len());
            let is_argument = ["task", "func"].contains(&node.tag.as_str());
            self.nets.push(Net {
                declaration,
                drivers: Vec::new(),
                readers: Vec::new(),
                is_argument,
            });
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
        let floats = self.may_be_z(value) || rest.iter().any(|it| it.tag == "strengthspec");
        self.drive(target, at, None, floats);
    }

    /// Whether a z reaches `value` through mere wiring. The rest of it is logic.
    fn may_be_z(&mut self, value: &'a Node) -> bool {
        if WIRING.contains(&value.tag.as_str()) {
            let floating = value.children.iter().filter(|operand| self.may_be_z(operand));
            return floating.count() > 0;
        } else if !is_z(value) {
            self.statement(value, None);
        }
        is_z(value) || value.tag == "bufif1"
    }

    fn drive(&mut self, target: &'a Node, at: &'a Node, process: Option<usize>, floats: bool) {
        if target.tag == "concat" {
            return target.children.iter().for_each(|it| self.drive(it, at, process, floats));
        }
        if let Some((net, part)) = self.target(target, process) {
            self.nets[net].drivers.push(Driver { at, process, part, floats });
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
        let Some(module) = self.netlist.module_of(instance) else { return };
        let ports: Vec<_> = module.all("var").filter(|it| direction(it).is_some()).collect();
        for pin in instance.all("port") {
            let port = match pin.name().strip_prefix("__pinNumber").map(str::parse::<usize>) {
                Some(number) => number.ok().and_then(|it| ports.get(it.checked_sub(1)?)),
                None => ports.iter().find(|port| port.name() == pin.name()),
            };
            let Some((port, connection)) = port.zip(pin.children.first()) else { continue };
            match direction(port) {
                Some(Direction::Input) => self.statement(connection, None),
                way => self.drive(connection, pin, None, way != Some(Direction::Output)),
            }
        }
    }
}
