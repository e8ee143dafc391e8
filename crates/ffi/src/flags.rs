//! A design in the command line's own flags.

use std::collections::BTreeMap;

use cryptosim_catalog::ecc::Memory;
use cryptosim_catalog::spec::{ALGORITHMS, Spec, USUAL_MULTIPLIERS, USUAL_WORD_BITS, VARIANTS};
use cryptosim_reference::number;

use crate::boundary::Failure;

/// The flags that have not been taken yet, each with its value.
struct Flags<'a>(BTreeMap<&'a str, &'a str>);

/// The design, and its `--bits` if they are given.
pub(crate) fn parse(text: &str) -> Result<(Spec, Option<usize>), Failure> {
    let text = text.to_lowercase().replace('=', " ");
    let mut flags = Flags::split(&text)?;
    let spec = match flags.0.remove("--arch") {
        Some("serial") => Spec::Serial {
            variant: flags.word("--variant", VARIANTS)?,
            s: flags.number("--s")?.unwrap_or(USUAL_WORD_BITS),
        },
        Some("carry-save") => Spec::CarrySave,
        Some("systolic") => Spec::Systolic {
            radix: flags.number("--radix")?.unwrap_or(2),
            window: flags.number("--window")?.unwrap_or(1),
            arrays: flags.number("--arrays")?.unwrap_or(1),
        },
        Some("ecc") => Spec::Ecc {
            multipliers: flags.number("--multipliers")?.unwrap_or(USUAL_MULTIPLIERS),
            memory: flags.word(
                "--memory",
                [("distributed", Memory::Distributed), ("central", Memory::Central)],
            )?,
            algorithm: flags.word("--algorithm", ALGORITHMS)?,
        },
        _ => Err("choose a design with --arch serial, carry-save, systolic or ecc")?,
    };
    let bits = flags.number("--bits")?;
    match flags.0.into_keys().next() {
        Some("--curve") => Err("the curve comes with the job; give it to cryptosim_load_point")?,
        Some(flag) => Err(format!("{flag} is no flag of --arch {}", spec.name()))?,
        None => Ok((spec, bits)),
    }
}

impl<'a> Flags<'a> {
    fn split(text: &'a str) -> Result<Self, Failure> {
        let (mut flags, mut words) = (BTreeMap::new(), text.split_whitespace());
        while let Some(flag) = words.next() {
            if !flag.starts_with("--") {
                Err(format!("{flag} is no flag; write them as in \"--arch serial --s 64\""))?;
            }
            let value = words.next().ok_or_else(|| format!("{flag} needs a value"))?;
            if flags.insert(flag, value).is_some() {
                Err(format!("{flag} is given twice"))?;
            }
        }
        Ok(Self(flags))
    }

    fn number(&mut self, flag: &str) -> Result<Option<usize>, Failure> {
        let Some(text) = self.0.remove(flag) else { return Ok(None) };
        let value = number::parse(text).map_err(|cause| format!("{flag}: {cause}"))?;
        Ok(Some(value.try_into().map_err(|_| format!("{flag}: the number is too large"))?))
    }

    /// The first of the two choices is the default.
    fn word<T>(&mut self, flag: &str, [usual, other]: [(&str, T); 2]) -> Result<T, Failure> {
        match self.0.remove(flag).unwrap_or(usual.0) {
            word if word == usual.0 => Ok(usual.1),
            word if word == other.0 => Ok(other.1),
            word => Err(format!("{flag} is {} or {}, not {word}", usual.0, other.0))?,
        }
    }
}
