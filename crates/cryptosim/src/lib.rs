//! A cycle-accurate simulator and reference model of public-key hardware.
//!
//! Build a [`Design`], load a [`Job`], step the [`Simulation`] and read its registers:
//!
//! ```
//! use cryptosim::{BigUint, Design, Job, Variant};
//!
//! let design = Design::serial(12, 8, Variant::Saggese)?;
//! let job = Job::new(3233u32.into(), 17u32.into(), 65u32.into())?;
//!
//! let mut simulation = design.load(&job)?;
//! simulation.run_to(4);
//! assert_eq!(simulation.read("z.a")?, BigUint::from(65u32));
//!
//! let outcome = simulation.finish()?;
//! assert_eq!(outcome.result, BigUint::from(2790u32));
//! assert_eq!(outcome.cycles, 257);
//! # Ok::<(), cryptosim::Error>(())
//! ```
//!
//! [`vectors`] makes golden vectors for a core of your own, and judges its answers.
//!
//! What this page lists is the stable interface. The `cryptosim-*` crates behind it are internal.
//! Nothing here runs in constant time or wipes memory: do not use it to protect secrets.

pub mod explore;

pub use cryptosim_catalog::{Design, Error, Job, Mode, Outcome, Simulation, Variant};
pub use cryptosim_kernel::{Phase, Signal};
pub use num_bigint::BigUint;

pub mod vectors;

/// The elliptic-curve processor.
///
/// ```
/// use cryptosim::Mode;
/// use cryptosim::ecc::{Algorithm, Curve, Design, Job};
///
/// let curve = Curve::named("secp160r1").unwrap();
/// let design = Design::new(curve.bits(), 2)?.with_algorithm(Algorithm::Ladder);
/// let job = Job::multiply(&curve, curve.order() + 1u32, curve.generator().clone())?;
/// assert_eq!(design.run(&job, Mode::Step)?.result, *curve.generator());
/// # Ok::<(), cryptosim::Error>(())
/// ```
pub mod ecc {
    pub use cryptosim_catalog::ecc::{
        Algorithm, Curve, CurveError, Design, Job, Memory, Outcome, Point,
    };

    /// A design running a job in `step` mode.
    pub type Simulation = crate::Simulation<cryptosim_catalog::ecc::host::Loaded>;
}

/// Clock period and area, from [`Design::timing`] and [`Design::timing_from`].
pub mod timing {
    pub use cryptosim_catalog::timing::UserTable as Table;
    pub use cryptosim_timing::{Basis, Block, Estimate, Figure, Resources, TableError};
}
