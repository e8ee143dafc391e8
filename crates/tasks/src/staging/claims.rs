//! The files that a call reads and writes, so that no output replaces an input or another output.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use cryptosim_text::require;

use super::{is_stdout, parent};
use crate::{Error, Obstacle, Result};

thread_local! {
    /// Those of each [`Call`] that is open on this thread, the innermost last.
    static CALLS: RefCell<Vec<Claims>> = const { RefCell::new(Vec::new()) };
}

#[derive(Default)]
struct Claims {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
    takes_stdout: bool,
}

/// One call of a task. Until it is dropped, it has the inputs that its thread reads and the outputs
/// that its thread stages. So a task that writes begins one, and leaves neither step to a worker.
///
/// A call starts with no claims, even inside another. When it ends, the one around it learns its
/// inputs and whether it took standard output; a front end begins a call to learn just that.
#[must_use = "the call ends when this is dropped"]
pub struct Call {
    stays_on_its_thread: PhantomData<*const ()>,
}

impl Call {
    /// Opens a call on this thread.
    pub fn begin() -> Self {
        CALLS.with_borrow_mut(|calls| calls.push(Claims::default()));
        Self { stays_on_its_thread: PhantomData }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        let ended = CALLS.with_borrow_mut(Vec::pop).unwrap_or_default();
        current(|outer| {
            outer.inputs.extend(ended.inputs);
            outer.takes_stdout |= ended.takes_stdout;
        });
    }
}

/// Outside a call, nothing is remembered.
fn current<T>(work: impl FnOnce(&mut Claims) -> T) -> T {
    CALLS.with_borrow_mut(|calls| work(calls.last_mut().unwrap_or(&mut Claims::default())))
}

/// Marks a file as an input, which no output may replace.
pub fn protect(input: &Path) {
    current(|claims| claims.inputs.extend(input.canonicalize()));
}

/// `output` is no link, and need not exist yet.
pub(super) fn claim(output: &Path) -> Result<()> {
    let folder = parent(output).canonicalize().ok().filter(|_| !is_stdout(output));
    let path = folder.unwrap_or_default().join(output.file_name().unwrap_or_default());
    require!(
        !current(|claims| claims.outputs.contains(&path)),
        Inapplicable,
        "out",
        "cannot write {} twice; give each output a name of its own",
        output.display()
    );
    current(|claims| {
        claims.outputs.push(path);
        claims.takes_stdout |= is_stdout(output);
    });
    spare_inputs(output)
}

/// Whether an output named `-` goes to standard output, which must then have nothing else.
pub fn takes_stdout() -> bool {
    current(|claims| claims.takes_stdout)
}

/// Frees the outputs' names, for a call that has given up on them or is to write them again.
pub(crate) fn abandon_outputs() {
    current(|claims| claims.outputs.clear());
}

/// Whether this call has read the file at `path`.
pub fn is_input(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|path| current(|claims| claims.inputs.contains(&path)))
}

/// Refuses an `output` that is an input.
pub fn spare_inputs(output: &Path) -> Result<()> {
    match !is_stdout(output) && output.is_file() && is_input(output) {
        true => Err(Error::Output { path: output.to_owned(), cause: Obstacle::IsInput }),
        false => Ok(()),
    }
}
