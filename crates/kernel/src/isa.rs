//! Vector instructions, chosen at run time.

use fearless_simd::Level;

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Isa(pub Level);

impl Isa {
    /// The widest that this processor has.
    pub fn detect() -> Self {
        Self(Level::new())
    }

    /// The widest, the portable one that the build's target always has, and any between them.
    pub fn all() -> Vec<Self> {
        let mut levels = vec![Level::new(), Level::baseline()];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        levels.extend(Level::new().as_avx2().map(Level::Avx2));
        levels.into_iter().map(Self).collect()
    }
}
