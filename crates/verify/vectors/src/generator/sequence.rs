//! What every generator gives.

use std::collections::BTreeMap;
use std::ops::Range;

use cryptosim_carries::Events;
use cryptosim_ops::Field;
use cryptosim_text::{Refusal, refuse, require};

use super::Coverage;
use crate::carries::Carries;
use crate::{AlgorithmCoverage, Error, Parameters, Vector};

/// Directed vectors first, then seeded ones without end. Only those that pass the tag filter count.
pub(crate) trait Sequence: Send + Sync {
    /// Vector `index`. It does not depend on which others are asked for.
    fn get(&self, index: u64) -> Result<Vector, Error>;

    /// Those vectors among `indices` that are quicker to make side by side: the random ones whose
    /// first draw passes the filter. Each is what [`Self::get`] gives for its index.
    fn get_in_lanes(&self, _indices: Range<u64>) -> Result<Vec<(u64, Vector)>, Error> {
        Ok(Vec::new())
    }

    /// `None` if the vectors that were asked for end before the rest had to be constructed.
    fn directed_count(&self) -> Option<u64>;

    /// Vectors that between them show every field.
    fn samples(&self) -> Box<dyn Iterator<Item = &Vector> + '_>;

    /// The bits that `field` may need, if that is more than it has in the samples.
    fn reserved_bits(&self, _field: Field) -> usize {
        0
    }

    /// The models whose events its vectors carry.
    fn carries(&self) -> Option<&Carries> {
        None
    }

    /// The table for vectors that cause `events` between them.
    fn algorithms(&self, events: &[Events]) -> Vec<AlgorithmCoverage> {
        self.carries().map_or(Vec::new(), |carries| carries.coverage(events))
    }

    /// The corners of a set that has each of `tags` on that many vectors.
    fn coverage(&self, _tags: &BTreeMap<&str, u64>) -> Coverage {
        Coverage::default()
    }
}

/// How far one piece of a set's construction has come. Each piece starts with `done` at 0.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// What is being made.
    pub label: &'static str,
    /// The steps that are behind it.
    pub done: u64,
    /// All its steps.
    pub total: u64,
}

/// Which vectors a set keeps.
pub(super) struct Filter {
    include: Vec<String>,
    exclude: Vec<String>,
}

impl Filter {
    /// Refuses a tag that is not among those `known`.
    pub(super) fn new(parameters: &Parameters, known: &[&str]) -> Result<Self, Error> {
        let Parameters { op, include, exclude, .. } = parameters;
        for (parameter, tags) in [("include", include), ("exclude", exclude)] {
            for tag in tags {
                require!(
                    known.contains(&tag.as_str()),
                    OutOfRange,
                    parameter,
                    "{op} has no tag {tag:?}; its tags are {}",
                    known.join(", ")
                );
            }
        }
        Ok(Self { include: include.clone(), exclude: exclude.clone() })
    }

    pub(super) fn passes(&self, vector: &Vector) -> bool {
        let has_any = |tags: &[String]| tags.iter().any(|tag| vector.tags.contains(&tag.as_str()));
        (self.include.is_empty() || has_any(&self.include)) && !has_any(&self.exclude)
    }

    pub(super) fn is_open(&self) -> bool {
        self.include.is_empty() && self.exclude.is_empty()
    }

    pub(super) fn excludes(&self, tag: &str) -> bool {
        self.exclude.iter().any(|it| it == tag)
    }

    pub(super) fn names(&self, tag: &str) -> bool {
        self.excludes(tag) || self.include.iter().any(|it| it == tag)
    }

    /// Whether a vector needs one of `tags`.
    pub(super) fn needs_one_of(&self, tags: &[&str]) -> bool {
        !self.include.is_empty() && self.include.iter().all(|it| tags.contains(&it.as_str()))
    }
}

pub(super) fn no_vector() -> Refusal {
    refuse!(
        Inapplicable,
        "include",
        "no vector has the tags asked for at these sizes, or on this modulus or curve; loosen ‹include› or ‹exclude›"
    )
}

pub(super) fn too_few() -> Refusal {
    let cause = "too few random vectors have the tags asked for";
    refuse!(Inapplicable, "include", "{cause}; loosen ‹include› or ‹exclude›")
}
