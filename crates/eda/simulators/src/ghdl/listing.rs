//! The ports of an entity, from the two listings that GHDL prints before it runs: a tree has their
//! modes, and a dump their types.

use std::collections::BTreeMap;

use cryptosim_bench::{Direction, Interface, Port, Shape, is_identifier};
use itertools::Itertools;

use super::STANDARD_LIBRARIES;
use crate::sources::text_of;

/// No port's type is nested more deeply. A subtype may also stand for another of its own name.
const MOST_DEPTH: usize = 32;

/// A type or a subtype.
struct Declaration<'a> {
    name: &'a str,
    /// What follows its `is`.
    definition: &'a str,
    /// Of a record: the name and the subtype of each.
    elements: Vec<(&'a str, &'a str)>,
    package: &'a str,
    /// The source that declares it.
    file: &'a str,
}

struct Types<'a> {
    declarations: Vec<Declaration<'a>>,
    /// By package.
    libraries: BTreeMap<&'a str, &'a str>,
}

/// The two ends of a range such as `7 downto 0`.
fn range(text: &str) -> Option<[i64; 2]> {
    let (left, right) = text.split_once(" downto ").or(text.split_once(" to "))?;
    Some([left.trim().parse().ok()?, right.trim().parse().ok()?])
}

/// The name of a subtype's type, and its constraint.
fn parted(subtype: &str) -> (&str, &str) {
    let (name, constraint) = subtype.split_at(subtype.find([' ', '(']).unwrap_or(subtype.len()));
    (name, constraint.trim())
}

impl<'a> Types<'a> {
    fn new(listing: &'a str) -> Self {
        let (mut types, mut package, mut file) =
            (Self { declarations: Vec::new(), libraries: BTreeMap::new() }, None, "");
        for line in listing.lines() {
            let (head, text) = line.rsplit_once(": ").unwrap_or_default();
            if let Some((library, name)) =
                line.strip_suffix(" [package]").and_then(|it| it.split_once('.'))
            {
                types.libraries.insert(name, library);
            } else if line.starts_with("ghdl_rtik_") {
                package = line.starts_with("ghdl_rtik_package,").then_some(text);
            } else if head == " filename" {
                file = text;
            } else if let Some(name) = head.strip_prefix("  ghdl_rtik_element: ") {
                if let Some(record) = types.declarations.last_mut().filter(|_| package.is_some()) {
                    record.elements.push((name, text));
                }
            } else if let Some((package, (name, definition))) = package.zip(text.split_once(" is "))
                && (head.starts_with(" ghdl_rtik_type") || head.starts_with(" ghdl_rtik_subtype"))
            {
                types.declarations.push(Declaration {
                    name,
                    definition,
                    elements: Vec::new(),
                    package,
                    file,
                });
            }
        }
        types
    }

    /// What `name` means in `file`. The IEEE and Synopsys each have an `unsigned`, and the file uses one.
    fn find(&self, name: &str, file: &str) -> Option<&Declaration<'a>> {
        let all = Vec::from_iter(self.declarations.iter().filter(|it| it.name == name));
        let source =
            if all.len() > 1 { text_of(file.as_ref()).to_lowercase() } else { String::new() };
        let code = Vec::from_iter(source.lines().filter_map(|line| line.split("--").next()));
        let is_used = |it: &Declaration<'_>| {
            code.iter().any(|line| line.contains(&format!(".{}.", it.package)))
        };
        all.into_iter().rev().max_by_key(|it| (it.file == file, is_used(it)))
    }

    /// The full name, by which a bench needs no `use`.
    fn mark(&self, Declaration { name, package, .. }: &Declaration<'_>) -> Option<String> {
        let parts = [self.libraries.get(package)?, *package, *name];
        parts.into_iter().all(is_identifier).then(|| parts.join("."))
    }

    /// The source text that declares a signal of `subtype`.
    fn declared(&self, subtype: &str, file: &str) -> Option<String> {
        let (name, constraint) = parted(subtype);
        let is_plain = constraint.chars().all(|c| c.is_ascii_alphanumeric() || " ()-".contains(c));
        Some(
            format!("{} {constraint}", self.mark(self.find(name, file).filter(|_| is_plain)?)?)
                .trim_end()
                .to_owned(),
        )
    }

    fn shape(&self, subtype: &str, file: &str, depth: usize) -> Option<Shape> {
        let (name, constraint) = parted(subtype);
        let own = self.find(name, file).filter(|_| depth < MOST_DEPTH)?;
        let inner = |subtype: &str| self.shape(subtype, own.file, depth + 1);
        let integer = |[a, b]: [i64; 2]| {
            Some(Shape::Integer {
                least: a.min(b).try_into().ok()?,
                most: a.max(b).try_into().ok()?,
            })
        };
        if name == "std_ulogic" {
            Some(Shape::vector(1, false))
        } else if let Some(ends) =
            constraint.strip_prefix("range ").and_then(range).or(range(own.definition))
        {
            integer(ends).filter(|_| !["time", "real"].contains(&name))
        } else if let Some(values) = own.definition.strip_prefix('(') {
            Some(Shape::Enumeration { count: values.split(", ").count(), mark: self.mark(own)? })
        } else if own.definition == "record" {
            let member = |&(name, subtype): &(&str, &str)| {
                is_identifier(name)
                    .then(|| (name.to_owned(), inner(subtype).unwrap_or(Shape::Opaque)))
            };
            Some(Shape::Struct {
                members: own.elements.iter().map(member).collect::<Option<_>>()?,
                is_packed: false,
            })
        } else if let Some((_, element)) =
            own.definition.strip_prefix("array ").and_then(|it| it.split_once(") of "))
        {
            // A second constraint is that of the elements.
            let (first, rest) = constraint.strip_prefix('(')?.split_once(')')?;
            let [left, right] = range(first).filter(|[left, right]| {
                (left >= right) == first.contains("downto") || left == right
            })?;
            Some(match inner(&format!("{element}{rest}"))? {
                Shape::Vector { mark: None, .. } => {
                    let (bits, is_signed) = (
                        left.abs_diff(right) as usize + 1,
                        name == "signed" || name.ends_with("_signed"),
                    );
                    Shape::Vector { bits, is_signed, mark: Some(self.mark(own)?) }
                }
                of if of.bits() == 1 => Shape::array(right, left, of),
                of => Shape::array(left.min(right), left.max(right), of),
            })
        } else {
            inner(&format!("{} {constraint}", own.definition))
        }
    }
}

pub(super) fn interface(listing: &str) -> Option<Interface> {
    let (types, mut interface) =
        (Types::new(listing), Interface { ignores_case: true, ..Interface::default() });
    // The top's own ports are the only ones at the margin of the tree.
    for branch in
        listing.lines().filter_map(|line| line.strip_prefix("+-").or(line.strip_prefix("`-")))
    {
        let Some((name, mode)) = branch.split_once(" [port ") else { continue };
        let direction = match mode {
            "in]" => Direction::Input,
            "out]" | "buffer]" => Direction::Output,
            _ => Direction::Both,
        };
        interface.ports.push(Port::new(name, direction, Shape::Opaque));
    }
    let mut lines = listing.lines().skip_while(|line| !line.contains("ghdl_rtik_entity")).skip(1);
    let (_, file) = lines.next()?.split_once("filename: ")?;
    for line in lines.take_while(|line| line.starts_with("  ")) {
        let Some((head, declaration)) = line.split_once("; ") else { continue };
        let Some((name, rest)) = declaration.split_once(": ") else { continue };
        let Some((subtype, value)) = rest.split_once(" := ") else { continue };
        if head.contains("ghdl_rtik_generic") {
            interface.parameters.insert(name.to_owned(), value.parse().ok());
        } else if let Some(port) = interface.ports.iter_mut().find(|port| port.name == name) {
            port.subtype = types.declared(subtype, file);
            port.shape =
                port.subtype.as_ref().and(types.shape(subtype, file, 0)).unwrap_or(Shape::Opaque);
        }
    }
    let others = types
        .libraries
        .into_values()
        .filter(|it| is_identifier(it) && !STANDARD_LIBRARIES.contains(it));
    interface.libraries = others.unique().map(str::to_owned).collect();
    Some(interface)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LISTING: &str = "\
+-r [port in]
+-w [port out]
`-f [port in]
std.standard [package]
ieee.std_logic_1164 [package]
lib.t [package]
ghdl_rtik_package, D=1, sloc=1:1: standard
 ghdl_rtik_type_b1: boolean is (false, true)
 ghdl_rtik_subtype_scalar, D=0: integer is -2147483648 to 2147483647
 ghdl_rtik_subtype_scalar, D=0: real is -1.79769e+308 to 1.79769e+308
ghdl_rtik_package, D=1, sloc=56:9: std_logic_1164
 ghdl_rtik_type_e8: std_ulogic is ('U', 'X', '0', '1')
 ghdl_rtik_type_array: std_ulogic_vector is array (natural range <>) of std_ulogic
 ghdl_rtik_subtype_scalar, D=0: std_logic is std_ulogic range 'U' to '-'
ghdl_rtik_package, D=1, sloc=2:9: t
 ghdl_rtik_type_array: words is array (natural range <>) of std_ulogic_vector (7 downto 0)
 ghdl_rtik_subtype_array: pair is words (0 to 1)
 ghdl_rtik_type_record: job is record
  ghdl_rtik_element: go: std_logic
  ghdl_rtik_element: n: integer range 0 to 9
  ghdl_rtik_element: is_last: boolean
  ghdl_rtik_element: a: pair
ghdl_rtik_architecture, D=1, sloc=7:14: a
 ghdl_rtik_entity, D=1, sloc=6:8: e
  filename: e.vhd
  ghdl_rtik_generic, D=1, sloc=6:22; g: natural := 3
  ghdl_rtik_port, D=1, sloc=6:47; r: job := (go => 'U')
  ghdl_rtik_port, D=1, sloc=6:72; w: words (2 downto 0) := ()
  ghdl_rtik_port, D=1, sloc=6:72; f: real := 0.0";

    #[test]
    fn records_and_arrays_have_the_bits_of_their_parts() {
        let Interface { ports, libraries, parameters, .. } = interface(LISTING).unwrap();
        assert_eq!(Vec::from_iter(ports.iter().map(|it| it.shape.bits())), [1 + 4 + 1 + 16, 24, 0]);
        assert_eq!(ports[1].subtype.as_deref(), Some("lib.t.words (2 downto 0)"));
        assert_eq!((libraries, parameters["g"]), (vec!["lib".to_owned()], Some(3)));
    }
}
