//! The text of a sheet, in whichever format it has.

use cryptosim_ops::{Field, WordOrder};

use super::options::{Column, Format};
use super::sheet::Sheet;
use super::{c, text, verilog, vhdl};
use crate::Parameters;
use crate::vector::Vector;

impl Sheet {
    pub(crate) fn head(&self) -> String {
        let Parameters { op, bits, r_bits, seed, start, count, .. } = self.parameters;
        let mut head = self.comment(&format!(
            "cryptosim {op} vectors {start} to {}: K = {bits}, R = 2^{r_bits}, seed {seed}",
            start + count - 1
        ));
        if let Some(word_bits) = self.layout.split_bits {
            let end = if self.layout.word_order == WordOrder::LswFirst { "least" } else { "most" };
            head += &self.comment(&format!("{word_bits}-bit words, {end} significant first"));
        }
        let sizes = self.columns().iter().map(|Column { name, bits, words, .. }| {
            match self.layout.split_bits {
                Some(_) => format!("{name} ({words} word{})", if *words == 1 { "" } else { "s" }),
                None => format!("{name} ({bits} bits)"),
            }
        });
        head += &self.comment(&format!("each vector: {}", sizes.collect::<Vec<_>>().join(", ")));
        head + &match self.layout.format {
            Format::Verilog => verilog::head(self),
            Format::Vhdl => vhdl::head(self),
            Format::C => c::head(self),
            Format::Csv => text::csv_head(self),
            Format::Readmemh | Format::Readmemb | Format::Lines | Format::Nist => String::new(),
        }
    }

    /// The entry of the vector that is `position` places after the set's first.
    pub(crate) fn entry(&self, vector: &Vector, position: u64) -> String {
        let comment =
            self.comment(&format!("{}: {}", vector.values[&Field::Index], vector.tags.join(" ")));
        match self.layout.format {
            Format::Readmemh | Format::Readmemb | Format::Lines => {
                comment + &text::numbers(self, vector)
            }
            Format::Csv => comment + &text::csv_row(self, vector),
            Format::Nist => comment + &text::named(self, vector),
            Format::Verilog => comment + &verilog::entry(self, vector, position),
            Format::Vhdl => comment + &vhdl::entry(self, vector, position),
            Format::C => comment + &c::entry(self, vector),
        }
    }

    /// The tail, in pieces, since it may have a line for each vector.
    pub(crate) fn tail(&self) -> Box<dyn Iterator<Item = String> + '_> {
        match self.layout.format {
            Format::Verilog => Box::new(verilog::tail(self)),
            Format::Vhdl => Box::new(std::iter::once(vhdl::TAIL.to_owned())),
            Format::C => Box::new(std::iter::once(c::TAIL.to_owned())),
            Format::Readmemh | Format::Readmemb | Format::Lines | Format::Csv | Format::Nist => {
                Box::new(std::iter::empty())
            }
        }
    }

    fn comment(&self, text: &str) -> String {
        let marker = match self.layout.format {
            Format::Readmemh | Format::Readmemb | Format::Verilog | Format::C => "//",
            Format::Vhdl => "--",
            Format::Lines | Format::Csv | Format::Nist => "#",
        };
        if self.layout.comments { format!("{marker} {text}\n") } else { String::new() }
    }
}
