//! Host and network costs as data.

use cryptosim_text::{FileError, Toml};
use serde::Deserialize;
use toml::Spanned;

/// An hour: far above any real cost.
const LONGEST_MS: f64 = 3.6e6;

/// As a multiple of the work itself.
const MOST_REPLICATION: f64 = 1000.0;

/// The shipped file explains each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Costs {
    pub(super) host_ms: f64,
    pub(super) replication: f64,
    pub(super) group_ms: f64,
    pub(super) jitter: f64,
    pub(super) network_ms: f64,
    pub(super) combine_ms: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    host_ms: Option<Spanned<f64>>,
    replication: Option<Spanned<f64>>,
    group_ms: Option<Spanned<f64>>,
    jitter: Option<Spanned<f64>>,
    network_ms: Option<Spanned<f64>>,
    combine_ms: Option<Spanned<f64>>,
}

impl Costs {
    /// Those of the paper's hosts.
    pub fn shipped() -> Self {
        Self::default()
            .overridden(cryptosim_data::CERTIFICATE_COSTS)
            .expect("tests read the shipped costs")
    }

    /// These costs, with those that the TOML `text` gives in their place.
    pub fn overridden(mut self, text: &str) -> Result<Self, FileError> {
        let source = Toml::new(text);
        let file: File = source.parse()?;
        let entries = [
            (&mut self.host_ms, file.host_ms, LONGEST_MS),
            (&mut self.replication, file.replication, MOST_REPLICATION),
            (&mut self.group_ms, file.group_ms, LONGEST_MS),
            (&mut self.jitter, file.jitter, 1.0),
            (&mut self.network_ms, file.network_ms, LONGEST_MS),
            (&mut self.combine_ms, file.combine_ms, LONGEST_MS),
        ];
        if entries.iter().all(|(_, given, _)| given.is_none()) {
            return Err(source.error(None, "it sets no cost; add a line such as host_ms = 2"));
        }
        for (cost, given, most) in entries {
            let Some(given) = given else { continue };
            *cost = *given.get_ref();
            if !(0.0..=most).contains(cost) {
                return Err(source
                    .error(Some(given.span().start), format!("give a value from 0 to {most}")));
            }
        }
        Ok(self)
    }
}
