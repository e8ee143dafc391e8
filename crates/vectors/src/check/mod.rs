//! Comparing a core's results with a set. Neither is held in memory.

mod causes;
mod diagnosis;
mod expected;
pub mod junit;
mod results;
mod tally;
mod verdict;

use std::collections::BTreeMap;
use std::io::{Read, Seek};
use std::ops::ControlFlow;
use std::path::Path;

use num_bigint::BigUint;
use serde::ser::{self, SerializeSeq};
use serde::{Serialize, Serializer};

pub use self::causes::Cause;
pub use self::diagnosis::Diagnosis;
use self::expected::{Expected, Stored};
use self::results::{Answer, Answers, Flag, Number, Sought};
pub use self::results::{Radix, Reading, ResultsError};
use self::tally::Tally;
pub use self::verdict::{CycleRange, Failure, Fault, Score, Verdict};
use crate::error::require;
use crate::manifest::Manifest;
use crate::{Error, Field, Hex, Parameters, check_sizes};

/// How to compare.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The field that the core gives. By default the result; for a design's set, `Raw` if that fits
    /// the file better.
    pub expect: Option<Field>,
    /// Cycles that the core takes beyond the set's, by its own way of counting.
    pub cycle_offset: i64,
    /// How the file is written.
    pub reading: Reading,
}

/// A core's results beside a set.
#[derive(Serialize)]
pub struct Comparison {
    /// The outcome.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// A million failures do not fit in memory, so they are worked out again when they are listed.
    failures: Judge,
}

impl Comparison {
    /// Compares a results file with the set in `folder`.
    pub fn new(
        folder: &Path,
        manifest: &Manifest,
        results: &mut (impl Read + Seek),
        options: &Options,
    ) -> Result<Self, Error> {
        let parameters = manifest.parameters.clone();
        check_sizes(parameters.bits, parameters.r_bits, parameters.word_bits, None)?;
        let set = Stored::new(folder, manifest);
        let fields = set.fields()?;
        let field = options.expect.unwrap_or(Field::Result);
        let numbers = || fields.iter().filter(|it| **it != Field::Tags);
        require!(
            fields.is_empty() || numbers().any(|it| *it == field),
            "these vectors have no number called {field}; --expect takes {}",
            numbers().map(Field::to_string).collect::<Vec<_>>().join(", ")
        );
        let sought = Sought { manifest, field, fields: &fields };
        let results = results::read(results, &sought, &options.reading)?;
        let mut judge = Judge {
            set,
            answers: results.answers,
            field: options.expect.unwrap_or(if results.are_raw { Field::Raw } else { field }),
            is_point: sought.is_point(),
            cycle_offset: options.cycle_offset,
            parameters,
        };
        let is_open = options.expect.is_none() && !results.are_raw && !judge.is_point;
        if is_open && judge.parameters.design.is_some() && judge.fits_raw_better()? {
            judge.field = Field::Raw;
        }

        let mut tally = Tally::new(&judge.parameters, judge.field, judge.answers.word_bits);
        let surplus = judge.each(|vector, judged| tally.add(vector, judged))?;
        let verdict = tally.finish(surplus, results.notes, &judge.parameters);
        if let Some(line) = results.mismatch_on.filter(|_| verdict.passed) {
            return Err(ResultsError::ReportedMismatch { line }.into());
        }
        Ok(Self { verdict, failures: judge })
    }
}

/// An answer beside the value that was due.
struct Judged {
    answer: Answer,
    /// The number, or a point's x.
    expected: BigUint,
    failure: Option<Failure>,
}

struct Judge {
    parameters: Parameters,
    set: Stored,
    answers: Answers,
    field: Field,
    is_point: bool,
    cycle_offset: i64,
}

impl Judge {
    fn fits_raw_better(&self) -> Result<bool, Error> {
        let (mut answers, mut lead) = (self.answers.iter(), 0i64);
        self.set.visit(|vector| {
            let Some(Answer { value, .. }) = answers.next().transpose()? else {
                return Ok(ControlFlow::Break(()));
            };
            lead += i64::from(value.is(&vector.number(Field::Raw)?));
            lead -= i64::from(value.is(&vector.number(Field::Result)?));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(lead > 0)
    }

    /// Visits each vector, with its answer if there is one. Gives the number of answers left over.
    fn each(
        &self,
        mut visit: impl FnMut(&Expected<'_>, Option<Judged>) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        let fields =
            if self.is_point { vec![Field::ResultX, Field::ResultY] } else { vec![self.field] };
        let (mut answers, mut previous) = (self.answers.iter(), Vec::new());
        self.set.visit(|vector| {
            let judge = |answer: Answer| {
                let due: Vec<BigUint> =
                    fields.iter().map(|&it| vector.number(it)).collect::<Result<_, _>>()?;
                let found = [Some(&answer.value), answer.y.as_ref()].into_iter().flatten();
                let wrong = found.zip(&due).enumerate().find(|(_, (found, due))| !found.is(due));
                let fault = match (self.flag_fault(vector, &answer), wrong) {
                    (Some(fault), _) => Some(fault),
                    // Beside a flag that is set, the coordinates mean nothing.
                    (None, Some((place, (found, due)))) if answer.flag != Some(Flag::Set) => Some(
                        self.value_fault(vector, fields[place], found, due, previous.get(place))?,
                    ),
                    (None, _) => self.cycle_fault(vector, &answer),
                };
                let failure =
                    fault.map(|fault| self.failure(vector, fault, answer.line)).transpose()?;
                previous = due;
                Ok::<_, Error>(Judged { answer, expected: previous[0].clone(), failure })
            };
            visit(vector, answers.next().transpose()?.map(judge).transpose()?)?;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(answers.try_fold(0, |surplus, answer| answer.map(|_| surplus + 1))?)
    }

    fn flag_fault(&self, vector: &Expected<'_>, answer: &Answer) -> Option<Fault> {
        let is_infinity = vector.count(Field::ResultInfinity) == Some(1);
        let (found, cause) = match (answer.flag?, is_infinity) {
            (Flag::Set, true) | (Flag::Clear, false) => return None,
            (Flag::Set, false) => ("1", None),
            (Flag::Clear, true) => ("0", None),
            (Flag::Unknown, _) => ("x", Some(Cause::UnknownDigits)),
        };
        let (field, expected) = (Field::ResultInfinity, Hex(is_infinity.into()));
        Some(Fault::Value { field, expected, found: found.to_owned(), word: 0, cause })
    }

    fn value_fault(
        &self,
        vector: &Expected<'_>,
        field: Field,
        found: &Number,
        expected: &BigUint,
        previous: Option<&BigUint>,
    ) -> Result<Fault, Error> {
        let (word_bits, modulus) = (self.answers.word_bits, &vector.number(Field::Modulus)?);
        let setting =
            causes::Setting { parameters: &self.parameters, word_bits, modulus, previous, field };
        let unknown = found.unknown.as_ref().map_or(&BigUint::ZERO, |unknown| &unknown.mask);
        let lowest = ((&found.value ^ expected) | unknown).trailing_zeros().unwrap_or(0);
        Ok(Fault::Value {
            field,
            expected: Hex(expected.clone()),
            found: found.spelled(),
            word: lowest as usize / word_bits,
            cause: causes::explain(found, expected, &setting),
        })
    }

    fn cycle_fault(&self, vector: &Expected<'_>, answer: &Answer) -> Option<Fault> {
        let expected = self.cycle_offset.saturating_add_unsigned(vector.count(Field::Cycles)?);
        let found = answer.cycles.filter(|&found| u64::try_from(expected) != Ok(found))?;
        Some(Fault::Cycles { expected, found })
    }

    fn failure(&self, vector: &Expected<'_>, fault: Fault, line: usize) -> Result<Failure, Error> {
        let operands = Field::operands(self.parameters.op).iter();
        let operands = operands.map(|&field| Ok((field, vector.number(field)?)));
        Ok(Failure {
            fault,
            index: vector.count(Field::Index).unwrap_or_default(),
            line,
            tags: vector.tags()?.into_iter().map(str::to_owned).collect(),
            operands: operands.collect::<Result<BTreeMap<_, _>, Error>>()?,
        })
    }
}

impl Serialize for Judge {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (mut list, mut refusal) = (out.serialize_seq(None)?, None);
        let listed = self.each(|_, judged| {
            let failure = judged.and_then(|judged| judged.failure);
            refusal = failure.and_then(|failure| list.serialize_element(&failure).err());
            refusal.as_ref().map_or(Ok(()), |_| Err(std::io::Error::other("cannot write").into()))
        });
        refusal.map_or(Ok(()), Err)?;
        listed.map_err(ser::Error::custom)?;
        list.end()
    }
}
