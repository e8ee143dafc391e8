//! Which hardware to build.

use clap::Args;
use cryptosim_catalog::Arch;
use cryptosim_tasks::design::DesignRequest;

use super::parameters::{ParameterArgs, SINGLE, arch};
use crate::values::count;

#[derive(Args)]
#[command(next_help_heading = "Design")]
pub(crate) struct DesignArgs {
    /// The architecture
    #[arg(long, value_parser = arch())]
    arch: Option<Arch>,
    /// Modulus capacity K [default: the modulus's length, else 1024]
    #[arg(long, value_name = "K", value_parser = count::<usize>)]
    bits: Option<usize>,
    /// A built-in curve such as P-256, or a TOML file with p, a, b, gx, gy, n and h; as a modulus, 25519 too
    /// [default: the longest built-in one within --bits, else secp160r1]
    #[arg(long, value_name = "NAME|FILE")]
    curve: Option<String>,
    #[command(flatten)]
    parameters: ParameterArgs<SINGLE>,
}

impl DesignArgs {
    pub(crate) fn request(&self) -> DesignRequest {
        let Self { arch, bits, curve, parameters } = self;
        let parameters = parameters.0.clone();
        DesignRequest { arch: *arch, bits: *bits, curve: curve.clone(), parameters }
    }
}
