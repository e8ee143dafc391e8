//! fst-reader panics on some damaged files. Here that becomes an error, and prints nothing.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::Error;

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::malformed(format!(
        "the FST file is damaged or was not closed: {}",
        cause.to_string().replace('\n', " ")
    ))
}

/// Every other panic of the program still reaches the hook that was there before.
fn silence_guarded_panics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !IS_GUARDED.get() {
            usual(info);
        }
    }));
}

pub(super) fn guarded<T>(read: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    static SILENCE: Once = Once::new();
    SILENCE.call_once(silence_guarded_panics);
    IS_GUARDED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(false);
    outcome.unwrap_or_else(|_| Err(damaged("its reader gave up")))
}
