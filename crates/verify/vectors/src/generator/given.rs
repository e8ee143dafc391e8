//! The user's own cases: in place of the constructed ones, as a whole sequence, or outside any.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use cryptosim_ops::{Field, Op, Target, Values, describe};
use cryptosim_text::{refuse, require};

use super::sequence::{Filter, Progress, Sequence, no_vector};
use super::tag::{DIRECTED, GIVEN, OUT_OF_DOMAIN, RANDOM};
use super::{Generator, V2Op, v2, v3};
use crate::{Cases, Error, Evaluator, Parameters, Vector};

/// There may be very many, so each is worked out only when it is asked for.
pub(super) struct Given {
    cases: Cases,
    pub(super) evaluator: Evaluator,
    /// The positions of those that pass the filter.
    pub(super) kept: Vec<usize>,
    widths: BTreeMap<Field, usize>,
}

impl Given {
    pub(super) fn new(op: Op, target: Arc<Target>, cases: &Cases) -> Result<Self, Error> {
        let mut widths = BTreeMap::new();
        for position in 0..cases.count() {
            let case = cases.get(describe(op), position)?;
            for (&field, value) in case.iter() {
                let width = widths.entry(field).or_insert(0);
                *width =
                    case.byte_count(field).map_or(value.bits() as usize, |it| 8 * it).max(*width);
            }
        }
        let (evaluator, kept) = (Evaluator::on(op, target), (0..cases.count()).collect());
        Ok(Self { cases: cases.clone(), evaluator, kept, widths })
    }

    /// The operands of the case at `place` among those that are kept.
    pub(super) fn operands(&self, place: usize) -> Result<Values, Error> {
        self.cases.get(self.evaluator.operation(), self.kept[place])
    }

    /// Drops those whose `vector` does not pass the `filter`. Gives the tags that any has.
    pub(super) fn sift(
        &mut self,
        filter: &Filter,
        vector: impl Fn(Values) -> Result<Vector, Error> + Sync,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<BTreeSet<&'static str>, Error> {
        let judge =
            |place, _: &_| vector(self.operands(place)?).map(|it| (filter.passes(&it), it.tags));
        let (verdicts, mut all_tags) =
            (v2::batches::map("cases", &self.kept, progress, judge), BTreeSet::new());
        self.kept.clear();
        for (position, verdict) in verdicts.into_iter().enumerate() {
            let (passes, tags) = verdict?;
            all_tags.extend(tags);
            self.kept.extend(passes.then_some(position));
        }
        Ok(all_tags)
    }

    /// The bits of the longest value of `field`.
    pub(super) fn width(&self, field: Field) -> usize {
        self.widths.get(&field).copied().unwrap_or(0)
    }
}

/// The sequence of an operation that the generator has no recipes for: the user's cases alone.
pub(super) struct Listed {
    given: Given,
    first: Vector,
}

/// The tags that a filter may name.
pub(super) fn tags() -> Vec<&'static str> {
    vec![DIRECTED, RANDOM, GIVEN, OUT_OF_DOMAIN]
}

/// The vector of the user's `operands`, with the tags that all such have.
fn vector(evaluator: &Evaluator, operands: Values) -> Result<Vector, Error> {
    Ok(Vector { tags: vec![DIRECTED, GIVEN], ..evaluator.evaluate(operands)? })
}

impl Listed {
    pub(super) fn new(parameters: &Parameters, target: Arc<Target>) -> Result<Self, Error> {
        let op = parameters.op;
        let cases = parameters.cases.as_ref().filter(|it| it.count() > 0).ok_or_else(|| {
            refuse!(
                Missing,
                "operands",
                "no cases are drawn for ‹op› {op}; give your own with ‹operands›"
            )
        })?;
        let given = Given::new(op, target, cases)?;
        let first = vector(&given.evaluator, given.operands(0)?)?;
        Filter::new(parameters, &tags())?.passes(&first).then_some(()).ok_or_else(no_vector)?;
        Ok(Self { given, first })
    }
}

impl Sequence for Listed {
    fn get(&self, index: u64) -> Result<Vector, Error> {
        let (count, operation) = (self.given.kept.len(), self.given.evaluator.operation());
        require!(
            index < count as u64,
            OutOfRange,
            "count",
            "no cases are drawn for ‹op› {}, and yours end at {count}; lower ‹start› or ‹count›",
            operation.name
        );
        vector(&self.given.evaluator, self.given.operands(index as usize)?)
    }

    fn directed_count(&self) -> Option<u64> {
        Some(self.given.kept.len() as u64)
    }

    fn samples(&self) -> Box<dyn Iterator<Item = &Vector> + '_> {
        Box::new(std::iter::once(&self.first))
    }

    fn reserved_bits(&self, field: Field) -> usize {
        self.given.width(field)
    }
}

/// It works out any case of a set's parameters, with the newest tags.
pub struct Tagger(Marks);

enum Marks {
    Own(v3::Marker),
    Inherited(Box<v2::Marker>, Evaluator),
    /// The operation has no corners.
    None(Evaluator),
}

impl Tagger {
    /// It keeps to the tags that `parameters` exclude, and asks for none that they include.
    pub fn new(parameters: &Parameters) -> Result<Self, Error> {
        let parameters = Parameters { include: Vec::new(), cases: None, ..parameters.clone() };
        let target = Arc::new(parameters.target(Generator::NEWEST.scheduler())?);
        let evaluator = Evaluator::on(parameters.op, target.clone());
        Ok(Self(match (v3::Marker::new(&parameters, &target)?, V2Op::of(parameters.op)) {
            (Some(marker), _) => Marks::Own(marker),
            (_, Some(op)) => {
                Marks::Inherited(v2::Marker::new(op, &parameters, target)?.into(), evaluator)
            }
            (None, None) => Marks::None(evaluator),
        }))
    }

    /// The vector of these `operands`, unless it is excluded or the parameters do not allow it.
    pub fn vector(&self, operands: Values) -> Option<Vector> {
        match &self.0 {
            Marks::Own(marker) => marker.given(operands),
            Marks::Inherited(marker, evaluator) => marker.given(evaluator.case(operands).ok()?),
            Marks::None(evaluator) => vector(evaluator, operands).ok(),
        }
    }
}
