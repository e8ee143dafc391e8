//! The core file: what a core is made of, and how it is driven. Users keep these, so the keys are fixed.
//!
//! Pins are named as text here. What a file leaves out is guessed from the ports' names.

mod keys;
mod step;

use std::collections::BTreeMap;
use std::fmt;

use cryptosim_ops::{ALL, Field, Op, WordOrder, describe};
use cryptosim_text::{FileError, Toml, one_or_many};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

pub(crate) use self::step::{Action, Step, Transfer};
use crate::{Literal, Promise};

/// In place of a pin, it stops a guess.
pub(crate) const NONE: &str = "none";

/// The value of an input that the user has yet to settle.
pub(crate) const OPEN: &str = "?";

const HEAD: &str = "\
# A core file for `cryptosim test --core FILE`. Paths start from this file's folder.
# The page \"Core files\" of the manual describes every key.
";

const RECIPE_HINT: &str = "
# For registers on a bus, put a recipe above the first table, and give `bits` in [domain]:
# recipe = [
#     { write = 0x100, value = \"modulus\" },
#     { write = 0x00, value = 1 },
#     { poll = 0x04, mask = 1 },
#     { read = 0x400, value = \"result\" },
# ]
";

/// A number, a truth value or a text, as TOML has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a whole number, true, false or a string")]
pub enum Scalar {
    /// A number that fits 63 bits. A longer one is written as a string.
    Integer(i64),
    /// `true` or `false`.
    Boolean(bool),
    /// A name, or a number in any spelling.
    Text(String),
}

impl fmt::Display for Scalar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(out),
            Self::Boolean(flag) => flag.fmt(out),
            Self::Text(text) => text.fmt(out),
        }
    }
}

impl From<&Literal> for Scalar {
    fn from(literal: &Literal) -> Self {
        match literal {
            Literal::Integer(value) => Self::Integer((*value).into()),
            Literal::Boolean(flag) => Self::Boolean(*flag),
            Literal::Wide(value) => Self::Text(format!("{value:#x}")),
            Literal::Text(text) => Self::Text(text.clone()),
        }
    }
}

/// In any letter case, and by any of its names.
fn as_the_flag_has_it<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Op>, D::Error> {
    let text = String::deserialize(source)?;
    let is_named = |op: &Op| {
        let operation = describe(*op);
        operation.aliases.iter().chain([&operation.name]).any(|it| it.eq_ignore_ascii_case(&text))
    };
    let unknown = || {
        let names: Vec<&str> = ALL.iter().map(|&it| describe(it).name).collect();
        D::Error::custom(format!("{text:?} is none of {}", names.join(", ")))
    };
    ALL.iter().copied().find(is_named).map(Some).ok_or_else(unknown)
}

fn some_list<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Vec<String>>, D::Error> {
    one_or_many(source).map(Some)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A whole file. Every key may be left out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CoreFile {
    format: Option<u32>,
    /// The top module or entity.
    pub top: Option<String>,
    /// What it computes.
    #[serde(deserialize_with = "as_the_flag_has_it")]
    pub op: Option<Op>,
    /// Its files, or patterns such as `rtl/*.v`.
    #[serde(deserialize_with = "one_or_many")]
    pub sources: Vec<String>,
    /// Folders of included files.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "one_or_many")]
    pub includes: Vec<String>,
    /// Macros, each as `NAME` or `NAME=VALUE`.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "one_or_many")]
    pub defines: Vec<String>,
    pub(crate) clock: Option<String>,
    pub(crate) reset: Option<String>,
    /// The outputs that report an error.
    #[serde(deserialize_with = "some_list")]
    pub(crate) errors: Option<Vec<String>>,
    /// Those that the core must keep.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "one_or_many")]
    pub promises: Vec<Promise>,
    /// Of the words on a bus, in a stream or in a memory.
    pub(crate) word_order: Option<WordOrder>,
    /// Zeros above K in those words, for every number but an exponent or a scalar.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) spare_bits: u16,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) recipe: Vec<Step>,
    /// Parameters or generics of the top.
    #[serde(skip_serializing_if = "is_default")]
    pub parameters: BTreeMap<String, Scalar>,
    /// The vectors that the core takes.
    #[serde(skip_serializing_if = "is_default")]
    pub domain: Domain,
    /// By pin: a constant, or a value of the vector, held while the core works.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) inputs: BTreeMap<String, Scalar>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) outputs: BTreeMap<String, Field>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) handshake: Handshake,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) bus: Bus,
    #[serde(skip_serializing_if = "is_default", deserialize_with = "one_or_many")]
    pub(crate) memory: Vec<Memory>,
}

/// Each key stands for the flag of its name, which overrides it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Domain {
    /// K: a number, a parameter, or a product of those.
    pub bits: Option<Scalar>,
    /// W, likewise.
    pub word_bits: Option<Scalar>,
    /// The longest exponent, likewise.
    pub exponent_bits: Option<Scalar>,
    /// The longest of the other operands, likewise, if their ports are short on purpose.
    pub operand_bits: Option<Scalar>,
    /// log₂R, likewise.
    pub r_bits: Option<Scalar>,
    /// The only modulus.
    pub modulus: Option<Scalar>,
    /// The only curve.
    pub curve: Option<String>,
    /// The only exponent.
    pub exponent: Option<Scalar>,
    /// The only point.
    pub point: Option<String>,
    /// The tags of vectors that the core does not take. The flag adds to them.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "one_or_many")]
    pub exclude: Vec<String>,
    /// If the core is one of our designs: its `arch` and parameters, which settle its raw results and cycles.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub design: BTreeMap<String, Scalar>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Handshake {
    #[serde(alias = "in_valid")]
    pub(crate) start: Option<String>,
    /// `start` stays up until this is.
    pub(crate) in_ready: Option<String>,
    /// `start` waits for this.
    pub(crate) idle: Option<String>,
    #[serde(alias = "out_valid")]
    pub(crate) done: Option<String>,
    /// A result waits for this.
    pub(crate) out_ready: Option<String>,
    /// It marks the last word of a result.
    pub(crate) out_last: Option<String>,
    /// The core freezes while this is low.
    pub(crate) enable: Option<String>,
    /// Whether `start` stays up until `done`.
    pub(crate) hold: Option<bool>,
    /// Clocks from `done` to a valid result.
    pub(crate) read_after: Option<u16>,
    /// Further idle clocks between vectors.
    pub(crate) gap: Option<u16>,
    /// Clocks from a pipeline's inputs to its outputs.
    pub(crate) latency: Option<u32>,
    /// Clocks from one of its vectors to the next.
    pub(crate) interval: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum BusKind {
    #[serde(rename = "plain")]
    Plain,
    #[serde(rename = "axi4-lite")]
    Axi4Lite,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Bus {
    pub(crate) kind: Option<BusKind>,
    /// What the names of an AXI port's signals start with.
    pub(crate) prefix: Option<String>,
    pub(crate) address: Option<String>,
    /// It takes the place of `address` for reads.
    pub(crate) read_address: Option<String>,
    pub(crate) write_data: Option<String>,
    pub(crate) read_data: Option<String>,
    /// It is up for every access; `write` and `read` for theirs.
    pub(crate) select: Option<String>,
    pub(crate) write: Option<String>,
    pub(crate) read: Option<String>,
    /// It rises a clock into each access, as APB's PENABLE does.
    pub(crate) enable: Option<String>,
    /// An access lasts until this is up.
    pub(crate) ready: Option<String>,
    /// It is up at the end of an access that fails, as PSLVERR is.
    pub(crate) error: Option<String>,
    /// Clocks from a read to its data.
    pub(crate) read_latency: Option<u16>,
}

impl Bus {
    /// The keys that name a pin.
    pub(crate) fn pins(&self) -> [&Option<String>; 10] {
        let Self { address, read_address, write_data, read_data, select, write, read, .. } = self;
        [
            address,
            read_address,
            write_data,
            read_data,
            select,
            write,
            read,
            &self.enable,
            &self.ready,
            &self.error,
        ]
    }
}

/// A memory outside the core, which the core addresses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Memory {
    pub(crate) address: String,
    /// The core's input.
    pub(crate) read_data: Option<String>,
    pub(crate) read: Option<String>,
    /// 0 or 1.
    pub(crate) read_latency: Option<u8>,
    pub(crate) write: Option<String>,
    pub(crate) write_data: Option<String>,
    /// If writes have an address of their own.
    pub(crate) write_address: Option<String>,
    /// The first address of each value.
    #[serde(default)]
    pub(crate) holds: BTreeMap<String, u16>,
    /// The operands that the core may write over.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "one_or_many")]
    pub(crate) scratch: Vec<String>,
}

/// The pin that `key` names, if it names one.
pub(crate) fn named(key: &Option<String>) -> Option<&str> {
    key.as_deref().filter(|&text| text != NONE)
}

impl CoreFile {
    /// Reads a file, and checks what does not depend on the core's ports.
    pub fn parse(text: &str) -> Result<Self, FileError> {
        Toml::new(text).parse()
    }

    /// The file's text.
    pub fn text(&self) -> String {
        let keys = toml::to_string(&Self { format: Some(1), ..self.clone() });
        let lacks_recipe = self.recipe.is_empty() && self.bus != Bus::default();
        let open = format!("= \"{OPEN}\"");
        let advised =
            format!("{open}  # a number, a value such as \"modulus\", or move it to [handshake]");
        let keys = keys.expect("every key has a TOML form").replace(&open, &advised);
        [HEAD, &keys, if lacks_recipe { RECIPE_HINT } else { "" }].concat()
    }

    /// Whether `other` drives its core as this does, whatever pins take the operands.
    pub fn has_control_of(&self, other: &Self) -> bool {
        let control = |file: &Self| {
            let constants =
                file.inputs.values().filter(|it| matches!(it, Scalar::Integer(_))).count();
            // Pins that are only watched drive nothing.
            let handshake = Handshake { out_last: None, ..file.handshake.clone() };
            let bus = Bus { error: None, ..file.bus.clone() };
            (file.clock.clone(), file.reset.clone(), handshake, bus, constants)
        };
        control(self) == control(other)
    }

    pub(crate) fn error_pins(&self) -> impl Iterator<Item = &str> {
        self.errors.iter().flatten().map(String::as_str).filter(|&it| it != NONE)
    }

    /// Every pin that the file names.
    pub(crate) fn pins(&self) -> Vec<&str> {
        let Handshake { start, in_ready, idle, done, out_ready, out_last, enable, .. } =
            &self.handshake;
        let mut keys = vec![
            &self.clock,
            &self.reset,
            start,
            in_ready,
            idle,
            done,
            out_ready,
            out_last,
            enable,
        ];
        keys.extend(self.bus.pins());
        for it in &self.memory {
            keys.extend([&it.read_data, &it.read, &it.write, &it.write_data, &it.write_address]);
        }
        let tables = self.inputs.keys().chain(self.outputs.keys());
        let tables = tables.chain(self.memory.iter().map(|it| &it.address)).map(String::as_str);
        let steps = self.recipe.iter().flat_map(|step| step.action.pins());
        keys.into_iter()
            .filter_map(named)
            .chain(tables)
            .chain(steps)
            .chain(self.error_pins())
            .collect()
    }

    /// The name of every value that the file moves in or out.
    pub(crate) fn values(&self) -> Vec<String> {
        let held = self.memory.iter().flat_map(|memory| memory.holds.keys().cloned());
        let steps = self.recipe.iter().flat_map(|step| step.action.values());
        let ports = self.inputs.values().map(Scalar::to_string);
        ports.chain(self.outputs.values().map(Field::to_string)).chain(held).chain(steps).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_value_stands_for_a_list() {
        let text =
            "sources = 'a.v'\nincludes = 'inc'\ndefines = 'FAST'\ndomain.exclude = 'even-modulus'";
        let file = CoreFile::parse(text).unwrap();
        let lists = [file.sources, file.includes, file.defines, file.domain.exclude];
        assert_eq!(lists, [["a.v"], ["inc"], ["FAST"], ["even-modulus"]]);
    }
}
