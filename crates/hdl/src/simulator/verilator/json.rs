//! The netlist as newer releases of Verilator list it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use super::netlist::{Netlist, Role, Type, Variable, constant, direction};

/// The keys that declarations have. All others, and so all logic, are passed over.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Node {
    r#type: String,
    name: String,
    addr: String,
    direction: Option<String>,
    is_g_param: bool,
    dtypep: String,
    ref_d_typep: String,
    range: Option<String>,
    decl_range: String,
    valuep: Vec<Leaf>,
    modulesp: Vec<Module>,
    miscsp: Vec<Node>,
    typesp: Vec<Node>,
    /// Each has its name twice, which a struct would refuse.
    membersp: Vec<Value>,
}

#[derive(Deserialize)]
struct Module {
    name: String,
    #[serde(default)]
    stmtsp: Vec<Node>,
}

#[derive(Deserialize)]
struct Leaf {
    name: String,
}

#[derive(Deserialize)]
struct Meta {
    files: BTreeMap<String, File>,
}

#[derive(Deserialize)]
struct File {
    filename: PathBuf,
}

/// Of a range such as `[7:0]`.
fn length(range: &str) -> Option<usize> {
    let (left, right) = range.trim_matches(['[', ']']).split_once(':')?;
    Some(left.parse::<isize>().ok()?.abs_diff(right.parse().ok()?) + 1)
}

impl Node {
    fn packed_type(&self) -> Option<Type> {
        let member =
            |it: &Value| Some((it["name"].as_str()?.into(), it["refDTypep"].as_str()?.into()));
        let members = || self.membersp.iter().map(member).collect::<Option<_>>();
        let array = |length| Type::Array { length, of: self.ref_d_typep.clone() };
        match self.r#type.as_str() {
            "BASICDTYPE" if ["real", "string"].contains(&self.name.as_str()) => None,
            "BASICDTYPE" => self.range.as_deref().map_or(Some(1), length).map(Type::Bits),
            "REFDTYPE" | "ENUMDTYPE" | "CONSTDTYPE" => Some(array(1)),
            "PACKARRAYDTYPE" => length(&self.decl_range).map(array),
            "STRUCTDTYPE" => members().map(Type::Struct),
            "UNIONDTYPE" => members().map(Type::Union),
            _ => None,
        }
    }

    fn variable(&self) -> Option<Variable> {
        let role = match self.direction.as_deref().filter(|_| self.r#type == "VAR")? {
            _ if self.is_g_param => {
                Role::Parameter(self.valuep.first().and_then(|it| constant(&it.name)))
            }
            "NONE" => return None,
            text => Role::Port(direction(text)),
        };
        Some(Variable { name: self.name.clone(), role, type_id: self.dtypep.clone() })
    }
}

pub(super) fn read(tree: &str, meta: &str, top: &str) -> Option<Netlist> {
    let (root, meta): (Node, Meta) =
        (serde_json::from_str(tree).ok()?, serde_json::from_str(meta).ok()?);
    let top = root.modulesp.iter().find(|module| module.name == top)?;
    let types = root.miscsp.iter().flat_map(|table| &table.typesp);
    Some(Netlist {
        variables: top.stmtsp.iter().filter_map(Node::variable).collect(),
        types: types.filter_map(|it| Some((it.addr.clone(), it.packed_type()?))).collect(),
        files: meta.files.into_values().map(|file| file.filename).collect(),
    })
}
