//! What Verilator lists of a design, in either of its formats.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use cryptosim_bench::{Direction, Interface, Port};

use super::nets;
use super::tree::Node;
use crate::compiler::Elaborated;
use crate::error::{Error, Result};

pub(crate) struct Netlist {
    /// One for each set of parameters that a module is used with. Each has its ports in their order.
    pub(crate) modules: Vec<Node>,
    /// By their ids. Those that are not packed are left out.
    types: BTreeMap<String, Type>,
    /// By their ids.
    files: BTreeMap<String, PathBuf>,
}

/// It names other types by their ids.
enum Type {
    Bits(usize),
    /// An alias is an array of one.
    Array {
        length: usize,
        of: String,
    },
    Struct(Vec<(String, String)>),
    Union(Vec<(String, String)>),
}

/// The bits of a vector's type, or the elements of a packed array's. The formats differ only in this.
type Length = fn(&Node) -> Option<usize>;

fn packed_type(node: &Node, length: Length) -> Option<Type> {
    let of = |node: &Node| node.get("sub_dtype_id").map(str::to_owned);
    let member = |member: &Node| Some((member.name().to_owned(), of(member)?));
    let members = || node.all("memberdtype").map(member).collect::<Option<_>>();
    let array = |length| Some(Type::Array { length, of: of(node)? });
    match node.tag.as_str() {
        "basicdtype" if ["real", "string"].contains(&node.name()) => None,
        "basicdtype" => length(node).map(Type::Bits),
        "refdtype" | "enumdtype" | "constdtype" => array(1),
        "packarraydtype" => array(length(node)?),
        "structdtype" => members().map(Type::Struct),
        "uniondtype" => members().map(Type::Union),
        _ => None,
    }
}

/// Of a variable that is a port.
pub(crate) fn direction(variable: &Node) -> Option<Direction> {
    match variable.get("dir")?.to_ascii_lowercase().as_str() {
        "none" => None,
        "input" => Some(Direction::Input),
        "output" => Some(Direction::Output),
        _ => Some(Direction::Both),
    }
}

fn reads_signals(node: &Node) -> bool {
    ["varref", "varxref"].contains(&node.tag.as_str()) || node.children.iter().any(reads_signals)
}

impl Netlist {
    /// From the node that holds the modules and the table of types.
    pub(crate) fn new(tree: Node, files: BTreeMap<String, PathBuf>, length: Length) -> Self {
        let entry = |it: &Node| Some((it.get("id")?.to_owned(), packed_type(it, length)?));
        let types = tree.all("typetable").flat_map(|it| &it.children).filter_map(entry).collect();
        let mut modules = tree.children;
        modules.retain(|it| !["typetable", "constpool"].contains(&it.tag.as_str()));
        Self { modules, types, files }
    }

    fn bits(&self, id: &str) -> Option<usize> {
        match self.types.get(id)? {
            Type::Bits(bits) => Some(*bits),
            Type::Array { length, of } => length.checked_mul(self.bits(of)?),
            Type::Struct(members) => members.iter().map(|(_, id)| self.bits(id)).sum(),
            Type::Union(members) => members.iter().map(|(_, id)| self.bits(id)).max()?,
        }
    }

    fn members(&self, id: &str) -> Option<Vec<(String, usize)>> {
        match self.types.get(id)? {
            Type::Array { length: 1, of } => self.members(of),
            Type::Struct(members) => {
                members.iter().map(|(name, id)| Some((name.clone(), self.bits(id)?))).collect()
            }
            Type::Bits(_) | Type::Array { .. } | Type::Union(_) => None,
        }
    }

    /// As `file:line`.
    pub(crate) fn place(&self, node: &Node) -> String {
        let place = node.location().and_then(|(file, line)| Some((self.files.get(file)?, line)));
        place.map_or_else(String::new, |(file, line)| format!("{}:{line}", file.display()))
    }

    /// Adds the place of each `$error`, `$stop` or assertion that is made only at the start: in an
    /// `initial` block within `node`, or in a block that reads nothing but parameters.
    fn gather_initial_checks(&self, node: &Node, is_initial: bool, places: &mut BTreeSet<String>) {
        if is_initial && node.tag == "stop" {
            places.insert(self.place(node));
        }
        let is_initial =
            is_initial || node.tag == "initial" || node.tag == "always" && !reads_signals(node);
        for child in &node.children {
            self.gather_initial_checks(child, is_initial, places);
        }
    }

    pub(crate) fn elaborated(&self, top: &str) -> Result<Elaborated> {
        let top = self.modules.iter().find(|module| module.name() == top);
        let top = top.ok_or(Error::Unlisted("verilator"))?;
        let survey = nets::survey(self, top);
        let mut interface = Interface::default();
        for variable in top.all("var") {
            let (name, type_id) = (variable.name(), variable.get("dtype_id").unwrap_or_default());
            if variable.get("param") == Some("true") {
                let value = variable.children.first().and_then(Node::constant);
                interface.parameters.insert(name.to_owned(), value);
            } else if let Some(direction) = direction(variable) {
                interface.ports.push(Port {
                    members: self.members(type_id).unwrap_or_default(),
                    may_float: survey.floating_ports.contains(name),
                    ..Port::new(name, direction, self.bits(type_id).unwrap_or(0))
                });
            }
        }
        let mut initial_checks = BTreeSet::new();
        for module in &self.modules {
            self.gather_initial_checks(module, false, &mut initial_checks);
        }
        let read = self.files.values().cloned().collect();
        Ok(Elaborated { interface, read, initial_checks, doubt: survey.doubt })
    }
}
