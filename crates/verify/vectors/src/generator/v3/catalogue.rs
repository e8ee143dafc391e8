//! The sequence of a family: its stages as far as a set needs them, and then drawn cases.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use cryptosim_ops::{Field, Op, Target, Values};
use cryptosim_reference::random::Random;

use super::Family;
use crate::generator::given::Given;
use crate::generator::sequence::{Filter, Progress, Sequence, no_vector, too_few};
use crate::generator::tag::{DIRECTED, GIVEN, RANDOM, with_domain};
use crate::generator::v2::{PATTERNED, Style, UNIFORM, batches};
use crate::{Coverage, Error, Evaluator, Parameters, Vector};

/// Draws for one index, before a directed vector stands in.
const DRAWS: usize = 16;

/// Where a family's case becomes a vector.
pub(in crate::generator) struct Marker {
    op: Op,
    family: Box<dyn Family>,
    target: Arc<Target>,
    evaluator: Evaluator,
    filter: Filter,
}

impl Marker {
    /// `None` if no family has the cases of `parameters`.
    pub(in crate::generator) fn new(
        parameters: &Parameters,
        target: &Arc<Target>,
    ) -> Result<Option<Self>, Error> {
        let Some(family) = super::family(parameters, target)? else { return Ok(None) };
        let (op, target) = (parameters.op, target.clone());
        let filter = Filter::new(parameters, &super::tags(op))?;
        Ok(Some(Self { op, family, evaluator: Evaluator::on(op, target.clone()), target, filter }))
    }

    fn work_out(&self, operands: Values, origin: &[&'static str]) -> Result<Vector, Error> {
        let vector = self.evaluator.evaluate(operands)?;
        let tags = [origin, &self.family.reached(&vector.values)].concat();
        // A core takes the modulus that its user pinned, whatever its shape.
        let counts = |tag: &str| self.target.modulus.is_none() || !tag.contains("modulus");
        Ok(Vector { tags: with_domain(tags, counts), ..vector })
    }

    /// A family's `case` with the operation's operands alone, less those that are pinned.
    fn settled(&self, case: &Values) -> Values {
        let operands = self.evaluator.operation().operands();
        let open = operands.filter(|field| !self.target.pinned.contains_key(field));
        case.only(open.chain(self.target.modulus.is_none().then_some(Field::Modulus)))
    }

    /// `None` if the parameters do not allow the case.
    fn allowed(&self, operands: Values, origin: &[&'static str]) -> Result<Option<Vector>, Error> {
        match self.work_out(operands, origin) {
            Err(Error::Refused(_)) => Ok(None),
            vector => vector.map(Some),
        }
    }

    /// The vector of a user's `operands`, if it passes the filter.
    pub(in crate::generator) fn given(&self, operands: Values) -> Option<Vector> {
        self.work_out(operands, &[DIRECTED, GIVEN]).ok().filter(|it| self.filter.passes(it))
    }
}

pub(in crate::generator) struct Catalogue {
    marker: Marker,
    seed: u64,
    given: Option<Given>,
    /// An ordinary vector, whatever the filter says.
    sample: Vector,
    directed: Vec<Vector>,
    /// The tags of the directed vectors before the filter, if every stage was constructed.
    constructed: Option<BTreeSet<&'static str>>,
}

impl Catalogue {
    /// The sequence, ready for every index below `end`.
    pub(in crate::generator) fn new(
        marker: Marker,
        parameters: &Parameters,
        end: u64,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Self, Error> {
        let (seed, filter) = (parameters.seed, &marker.filter);
        let wants_directed =
            !filter.excludes(DIRECTED) && !filter.needs_one_of(&[RANDOM, PATTERNED, UNIFORM]);
        let ordinary = marker.family.ordinary(&mut Random::new(seed, "ordinary", 0))?;
        let sample = marker.work_out(marker.settled(&ordinary), &[DIRECTED])?;
        let given = |cases| Given::new(marker.op, marker.target.clone(), cases);
        let given = parameters.cases.as_ref().map(given).transpose()?;
        let (directed, constructed) = (Vec::new(), Some(BTreeSet::new()));
        let mut it = Self { marker, seed, given, sample, directed, constructed };
        if it.given.is_some() {
            it.sift(progress)?;
        } else if wants_directed {
            it.construct(ordinary, end, progress)?;
        }
        if it.placed() == 0 && it.drawn(0, 8 * DRAWS)?.is_none() {
            return Err(no_vector().into());
        }
        Ok(it)
    }

    /// The `ordinary` case comes first. Within a stage, so do the vectors that add a tag.
    fn construct(
        &mut self,
        ordinary: Values,
        end: u64,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), Error> {
        let (marker, mut first) = (&self.marker, Some(ordinary));
        let (mut seen, mut all_tags, mut placed_tags) =
            <(BTreeSet<_>, BTreeSet<_>, BTreeSet<_>)>::default();
        for number in 0.. {
            if self.directed.len() as u64 >= end {
                self.constructed = None;
                return Ok(());
            }
            let Some(cases) = marker.family.stage(number, progress)? else { break };
            let cases = first.take().into_iter().chain(cases).map(|case| marker.settled(&case));
            let cases = Vec::from_iter(cases.filter(|case| seen.insert(case.clone())));
            let work_out = |_, case: &Values| marker.allowed(case.clone(), &[DIRECTED]);
            let mut held_back = Vec::new();
            for vector in batches::map("answers", &cases, progress, work_out) {
                let Some(vector) = vector? else { continue };
                all_tags.extend(vector.tags.iter().copied());
                if marker.filter.passes(&vector) {
                    let adds = vector.tags.iter().filter(|&&tag| placed_tags.insert(tag)).count();
                    if adds > 0 { &mut self.directed } else { &mut held_back }.push(vector);
                }
            }
            self.directed.append(&mut held_back);
        }
        self.constructed = Some(all_tags);
        Ok(())
    }

    /// Drops those of the user's cases that do not pass the filter.
    fn sift(&mut self, progress: &mut dyn FnMut(Progress)) -> Result<(), Error> {
        let marker = &self.marker;
        let Some(given) = self.given.as_mut().filter(|_| !marker.filter.is_open()) else {
            return Ok(());
        };
        let vector = |operands| marker.work_out(operands, &[DIRECTED, GIVEN]);
        self.constructed = Some(given.sift(&marker.filter, vector, progress)?);
        Ok(())
    }

    fn placed(&self) -> u64 {
        self.given.as_ref().map_or(self.directed.len(), |given| given.kept.len()) as u64
    }

    /// A new vector for `place` after the directed ones, if one of so many `draws` passes the filter.
    fn drawn(&self, place: u64, draws: usize) -> Result<Option<Vector>, Error> {
        let (marker, mut random) = (&self.marker, Random::new(self.seed, "fill", place));
        let style = Style::at(place, &marker.filter);
        for _ in 0..draws {
            let case = marker.settled(&marker.family.draw(style, &mut random)?);
            let vector = marker.allowed(case, &[RANDOM, style.tag()])?;
            if let Some(vector) = vector.filter(|it| marker.filter.passes(it)) {
                return Ok(Some(vector));
            }
        }
        Ok(None)
    }
}

impl Sequence for Catalogue {
    fn get(&self, index: u64) -> Result<Vector, Error> {
        let Some(place) = index.checked_sub(self.placed()) else {
            return match &self.given {
                Some(given) => {
                    self.marker.work_out(given.operands(index as usize)?, &[DIRECTED, GIVEN])
                }
                None => Ok(self.directed[index as usize].clone()),
            };
        };
        match place.checked_rem(self.placed()) {
            Some(turn) => self.drawn(place, DRAWS)?.map_or_else(|| self.get(turn), Ok),
            None => Ok(self.drawn(place, 64 * DRAWS)?.ok_or_else(too_few)?),
        }
    }

    fn directed_count(&self) -> Option<u64> {
        self.constructed.as_ref().map(|_| self.placed())
    }

    fn samples(&self) -> Box<dyn Iterator<Item = &Vector> + '_> {
        Box::new(std::iter::once(&self.sample).chain(&self.directed))
    }

    fn reserved_bits(&self, field: Field) -> usize {
        self.given.as_ref().map_or(0, |given| given.width(field))
    }

    fn coverage(&self, tags: &BTreeMap<&str, u64>) -> Coverage {
        Coverage::new(self.marker.family.corners().into_iter(), tags, self.constructed.as_ref())
    }
}
