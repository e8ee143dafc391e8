//! What a point multiplication came to.

use cryptosim_catalog::ecc::Point;
use cryptosim_catalog::papers::Printed;
use cryptosim_catalog::{Choice, Mode, Value};
use cryptosim_ecc::Config;
use serde::{Serialize, Serializer};

use crate::fields::{Hex, Named, Phases, as_word, hex};
use crate::hardware::Hardware;
use crate::run::Toggles;

/// The processor, its curve and one run.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The architecture's name.
    pub arch: &'static str,
    /// The design's parameters.
    #[serde(flatten)]
    pub settings: Named<Value>,
    /// With rings for multipliers, which unit is busiest.
    #[serde(flatten)]
    pub load: Option<Load>,
    /// The same parameters, for a reader.
    #[serde(skip)]
    pub choice: Choice,
    /// The curve's name, or its file's.
    pub curve: String,
    /// The longest field that the design holds.
    pub bits: usize,
    /// The Montgomery radix R is 2 to this power.
    pub r_bits: usize,
    /// How the design was run.
    #[serde(serialize_with = "as_word")]
    pub mode: Mode,
    /// The chip that the timing table is for.
    pub device: Option<String>,
    /// The clock and area.
    #[serde(flatten)]
    pub hardware: Hardware,
    /// The field's prime p.
    pub modulus: Hex,
    /// A list, as scripts find it for every design.
    pub runs: [Run; 1],
    /// The processor's sizes, from which the cycles of its units follow.
    #[serde(skip)]
    pub config: Config,
    /// Where the scalar came from, in words.
    #[serde(skip)]
    pub origin: String,
}

/// The shares of all cycles in which units are busy.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Load {
    /// The adder's, copies included.
    pub adder_usage: f64,
    /// The mean of the multipliers'.
    pub multiplier_usage: f64,
    /// `adder` if its share is the greater, and above a half; or else `multipliers`.
    pub bottleneck: &'static str,
}

/// k·P, with its simulated figures and its paper's.
#[derive(Clone, Debug, Serialize)]
pub struct Run {
    /// The operation's name in vector sets.
    pub op: &'static str,
    /// `None` if k may be private, unless the user asked for it.
    pub scalar: Option<Hex>,
    /// The bits of k that the controller ran through.
    pub scalar_bits: usize,
    /// The point P that was multiplied.
    #[serde(serialize_with = "coordinates")]
    pub point: Point,
    /// The point k·P.
    #[serde(serialize_with = "coordinates")]
    pub result: Point,
    /// The edges from start to done, less those of the precomputation.
    pub cycles: u64,
    /// The edges that build the tables, which depend on P alone.
    pub precompute_cycles: u64,
    /// The paper's figure for `cycles`, if this is its prototype and its job.
    pub published_cycles: Option<u64>,
    /// The time of `cycles`, if the table gives a period.
    pub time_ns: Option<f64>,
    /// The time of `precompute_cycles`, likewise.
    pub precompute_time_ns: Option<f64>,
    /// `cycles` by phase.
    #[serde(flatten)]
    pub phases: Phases,
    /// With a power trace, those of the multiplication and its precomputation.
    #[serde(flatten)]
    pub toggles: Option<Toggles>,
    /// The paper's figure for `precompute_cycles`, beside `published_cycles`.
    #[serde(skip)]
    pub published_precompute_cycles: Option<u64>,
    /// The prototype's clock in MHz, by which the paper's times were turned into cycles.
    #[serde(skip)]
    pub published_clock: &'static Printed,
}

fn coordinates<S: Serializer>(point: &Point, serializer: S) -> Result<S::Ok, S::Error> {
    match point.coordinates() {
        Some((x, y)) => Named::from_iter([("x", hex(x)), ("y", hex(y))]).serialize(serializer),
        None => serializer.serialize_str("infinity"),
    }
}
