//! The netlist as newer releases of Verilator list it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::netlist::Netlist;
use super::tree::Node;

/// The keys that are read, each with its name in a [`Node`].
const ATTRIBUTES: [(&str, &str); 14] = [
    ("addr", "id"),
    ("declRange", "declRange"),
    ("direction", "dir"),
    ("dotted", "dotted"),
    ("dtypep", "dtype_id"),
    ("isGParam", "param"),
    ("loc", "loc"),
    ("modp", "defName"),
    ("name", "name"),
    ("range", "range"),
    ("refDTypep", "sub_dtype_id"),
    ("signed", "signed"),
    ("varType", "vartype"),
    ("widthConst", "width"),
];

/// The types that XML has other names for.
const TAGS: [(&str, &str); 3] = [("ASSIGNW", "contassign"), ("CELL", "instance"), ("PIN", "port")];

/// Every list in a node is a list of nodes.
#[derive(Default)]
struct Value {
    text: Option<String>,
    nodes: Vec<Node>,
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a node, a list of nodes or a plain value")
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value { text: Some(text.to_owned()), nodes: Vec::new() })
    }

    fn visit_bool<E: serde::de::Error>(self, flag: bool) -> Result<Value, E> {
        self.visit_str(&flag.to_string())
    }

    fn visit_u64<E: serde::de::Error>(self, number: u64) -> Result<Value, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_i64<E: serde::de::Error>(self, number: i64) -> Result<Value, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_seq<A: serde::de::SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut nodes = Vec::new();
        while let Some(element) = list.next_element::<Value>()? {
            nodes.extend(element.nodes);
        }
        Ok(Value { text: None, nodes })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut node = Node::default();
        while let Some(key) = map.next_key::<&str>()? {
            let attribute = ATTRIBUTES.iter().find(|(own, _)| *own == key);
            // The keys of children end in p, for pointer.
            if attribute.is_none() && key != "type" && !key.ends_with('p') {
                map.next_value::<IgnoredAny>()?;
                continue;
            }
            let Value { text, nodes } = map.next_value()?;
            node.children.extend(nodes);
            match (attribute, text) {
                (Some((_, name)), Some(text)) => node.attributes.push((name, text)),
                (None, Some(text)) if key == "type" => {
                    let tag = TAGS.iter().find(|(own, _)| *own == text);
                    node.tag = tag.map_or(text.to_ascii_lowercase(), |(_, tag)| (*tag).to_owned());
                }
                _ => {}
            }
        }
        Ok(Value { text: None, nodes: vec![node] })
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(ValueVisitor)
    }
}

#[derive(Deserialize)]
struct Meta {
    files: BTreeMap<String, File>,
}

#[derive(Deserialize)]
struct File {
    filename: PathBuf,
}

/// A range is a text such as `[7:0]`.
fn range(dtype: &Node) -> Option<[i64; 2]> {
    let range = match dtype.get("range") {
        _ if dtype.tag != "basicdtype" => dtype.get("declRange")?,
        Some(range) => range,
        None => return Some([0, 0]),
    };
    let (left, right) = range.trim_matches(['[', ']']).split_once(':')?;
    Some([left.parse().ok()?, right.parse().ok()?])
}

pub(crate) fn read(tree: &str, meta: &str) -> Option<Netlist> {
    let mut source = serde_json::Deserializer::from_str(tree);
    source.disable_recursion_limit();
    let root = Value::deserialize(&mut source).ok()?.nodes.pop()?;
    let Meta { files } = serde_json::from_str(meta).ok()?;
    let files = files.into_iter().map(|(id, file)| (id, file.filename)).collect();
    Some(Netlist::new(root, files, range))
}
