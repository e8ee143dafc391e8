//! What exponentiations came to.

use cryptosim_catalog::papers::{Fact, Formula, Printed};
use cryptosim_catalog::{Mode, Value};
use serde::{Serialize, Serializer};

use crate::fields::{Hex, Named, Phases, as_word};
use crate::hardware::Hardware;
use crate::job::RsaOp;
use crate::run::Toggles;

/// One exponentiation, or an encryption and the decryption of its result.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The architecture's name.
    pub arch: &'static str,
    /// The word-serial processor's controller; null for other designs.
    pub variant: Option<Value>,
    /// The modulus capacity K.
    pub bits: usize,
    /// The word size S; null for a design without one.
    pub s: Option<Value>,
    /// The Montgomery radix R is 2 to this power.
    pub r_bits: usize,
    /// How the design was run.
    #[serde(serialize_with = "as_word")]
    pub mode: Mode,
    /// The chip that the timing table is for.
    pub device: Option<String>,
    /// The clock and area of the last run.
    #[serde(flatten)]
    pub hardware: Hardware,
    /// The modulus N of all the runs.
    pub modulus: Hex,
    /// One or two, in their order.
    pub runs: Vec<Run>,
    /// The design's other parameters.
    #[serde(flatten)]
    pub settings: Named<Value>,
    /// What follows from the sizes of the last run's processor, each under its own name.
    #[serde(flatten, serialize_with = "by_name")]
    pub facts: Vec<Fact>,
    /// The private key's parts, if the user asked for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub private_key: Option<Named<Hex>>,
    /// What the design is, and whose.
    #[serde(skip)]
    pub title: &'static str,
    /// The sizes of the first run's processor, in the paper's symbols.
    #[serde(skip)]
    pub sizes: String,
    /// Whether the cycles include a system's transfers to and from its processor.
    #[serde(skip)]
    pub has_transfers: bool,
    /// Where the operands came from, in words.
    #[serde(skip)]
    pub origin: String,
    /// Whether the seed chose everything, so that nobody needs the numbers in full.
    #[serde(skip)]
    pub is_demonstration: bool,
}

fn by_name<S: Serializer>(facts: &[Fact], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(facts.iter().map(|fact| (fact.name, fact.value)))
}

/// One result, with its simulated figures and its paper's.
#[derive(Clone, Debug, Serialize)]
pub struct Run {
    /// What it was for.
    #[serde(serialize_with = "as_word")]
    pub op: RsaOp,
    /// The base, below N.
    pub base: Hex,
    /// `None` if it may be private, unless the user asked for it.
    pub exponent: Option<Hex>,
    /// The exponent bits H that the controller ran through; with CRT, in the longer half.
    pub exponent_bits: usize,
    /// The result, below N.
    pub result: Hex,
    /// What the hardware gave, which may be N for 0; with CRT or blinding, what the host made of it.
    pub raw: Hex,
    /// The edges from start to done. Halves add up in turn; side by side, the longer counts.
    pub cycles: u64,
    /// Those without a system's transfers.
    pub processor_cycles: u64,
    /// What the paper's closed form gives for the processor.
    pub formula_cycles: u64,
    /// What the paper prints for it, if it has this size.
    pub published_cycles: Option<u64>,
    /// The time that the cycles take, if the table gives a period.
    pub time_ns: Option<f64>,
    /// The clock and area; with CRT, of the half-size processors.
    #[serde(flatten)]
    pub hardware: Hardware,
    /// How the halves ran, if there were any.
    pub crt: Option<Crt>,
    /// The cycles by phase.
    #[serde(flatten)]
    pub phases: Phases,
    /// With a power trace, those of all its exponentiations.
    #[serde(flatten)]
    pub toggles: Option<Toggles>,
    /// The closed form behind `formula_cycles`, for one exponentiation.
    #[serde(skip)]
    pub formula: Formula,
    /// The paper and table of `published_cycles`.
    #[serde(skip)]
    pub published_source: Option<&'static str>,
    /// The accelerator's time by its paper's equations.
    #[serde(skip)]
    pub formula_ns: Option<f64>,
    /// The accelerator's printed time, if this is one of its paper's runs.
    #[serde(skip)]
    pub published_time: Option<&'static Printed>,
}

/// A decryption in halves. Their results are left out: beside the whole one, each gives a prime away.
#[derive(Clone, Debug, Serialize)]
pub struct Crt {
    /// The capacity K of the half-size design.
    pub bits: usize,
    /// 2 if the halves ran side by side, and 1 if in turn.
    pub processors: usize,
    /// The cycles modulo p and modulo q.
    pub half_cycles: Vec<u64>,
    /// Who joins the halves. The host does, and its time is not modelled.
    pub recombined_by: &'static str,
    /// The half-size design's sizes in the paper's symbols.
    #[serde(skip)]
    pub sizes: String,
}
