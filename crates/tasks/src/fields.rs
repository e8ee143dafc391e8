//! How reports write the values that JSON has no form for.

use std::fmt::Display;

use cryptosim_catalog::Choice;
use cryptosim_kernel::Phase;
pub use cryptosim_vectors::Hex;
use num_bigint::BigUint;
use serde::{Serialize, Serializer};
use serde_json::Value;

/// A big integer as JSON has it: hexadecimal digits without a prefix.
pub(crate) fn hex(value: &BigUint) -> Hex {
    Hex(value.clone())
}

/// Values by name, which JSON has as an object in the same order.
#[derive(Clone, Debug, PartialEq)]
pub struct Named<T>(pub Vec<(String, T)>);

impl<N: Into<String>, T> FromIterator<(N, T)> for Named<T> {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(entries: I) -> Self {
        Self(entries.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

impl<T: Serialize> Serialize for Named<T> {
    /// A user's table may give two blocks one name, and an object has each key once.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = self.0.iter().map(|(name, value)| Ok((name, serde_json::to_value(value)?)));
        let object: serde_json::Result<Value> = entries.collect();
        object.map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

/// A run's cycles by phase. Flattened into a report, it gives `phases` and `inferred_phases`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phases(pub Vec<(Phase, u64)>);

impl Phases {
    /// Adds the cycles of each phase up, in the order in which the phases first come.
    pub fn sum(all: impl IntoIterator<Item = (Phase, u64)>) -> Self {
        let mut sums: Vec<(Phase, u64)> = Vec::new();
        for (phase, cycles) in all {
            match sums.iter_mut().find(|(known, _)| *known == phase) {
                Some((_, sum)) => *sum += cycles,
                None => sums.push((phase, cycles)),
            }
        }
        Self(sums)
    }

    /// The cycles in `phase`.
    pub fn of(&self, phase: &Phase) -> u64 {
        self.0.iter().find(|(own, _)| own == phase).map_or(0, |&(_, cycles)| cycles)
    }
}

impl Serialize for Phases {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields {
            phases: Named<u64>,
            inferred_phases: Vec<&'static str>,
        }
        let inferred = self.0.iter().filter(|(phase, _)| phase.inferred);
        let fields = Fields {
            phases: self.0.iter().map(|(phase, cycles)| (phase.name, *cycles)).collect(),
            inferred_phases: inferred.map(|(phase, _)| phase.name).collect(),
        };
        fields.serialize(serializer)
    }
}

/// Writes a field as the word that people see.
pub(crate) fn as_word<S: Serializer>(
    word: &impl Display,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_str(word)
}

/// The parameter `name` of a design, if it has that.
pub(crate) fn parameter(choice: Choice, name: &str) -> Option<cryptosim_catalog::Value> {
    choice.settings().find(name).map(Into::into)
}

/// Its stated parameters, defaults included, but for those that a report has `placed` elsewhere.
pub(crate) fn parameters(choice: Choice, placed: &[&str]) -> Named<cryptosim_catalog::Value> {
    let stated = choice.settings().iter().filter(|setting| !setting.is_unstated());
    let rest = stated.filter(|setting| !placed.contains(&setting.parameter.name));
    rest.map(|setting| (setting.parameter.name, setting.into())).collect()
}
