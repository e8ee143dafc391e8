//! Outside programs. Each gets a process group, so that its own children stop with it.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Why a tool did not do its work.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It ended with a failing status.
    #[error("{tool} could not compile the core:\n{said}")]
    Failed {
        /// The program.
        tool: String,
        /// Its own words.
        said: String,
    },
    /// This program passed its time limit.
    #[error("{0} was stopped after {MOST_MINUTES} minutes; try smaller parameters")]
    TooSlow(String),
    /// The user has asked the program to end.
    #[error("interrupted")]
    Interrupted,
    /// This file could not be read or written, or this program started.
    #[error("cannot use {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
}

type Result<T> = std::result::Result<T, Error>;

/// Makes an I/O error name `path`.
pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Io(path.to_owned(), cause)
}

/// Far above the compilation of any core.
const MOST_MINUTES: u64 = 60;

/// How often a wait for a tool looks up.
pub const TICK: Duration = Duration::from_millis(100);

/// A longer line is heard in pieces.
const LONGEST_LINE: u64 = 1 << 20;

/// What is kept of a compiler's output, and what an error shows of that.
const MOST_BYTES_KEPT: usize = 64 << 20;
const MOST_LINES_SHOWN: usize = 60;

static GROUPS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Asks all work on tools to wind up, so that what it has found can still be reported.
pub fn interrupt() {
    IS_INTERRUPTED.store(true, Ordering::Relaxed);
}

/// Whether [`interrupt`] has been called.
pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed)
}

fn groups() -> MutexGuard<'static, Vec<u32>> {
    GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Kills every tool, for a program that is about to end. Whoever waits for one then waits for ever,
/// so that the tool's death is not reported as a fault.
pub fn stop_tools() {
    let groups = groups();
    groups.iter().copied().for_each(kill_group);
    std::mem::forget(groups);
}

#[cfg(unix)]
fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(leader) = i32::try_from(leader).ok().and_then(Pid::from_raw) {
        // It may have ended already.
        let _ = kill_process_group(leader, Signal::KILL);
    }
}

/// Here Ctrl-C reaches every program of the console.
#[cfg(not(unix))]
fn kill_group(_: u32) {}

/// A program that is stopped when this is dropped.
pub struct Running {
    child: Child,
    lines: Receiver<String>,
}

/// What a wait for a program came to.
pub enum Heard {
    /// From stdout or stderr, without its line end.
    Line(String),
    /// Nothing in the time given.
    Silence,
    /// It has closed both.
    End,
}

impl Running {
    /// Starts `command` with this standard `input`.
    pub fn start(command: Command, input: Stdio) -> Result<Self> {
        Self::start_with(command, input, false)
    }

    /// If it `is_bulky`, all the lines that it has written at once are heard as one.
    pub fn start_with(mut command: Command, input: Stdio, is_bulky: bool) -> Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let spawn = || {
            let (reader, writer) = io::pipe()?;
            command.stdin(input).stdout(writer.try_clone()?).stderr(writer);
            let mut groups = groups();
            let child = command.spawn()?;
            groups.push(child.id());
            Ok((child, reader))
        };
        let (child, reader) = spawn().map_err(at(Path::new(command.get_program())))?;
        let (sender, lines) = sync_channel(64);
        std::thread::spawn(move || {
            let (mut reader, mut line) = (BufReader::new(reader), Vec::new());
            while let Ok(1..) = reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line) {
                if is_bulky
                    && line.len() < LONGEST_LINE as usize
                    && reader.buffer().contains(&b'\n')
                {
                    continue;
                } else if sender
                    .send(String::from_utf8_lossy(line.trim_ascii_end()).into())
                    .is_err()
                {
                    break;
                }
                line.clear();
            }
        });
        Ok(Self { child, lines })
    }

    /// Waits for its next line.
    pub fn listen(&self, patience: Duration) -> Heard {
        match self.lines.recv_timeout(patience) {
            Ok(line) => Heard::Line(line),
            Err(RecvTimeoutError::Timeout) => Heard::Silence,
            Err(RecvTimeoutError::Disconnected) => Heard::End,
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let mut groups = groups();
        if let Ok(None) = self.child.try_wait() {
            kill_group(self.child.id());
            let _ = self.child.kill().and_then(|()| self.child.wait());
        }
        groups.retain(|&leader| leader != self.child.id());
    }
}

/// Runs a program to its end, and gives its status and all that it said.
pub fn output(command: Command) -> Result<(ExitStatus, String)> {
    watch(command, &mut || {})
}

fn watch(command: Command, waiting: &mut dyn FnMut()) -> Result<(ExitStatus, String)> {
    let tool = command.get_program().to_string_lossy().into_owned();
    let deadline = Instant::now() + Duration::from_secs(60 * MOST_MINUTES);
    let (mut running, mut said) = (Running::start(command, Stdio::null())?, String::new());
    loop {
        match running.listen(TICK) {
            Heard::End => break,
            _ if is_interrupted() => return Err(Error::Interrupted),
            _ if Instant::now() > deadline => return Err(Error::TooSlow(tool)),
            Heard::Line(line) => said.extend((said.len() < MOST_BYTES_KEPT).then(|| line + "\n")),
            Heard::Silence => waiting(),
        }
    }
    Ok((running.child.wait().map_err(at(Path::new(&tool)))?, said))
}

/// Runs a compiler, and gives what it said. If it fails, that is the error.
pub fn run(command: Command) -> Result<String> {
    run_long(command, &mut || {})
}

/// The same, with a call of `waiting` for each [`TICK`] in which it says nothing.
pub fn run_long(command: Command, waiting: &mut dyn FnMut()) -> Result<String> {
    let tool = command.get_program().to_string_lossy().into_owned();
    let (status, said) = watch(command, waiting)?;
    if status.success() {
        return Ok(said);
    }
    let mut lines: Vec<&str> = said.lines().collect();
    if lines.len() > MOST_LINES_SHOWN {
        // Warnings may stand before the error, and a summary after it.
        lines.splice(MOST_LINES_SHOWN / 2..lines.len() - MOST_LINES_SHOWN / 2, ["..."]);
    }
    let said = if lines.is_empty() { status.to_string() } else { lines.join("\n") };
    Err(Error::Failed { tool, said })
}

/// What `program` prints when asked for its version, if it is installed.
pub fn version(program: &str, flag: &str) -> Option<String> {
    let mut command = Command::new(program);
    command.arg(flag);
    run(command).ok()
}
