//! A design's clock and area from a timing table.

use std::sync::{Mutex, PoisonError};

use cryptosim_kernel::{Blocks, Standing};
use cryptosim_timing::{Basis, Device, Estimate, Figure, Names, Size, Table, TableError};

use crate::{Arch, Choice, Flag};

/// A user's table of each block's T_CK and area on one device.
// The library's face of a `Table`, whose other methods are not part of the stable interface.
#[derive(Clone, Debug)]
pub struct UserTable(pub(crate) Table);

impl UserTable {
    /// Reads a table from TOML or CSV. `name` stands as its source unless it gives one.
    pub fn parse(text: &str, name: &str) -> Result<Self, TableError> {
        parse(text, name).map(Self)
    }
}

/// What is behind `table`.
pub fn rows(table: &UserTable) -> &Table {
    &table.0
}

/// Reads a user's table, whose rows may be for the parts of any design.
pub fn parse(text: &str, name: &str) -> Result<Table, TableError> {
    let mut parts = Vec::new();
    for part in Arch::ALL.iter().flat_map(|arch| arch.description().parts) {
        if !parts.contains(part) {
            parts.push(*part);
        }
    }
    let words: Vec<Vec<&str>> =
        Flag::all().iter().map(|flag| flag.words().map(|word| word.name).collect()).collect();
    let options: Vec<_> =
        Flag::all().iter().zip(&words).map(|(flag, it)| (flag.name, &it[..])).collect();
    Table::parse(text, name, Names { parts: &parts, options: &options })
}

/// The shipped table of `device`.
pub fn of_device(device: &Device) -> Table {
    shipped(cryptosim_data::ECP5_TIMING).clone().on(device)
}

/// The parameters of `choice`, as a row's `options` name them.
pub fn options(choice: Choice) -> Vec<(&'static str, String)> {
    choice.settings().iter().map(|it| (it.parameter.name, it.to_string())).collect()
}

/// The shipped table with this `text`. Each is read once.
pub fn shipped(text: &'static str) -> &'static Table {
    static READ: Mutex<Vec<(&str, &Table)>> = Mutex::new(Vec::new());
    let mut read = READ.lock().unwrap_or_else(PoisonError::into_inner);
    let known = read.iter().find(|(known, _)| *known == text).map(|&(_, table)| table);
    known.unwrap_or_else(|| {
        let table = &*Box::leak(Box::new(Table::published(text)));
        read.push((text, table));
        table
    })
}

pub(crate) fn size<'a>(blocks: &Blocks, options: &'a [(&'static str, String)]) -> Size<'a> {
    let Blocks { bits, word_bits, stored_spare_bits, units, .. } = *blocks;
    Size { bits, word_bits, stored_spare_bits, units, options }
}

/// What `table`, or else the shipped one, says of the `blocks` of `choice`.
pub fn estimate(choice: Choice, blocks: &Blocks, table: Option<&Table>) -> Estimate {
    let options = options(choice);
    let size = size(blocks, &options);
    let rows = table.unwrap_or_else(|| shipped(blocks.table));
    let mut estimate = rows.estimate(&blocks.parts, &blocks.additions, size);
    if table.is_none() {
        for block in &mut estimate.blocks {
            relabel(block.t_ck_ns.as_mut(), blocks.clock);
            relabel(block.area.as_mut(), blocks.area);
        }
    }
    estimate
}

fn relabel(figure: Option<&mut Figure>, standing: Standing) {
    let Some(figure) = figure else { return };
    figure.basis = match standing {
        Standing::Measured => figure.basis,
        Standing::Extrapolated => Basis::Extrapolated,
        Standing::Estimated => Basis::Estimated,
    };
}
