//! The generators. Each makes an endless sequence of vectors, of which a set is a slice.
//!
//! A manifest names its generator and must give the same bytes in every later release. So a released
//! generator is never edited: better corners go into a new one, in a module beside it.

mod sequence;
mod v1;

use std::sync::Arc;

use cryptosim_catalog::ecc::Scheduler;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub use self::sequence::Coverage;
pub(crate) use self::sequence::{Origin, Sequence};
use crate::target::Target;
use crate::{Error, Op, Parameters};

/// A version of the recipes, the tags and the order of the vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Generator {
    /// Corners of the operands, the modulus and the final subtraction. Without a choice, a command
    /// keeps giving these bytes.
    #[default]
    V1 = 1,
}

impl Generator {
    pub(crate) const ALL: [Self; 1] = [Self::V1];

    /// The generator that a manifest calls `number`.
    pub fn numbered(number: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|&it| it as u32 == number)
    }

    /// Every tag that its vectors of `op` can have, in the order that a vector lists them.
    pub fn tags(self, op: Op) -> Vec<&'static str> {
        match self {
            Self::V1 => v1::tags(op),
        }
    }

    /// The search that plans the elliptic-curve programs, and so fixes their cycle counts.
    pub(crate) fn scheduler(self) -> Scheduler {
        match self {
            Self::V1 => v1::SCHEDULER,
        }
    }

    pub(crate) fn sequence(
        self,
        parameters: &Parameters,
        target: Arc<Target>,
    ) -> Result<Box<dyn Sequence>, Error> {
        match self {
            Self::V1 => Ok(Box::new(v1::Drawn::new(parameters, target)?)),
        }
    }
}

impl Serialize for Generator {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(*self as u32)
    }
}

impl<'de> Deserialize<'de> for Generator {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = u32::deserialize(deserializer)?;
        Self::numbered(number).ok_or_else(|| de::Error::custom("unknown generator"))
    }
}
