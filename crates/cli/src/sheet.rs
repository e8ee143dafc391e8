//! The choice of how to print a table.

use clap::ValueEnum;
use cryptosim_tasks::sheet::Sheet;

use crate::layout::table;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Format {
    Text,
    #[value(alias = "md")]
    Markdown,
    Csv,
    Json,
}

impl Format {
    /// A table between paragraphs.
    pub(crate) fn table(self, sheet: &Sheet) -> String {
        if self == Self::Markdown {
            sheet.markdown()
        } else {
            table(&sheet.alignments, &sheet.rows)
        }
    }
}
