//! Reading a simulator's waveform as a stream, so that memory does not grow with its length.

mod fst;
mod header;
mod listener;
mod name;
mod tokens;
mod vcd;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use self::header::Header;
pub(crate) use self::header::{Variable, WIDEST};
pub(crate) use self::listener::Listener;
pub(crate) use self::name::{Name, Span, split_index};
use crate::Error;

enum Body {
    Vcd(vcd::Body),
    Fst(Box<fst::Body>),
}

/// A waveform whose header has been read.
pub struct Dump {
    pub(crate) header: Header,
    body: Body,
}

impl Dump {
    /// Tells the format from the contents. A VCD may be a pipe.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (mut file, mut head) = (File::open(path)?, Vec::new());
        file.by_ref().take(4).read_to_end(&mut head)?;
        let refuse = |cause: &str| Err(Error::malformed(cause));
        let vcd =
            |input| vcd::open(input).map(|(header, body)| Self { header, body: Body::Vcd(body) });
        match head[..] {
            [] => refuse("it is empty; check that the simulation ran and closed it"),
            [0x1f, 0x8b, ..] => refuse("it is compressed with gzip; unpack it, or pipe it in"),
            [b'G', b'H', b'D', b'L'] => refuse("it is a GHW file; run GHDL with --vcd or --fst"),
            [kind @ (0 | fst::WRAPPED), 0, 0, 0] => {
                let (header, body) = fst::open(file, kind == fst::WRAPPED)?;
                Ok(Self { header, body: Body::Fst(Box::new(body)) })
            }
            [0xef, 0xbb, 0xbf, first] => vcd(Box::new(io::Cursor::new([first]).chain(file))),
            _ => vcd(Box::new(io::Cursor::new(head).chain(file))),
        }
    }

    /// A tick in femtoseconds, if it has a timescale.
    pub fn tick_fs(&self) -> Option<u128> {
        self.header.tick_fs
    }

    /// What to add to a message about an absent signal, if some are absent through the format.
    pub(crate) fn advice(&self) -> String {
        let low_bits = &self.header.low_bits;
        let names: Vec<&str> = low_bits.iter().take(6).map(|it| it.name.as_str()).collect();
        if names.is_empty() {
            return String::new();
        }
        format!(
            "; GHDL writes only the low bit of an integer to FST, so run it with --vcd to compare {}{}",
            names.join(", "),
            if low_bits.len() > names.len() { " and more" } else { "" }
        )
    }

    /// Streams the changes of the `nets`, each under its place in that list.
    pub(crate) fn stream(self, nets: &[usize], listener: &mut impl Listener) -> Result<(), Error> {
        let count = self.header.variables.iter().map(|variable| variable.net + 1).max();
        let mut slots = vec![None; count.unwrap_or(0)];
        nets.iter().enumerate().for_each(|(slot, &net)| slots[net] = Some(slot));
        match self.body {
            Body::Vcd(body) => body.stream(&slots, listener),
            Body::Fst(body) => body.stream(&slots, listener),
        }
    }
}
