//! The sequence, constructed in stages as far as a set needs it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use cryptosim_carries::Events;
use cryptosim_ops::{Field, Target, Values};

use super::fill::Filling;
use super::marker::Marker;
use super::tags::{self, PATTERNED, Source, UNIFORM};
use super::{Draft, Scope, batches, recipes};
use crate::carries::Carries;
use crate::evaluate::uses_lanes;
use crate::generator::V2Op;
use crate::generator::given::Given;
use crate::generator::sequence::{Progress, Sequence, no_vector};
use crate::generator::tag::{DIRECTED, OUT_OF_DOMAIN, RANDOM};
use crate::{Coverage, Error, Evaluator, Parameters, Vector};

pub(in crate::generator) struct Staged {
    marker: Marker,
    /// An ordinary vector, whatever the filter says.
    sample: Vector,
    given: Option<Given>,
    directed: Vec<Directed>,
    /// The tags of the directed vectors before the filter, if every stage was constructed.
    constructed: Option<BTreeSet<&'static str>>,
    /// Whether the directed vectors that pass the filter are all known.
    is_whole: bool,
    /// Whether newly drawn cases were seen to pass the filter.
    do_draws_pass: bool,
}

impl Staged {
    /// The sequence, ready for every index below `end`.
    pub(in crate::generator) fn new(
        op: V2Op,
        parameters: &Parameters,
        target: Arc<Target>,
        end: u64,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Self, Error> {
        let marker = batches::whole("preparing", progress, || Marker::new(op, parameters, target))?;
        let Marker { scope, filter, .. } = &marker;
        let ordinary = scope.settle(recipes::ordinary(scope)).ok_or_else(no_vector)?;
        let sample = scope.evaluate(&ordinary)?;
        let wants_directed =
            !filter.excludes(DIRECTED) && !filter.needs_one_of(&[RANDOM, PATTERNED, UNIFORM]);
        let given = |cases| Given::new(op.op(), scope.target.clone(), cases);
        let given = parameters.cases.as_ref().map(given).transpose()?;

        let (directed, constructed, is_whole, do_draws_pass) = (Vec::new(), None, true, true);
        let mut staged =
            Self { marker, sample, given, directed, constructed, is_whole, do_draws_pass };
        if staged.given.is_some() {
            staged.sift(progress)?;
        } else if wants_directed {
            staged.construct(end, progress)?;
        }
        if staged.is_whole && !staged.marker.filter.is_open() {
            let trial = |place| Filling::new(&staged.marker, place).fresh();
            staged.do_draws_pass = trial(0)?.is_some() || trial(1)?.is_some();
            if !staged.do_draws_pass && staged.directed_count() == Some(0) {
                return Err(no_vector().into());
            }
        }
        Ok(staged)
    }

    fn construct(&mut self, end: u64, progress: &mut dyn FnMut(Progress)) -> Result<(), Error> {
        let marker = &self.marker;
        let (mut order, mut cases, mut tags) = (Order::default(), BTreeSet::new(), BTreeSet::new());
        for (stage, merit) in recipes::STAGES {
            if order.placed.len() as u64 >= end {
                (self.directed, self.is_whole) = (order.placed, false);
                return Ok(());
            }
            let drafts = stage(&marker.scope, &marker.carries, progress).into_iter();
            let mut drafts: Vec<_> =
                drafts.filter_map(|draft| marker.scope.settle(draft)).collect();
            drafts.retain(|draft| cases.insert(draft.identity()));
            let work_out = |_, draft: &_| marker.work_out(draft, Source::Recipe);
            let vectors = batches::map("answers", &drafts, progress, work_out);
            for (draft, vector) in drafts.into_iter().zip(vectors) {
                let vector = vector?;
                tags.extend(&vector.tags);
                if marker.filter.passes(&vector) {
                    order.offer(Directed { draft, vector }, merit);
                }
            }
        }
        order.placed.append(&mut order.held_back);
        (self.directed, self.constructed) = (order.placed, Some(tags));
        Ok(())
    }

    /// Drops those of the user's cases that do not pass the filter.
    fn sift(&mut self, progress: &mut dyn FnMut(Progress)) -> Result<(), Error> {
        let marker = &self.marker;
        self.constructed = Some(BTreeSet::new());
        if let Some(given) = self.given.as_mut().filter(|_| !marker.filter.is_open()) {
            let evaluator = Evaluator::on(marker.scope.op.op(), marker.scope.target.clone());
            let vector = |operands| {
                marker.work_out(&draft_of(&evaluator, &marker.scope, operands)?, Source::User)
            };
            self.constructed = Some(given.sift(&marker.filter, vector, progress)?);
        }
        Ok(())
    }

    /// The directed vector of a later generator's `case`, if the target takes it and it passes the filter.
    pub(in crate::generator) fn adopt(&self, mut case: Values) -> Result<Option<Vector>, Error> {
        let modulus = self.marker.scope.modulus(case.remove(&Field::Modulus).unwrap_or_default());
        self.marker.passing(Draft { modulus, operands: case, recipe: None }, Source::Recipe)
    }

    /// Whether it has directed vectors that are not the user's.
    pub(in crate::generator) fn is_constructed(&self) -> bool {
        self.given.is_none() && (self.constructed.is_some() || !self.is_whole)
    }

    fn placed(&self) -> u64 {
        self.given.as_ref().map_or(self.directed.len(), |given| given.kept.len()) as u64
    }
}

fn draft_of(evaluator: &Evaluator, scope: &Scope, operands: Values) -> Result<Draft, Error> {
    let case = evaluator.case(operands)?;
    Ok(Draft { modulus: scope.modulus(case.n().clone()), operands: case.operands, recipe: None })
}

impl Sequence for Staged {
    fn get(&self, index: u64) -> Result<Vector, Error> {
        let marker = &self.marker;
        let own = |given: &Given, place| {
            draft_of(&given.evaluator, &marker.scope, given.operands(place as usize)?)
        };
        let Some(place) = index.checked_sub(self.placed()) else {
            let Some(given) = &self.given else {
                return Ok(self.directed[index as usize].vector.clone());
            };
            return marker.work_out(&own(given, index)?, Source::User);
        };
        let mut filling = Filling::new(marker, place);
        let Some(turn) = place.checked_rem(self.placed()) else { return filling.insist() };
        if self.do_draws_pass
            && let Some(vector) = filling.fresh()?
        {
            return Ok(vector);
        }
        let original = match &self.given {
            Some(given) => own(given, turn)?,
            None => self.directed[turn as usize].draft.clone(),
        };
        filling.like(&original)?.map_or_else(|| self.get(turn), Ok)
    }

    fn get_in_lanes(&self, Range { start, end }: Range<u64>) -> Result<Vec<(u64, Vector)>, Error> {
        let (scope, placed) = (&self.marker.scope, self.placed());
        if !self.do_draws_pass || !uses_lanes(scope.op.op(), &scope.target) {
            return Ok(Vec::new());
        }
        let places = start.saturating_sub(placed)..end.saturating_sub(placed);
        let vectors = Filling::in_lanes(&self.marker, places)?.into_iter();
        Ok(vectors.map(|(place, vector)| (placed + place, vector)).collect())
    }

    fn directed_count(&self) -> Option<u64> {
        self.is_whole.then(|| self.placed())
    }

    fn samples(&self) -> Box<dyn Iterator<Item = &Vector> + '_> {
        Box::new(std::iter::once(&self.sample))
    }

    fn reserved_bits(&self, field: Field) -> usize {
        if let Some(given) = &self.given {
            return given.width(field);
        }
        let (bits, tags) = self.marker.scope.widest(field);
        let is_unused =
            tags.iter().chain([&OUT_OF_DOMAIN]).any(|tag| self.marker.filter.excludes(tag));
        if is_unused { 0 } else { bits }
    }

    fn carries(&self) -> Option<&Carries> {
        Some(&self.marker.carries)
    }

    fn coverage(&self, tags: &BTreeMap<&str, u64>) -> Coverage {
        let constructed = self.constructed.as_ref();
        Coverage::new(tags::barred(&self.marker.scope, constructed.is_some()), tags, constructed)
    }
}

struct Directed {
    draft: Draft,
    vector: Vector,
}

/// What a vector must add, to go before those that add nothing.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Merit {
    /// For one that causes events only by chance. The search's cause many more each.
    Tag,
    TagOrEvent,
}

/// The order of the directed vectors: those that add something first.
#[derive(Default)]
struct Order {
    /// The start of the sequence, which no later vector changes.
    placed: Vec<Directed>,
    held_back: Vec<Directed>,
    tags: BTreeSet<&'static str>,
    events: Vec<Events>,
}

impl Order {
    /// Places `directed` if it has the `merit` of adding something to those before it.
    fn offer(&mut self, directed: Directed, merit: Merit) {
        let Vector { tags, events, .. } = &directed.vector;
        self.events.resize(events.len(), Events::default());
        let adds_tag = tags.iter().any(|tag| !self.tags.contains(tag));
        let adds_event = || self.events.iter().zip(events).any(|(all, own)| !all.includes(own));
        if adds_tag || merit == Merit::TagOrEvent && adds_event() {
            self.tags.extend(tags);
            self.events.iter_mut().zip(events).for_each(|(all, own)| all.extend(own));
            self.placed.push(directed);
        } else {
            self.held_back.push(directed);
        }
    }
}
