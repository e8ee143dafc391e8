//! A design with its parameters set, and the one parser that makes it.

use cryptosim_kernel::{Blocks, Conflict, Exponentiator, Parameter, Setting, Settings, Values};
use cryptosim_text::{Refusal, refuse, require};

use crate::Error;
use crate::arch::{Arch, Family, plain};
use crate::error::{capacity, field_size};
use crate::flag::{self, Flag};

/// Everything about a design but its modulus capacity. Every value in it is in range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "crate::spec::Spec")]
pub struct Choice {
    arch: Arch,
    settings: Settings,
}

/// What the parser made of a user's parameters.
#[derive(Clone, Debug)]
pub struct Parsed {
    /// The design.
    pub choice: Choice,
    /// A remark on each parameter that belongs to another design and was passed over.
    pub notes: Vec<String>,
}

impl Choice {
    /// `arch` with every default.
    pub fn usual(arch: Arch) -> Self {
        Self { arch, settings: Settings::new(arch.description().parameters, |_| None) }
    }

    /// Reads pairs of a parameter's name and its text, from any front end.
    pub fn parse(
        arch: Arch,
        pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Parsed, Refusal> {
        let (usual, mut given, mut notes) = (Self::usual(arch), Vec::<Setting>::new(), Vec::new());
        for (name, text) in pairs {
            let (name, text) = (plain(name.as_ref()).replace('-', "_"), text.as_ref());
            if let Some(Setting { parameter, .. }) = usual.settings.find(&name) {
                let is_new = given.iter().all(|setting| setting.parameter != parameter);
                require!(is_new, Unusable, parameter.name, "‹{name}› is given twice");
                given.push(flag::read(parameter, text)?);
            } else {
                let unknown = || refuse!(Inapplicable, "arch", "no design has a {name:?}");
                let flag = Flag::named(&name).ok_or_else(unknown)?;
                flag.read(text)?;
                notes.push(flag.without_owner(arch)?);
            }
        }
        let choice = given.into_iter().fold(usual, |choice, it| choice.set(it.parameter, it.value));
        choice.check_ranges()?;
        match choice.conflict() {
            Some(Conflict { parameter, reason }) => {
                Err(refuse!(Inapplicable, parameter.name, "{reason}"))
            }
            None => Ok(Parsed { choice, notes }),
        }
    }

    /// The same with these `values` for some of its parameters, if that can be built.
    pub fn with(
        self,
        values: impl IntoIterator<Item = (&'static Parameter, usize)>,
    ) -> Option<Self> {
        let choice = values.into_iter().fold(self, |choice, (it, value)| choice.set(it, value));
        (choice.check_ranges().is_ok() && choice.conflict().is_none()).then_some(choice)
    }

    /// `arch` with the `given` values; or, if that cannot be built, the nearest in range to each.
    pub(crate) fn numbered<const N: usize>(
        arch: Arch,
        given: [(&'static Parameter, usize); N],
    ) -> Result<Self, [usize; N]> {
        let nearest = || given.map(|(parameter, value)| parameter.values.nearest(value));
        Self::usual(arch).with(given).ok_or_else(nearest)
    }

    /// The caller sees to the range.
    pub(crate) fn set(self, parameter: &Parameter, value: usize) -> Self {
        let given = |it| Some(if it == parameter { value } else { self.settings.get(it) });
        Self { settings: Settings::new(self.arch.description().parameters, given), ..self }
    }

    fn conflict(self) -> Option<Conflict> {
        (self.arch.description().conflict)(self.settings)
    }

    fn check_ranges(self) -> Result<(), Refusal> {
        let nearest = |setting: Setting| setting.parameter.values.nearest(setting.value);
        let Some(wrong) = self.settings.iter().find(|&it| nearest(it) != it.value) else {
            return Ok(());
        };
        let name = wrong.parameter.name;
        Err(match wrong.parameter.values {
            Values::Range { least, most, subject } => refuse!(
                OutOfRange,
                name,
                "{} out of range; choose from {least} to {most} with ‹{name}›; the nearest is {}",
                subject.replace("{}", &wrong.to_string()),
                nearest(wrong)
            ),
            Values::Few(_) | Values::Words(_) => {
                let cure = |it: Setting| {
                    format!(" ‹{}› {}", it.parameter.name, Setting { value: nearest(it), ..it })
                };
                let cures: String =
                    self.settings.iter().filter(|it| !it.is_unstated()).map(cure).collect();
                let noun = self.arch.description().noun;
                refuse!(OutOfRange, name, "no {noun} has these options; the nearest has{cures}")
            }
        })
    }

    /// The architecture.
    pub fn arch(self) -> Arch {
        self.arch
    }

    /// The value of each of its parameters.
    pub fn settings(self) -> Settings {
        self.settings
    }

    /// The value of the parameter called `name`, if the design has it and it takes numbers.
    pub fn number(self, name: &str) -> Option<usize> {
        self.settings.find(name).filter(|setting| setting.word().is_none()).map(|it| it.value)
    }

    /// The value of the parameter called `name`, if the design has it and it takes words.
    pub fn word(self, name: &str) -> Option<&'static str> {
        self.settings.find(name)?.word()
    }

    /// The design inside a system, which has the system's parameters; any other design itself.
    pub fn processor(self) -> Self {
        let usual = Self::usual(self.arch.processor());
        self.settings.iter().fold(usual, |choice, it| choice.set(it.parameter, it.value))
    }

    /// Its exponentiator with K = `bits`; of a system, the one inside.
    pub(crate) fn exponentiator(self, bits: usize) -> Result<Box<dyn Exponentiator>, Error> {
        match self.arch.processor().family() {
            Family::Exponentiator(build) => Ok(build(capacity(bits)?, self.settings)),
            Family::Accelerator | Family::Engine | Family::Curve | Family::Protocol => {
                Err(Error::Unsupported(self.arch.name()))
            }
        }
    }

    /// Its rows of a timing table at K = `bits`; of a system, its processor's.
    pub fn blocks(self, bits: usize) -> Result<Blocks, Error> {
        match self.arch.family() {
            Family::Curve => Ok(cryptosim_ecc::Config::new(bits, self.settings)
                .blocks(cryptosim_ecc::method(self.settings))),
            Family::Protocol => Ok(cryptosim_pka::Config::new(bits, self.settings).blocks()),
            Family::Exponentiator(_) | Family::Accelerator | Family::Engine => {
                Ok(self.exponentiator(bits)?.blocks())
            }
        }
    }

    /// Its Montgomery arithmetic for moduli of up to `bits` bits.
    pub fn arithmetic(self, bits: usize) -> Result<Arithmetic, Error> {
        match self.arch.family() {
            Family::Curve => {
                let config = cryptosim_ecc::Config::new(field_size(bits)?, self.settings);
                Ok(Arithmetic { r_bits: config.r_bits(), word_bits: Some(config.word_bits()) })
            }
            Family::Protocol => {
                let config = cryptosim_pka::Config::new(field_size(bits)?, self.settings);
                Ok(Arithmetic { r_bits: config.r_bits(), word_bits: Some(config.word_bits()) })
            }
            Family::Exponentiator(_) | Family::Accelerator | Family::Engine => {
                let method = self.exponentiator(bits)?.method();
                Ok(Arithmetic { r_bits: method.r_bits, word_bits: method.word_bits })
            }
        }
    }
}

/// What a design's Montgomery products depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arithmetic {
    /// R is 2 to this power.
    pub r_bits: usize,
    /// The word that its corner cases depend on, if it works in words.
    pub word_bits: Option<usize>,
}
