//! An *ordeal* is a run of jobs that are disturbed as a real system may disturb them. Its vectors have
//! been answered rightly before, so a failure lies in the core's control and not in its arithmetic.

use cryptosim_bench::{Knob, Manner, Pace, PowerUp, Timed};
use cryptosim_check::{Failure, Symptom};
use cryptosim_vectors::Vector;

use crate::{Result, Session, Trial};

/// These must not change the cycles that a job takes either.
const TIMED: [Knob; 3] = [Knob::Poke, Knob::Twice, Knob::Freeze];

/// A vector in the usual domain that the core answers rightly when it runs politely.
#[derive(Clone)]
pub(crate) struct Known {
    pub(crate) vector: Vector,
    pub(crate) cycles: u64,
}

/// A vector, and what is done to it.
#[derive(Clone)]
pub struct Job {
    /// What the core is given.
    pub vector: Vector,
    /// How.
    pub manner: Manner,
}

impl From<Vector> for Job {
    fn from(vector: Vector) -> Self {
        Self { vector, manner: Manner::default() }
    }
}

/// Jobs that have run, up to and with any that failed.
#[derive(Clone, Default)]
pub(crate) struct Ordeal {
    pub(crate) jobs: Vec<Job>,
    /// Those that were answered.
    pub(crate) ran: usize,
    pub(crate) clocks: u64,
    /// The place of the first that failed, and how.
    pub(crate) failure: Option<(usize, Failure)>,
}

impl Trial<'_> {
    /// Whether `timed` is a right reply to the job at this `place` of `jobs`. A design's cycles count only if
    /// none of them is disturbed.
    pub fn accepts(&self, jobs: &[Job], place: usize, timed: &Timed) -> bool {
        let is_excused = |it: Failure| {
            matches!(it.symptom, Symptom::Cycles { .. })
                && jobs.iter().any(|it| !it.manner.is_polite())
        };
        self.referee
            .judge(&jobs[place].vector, &timed.reply)
            .is_ok_and(|it| it.is_none_or(is_excused))
    }

    /// The replies to `jobs`, from one `power_up`.
    pub fn replay(&self, jobs: &[Job], power_up: PowerUp) -> Result<Vec<Timed>> {
        let (vectors, manners): (Vec<_>, Vec<_>) =
            jobs.iter().map(|it| (it.vector.clone(), it.manner)).unzip();
        let pace = Pace { power_up, ..self.pace };
        self.runner
            .run(Session { manners: &manners, ..self.session(&vectors, &pace) }, &mut |_| true)
    }

    /// Runs `jobs` until one fails, for as long as `may_go_on`.
    pub(crate) fn endure(
        &self,
        jobs: Vec<Job>,
        timeout: u64,
        may_go_on: &dyn Fn() -> bool,
    ) -> Result<Ordeal> {
        if jobs.is_empty() {
            return Ok(Ordeal::default());
        }
        let (vectors, manners): (Vec<_>, Vec<_>) =
            jobs.iter().map(|it| (it.vector.clone(), it.manner)).unzip();
        let pace = Pace { timeout, power_up: self.power_ups(0)[0], ..self.pace };
        // A design's cycles are those of a polite job.
        let judge = |place: usize, timed: &Timed| {
            let failure = self.referee.judge(&vectors[place], &timed.reply)?;
            Result::<_>::Ok(failure.filter(|it| !matches!(it.symptom, Symptom::Cycles { .. })))
        };
        let run = |manners: &[Manner]| {
            let mut proceed = |so_far: &[Timed]| {
                so_far.last().is_none_or(|last| matches!(judge(so_far.len() - 1, last), Ok(None)))
                    && may_go_on()
            };
            self.runner.run(Session { manners, ..self.session(&vectors, &pace) }, &mut proceed)
        };
        let replies = run(&manners)?;
        let (ran, mut clocks) = (replies.len(), replies.iter().map(|it| it.clocks).sum());
        let mut failure = replies
            .last()
            .map(|last| judge(ran - 1, last))
            .transpose()?
            .flatten()
            .map(|it| (ran - 1, it));

        // Where jobs overlap, their cycles are not counted.
        let is_timed = |place: &usize| {
            let is_apart =
                manners[*place..].iter().take(2).all(|it| it[Knob::Eager] + it[Knob::Stall] == 0);
            is_apart && TIMED.iter().any(|&knob| manners[*place][knob] > 0)
        };
        if failure.is_none() && (0..ran).any(|it| is_timed(&it)) {
            let calm = run(&Vec::from_iter(
                manners.iter().map(|it| it.with(TIMED.map(|knob| (knob, 0)))),
            ))?;
            let cycles = |place: usize| [&calm, &replies].map(|it| it[place].reply.cycles);
            let place = (0..ran.min(calm.len()))
                .filter(is_timed)
                .find(|&it| cycles(it)[0] != cycles(it)[1]);
            if let Some((place, [expected, found])) = place.map(|it| (it, cycles(it))) {
                let symptom = Symptom::Cycles { expected: expected as i64, found };
                failure = Some((place, self.referee.failure(&vectors[place], symptom)?));
            }
            clocks *= 2;
        }
        Ok(Ordeal { jobs, ran, clocks, failure })
    }
}
