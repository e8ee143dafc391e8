//! The tables and formulas that ship with cryptosim, as text.

/// T_CK and slices of the word-serial processor and the accelerator's blocks.
pub const SAGGESE_TIMING: &str = include_str!("../timing/saggese.toml");

/// Clock periods and areas of the designs of Cilardo et al.
pub const CILARDO_TIMING: &str = include_str!("../timing/cilardo.toml");

/// Clock periods and logic elements of the systolic array.
pub const GROEN_TIMING: &str = include_str!("../timing/groen.toml");

/// The figures that the papers print.
pub const PUBLISHED: &str = include_str!("../published.toml");

/// Clock period and slices of the elliptic-curve processor.
pub const LAUE_TIMING: &str = include_str!("../timing/laue.toml");

/// Clock periods and resources of every twin on the Lattice ECP5, as `cryptosim synth` wrote them.
pub const ECP5_TIMING: &str = include_str!("../timing/ecp5.toml");

/// The same of the DSP designs on the Lattice iCE40 UP5K.
pub const ICE40_TIMING: &str = include_str!("../timing/ice40.toml");

/// Resources on AMD's 7 series, without clocks.
pub const SERIES_7_TIMING: &str = include_str!("../timing/series-7.toml");

/// The same on UltraScale+.
pub const ULTRASCALE_PLUS_TIMING: &str = include_str!("../timing/ultrascale-plus.toml");

/// The named elliptic curves.
pub const CURVES: &str = include_str!("../curves.toml");

/// Point doubling in Jacobian coordinates.
pub const DOUBLE: &str = include_str!("../formulas/double.txt");

/// Point addition in Jacobian coordinates.
pub const ADD: &str = include_str!("../formulas/add.txt");

/// One step of the Montgomery ladder.
pub const LADDER: &str = include_str!("../formulas/ladder.txt");

/// The formulas that can be scheduled by name.
pub const FORMULAS: [(&str, &str); 3] = [("double", DOUBLE), ("add", ADD), ("ladder", LADDER)];

/// Pairs of safe primes in hexadecimal, one to a line. They are public, so they protect nothing.
pub const SAFE_PRIMES: &str = include_str!("../safe-primes.txt");

/// Host and network costs of the certificate service.
pub const CERTIFICATE_COSTS: &str = include_str!("../certificate-costs.toml");

/// The standard SRP groups.
pub const SRP_GROUPS: &str = include_str!("../srp-groups.toml");

/// A layout for the test bench of an open project.
pub struct Template {
    /// What the user calls it.
    pub name: &'static str,
    /// The file that it makes.
    pub file_name: &'static str,
    /// Its Jinja source.
    pub text: &'static str,
}

/// The layouts that can be written by name.
pub const TEMPLATES: [Template; 2] = [
    Template {
        name: "ipecc",
        file_name: "ecc_vec_in.txt",
        text: include_str!("../templates/ipecc.j2"),
    },
    Template {
        name: "tfe4141",
        file_name: "messages.txt",
        text: include_str!("../templates/tfe4141.j2"),
    },
];
