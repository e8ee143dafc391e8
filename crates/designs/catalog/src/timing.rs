//! A design's clock and area from a timing table.

use std::sync::{Mutex, PoisonError};

use cryptosim_kernel::{Blocks, Form, Setting, Standing};
use cryptosim_timing::{
    Basis, Device, Estimate, Figure, Names, OptionName, Resource, Size, Table, TableError,
};
use itertools::Itertools;

use crate::{Arch, Choice, Flag, block};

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
    let lists = |flag: &Flag| (Vec::from_iter(flag.words().map(|it| it.name)), parts(&flag.owners));
    let lists: Vec<_> = Flag::all().iter().map(lists).collect();
    let options = Flag::all().iter().zip(&lists);
    let mut options: Vec<_> = options
        .map(|(flag, (words, parts))| OptionName { name: &flag.long, words, parts })
        .collect();
    let (buses, of_blocks) = (block::Bus::ALL.map(block::Bus::name), block::PARTS.map(|it| it.1));
    options.extend([("job", &block::JOBS[..]), ("bus", &buses)].map(|(name, words)| OptionName {
        name,
        words,
        parts: &of_blocks,
    }));
    Table::parse(text, name, Names { parts: &parts(Arch::ALL), options: &options })
}

/// Those of all these `designs`, each once.
fn parts(designs: &[Arch]) -> Vec<&'static str> {
    let bare = designs.iter().flat_map(|arch| arch.description().parts).copied();
    bare.chain(designs.iter().filter_map(|&arch| block::part(arch).ok())).unique().collect()
}

/// The shipped table of `device`.
pub fn of_device(device: &Device) -> Table {
    shipped(device.family.table).clone().on(device)
}

/// The parameters of `choice`, as a row's `options` name them.
pub fn options(choice: Choice) -> Vec<(&'static str, String)> {
    let option =
        |it: Setting| Some((Flag::named(it.parameter.name)?.long.as_str(), it.to_string()));
    choice.settings().iter().filter_map(option).collect()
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

pub(crate) fn size<'a>(blocks: &'a Blocks, options: &'a [(&'static str, String)]) -> Size<'a> {
    let Blocks { bits, word_bits, stored_spare_bits, units, .. } = *blocks;
    Size { bits, word_bits, stored_spare_bits, units, options, pieces: &blocks.pieces }
}

/// What `table`, or else the shipped one, says of the `blocks` of `choice`.
pub fn estimate(choice: Choice, blocks: &Blocks, table: Option<&Table>) -> Estimate {
    let options = options(choice);
    let size = size(blocks, &options);
    let rows = table.unwrap_or_else(|| shipped(blocks.table));
    let mut estimate = rows.estimate(&blocks.parts, &blocks.additions, size);
    // DSPs that were typed without their S are those of the usual one. A wider word takes many more.
    let has_dsps = blocks.pieces.iter().any(|it| matches!(it.form, Form::Multiplier { .. }));
    let is_usual = choice.settings().find("s").is_none_or(Setting::is_default);
    if has_dsps && !is_usual && rows.has_unsized_dsps(&blocks.parts) {
        estimate.blocks.clear();
    }
    for block in &mut estimate.blocks {
        relabel(block.t_ck_ns.as_mut(), blocks.clock, table.is_none());
        relabel(block.area.as_mut(), blocks.area, table.is_none());
        if let Standing::Scaled(percent) = blocks.area {
            let scaled =
                |kind: Resource| kind.of(block.resources).map(|it| it * u64::from(percent));
            block.resources = Resource::gather(|kind| scaled(kind).map(|it| it.div_ceil(100)));
        }
    }
    if let (None, Some(count), [first, ..]) = (table, blocks.memories, &mut estimate.blocks[..]) {
        first.resources.brams = Some(count as u64);
    }
    estimate
}

fn relabel(figure: Option<&mut Figure>, standing: Standing, is_shipped: bool) {
    let Some(figure) = figure.filter(|it| it.basis != Basis::Given) else { return };
    match standing {
        Standing::Extrapolated if is_shipped => figure.basis = Basis::Extrapolated,
        Standing::Estimated if is_shipped => figure.basis = Basis::Estimated,
        Standing::Scaled(percent) => {
            figure.value *= f64::from(percent) / 100.0;
            figure.basis = Basis::Estimated;
        }
        Standing::Measured | Standing::Extrapolated | Standing::Estimated => {}
    }
}
