//! A design as files store it: `arch`, and then each parameter by its name.

use std::collections::BTreeMap;
use std::fmt;

use cryptosim_kernel::Setting;
use cryptosim_text::respell;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::Choice;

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

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Word(word) => word.fmt(formatter),
        }
    }
}

/// A stored design that has not been checked yet.
#[derive(Deserialize)]
pub(crate) struct Spec {
    arch: String,
    #[serde(flatten)]
    values: BTreeMap<String, Value>,
}

impl TryFrom<Spec> for Choice {
    type Error = String;

    fn try_from(Spec { arch, values }: Spec) -> Result<Self, String> {
        let pairs = values.iter().map(|(name, value)| (name, value.to_string()));
        let parsed = arch.parse().and_then(|arch| Self::parse(arch, pairs));
        let choice = parsed.map_err(|cause| respell(&cause.to_string(), str::to_owned))?.choice;
        // A default may change, so a file must hold every value that its bytes depend on.
        let is_missing = |it: &Setting| !it.is_implied() && !values.contains_key(it.parameter.name);
        let missing = choice.settings().iter().find(is_missing);
        missing.map_or(Ok(choice), |it| Err(format!("missing field `{}`", it.parameter.name)))
    }
}

impl Serialize for Choice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("arch", self.arch().name())?;
        for setting in self.settings().iter().filter(|setting| !setting.is_implied()) {
            object.serialize_entry(setting.parameter.name, &Value::from(setting))?;
        }
        object.end()
    }
}
