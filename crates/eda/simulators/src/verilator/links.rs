//! Ports that are interfaces. Verilator lists no top that has such, so they are read from its header,
//! and it is then listed within a module that has an instance of each.

use std::collections::BTreeSet;

use cryptosim_bench::{Direction, Instance, Link, Port, is_identifier};
use cryptosim_text::require;

use super::netlist::{Netlist, direction};
use super::tree::Node;
use crate::error::Result;

/// The module that holds the top.
pub(super) const HOLDER: &str = "cryptosim_holder";

pub(super) fn holder(core: &Instance, links: &[Link]) -> String {
    let connections =
        Vec::from_iter(links.iter().map(|it| format!(".{0}(link_{0})", it.port))).join(", ");
    let (companions, top, overrides) =
        (core.companions(links).join("\n"), &core.top, core.overrides(None));
    format!("module {HOLDER};\n{companions}\n{top} {overrides}core ({connections});\nendmodule\n")
}

/// The words and marks of preprocessed text, which has no comments.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_mark = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    let pieces = text.split_inclusive(is_mark).flat_map(move |it| {
        let (word, mark) = it.split_at(it.find(is_mark).unwrap_or(it.len()));
        [word, mark]
    });
    pieces.filter(|it| !it.trim().is_empty())
}

/// Those of the module `top` in the preprocessed `text`. `is_elsewhere` knows the interfaces in other files.
pub(super) fn find(
    text: &str,
    top: &str,
    is_elsewhere: impl Fn(&str) -> bool,
) -> Result<Vec<Link>> {
    let tokens = Vec::from_iter(tokens(text));
    let start =
        tokens.windows(2).position(|it| ["module", "automatic"].contains(&it[0]) && it[1] == top);
    let (mut items, mut depth, mut is_port_list, mut before) = (vec![Vec::new()], 0, false, "");
    for &token in &tokens[start.unwrap_or(tokens.len())..] {
        match (token, depth) {
            ("(", 0) => is_port_list = before != "#",
            (")", 1) if is_port_list => break,
            (",", 1) if is_port_list => items.push(Vec::new()),
            (_, 1) if is_port_list && let Some(item) = items.last_mut() => item.push(token),
            _ => {}
        }
        depth += i32::from(["(", "[", "{"].contains(&token))
            - i32::from([")", "]", "}"].contains(&token));
        before = token;
    }
    let is_interface =
        |kind: &str| tokens.windows(2).any(|it| it == ["interface", kind]) || is_elsewhere(kind);
    let mut links: Vec<Link> = Vec::new();
    let mut follows_link = false;
    for item in &items {
        let (kind, modport, port, rest) = match item[..] {
            [kind, ".", modport, port, ref rest @ ..] => (kind, Some(modport), port, rest),
            [kind, port, ref rest @ ..]
                if is_identifier(port) && (kind == "interface" || is_interface(kind)) =>
            {
                (kind, None, port, rest)
            }
            [port] if let Some(last) = links.last().filter(|_| follows_link) => {
                links.push(Link { port: port.to_owned(), ..last.clone() });
                continue;
            }
            _ => {
                follows_link = false;
                continue;
            }
        };
        require!(
            kind != "interface" && rest.is_empty() && is_identifier(kind) && is_identifier(port),
            Unusable,
            "top",
            "the port {port} of {top} is an array of interfaces, or one of no type; wrap the core in a module that has single ones"
        );
        follows_link = true;
        links.push(Link {
            port: port.to_owned(),
            kind: kind.to_owned(),
            modport: modport.map(str::to_owned),
        });
    }
    Ok(links)
}

/// The variable that `target` is a part of.
fn variable(target: &Node) -> Vec<&Node> {
    match target.tag.as_str() {
        "varref" | "varxref" => vec![target],
        "concat" => target.children.iter().flat_map(variable).collect(),
        _ => target.children.first().map(variable).unwrap_or_default(),
    }
}

/// The members of an interface that some logic reads and drives.
#[derive(Default)]
struct Usage<'a> {
    named: BTreeSet<&'a str>,
    driven: BTreeSet<&'a str>,
}

impl<'a> Usage<'a> {
    /// Adds those within `node`, where the interface is called `link`. Within the interface it has no name.
    fn gather(&mut self, netlist: &'a Netlist, node: &'a Node, link: Option<&str>) {
        let is_member = |it: &&Node| {
            it.tag.starts_with("var") && it.tag.ends_with("ref") && it.get("dotted") == link
        };
        self.named.extend(Some(node).filter(is_member).map(Node::name));
        let mut targets = Vec::new();
        match (node.tag.as_str(), &node.children[..]) {
            ("assign" | "assigndly" | "contassign", [_, target, ..]) => targets.push(target),
            ("instance", _) if let Some(module) = netlist.module_of(node) => {
                for (pin, actual) in
                    node.all("port").filter_map(|it| Some((it, it.children.first()?)))
                {
                    let formal = module.all("var").find(|it| it.name() == pin.name());
                    targets.extend(
                        (formal.and_then(direction) == Some(Direction::Output)).then_some(actual),
                    );
                    if actual.tag == "varref" && Some(actual.name()) == link {
                        self.gather(netlist, module, Some(pin.name()));
                    }
                }
            }
            _ => {}
        }
        self.driven
            .extend(targets.into_iter().flat_map(variable).filter(is_member).map(Node::name));
        node.children.iter().for_each(|child| self.gather(netlist, child, link));
    }
}

impl Netlist {
    /// The members of `link`, whose interface is `body`, as ports of `top`. With no modport, the core's
    /// own logic tells their directions.
    pub(super) fn members(&self, link: &Link, body: &Node, top: &Node) -> Vec<Port> {
        let modport = body.all("modport").find(|it| Some(it.name()) == link.modport.as_deref());
        let (mut by_core, mut within) = (Usage::default(), Usage::default());
        by_core.gather(self, top, Some(&link.port));
        body.children
            .iter()
            .filter(|it| !["task", "func"].contains(&&*it.tag))
            .for_each(|it| within.gather(self, it, None));
        let member = |variable: &Node| {
            let name = variable.name();
            let listed =
                modport.and_then(|it| it.all("modportvarref").find(|it| it.name() == name));
            let direction = match (direction(variable), listed) {
                _ if variable.get("param") == Some("true")
                    || !variable.children.is_empty() && listed.is_none() =>
                {
                    return None;
                }
                (Some(Direction::Input), _) => Direction::Input,
                _ if within.driven.contains(name) => Direction::Output,
                (_, Some(listed)) => direction(listed)?,
                _ if modport.is_some() || !by_core.named.contains(name) => return None,
                _ if by_core.driven.contains(name) => Direction::Output,
                _ => Direction::Input,
            };
            Some(Port::new(&format!("{}.{name}", link.port), direction, self.shape_of(variable)))
        };
        body.all("var").filter_map(member).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_shows_its_interfaces_among_its_other_ports() {
        let text = "interface bus; endinterface module top_1 (bus q); endmodule
            module top import p::*; #(parameter W = (1), V = 2) (input t a, u b, bus.sink i, j,
                input logic [f(1, 2):0] c, d, bus k, far l);";
        let links = find(text, "top", |kind| kind == "far").unwrap();
        let spelled = links
            .iter()
            .map(|it| format!("{} {} {}", it.kind, it.modport.as_deref().unwrap_or("-"), it.port));
        assert_eq!(Vec::from_iter(spelled), ["bus sink i", "bus sink j", "bus - k", "far - l"]);
        for port in ["interface i", "bus.sink i [2]"] {
            assert!(find(&format!("module top ({port});"), "top", |_| false).is_err(), "{port}");
        }
    }
}
