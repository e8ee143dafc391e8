//! The table `[bus]`.

use serde::{Deserialize, Serialize};

use super::Step;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum BusKind {
    Plain,
    #[serde(rename = "axi4-lite")]
    Axi4Lite,
    Apb,
    AhbLite,
    Wishbone,
    TlUl,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Bus {
    pub(crate) kind: Option<BusKind>,
    /// What the names of a standard bus's signals start with.
    pub(crate) prefix: Option<String>,
    pub(crate) address: Option<String>,
    /// It takes the place of `address` for reads.
    pub(crate) read_address: Option<String>,
    pub(crate) write_data: Option<String>,
    pub(crate) read_data: Option<String>,
    /// It is up for every access; `write` and `read` for theirs.
    pub(crate) select: Option<String>,
    pub(crate) write: Option<String>,
    pub(crate) read: Option<String>,
    /// It rises a clock into each access, as APB's PENABLE does.
    pub(crate) enable: Option<String>,
    /// An access lasts until this is up.
    pub(crate) ready: Option<String>,
    /// It is up at the end of an access that fails, as PSLVERR is.
    pub(crate) error: Option<String>,
    /// Clocks from a read to its data.
    pub(crate) read_latency: Option<u16>,
    /// From one word's address to the next, unless a step says otherwise.
    pub(crate) stride: Option<u16>,
    /// A poll that comes before each word that is written.
    pub(crate) before_write: Option<Step>,
}

impl Bus {
    /// The keys that name a pin which a standard bus has too.
    pub(crate) fn common_pins(&self) -> [&Option<String>; 8] {
        let Self { address, write_data, read_data, select, write, enable, ready, error, .. } = self;
        [address, write_data, read_data, select, write, enable, ready, error]
    }

    /// All the keys that name a pin.
    pub(crate) fn pins(&self) -> impl Iterator<Item = &Option<String>> {
        self.common_pins().into_iter().chain([&self.read_address, &self.read])
    }

    /// Whether it has a key that no standard bus can use.
    pub(crate) fn is_peculiar(&self) -> bool {
        self.read_address.is_some() || self.read.is_some() || self.read_latency > Some(0)
    }

    /// What must be named for the bus to count as no guess.
    pub(super) fn control(&self) -> (bool, [Option<String>; 7]) {
        let [pins @ .., _error] = self.common_pins().map(Option::clone);
        (self.kind.is_some(), pins)
    }
}
