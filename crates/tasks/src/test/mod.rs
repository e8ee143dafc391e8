//! `test`: from a core's sources to a verdict.

mod assumed;
mod build;
mod domain;
mod exercised;
mod failure;
mod keep;
mod lists;
mod probing;
mod project;
mod reach;
mod repeat;
mod report;
mod request;
pub mod rig;
mod run;
mod shard;
mod sweep;
mod workshop;

use std::io::BufWriter;

use cryptosim_check::junit;
use cryptosim_text::require;
use cryptosim_tool::is_interrupted;

pub use self::exercised::Exercised;
pub use self::lists::Lists;
use self::project::Project;
pub(crate) use self::repeat::{for_a_shell, open_operands};
pub use self::report::{Outside, Reach, Report, Run, Setup, Share, Smallest};
pub use self::request::{Outputs, Request, Running, SourceRequest};
use self::run::Tester;
pub use self::shard::Shard;
pub(crate) use self::shard::share;
use self::workshop::Workshop;
use crate::staging::{Kind, StagedFile};
use crate::{Call, Observer, Result};

/// A run may be long, so a front end is shown each part of the report as soon as it is known.
pub enum Stage<'a> {
    /// The vectors are about to run through a core that is set up so.
    SetUp(&'a Setup),
    /// They begin to run. If the tools are interrupted from now on, there is still a report.
    Running,
    /// They have run.
    Ran(&'a Run),
}

/// Tests the core with each set of parameters. A core that fails gives a report too.
pub fn execute<O: Observer>(
    request: &Request,
    observer: &mut O,
    show: &mut dyn FnMut(&mut O, Stage<'_>),
) -> Result<Report> {
    let _call = Call::begin();
    request.check()?;
    let project = Project::read(request, observer)?;
    let sweep = sweep::points(&request.sources.parameters)?;
    require!(
        sweep.len() == 1 || request.outputs.keep.is_none(),
        Inapplicable,
        "keep",
        "a bench has one value of each parameter; leave out ‹keep›, or give ‹param› one value"
    );
    let stage = |path| StagedFile::create(path, Kind::Junit, request.outputs.force);
    let junit = request.outputs.junit.as_deref().map(stage).transpose()?;
    let workshop = Workshop::open(observer)?;
    let mut tester = Tester::new(request, &project, &workshop)?;
    let mut runs: Vec<Run> = Vec::new();
    for point in &sweep {
        let run = match tester.run(point, observer, show) {
            Err(_) if is_interrupted() && runs.iter().any(Run::has_failed) => break,
            run => run?,
        };
        show(observer, Stage::Ran(&run));
        let is_last = request.running.fail_fast && run.has_failed();
        runs.push(run);
        if is_last {
            break;
        }
    }
    if let Some(file) = junit {
        let cases = runs.iter().flat_map(|run| run.cases(sweep.len() > 1));
        junit::write_cases(project.op, cases, request.spell, BufWriter::new(file.file()))
            .map_err(|cause| file.failure(cause))?;
        file.commit(runs[0].privacy.of_report())?;
    }
    Ok(Report { runs, is_sweep: sweep.len() > 1 })
}
