//! `mutate`: what the vectors of `test` leave out of a core's own gates.

mod files;
mod report;

use std::ops::Range;
use std::path::PathBuf;

use cryptosim_faults::{Mutant, Mutation};
use cryptosim_gates::LANES;
use cryptosim_text::require;
use cryptosim_trial::{Job, Trial, USUAL_BUDGET};
use cryptosim_vectors::{Extent, Generator, Set, Vector};
use rayon::prelude::*;

pub(crate) use self::files::{CATCHERS_HEAD, COVERAGE_HEAD};
pub use self::report::{Hunt, Line, Report};
use crate::flags::{Unreadable, count};
use crate::staging::{Kind, StagedFile};
use crate::test::rig::{self, Rig};
use crate::test::{self, share};
use crate::vectors::Plan;
use crate::{Call, Observer, Privacy, Result};

/// A core with more mutants than the first is sampled. The second tells the share within about 1%.
const MOST_UNSAMPLED: usize = 1 << 16;
const USUAL_SAMPLE: usize = 1 << 13;

const USUAL_CATCHERS: &str = "cryptosim-catchers.csv";

/// A core with its test, and the mutants to run against that.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(mut_args(reword))]
#[group(skip)]
pub struct Request {
    /// Run a seeded sample of so many mutants, or all [default: all up to 65536, else 8192]
    #[arg(long, value_name = "N|all", value_parser = sample)]
    pub mutants: Option<usize>,
    /// Try so many more vectors on the survivors [default: as many as the set has]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    pub hunt: Option<u64>,
    /// Where the hunt's vectors that catch a survivor go, for --operands [default: cryptosim-catchers.csv]
    #[arg(long, value_name = "FILE")]
    pub catchers: Option<PathBuf>,
    /// Also write the lines with their survivors as an LCOV file
    #[arg(long, value_name = "FILE")]
    pub lcov: Option<PathBuf>,
    /// The core and its test.
    #[command(flatten)]
    pub test: test::Request,
}

fn sample(text: &str) -> Result<usize, Unreadable> {
    Ok(if text.trim().eq_ignore_ascii_case("all") { usize::MAX } else { count(text)? })
}

fn reword(arg: clap::Arg) -> clap::Arg {
    match arg.get_id().as_str() {
        "shard" => arg.help("Run only the Ith of N equal parts of the mutants, from 1"),
        "force" => arg.help("Let --catchers and --lcov replace a file of another kind"),
        _ => rig::shown(arg, "wave"),
    }
}

/// Runs the mutants. Survivors are a report, and no error.
pub fn execute(request: &Request, observer: &mut dyn Observer) -> Result<Report> {
    let _call = Call::begin();
    let Request { test, mutants, lcov, catchers, .. } = request;
    rig::refuse_flags(test, "mutate", &[("wave", test.outputs.wave.is_some())])?;
    require!(*mutants != Some(0), OutOfRange, "mutants", "give ‹mutants› 1 or more");
    let stage = |path: &PathBuf, kind| StagedFile::create(path, kind, test.outputs.force);
    let lcov = lcov.as_ref().map(|path| stage(path, Kind::Coverage)).transpose()?;
    let catchers_path = catchers.clone().unwrap_or(USUAL_CATCHERS.into());
    let is_hunting = catchers.is_some() || request.hunt != Some(0);
    let catchers_file = is_hunting.then(|| stage(&catchers_path, Kind::Catchers)).transpose()?;
    rig::open(test, observer, |rig, observer| {
        let (netlist, trial) = (rig.harness.netlist, rig.harness.trial);
        let all = 2 * netlist.sites().len();
        require!(
            all > 0,
            Unusable,
            "core",
            "{} has no gate or register to mutate",
            rig.subject.setup.top
        );
        let most = mutants.unwrap_or(if all > MOST_UNSAMPLED { USUAL_SAMPLE } else { all });
        let sample = Mutant::sample(netlist, most, trial.parameters().seed);
        let own = share(test.running.shard, sample.len() as u64)?;
        let (own, set) =
            (&sample[own.start as usize..own.end as usize], rig.plan.clone().construct(observer)?);

        let (mut mutation, count) =
            (Mutation::new(rig.harness, own.to_vec()), set.parameters().count);
        let drawn = if rig.plan.is_open() {
            trial.drawn_within(test.running.budget.unwrap_or(USUAL_BUDGET))
        } else {
            0
        };
        let ran = rig.watch(observer, "‹mutants›, ‹count› or ‹shard›", || {
            run_test(&rig, &mut mutation, &set, count + drawn)
        })?;
        let survivors = mutation.survivors.clone();
        let found = rig.watch(observer, "‹hunt›", || {
            hunt(&rig, &mut mutation, request.hunt.unwrap_or(count))
        })?;

        let mut report = Report::new(
            &rig,
            test.running.shard,
            [own, &survivors, &mutation.survivors],
            [sample.len(), all],
            ran,
        );
        (report.hunt.vectors, report.hunt.catchers) = (found.tried, found.catchers.len());
        if let Some(file) =
            catchers_file.filter(|_| catchers.is_some() || !found.catchers.is_empty())
        {
            file.commit_with(files::catchers(trial, &found.catchers).as_bytes(), rig.privacy)?;
            report.hunt.file = Some(catchers_path);
        }
        lcov.map(|file| {
            file.commit_with(files::coverage(netlist, own, &survivors).as_bytes(), Privacy::Public)
        })
        .transpose()?;
        Ok(report)
    })
}

/// The jobs that the mutants were given.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Ran {
    /// Those of the set, and the drawn ones after it.
    pub vectors: u64,
    /// Those outside the usual domain that were left out, as the core itself gets them wrong.
    pub left_out: u64,
    /// Those that ran again, disturbed.
    pub disturbed: u64,
}

fn vectors(trial: &Trial<'_>, set: &Set, positions: Range<u64>) -> Result<Vec<Vector>> {
    let vectors =
        positions.into_par_iter().filter_map(|position| trial.vector(set, position).transpose());
    Ok(vectors.collect::<Result<_, _>>()?)
}

/// Runs the first `end` vectors of `set`, and some of them again as `test` disturbs them.
fn run_test(rig: &Rig<'_>, mutation: &mut Mutation<'_>, set: &Set, end: u64) -> Result<Ran> {
    let (trial, progress, round) = (rig.harness.trial, &rig.harness.progress, mutation.round());
    let (mut ran, mut disturbed) = (Ran::default(), Vec::new());
    for first in (0..end).step_by(round) {
        let all = vectors(trial, set, first..end.min(first + round as u64))?;
        let (count, fair) = (all.len() as u64, mutation.fair(all)?);
        (ran.vectors, ran.left_out) =
            (ran.vectors + fair.len() as u64, ran.left_out + count - fair.len() as u64);
        if first == 0 {
            disturbed = trial.kept_jobs(set, &fair);
            ran.disturbed = disturbed.len() as u64;
            progress.begin("running the mutants", end + ran.disturbed);
        }
        mutation.test(&Vec::from_iter(fair.into_iter().map(Job::from)))?;
    }
    require!(ran.vectors > 0, OutOfRange, "bits", "no vector fits the core's inputs; check ‹bits›");
    disturbed.chunks(round).try_for_each(|jobs| mutation.test(jobs))?;
    Ok(ran)
}

/// What a hunt came to.
#[derive(Default)]
struct Found {
    tried: u64,
    /// Each catches a survivor that those before it do not.
    catchers: Vec<Vector>,
}

/// Tries the `most` vectors of the deep sets of the next seeds, each alone so that it serves in any order.
fn hunt(rig: &Rig<'_>, mutation: &mut Mutation<'_>, most: u64) -> Result<Found> {
    let (trial, mut found, mut drawn) = (rig.harness.trial, Found::default(), 0);
    let mut parameters = trial.parameters().clone();
    (parameters.include, parameters.start) = (Vec::new(), 0);
    rig.harness.progress.begin("hunting the survivors", most);
    while drawn < most && !mutation.survivors.is_empty() && Generator::NEWEST.takes(parameters.op) {
        parameters.seed = parameters.seed.wrapping_add(1);
        let set = Plan {
            generator: Generator::NEWEST,
            parameters: parameters.clone(),
            extent: Extent::Directed,
        }
        .construct(&mut ())?;
        let end = set.parameters().count.min(most - drawn);
        for first in (0..end).step_by(LANES) {
            let mut own =
                mutation.fair(vectors(trial, &set, first..end.min(first + LANES as u64))?)?;
            own.retain(|it| trial.can_be_given(it));
            let jobs = Vec::from_iter(own.into_iter().map(Job::from));
            let places = std::collections::BTreeSet::from_iter(
                mutation.hunt(&jobs)?.into_iter().map(|it| it.1),
            );
            found.catchers.extend(places.into_iter().map(|place| jobs[place].vector.clone()));
            found.tried += jobs.len() as u64;
        }
        drawn += end;
    }
    Ok(found)
}
