//! Generator 2's sequence, with further directed vectors before its drawn ones.

use std::collections::{BTreeMap, BTreeSet};

use cryptosim_carries::{Case, Events, Models};
use cryptosim_ops::{Field, Values, describe};

use super::ends;
use crate::carries::Carries;
use crate::generator::sequence::{Progress, Sequence};
use crate::generator::v2::{Staged, batches};
use crate::{AlgorithmCoverage, Coverage, Error, Parameters, Vector};

/// The searched vectors of the algorithms that have no word, and those of each other word.
const MOST_WORDLESS: usize = 1500;
const MOST_IN_WORDS: usize = 780;

struct Extended {
    inner: Staged,
    /// The directed vectors of `inner`.
    inherited: u64,
    further: Carries,
    /// Only these are watched in the further views. `None` if the set ends before them.
    added: Option<Vec<Vector>>,
}

/// The sequence, ready for every index below `end`. A design has words of its own, and gets nothing further.
pub(in crate::generator) fn extended(
    inner: Staged,
    parameters: &Parameters,
    end: u64,
    progress: &mut dyn FnMut(Progress),
) -> Result<Box<dyn Sequence>, Error> {
    let is_plain =
        !describe(parameters.op).signable_operands().is_empty() && parameters.design.is_none();
    let Some(own) = inner.carries().filter(|_| is_plain && inner.is_constructed()) else {
        return Ok(Box::new(inner));
    };
    let (further, inherited) = (own.further(), inner.directed_count().unwrap_or(u64::MAX));
    let mut extended = Extended { inner, inherited, further, added: None };
    if end > inherited {
        extended.added = Some(extended.construct(parameters, progress)?);
    }
    Ok(Box::new(extended))
}

fn search(models: &Models, most: usize, progress: &mut dyn FnMut(Progress)) -> Vec<(Case, Events)> {
    let (label, total) = ("further search", models.search_steps());
    progress(Progress { label, done: 0, total });
    models.search(most, &mut |done| progress(Progress { label, done, total }))
}

impl Extended {
    fn construct(
        &self,
        parameters: &Parameters,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Vec<Vector>, Error> {
        let fields = || describe(parameters.op).operands().chain([Field::Modulus]);
        let mut cases = Vec::from_iter(ends::cases(parameters).into_iter().map(|it| (it, None)));
        for (view, models) in self.further.views.iter().enumerate() {
            let found =
                search(models, if view == 0 { MOST_WORDLESS } else { MOST_IN_WORDS }, progress);
            cases.extend(found.into_iter().map(|(case, events)| (case, Some((view, events)))));
        }
        let values = |Case { modulus, a, b }| {
            Values::from([(Field::Modulus, modulus), (Field::A, a), (Field::B, b)]).only(fields())
        };
        let inherited =
            (0..self.inherited).map(|index| Ok(self.inner.get(index)?.values.only(fields())));
        let mut seen = inherited.collect::<Result<BTreeSet<_>, Error>>()?;
        let cases = cases.into_iter().map(|(case, events)| (values(case), events));
        let cases = Vec::from_iter(cases.filter(|it| seen.insert(it.0.clone()) || it.1.is_some()));
        let adopt = |_, (case, found): &(Values, Option<(usize, Events)>)| {
            let mut vector = self.inner.adopt(case.clone())?;
            if let Some((vector, (view, events))) = vector.as_mut().zip(found.as_ref()) {
                vector
                    .events
                    .extend(vec![Events::default(); *view].into_iter().chain([events.clone()]));
            }
            Ok(vector)
        };
        batches::map("answers", &cases, progress, adopt)
            .into_iter()
            .filter_map(Result::transpose)
            .collect()
    }
}

impl Sequence for Extended {
    fn get(&self, index: u64) -> Result<Vector, Error> {
        let added = self.added.as_deref().unwrap_or_default();
        match index.checked_sub(self.inherited) {
            Some(place) if place < added.len() as u64 => Ok(added[place as usize].clone()),
            Some(_) => self.inner.get(index - added.len() as u64),
            None => self.inner.get(index),
        }
    }

    fn directed_count(&self) -> Option<u64> {
        self.added.as_ref().map(|it| self.inherited + it.len() as u64)
    }

    fn samples(&self) -> Box<dyn Iterator<Item = &Vector> + '_> {
        self.inner.samples()
    }

    fn reserved_bits(&self, field: Field) -> usize {
        self.inner.reserved_bits(field)
    }

    fn carries(&self) -> Option<&Carries> {
        self.inner.carries()
    }

    fn algorithms(&self, events: &[Events]) -> Vec<AlgorithmCoverage> {
        let own = self.inner.carries().map_or(0, |it| it.views.len());
        [
            self.inner.algorithms(events),
            self.further.coverage(events.get(own..).unwrap_or_default()),
        ]
        .concat()
    }

    fn coverage(&self, tags: &BTreeMap<&str, u64>) -> Coverage {
        self.inner.coverage(tags)
    }
}
