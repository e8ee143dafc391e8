//! What Verilator lists of a design, in either of its formats.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use cryptosim_bench::{Direction, Interface, Link, Port, Shape};

use super::links::HOLDER;
use super::nets;
use super::tree::Node;
use crate::compiler::Elaborated;
use crate::error::{Error, Result};
use crate::sources::text_of;

pub(crate) struct Netlist {
    /// One for each set of parameters that a module is used with. Each has its ports in their order.
    pub(crate) modules: Vec<Node>,
    /// By their ids.
    types: BTreeMap<String, Node>,
    files: BTreeMap<String, PathBuf>,
    range: Range,
}

/// The left and the right index of a vector's type, or of an array's. The formats differ only in this.
type Range = fn(&Node) -> Option<[i64; 2]>;

/// Of a variable that is a port.
pub(crate) fn direction(variable: &Node) -> Option<Direction> {
    match variable.get("dir")?.to_ascii_lowercase().as_str() {
        "none" => None,
        "input" | "in" => Some(Direction::Input),
        "output" | "out" => Some(Direction::Output),
        _ => Some(Direction::Both),
    }
}

/// Those of `module`, each with `prefix` before its name.
fn parameters(module: &Node, prefix: &str) -> impl Iterator<Item = (String, Option<u64>)> {
    let own = module.all("var").filter(|it| it.get("param") == Some("true"));
    own.map(move |it| {
        (format!("{prefix}{}", it.name()), it.children.first().and_then(Node::constant))
    })
}

fn reads_signals(node: &Node) -> bool {
    ["varref", "varxref"].contains(&node.tag.as_str()) || node.children.iter().any(reads_signals)
}

impl Netlist {
    /// From the node that holds the modules and the table of types.
    pub(crate) fn new(tree: Node, files: BTreeMap<String, PathBuf>, range: Range) -> Self {
        let (tables, mut modules): (Vec<_>, Vec<_>) =
            tree.children.into_iter().partition(|it| it.tag == "typetable");
        modules.retain(|it| it.tag != "constpool");
        let types = tables
            .into_iter()
            .flat_map(|it| it.children)
            .filter_map(|it| Some((it.get("id")?.to_owned(), it)));
        Self { modules, types: types.collect(), files, range }
    }

    /// That of which `instance` is one.
    pub(super) fn module_of(&self, instance: &Node) -> Option<&Node> {
        self.modules.iter().find(|it| it.get("id").or(it.get("name")) == instance.get("defName"))
    }

    pub(super) fn shape_of(&self, variable: &Node) -> Shape {
        self.shape(variable.get("dtype_id")).unwrap_or(Shape::Opaque)
    }

    fn shape(&self, id: Option<&str>) -> Option<Shape> {
        let node = self.types.get(id?)?;
        let (inner, range) =
            (|node: &Node| self.shape(node.get("sub_dtype_id")), || (self.range)(node));
        let length = || range().map(|[left, right]| left.abs_diff(right) as usize + 1);
        let member = |it: &Node| (it.name().to_owned(), inner(it).unwrap_or(Shape::Opaque));
        let members = || Vec::from_iter(node.all("memberdtype").map(member));
        Some(match node.tag.as_str() {
            "basicdtype" if ["real", "string"].contains(&node.name()) => return None,
            "basicdtype" => Shape::vector(length()?, node.get("signed") == Some("true")),
            "refdtype" | "enumdtype" | "constdtype" => inner(node)?,
            "packarraydtype" if length()? == 1 => inner(node)?,
            "packarraydtype" => Shape::vector(length()?.checked_mul(inner(node)?.bits())?, false),
            "unpackarraydtype" => {
                range().and_then(|[a, b]| Some(Shape::array(a.min(b), a.max(b), inner(node)?)))?
            }
            "structdtype" => {
                Shape::Struct { members: members(), is_packed: self.is_declared_packed(node) }
            }
            "uniondtype" => Shape::vector(members().iter().map(|it| it.1.bits()).max()?, false),
            _ => return None,
        })
    }

    /// Older releases do not list that. A packed struct that is taken for another is still wired rightly.
    fn is_declared_packed(&self, dtype: &Node) -> bool {
        let declaration = || {
            let (file, line) = dtype.location()?;
            let text = text_of(self.files.get(file)?);
            let line = text.lines().nth(line.parse::<usize>().ok()?.checked_sub(1)?)?;
            Some(
                line.contains("struct")
                    && line.split("struct").skip(1).all(|it| it.trim_start().starts_with("packed")),
            )
        };
        declaration().unwrap_or(false)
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

    /// Of the module `root`, or if that is the holder, of the core within it.
    pub(crate) fn elaborated(&self, root: &str, links: &[Link]) -> Result<Elaborated> {
        let unlisted = || Error::Unlisted("verilator");
        let root = self.modules.iter().find(|module| module.name() == root).ok_or_else(unlisted)?;
        let held = |name: &str| {
            root.all("instance").find(|it| it.name() == name).and_then(|it| self.module_of(it))
        };
        let top = if root.name() == HOLDER { held("core").ok_or_else(unlisted)? } else { root };
        let survey = nets::survey(self, top);
        let mut interface = Interface {
            links: links.to_vec(),
            parameters: parameters(top, "").collect(),
            ..Interface::default()
        };
        for (variable, direction) in top.all("var").filter_map(|it| Some((it, direction(it)?))) {
            let port = Port::new(variable.name(), direction, self.shape_of(variable));
            interface
                .ports
                .push(Port { may_float: survey.floating_ports.contains(&port.name), ..port });
        }
        for link in links {
            let body = held(&format!("link_{}", link.port)).ok_or_else(unlisted)?;
            interface.parameters.extend(parameters(body, &format!("{}.", link.port)));
            interface.ports.extend(self.members(link, body, top));
        }
        let mut initial_checks = BTreeSet::new();
        for module in &self.modules {
            self.gather_initial_checks(module, false, &mut initial_checks);
        }
        let read = self.files.values().cloned().collect();
        Ok(Elaborated { interface, read, initial_checks, doubt: survey.doubt })
    }
}
