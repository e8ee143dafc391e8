//! A results file beside a set.

use std::fs::File;
use std::path::Path;

use cryptosim_ops::form::Form;
use cryptosim_ops::{Field, describe};
use cryptosim_text::require;
use cryptosim_vectors::manifest::Manifest;
use cryptosim_vectors::{Generator, Parameters, Sizes};
use serde::Serialize;

use crate::error::{Error, Result};
use crate::expected::Stored;
use crate::form::Port;
use crate::judge::Judge;
use crate::outputs::Outputs;
use crate::results::{self, Reading, ResultsError, Sought};
use crate::rule::Rule;
use crate::tally::Tally;
use crate::verdict::Verdict;

/// How to compare.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The field that the core gives. By default the result; for a design's set, `Raw` if that fits
    /// the file better.
    pub expect: Option<Field>,
    /// Cycles that the core takes beyond the set's, by its own way of counting.
    pub cycle_offset: Option<i64>,
    /// How the core's results differ from the set's. They have no Z.
    pub form: Form,
    /// How the file is written.
    pub reading: Reading,
    /// Whether failures keep their numbers even if the set holds a user's secret.
    pub show_private: bool,
}

/// A core's results beside a set.
#[derive(Serialize)]
pub struct Comparison {
    /// The totals, with the failures that are worth showing.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// A million failures do not fit in memory, so they are worked out again when they are listed.
    pub(crate) failures: Judge,
}

impl Comparison {
    /// Compares a results file with the set in `folder`.
    pub fn new(
        folder: &Path,
        manifest: &Manifest,
        results: &File,
        options: &Options,
    ) -> Result<Self> {
        let compared = Self::in_full(folder, manifest, results, options);
        if !manifest.parameters.holds_secret() {
            return compared;
        }
        // A refusal goes into a JUnit report that anyone may read, so it never quotes a secret.
        let mut comparison = compared.map_err(|error| match error {
            Error::Results(cause) => cause.without_secrets().into(),
            other => other,
        })?;
        if !options.show_private {
            comparison.verdict.hide_secrets();
            comparison.failures.hides_secrets = true;
        }
        Ok(comparison)
    }

    fn in_full(
        folder: &Path,
        manifest: &Manifest,
        results: &File,
        options: &Options,
    ) -> Result<Self> {
        let parameters = manifest.parameters.clone();
        parameters.sizes().check(None)?;
        options.form.check(describe(parameters.op))?;
        let set = Stored::new(folder, manifest);
        let fields = set.fields()?;
        let outputs = Outputs::expected(&parameters, options.expect);
        let field = outputs.name;
        let numbers = || fields.iter().filter(|it| **it != Field::Tags);
        require!(
            fields.is_empty() || numbers().any(|it| *it == field),
            OutOfRange,
            "expect",
            "these vectors have no number called {field}; ‹expect› takes {}",
            Field::list(numbers())
        );
        let sought =
            Sought { manifest, outputs: &outputs, fields: &fields, reading: &options.reading };
        let results = results::read(results, &sought)?;
        let sizes = Sizes { word_bits: results.answers.word_bits, ..parameters.sizes() };
        let is_open = options.expect.is_none() && outputs[0].field == Field::Result;
        let cycle_offset = options.cycle_offset.unwrap_or(0);
        let (bits, is_signed) = (parameters.signed_bits, parameters.signed_bits.is_some());
        let bits = bits.unwrap_or(parameters.bits.next_multiple_of(sizes.word_bits));
        let port = Port { form: options.form.clone(), bits, is_signed };
        let rule = Rule { sizes, ..Rule::new(&parameters, outputs, port, cycle_offset) };
        let mut judge =
            Judge { parameters, set, answers: results.answers, rule, hides_secrets: false };
        if is_open
            && (results.are_raw || judge.parameters.design.is_some() && judge.fits_raw_better()?)
        {
            judge.rule.outputs = Outputs::expected(&judge.parameters, Some(Field::Raw));
        }

        let mut tally = Tally::new(&judge.parameters, &judge.rule);
        let surplus = judge.each(|vector, judged| tally.add(vector, judged))?;
        let mut verdict = tally.finish(surplus, results.notes, &judge.parameters);
        verdict.notes.extend(note_on_cycles(&verdict, &judge.parameters).map(str::to_owned));
        let is_answer = matches!(verdict.field, Field::Result | Field::Raw);
        if verdict.needs_suspects() && is_answer && manifest.generator != Generator::V1 {
            verdict.suspects = judge.suspects()?;
        }
        if let Some(line) = results.mismatch_on.filter(|_| verdict.passed) {
            return Err(ResultsError::ReportedMismatch { line }.into());
        }
        Ok(Self { verdict, failures: judge })
    }
}

fn note_on_cycles(verdict: &Verdict, parameters: &Parameters) -> Option<&'static str> {
    match (parameters.design, verdict.cycles) {
        (None, Some(_)) => {
            Some("the cycles were not compared, as only vectors made with ‹arch› have any")
        }
        (Some(_), None) if verdict.results > 0 => {
            Some("the file gives no cycle counts, so only the values were compared")
        }
        _ => None,
    }
}
