//! Tables of values that are printed while a design runs.

use anyhow::Result;
use cryptosim_catalog::host::to_integer;
use cryptosim_kernel::{Bits, Model};
use serde_json::Value;

use crate::console::Console;
use crate::layout;

/// Fits `loop: product 1025, iteration 1026, word 128`.
const POSITION_WIDTH: usize = 44;

/// The name and least width of a table's labels, then the name and bits of each value.
pub(super) type Columns<'a> = ((&'a str, usize), &'a [(&'a str, usize)]);

struct Column {
    name: String,
    /// The words of a value, and the bits in each.
    shape: (usize, usize),
    width: usize,
}

impl Column {
    fn new(name: &str, shape: (usize, usize), least_width: usize) -> Self {
        let mut column = Self { name: name.to_owned(), shape, width: 0 };
        column.width = column.show(&Bits::default()).len().max(name.len()).max(least_width);
        column
    }

    /// Highest word first, with `_` between words wider than a bit.
    fn show(&self, value: &Bits) -> String {
        let (words, bits) = self.shape;
        let word = |word: usize| {
            let limbs: Vec<u64> = value.field(word * bits, bits).collect();
            let digits: String = limbs.iter().rev().map(|limb| format!("{limb:016x}")).collect();
            digits[digits.len() - bits.div_ceil(4)..].to_owned()
        };
        (0..words).rev().map(word).collect::<Vec<_>>().join(if bits > 1 { "_" } else { "" })
    }
}

/// A table that is streamed, so its widths come from the registers and not from the values.
pub(super) struct Trace {
    columns: Vec<Column>,
    alignments: String,
    rows: u64,
}

impl Trace {
    /// A table of results. Labels of no least width are numbers.
    pub(super) fn of_results(
        ((label, width), values): Columns<'_>,
        last_cycle: u64,
        console: &mut Console,
    ) -> Result<Self> {
        let values = values.iter().map(|&(name, bits)| (name, (1, bits)));
        Self::begin(last_cycle, (label, width, if width == 0 { '>' } else { '<' }), values, console)
    }

    pub(super) fn of_cycles(
        (model, selected): (&dyn Model, &[usize]),
        last_cycle: u64,
        console: &mut Console,
    ) -> Result<Self> {
        let signals = selected.iter().map(|&index| &model.signals()[index]);
        let values =
            signals.map(|signal| (signal.path.as_str(), (signal.depth.unwrap_or(1), signal.width)));
        Self::begin(last_cycle, ("position", POSITION_WIDTH, '<'), values, console)
    }

    fn begin<'a>(
        last_cycle: u64,
        (label, label_width, label_alignment): (&str, usize, char),
        values: impl IntoIterator<Item = (&'a str, (usize, usize))>,
        console: &mut Console,
    ) -> Result<Self> {
        let counter = |name, width| Column::new(name, (0, 0), width);
        let mut columns =
            vec![counter("cycle", last_cycle.to_string().len()), counter(label, label_width)];
        columns.extend(values.into_iter().map(|(name, shape)| Column::new(name, shape, 0)));
        let alignments = format!(">{label_alignment}{}", "<".repeat(columns.len() - 2));
        let trace = Self { columns, alignments, rows: 0 };
        if console.is_json() {
            console.begin_array("trace")?;
        } else {
            let names: Vec<String> =
                trace.columns.iter().map(|column| column.name.clone()).collect();
            trace.print(&names, console)?;
        }
        Ok(trace)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows == 0
    }

    pub(super) fn cycle(
        &mut self,
        (model, selected): (&dyn Model, &[usize]),
        console: &mut Console,
    ) -> Result<()> {
        let position = model.position().map_or("done".to_owned(), |position| position.to_string());
        let values = selected.iter().map(|&index| {
            let mut value = Bits::default();
            model.read(index, &mut value);
            value
        });
        self.row(model.cycles().total(), position.into(), values, console)
    }

    pub(super) fn row(
        &mut self,
        cycle: u64,
        label: Value,
        values: impl IntoIterator<Item = Bits>,
        console: &mut Console,
    ) -> Result<()> {
        let values = values.into_iter();
        self.rows += 1;
        if console.is_json() {
            let cells = [cycle.into(), label]
                .into_iter()
                .chain(values.map(|value| format!("{:x}", to_integer(&value)).into()));
            let row: Value = self
                .columns
                .iter()
                .map(|column| column.name.as_str())
                .zip::<Vec<Value>>(cells.collect())
                .collect();
            return console
                .line(format_args!("   {}{row}", if self.rows == 1 { ' ' } else { ',' }));
        }
        let mut cells = vec![
            cycle.to_string(),
            label.as_str().map_or_else(|| label.to_string(), str::to_owned),
        ];
        cells.extend(values.zip(&self.columns[2..]).map(|(value, column)| column.show(&value)));
        self.print(&cells, console)
    }

    fn print(&self, cells: &[String], console: &mut Console) -> Result<()> {
        let widths: Vec<usize> = self.columns.iter().map(|column| column.width).collect();
        console.line(layout::line(&self.alignments, &widths, cells))
    }
}
