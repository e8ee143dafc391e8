//! The records of a file, kept on disk once they are many, so that memory stays flat.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use tempfile::SpooledTempFile;

use super::number::Flag;

const KEPT_IN_MEMORY: usize = 4 << 20;

/// One answer, or one word of it, as the file spells it.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) line: usize,
    /// The number, or a point's x.
    pub(super) value: String,
    pub(super) y: Option<String>,
    pub(super) flag: Option<Flag>,
    pub(super) cycles: Option<u64>,
    pub(super) index: Option<u64>,
}

pub(super) struct Spooler(BufWriter<SpooledTempFile>);

impl Spooler {
    pub(super) fn new() -> Self {
        Self(BufWriter::new(SpooledTempFile::new(KEPT_IN_MEMORY)))
    }

    pub(super) fn push(&mut self, record: &Record) -> io::Result<()> {
        serde_json::to_writer(&mut self.0, record).map_err(|cause| no_room(&cause))?;
        self.0.write_all(b"\n").map_err(|cause| no_room(&cause))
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
        lines.map(|line| Ok(serde_json::from_str(&line?)?))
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
