//! The table that `synth` adds to.

use std::fs::File;

use cryptosim_synth::Tools;
use cryptosim_text::{FileError, decode, tidy};
use cryptosim_timing::{Build, Measurement, Record, is_csv};

use super::Request;
use crate::staging::{Kind, StagedFile, abandon_outputs, is_stdout, parent};
use crate::{Privacy, Result, input, sheet};

/// The table on disk. It is read again before each design is added, so two runs can share it.
pub(super) struct TableFile<'a> {
    request: &'a Request,
    tools: &'a Tools,
    pub(super) record: Record,
    /// A pipe or the like cannot be written again, so it gets the table once, at the end.
    stream: Option<StagedFile>,
}

impl<'a> TableFile<'a> {
    pub(super) fn open(request: &'a Request, tools: &'a Tools) -> Result<Self> {
        let record = Record::new(tools.technology(), tools.versions());
        let mut table = Self { request, record, tools, stream: None };
        table.read()?;
        // An unusable name is refused now, and not after the first design.
        table.stream = Some(table.stage()?).filter(StagedFile::is_stream);
        Ok(table)
    }

    fn stage(&self) -> Result<StagedFile> {
        abandon_outputs();
        // `read` has refused a file that must stay.
        StagedFile::create(&self.request.out, Kind::Editable, true)
    }

    fn text(&self) -> String {
        let name = self.request.out.to_string_lossy().to_lowercase();
        self.spelled(&self.record, if name.ends_with(".tsv") { b'\t' } else { b',' })
    }

    fn spelled(&self, record: &Record, delimiter: u8) -> String {
        let is_csv = is_csv(&self.request.out.to_string_lossy());
        (if is_csv { sheet::csv(&record.to_cells(), delimiter) } else { record.to_toml() }) + "\n"
    }

    fn read(&mut self) -> Result<()> {
        let path = &self.request.out;
        if is_stdout(path) || !path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0) {
            return Ok(());
        }
        match self.stored() {
            Ok(record) => self.record = record,
            Err(_) if self.request.force => {}
            Err(refusal) => return Err(refusal),
        }
        Ok(())
    }

    /// What the file holds, if writing it again would lose nothing.
    fn stored(&self) -> Result<Record> {
        let path = &self.request.out;
        let text = tidy(&decode(&input::replaceable_bytes(path)?));
        let refusal = |cause: FileError| {
            let cause = FileError::new(None, format!("{cause}; ‹force› replaces it"));
            input::unusable(path, Some("a table to add to"), cause)
        };
        let mut record = Record::new(self.tools.technology(), self.tools.versions());
        record.resume(&text, &path.to_string_lossy()).map_err(refusal)?;
        let is_as_written = |delimiter| text.trim() == self.spelled(&record, delimiter).trim();
        if ![b',', b'\t'].into_iter().any(is_as_written) {
            let cause =
                "it has been edited, and writing it again would lose that; choose another file";
            return Err(refusal(FileError::new(None, cause)));
        }
        Ok(record)
    }

    pub(super) fn add(&mut self, build: &Build, measurement: &Measurement) -> Result<()> {
        if self.stream.is_some() {
            self.record.add(build, measurement);
            return Ok(());
        }
        // The file itself is replaced, so its folder holds the lock. Not every file system has one.
        let _lock = File::open(parent(&self.request.out)).and_then(|it| it.lock().map(|()| it));
        self.read()?;
        self.record.add(build, measurement);
        self.stage()?.commit_with(self.text().as_bytes(), Privacy::Public)
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        let stream = self.stream.take().filter(|_| self.record.designs() > 0);
        stream.map_or(Ok(()), |it| it.commit_with(self.text().as_bytes(), Privacy::Public))
    }
}
