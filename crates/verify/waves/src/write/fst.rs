//! GTKWave's compressed format.

use std::io::{self, Seek, Write};

use fst_writer::{
    FstBodyWriter, FstFileType, FstHeaderWriter, FstInfo, FstScopeType, FstSignalId, FstSignalType,
    FstVarDirection, FstVarType, FstWriteError,
};

use super::sink::{Declaration, Sink, WRITER};

/// The writer holds changes in memory until it is flushed.
const BUFFER_BYTES: usize = 8 << 20;

pub(crate) struct Fst<W: Write + Seek> {
    body: FstBodyWriter<W>,
    variables: Vec<FstSignalId>,
}

impl<W: Write + Seek> Fst<W> {
    pub(crate) fn new(out: W, declarations: &[Declaration]) -> io::Result<Self> {
        let info = FstInfo {
            // Viewers add this to every time, and ours are already absolute.
            start_time: 0,
            timescale_exponent: -12,
            version: WRITER.to_owned(),
            date: String::new(),
            file_type: FstFileType::Verilog,
        };
        let mut header = FstHeaderWriter::new(out, &info).map_err(to_io)?;
        let mut variables = Vec::new();
        for declaration in declarations {
            match declaration {
                Declaration::Scope(name) => header.scope(name, "", FstScopeType::Module),
                Declaration::EndScope => header.up_scope(),
                Declaration::Variable { name, width } => {
                    let shape = FstSignalType::bit_vec(*width as u32);
                    let variable =
                        header.var(name, shape, FstVarType::Reg, FstVarDirection::Implicit, None);
                    variable.map(|variable| variables.push(variable))
                }
            }
            .map_err(to_io)?;
        }
        Ok(Self { body: header.finish().map_err(to_io)?, variables })
    }
}

impl<W: Write + Seek> Sink for Fst<W> {
    fn time(&mut self, picoseconds: u64) -> io::Result<()> {
        // A flush must be followed by a new time before the next change.
        if self.body.size() > BUFFER_BYTES {
            self.body.flush().map_err(to_io)?;
        }
        self.body.time_change(picoseconds).map_err(to_io)
    }

    fn change(&mut self, variable: usize, digits: &[u8]) -> io::Result<()> {
        self.body.signal_change(self.variables[variable], digits).map_err(to_io)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.body.finish().map_err(to_io)?.flush()
    }
}

fn to_io(error: FstWriteError) -> io::Error {
    match error {
        FstWriteError::Io(cause) => cause,
        other => io::Error::other(other),
    }
}
