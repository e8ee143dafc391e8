//! Adding up judged answers to a verdict.

use std::collections::BTreeMap;

use cryptosim_ops::Field;
use cryptosim_vectors::Parameters;

use crate::diagnosis::Evidence;
use crate::error::Result;
use crate::failure::{Failure, Symptom};
use crate::form::Spread;
use crate::rule::{Due, Judged, Rule};
use crate::verdict::{CycleRange, Verdict};

pub(crate) struct Tally {
    verdict: Verdict,
    evidence: Evidence,
    /// Whether raw values are compared, and how many of them are not the reduced answer.
    unreduced: Option<u64>,
}

impl Tally {
    pub(crate) fn new(parameters: &Parameters, rule: &Rule) -> Self {
        let verdict = Verdict {
            passed: false,
            field: rule.outputs.name,
            start: parameters.start,
            vectors: 0,
            results: 0,
            failed: 0,
            cycles_compared: 0,
            cycles: None,
            word_bits: rule.sizes.word_bits,
            diagnosis: None,
            congruent: None,
            range: None,
            suspects: Vec::new(),
            simplest: None,
            first: None,
            causes: BTreeMap::new(),
            mistimed: 0,
            hung: 0,
            breaches: 0,
            unknown_handshakes: 0,
            cycle_excess: None,
            tags: BTreeMap::new(),
            notes: Vec::new(),
        };
        let is_raw = rule.outputs[0].field == Field::Raw;
        Self { verdict, evidence: Evidence::default(), unreduced: is_raw.then_some(0) }
    }

    pub(crate) fn add(&mut self, vector: &impl Due, judged: Option<Judged>) -> Result<()> {
        let verdict = &mut self.verdict;
        verdict.vectors += 1;
        let Some(Judged { lead, cycles, failure, spread, laxer }) = judged else { return Ok(()) };
        verdict.results += 1;
        verdict.range = Spread::with(verdict.range, spread);
        if failure.is_some() {
            let so_far = if verdict.failed == 0 { laxer } else { verdict.congruent };
            verdict.congruent = so_far.zip(laxer).map(|(so_far, own)| so_far.max(own));
        }
        if let Some(cycles) = cycles {
            verdict.cycles_compared += u64::from(vector.count(Field::Cycles).is_some());
            let range = verdict.cycles.get_or_insert(CycleRange { least: cycles, most: cycles });
            *range = CycleRange { least: range.least.min(cycles), most: range.most.max(cycles) };
        }
        for tag in vector.tags()? {
            let score = match verdict.tags.get_mut(tag) {
                Some(score) => score,
                None => verdict.tags.entry(tag.to_owned()).or_default(),
            };
            score.compared += 1;
            score.failed += u64::from(failure.is_some());
        }
        if let Some((found, expected)) = lead {
            if let Some(unreduced) = &mut self.unreduced {
                *unreduced += u64::from(vector.number(Field::Result)? != expected);
            }
            self.evidence.add(found, expected);
        }
        if let Some(failure) = failure {
            self.add_failure(failure);
        }
        Ok(())
    }

    fn add_failure(&mut self, failure: Failure) {
        let verdict = &mut self.verdict;
        verdict.failed += 1;
        match failure.symptom {
            Symptom::Value { cause, .. } => *verdict.causes.entry(cause).or_default() += 1,
            Symptom::Hung { .. } => verdict.hung += 1,
            Symptom::Protocol(_) => verdict.breaches += 1,
            Symptom::UnknownPin { .. } => verdict.unknown_handshakes += 1,
            Symptom::Cycles { expected, found } => {
                let excess = Some(i128::from(found) - i128::from(expected));
                let is_shared = verdict.mistimed == 0 || verdict.cycle_excess == excess;
                verdict.cycle_excess = excess.filter(|_| is_shared);
                verdict.mistimed += 1;
            }
        }
        verdict.first.get_or_insert_with(|| failure.clone());
        if verdict.simplest.as_ref().is_none_or(|it| failure.complexity() < it.complexity()) {
            verdict.simplest = Some(failure.clone());
        }
        self.evidence.add_failure(failure);
    }

    pub(crate) fn finish(
        self,
        surplus: u64,
        notes: Vec<String>,
        parameters: &Parameters,
    ) -> Verdict {
        let mut verdict = Verdict { notes, ..self.verdict };
        verdict.results += surplus;
        verdict.passed = verdict.failed == 0 && verdict.results == verdict.vectors;
        verdict.tags.retain(|_, score| score.failed > 0);
        verdict.cycle_excess.take_if(|_| verdict.mistimed != verdict.cycles_compared);
        verdict.diagnosis =
            self.evidence.diagnosis(parameters).filter(|_| !verdict.causes.is_empty());
        if let Some(unreduced) = self.unreduced.filter(|_| verdict.passed) {
            verdict.notes.push(format!(
                "{unreduced} of the {} values are not the reduced answer; if the core should reduce them, use ‹expect› result",
                verdict.vectors
            ));
        }
        verdict
    }
}
