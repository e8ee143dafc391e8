//! The netlist as older releases of Verilator list it.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::netlist::{Netlist, Type};
use super::tree::Node;

const ATTRIBUTES: [&str; 13] = [
    "defName",
    "dir",
    "dtype_id",
    "filename",
    "id",
    "left",
    "loc",
    "name",
    "param",
    "pinIndex",
    "right",
    "sub_dtype_id",
    "vartype",
];

fn node(start: &BytesStart<'_>) -> Node {
    let attributes = start.attributes().flatten().filter_map(|attribute| {
        let name = ATTRIBUTES.into_iter().find(|it| it.as_bytes() == attribute.key.as_ref())?;
        Some((name, attribute.unescape_value().ok()?.into_owned()))
    });
    let tag = String::from_utf8_lossy(start.name().as_ref()).into_owned();
    Node { tag, attributes: attributes.collect(), children: Vec::new() }
}

fn parse(xml: &str) -> Option<Node> {
    let (mut reader, mut open) = (Reader::from_str(xml), vec![Node::default()]);
    loop {
        let closed = match reader.read_event().ok()? {
            Event::Start(start) => {
                open.push(node(&start));
                continue;
            }
            Event::Empty(start) => node(&start),
            Event::End(_) => open.pop()?,
            Event::Eof => return open.pop()?.children.pop(),
            _ => continue,
        };
        open.last_mut()?.children.push(closed);
    }
}

fn packed_type(node: &Node) -> Option<Type> {
    let of = |node: &Node| node.get("sub_dtype_id").map(str::to_owned);
    let member = |member: &Node| Some((member.name().to_owned(), of(member)?));
    let members = || node.all("memberdtype").map(member).collect::<Option<_>>();
    match node.tag.as_str() {
        "basicdtype" if ["real", "string"].contains(&node.name()) => None,
        "basicdtype" => {
            let end = |name| node.parsed::<isize>(name).unwrap_or(0);
            Some(Type::Bits(end("left").abs_diff(end("right")) + 1))
        }
        "refdtype" | "enumdtype" | "constdtype" => Some(Type::Array { length: 1, of: of(node)? }),
        "packarraydtype" => {
            let mut ends = node.all("range").next()?.children.iter().map(Node::constant);
            let length = ends.next()??.abs_diff(ends.next()??) as usize + 1;
            Some(Type::Array { length, of: of(node)? })
        }
        "structdtype" => members().map(Type::Struct),
        "uniondtype" => members().map(Type::Union),
        _ => None,
    }
}

pub(super) fn read(xml: &str) -> Option<Netlist> {
    let root = parse(xml)?;
    let files = root.all("files").flat_map(|files| files.all("file"));
    let files = files.filter_map(|it| Some((it.get("id")?.into(), it.get("filename")?.into())));
    let files = files.collect();
    let netlist = root.children.into_iter().find(|it| it.tag == "netlist")?;
    let types = netlist.all("typetable").flat_map(|table| &table.children);
    let types = types.filter_map(|it| Some((it.get("id")?.to_owned(), packed_type(it)?))).collect();
    let mut modules = netlist.children;
    modules.retain(|it| it.tag != "typetable");
    for module in &mut modules {
        module.children.sort_by_key(|it| it.parsed("pinIndex").unwrap_or(usize::MAX));
    }
    Some(Netlist { modules, types, files })
}
