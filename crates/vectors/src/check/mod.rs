//! Comparing a core's results with a set.

mod causes;
mod expected;
pub mod junit;
mod results;

use std::collections::BTreeMap;
use std::path::Path;

use num_bigint::BigUint;

pub use self::causes::Cause;
use self::expected::Expected;
use self::results::{Answer, Results};
pub use self::results::{Radix, Reading};
use crate::manifest::Manifest;
use crate::words::Words;
use crate::{Error, Field, check_sizes};

/// How to compare.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// `Result` or `Raw`. By default the result; for a design's set, whichever fits the file better.
    pub expect: Option<Field>,
    /// Cycles that the core takes beyond the set's, by its own way of counting.
    pub cycle_offset: i64,
    /// How the file is written.
    pub reading: Reading,
}

/// What was wrong with one answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// The value differs, and perhaps the cycles too.
    Value {
        /// The field that differs: of a point, the first coordinate that does.
        field: Field,
        /// The set's value.
        expected: BigUint,
        /// The core's digits, in hexadecimal unless some are unknown.
        found: String,
        /// The lowest word that differs.
        word: usize,
        /// A usual cause that explains it.
        cause: Option<Cause>,
    },
    /// The value is right and the cycles are not.
    Cycles {
        /// The set's count with the offset.
        expected: i128,
        /// The core's.
        found: u64,
    },
}

/// A vector that the core got wrong.
#[derive(Clone, Debug)]
pub struct Failure {
    /// The vector's index.
    pub index: u64,
    /// Where its answer starts in the results file.
    pub line: usize,
    /// Its tags.
    pub tags: Vec<String>,
    /// What was wrong.
    pub fault: Fault,
}

/// The outcome of a comparison.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The field that was compared.
    pub field: Field,
    /// The set's first index.
    pub start: u64,
    /// The vectors in the set.
    pub vectors: u64,
    /// The answers in the file.
    pub answers: u64,
    /// The answers whose cycles were compared.
    pub timed: u64,
    /// Whether the file has cycles and the set has none.
    pub ignored_cycles: bool,
    /// The width of the words that faults are counted in.
    pub word_bits: usize,
    /// The wrong answers, in order.
    pub failures: Vec<Failure>,
    /// For each tag, the vectors that failed and that were compared.
    pub tags: BTreeMap<String, (u64, u64)>,
}

impl Verdict {
    /// Whether there is one right answer for every vector, and nothing else.
    pub fn passed(&self) -> bool {
        self.failures.is_empty() && self.answers == self.vectors
    }
}

/// Compares the text of a results file with the set in `folder`.
pub fn compare(
    folder: &Path,
    manifest: &Manifest,
    results: &str,
    options: Options,
) -> Result<Verdict, Error> {
    let parameters = &manifest.parameters;
    check_sizes(parameters.bits, parameters.r_bits, parameters.word_bits, None)?;
    let results = results::read(results, manifest, options.reading)?;
    let expect = options.expect.or(results.are_raw.then_some(Field::Raw));
    let judge = |field| judge(folder, manifest, &results, field, options.cycle_offset);
    let verdict = judge(expect.unwrap_or(Field::Result))?;
    if expect.is_some() || parameters.design.is_none() || wrong_values(&verdict) == 0 {
        return Ok(verdict);
    }
    let unreduced = judge(Field::Raw)?;
    Ok(if wrong_values(&unreduced) < wrong_values(&verdict) { unreduced } else { verdict })
}

fn wrong_values(verdict: &Verdict) -> usize {
    verdict.failures.iter().filter(|failure| matches!(failure.fault, Fault::Value { .. })).count()
}

fn judge(
    folder: &Path,
    manifest: &Manifest,
    &Results { ref answers, ref infinities, word_bits, .. }: &Results,
    field: Field,
    cycle_offset: i64,
) -> Result<Verdict, Error> {
    let parameters = &manifest.parameters;
    let each = results::per_vector(parameters);
    let mut verdict = Verdict {
        field,
        start: parameters.start,
        vectors: 0,
        answers: (answers.len() / each) as u64,
        timed: 0,
        ignored_cycles: parameters.design.is_none()
            && answers.iter().any(|answer| answer.cycles.is_some()),
        word_bits,
        failures: Vec::new(),
        tags: BTreeMap::new(),
    };
    let mut answers = answers.chunks_exact(each);
    let mut previous: Vec<(Field, BigUint)> = Vec::new();
    expected::for_each(folder, manifest, |vector: Expected| {
        verdict.vectors += 1;
        let Some(answers) = answers.next() else { return };
        let values = vector.values(field);
        let cycles = vector
            .cycles
            .map(|cycles| i128::from(cycles) + i128::from(cycle_offset))
            .zip(answers[0].cycles);
        verdict.timed += u64::from(cycles.is_some());
        let mut pairs = answers.iter().zip(&values).enumerate();
        let wrong =
            pairs.find(|(_, (answer, due))| answer.unknown.is_some() || answer.value != due.1);
        let (claimed, is_infinity) =
            (infinities.get(verdict.vectors as usize - 1).copied(), vector.result_infinity == 1);
        // Beside a flag that is set, the coordinates mean nothing.
        let wrong = wrong.filter(|_| claimed != Some(true));
        let fault = if claimed == Some(!is_infinity) {
            let found = u8::from(!is_infinity).to_string();
            Some(Fault::Value {
                field: Field::ResultInfinity,
                expected: is_infinity.into(),
                found,
                word: 0,
                cause: None,
            })
        } else if let Some((place, (answer, (field, expected)))) = wrong {
            let setting = causes::Setting {
                parameters,
                word_bits,
                modulus: &vector.modulus.0,
                previous: previous.get(place).map(|(_, value)| value),
                field: *field,
            };
            Some(Fault::Value {
                field: *field,
                found: answer
                    .unknown
                    .as_ref()
                    .map_or_else(|| format!("{:x}", answer.value), |(digits, _)| digits.clone()),
                word: first_wrong_word(answer, expected, Words(word_bits)),
                cause: causes::explain(answer, expected, &setting),
                expected: expected.clone(),
            })
        } else {
            let wrong = cycles.filter(|&(expected, found)| expected != i128::from(found));
            wrong.map(|(expected, found)| Fault::Cycles { expected, found })
        };
        for tag in &vector.tags {
            let (failed, compared) = verdict.tags.entry(tag.clone()).or_default();
            (*failed, *compared) = (*failed + u64::from(fault.is_some()), *compared + 1);
        }
        let Expected { index, tags, .. } = vector;
        verdict.failures.extend(fault.map(|fault| Failure {
            index,
            line: answers[0].line,
            tags,
            fault,
        }));
        previous = values;
    })?;
    Ok(verdict)
}

fn first_wrong_word(answer: &Answer, expected: &BigUint, word: Words) -> usize {
    let unknown = answer.unknown.as_ref().map_or(BigUint::ZERO, |(_, bits)| bits.clone());
    ((&answer.value ^ expected) | unknown).trailing_zeros().unwrap_or(0) as usize / word.0
}
