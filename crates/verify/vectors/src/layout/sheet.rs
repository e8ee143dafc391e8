//! One file of a layout, and what its formats share.

use cryptosim_ops::{Kind, Role, WordOrder, describe};
use num_bigint::BigUint;

use super::options::{Column, Files, Layout};
use crate::Parameters;
use crate::vector::Vector;
use crate::words::Words;

/// A file is its head, an entry for each vector, and its tail.
pub(crate) struct Sheet {
    pub(crate) name: String,
    pub(super) layout: Layout,
    pub(super) parameters: Parameters,
}

impl Layout {
    /// The files of this layout.
    pub(crate) fn sheets(&self, parameters: &Parameters) -> Vec<Sheet> {
        let columns = || self.fields.iter().cloned();
        let groups = match self.files {
            Files::One => vec![("vectors".to_owned(), self.fields.clone())],
            Files::PerField => {
                columns().map(|column| (column.name.clone(), vec![column])).collect()
            }
            Files::InOut => {
                let role = |column: &Column| describe(parameters.op).spec(column.field).role;
                let (outputs, inputs) = columns().partition(|column| role(column) == Role::Output);
                vec![("inputs".to_owned(), inputs), ("outputs".to_owned(), outputs)]
            }
        };
        let sheet = |(stem, fields): (String, Vec<Column>)| Sheet {
            name: format!("{stem}.{}", self.format.extension()),
            layout: Self { fields, ..self.clone() },
            parameters: Parameters { cases: None, ..parameters.clone() },
        };
        groups.into_iter().filter(|(_, fields)| !fields.is_empty()).map(sheet).collect()
    }
}

impl Sheet {
    pub(super) fn columns(&self) -> &[Column] {
        &self.layout.fields
    }

    pub(super) fn kind(&self, column: &Column) -> Kind {
        describe(self.parameters.op).kind(column.field)
    }

    /// The words of a column in the file's order, or its whole value.
    pub(super) fn words(&self, column: &Column, vector: &Vector) -> Vec<BigUint> {
        let mut words =
            Words(column.bits / column.words).split(&vector.values[&column.field], column.words);
        if self.layout.word_order == WordOrder::MswFirst {
            words.reverse();
        }
        words
    }
}

/// Exactly the hexadecimal digits that `bits` bits take.
pub(super) fn hex(value: &BigUint, bits: usize) -> String {
    zero_padded(format!("{value:x}"), bits.div_ceil(4))
}

/// The formatter's own padding stops at 65,535 characters.
pub(super) fn zero_padded(digits: String, length: usize) -> String {
    "0".repeat(length.saturating_sub(digits.len())) + &digits
}

/// `value` as pieces of at most 256 bits with their widths, highest first. Compilers limit the
/// length of a literal.
pub(super) fn pieces(value: &BigUint, bits: usize) -> impl Iterator<Item = (BigUint, usize)> {
    let pieces = Words(256).split(value, bits.div_ceil(256)).into_iter().enumerate();
    pieces.map(move |(index, piece)| (piece, (bits - 256 * index).min(256))).rev()
}
