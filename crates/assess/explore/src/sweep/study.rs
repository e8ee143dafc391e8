//! What to sweep and what to ask, from flags or from a file. Both go through [`Study::set`].

use std::collections::BTreeMap;

use cryptosim_catalog::block::{self, Bus};
use cryptosim_catalog::ecc::Curve;
use cryptosim_catalog::pka::Purpose;
use cryptosim_catalog::{Arch, Flag, Operation};
use cryptosim_kernel::{Parameter, Setting};
use cryptosim_reference::{number, x25519};
use cryptosim_text::{FileError, Refusal, Toml, refuse, require, respell};
use cryptosim_timing::{Device, Resource, Table, area_unit};
use itertools::Itertools;
use toml::{Spanned, Value};

use super::security::{LEVELS, Level};
use super::values::{conversion, names, numbers, period_ns, quantity, scaled, word, words};
use super::{Area, Point, point};
use crate::Error;

/// Those beside the designs' own parameters.
const KEYS: &str = "arch, bits, crt, cores, curve, op, security, fixed_point, bus, device, clock, max_area, max_dsps, max_brams, area_unit, convert, max_latency, min_throughput, best";

const YES_OR_NO: [(&str, bool); 6] =
    [("no", false), ("yes", true), ("false", false), ("true", true), ("off", false), ("on", true)];
const PURPOSES: [(&str, Purpose); 5] = [
    ("sign", Purpose::Sign),
    ("decrypt", Purpose::Sign),
    ("verify", Purpose::Verify),
    ("encrypt", Purpose::Verify),
    ("ecdh", Purpose::Agree),
];

/// The refusal of a clock that is for no chip.
pub const CLOCK_NEEDS_TABLE: &str = "‹clock› is that of one chip; give ‹device› or ‹timing› too";

const OBJECTIVES: [(&str, Objective); 3] = [
    ("throughput", Objective::Throughput),
    ("area", Objective::Area),
    ("latency", Objective::Latency),
];
const MILLISECONDS: [(&str, f64); 5] =
    [("ms", 1.0), ("s", 1e3), ("us", 1e-3), ("µs", 1e-3), ("", 1.0)];

/// What gives the curve of a name.
pub type Curves<'a> = &'a dyn Fn(&str) -> Result<Curve, String>;

/// What the answer is the best in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    /// The most operations a second.
    Throughput,
    /// The least area.
    Area,
    /// The least time from request to result.
    Latency,
}

/// Each list is an axis of the sweep. The manual defines them.
#[derive(Clone, Debug)]
pub struct Study {
    pub(super) arch: Vec<Arch>,
    pub(super) bits: Vec<usize>,
    pub(super) crt: Vec<bool>,
    pub(super) cores: Option<Vec<usize>>,
    pub(super) curve: Vec<Curve>,
    /// Whether Curve25519 is listed beside those.
    pub(super) has_25519: bool,
    /// The values that were listed for the designs' own parameters, by name.
    listed: BTreeMap<&'static str, Vec<usize>>,
    /// What an operation is. RSA verifies with 65537, and signs with a private exponent.
    pub(super) purpose: Purpose,
    /// The level that chooses the key size and the curves, which are then ranked against each other.
    pub security: Option<Level>,
    /// Whether every multiplication has the same point, so that a comb's tables are made only once.
    pub is_point_fixed: bool,
    /// The chip whose shipped table is to be used.
    pub device: Option<&'static Device>,
    /// That of the user's clock.
    pub period_ns: Option<f64>,
    /// With one, every point is a block on it.
    pub bus: Option<Bus>,
    /// The parameters that the table cannot judge, with the values that they keep.
    pub(super) held: Vec<(&'static Parameter, Vec<usize>)>,
    /// Whether a parameter without a list has its usual sweep, and not its default alone.
    is_swept: bool,
    /// A design must fit it to be an answer.
    pub max_area: Option<f64>,
    /// Nor may it take more of these cells.
    pub max_cells: Vec<(Resource, u64)>,
    /// The unit of `max_area` and of the conversions.
    pub area_unit: &'static str,
    /// What one of another unit counts as.
    pub conversions: Vec<(&'static str, f64)>,
    /// An answer takes no longer for one operation.
    pub max_latency_ms: Option<f64>,
    /// An answer does at least this many operations a second.
    pub min_throughput: Option<f64>,
    best: Option<Objective>,
    /// The keys that were set.
    given: Vec<String>,
    /// What `area_unit` was set to, and what stood after `max_area`.
    chosen_unit: Option<&'static str>,
    limit_unit: Option<&'static str>,
}

impl Default for Study {
    fn default() -> Self {
        Self {
            arch: doing(Operation::Exponentiation),
            bits: vec![512, 1024, 2048, 4096],
            crt: vec![false, true],
            cores: None,
            curve: Vec::from_iter(Curve::named("P-256")),
            listed: BTreeMap::new(),
            has_25519: false,
            purpose: Purpose::Sign,
            security: None,
            is_point_fixed: false,
            device: None,
            period_ns: None,
            bus: None,
            held: Vec::new(),
            is_swept: true,
            max_area: None,
            max_cells: Vec::new(),
            area_unit: "slices",
            conversions: Vec::new(),
            max_latency_ms: None,
            min_throughput: None,
            best: None,
            given: Vec::new(),
            chosen_unit: None,
            limit_unit: None,
        }
    }
}

impl Study {
    /// A list of designs, for [`Self::designs`]. What it leaves out is as `run` has it.
    pub fn of_designs() -> Self {
        let (crt, cores, curve) = (vec![false], Some(vec![1]), Vec::new());
        // A table has one row for a signature engine, and a verifier's program is the longest.
        let purpose = Purpose::Verify;
        Self { bits: vec![1024], crt, cores, curve, purpose, is_swept: false, ..Self::default() }
    }

    /// Each design of such a list.
    pub fn designs(mut self) -> Result<Vec<Point>, Error> {
        // Here a size may stand for a curve.
        let has_sizes = self.has("bits");
        if self.bus.is_some() && !self.has("op") {
            self.purpose = Purpose::Sign;
        }
        self.given.retain(|key| key != "bits");
        self.settle(None)?;
        let (curves, others): (Vec<Arch>, _) =
            self.arch.iter().partition(|arch| !arch.does(Operation::Exponentiation));
        let mut points = point::listed(&Self { arch: others, ..self.clone() })?;
        let sizes: Vec<_> = self.bits.iter().map(|&bits| has_sizes.then_some(bits)).collect();
        for (bits, arch) in sizes.into_iter().cartesian_product(curves) {
            let usual = || arch.usual_curve(bits).map(|curve| vec![curve]);
            let is_named = self.has_25519 || !self.curve.is_empty();
            let curve = if is_named { self.curve.clone() } else { usual()? };
            let listed = point::listed(&Self { arch: vec![arch], curve, ..self.clone() })?;
            points
                .extend(listed.into_iter().map(|it| Point { bits: bits.unwrap_or(it.bits), ..it }));
        }
        Ok(points)
    }

    /// Reads a study from TOML.
    pub fn parse(text: &str) -> Result<Self, FileError> {
        Self::parse_with(text, &built_in)
    }

    /// The same with other `curves` than the built-in ones.
    pub fn parse_with(text: &str, curves: Curves<'_>) -> Result<Self, FileError> {
        let (source, mut study) = (Toml::new(text), Self::default());
        let entries: BTreeMap<Spanned<String>, Value> = source.parse()?;
        for (key, value) in entries.iter().filter(|(key, _)| key.get_ref() != "format") {
            let (offset, key) = (key.span().start, key.get_ref());
            let outcome = study.set_with(key, &as_flag(value), curves);
            outcome.map_err(|cause| source.error(Some(offset), format!("{key}: {cause}")))?;
        }
        if study.given.is_empty() {
            let message = "it sets nothing; add a line such as bits = [1024, 2048]";
            return Err(source.error(None, message));
        }
        Ok(study)
    }

    /// Sets `key` from `text`, in which commas or spaces separate the items of a list.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), String> {
        self.set_with(key, text, &built_in)
    }

    /// The same with other `curves` than the built-in ones.
    pub fn set_with(&mut self, key: &str, text: &str, curves: Curves<'_>) -> Result<(), String> {
        let key = key.to_lowercase().replace('-', "_");
        match key.as_str() {
            "arch" => self.arch = names(text, |name| name.parse().map_err(in_words))?,
            "bits" => self.bits = numbers(text)?,
            "crt" => self.crt = words(text, &YES_OR_NO)?,
            "cores" => self.cores = Some(numbers(text)?),
            "curve" => {
                let curve = |name: &str| (!x25519::is_name(name)).then(|| curves(name)).transpose();
                let listed = names(text, curve)?;
                self.has_25519 = listed.contains(&None);
                self.curve = listed.into_iter().flatten().collect();
            }
            "op" => self.purpose = word(text, &PURPOSES)?,
            "security" => self.security = Some(word(text, &LEVELS)?),
            "fixed_point" => self.is_point_fixed = word(text, &YES_OR_NO)?,
            "device" => self.device = Some(Device::named(text)?),
            "clock" => self.period_ns = Some(period_ns(text)?),
            "bus" => self.bus = Some(text.parse()?),
            "area_unit" => self.chosen_unit = Some(area_unit(text)?),
            "max_area" => {
                let (area, unit) = quantity(text)?;
                self.max_area = Some(area);
                self.limit_unit = (!unit.is_empty()).then(|| area_unit(unit)).transpose()?;
            }
            "max_dsps" => self.limit(Resource::Dsps, text)?,
            "max_brams" => self.limit(Resource::Brams, text)?,
            "convert" => self.conversions = names(text, conversion)?,
            "max_latency" => self.max_latency_ms = Some(scaled(text, &MILLISECONDS)?),
            "min_throughput" => {
                self.min_throughput = Some(scaled(text, &[("/s", 1.0), ("", 1.0)])?)
            }
            "best" => self.best = Some(word(text, &OBJECTIVES)?),
            other => {
                let flag = Flag::named(other).ok_or_else(|| {
                    let own: Vec<_> = Flag::all().iter().map(|flag| flag.name).collect();
                    format!("it is unknown; the keys are {}, {KEYS}", own.join(", "))
                })?;
                let word = |word: &str| Ok(flag.read(word).map_err(in_words)?.value);
                let takes_words = flag.words().next().is_some();
                let values = if takes_words { names(text, word) } else { numbers(text) };
                self.listed.insert(flag.name, values?);
            }
        }
        self.given.push(key);
        Ok(())
    }

    fn limit(&mut self, kind: Resource, text: &str) -> Result<(), String> {
        let most = number::count(text.trim()).map_err(|cause| cause.to_string())?;
        self.max_cells.retain(|&(other, _)| other != kind);
        self.max_cells.push((kind, most));
        self.max_cells.sort_by_key(|&(kind, _)| kind as usize);
        Ok(())
    }

    /// Settles the unit, which is the `table`'s unless one was named, and refuses what would be ignored.
    pub fn settle(&mut self, table: Option<&Table>) -> Result<(), Error> {
        require!(
            table.is_none() || self.device.is_none(),
            Inapplicable,
            "device",
            "‹device› and ‹timing› each give a table; leave one out"
        );
        self.choose_operations(table)?;
        if self.bus.is_some() {
            let is_named = self.names_arch();
            self.arch.retain(|&arch| is_named || block::part(arch).is_ok());
            self.arch.iter().try_for_each(|&arch| block::part(arch).map(drop))?;
        }
        self.hold(table)?;
        let unit = table.map(Table::unit).or(self.device.map(|_| Resource::Luts.plural()));
        let of_table = unit.and_then(|unit| area_unit(unit).ok());
        self.area_unit =
            self.chosen_unit.or(self.limit_unit).or(of_table).unwrap_or(self.area_unit);
        self.contradiction().map_or(Ok(()), |refusal| Err(refusal.into()))
    }

    /// Brings the signature engine in if the keys ask about whole operations on curves.
    fn choose_operations(&mut self, table: Option<&Table>) -> Result<(), Refusal> {
        let agrees = self.purpose == Purpose::Agree;
        if let Some(level) = self.security {
            require!(
                !self.has("bits") && !self.has("curve"),
                Inapplicable,
                "security",
                "‹security› chooses the key size and the curves; leave out ‹bits› and ‹curve›"
            );
            (self.bits, self.curve) =
                (vec![level.rsa_bits], Vec::from_iter(Curve::named(level.curve)));
            self.has_25519 = level.has_25519 && self.purpose != Purpose::Sign;
            // RSA and curves are compared on one chip.
            self.device = self.device.or(table.is_none().then(Device::usual));
        }
        let is_whole = self.security.is_some() || agrees || self.has("op") && self.has("curve");
        if is_whole && !self.names_arch() {
            let has_rsa = !agrees && (self.security.is_some() || self.has("bits"));
            self.arch.retain(|arch| has_rsa && arch.does(Operation::Exponentiation));
            self.arch.extend(doing(Operation::Protocols));
        }
        let any = |operation| self.arch.iter().any(|arch| arch.does(operation));
        require!(
            !any(Operation::Points)
                || !(any(Operation::Protocols) || self.security.is_some() || self.has_25519),
            Inapplicable,
            "arch",
            "‹arch› ecc only multiplies points of Weierstrass curves, which is no whole operation; use ‹arch› pka in its place"
        );
        require!(
            !agrees || !any(Operation::Exponentiation) && !any(Operation::Points),
            Inapplicable,
            "op",
            "‹op› ecdh is for ‹arch› pka alone"
        );
        Ok(())
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.given.iter().any(|it| it == key)
    }

    /// Whether the operation has no secret.
    pub(super) fn verifies(&self) -> bool {
        self.purpose == Purpose::Verify
    }

    fn contradiction(&self) -> Option<Refusal> {
        let unit = self.area_unit;
        if let Some(limit) = self.limit_unit.filter(|&limit| limit != unit) {
            return Some(refuse!(
                Inapplicable,
                "area_unit",
                "‹area_unit› is {unit}, and ‹max_area› is in {limit}; give one of them"
            ));
        }
        if !self.conversions.iter().map(|&(from, _)| from).chain([unit]).all_unique() {
            return Some(refuse!(Unusable, "convert", "‹convert› takes each unit but {unit} once"));
        }
        for key in &self.given {
            let owners = match key.as_str() {
                "fixed_point" => doing(Operation::Points),
                "bits" | "crt" => doing(Operation::Exponentiation),
                "curve" => [Operation::Points, Operation::Protocols].map(doing).concat(),
                "op" => [Operation::Exponentiation, Operation::Protocols].map(doing).concat(),
                other => Flag::named(other).map_or(Arch::ALL, |flag| &flag.owners).to_vec(),
            };
            if !self.arch.iter().any(|arch| owners.contains(arch)) {
                let owners = owners.iter().join(", ");
                return Some(refuse!(
                    Inapplicable,
                    "arch",
                    "‹{key}› is for ‹arch› {owners}; add that, or leave it out"
                ));
            }
        }
        (self.verifies() && self.crt == [true]).then(|| {
            refuse!(Inapplicable, "crt", "CRT is a way to sign; leave out ‹crt› or ‹op› verify")
        })
    }

    /// Whether the user gave values for `parameter`. If not, a search tries all.
    pub(super) fn lists(&self, parameter: &Parameter) -> bool {
        self.listed.contains_key(parameter.name)
    }

    /// Whether the user chose the architectures.
    pub(super) fn names_arch(&self) -> bool {
        self.has("arch")
    }

    /// Its default, or the value that a public exponent gets in place of that.
    pub(super) fn usual(&self, parameter: &'static Parameter) -> usize {
        let quicker = self.arch.iter().flat_map(|arch| arch.description().for_public_exponents);
        // A table has one row for a bare core, whatever its exponent.
        let is_public = self.verifies() && (self.is_swept || self.bus.is_some());
        quicker
            .filter(|it| is_public && it.parameter == parameter)
            .map(|it| it.value)
            .next()
            .unwrap_or(parameter.default)
    }

    /// The values to list for `parameter`. One that suits only another swept design's parameter of
    /// the same name is left to that design.
    pub(super) fn axis(&self, parameter: &'static Parameter) -> Vec<Setting> {
        let (alone, held) =
            ([self.usual(parameter)], self.held.iter().find(|it| it.0 == parameter));
        let usual = held.map_or(if self.is_swept { parameter.swept } else { &alone }, |it| &it.1);
        let values = self.listed.get(parameter.name).map_or(usual, Vec::as_slice);
        let all = || self.arch.iter().flat_map(|arch| arch.description().parameters);
        let suits = |it: &Parameter, value| it.values.nearest(value) == value;
        let is_anothers = |value| all().any(|it| it.name == parameter.name && suits(it, value));
        let own = values.iter().filter(|&&value| suits(parameter, value) || !is_anothers(value));
        own.map(|&value| Setting { parameter, value }).collect()
    }

    /// What was asked for, or else what the limits leave open.
    pub fn objective(&self) -> Objective {
        let limits_speed = self.max_latency_ms.is_some() || self.min_throughput.is_some();
        let is_area_open = limits_speed && self.max_area.is_none();
        self.best.unwrap_or(if is_area_open { Objective::Area } else { Objective::Throughput })
    }

    /// An area as it is ranked: in the study's unit if there is a conversion, or else in its own.
    pub(super) fn ranked(&self, value: f64, unit: &str) -> Area {
        match self.conversions.iter().find(|&&(from, _)| from == unit) {
            Some((_, factor)) => Area { unit: self.area_unit.to_owned(), value: value * factor },
            None => Area { unit: unit.to_owned(), value },
        }
    }
}

fn built_in(name: &str) -> Result<Curve, String> {
    Curve::named(name).ok_or(format!("{name:?} is no built-in curve"))
}

fn doing(operation: Operation) -> Vec<Arch> {
    Arch::ALL.iter().copied().filter(|arch| arch.does(operation)).collect()
}

fn in_words(refusal: Refusal) -> String {
    respell(&refusal.to_string(), str::to_owned)
}

/// A file's value as the flag of the same name has it.
fn as_flag(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_flag).join(","),
        Value::Table(pairs) => {
            pairs.iter().map(|(key, it)| format!("{key}={}", as_flag(it))).join(",")
        }
        other => other.to_string(),
    }
}
