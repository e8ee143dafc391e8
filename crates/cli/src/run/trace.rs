//! Printing a trace while its design runs.

use std::io::{self, IsTerminal};
use std::iter::zip;
use std::ops::ControlFlow;

use cryptosim_kernel::Bits;
use cryptosim_tasks::Observer;
use cryptosim_tasks::run::trace::{Column, Label, Layout, Row, RowKind, TraceSink};

use crate::console::Console;
use crate::layout;

/// Fits `loop: product 1025, iteration 1026, word 128`.
const POSITION_WIDTH: usize = 44;

/// Fits `multiplier 15: table1_3x = table1_3y * inverse`.
const COMMAND_WIDTH: usize = 46;

/// The table is streamed, so its widths come from the registers and not from the values.
#[derive(Default)]
pub(crate) struct Table {
    alignments: String,
    widths: Vec<usize>,
    has_rows: bool,
}

impl Table {
    fn line(&self, cells: &[String]) -> String {
        layout::line(&self.alignments, &self.widths, cells)
    }
}

impl TraceSink for Console {
    fn open_trace(&mut self, Layout { kind, last_cycle, columns }: &Layout) -> io::Result<()> {
        // A progress bar would be drawn among the rows.
        if io::stdout().is_terminal() {
            self.end();
        }
        if self.is_json() {
            return self.begin_array("trace").map_err(with_cause);
        }
        let (label_width, alignment) = match kind {
            RowKind::Product => (0, '>'),
            RowKind::Command => (COMMAND_WIDTH, '<'),
            RowKind::Cycle => (POSITION_WIDTH, '<'),
        };
        let mut names = vec!["cycle".to_owned(), kind.label_name().to_owned()];
        names.extend(columns.iter().map(|column| column.name.clone()));
        let values = columns.iter().map(|column| digits(column, &Bits::default()).len());
        let widths = [last_cycle.to_string().len(), label_width].into_iter().chain(values);
        self.trace.widths = widths.zip(&names).map(|(width, name)| width.max(name.len())).collect();
        self.trace.alignments = format!(">{alignment}{}", "<".repeat(columns.len()));
        self.line(self.trace.line(&names)).map_err(with_cause)
    }

    fn row(&mut self, row: &Row<'_>) -> io::Result<ControlFlow<()>> {
        let printed = if self.is_json() {
            let comma = if std::mem::replace(&mut self.trace.has_rows, true) { ',' } else { ' ' };
            self.line(format_args!("   {comma}{}", serde_json::to_string(row)?))
        } else {
            let label = match &row.label {
                Label::Index(index) => index.to_string(),
                Label::Words(words) => words.clone(),
            };
            let mut cells = vec![row.cycle.to_string(), label];
            cells.extend(zip(&row.layout.columns, row.values).map(|(it, value)| digits(it, value)));
            self.line(self.trace.line(&cells))
        };
        printed.map_err(with_cause)?;
        Ok(if self.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn close_trace(&mut self) -> io::Result<()> {
        if self.is_json() { Ok(()) } else { self.line("").map_err(with_cause) }
    }
}

fn with_cause(error: anyhow::Error) -> io::Error {
    io::Error::other(format!("{error:#}"))
}

/// Highest word first, with `_` between words wider than a bit.
fn digits(&Column { words, word_bits: bits, .. }: &Column, value: &Bits) -> String {
    let word = |word: usize| {
        let limbs: Vec<u64> = value.field(word * bits, bits).collect();
        let digits: String = limbs.iter().rev().map(|limb| format!("{limb:016x}")).collect();
        digits[digits.len() - bits.div_ceil(4)..].to_owned()
    };
    (0..words).rev().map(word).collect::<Vec<_>>().join(if bits > 1 { "_" } else { "" })
}
