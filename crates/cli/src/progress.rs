//! A bar that appears on a terminal once the work proves to be long, even within its first step.

use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(300);

pub(crate) struct Progress {
    bar: ProgressBar,
    /// The thread that shows the bar, unless the sender is dropped first.
    timer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    /// `None` without a terminal.
    pub(crate) fn new(label: &str, total: u64) -> Option<Self> {
        if !io::stderr().is_terminal() {
            return None;
        }
        let left = |state: &ProgressState, out: &mut dyn Write| {
            if state.pos() > 0 {
                let _ = write!(out, ", {:#} left", HumanDuration(state.eta()));
            }
        };
        let style =
            ProgressStyle::with_template("{msg} [{bar:30}] {human_pos} of {human_len}{left}");
        let style = style.expect("the template is valid").with_key("left", left);
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden());
        let bar = bar.with_style(style.progress_chars("=> ")).with_message(label.to_owned());

        let ((cancel, cancelled), shown) = (mpsc::channel(), bar.clone());
        let timer = thread::spawn(move || {
            if cancelled.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                shown.set_draw_target(ProgressDrawTarget::stderr());
                shown.tick();
            }
        });
        Some(Self { bar, timer: Some((cancel, timer)) })
    }

    /// Clears the bar while `write` uses the terminal.
    pub(crate) fn interrupt(&self, write: impl FnOnce()) {
        self.bar.suspend(write);
    }

    pub(crate) fn set(&self, position: u64) {
        self.bar.set_position(position);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((cancel, timer)) = self.timer.take() {
            drop(cancel);
            let _ = timer.join();
        }
        self.bar.finish_and_clear();
    }
}
