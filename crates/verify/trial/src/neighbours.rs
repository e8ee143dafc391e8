//! The smallest failure, with the vectors that must run around it.

use std::path::Path;

use cryptosim_bench::{Manner, Pace, PowerUp, Timed};
use cryptosim_check::{Failure, Symptom};
use cryptosim_vectors::Vector;

use crate::ordeal::Ordeal;
use crate::outcome::{Outcome, Scene};
use crate::{Result, Session, Trial};

/// A waveform has about this many clocks times K, which keeps it near 100 MB at worst.
const WAVE_AREA: u64 = 1 << 24;

/// So many vectors before a case are too many to read.
const MANY: usize = 16;

/// A case that fails when it runs between `before` and `after`, which are mostly empty.
#[derive(Clone)]
pub struct Smallest {
    /// What is wrong with it. Its index is that of the vector that it was shrunk from.
    pub failure: Failure,
    /// What must run before it.
    pub before: Vec<Vector>,
    /// The case.
    pub vector: Vector,
    /// What must follow it into a pipeline.
    pub after: Vec<Vector>,
    /// That of each vector in its run, if it fails only in an ordeal.
    pub manners: Vec<Manner>,
    /// Whether the case is simpler than the vector that failed.
    pub is_shrunk: bool,
    /// The states that it runs from to show the failure.
    pub power_ups: Vec<PowerUp>,
    /// The first of those that gives a wrong answer by itself.
    pub(crate) culprit: PowerUp,
}

impl Smallest {
    /// The vectors in the order that they run.
    pub fn run(&self) -> Vec<Vector> {
        self.around(&self.vector)
    }

    pub(crate) fn around(&self, vector: &Vector) -> Vec<Vector> {
        self.before.iter().chain([vector]).chain(&self.after).cloned().collect()
    }

    /// Whether the case fails with no other vector.
    pub fn is_alone(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }
}

impl Scene {
    /// Its failure, with so many of the vectors on either side.
    fn with(&self, before: usize, after: usize) -> Smallest {
        let Self { vectors, position, failure, power_ups } = self;
        Smallest {
            failure: failure.clone(),
            before: vectors[position - before..*position].to_vec(),
            vector: vectors[*position].clone(),
            after: vectors[position + 1..][..after].to_vec(),
            manners: Vec::new(),
            is_shrunk: false,
            power_ups: power_ups.clone(),
            culprit: power_ups[0],
        }
    }
}

impl Trial<'_> {
    /// The first failure of `outcome`, in the usual domain if one is there. It is made as simple as
    /// it can be: its operands if `shrinks`, and its manners if `calms`.
    pub fn smallest(
        &self,
        outcome: &Outcome,
        shrinks: bool,
        calms: bool,
    ) -> Result<Option<Smallest>> {
        let mut lone = None;
        if let Some(upset) = outcome.rigour.upset.clone()
            && let Ordeal { jobs, failure: Some((position, failure)), .. } =
                if calms { self.calm(upset) } else { upset }
        {
            let (vectors, manners): (Vec<_>, Vec<_>) =
                jobs.into_iter().map(|it| (it.vector, it.manner)).unzip();
            let scene = Scene { vectors, position, failure, power_ups: self.power_ups(0) };
            // One polite job is a neighbour that no set had, and its fault is one of arithmetic.
            if manners != [Manner::default()] {
                return Ok(Some(Smallest {
                    manners,
                    ..scene.with(position, scene.vectors.len() - position - 1)
                }));
            }
            lone = Some(scene);
        }
        let Some(scene) = lone.as_ref().or(outcome.first.as_ref()) else { return Ok(None) };
        let original = match self.isolate(scene) {
            Err(_) if self.runner.is_interrupted() => return Ok(Some(scene.with(0, 0))),
            isolated => isolated?,
        };
        let shrunk = shrinks.then(|| self.shrink(&original, outcome));
        let shrunk = shrunk.filter(|it| self.operands(it) != self.operands(&original.vector));
        // A core may keep something through a reset, so a new process has the last word.
        let shrunk = shrunk.and_then(|vector| {
            self.confirm(Smallest { vector, is_shrunk: true, ..original.clone() }).ok()?
        });
        let found = shrunk.unwrap_or(original);
        Ok(Some(self.repeated(&found).unwrap_or(found)))
    }

    /// `found` after copies of itself, if it needs many vectors before it but only counts them.
    fn repeated(&self, found: &Smallest) -> Option<Smallest> {
        let count = Some(found.before.len()).filter(|&it| it >= MANY && found.after.is_empty())?;
        self.confirm(Smallest { before: vec![found.vector.clone(); count], ..found.clone() })
            .ok()?
    }

    /// `claim` with the fault that a new process shows, if it shows one.
    fn confirm(&self, mut claim: Smallest) -> Result<Option<Smallest>> {
        let position = claim.before.len();
        let runs =
            self.run_from(&claim.power_ups, &claim.run(), &mut |_, it| it.len() <= position)?;
        let judge = |run: &[Timed]| self.referee.judge(&claim.vector, &run[position].reply);
        let Some(failure) = judge(&self.merged(&runs))? else { return Ok(None) };
        let culprit = runs.iter().position(|run| matches!(judge(run), Ok(Some(_))));
        claim.culprit = claim.power_ups[culprit.unwrap_or(0)];
        claim.failure = Failure { index: claim.failure.index, line: claim.failure.line, ..failure };
        Ok(Some(claim))
    }

    /// The failure of `scene` with as few of its neighbours as it needs.
    fn isolate(&self, scene: &Scene) -> Result<Smallest> {
        let Scene { vectors, position, power_ups, .. } = scene;
        let is_pipeline = !self.bench.style.can_hang();
        let followers = if is_pipeline {
            (vectors.len() - position - 1).min(self.pace.latency as usize)
        } else {
            0
        };
        let growing = |most: usize| {
            [0].into_iter()
                .chain((0..).map(|power| 1 << power).take_while(move |&it| it < most))
                .chain((most > 0).then_some(most))
        };
        let mut choices = vec![self.power_ups(0), power_ups.clone()];
        choices.dedup();
        for before in growing(*position) {
            for after in growing(followers) {
                // Most failures need no state of their own, and are then easier to repeat.
                for power_ups in &choices {
                    let claim =
                        Smallest { power_ups: power_ups.clone(), ..scene.with(before, after) };
                    if let Some(found) = self.confirm(claim)? {
                        return Ok(found);
                    }
                }
            }
        }
        Ok(scene.with(*position, followers))
    }

    /// Writes the waveform of `smallest` to the VCD file at `path`. If that has only the first clocks
    /// of a long case, gives their number.
    pub fn dump(&self, smallest: &Smallest, path: &Path) -> Result<Option<u64>> {
        let most = (WAVE_AREA / self.parameters.bits as u64).min(200_000);
        let is_pipeline = !self.bench.style.can_hang();
        let timeout = if is_pipeline { self.pace.timeout } else { self.pace.timeout.min(most) };
        let pace = Pace { timeout, power_up: smallest.culprit, ..self.pace };
        // An unknown handshake, or a wrong count of cycles, may leave the answer right in every state.
        let has_failure = |replies: &[Timed]| {
            matches!(smallest.failure.symptom, Symptom::UnknownPin { .. } | Symptom::Cycles { .. })
                || !self.is_right(&smallest.vector, &replies[smallest.before.len()])
        };
        let run = smallest.run();
        let session = Session { manners: &smallest.manners, ..self.session(&run, &pace) };
        let replies = self.runner.dump(session, path, &has_failure)?;
        let is_cut = replies.iter().any(|it| it.reply.is_hung() && it.reply.unknown_pin.is_none());
        Ok((is_cut && timeout < self.pace.timeout).then_some(timeout))
    }
}
