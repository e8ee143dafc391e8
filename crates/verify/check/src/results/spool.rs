//! The records of a file, kept on disk once they are many, so that memory stays flat.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use tempfile::SpooledTempFile;

use super::error::Result;
use super::number::flag;
use crate::outputs::Outputs;

const KEPT_IN_MEMORY: usize = 4 << 20;

/// One answer, or one word of it, as the file spells it.
#[derive(Default)]
pub(super) struct Record {
    pub(super) line: usize,
    /// The outputs by slot; or one *loose* number, which only its place in the file explains.
    pub(super) texts: Vec<Option<String>>,
    pub(super) cycles: Option<u64>,
    pub(super) index: Option<u64>,
}

impl Record {
    pub(super) fn is_loose(&self) -> bool {
        self.texts.len() == 1
    }

    /// The lead output, or the loose number.
    pub(super) fn first(&self) -> &str {
        self.texts[0].as_deref().unwrap_or("")
    }

    /// Spells each flag as `0`, `1` or `x`, which [`Self::flag`] reads.
    pub(super) fn spell_flags(&mut self, outputs: &Outputs) -> Result<()> {
        for (output, text) in outputs.iter().zip(&mut self.texts) {
            if let Some(text) = text.as_mut().filter(|_| output.is_flag) {
                *text = flag(output, text, self.line)?.to_owned();
            }
        }
        Ok(())
    }

    pub(super) fn flag(&self, slot: usize) -> Option<bool> {
        self.texts.get(slot)?.as_deref().filter(|&it| it == "0" || it == "1").map(|it| it == "1")
    }
}

/// It writes a record a line, with a space before each text. Texts are digits, so they have none.
pub(super) struct Spooler(BufWriter<SpooledTempFile>);

impl Spooler {
    pub(super) fn new() -> Self {
        Self(BufWriter::new(SpooledTempFile::new(KEPT_IN_MEMORY)))
    }

    pub(super) fn push(&mut self, record: &Record) -> io::Result<()> {
        let mut write = || {
            for count in [Some(record.line as u64), record.cycles, record.index] {
                count.map_or(Ok(()), |count| write!(self.0, "{count}"))?;
                self.0.write_all(b",")?;
            }
            for text in &record.texts {
                write!(self.0, " {}", text.as_deref().unwrap_or(""))?;
            }
            self.0.write_all(b"\n")
        };
        write().map_err(|cause| no_room(&cause))
    }

    pub(super) fn finish(self) -> io::Result<Spool> {
        Ok(Spool(Mutex::new(self.0.into_inner().map_err(|cause| no_room(&cause))?)))
    }
}

fn no_room(cause: &dyn std::error::Error) -> io::Error {
    io::Error::other(format!("cannot keep the results in a temporary file: {cause}; set TMPDIR"))
}

pub(super) struct Spool(Mutex<SpooledTempFile>);

impl Spool {
    pub(super) fn records(&self) -> impl Iterator<Item = io::Result<Record>> + '_ {
        let lines = BufReader::with_capacity(1 << 16, Cursor { spool: self, offset: 0 }).lines();
        lines.map(|text| {
            let text = text?;
            let mut words = text.split(' ');
            let mut counts = words.next().unwrap_or("").split(',');
            let [line, cycles, index] = [(); 3].map(|()| counts.next()?.parse().ok());
            let texts = words.map(|it| (!it.is_empty()).then(|| it.to_owned())).collect();
            Ok(Record { line: line.unwrap_or(0) as usize, texts, cycles, index })
        })
    }
}

struct Cursor<'a> {
    spool: &'a Spool,
    offset: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.spool.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.offset))?;
        let length = file.read(buffer)?;
        self.offset += length as u64;
        Ok(length)
    }
}
