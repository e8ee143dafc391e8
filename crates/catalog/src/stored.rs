//! A design as manifests store it: `{"arch": "serial", "variant": "saggese", "s": 64}`.

use std::collections::BTreeMap;

use cryptosim_kernel::Setting;
use cryptosim_text::respell;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Choice;

#[derive(Deserialize)]
struct Spec {
    arch: String,
    #[serde(flatten)]
    parameters: BTreeMap<String, Value>,
}

/// A parameter's value in a file or a report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    /// Of a parameter that takes numbers.
    Number(usize),
    /// Of one that takes words.
    Word(String),
}

impl From<Setting> for Value {
    fn from(setting: Setting) -> Self {
        setting.word().map_or(Self::Number(setting.value), |word| Self::Word(word.to_owned()))
    }
}

impl Serialize for Choice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let arch = ("arch", Value::Word(self.arch().name().to_owned()));
        let stored = self.settings().iter().filter(|setting| !setting.is_implied());
        serializer.collect_map([arch].into_iter().chain(stored.map(|it| (it.parameter.name, it.into()))))
    }
}

impl<'de> Deserialize<'de> for Choice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Spec { arch, parameters } = Spec::deserialize(deserializer)?;
        let pairs = parameters.into_iter().map(|(name, value)| match value {
            Value::Number(number) => (name, number.to_string()),
            Value::Word(word) => (name, word),
        });
        let parsed = arch.parse().and_then(|arch| Self::parse(arch, pairs));
        parsed
            .map(|parsed| parsed.choice)
            .map_err(|refusal| D::Error::custom(respell(&refusal.to_string(), str::to_owned)))
    }
}
