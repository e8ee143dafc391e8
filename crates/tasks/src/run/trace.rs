//! Tables of values that are handed over row by row while a design runs, and never kept.

use std::io;
use std::ops::ControlFlow;

use cryptosim_catalog::host::to_integer;
use cryptosim_kernel::{Bits, Position};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::Observer;
use crate::fields::Hex;

/// A front end's side of a run. An error from it ends the run.
pub trait TraceSink: Observer {
    /// Rows of this `layout` follow. A run has at most one trace.
    fn open_trace(&mut self, layout: &Layout) -> io::Result<()>;

    /// The next row. A break says that nobody reads on, so that the run may go at full speed.
    fn row(&mut self, row: &Row<'_>) -> io::Result<ControlFlow<()>>;

    /// The traced job has ended, and its result has been checked.
    fn close_trace(&mut self) -> io::Result<()>;
}

/// What is known of a trace before its first row.
#[derive(Clone, Debug)]
pub struct Layout {
    /// What each row stands for.
    pub kind: RowKind,
    /// No row has a later cycle.
    pub last_cycle: u64,
    /// The values in each row.
    pub columns: Vec<Column>,
}

/// What the rows of a trace stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    /// The Montgomery products of an exponentiation.
    Product,
    /// The commands of a program on a curve.
    Command,
    /// Every clock.
    Cycle,
}

impl RowKind {
    /// The heading of the rows' labels.
    pub fn label_name(self) -> &'static str {
        match self {
            Self::Product => "product",
            Self::Command => "command",
            Self::Cycle => "position",
        }
    }
}

/// A result, a register or a memory.
#[derive(Clone, Debug)]
pub struct Column {
    /// Its heading: for a signal, the path.
    pub name: String,
    /// A memory's depth, and otherwise 1.
    pub words: usize,
    /// The bits in each word.
    pub word_bits: usize,
}

/// One row. JSON has it as an object with `cycle`, the label, and each column in hexadecimal.
#[derive(Clone, Debug)]
pub struct Row<'a> {
    /// The trace that it belongs to.
    pub layout: &'a Layout,
    /// The cycle on which the values stand in their registers.
    pub cycle: u64,
    /// Which product, command or step of the controller it shows.
    pub label: Label,
    /// One for each column.
    pub values: &'a [Bits],
}

/// What tells a row from the others, besides its cycle.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Label {
    /// A product's number, from 0.
    Index(usize),
    /// A command, or the controller's position.
    Words(String),
}

impl From<Option<Position>> for Label {
    fn from(position: Option<Position>) -> Self {
        Self::Words(position.map_or("done".to_owned(), |position| position.to_string()))
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("cycle", &self.cycle)?;
        object.serialize_entry(self.layout.kind.label_name(), &self.label)?;
        for (column, value) in self.layout.columns.iter().zip(self.values) {
            object.serialize_entry(&column.name, &Hex(to_integer(value)))?;
        }
        object.end()
    }
}
