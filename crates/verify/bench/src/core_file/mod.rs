//! The core file: what a core is made of, and how it is driven. Users keep these, so the keys are fixed.
//!
//! Pins are named as text here. What a file leaves out is guessed from the ports' names.

mod bus;
mod keys;
mod spellings;
mod step;
mod text;

use std::collections::BTreeMap;
use std::fmt;

use cryptosim_ops::form::Form;
use cryptosim_ops::scheme::{Hash, Nonce, Padding};
use cryptosim_ops::{ALL, Field, Op, WordOrder, describe};
use cryptosim_text::{FileError, List, Toml, one_or_many};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

pub(crate) use self::bus::{Bus, BusKind};
pub(crate) use self::spellings::Clock;
pub use self::spellings::FileList;
use self::spellings::{dotted, one_or_list, some_list};
pub(crate) use self::step::{Action, Step, Test, Transfer};
use crate::{Edition, Literal, Promise};

/// In place of a pin, it stops a guess.
pub(crate) const NONE: &str = "none";

/// The value of an input that the user has yet to settle.
pub(crate) const OPEN: &str = "?";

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
    #[serde(skip_serializing_if = "is_default", deserialize_with = "one_or_many")]
    pub sources: Vec<String>,
    /// Files that list more of them, which are read first.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "one_or_many")]
    pub lists: Vec<FileList>,
    /// The edition of its VHDL.
    pub vhdl: Option<Edition>,
    /// Modules that stand beside the top, as `glbl` does.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "one_or_many")]
    pub other_tops: Vec<String>,
    /// Folders of included files.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "one_or_many")]
    pub includes: Vec<String>,
    /// Macros, each as `NAME` or `NAME=VALUE`.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "one_or_many")]
    pub defines: Vec<String>,
    /// The bench's own comes first.
    #[serde(deserialize_with = "some_list", serialize_with = "one_or_list")]
    pub(crate) clock: Option<Vec<Clock>>,
    #[serde(deserialize_with = "some_list", serialize_with = "one_or_list")]
    pub(crate) reset: Option<Vec<String>>,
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
    /// The files or patterns of each VHDL library but `work`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub libraries: BTreeMap<String, List<String>>,
    /// Parameters or generics of the top, and of its ports that are interfaces.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "dotted")]
    pub parameters: BTreeMap<String, Scalar>,
    /// The vectors that the core takes.
    #[serde(skip_serializing_if = "is_default")]
    pub domain: Domain,
    /// How it holds numbers.
    #[serde(skip_serializing_if = "is_default")]
    pub values: Form,
    /// By pin: a constant, or a value of the vector, held while the core works. A key with a `*` is a pattern.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "dotted")]
    pub(crate) inputs: BTreeMap<String, Scalar>,
    /// The pins that those patterns have taken.
    #[serde(skip)]
    pub(crate) matched: BTreeMap<String, Scalar>,
    #[serde(skip_serializing_if = "is_default", deserialize_with = "dotted")]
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
    /// The width of operands that are in two's complement, likewise.
    pub signed_bits: Option<Scalar>,
    /// log₂R, likewise.
    pub r_bits: Option<Scalar>,
    /// What made the digests.
    pub hash: Option<Hash>,
    /// That of RSA signatures.
    pub padding: Option<Padding>,
    /// Where a signer's nonces come from.
    pub nonce: Option<Nonce>,
    /// The length of every message, as a size.
    pub message_bytes: Option<Scalar>,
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
    /// It marks the last word of a job.
    pub(crate) in_last: Option<String>,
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

/// A memory outside the core, which the core addresses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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

    /// Ties every input low that nothing else drives.
    pub fn tie_low(&mut self) {
        self.inputs.entry("*".to_owned()).or_insert(Scalar::Integer(0));
    }

    /// Whether `other` drives its core as this does, whatever pins take the operands.
    pub fn has_control_of(&self, other: &Self) -> bool {
        let control = |file: &Self| {
            let constants =
                file.inputs.iter().filter(|it| matches!(it.1, Scalar::Integer(_)) && it.0 != "*");
            // Pins that are only watched drive nothing.
            let handshake = Handshake { out_last: None, ..file.handshake.clone() };
            let (memories, bus) = (file.memory.len(), file.bus.control());
            (file.clock.clone(), file.reset.clone(), handshake, bus, memories, constants.count())
        };
        control(self) == control(other)
    }

    pub(crate) fn clocks(&self) -> impl Iterator<Item = &Clock> {
        self.clock.iter().flatten().filter(|it| it.pin != NONE)
    }

    pub(crate) fn resets(&self) -> impl Iterator<Item = &str> {
        self.reset.iter().flatten().map(String::as_str).filter(|&it| it != NONE)
    }

    pub(crate) fn error_pins(&self) -> impl Iterator<Item = &str> {
        self.errors.iter().flatten().map(String::as_str).filter(|&it| it != NONE)
    }

    /// Each input pin that has a value, be it by its name or by a pattern.
    pub(crate) fn driven(&self) -> impl Iterator<Item = (&String, &Scalar)> {
        self.inputs.iter().filter(|(pin, _)| !pin.contains('*')).chain(&self.matched)
    }

    /// Every pin that the file names.
    pub(crate) fn pins(&self) -> Vec<&str> {
        let Handshake { start, in_ready, in_last, idle, done, out_ready, out_last, enable, .. } =
            &self.handshake;
        let mut keys = vec![start, in_ready, in_last, idle, done, out_ready, out_last, enable];
        keys.extend(self.bus.pins());
        for it in &self.memory {
            keys.extend([&it.read_data, &it.read, &it.write, &it.write_data, &it.write_address]);
        }
        let tables = self.driven().map(|it| it.0).chain(self.outputs.keys());
        let tables = tables.chain(self.memory.iter().map(|it| &it.address));
        let tables = tables.chain(self.clocks().map(|it| &it.pin)).map(String::as_str);
        let steps = self.recipe.iter().flat_map(|step| step.action.pins());
        let lists = self.resets().chain(self.error_pins());
        keys.into_iter().filter_map(named).chain(tables).chain(steps).chain(lists).collect()
    }

    /// The name of every value that the file moves in or out.
    pub(crate) fn values(&self) -> Vec<String> {
        let held = self.memory.iter().flat_map(|memory| memory.holds.keys().cloned());
        let steps = self.recipe.iter().flat_map(|step| step.action.values());
        let ports = self.driven().map(|(_, value)| value.to_string());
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

    #[test]
    fn what_is_written_reads_the_same() {
        let text = "lists = ['a.f', { file = 'b.f', from = '..' }]
            vhdl = '08'
            clock = ['clk', { pin = 'fast', period = '400 MHz' }]
            reset = '!rst_n'
            libraries.lib = 'a.vhd'
            parameters.bus.W = 8
            values = { compare = 'signed', bound = '2N' }
            inputs = { job.a = 'a', 'job.b[7:0]' = 'b', '*' = 0 }";
        let file = CoreFile::parse(text).unwrap();
        assert_eq!(Vec::from_iter(file.inputs.keys()), ["*", "job.a", "job.b[7:0]"]);
        assert_eq!(file.clocks().last().unwrap().period, Some(2.5));
        let again = CoreFile::parse(&file.text()).unwrap();
        assert_eq!(format!("{:?}", CoreFile { format: None, ..again }), format!("{file:?}"));
    }
}
