//! The modulus, word and R of a Montgomery core: ours or anyone's.

use std::path::PathBuf;

use clap::Args;
use cryptosim_tasks::montgomery::CoreRequest;

use super::DesignArgs;
use crate::values::count;

#[derive(Args)]
#[command(next_help_heading = "Core")]
pub(crate) struct RadixArgs {
    /// Use this modulus. It must be odd wherever Montgomery form is involved
    #[arg(long, value_name = "N", conflicts_with_all = ["key", "curve"], allow_negative_numbers = true)]
    modulus: Option<String>,
    /// Use this RSA key's modulus, or for points this key's curve
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// The core's word width [default: the design's, else 32]
    #[arg(long, value_name = "W", value_parser = count::<usize>)]
    word_bits: Option<usize>,
    /// R is 2 to this power [default: the design's, else K in whole words]
    #[arg(long, value_name = "BITS", value_parser = count::<usize>)]
    r_bits: Option<usize>,
    #[command(flatten)]
    design: DesignArgs,
}

impl RadixArgs {
    pub(crate) fn request(&self) -> CoreRequest {
        CoreRequest {
            modulus: self.modulus.clone(),
            key: self.key.clone(),
            word_bits: self.word_bits,
            r_bits: self.r_bits,
            design: self.design.request(),
        }
    }
}
