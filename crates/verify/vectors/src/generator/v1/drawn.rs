//! The order of the vectors: the recipes' first, then seeded ones.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use cryptosim_catalog::host::length;
use cryptosim_catalog::lanes;
use cryptosim_ops::Target;
use cryptosim_reference::random::Random;
use cryptosim_text::require;
use rayon::prelude::*;

use super::recipes::{self, Moduli, Recipe};
use super::{Aim, Modulus, Sketch, corners};
use crate::evaluate::{uses_lanes, work_out, work_out_all};
use crate::generator::V1Op;
use crate::generator::sequence::{Filter, Sequence, no_vector, too_few};
use crate::generator::tag::{DIRECTED, RANDOM, with_domain};
use crate::{Coverage, Error, Parameters, Vector};

/// Draws of each kind for one index, before the next kind is tried.
const DRAWS: usize = 8;

pub(in crate::generator) struct Drawn {
    target: Arc<Target>,
    aim: Aim,
    seed: u64,
    filter: Filter,
    moduli: Moduli,
    directed: Vec<Followed>,
    /// The tags of all directed vectors, before the filter.
    constructed: BTreeSet<&'static str>,
    /// A random vector that passes the filter, if such were seen.
    trial: Option<Vector>,
}

/// A recipe with what it gave.
struct Followed {
    recipe: Recipe,
    sketch: Sketch,
    vector: Vector,
}

impl Drawn {
    pub(in crate::generator) fn new(
        op: V1Op,
        parameters: &Parameters,
        target: Arc<Target>,
    ) -> Result<Self, Error> {
        let (seed, given) = (parameters.seed, parameters.cases.as_ref());
        require!(
            target.modulus.as_ref().is_none_or(|n| n.bit(0)),
            Inapplicable,
            "modulus",
            "generator 1 has no even moduli; choose a later one"
        );
        require!(
            given.is_none_or(|it| it.are_pairs) && parameters.pinned.is_empty(),
            Inapplicable,
            "generator",
            "generator 1 takes no ‹operands›, ‹point› or ‹exponent›; choose a later one"
        );
        require!(
            given.is_none() || op == V1Op::Modexp,
            Inapplicable,
            "given",
            "only modexp takes given operands, as pairs of a base and an exponent"
        );
        recipes::check_key_size(op, &target)?;
        let (filter, aim) =
            (Filter::new(parameters, &corners::names(op))?, Aim::new(op, &target, target.r_bits));
        let moduli = Moduli::new(&aim, seed, usize::MAX);
        let (directed, constructed, trial) = Default::default();
        let mut drawn = Self { target, aim, seed, filter, moduli, directed, constructed, trial };

        let directed = drawn.construct(match given {
            Some(given) => recipes::given(given, &drawn.moduli)?,
            None => recipes::recipes(&drawn.aim, &drawn.moduli),
        })?;
        drawn.constructed = directed.iter().flat_map(|it| it.vector.tags.clone()).collect();
        let passing = directed.into_iter().filter(|it| drawn.filter.passes(&it.vector));
        drawn.directed = if given.is_some() { passing.collect() } else { ordered(passing) };
        drawn.trial = drawn.uniform(&mut Random::new(seed, "trial", 0), DRAWS)?;
        drawn.samples().next().ok_or_else(no_vector)?;
        Ok(drawn)
    }

    fn construct(&self, recipes: Vec<Recipe>) -> Result<Vec<Followed>, Error> {
        let follow = |(position, recipe): (usize, Recipe)| {
            let mut random = Random::new(self.seed, "directed", position as u64);
            let sketch = recipe.draw(&self.aim, &mut random)?;
            let vector = self.work_out(&sketch, DIRECTED);
            Some(vector.map(|vector| Followed { recipe, sketch, vector }))
        };
        recipes.into_par_iter().with_max_len(1).enumerate().filter_map(follow).collect()
    }

    fn work_out(&self, sketch: &Sketch, origin: &'static str) -> Result<Vector, Error> {
        let vector = work_out(self.aim.op.op(), &self.target, sketch.case(self.aim.op))?;
        Ok(self.tagged(vector, sketch, origin))
    }

    fn tagged(&self, vector: Vector, sketch: &Sketch, origin: &'static str) -> Vector {
        let mut tags = corners::reached(&self.aim, sketch, &vector.values);
        tags.insert(0, origin);
        Vector { tags: with_domain(tags, |_| true), ..vector }
    }

    /// A random vector; or, if the filter wants what those never show, a recipe drawn anew.
    fn fill(&self, index: u64) -> Result<Vector, Error> {
        let mut random = Random::new(self.seed, "fill", index);
        let turn = index.checked_rem(self.directed.len() as u64);
        let draws = match (turn, &self.trial) {
            (None, _) => 128 * DRAWS,
            (Some(_), Some(_)) => DRAWS,
            (Some(_), None) => 0,
        };
        if let Some(vector) = self.uniform(&mut random, draws)? {
            return Ok(vector);
        }
        let original = turn.map(|turn| &self.directed[turn as usize]).ok_or_else(too_few)?;
        for sketch in (0..DRAWS).filter_map(|_| original.recipe.draw(&self.aim, &mut random)) {
            let vector = self.work_out(&sketch, DIRECTED)?;
            // Fields are as wide as the directed vectors need, and no wider.
            let fits = |(new, old): (_, _)| length(new) <= length(old).max(self.aim.bits);
            if self.filter.passes(&vector)
                && sketch.operands.iter().zip(&original.sketch.operands).all(fits)
            {
                return Ok(vector);
            }
        }
        Ok(original.vector.clone())
    }

    fn uniform(&self, random: &mut Random, draws: usize) -> Result<Option<Vector>, Error> {
        for _ in 0..draws {
            let own =
                recipes::own_modulus(&self.aim, random).map(|n| Modulus::new(n, self.aim.r_bits));
            let sketch =
                recipes::uniform(&self.aim, own.as_ref().unwrap_or(&self.moduli.main), random);
            let vector = self.work_out(&sketch, RANDOM)?;
            if self.filter.passes(&vector) {
                return Ok(Some(vector));
            }
        }
        Ok(None)
    }
}

/// Drops repeats. Those that reach a new corner go first, so that a short set loses the least.
fn ordered(directed: impl Iterator<Item = Followed>) -> Vec<Followed> {
    let (mut cases, mut reached) = (BTreeSet::new(), BTreeSet::new());
    let distinct = directed.filter(|Followed { sketch, .. }| {
        cases.insert((sketch.modulus.n().clone(), sketch.operands.clone(), sketch.points.clone()))
    });
    let (first, rest): (Vec<_>, Vec<_>) = distinct.partition(|it| {
        let known = reached.len();
        reached.extend(it.vector.tags.iter().copied());
        reached.len() > known
    });
    first.into_iter().chain(rest).collect()
}

impl Sequence for Drawn {
    fn get(&self, index: u64) -> Result<Vector, Error> {
        let directed = usize::try_from(index).ok().and_then(|index| self.directed.get(index));
        directed.map_or_else(|| self.fill(index), |it| Ok(it.vector.clone()))
    }

    fn get_in_lanes(&self, indices: Range<u64>) -> Result<Vec<(u64, Vector)>, Error> {
        let Self { aim, target, .. } = self;
        let draws_first = self.directed.is_empty() || self.trial.is_some();
        let gains = uses_lanes(aim.op.op(), target) || aim.pinned.is_none();
        if !draws_first || !gains || target.hardware.is_stepped() {
            return Ok(Vec::new());
        }
        let indices = indices.start.max(self.directed.len() as u64)..indices.end;
        let mut streams: Vec<_> =
            indices.clone().map(|index| Random::new(self.seed, "fill", index)).collect();
        let own: Vec<_> =
            streams.iter_mut().filter_map(|it| recipes::own_modulus(aim, it)).collect();
        let tested = lanes::are_prime(&own)?.into_iter().zip(own);
        let moduli = tested.map(|(is_prime, n)| Modulus::tested(is_prime, n, aim.r_bits));
        let sketches: Vec<_> = moduli
            .chain(std::iter::repeat(self.moduli.main.clone()))
            .zip(&mut streams)
            .map(|(modulus, random)| recipes::uniform(aim, &modulus, random))
            .collect();
        let cases = sketches.iter().map(|sketch| sketch.case(aim.op)).collect();
        let vectors = work_out_all(aim.op.op(), target, cases)?.into_iter().zip(&sketches);
        let vectors = vectors.map(|(vector, sketch)| self.tagged(vector, sketch, RANDOM));
        Ok(indices.zip(vectors).filter(|(_, vector)| self.filter.passes(vector)).collect())
    }

    fn directed_count(&self) -> Option<u64> {
        Some(self.directed.len() as u64)
    }

    fn samples(&self) -> Box<dyn Iterator<Item = &Vector> + '_> {
        Box::new(self.directed.iter().map(|it| &it.vector).chain(&self.trial))
    }

    fn coverage(&self, tags: &BTreeMap<&str, u64>) -> Coverage {
        Coverage::new(corners::barred(&self.aim), tags, Some(&self.constructed))
    }
}
