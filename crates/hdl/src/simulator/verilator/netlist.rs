//! What Verilator lists of a top module, in either of its formats.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::interface::{Direction, Interface, Port};
use crate::simulator::Elaborated;

pub(super) struct Netlist {
    /// The top's own, with its ports in their order.
    pub(super) variables: Vec<Variable>,
    /// By their ids. Those that are not packed are left out.
    pub(super) types: BTreeMap<String, Type>,
    pub(super) files: Vec<PathBuf>,
}

pub(super) struct Variable {
    pub(super) name: String,
    pub(super) role: Role,
    pub(super) type_id: String,
}

pub(super) enum Role {
    Port(Direction),
    /// With its value, if that is a count.
    Parameter(Option<u64>),
}

/// It names other types by their ids.
pub(super) enum Type {
    Bits(usize),
    /// An alias is an array of one.
    Array {
        length: usize,
        of: String,
    },
    Struct(Vec<(String, String)>),
    Union(Vec<(String, String)>),
}

/// The value of a constant such as `32'sh10`.
pub(super) fn constant(text: &str) -> Option<u64> {
    u64::from_str_radix(text.split_once('h')?.1, 16).ok()
}

pub(super) fn direction(text: &str) -> Direction {
    match text.to_ascii_lowercase().as_str() {
        "input" => Direction::Input,
        "output" => Direction::Output,
        _ => Direction::Both,
    }
}

impl Netlist {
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

    pub(super) fn elaborated(self) -> Elaborated {
        let mut interface = Interface::default();
        for Variable { name, role, type_id } in &self.variables {
            match *role {
                Role::Parameter(value) => drop(interface.parameters.insert(name.clone(), value)),
                Role::Port(direction) => interface.ports.push(Port {
                    members: self.members(type_id).unwrap_or_default(),
                    ..Port::new(name, direction, self.bits(type_id).unwrap_or(0))
                }),
            }
        }
        Elaborated { interface, read: self.files }
    }
}
