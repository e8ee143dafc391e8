//! The generators. Each makes an endless sequence of vectors, of which a set is a slice.
//!
//! A manifest names its generator and must give the same bytes in every later release. So a released
//! generator never changes what it gives: better corners go into a new one, in a module beside it.

mod corner;
mod given;
mod sequence;
mod tag;
mod taken;
mod v1;
mod v2;
mod v3;

use std::sync::Arc;

use cryptosim_catalog::ecc::Scheduler;
use cryptosim_ops::{Op, Target};
use cryptosim_text::{refuse, require};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub use self::corner::Coverage;
pub use self::given::Tagger;
pub use self::sequence::Progress;
pub(crate) use self::sequence::Sequence;
use self::tag::EVEN_MODULUS;
pub(crate) use self::tag::{DIRECTED, RANDOM};
pub use self::tag::{DOMAIN_BREAKERS, GIVEN, OUT_OF_DOMAIN};
pub(crate) use self::taken::{V1Op, V2Op};
pub(crate) use self::v2::PATTERNED;
use crate::{Error, Parameters};

/// A version of the recipes, the tags and the order of the vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generator {
    /// Corners of the operands, the modulus and the final subtraction.
    V1 = 1,
    /// The same corners, and the rare carries inside word-level arithmetic.
    V2 = 2,
    /// The same, and more algorithms, operations, curves and forms of number.
    V3 = 3,
}

impl Generator {
    const ALL: [Self; 3] = [Self::V1, Self::V2, Self::V3];

    /// The one that a request gets unless it names another.
    pub const NEWEST: Self = Self::V3;

    /// The generator that a manifest calls `number`.
    pub fn numbered(number: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|&it| it as u32 == number)
    }

    /// Whether it draws cases of `op`. If not, all but generator 1 still take the user's own.
    pub fn takes(self, op: Op) -> bool {
        match self {
            Self::V1 => V1Op::of(op).is_some(),
            Self::V2 => V2Op::of(op).is_some(),
            Self::V3 => v3::takes(op),
        }
    }

    /// Every tag that its vectors of `op` can have, in the order that a vector lists them.
    pub fn tags(self, op: Op) -> Vec<&'static str> {
        match self {
            Self::V1 => V1Op::of(op).map(v1::corners::names).unwrap_or_default(),
            Self::V3 if v3::takes(op) => v3::tags(op),
            Self::V2 | Self::V3 => V2Op::of(op).map_or_else(given::tags, v2::tags),
        }
    }

    /// Excludes the even moduli that it would draw, for a core that needs Montgomery constants.
    pub fn keep_moduli_odd(self, parameters: &mut Parameters) {
        let are_drawn = parameters.modulus.is_none() && parameters.cases.is_none();
        let is_excluded = parameters.exclude.iter().any(|tag| tag == EVEN_MODULUS);
        if are_drawn && !is_excluded && self.tags(parameters.op).contains(&EVEN_MODULUS) {
            parameters.exclude.push(EVEN_MODULUS.to_owned());
        }
    }

    /// The search that plans the elliptic-curve programs, and so fixes their cycle counts.
    pub(crate) fn scheduler(self) -> Scheduler {
        match self {
            Self::V1 | Self::V2 => v1::SCHEDULER,
            Self::V3 => Scheduler::V2,
        }
    }

    /// Its sequence, ready for every index below `end`.
    pub(crate) fn sequence(
        self,
        parameters: &Parameters,
        target: Arc<Target>,
        end: u64,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Box<dyn Sequence>, Error> {
        let op = parameters.op;
        let unknown = || refuse!(Inapplicable, "op", "generator 1 has no {op}; choose a later one");
        if self == Self::V3
            && let Some(marker) = v3::Marker::new(parameters, &target)?
        {
            return Ok(Box::new(v3::Catalogue::new(marker, parameters, end, progress)?));
        }
        require!(
            !parameters.is_on_edwards()
                && parameters.signed_bits.is_none()
                && (self.takes(op) || !v3::takes(op) || self == Self::V1),
            Inapplicable,
            "generator",
            "generator {} has no such vectors of {op}; choose a later one",
            self as u32
        );
        Ok(match (self, V2Op::of(op)) {
            (Self::V1, _) => {
                Box::new(v1::Drawn::new(V1Op::of(op).ok_or_else(unknown)?, parameters, target)?)
            }
            (Self::V2 | Self::V3, Some(op)) => {
                let staged = v2::Staged::new(op, parameters, target, end, progress)?;
                if self == Self::V3 {
                    v3::extended(staged, parameters, end, progress)?
                } else {
                    Box::new(staged)
                }
            }
            (Self::V2 | Self::V3, None) => Box::new(given::Listed::new(parameters, target)?),
        })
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
