//! Results on stdout; notes and progress on stderr.
//!
//! Both quote the user's files and their names, so all that is written here is made printable.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use cryptosim_tasks::Observer;
use cryptosim_tasks::staging::takes_stdout;
use cryptosim_text::{flag, printable, respell};
use serde::Serialize;

use crate::progress::Progress;
use crate::run::trace::Table;

/// Standard output, unless an output named `-` has that to itself; then standard error.
struct Results;

impl Write for Results {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if takes_stdout() { io::stderr().write(bytes) } else { io::stdout().write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// Where results are printed. A closed pipe is no error: what follows is dropped.
pub(crate) struct Console {
    out: Option<Printable>,
    json: bool,
    /// Whether the JSON object has been begun.
    opened: bool,
    progress: Option<Progress>,
    /// The trace that is being printed.
    pub(crate) trace: Table,
}

impl Console {
    pub(crate) fn new(json: bool) -> Self {
        let out = Some(Printable(BufWriter::new(Results)));
        Self { out, json, opened: false, progress: None, trace: Table::default() }
    }

    pub(crate) fn is_json(&self) -> bool {
        self.json
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.out.is_none()
    }

    pub(crate) fn line(&mut self, text: impl Display) -> Result<()> {
        self.attempt(|out| writeln!(out, "{text}"))
    }

    /// Begins the JSON object with an array too long to hold in memory. Write its items with
    /// [`Self::line`]; [`Self::report`] closes it.
    pub(crate) fn begin_array(&mut self, name: &str) -> Result<()> {
        self.opened = true;
        self.line(format_args!("{{\n  \"schema\": 1,\n  \"{name}\": ["))
    }

    /// Prints `report` as JSON if that was asked for, and else as `text` puts it.
    pub(crate) fn show<R: Serialize>(
        &mut self,
        report: &R,
        text: impl FnOnce(&R) -> String,
    ) -> Result<()> {
        if self.json { self.report(report) } else { self.line(text(report)) }
    }

    /// Prints `report` as the command's one JSON object, without holding its text.
    pub(crate) fn report(&mut self, report: &impl Serialize) -> Result<()> {
        #[derive(Serialize)]
        struct Versioned<T> {
            schema: u32,
            #[serde(flatten)]
            report: T,
        }
        if self.opened {
            return self.line(format_args!("  ],{}", &serde_json::to_string_pretty(report)?[1..]));
        }
        self.attempt(|out| {
            serde_json::to_writer_pretty(&mut *out, &Versioned { schema: 1, report })?;
            writeln!(out)
        })
    }

    pub(crate) fn flush(&mut self) -> Result<()> {
        self.attempt(Write::flush)
    }

    fn attempt(&mut self, write: impl FnOnce(&mut Printable) -> io::Result<()>) -> Result<()> {
        match self.out.as_mut().map_or(Ok(()), write) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                self.out = None;
                Ok(())
            }
            other => other.context("cannot write to standard output"),
        }
    }
}

/// Formatters and the JSON writer hand it whole characters.
struct Printable(BufWriter<Results>);

impl Write for Printable {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(printable(&String::from_utf8_lossy(bytes)).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Observer for Console {
    fn note(&mut self, text: &str) {
        match &self.progress {
            Some(progress) => progress.interrupt(|| say("note", text)),
            None => say("note", text),
        }
    }

    fn begin(&mut self, label: &str, total: u64) {
        self.end();
        self.progress = Progress::new(label, total);
    }

    fn advance(&mut self, position: u64) {
        if let Some(progress) = &self.progress {
            progress.set(position);
        }
    }

    fn end(&mut self) {
        self.progress = None;
    }

    fn ask_password(&mut self) -> io::Result<String> {
        rpassword::prompt_password("Password: ")
    }
}

/// `message` with its parameters spelled as flags.
pub(crate) fn with_flags(message: impl Display) -> String {
    respell(&message.to_string(), flag)
}

pub(crate) fn say(label: &str, text: impl Display) {
    complain(&format!("{label}: {}\n", with_flags(text)));
}

/// Writes `text` to stderr. If that is gone too, there is nowhere left to report it.
pub(crate) fn complain(text: &str) {
    let _ = io::stderr().write_all(printable(text).as_bytes());
}
