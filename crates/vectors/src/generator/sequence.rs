//! What every generator gives.

use std::collections::BTreeMap;

use cryptosim_text::require;
use serde::{Deserialize, Serialize};

use crate::vector::Vector;
use crate::{Error, Parameters};

/// Directed vectors first, then seeded ones without end. Only those that pass the tag filter count.
pub(crate) trait Sequence: Send + Sync {
    /// Vector `index`. It does not depend on which others are asked for.
    fn get(&self, index: u64) -> Result<Vector, Error>;

    fn directed_count(&self) -> u64;

    /// Vectors that between them show every field, at its widest.
    fn samples(&self) -> Box<dyn Iterator<Item = &Vector> + '_>;

    /// The corners of a set that has each of `tags` on that many vectors.
    fn coverage(&self, tags: &BTreeMap<&str, u64>) -> Coverage;
}

/// How a case was made. Its name is the vector's first tag.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Directed,
    Random,
}

impl Origin {
    pub(crate) fn tag(self) -> &'static str {
        match self {
            Self::Directed => "directed",
            Self::Random => "random",
        }
    }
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
}

/// Each corner of the operation is in exactly one of these.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// With the number of vectors that reach it.
    pub reached: BTreeMap<String, u64>,
    /// With the reason why the parameters rule it out.
    pub impossible: BTreeMap<String, String>,
    /// Constructed, but cut off by the count, the start or the tag filter.
    pub left_out: Vec<String>,
    /// Not ruled out, but the recipes found no case.
    pub not_found: Vec<String>,
}
