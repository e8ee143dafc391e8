//! The netlist as older releases of Verilator list it.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::netlist::Netlist;
use super::tree::Node;

const ATTRIBUTES: [&str; 16] = [
    "defName",
    "dir",
    "direction",
    "dotted",
    "dtype_id",
    "filename",
    "id",
    "left",
    "loc",
    "name",
    "param",
    "pinIndex",
    "right",
    "signed",
    "sub_dtype_id",
    "vartype",
];

fn node(start: &BytesStart<'_>) -> Node {
    let attributes = start.attributes().flatten().filter_map(|attribute| {
        let name = ATTRIBUTES.into_iter().find(|it| it.as_bytes() == attribute.key.as_ref())?;
        Some((
            if name == "direction" { "dir" } else { name },
            attribute.unescape_value().ok()?.into_owned(),
        ))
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

/// A vector has its ends as attributes, and an array has them as children.
fn range(dtype: &Node) -> Option<[i64; 2]> {
    if dtype.tag == "basicdtype" {
        return Some(["left", "right"].map(|end| dtype.parsed(end).unwrap_or(0)));
    }
    let ends = dtype.all("range").next()?.children.iter();
    let mut ends = ends.map(|end| end.constant().map(|it| i64::from(it as i32)));
    Some([ends.next()??, ends.next()??])
}

pub(crate) fn read(xml: &str) -> Option<Netlist> {
    let root = parse(xml)?;
    let files = root.all("files").flat_map(|files| files.all("file"));
    let files = files.filter_map(|it| Some((it.get("id")?.into(), it.get("filename")?.into())));
    let files = files.collect();
    let tree = root.children.into_iter().find(|it| it.tag == "netlist")?;
    let mut netlist = Netlist::new(tree, files, range);
    for module in &mut netlist.modules {
        module.children.sort_by_key(|it| it.parsed("pinIndex").unwrap_or(usize::MAX));
    }
    Some(netlist)
}
