//! How power is measured, and what the host does to hide it.

use clap::Args;
use clap::builder::PossibleValue;
use cryptosim_catalog::blinding::Blinding;

use crate::values::{choice, count};

#[derive(Args)]
pub(crate) struct ProbeArgs {
    /// Sum this many cycles into each sample of a power trace [default: 1]
    #[arg(long, value_name = "CYCLES", value_parser = count::<u64>)]
    pub(crate) power_window: Option<u64>,
    /// Add seeded Gaussian noise of this standard deviation, in toggles, to each sample [default: 0]
    #[arg(long, value_name = "SIGMA", allow_negative_numbers = true)]
    pub(crate) noise: Option<f64>,
}

#[derive(Args)]
pub(crate) struct BlindingArgs {
    /// Have the host randomise these before each private-key job
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = choice([
        (Blinding { secret: true, base: false }, PossibleValue::new("exponent").help("Add a random multiple of the group's order, which makes it 64 bits longer")),
        (Blinding { secret: true, base: false }, PossibleValue::new("scalar").help("The same on a curve")),
        (Blinding { secret: false, base: true }, PossibleValue::new("base").alias("point").help("Multiply it by r^E, or on a curve add a random point")),
    ]))]
    blind: Vec<Blinding>,
}

impl BlindingArgs {
    pub(crate) fn request(&self) -> Blinding {
        let any = |part: fn(&Blinding) -> bool| self.blind.iter().any(part);
        Blinding { secret: any(|it| it.secret), base: any(|it| it.base) }
    }
}
