//! Reading a simulator's waveform as a stream, so that memory does not grow with its length.

mod fst;
mod name;
mod tokens;
mod vcd;

use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

pub(crate) use self::name::{Name, Span, split_index};

/// Four times the largest memory of any model.
pub(crate) const WIDEST: usize = 1 << 24;

/// Why a waveform cannot be compared. The text names the cure.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self(cause.to_string())
    }
}

/// A vector of bits as a waveform declares it. It may be a slice or a word of a register.
#[derive(Clone, Debug)]
pub struct Variable {
    /// As the file has it, with dots between the scopes.
    pub name: String,
    /// The same in one spelling for all simulators.
    pub(crate) path: String,
    /// Its bits.
    pub width: usize,
    /// Their range, if the file gives one that fits them.
    pub(crate) span: Option<Span>,
    /// Variables on one net share it.
    pub(crate) net: usize,
}

impl Variable {
    fn new(scopes: &[String], name: &str, width: usize, net: usize) -> Result<Self, Error> {
        let mut name = scopes.iter().flat_map(|it| [it, "."]).chain([name]).collect::<String>();
        name.retain(|letter| letter != ' ');
        if width > WIDEST {
            return Err(Error(format!(
                "{name} has {width} bits, which is beyond the limit of {WIDEST}"
            )));
        }
        // In `\sum[7:4] [3:0]`, the range within the escaped name is the register's.
        let Name { path, spans } = Name::new(&name);
        let span = spans.into_iter().find(|span| span.width() == width);
        Ok(Self { name, path, width, span, net })
    }
}

/// What a stream tells its reader. Either call may end it.
pub(crate) trait Listener {
    /// The changes that follow are at this later time.
    fn time(&mut self, ticks: u64) -> ControlFlow<()>;

    /// A net's digits, highest first and perhaps without their leading ones. Gives whether they are valid.
    fn change(&mut self, slot: usize, digits: &[u8]) -> bool;

    /// The file ends on a word that may be the start of a longer one.
    fn cut(&mut self);
}

enum Body {
    Vcd(vcd::Body),
    Fst(Box<fst::Body>),
}

/// A waveform whose header has been read.
pub struct Dump {
    /// Its variables of bits.
    pub variables: Vec<Variable>,
    /// Its integers of which it holds only the low bit, as GHDL's FST does. They count as absent.
    low_bits: Vec<Variable>,
    /// A tick in femtoseconds, if it has a timescale.
    pub tick_fs: Option<u128>,
    /// Whether cryptosim wrote it.
    pub(crate) is_ours: bool,
    body: Body,
}

impl Dump {
    /// Tells the format from the contents. A VCD may be a pipe.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (mut file, mut head) = (File::open(path)?, Vec::new());
        file.by_ref().take(4).read_to_end(&mut head)?;
        let refuse = |cause: &str| Err(Error(cause.to_owned()));
        match head[..] {
            [] => refuse("it is empty; check that the simulation ran and closed it"),
            [0x1f, 0x8b, ..] => refuse("it is compressed with gzip; unpack it, or pipe it in"),
            [b'G', b'H', b'D', b'L'] => refuse("it is a GHW file; run GHDL with --vcd or --fst"),
            [kind @ (0 | fst::WRAPPED), 0, 0, 0] => fst::open(file, kind == fst::WRAPPED),
            [0xef, 0xbb, 0xbf, first] => vcd::open(Box::new(io::Cursor::new([first]).chain(file))),
            _ => vcd::open(Box::new(io::Cursor::new(head).chain(file))),
        }
    }

    /// What to add to a message about an absent signal, if some are absent through the format.
    pub(crate) fn advice(&self) -> String {
        let names: Vec<&str> = self.low_bits.iter().take(6).map(|it| it.name.as_str()).collect();
        if names.is_empty() {
            return String::new();
        }
        format!(
            "; GHDL writes only the low bit of an integer to FST, so run it with --vcd to compare {}{}",
            names.join(", "),
            if self.low_bits.len() > names.len() { " and more" } else { "" }
        )
    }

    /// Streams the changes of the `nets`, each under its place in that list.
    pub(crate) fn stream(self, nets: &[usize], listener: &mut impl Listener) -> Result<(), Error> {
        let count = self.variables.iter().map(|variable| variable.net + 1).max();
        let mut slots = vec![None; count.unwrap_or(0)];
        nets.iter().enumerate().for_each(|(slot, &net)| slots[net] = Some(slot));
        match self.body {
            Body::Vcd(body) => body.stream(&slots, listener),
            Body::Fst(body) => body.stream(&slots, listener),
        }
    }
}
