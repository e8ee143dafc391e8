//! The one enum of designs.

use std::fmt;
use std::str::FromStr;

use cryptosim_kernel::{Description, Exponentiator, Operation, Settings};
use cryptosim_reference::curve::{Curve, for_keys};
use cryptosim_text::{Refusal, refuse};

/// Makes the enum, its list and its one `match` from an arm for each design.
macro_rules! designs {
    ($($arm:ident => ($description:path, $family:expr),)+) => {
        /// An architecture, as `--arch` names it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Arch {
            $(#[doc = concat!("As `", stringify!($description), "` describes it.")] $arm,)+
        }

        impl Arch {
            /// In the order of help, sweeps and timing tables.
            pub const ALL: &[Self] = &[$(Self::$arm,)+];

            fn entry(self) -> (&'static Description, Family) {
                match self {
                    $(Self::$arm => (&$description, $family),)+
                }
            }
        }
    };
}

designs! {
    Serial => (cryptosim_serial::DESCRIPTION, Family::Exponentiator(cryptosim_serial::build)),
    CarrySave => (cryptosim_carry_save::DESCRIPTION, Family::Exponentiator(cryptosim_carry_save::build)),
    Systolic => (cryptosim_systolic::DESCRIPTION, Family::Exponentiator(cryptosim_systolic::build)),
    Accelerator => (cryptosim_engine::ACCELERATOR, Family::Accelerator),
    Engine => (cryptosim_engine::ENGINE, Family::Engine),
    Ecc => (cryptosim_ecc::DESCRIPTION, Family::Curve),
    Dsp => (cryptosim_dsp::DESCRIPTION, Family::Exponentiator(cryptosim_dsp::build)),
    Pka => (cryptosim_pka::DESCRIPTION, Family::Protocol),
}

/// Which host drives a design. All exponentiators share one, so code that matches on this needs
/// no change for a new one.
#[derive(Clone, Copy, Debug)]
pub enum Family {
    /// It is built by this function from K and its settings.
    Exponentiator(fn(usize, Settings) -> Box<dyn Exponentiator>),
    /// A system that takes one job at a time.
    Accelerator,
    /// A system that takes many.
    Engine,
    /// It works on points.
    Curve,
    /// It runs whole protocols on a curve.
    Protocol,
}

impl Arch {
    /// What it says about itself.
    pub fn description(self) -> &'static Description {
        self.entry().0
    }

    /// Which host drives it.
    pub fn family(self) -> Family {
        self.entry().1
    }

    /// What users call it.
    pub fn name(self) -> &'static str {
        self.description().name
    }

    /// Whether it takes jobs of this kind.
    pub fn does(self, operation: Operation) -> bool {
        self.description().operations.contains(&operation)
    }

    /// The longest built-in curve for keys within `bits`. By default the signature engine has P-256, and
    /// any other design the curve of Laue and Huss's prototype.
    pub fn usual_curve(self, bits: Option<usize>) -> Result<Curve, Refusal> {
        let bits = bits.unwrap_or(if self.does(Operation::Protocols) { 256 } else { 160 });
        let fitting = for_keys().filter(|curve| curve.bits() <= bits);
        fitting.min_by_key(|curve| bits - curve.bits()).cloned().ok_or_else(|| {
            refuse!(
                Missing,
                "curve",
                "no built-in curve fits {bits} bits; give ‹curve› with a file"
            )
        })
    }

    /// Whether it is built around processors of another design.
    pub fn is_system(self) -> bool {
        self.description().processor.is_some()
    }

    /// The design inside a system; any other design itself.
    pub fn processor(self) -> Self {
        let Some(inside) = self.description().processor else { return self };
        Self::ALL.iter().copied().find(|arch| arch.name() == inside.name).unwrap_or(self)
    }
}

/// `text` as the words of a description are spelled: letter case and `_` for `-` do not matter.
pub(crate) fn plain(text: &str) -> String {
    text.trim().to_lowercase().replace('_', "-")
}

impl FromStr for Arch {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let name = plain(text);
        Self::ALL.iter().copied().find(|arch| arch.name() == name).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|arch| arch.name()).collect();
            refuse!(OutOfRange, "arch", "{text:?} is none of {}", names.join(", "))
        })
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
