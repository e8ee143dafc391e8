//! Shrinking an ordeal that failed: to the fewest jobs, and then to the plainest manners.

use cryptosim_bench::{Knob, Manner};
use cryptosim_check::Symptom;

use crate::Trial;
use crate::ordeal::{Job, Ordeal};
use crate::shrink::Budget;

/// The runs that it may take, beside its budget of clocks.
const RUNS: u64 = 300;

/// Up to so many jobs are each tried apart.
const FEW: usize = 12;

struct Calmer<'a> {
    trial: &'a Trial<'a>,
    budget: Budget,
    best: Ordeal,
}

impl Trial<'_> {
    /// The simplest ordeal found in `upset` that still fails.
    pub(crate) fn calm(&self, upset: Ordeal) -> Ordeal {
        let mut calmer = Calmer {
            trial: self,
            budget: Budget { cases: RUNS, ..Budget::new(self) },
            best: upset,
        };
        calmer.drop_jobs();
        calmer.drop_knobs();
        calmer.drop_jobs();
        calmer.lower_knobs();
        // A fault that only counts jobs needs no particular ones.
        let Ordeal { jobs, .. } = &calmer.best;
        if jobs.len() > 2 {
            calmer.adopt(vec![jobs[calmer.place()].clone(); jobs.len()]);
            calmer.drop_jobs();
        }
        calmer.best
    }
}

impl Calmer<'_> {
    /// That of the job which fails.
    fn place(&self) -> usize {
        self.best.failure.as_ref().map_or(0, |it| it.0)
    }

    /// Takes `jobs` as the best if they fail too. A broken rule says more than any other symptom, so it is
    /// not given up for one.
    fn adopt(&mut self, jobs: Vec<Job>) -> bool {
        let Self { trial, budget, best } = self;
        if budget.is_spent() || jobs.is_empty() {
            return false;
        }
        budget.cases -= 1;
        // A run on which the simulator gives up is no better than one that passes.
        let Ok(ordeal) = trial.endure(jobs, trial.pace.timeout, &|| !trial.runner.is_interrupted())
        else {
            return false;
        };
        budget.clocks = budget.clocks.saturating_sub(ordeal.clocks);
        let breaks_rule =
            |it: &Ordeal| it.failure.iter().any(|it| matches!(it.1.symptom, Symptom::Protocol(_)));
        let is_alike = ordeal.failure.is_some() && (breaks_rule(&ordeal) || !breaks_rule(best));
        if is_alike {
            *best = ordeal;
        }
        is_alike
    }

    /// Finds the least number up to `most` with which `attempt` succeeds, if it does with
    /// all the greater ones. Small numbers are the likeliest, and the quickest to try.
    fn least(&mut self, mut most: usize, attempt: impl Fn(&mut Self, usize) -> bool) {
        let mut low = 0;
        while low < most {
            let tried = (2 * low).min(low.midpoint(most));
            if attempt(self, tried) { most = tried } else { low = tried + 1 }
        }
    }

    fn drop_jobs(&mut self) {
        let (jobs, end) = (self.best.jobs.clone(), self.place() + 1);
        self.least(jobs.len() - end, |it, after| it.adopt(jobs[..end + after].to_vec()));
        let (jobs, place) = (self.best.jobs.clone(), self.place());
        self.least(place, |it, before| it.adopt(jobs[place - before..].to_vec()));
        for place in (0..self.best.jobs.len()).rev() {
            if self.best.jobs.len() <= FEW {
                let mut jobs = self.best.jobs.clone();
                jobs.remove(place);
                self.adopt(jobs);
            }
        }
    }

    /// Tries the jobs in `places` with `change` made to their manners.
    fn adopt_changed(
        &mut self,
        places: impl IntoIterator<Item = usize>,
        change: impl Fn(Manner) -> Manner,
    ) -> bool {
        let mut jobs = self.best.jobs.clone();
        places.into_iter().for_each(|place| jobs[place].manner = change(jobs[place].manner));
        let is_new = jobs.iter().zip(&self.best.jobs).any(|(new, old)| new.manner != old.manner);
        is_new && self.adopt(jobs)
    }

    fn drop_knobs(&mut self) {
        let all = 0..self.best.jobs.len();
        if !self.adopt_changed(all.clone(), |_| Manner::default()) {
            for knob in [Knob::Seed].into_iter().chain(Knob::all()) {
                self.adopt_changed(all.clone(), |it| it.with([(knob, 0)]));
            }
        }
    }

    fn lower_knobs(&mut self) {
        let count = self.best.jobs.len();
        for place in (0..count).filter(|_| count <= FEW) {
            for knob in self.best.jobs[place].manner.knobs() {
                let value = if knob == Knob::Seed { 1 } else { self.best.jobs[place].manner[knob] };
                self.least(value as usize, |it, value| {
                    it.adopt_changed([place], |it| it.with([(knob, value as u32)]))
                });
            }
        }
    }
}
