//! Value change dumps, IEEE 1364.

use std::io::{self, Write};

use super::sink::{Declaration, Sink, WRITER};

pub(crate) struct Vcd<W> {
    out: W,
    /// Each variable's identifier and line end.
    suffixes: Vec<Vec<u8>>,
}

impl<W: Write> Vcd<W> {
    pub(crate) fn new(mut out: W, declarations: &[Declaration]) -> io::Result<Self> {
        writeln!(out, "$version {WRITER} $end\n$timescale 1ps $end")?;
        let mut suffixes = Vec::new();
        for declaration in declarations {
            match declaration {
                Declaration::Scope(name) => writeln!(out, "$scope module {name} $end")?,
                Declaration::EndScope => writeln!(out, "$upscope $end")?,
                Declaration::Variable { name, width } => {
                    let code = identifier(suffixes.len());
                    writeln!(out, "$var reg {width} {code} {name} $end")?;
                    suffixes.push(format!("{code}\n").into_bytes());
                }
            }
        }
        writeln!(out, "$enddefinitions $end")?;
        Ok(Self { out, suffixes })
    }
}

/// Letters only, so that no identifier looks like a time or a keyword.
fn identifier(variable: usize) -> String {
    let digits = std::iter::successors(Some(variable), |&rest| (rest >= 26).then_some(rest / 26));
    digits.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect()
}

impl<W: Write> Sink for Vcd<W> {
    fn time(&mut self, picoseconds: u64) -> io::Result<()> {
        writeln!(self.out, "#{picoseconds}")
    }

    fn change(&mut self, variable: usize, digits: &[u8]) -> io::Result<()> {
        if digits.len() == 1 {
            self.out.write_all(digits)?;
        } else {
            let first = digits.iter().position(|&digit| digit != b'0').unwrap_or(digits.len() - 1);
            self.out.write_all(b"b")?;
            self.out.write_all(&digits[first..])?;
            self.out.write_all(b" ")?;
        }
        self.out.write_all(&self.suffixes[variable])
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.out.flush()
    }
}
