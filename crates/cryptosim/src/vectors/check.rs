//! A results file against a set on disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cryptosim_check::{self as check, Options};
use cryptosim_ops::{Field, WordOrder};
use cryptosim_tasks::check::{Request, execute};
use cryptosim_text::respell;
use cryptosim_text::spelling::Radix;
use num_bigint::BigUint;

use super::error::{Error, quoted};
use super::vector::Fault;

/// Compares a core's results with the set in a folder, as `cryptosim check` does with these flags.
///
/// ```no_run
/// let verdict = cryptosim::vectors::Check::new("vectors").with_name("dut_out").run("sim.log")?;
/// assert!(verdict.passed, "{:?}", verdict.simplest);
/// # Ok::<(), cryptosim::vectors::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Check {
    folder: PathBuf,
    options: Options,
}

impl Check {
    /// Against the set that `cryptosim vectors` wrote into `folder`.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self { folder: folder.as_ref().to_owned(), options: Options::default() }
    }

    /// What the file calls the core's values. By default `result`.
    pub fn with_name(mut self, name: &str) -> Self {
        self.options.reading.name = Some(name.to_owned());
        self
    }

    /// The field that the core gives. By default the result; for a design's set, the raw result if
    /// that fits better.
    pub fn with_expect(mut self, field: Field) -> Self {
        self.options.expect = Some(field);
        self
    }

    /// Cycles that the core's way of counting adds to every vector's.
    pub fn with_cycle_offset(mut self, cycles: i64) -> Self {
        self.options.cycle_offset = Some(cycles);
        self
    }

    /// Each result is several words of this width. By default it is told from the file.
    pub fn with_split(mut self, word_bits: usize) -> Self {
        self.options.reading.split_bits = Some(word_bits);
        self
    }

    /// The order of a result's words. By default the set's.
    pub fn with_word_order(mut self, order: WordOrder) -> Self {
        self.options.reading.word_order = Some(order);
        self
    }

    /// The base of the results. By default 16, or 2 if that is plain from their length.
    pub fn with_radix(mut self, radix: Radix) -> Self {
        self.options.reading.radix = Some(radix);
        self
    }

    /// Keeps a failure's numbers even if the set holds your private key, exponent or scalar. By
    /// default such a failure has only its modulus, so that it is safe to print.
    pub fn with_show_private(mut self) -> Self {
        self.options.show_private = true;
        self
    }

    /// Compares the file at `results`. A file with no reading, or with several, is an error.
    pub fn run(&self, results: impl AsRef<Path>) -> Result<Verdict, Error> {
        let request = Request {
            folder: self.folder.clone(),
            results: Some(results.as_ref().to_owned()),
            options: self.options.clone(),
            junit: None,
            force: false,
            spell: quoted,
        };
        let verdict = execute(&request, &mut ()).map_err(Error::new)?.comparison.verdict;
        Ok(Verdict {
            passed: verdict.passed,
            vectors: verdict.vectors,
            results: verdict.results,
            failed: verdict.failed,
            simplest: verdict.simplest.map(Failure::new),
            diagnosis: verdict.diagnosis.map(|it| respell(&it.to_string(), quoted)),
            suspects: verdict.suspects,
            notes: verdict.notes,
        })
    }
}

/// What a [`Check`] found.
#[derive(Clone, Debug)]
#[must_use = "a failed comparison is a verdict too"]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the file has one right answer for every vector, and nothing else.
    pub passed: bool,
    /// The vectors in the set.
    pub vectors: u64,
    /// The answers in the file.
    pub results: u64,
    /// The answers whose value or cycles are wrong.
    pub failed: u64,
    /// The wrong answer that is easiest to follow by hand.
    pub simplest: Option<Failure>,
    /// One mistake that accounts for the whole file, such as another R, in words.
    pub diagnosis: Option<String>,
    /// With a deep set, the rare events that set the failed vectors apart, in words.
    pub suspects: Vec<String>,
    /// What else to know about the comparison, such as cycles that were not compared.
    pub notes: Vec<String>,
}

/// A vector that the core got wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The vector's index.
    pub index: u64,
    /// The line of the results file on which its answer starts.
    pub line: usize,
    /// What the core was given.
    pub operands: BTreeMap<Field, BigUint>,
    /// How the answer differs.
    pub fault: Fault,
}

impl Failure {
    fn new(check::Failure { index, line, operands, symptom, .. }: check::Failure) -> Self {
        Self { index, line, operands: (*operands).clone(), fault: Fault::new(&symptom) }
    }
}
