//! What to sweep and what to ask, from flags or from a file. Both go through [`Study::set`].

use std::collections::BTreeMap;

use cryptosim_catalog::ecc::{Algorithm, Curve};
use cryptosim_catalog::spec::Controller;
use cryptosim_reference::number;
use cryptosim_text::{FileError, Toml};
use cryptosim_timing::{Table, area_unit};
use toml::{Spanned, Value};

use crate::Error;

const ARCHITECTURES: [&str; 6] =
    ["serial", "carry-save", "systolic", "accelerator", "engine", "ecc"];
const KEYS: &str = "arch, bits, s, variant, crt, cores, radix, window, arrays, curve, multipliers, algorithm, op, \
                    max_area, area_unit, convert, max_latency, min_throughput, best";
const LONGEST_LIST: usize = 4096;

/// What the answer is the best in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Objective {
    Throughput,
    Area,
    Latency,
}

/// Each list is an axis of the sweep. The manual defines them.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Study {
    pub(crate) arch: Vec<&'static str>,
    pub(crate) bits: Vec<usize>,
    pub(crate) s: Vec<usize>,
    pub(crate) variant: Vec<Controller>,
    pub(crate) crt: Vec<bool>,
    pub(crate) cores: Option<Vec<usize>>,
    pub(crate) radix: Vec<usize>,
    pub(crate) window: Vec<usize>,
    pub(crate) arrays: Vec<usize>,
    pub(crate) curve: Vec<Curve>,
    pub(crate) multipliers: Vec<usize>,
    pub(crate) algorithm: Vec<Algorithm>,
    /// Whether the exponent is 65537, and not a private one.
    pub(crate) verifies: bool,
    pub max_area: Option<f64>,
    /// The unit of `max_area` and of the conversions.
    pub area_unit: &'static str,
    /// What one of another unit counts as.
    pub conversions: Vec<(&'static str, f64)>,
    pub max_latency_ms: Option<f64>,
    pub min_throughput: Option<f64>,
    best: Option<Objective>,
    /// The keys that were set.
    given: Vec<String>,
    /// The units that `area_unit` and `max_area` named.
    named_units: [Option<&'static str>; 2],
}

impl Default for Study {
    fn default() -> Self {
        Self {
            arch: ARCHITECTURES[..5].into(),
            bits: vec![512, 1024, 2048, 4096],
            s: vec![32, 64, 128, 256],
            variant: vec![Controller::Saggese],
            crt: vec![false, true],
            cores: None,
            radix: vec![2, 16],
            window: vec![1, 4],
            arrays: vec![1, 2],
            curve: Vec::from_iter(Curve::named("P-256")),
            multipliers: vec![1, 2, 3, 4],
            algorithm: vec![Algorithm::LimLee],
            verifies: false,
            max_area: None,
            area_unit: "slices",
            conversions: Vec::new(),
            max_latency_ms: None,
            min_throughput: None,
            best: None,
            given: Vec::new(),
            named_units: [None; 2],
        }
    }
}

fn list<T: PartialEq>(
    text: &str,
    item: impl Fn(&str) -> Result<Vec<T>, String>,
) -> Result<Vec<T>, String> {
    let mut all = Vec::new();
    for part in text.split(',') {
        for item in item(part.trim())? {
            if all.len() == LONGEST_LIST {
                return Err(format!("a list has at most {LONGEST_LIST} values"));
            }
            all.extend((!all.contains(&item)).then_some(item));
        }
    }
    Ok(all)
}

/// Numbers, and ranges with both ends included.
fn numbers(text: &str) -> Result<Vec<usize>, String> {
    let one = |text: &str| {
        usize::try_from(number::parse(text).map_err(|it| it.to_string())?)
            .map_err(|_| "a number is too large".to_owned())
    };
    list(text, |part| {
        let (from, to) = part.split_once("..").unwrap_or((part, part));
        let range: Vec<usize> =
            (one(from)?..=one(to.trim_start_matches('='))?).take(LONGEST_LIST + 1).collect();
        if range.is_empty() { Err(format!("{part} ends before it starts")) } else { Ok(range) }
    })
}

fn word<T: Copy>(text: &str, known: &[(&str, T)]) -> Result<T, String> {
    let found = known.iter().find(|it| it.0.eq_ignore_ascii_case(&text.trim().replace('_', "-")));
    found.map(|it| it.1).ok_or_else(|| {
        format!(
            "{text:?} is none of {}",
            known.iter().map(|it| it.0).collect::<Vec<_>>().join(", ")
        )
    })
}

fn words<T: Copy + PartialEq>(text: &str, known: &[(&str, T)]) -> Result<Vec<T>, String> {
    list(text, |part| Ok(vec![word(part, known)?]))
}

/// A positive number, and the unit after it.
fn quantity(text: &str) -> Result<(f64, &str), String> {
    let (digits, unit) = text.trim().split_at(
        text.trim().find(|c: char| c.is_alphabetic() || c == '/').unwrap_or(text.trim().len()),
    );
    let value =
        digits.replace(['_', ' '], "").parse().ok().filter(|&it: &f64| it > 0.0 && it.is_finite());
    Ok((
        value
            .ok_or_else(|| format!("{text:?} is not a positive number; write it without commas"))?,
        unit.trim(),
    ))
}

impl Study {
    /// Sets `key` from `text`, in which commas separate the items of a list.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), String> {
        const YES_NO: [(&str, bool); 6] = [
            ("no", false),
            ("yes", true),
            ("false", false),
            ("true", true),
            ("off", false),
            ("on", true),
        ];
        let key = key.to_lowercase().replace('-', "_");
        match key.as_str() {
            "arch" => self.arch = words(text, &ARCHITECTURES.map(|name| (name, name)))?,
            "bits" => self.bits = numbers(text)?,
            "s" => self.s = numbers(text)?,
            "variant" => {
                self.variant = words(
                    text,
                    &[("saggese", Controller::Saggese), ("cilardo", Controller::Cilardo)],
                )?
            }
            "crt" => self.crt = words(text, &YES_NO)?,
            "cores" => self.cores = Some(numbers(text)?),
            "radix" => self.radix = numbers(text)?,
            "window" => self.window = numbers(text)?,
            "arrays" => self.arrays = numbers(text)?,
            "curve" => {
                self.curve = list(text, |name| {
                    Ok(vec![
                        Curve::named(name)
                            .ok_or_else(|| format!("{name:?} is no built-in curve"))?,
                    ])
                })?
            }
            "multipliers" => self.multipliers = numbers(text)?,
            "algorithm" => {
                self.algorithm =
                    words(text, &[("lim-lee", Algorithm::LimLee), ("ladder", Algorithm::Ladder)])?
            }
            "op" => {
                self.verifies = word(
                    text,
                    &[("sign", false), ("decrypt", false), ("verify", true), ("encrypt", true)],
                )?
            }
            "area_unit" => self.named_units[0] = Some(area_unit(text)?),
            "max_area" => {
                let (area, unit) = quantity(text)?;
                self.max_area = Some(area);
                self.named_units[1] = (!unit.is_empty()).then(|| area_unit(unit)).transpose()?;
            }
            "convert" => {
                self.conversions = list(text, |part| {
                    let (unit, factor) =
                        part.split_once('=').ok_or("write a conversion as LUTs=0.5")?;
                    let (factor, rest) = quantity(factor)?;
                    word(rest, &[("", ())])
                        .map_err(|_| "write a conversion as LUTs=0.5, without a second unit")?;
                    Ok(vec![(area_unit(unit)?, factor)])
                })?;
            }
            "max_latency" => {
                let (time, unit) = quantity(text)?;
                self.max_latency_ms = Some(
                    time * word(
                        unit,
                        &[("ms", 1.0), ("s", 1e3), ("us", 1e-3), ("µs", 1e-3), ("", 1.0)],
                    )?,
                );
            }
            "min_throughput" => {
                let (rate, unit) = quantity(text)?;
                self.min_throughput = Some(rate * word(unit, &[("/s", 1.0), ("", 1.0)])?);
            }
            "best" => {
                self.best = Some(word(
                    text,
                    &[
                        ("throughput", Objective::Throughput),
                        ("area", Objective::Area),
                        ("latency", Objective::Latency),
                    ],
                )?)
            }
            _ => return Err(format!("it is unknown; the keys are {KEYS}")),
        }
        self.given.push(key);
        Ok(())
    }

    /// Settles the unit, which is the `table`'s unless one was named, and refuses what would be ignored.
    pub fn settle(&mut self, table: Option<&Table>) -> Result<(), Error> {
        let refuse = |message: String| Err(Error::Invalid(message));
        if let [Some(unit), Some(limit)] = self.named_units
            && unit != limit
        {
            return refuse(format!(
                "--area-unit is {unit}, and --max-area is in {limit}; give one of them"
            ));
        }
        let of_table = table.and_then(|table| area_unit(table.unit()).ok());
        self.area_unit =
            self.named_units[0].or(self.named_units[1]).or(of_table).unwrap_or(self.area_unit);
        let units: Vec<&str> =
            self.conversions.iter().map(|it| it.0).chain([self.area_unit]).collect();
        if (1..units.len()).any(|index| units[..index].contains(&units[index])) {
            return refuse(format!("--convert takes each unit but {} once", self.area_unit));
        }
        let owners: [(&[&str], &[&str]); 4] = [
            (&["s", "variant"], &["serial", "accelerator", "engine"]),
            (&["radix", "window", "arrays"], &["systolic"]),
            (&["curve", "multipliers", "algorithm"], &["ecc"]),
            (&["bits", "crt", "op"], &ARCHITECTURES[..5]),
        ];
        for (keys, owners) in
            owners.into_iter().filter(|(_, owners)| !self.arch.iter().any(|it| owners.contains(it)))
        {
            if let Some(key) = self.given.iter().find(|key| keys.contains(&key.as_str())) {
                return refuse(format!(
                    "--{key} is for --arch {}; add that, or leave it out",
                    owners.join(", ")
                ));
            }
        }
        if self.verifies && self.crt == [true] {
            return refuse("CRT is a way to sign; leave out --crt or --op verify".into());
        }
        Ok(())
    }

    /// Reads a study from TOML.
    pub fn parse(text: &str) -> Result<Self, FileError> {
        fn plain(value: &Value) -> String {
            match value {
                Value::String(text) => text.clone(),
                Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(","),
                Value::Table(pairs) => pairs
                    .iter()
                    .map(|(key, it)| format!("{key}={}", plain(it)))
                    .collect::<Vec<_>>()
                    .join(","),
                other => other.to_string(),
            }
        }
        let (source, mut study) = (Toml::new(text), Self::default());
        let entries: BTreeMap<Spanned<String>, Value> = source.parse()?;
        if entries.is_empty() {
            return Err(
                source.error(None, "it sets nothing; add a line such as bits = [1024, 2048]")
            );
        }
        for (key, value) in entries.iter().filter(|(key, _)| key.get_ref() != "format") {
            let outcome = study.set(key.get_ref(), &plain(value));
            outcome.map_err(|cause| {
                source.error(Some(key.span().start), format!("{}: {cause}", key.get_ref()))
            })?;
        }
        Ok(study)
    }

    /// What was asked for, or else what the limits leave open.
    pub fn objective(&self) -> Objective {
        let needs_speed = self.max_latency_ms.is_some() || self.min_throughput.is_some();
        self.best.unwrap_or(if needs_speed && self.max_area.is_none() {
            Objective::Area
        } else {
            Objective::Throughput
        })
    }

    /// What an area in `unit` is ranked in, and the factor to that.
    pub(crate) fn ranked_in(&self, unit: &str) -> (String, f64) {
        let conversion = self.conversions.iter().find(|it| it.0 == unit && unit != self.area_unit);
        conversion.map_or((unit.to_owned(), 1.0), |it| (self.area_unit.to_owned(), it.1))
    }
}
