//! A case with its answers, constants and tags.

use cryptosim_carries::Events;
use cryptosim_ops::Values;

/// A worked-out case.
#[derive(Clone, Debug)]
pub struct Vector {
    /// How it was made, then the corners that it reaches. A user's own case has none.
    pub tags: Vec<&'static str>,
    /// Every field but the tags.
    pub values: Values,
    /// The rare events that it causes, in each view of its generator's models.
    pub(crate) events: Vec<Events>,
    /// Whether num-bigint gave or confirmed its answer. If not, that passed the residue test alone.
    pub(crate) is_checked: bool,
}
