//! The top module as the simulator elaborated it, and the names of its pins.

use std::collections::BTreeMap;
use std::fmt;

use cryptosim_text::{refuse, require};

use crate::shape::Part;
use crate::{Result, Shape};

/// A message lists so many ports.
const MOST_LISTED: usize = 60;

/// The ports and parameters of a top module or entity.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// In the order of their declarations. Each member of a link is one, with a name such as `bus.valid`.
    pub ports: Vec<Port>,
    /// The ports that are SystemVerilog interfaces.
    pub links: Vec<Link>,
    /// With the value, if it is a count. Those of a link have names such as `bus.WIDTH`.
    pub parameters: BTreeMap<String, Option<u64>>,
    /// The VHDL libraries that may declare a port's type, beside the standard ones and `work`.
    pub libraries: Vec<String>,
    /// Whether names are in lower case, and match in any.
    pub ignores_case: bool,
}

/// One port of the top.
#[derive(Clone, Debug)]
pub struct Port {
    /// As the simulator lists it.
    pub name: String,
    /// Who drives it.
    pub direction: Direction,
    /// Its type.
    pub shape: Shape,
    /// In VHDL, what declares a signal like it.
    pub subtype: Option<String>,
    /// Whether it may be z under a simulator that would read that as 0.
    pub may_float: bool,
}

/// A port that is a SystemVerilog interface.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The port's name.
    pub port: String,
    /// The interface's.
    pub kind: String,
    /// The modport's.
    pub modport: Option<String>,
}

/// Who drives a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// The bench.
    Input,
    /// The core.
    Output,
    /// Either, so it is left open.
    Both,
}

/// A port, or some neighbouring bits of it. Its rightmost bit is number 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pin {
    /// The port's name.
    pub port: String,
    /// The number of its lowest bit there.
    pub low: usize,
    /// Its width.
    pub bits: usize,
    pub(crate) is_whole: bool,
    pub(crate) is_signed: bool,
    /// As a core file names it.
    pub(crate) name: String,
}

/// A pin of one bit, and the value at which it is active.
#[derive(Clone, Debug)]
pub(crate) struct Level {
    pub(crate) pin: Pin,
    pub(crate) is_high: bool,
}

impl Port {
    /// One of Verilog's that is never z.
    pub fn new(name: &str, direction: Direction, shape: Shape) -> Self {
        Self { name: name.to_owned(), direction, shape, subtype: None, may_float: false }
    }

    fn pin(&self, Part { path, low, shape }: &Part<'_>) -> Pin {
        let (port, bits) = (self.name.clone(), shape.bits());
        let (is_whole, is_signed) = (bits == self.shape.bits(), shape.is_signed());
        Pin { name: format!("{port}{path}"), port, low: *low, bits, is_whole, is_signed }
    }
}

impl Pin {
    /// So many of its `bits`, from `low` up.
    pub(crate) fn slice(&self, low: usize, bits: usize) -> Self {
        let name = match bits {
            _ if bits == self.bits => return self.clone(),
            1 => format!("{self}[{low}]"),
            _ => format!("{self}[{}:{low}]", low + bits - 1),
        };
        Self {
            port: self.port.clone(),
            low: self.low + low,
            bits,
            is_whole: false,
            is_signed: false,
            name,
        }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.port == other.port
            && self.low < other.low + other.bits
            && other.low < self.low + self.bits
    }
}

impl fmt::Display for Pin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)
    }
}

/// `names` for a message, or the first of them.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names = Vec::from_iter(names.into_iter().map(|it| it.as_ref().to_owned()));
    match names.len().saturating_sub(MOST_LISTED) {
        0 => names.join(", "),
        rest => format!("{} and {rest} more", names[..MOST_LISTED].join(", ")),
    }
}

impl Interface {
    pub(crate) fn is_same(&self, name: &str, other: &str) -> bool {
        name == other || self.ignores_case && name.eq_ignore_ascii_case(other)
    }

    /// The value of a parameter, or of a product such as `W * WORDS`.
    pub(crate) fn product(&self, text: &str) -> Option<u64> {
        let factor = |name: &str| {
            let found = self.parameters.iter().find(|(own, _)| self.is_same(own, name));
            found.map_or(name.parse().ok(), |(_, value)| *value)
        };
        text.split('*').try_fold(1u64, |product, name| product.checked_mul(factor(name.trim())?))
    }

    /// The pins that have names of their own: the ports, or else their members. An array is one pin.
    pub(crate) fn signals(&self) -> Vec<(Pin, Direction)> {
        let is_end = |part: &Part<'_>| matches!(part.shape, Shape::Array { .. });
        let of = |port: &Port| {
            Vec::from_iter(
                port.shape.parts(&is_end).iter().map(|it| (port.pin(it), port.direction)),
            )
        };
        self.ports.iter().flat_map(of).collect()
    }

    /// What follows `name` in `text`, if that names it or a part of it.
    fn after<'a>(&self, name: &str, text: &'a str) -> Option<&'a str> {
        let (head, rest) = text.split_at_checked(name.len())?;
        (self.is_same(head, name) && (rest.is_empty() || rest.starts_with(['.', '['])))
            .then_some(rest)
    }

    /// The pin that `text` names: a port, then any members and elements, as in `port.member[3]`, and then
    /// perhaps some bits, as in `[7:4]`. With no `direction` it may have either, and be active low.
    pub(crate) fn pin(&self, text: &str, direction: impl Into<Option<Direction>>) -> Result<Pin> {
        let direction = direction.into();
        let text =
            if direction.is_some() { text.trim() } else { text.trim_matches(['!', '~', ' ']) };
        let candidates =
            || self.ports.iter().filter(|it| direction.is_none_or(|own| own == it.direction));
        let (port, path) = candidates()
            .find_map(|it| Some((it, self.after(&it.name, text)?)))
            .ok_or_else(|| {
                let kind = direction
                    .map_or("port", |it| if it == Direction::Input { "input" } else { "output" });
                let (name, names) = (
                    text.split('[').next().unwrap_or(text),
                    listed(candidates().map(|it| &it.name)),
                );
                refuse!(Unusable, "core", "the core has no {kind} {name:?}; it has {names}")
            })?;
        let mut part = Part { path: String::new(), low: 0, shape: &port.shape };
        while let Some(child) =
            part.children().into_iter().find(|it| self.after(&it.path, path).is_some())
        {
            part = child;
        }
        let (whole, rest) = (port.pin(&part), &path[part.path.len()..]);
        require!(
            whole.bits > 0,
            Unusable,
            "core",
            "{whole} has a type that is not made of bits; wrap the core in a module whose ports are"
        );
        let place = if rest.is_empty() { Some((0, whole.bits)) } else { slice_place(rest) };
        let (low, bits) =
            place.filter(|(low, bits)| low + bits <= whole.bits).ok_or_else(|| {
                let members =
                    part.children().into_iter().rev().map(|it| format!("{}{}", port.name, it.path));
                let known = Some(listed(members)).filter(|it| !it.is_empty());
                let advice = known.map_or("Icarus knows no members by name".to_owned(), |it| {
                    format!("it has {it}")
                });
                refuse!(
                    Unusable,
                    "core",
                    "{text:?} is no part of {whole}[{}:0]; {advice}",
                    whole.bits - 1
                )
            })?;
        Ok(whole.slice(low, bits))
    }

    /// A pin of one bit, which is active low if `text` starts with `!`.
    pub(crate) fn level(&self, text: &str, direction: Direction) -> Result<Level> {
        let negated = text.trim().strip_prefix(['!', '~']);
        let pin = self.pin(negated.unwrap_or(text), direction)?;
        let bits = pin.bits;
        require!(bits == 1, Unusable, "core", "{text} has {bits} bits; name one, as in {text}[0]");
        Ok(Level { pin, is_high: negated.is_none() })
    }
}

fn slice_place(part: &str) -> Option<(usize, usize)> {
    let range = part.strip_prefix('[')?.strip_suffix(']')?;
    let (high, low) = range.split_once(':').unwrap_or((range, range));
    let [high, low] = [high, low].map(|index| index.trim().parse::<u32>().ok());
    Some((low? as usize, high?.checked_sub(low?)? as usize + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pin_is_a_path_of_members_and_elements_and_then_some_bits() {
        let limbs = Shape::array(1, 10, Shape::vector(8, true));
        let members = vec![("limbs".into(), limbs), ("valid".into(), Shape::vector(1, false))];
        let port =
            Port::new("bus.job", Direction::Input, Shape::Struct { members, is_packed: false });
        let interface = Interface { ports: vec![port], ..Interface::default() };
        let place = |text| {
            interface.pin(text, Direction::Input).ok().map(|it| (it.low, it.bits, it.is_signed))
        };
        for (text, due) in [
            ("bus.job", Some((0, 81, false))),
            ("bus.job.valid", Some((0, 1, false))),
            ("bus.job.limbs[1]", Some((1, 8, true))),
            ("bus.job.limbs[10][3:2]", Some((75, 2, false))),
            ("bus.job.limbs[15:8]", Some((9, 8, false))),
            ("bus.job.limbs[1][8]", None),
            ("bus.job.val", None),
            ("bus", None),
        ] {
            assert_eq!(place(text), due, "{text}");
        }
    }
}
