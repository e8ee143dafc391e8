//! Shrinking: tiny cases first, then ever smaller pieces taken out of the operands.

use std::mem::discriminant;

use cryptosim_bench::Pace;
use cryptosim_ops::Values;
use cryptosim_ops::shrink::{self, Edit, complexity};
use cryptosim_vectors::Vector;

use crate::Trial;
use crate::neighbours::Smallest;
use crate::outcome::{Outcome, SHORT_MODULUS, breakers};

/// What each of the two stages may spend: the cases that it makes times K, and its clocks times K.
/// Under Verilator either is a few seconds. A narrow core is no quicker than one of the least width.
const CASES_AREA: u64 = 1 << 22;
const CLOCKS_AREA: u64 = 1 << 33;
const LEAST_WIDTH: u64 = 256;

/// Cases for one process.
const BATCH: usize = 128;

struct Shrinker<'a> {
    trial: &'a Trial<'a>,
    original: &'a Smallest,
    /// The ways in which a case may leave the usual domain.
    liberties: Vec<&'static str>,
    budget: Budget,
    best: Vector,
}

/// What is left to a stage.
pub(crate) struct Budget {
    pub(crate) cases: u64,
    pub(crate) clocks: u64,
}

impl Budget {
    pub(crate) fn new(trial: &Trial<'_>) -> Self {
        let width = (trial.parameters.bits as u64).max(LEAST_WIDTH);
        Self {
            cases: CASES_AREA / width,
            clocks: CLOCKS_AREA / width / trial.runner.slowness().clock,
        }
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.cases == 0 || self.clocks == 0
    }
}

impl Trial<'_> {
    /// The simplest case found that fails as `original` does, and is no further out of the domain.
    pub(crate) fn shrink(&self, original: &Smallest, outcome: &Outcome) -> Vector {
        let mut liberties = breakers(&original.vector.tags);
        liberties.extend(outcome.takes_short_moduli.then_some(SHORT_MODULUS));
        let (budget, best) = (Budget::new(self), original.vector.clone());
        let mut shrinker = Shrinker { trial: self, original, liberties, budget, best };

        let tiny =
            shrink::tiny(self.operation, &self.operands(&original.vector), self.parameters.bits);
        let _ = tiny.chunks(BATCH).any(|cases| shrinker.adopt_first(cases));
        shrinker.budget = Budget::new(self);
        let fields = self.operands(&original.vector);
        let alike = outcome.failures.iter().map(|it| it.operands.only(fields.keys().copied()));
        let mut others: Vec<Values> = alike.collect();
        others.sort_by_key(complexity);
        let _ = others.chunks(BATCH).any(|cases| shrinker.adopt_first(cases));
        while shrinker.pass() {}
        shrinker.best
    }
}

impl Shrinker<'_> {
    fn operands(&self) -> Values {
        self.trial.operands(&self.best)
    }

    /// Those of `cases` that are simpler than the best and fail, each with its place among them.
    fn failing(&mut self, cases: &[Values], stops_at_first: bool) -> Vec<(usize, Vector)> {
        let bar = complexity(&self.operands());
        let Self { trial, original, liberties, budget, .. } = self;
        let admit = |(place, operands): (usize, &Values)| {
            if budget.is_spent() || trial.runner.is_interrupted() || complexity(operands) >= bar {
                return None;
            }
            budget.cases -= 1;
            let is_allowed =
                |it: &Vector| breakers(&it.tags).iter().all(|tag| liberties.contains(tag));
            Some((place, trial.case(operands.clone()).filter(is_allowed)?))
        };
        let cases: Vec<_> = cases.iter().enumerate().filter_map(admit).collect();
        if cases.is_empty() {
            return cases;
        }
        let run: Vec<Vector> = cases.iter().flat_map(|(_, case)| original.around(case)).collect();
        let (stride, pace) = (
            run.len() / cases.len(),
            Pace { alone: original.is_alone(), power_up: original.culprit, ..trial.pace },
        );
        let (mut judged, mut failing, clocks) = (0, Vec::new(), budget.clocks);
        // A case on which the simulator gives up is no better than one that passes.
        let _ = trial.simulate(&run, &pace, &mut |so_far| {
            while let Some(timed) = so_far.get(judged * stride + original.before.len()) {
                let failure = trial.referee.judge(&cases[judged].1, &timed.reply).ok().flatten();
                let is_alike = failure.is_some_and(|it| {
                    discriminant(&it.symptom) == discriminant(&original.failure.symptom)
                });
                failing.extend(is_alike.then(|| cases[judged].clone()));
                judged += 1;
            }
            budget.clocks = clocks.saturating_sub(so_far.iter().map(|it| it.clocks).sum());
            budget.clocks > 0 && (failing.is_empty() || !stops_at_first)
        });
        failing
    }

    fn adopt_first(&mut self, cases: &[Values]) -> bool {
        let first = self.failing(cases, true).into_iter().next();
        first.map(|(_, vector)| self.best = vector).is_some()
    }

    /// Tries every size of edit, and says whether any helped.
    fn pass(&mut self) -> bool {
        let before = complexity(&self.operands());
        let longest = self.operands().values().map(|value| value.bits()).max().unwrap_or(0).max(1);
        for size in (0..=longest.next_power_of_two().ilog2()).rev().map(|power| 1 << power) {
            if !self.budget.is_spent() {
                shrink::edits(self.trial.operation, &self.operands(), size)
                    .chunks(BATCH)
                    .for_each(|edits| self.combine(edits));
            }
        }
        complexity(&self.operands()) < before
    }

    /// Finds the `edits` that each keep the failure, and makes as many of them as keep it together.
    fn combine(&mut self, edits: &[Edit]) {
        let operands = self.operands();
        let singly: Vec<Values> = edits.iter().map(|edit| edit.apply(&operands)).collect();
        let mut found = self.failing(&singly, false);
        let together = found.iter().scan(operands, |so_far, (place, _)| {
            *so_far = edits[*place].apply(so_far);
            Some(so_far.clone())
        });
        found.extend(self.failing(&together.skip(1).collect::<Vec<_>>(), false));
        let simplest = found
            .into_iter()
            .map(|(_, it)| it)
            .min_by_key(|it| complexity(&self.trial.operands(it)));
        if let Some(vector) = simplest {
            self.best = vector;
        }
    }
}
