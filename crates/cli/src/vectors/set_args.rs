//! Which vectors to make.

use clap::Args;
use clap::builder::{PossibleValue as Word, TypedValueParser};
use cryptosim_ops::{ALL, Op, Operation, Steps, describe};
use cryptosim_tasks::vectors::SetRequest;

use crate::options::ModeArg;
use crate::values::{choice, count};

#[derive(Args)]
#[command(next_help_heading = "Set")]
pub(crate) struct SetArgs {
    /// The operation
    #[arg(long, ignore_case = true, value_parser = operation())]
    pub(crate) op: Option<Op>,
    /// Use the newest generator, which reaches the rare carries inside a multiplier. It is the default
    #[arg(long)]
    deep: bool,
    /// Pin the generator, for the same bytes in every release [default: the newest]
    #[arg(long, value_name = "1|2", value_parser = count::<u32>)]
    generator: Option<u32>,
    /// How many vectors [default: all the directed ones; 256 from generator 1]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    count: Option<u64>,
    /// The first index; disjoint ranges make disjoint shards [default: 0]
    #[arg(long, value_name = "INDEX", value_parser = count::<u64>)]
    start: Option<u64>,
    /// The seed [default: 1]
    #[arg(long, value_parser = count::<u64>)]
    seed: Option<u64>,
    /// Keep only vectors with one of these tags
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    include: Vec<String>,
    /// Drop vectors with any of these tags, such as out-of-domain
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    exclude: Vec<String>,
    /// The longest exponent, and the H of every vector [default: each exponent's own]
    #[arg(long, value_name = "H", value_parser = count::<usize>)]
    exponent_bits: Option<usize>,
    /// Also write the value after every product, or after every loop iteration too
    #[arg(long, value_name = "PER", ignore_case = true, value_parser = steps())]
    steps: Option<Steps>,
    /// How to run the design [default: fast]
    #[arg(long, ignore_case = true)]
    mode: Option<ModeArg>,
}

fn operation() -> impl TypedValueParser<Value = Op> {
    let word = |it: &Operation| Word::new(it.name).aliases(it.aliases);
    choice(ALL.iter().map(move |&it| (it, word(describe(it)))))
}

fn steps() -> impl TypedValueParser<Value = Steps> {
    choice([
        (Steps::Product, Word::new("product").alias("products")),
        (Steps::Iteration, Word::new("iteration").alias("iterations")),
    ])
}

impl SetArgs {
    pub(crate) fn request(&self) -> SetRequest {
        SetRequest {
            deep: self.deep,
            generator: self.generator,
            count: self.count,
            start: self.start,
            seed: self.seed,
            include: self.include.clone(),
            exclude: self.exclude.clone(),
            exponent_bits: self.exponent_bits,
            steps: self.steps,
            mode: self.mode.map(Into::into),
        }
    }
}
