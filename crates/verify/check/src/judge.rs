//! Setting each answer of a file beside its vector.

use std::ops::ControlFlow;

use cryptosim_ops::Field;
use cryptosim_vectors::Parameters;
use serde::ser::{self, SerializeSeq};
use serde::{Serialize, Serializer};

use crate::error::Result;
use crate::expected::{Expected, Stored};
use crate::results::Answers;
use crate::rule::{Due, Judged, Past, Rule};

pub(crate) struct Judge {
    pub(crate) parameters: Parameters,
    pub(crate) set: Stored,
    pub(crate) answers: Answers,
    pub(crate) rule: Rule,
    /// Whether each failure is handed over with its secrets hidden.
    pub(crate) hides_secrets: bool,
}

impl Judge {
    pub(crate) fn fits_raw_better(&self) -> Result<bool> {
        let (mut answers, mut lead) = (self.answers.iter(), 0i64);
        self.set.visit(|vector| {
            let Some(value) = answers.next().transpose()?.and_then(|mut it| it.values[0].take())
            else {
                return Ok(ControlFlow::Break(()));
            };
            lead += i64::from(value.is(&vector.number(Field::Raw)?));
            lead -= i64::from(value.is(&vector.number(Field::Result)?));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(lead > 0)
    }

    /// Visits each vector, with its answer if there is one. Gives the number of answers left over.
    pub(crate) fn each(
        &self,
        mut visit: impl FnMut(&Expected<'_>, Option<Judged>) -> Result<()>,
    ) -> Result<u64> {
        let (mut answers, mut past) = (self.answers.iter(), Past::default());
        self.set.visit(|vector| {
            let judge = |answer| self.rule.judge(vector, answer, &mut past);
            let mut judged = answers.next().transpose()?.map(judge).transpose()?;
            if self.hides_secrets
                && let Some(Judged { failure: Some(failure), .. }) = &mut judged
            {
                failure.hide_secrets();
            }
            visit(vector, judged)?;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(answers.try_fold(0, |surplus, answer| answer.map(|_| surplus + 1))?)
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
