//! The endless sequence of vectors that a set is a slice of.

use std::collections::BTreeSet;

use cryptosim_catalog::host::length;
use cryptosim_reference::random::Random;
use rayon::prelude::*;

use crate::case::Case;
use crate::corners::{self, Origin};
use crate::directed::{self, Moduli, Recipe};
use crate::error::require;
use crate::target::Target;
use crate::vector::Vector;
use crate::{Error, Field, Op, Parameters};

/// Draws of each kind for one index, before the next kind is tried.
const DRAWS: usize = 8;

/// Directed vectors first, then seeded ones. Only vectors that pass the tag filter count.
pub(crate) struct Sequence {
    pub(crate) target: Target,
    seed: u64,
    filter: Filter,
    moduli: Moduli,
    directed: Vec<(Recipe, Vector)>,
    /// The tags of all directed vectors, before the filter.
    pub(crate) constructed: BTreeSet<&'static str>,
    /// A random vector that passes the filter, if such were seen.
    trial: Option<Vector>,
}

struct Filter {
    include: Vec<String>,
    exclude: Vec<String>,
}

impl Filter {
    fn new(parameters: &Parameters) -> Result<Self, Error> {
        let Parameters { op, include, exclude, .. } = parameters;
        let known = corners::names(*op);
        for tag in include.iter().chain(exclude) {
            require!(
                known.contains(&tag.as_str()),
                "{op} has no tag {tag:?}; its tags are {}",
                known.join(", ")
            );
        }
        Ok(Self { include: include.clone(), exclude: exclude.clone() })
    }

    fn passes(&self, vector: &Vector) -> bool {
        let has_any = |tags: &[String]| tags.iter().any(|tag| vector.tags.contains(&tag.as_str()));
        (self.include.is_empty() || has_any(&self.include)) && !has_any(&self.exclude)
    }
}

impl Sequence {
    pub(crate) fn new(parameters: &Parameters) -> Result<Self, Error> {
        let (target, filter, seed) =
            (Target::new(parameters)?, Filter::new(parameters)?, parameters.seed);
        let moduli = Moduli::new(&target, seed);
        let work_out = |(index, recipe): (usize, Recipe)| {
            let case = recipe.draw(&target, &mut Random::new(seed, "directed", index as u64))?;
            Some(Vector::new(&target, case, Origin::Directed).map(|vector| (recipe, vector)))
        };
        let is_given = !parameters.given.is_empty();
        let recipes = if is_given {
            directed::given(&parameters.given, &moduli)
        } else {
            directed::recipes(&target, &moduli)
        };
        let recipes = recipes.into_par_iter().with_max_len(1).enumerate();
        let mut directed: Vec<(Recipe, Vector)> =
            recipes.filter_map(work_out).collect::<Result<_, _>>()?;
        let constructed = directed.iter().flat_map(|(_, vector)| vector.tags.clone()).collect();

        let mut cases = BTreeSet::new();
        directed.retain(|(_, vector)| {
            let Case { modulus, operands, points } = &vector.case;
            filter.passes(vector)
                && (is_given
                    || cases.insert((modulus.n().clone(), operands.clone(), points.clone())))
        });
        // Those that reach a new corner go first, so that a short set loses the least.
        let mut reached = BTreeSet::new();
        let (first, rest): (Vec<_>, Vec<_>) = directed.into_iter().partition(|(_, vector)| {
            let known = reached.len();
            reached.extend(vector.tags.iter().copied());
            is_given || reached.len() > known
        });
        let directed = first.into_iter().chain(rest).collect();

        let mut sequence =
            Self { target, seed, filter, moduli, directed, constructed, trial: None };
        sequence.trial = sequence.uniform(&mut Random::new(seed, "trial", 0), DRAWS)?;
        require!(
            sequence.samples().next().is_some(),
            "no vector has the tags asked for at these sizes, or on this modulus or curve; loosen --include or --exclude"
        );
        Ok(sequence)
    }

    pub(crate) fn directed_count(&self) -> u64 {
        self.directed.len() as u64
    }

    /// Vectors that between them show every field, at its widest.
    pub(crate) fn samples(&self) -> impl Iterator<Item = &Vector> {
        self.directed.iter().map(|(_, vector)| vector).chain(&self.trial)
    }

    /// Vector `index`. It does not depend on which others are asked for.
    pub(crate) fn get(&self, index: u64) -> Result<Vector, Error> {
        let mut vector =
            match usize::try_from(index).ok().and_then(|index| self.directed.get(index)) {
                Some((_, vector)) => vector.clone(),
                None => self.fill(index)?,
            };
        vector.values.insert(Field::Index, index.into());
        Ok(vector)
    }

    /// A random vector; or, if the filter wants what those never show, a recipe drawn anew.
    fn fill(&self, index: u64) -> Result<Vector, Error> {
        let mut random = Random::new(self.seed, "fill", index);
        let Some(turn) = index.checked_rem(self.directed_count()) else {
            let none = || {
                Error::Invalid(
                    "too few random vectors have the tags asked for; loosen --include or --exclude"
                        .into(),
                )
            };
            return self.uniform(&mut random, 128 * DRAWS)?.ok_or_else(none);
        };
        if let Some(vector) =
            self.uniform(&mut random, if self.trial.is_some() { DRAWS } else { 0 })?
        {
            return Ok(vector);
        }
        let (recipe, original) = &self.directed[turn as usize];
        for case in (0..DRAWS).filter_map(|_| recipe.draw(&self.target, &mut random)) {
            let vector = Vector::new(&self.target, case, Origin::Directed)?;
            // Fields are as wide as the directed vectors need, and no wider.
            let fits = |(new, old): (_, _)| length(new) <= length(old).max(self.target.bits);
            if self.filter.passes(&vector)
                && vector.case.operands.iter().zip(&original.case.operands).all(fits)
            {
                return Ok(vector);
            }
        }
        Ok(original.clone())
    }

    fn uniform(&self, random: &mut Random, draws: usize) -> Result<Option<Vector>, Error> {
        for _ in 0..draws {
            let case = directed::uniform(&self.target, &self.moduli, random);
            let vector = Vector::new(&self.target, case, Origin::Random)?;
            if self.filter.passes(&vector) {
                return Ok(Some(vector));
            }
        }
        Ok(None)
    }

    /// The bits that hold `field` in every vector of the sequence.
    pub(crate) fn field_bits(&self, field: Field) -> usize {
        use Field::*;
        let Target { bits, half_bits, .. } = self.target;
        let least = match field {
            Tags => 0,
            Infinity | Infinity2 | ResultInfinity => 1,
            Index | Cycles | PrecomputeCycles => 64,
            Order | Scalar => self.target.group.as_ref().map_or(0, |it| length(it.curve.order())),
            X | Y | X2 | Y2 | ResultX | ResultY => bits,
            ExponentBits | RBits | HalfRBits => 32,
            NPrimeWord => self.target.word.0,
            NPrime => self.target.r_bits,
            P | Q | Dp | Dq | Qinv | Mp | Mq | RawP | RawQ | R2ModP | R2ModQ => half_bits,
            Exponent => self.target.exponent_bits.unwrap_or(bits),
            Raw if !matches!(self.target.op, Op::Modexp | Op::RsaCrt) => bits + 1,
            Modulus | A | B | Base | E | Result | Raw | RModN | R2ModN | RInv => bits,
        };
        self.samples()
            .filter_map(|vector| vector.values.get(&field))
            .map(length)
            .fold(least, usize::max)
    }
}
