//! Vector instructions, chosen at run time.

use std::sync::LazyLock;

use fearless_simd::Level;

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Isa(pub Level);

impl Isa {
    /// The environment variable that names a narrower set than the widest, to test or time it.
    pub const VARIABLE: &str = "CRYPTOSIM_ISA";

    /// The widest that this processor has.
    pub fn widest() -> Self {
        Self(Level::new())
    }

    /// The one that [`Self::VARIABLE`] asks for; `None` if this processor has none of that name.
    pub fn requested() -> Option<Self> {
        let name = std::env::var_os(Self::VARIABLE).unwrap_or_default();
        Self::all().into_iter().find(|isa| name.is_empty() || name == isa.name())
    }

    /// The one that is asked for, or else the widest.
    pub fn detect() -> Self {
        static CHOSEN: LazyLock<Isa> =
            LazyLock::new(|| Isa::requested().unwrap_or_else(Isa::widest));
        *CHOSEN
    }

    /// The widest, any narrower one, and the portable one that the build's target always has.
    pub fn all() -> Vec<Self> {
        let mut all = vec![Self::widest()];
        #[cfg(target_arch = "x86_64")]
        all.extend(Level::new().as_avx2().map(|simd| Self(Level::Avx2(simd))));
        all.push(Self(Level::baseline()));
        all.dedup_by_key(|isa| isa.name());
        all
    }

    /// `avx512`, which includes IFMA, `avx2` or `portable`.
    pub fn name(self) -> &'static str {
        #[cfg(target_arch = "x86_64")]
        if self.0.as_avx512().is_some() {
            return "avx512";
        } else if self.0.as_avx2().is_some() {
            return "avx2";
        }
        "portable"
    }
}
