//! The top module as the simulator elaborated it, and the names of its pins.

use std::collections::BTreeMap;
use std::fmt;

use cryptosim_text::{refuse, require};

use crate::Result;

/// The ports and parameters of a top module or entity.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// In the order of their declarations.
    pub ports: Vec<Port>,
    /// With the value, if it is a count.
    pub parameters: BTreeMap<String, Option<u64>>,
    /// The VHDL packages that may declare a port's type.
    pub packages: Vec<String>,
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
    /// Zero if it is no vector of bits, as an unpacked array or a VHDL integer is not.
    pub bits: usize,
    /// The fields of a packed struct, with their widths, from the most significant.
    pub members: Vec<(String, usize)>,
    /// The name of a VHDL vector's type.
    pub type_mark: Option<String>,
    /// Whether it may be z under a simulator that would read that as 0.
    pub may_float: bool,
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
pub(crate) struct Pin {
    pub(crate) port: String,
    pub(crate) low: usize,
    pub(crate) bits: usize,
    pub(crate) is_whole: bool,
}

/// A pin of one bit, and the value at which it is active.
#[derive(Clone, Debug)]
pub(crate) struct Level {
    pub(crate) pin: Pin,
    pub(crate) is_high: bool,
}

impl Port {
    /// A plain vector of `bits`.
    pub fn new(name: &str, direction: Direction, bits: usize) -> Self {
        let (name, members) = (name.to_owned(), Vec::new());
        Self { name, direction, bits, members, type_mark: None, may_float: false }
    }
}

impl fmt::Display for Pin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { port, low, bits, is_whole } = self;
        match bits {
            _ if *is_whole => out.write_str(port),
            1 => write!(out, "{port}[{low}]"),
            _ => write!(out, "{port}[{}:{low}]", low + bits - 1),
        }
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

    /// Refuses a pin, active high or low, that is in none of the ports.
    pub(crate) fn check_port(&self, text: &str) -> Result<()> {
        let name = text.trim_matches(['!', '~', ' ']).split(['[', '.']).next().unwrap_or(text);
        let names: Vec<&str> = self.ports.iter().map(|port| port.name.as_str()).collect();
        require!(
            names.iter().any(|own| self.is_same(own, name)),
            Unusable,
            "core",
            "the core has no port {name:?}; it has {}",
            names.join(", ")
        );
        Ok(())
    }

    /// The pin that `text` names: `port`, `port[3]`, `port[7:4]` or `port.member`.
    pub(crate) fn pin(&self, text: &str, direction: Direction) -> Result<Pin> {
        let text = text.trim();
        let (name, part) = text.split_at(text.find(['[', '.']).unwrap_or(text.len()));
        let candidates = || self.ports.iter().filter(|port| port.direction == direction);
        let port = candidates().find(|port| self.is_same(&port.name, name)).ok_or_else(|| {
            let kind = if direction == Direction::Input { "input" } else { "output" };
            let names: Vec<&str> = candidates().map(|port| port.name.as_str()).collect();
            refuse!(
                Unusable,
                "core",
                "the core has no {kind} {name:?}; it has {}",
                names.join(", ")
            )
        })?;
        require!(
            port.bits > 0,
            Unusable,
            "core",
            "the port {name} is not a vector of bits; wrap the core in a module whose ports are"
        );
        let place = match part.strip_prefix('.') {
            _ if part.is_empty() => Some((0, port.bits)),
            Some(member) => member_place(port, member),
            None => slice_place(part).filter(|(low, bits)| low + bits <= port.bits),
        };
        let (low, bits) = place.ok_or_else(|| {
            let top = port.bits - 1;
            refuse!(
                Unusable,
                "core",
                "{text:?} is no part of {name}[{top}:0]; only Verilator knows a struct's members by name"
            )
        })?;
        Ok(Pin { port: port.name.clone(), low, bits, is_whole: bits == port.bits })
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

fn member_place(port: &Port, member: &str) -> Option<(usize, usize)> {
    let place = port.members.iter().position(|(name, _)| name == member)?;
    Some((port.members[place + 1..].iter().map(|(_, bits)| bits).sum(), port.members[place].1))
}

fn slice_place(part: &str) -> Option<(usize, usize)> {
    let range = part.strip_prefix('[')?.strip_suffix(']')?;
    let (high, low) = range.split_once(':').unwrap_or((range, range));
    let [high, low] = [high, low].map(|index| index.trim().parse::<u32>().ok());
    Some((low? as usize, high?.checked_sub(low?)? as usize + 1))
}
