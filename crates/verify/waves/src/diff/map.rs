//! The user's description of a waveform that is not named or timed like the model.

use std::collections::BTreeMap;

use cryptosim_text::{FileError, Toml, one_or_many};
use serde::Deserialize;
use toml::{Spanned, Value};

/// Samples are kept for this many cycles of latency, either way.
const LONGEST_LATENCY: i64 = 1024;

/// Everything in it is optional. The manual defines each key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Map {
    format: Option<u32>,
    /// The core's instance, if the waveform has several.
    pub scope: Option<String>,
    pub(super) clock: Option<String>,
    pub(super) reset: Option<String>,
    pub(super) start: Option<String>,
    /// Which rise of `start` begins the job, counted from 1.
    pub job: Option<usize>,
    pub(super) first_cycle: Option<u64>,
    latency: Option<Spanned<i64>>,
    #[serde(deserialize_with = "one_or_many")]
    pub(super) ignore: Vec<String>,
    /// The strobe that rises when a product is ready.
    pub valid: Option<String>,
    /// The signal or memory that then holds the product.
    pub result: Option<String>,
    signals: BTreeMap<Spanned<String>, Value>,
    #[serde(skip)]
    pub(super) entries: Vec<Entry>,
}

/// What the map says of one of the model's signals or scopes.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) path: String,
    pub(super) line: usize,
    pub(super) name: Option<String>,
    latency: Option<i64>,
}

impl Map {
    /// Reads a map from TOML.
    pub fn parse(text: &str) -> Result<Self, FileError> {
        let source = Toml::new(text);
        if text.trim().is_empty() {
            return Err(source.error(None, "it is empty; ‹write_map› writes one to start from"));
        }
        let mut map: Self = source.parse()?;
        for (path, value) in std::mem::take(&mut map.signals) {
            let line = source.line(path.span().start);
            map.add(path.into_inner(), &value, line)?;
        }
        let overall = map.latency.iter().map(|it| (source.line(it.span().start), *it.get_ref()));
        let mut latencies =
            overall.chain(map.entries.iter().filter_map(|it| Some((it.line, it.latency?))));
        if let Some((line, _)) =
            latencies.find(|(_, it)| !(-LONGEST_LATENCY..=LONGEST_LATENCY).contains(it))
        {
            return Err(FileError::new(
                Some(line),
                format!("give a latency from -{LONGEST_LATENCY} to {LONGEST_LATENCY}"),
            ));
        }
        Ok(map)
    }

    /// Without quotes, TOML reads `z.sum` as a table within a table.
    fn add(&mut self, path: String, value: &Value, line: usize) -> Result<(), FileError> {
        let mut entry = Entry {
            path: path.trim().to_lowercase(),
            line,
            name: value.as_str().map(str::to_owned),
            latency: None,
        };
        let wrong = || {
            FileError::new(
                Some(line),
                format!("{path} needs a name in quotes, or {{ name = \"...\", latency = 1 }}"),
            )
        };
        if entry.name.is_none() {
            for (key, value) in value.as_table().ok_or_else(wrong)? {
                match key.as_str() {
                    "name" => entry.name = Some(value.as_str().ok_or_else(wrong)?.to_owned()),
                    "latency" => entry.latency = Some(value.as_integer().ok_or_else(wrong)?),
                    _ => self.add(format!("{path}.{key}"), value, line)?,
                }
            }
        }
        self.entries.extend((entry.name.is_some() || entry.latency.is_some()).then_some(entry));
        Ok(())
    }

    /// What `pick` takes from the entry that is closest to `path` and has it.
    fn closest<'a, T>(
        &'a self,
        path: &str,
        pick: impl Fn(&'a Entry) -> Option<T>,
    ) -> Option<(&'a Entry, T)> {
        let covering = self.entries.iter().filter(|entry| entry.covers(path));
        covering
            .filter_map(|entry| Some((entry, pick(entry)?)))
            .max_by_key(|(entry, _)| entry.path.len())
    }

    /// The waveform's name for `path` and the entry that gives it, if there is one.
    pub(super) fn rename(&self, path: &str) -> Option<(&Entry, String)> {
        let (entry, name) = self.closest(path, |entry| entry.name.as_ref())?;
        Some((entry, format!("{name}{}", &path[entry.path.len()..])))
    }

    /// How many cycles after the model the waveform shows `path`.
    pub(super) fn latency(&self, path: &str) -> i64 {
        self.own_latency(path) + self.latency.as_ref().map_or(0, |overall| *overall.get_ref())
    }

    /// How many cycles after the rest of the core.
    pub(super) fn own_latency(&self, path: &str) -> i64 {
        self.closest(path, |entry| entry.latency).map_or(0, |(_, latency)| latency)
    }

    /// The keys that others override.
    pub(super) fn warnings(&self) -> Vec<String> {
        let has_start = self.start.as_ref().is_some_and(|name| !name.trim().is_empty());
        let text = "the map's `first_cycle` numbers the cycles, so its `start` had no effect";
        Vec::from_iter((has_start && self.first_cycle.is_some()).then(|| text.to_owned()))
    }
}

impl Entry {
    pub(super) fn covers(&self, path: &str) -> bool {
        path.strip_prefix(&self.path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}
