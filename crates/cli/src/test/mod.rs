//! `cryptosim test`.

mod args;
mod report;

use anyhow::{Result, ensure};
use cryptosim_tasks::test::{self, Request, Stage};

pub(crate) use self::args::{AFTER_HELP, command};
pub(crate) use self::report::gates;
use crate::console::{Console, with_flags};
use crate::{Mismatch, Unfinished};

/// It prints each part of the text as soon as it is known.
pub(crate) fn execute(request: Request, console: &mut Console) -> Result<()> {
    // The setup that was last shown, as a sweep repeats only what changes, and the first failure to write.
    let (mut shown, mut written) = (None, Ok(()));
    let mut say = |console: &mut Console, text: String| {
        if !console.is_json() && written.is_ok() {
            written = console.line(with_flags(text)).and_then(|()| console.flush());
        }
    };
    let request = Request { command: command("test", args::NOT_REPEATED), ..request };
    let report = test::execute(&request, console, &mut |console, stage| match stage {
        Stage::SetUp(it) => say(console, report::setup(it, shown.replace(it.clone()).as_ref())),
        Stage::Running => crate::signals::wait_for_findings(),
        Stage::Ran(run) => say(console, report::run(run)),
    })?;
    if report.is_sweep {
        say(console, report::sweep(&report));
    }
    written?;
    if console.is_json() {
        console.report(&report)?;
    }
    let run = report.main();
    ensure!(!run.has_failed(), Mismatch(format!("{} does not match the vectors", run.setup.top)));
    ensure!(run.verdict.passed, Unfinished);
    Ok(())
}
