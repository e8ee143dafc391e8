//! The netlist as older releases of Verilator list it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::netlist::{Netlist, Role, Type, Variable, constant, direction};

/// Elements this deep are logic, and no declaration.
const DEEPEST: usize = 6;

#[derive(Default)]
struct Element {
    tag: String,
    attributes: BTreeMap<String, String>,
    children: Vec<Element>,
}

impl Element {
    fn new(start: &BytesStart<'_>) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let attributes = start.attributes().flatten().filter_map(|attribute| {
            Some((text(attribute.key.as_ref()), attribute.unescape_value().ok()?.into_owned()))
        });
        let tag = text(start.name().as_ref());
        Self { tag, attributes: attributes.collect(), children: Vec::new() }
    }

    fn parse(xml: &str) -> Option<Self> {
        let (mut reader, mut open) = (Reader::from_str(xml), vec![Self::default()]);
        loop {
            let closed = match reader.read_event().ok()? {
                Event::Start(start) if open.len() < DEEPEST => {
                    open.push(Self::new(&start));
                    continue;
                }
                Event::Start(start) => {
                    reader.read_to_end(start.name()).ok()?;
                    continue;
                }
                Event::Empty(start) => Self::new(&start),
                Event::End(_) => open.pop()?,
                Event::Eof => return open.pop()?.children.pop(),
                _ => continue,
            };
            open.last_mut()?.children.push(closed);
        }
    }

    fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.get(attribute).map(String::as_str)
    }

    fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    fn packed_type(&self) -> Option<Type> {
        let of = |element: &Self| element.get("sub_dtype_id").map(str::to_owned);
        let member = |member: &Self| Some((member.get("name")?.to_owned(), of(member)?));
        let members = || self.all("memberdtype").map(member).collect::<Option<_>>();
        match self.tag.as_str() {
            "basicdtype" if ["real", "string"].contains(&self.get("name")?) => None,
            "basicdtype" => {
                let end = |name| self.get(name).map_or(Some(0), |it| it.parse::<isize>().ok());
                Some(Type::Bits(end("left")?.abs_diff(end("right")?) + 1))
            }
            "refdtype" | "enumdtype" | "constdtype" => {
                Some(Type::Array { length: 1, of: of(self)? })
            }
            "packarraydtype" => {
                let mut ends =
                    self.all("range").next()?.all("const").map(|it| constant(it.get("name")?));
                Some(Type::Array {
                    length: ends.next()??.abs_diff(ends.next()??) as usize + 1,
                    of: of(self)?,
                })
            }
            "structdtype" => members().map(Type::Struct),
            "uniondtype" => members().map(Type::Union),
            _ => None,
        }
    }

    fn variable(&self) -> Option<Variable> {
        let role = match self.get("param") {
            Some(_) => {
                Role::Parameter(self.all("const").next().and_then(|it| constant(it.get("name")?)))
            }
            None => Role::Port(direction(self.get("dir")?)),
        };
        Some(Variable {
            name: self.get("name")?.to_owned(),
            role,
            type_id: self.get("dtype_id")?.to_owned(),
        })
    }
}

pub(super) fn read(xml: &str) -> Option<Netlist> {
    let root = Element::parse(xml)?;
    let netlist = root.all("netlist").next()?;
    let top = netlist.all("module").find(|module| module.get("topModule").is_some())?;
    let mut variables: Vec<&Element> = top.all("var").collect();
    variables.sort_by_key(|it| it.get("pinIndex").and_then(|index| index.parse::<usize>().ok()));
    let types = netlist.all("typetable").flat_map(|table| &table.children);
    let files = root.all("files").flat_map(|files| files.all("file"));
    Some(Netlist {
        variables: variables.into_iter().filter_map(Element::variable).collect(),
        types: types.filter_map(|it| Some((it.get("id")?.to_owned(), it.packed_type()?))).collect(),
        files: files.filter_map(|file| file.get("filename").map(PathBuf::from)).collect(),
    })
}
