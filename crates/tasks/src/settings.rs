//! A design's parameters, as a report has them.

use cryptosim_catalog::spec::Spec;
use serde::Serialize;
use serde_json::{Map, Value};

/// Parameters by name, defaults included. Flattened into a report, each is a field.
#[derive(Clone, Debug, Serialize)]
pub struct Settings(Map<String, Value>);

impl Settings {
    /// All that `spec` sets but its architecture.
    pub fn of(spec: Spec) -> Self {
        // The stored form of an array leaves its defaults out.
        if let Spec::Systolic { radix, window, arrays } = spec {
            let all = [("radix", radix), ("window", window), ("arrays", arrays)];
            return Self(Map::from_iter(all.map(|(name, it)| (name.to_owned(), it.into()))));
        }
        let Ok(Value::Object(mut all)) = serde_json::to_value(spec) else {
            unreachable!("a spec is stored as an object")
        };
        all.shift_remove("arch");
        Self(all)
    }

    /// Takes out a parameter that has a place of its own. It is null if the design has no such one.
    pub(crate) fn take(&mut self, name: &str) -> Value {
        self.0.shift_remove(name).unwrap_or_default()
    }

    /// The word that the parameter `name` is set to, if the design has it and it takes words.
    pub fn word(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    /// Its number, if it takes numbers.
    pub fn number(&self, name: &str) -> Option<usize> {
        self.0.get(name)?.as_u64()?.try_into().ok()
    }
}
