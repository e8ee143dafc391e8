//! Signals that end the program: first clean up, then die of the same signal.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::scratch;

/// What a command is given to report its findings. It needs far less, unless its output is blocked.
const GRACE: Duration = Duration::from_secs(5);

static HAS_FINDINGS: Mutex<bool> = Mutex::new(false);
static HAS_REPORTED: Condvar = Condvar::new();

/// From now on a signal first stops the outside tools' work, and waits for [`end_if_signalled`].
pub(crate) fn wind_up_on_signals() {
    *HAS_FINDINGS.lock().unwrap_or_else(PoisonError::into_inner) = true;
}

/// Lets a signal that has been waiting end the program, and then never returns.
pub fn end_if_signalled() {
    *HAS_FINDINGS.lock().unwrap_or_else(PoisonError::into_inner) = false;
    HAS_REPORTED.notify_all();
    while cryptosim_hdl::is_interrupted() {
        std::thread::park();
    }
}

fn await_report() {
    let has_findings = HAS_FINDINGS.lock().unwrap_or_else(PoisonError::into_inner);
    if *has_findings {
        cryptosim_hdl::interrupt();
        drop(HAS_REPORTED.wait_timeout_while(has_findings, GRACE, |it| *it));
    }
}

/// Handles Ctrl-C, SIGTERM and SIGHUP. A signal that cannot be handled leaves a hidden folder.
#[cfg(unix)]
pub(super) fn install() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // Where the system does not tell, SIGHUP is left alone so that `nohup` works.
    let ignored = ignored_signals().unwrap_or(1 << (SIGHUP - 1));
    let fatal = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|it| (ignored >> (it - 1)) & 1 == 0);
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(fatal) {
        std::thread::spawn(move || {
            let Some(signal) = signals.forever().next() else { return };
            await_report();
            let _no_more_output = scratch::remove_all();
            // A shell ends its loop only if we die of the signal. A container's first process cannot.
            if std::process::id() != 1 {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
            std::process::exit(128 + signal)
        });
    }
    // With a handler, passing the file size limit is an error from `write` and not sudden death.
    let _ = signal_hook::flag::register(SIGXFSZ, std::sync::Arc::default());
}

/// Bit n − 1 is set if signal n is ignored. Asking `sigaction` would take unsafe code.
#[cfg(unix)]
fn ignored_signals() -> Option<u128> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}

#[cfg(not(unix))]
pub(super) fn install() {
    /// 128 + SIGINT, as shells report it.
    const INTERRUPTED: i32 = 130;
    let _ = ctrlc::set_handler(|| {
        await_report();
        let _no_more_output = scratch::remove_all();
        std::process::exit(INTERRUPTED)
    });
}
