//! Which vectors to make.

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use cryptosim_vectors::{Hex, Key, Op, Parameters, Steps};

use crate::options::{ModeArg, RadixArgs};
use crate::values::count;

#[derive(Args)]
#[command(next_help_heading = "Set")]
pub(super) struct SetArgs {
    /// The operation
    #[arg(long, required_unless_present = "from", ignore_case = true)]
    op: Option<OpArg>,
    /// How many vectors. The default holds all the directed ones, except on a toy curve
    #[arg(long, value_name = "N", default_value = "256", value_parser = count::<u64>)]
    count: u64,
    /// The first index; disjoint ranges make disjoint shards
    #[arg(long, value_name = "INDEX", default_value = "0", value_parser = count::<u64>)]
    start: u64,
    /// The seed
    #[arg(long, default_value = "1", value_parser = count::<u64>)]
    seed: u64,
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
    #[arg(long, value_name = "PER", ignore_case = true)]
    steps: Option<StepsArg>,
    /// How to run the design
    #[arg(long, default_value = "fast", ignore_case = true)]
    mode: ModeArg,
}

#[derive(Clone, Copy, ValueEnum)]
enum OpArg {
    Modexp,
    Montmul,
    Modadd,
    Modsub,
    #[value(aliases = ["rsa", "crt"])]
    RsaCrt,
    #[value(alias = "point-mult")]
    ScalarMult,
    PointAdd,
    PointDouble,
}

#[derive(Clone, Copy, ValueEnum)]
enum StepsArg {
    #[value(alias = "products")]
    Product,
    #[value(alias = "iterations")]
    Iteration,
}

impl SetArgs {
    pub(super) fn parameters(&self, radix: &RadixArgs) -> Result<Parameters> {
        let op = match self.op.context("choose an operation with --op")? {
            OpArg::Modexp => Op::Modexp,
            OpArg::Montmul => Op::Montmul,
            OpArg::Modadd => Op::Modadd,
            OpArg::Modsub => Op::Modsub,
            OpArg::RsaCrt => Op::RsaCrt,
            OpArg::ScalarMult => Op::ScalarMult,
            OpArg::PointAdd => Op::PointAdd,
            OpArg::PointDouble => Op::PointDouble,
        };
        let radix = radix.resolve(op.is_on_curve())?;
        // Only CRT vectors hold a private key, so only their manifest does.
        let key = radix.key.filter(|_| op == Op::RsaCrt).and_then(|key| {
            let private = key.private?;
            Some(Key {
                p: Hex(private.p),
                q: Hex(private.q),
                e: Hex(key.public_exponent),
                d: Hex(private.d),
            })
        });
        let tags = |tags: &[String]| {
            tags.iter().map(|tag| tag.trim().to_lowercase().replace('_', "-")).collect()
        };
        Ok(Parameters {
            op,
            bits: radix.bits,
            r_bits: radix.r_bits,
            word_bits: radix.word_bits,
            exponent_bits: self.exponent_bits,
            design: radix.spec,
            stepped: matches!(self.mode, ModeArg::Step),
            modulus: radix.modulus.map(Hex),
            key,
            curve: radix.curve.as_ref().filter(|_| op.is_on_curve()).map(Into::into),
            given: Vec::new(),
            seed: self.seed,
            start: self.start,
            count: self.count,
            include: tags(&self.include),
            exclude: tags(&self.exclude),
            steps: self.steps.map(|steps| match steps {
                StepsArg::Product => Steps::Product,
                StepsArg::Iteration => Steps::Iteration,
            }),
        })
    }
}
