//! Finding the signals of a standard bus by the ends of their names.

use std::collections::BTreeMap;

use cryptosim_text::refuse;

use super::{ahb, apb, axi, tilelink, wishbone};
use crate::Result;
use crate::core_file::{BusKind, CoreFile, named};
use crate::guess::{own_name, plain};
use crate::interface::Direction::{self, Input, Output};
use crate::interface::{Interface, Level, Pin};

/// A shorter ending may be any name's by chance, so it counts only beside the rest of its bus.
const TELLING_LETTERS: usize = 5;

/// The signals of a bus. Each is a list of the endings that its name may have, the first of which is
/// its *role*.
pub(crate) struct Standard {
    pub(crate) name: &'static str,
    /// The bus is known by the first.
    pub(super) inputs: &'static [&'static str],
    pub(super) outputs: &'static [&'static str],
    /// The roles of the pins that the core file's common keys name, in the order of those.
    pub(super) keys: [&'static str; 8],
}

/// A core's pins for the roles of one.
pub(crate) struct Wiring<'a> {
    standard: &'static Standard,
    interface: &'a Interface,
    /// By role.
    found: BTreeMap<&'static str, (String, Direction)>,
}

impl BusKind {
    pub(crate) fn standard(self) -> Option<&'static Standard> {
        match self {
            Self::Plain => None,
            Self::Axi4Lite => Some(&axi::STANDARD),
            Self::Apb => Some(&apb::STANDARD),
            Self::AhbLite => Some(&ahb::STANDARD),
            Self::Wishbone => Some(&wishbone::STANDARD),
            Self::TlUl => Some(&tilelink::STANDARD),
        }
    }
}

fn role(endings: &'static str) -> &'static str {
    endings.split(' ').next().unwrap_or(endings)
}

/// A signal that may have a role.
struct Candidate {
    pin: Pin,
    role: &'static str,
    /// What stands before the ending.
    stem: String,
    is_telling: bool,
}

impl Standard {
    fn signals(&self, direction: Direction) -> &'static [&'static str] {
        if direction == Input { self.inputs } else { self.outputs }
    }

    /// Among the signals that `file` gives no other part.
    fn candidates(&self, file: &CoreFile, interface: &Interface) -> Vec<Candidate> {
        let own = Vec::from_iter(file.bus.pins().filter_map(named));
        let others = file.pins().into_iter().filter(|it| !own.contains(it));
        let others = Vec::from_iter(others.filter_map(|it| interface.pin(it, None).ok()));
        let prefix = file.bus.prefix.as_deref().unwrap_or("").to_ascii_lowercase();
        let candidate =
            |(pin, direction): (Pin, Direction)| {
                let is_free =
                    others.iter().all(|it| !it.overlaps(&pin)) && direction != Direction::Both;
                let key = plain(&pin.name);
                let endings = self
                    .signals(direction)
                    .iter()
                    .flat_map(|all| all.split(' ').map(|it| (role(all), it)));
                // `awvalid` ends in `wvalid` too.
                let (role, ending) =
                    endings.filter(|it| key.ends_with(it.1)).max_by_key(|it| it.1.len())?;
                let is_member = pin.name.contains('.') && plain(own_name(&pin.name)) == ending;
                let (stem, is_telling) = (
                    key[..key.len() - ending.len()].to_owned(),
                    is_member || ending.len() >= TELLING_LETTERS,
                );
                (is_free && pin.name.to_ascii_lowercase().starts_with(&prefix))
                    .then_some(Candidate { pin, role, stem, is_telling })
            };
        interface.signals().into_iter().filter_map(candidate).collect()
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

impl<'a> Wiring<'a> {
    /// The standard bus whose first signal the core has.
    pub(crate) fn recognised(file: &CoreFile, interface: &Interface) -> Option<BusKind> {
        use BusKind::*;
        let is_there = |it: &Standard| {
            it.candidates(file, interface).iter().any(|own| own.role == role(it.inputs[0]))
        };
        let kinds = [Axi4Lite, Apb, AhbLite, TlUl, Wishbone].into_iter();
        kinds
            .filter(|&it| it == Axi4Lite || !file.bus.is_peculiar())
            .find(|it| it.standard().is_some_and(is_there))
    }

    /// That of the bus of `file`, if it is a standard one.
    pub(crate) fn of(file: &CoreFile, interface: &'a Interface) -> Option<Self> {
        let standard = file.bus.kind?.standard()?;
        let (candidates, mut found) = (standard.candidates(file, interface), BTreeMap::new());
        let of = |role| candidates.iter().filter(move |it| it.role == role);
        let stem = only(of(role(standard.inputs[0]))).map(|it| &it.stem);
        for direction in [Input, Output] {
            for role in standard.signals(direction).iter().map(|it| role(it)) {
                let beside = only(of(role).filter(|it| Some(&it.stem) == stem));
                let guessed = beside.or_else(|| only(of(role).filter(|it| it.is_telling)));
                let key = standard
                    .keys
                    .iter()
                    .zip(file.bus.common_pins())
                    .find(|it| *it.0 == role && it.1.is_some());
                let pin = key.map_or(guessed.map(|it| it.pin.name.as_str()), |(_, key)| named(key));
                found.extend(pin.map(|pin| (role, (pin.to_owned(), direction))));
            }
        }
        Some(Self { standard, interface, found })
    }

    /// All that it has.
    pub(crate) fn pins(&self) -> Vec<Pin> {
        self.found.values().filter_map(|it| self.interface.pin(&it.0, None).ok()).collect()
    }

    /// The width of a word that is written.
    pub(crate) fn data_bits(&self) -> Option<usize> {
        self.optional(self.standard.keys[1]).ok()?.map(|pin| pin.bits)
    }

    pub(super) fn optional(&self, role: &str) -> Result<Option<Pin>> {
        self.found
            .get(role)
            .map(|(text, direction)| self.interface.pin(text, *direction))
            .transpose()
    }

    pub(super) fn optional_level(&self, role: &str) -> Result<Option<Level>> {
        self.found
            .get(role)
            .map(|(text, direction)| self.interface.level(text, *direction))
            .transpose()
    }

    pub(super) fn pin(&self, role: &str) -> Result<Pin> {
        self.optional(role)?.ok_or_else(|| self.missing(role))
    }

    pub(super) fn level(&self, role: &str) -> Result<Level> {
        self.optional_level(role)?.ok_or_else(|| self.missing(role))
    }

    fn missing(&self, role: &str) -> cryptosim_text::Refusal {
        let (name, cure) = (self.standard.name, "if several end so, give the bus a `prefix`");
        refuse!(Missing, "core", "the {name} bus needs one port whose name ends in {role}; {cure}")
    }
}
