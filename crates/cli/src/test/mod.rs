//! `cryptosim test`.

mod args;
mod report;

use anyhow::{Result, ensure};
use cryptosim_tasks::Observer;
use cryptosim_tasks::test::{self, Listener, Request, Run, Setup};

pub(crate) use self::args::AFTER_HELP;
use crate::console::{Console, with_flags};
use crate::{Mismatch, Unfinished};

/// It prints each part of the text as soon as it is known.
struct Narrator<'a> {
    console: &'a mut Console,
    /// What was last shown. A sweep repeats only what changes.
    shown: Option<Setup>,
    /// The first failure to write.
    outcome: Result<()>,
}

impl Narrator<'_> {
    fn say(&mut self, text: String) {
        if !self.console.is_json() && self.outcome.is_ok() {
            self.outcome = self.console.line(with_flags(text)).and_then(|()| self.console.flush());
        }
    }
}

impl Observer for Narrator<'_> {
    fn note(&mut self, text: &str) {
        self.console.note(text);
    }

    fn begin(&mut self, label: &str, total: u64) {
        self.console.begin(label, total);
    }

    fn advance(&mut self, position: u64) {
        self.console.advance(position);
    }

    fn end(&mut self) {
        self.console.end();
    }
}

impl Listener for Narrator<'_> {
    fn set_up(&mut self, setup: &Setup) {
        let earlier = self.shown.replace(setup.clone());
        self.say(report::setup(setup, earlier.as_ref()));
    }

    fn running(&mut self) {
        crate::signals::wait_for_findings();
    }

    fn ran(&mut self, run: &Run) {
        self.say(report::run(run));
    }
}

pub(crate) fn execute(request: Request, console: &mut Console) -> Result<()> {
    let mut narrator = Narrator { console, shown: None, outcome: Ok(()) };
    let report = test::execute(&Request { command: args::command(), ..request }, &mut narrator)?;
    if report.is_sweep {
        narrator.say(report::sweep(&report));
    }
    narrator.outcome?;
    if console.is_json() {
        console.report(&report)?;
    }
    let run = report.main();
    ensure!(!run.has_failed(), Mismatch(format!("{} does not match the vectors", run.setup.top)));
    ensure!(run.verdict.passed, Unfinished);
    Ok(())
}
