//! Signals that end the program: first clean up, then die of the same signal.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use cryptosim_tasks::staging::remove_scratch_folders;

/// What a command is given to report its findings. It needs far less, unless its output is blocked.
const GRACE: Duration = Duration::from_secs(5);

/// Set by the handler itself, before the thread that cleans up has woken.
static HAS_COME: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static HAS_FINDINGS: Mutex<bool> = Mutex::new(false);
static HAS_REPORTED: Condvar = Condvar::new();

/// From now on a signal first stops the outside tools' work, and waits for [`end_if_signalled`].
pub(crate) fn wait_for_findings() {
    *HAS_FINDINGS.lock().unwrap_or_else(PoisonError::into_inner) = true;
}

/// Lets a signal that has been waiting end the program, and then never returns.
pub(crate) fn end_if_signalled() {
    *HAS_FINDINGS.lock().unwrap_or_else(PoisonError::into_inner) = false;
    HAS_REPORTED.notify_all();
    while HAS_COME.load(Ordering::SeqCst) {
        std::thread::park();
    }
}

/// No output appears while the result is held.
fn clean_up() -> impl Sized {
    let has_findings = HAS_FINDINGS.lock().unwrap_or_else(PoisonError::into_inner);
    if *has_findings {
        cryptosim_tool::interrupt();
    }
    drop(HAS_REPORTED.wait_timeout_while(has_findings, GRACE, |it| *it));
    // A tool could still write into a scratch folder.
    cryptosim_tool::stop_tools();
    remove_scratch_folders()
}

/// Handles Ctrl-C, SIGTERM and SIGHUP. A signal that cannot be handled leaves a hidden folder.
#[cfg(unix)]
pub(crate) fn install() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // Where the system does not tell, SIGHUP is left alone so that `nohup` works.
    let ignored = ignored_signals().unwrap_or(1 << (SIGHUP - 1));
    let fatal = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|it| (ignored >> (it - 1)) & 1 == 0);
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(fatal.clone()) {
        for signal in fatal {
            let _ = signal_hook::flag::register(signal, HAS_COME.clone());
        }
        std::thread::spawn(move || {
            let Some(signal) = signals.forever().next() else { return };
            let _no_more_output = clean_up();
            // A shell ends its loop only if we die of the signal. A container's first process cannot.
            if std::process::id() != 1 {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
            std::process::exit(128 + signal)
        });
    }
    // With a handler, passing the file size limit is an error from `write` and not sudden death.
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
}

/// Bit n − 1 is set if signal n is ignored. Asking `sigaction` would take unsafe code.
#[cfg(unix)]
fn ignored_signals() -> Option<u128> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}

#[cfg(not(unix))]
pub(crate) fn install() {
    /// 128 + SIGINT, as shells report it.
    const INTERRUPTED: i32 = 130;
    let _ = ctrlc::set_handler(|| {
        HAS_COME.store(true, Ordering::SeqCst);
        let _no_more_output = clean_up();
        std::process::exit(INTERRUPTED)
    });
}
