//! A case as words, while it is being worked on.

use super::scanning::Inputs;
use super::unit::Unit;
use super::variant::Variant;
use crate::Case;
use crate::words::{Format, Word};

#[derive(Clone)]
pub(super) struct WordCase {
    pub(super) n: Vec<Word>,
    pub(super) a: Vec<Word>,
    /// `None` in a square.
    pub(super) b: Option<Vec<Word>>,
}

impl WordCase {
    pub(super) fn of(case: &Case, format: Format, words: usize) -> Self {
        let [n, a, b] = [&case.modulus, &case.a, &case.b].map(|value| format.split(value, words));
        Self { n, a, b: Some(b) }
    }

    pub(super) fn case(&self, format: Format) -> Case {
        let [modulus, a, b] = [&self.n, &self.a, self.b()].map(|words| format.join(words));
        Case { modulus, a, b }
    }

    pub(super) fn is_reduced(&self) -> bool {
        [&self.a, self.b()].iter().all(|operand| operand.iter().rev().lt(self.n.iter().rev()))
    }

    fn b(&self) -> &Vec<Word> {
        self.b.as_ref().unwrap_or(&self.a)
    }

    /// Gives the double-width sum.
    pub(super) fn run(&self, variant: Variant, unit: &mut impl Unit) -> Vec<Word> {
        variant.run(Inputs::new(unit.format(), &self.n, &self.a, self.b()), unit)
    }
}
