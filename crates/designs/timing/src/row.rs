//! One block at one size.

use std::ops::RangeInclusive;

use cryptosim_text::one_or_many;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use crate::{Names, OptionName, Resource};

/// From one picosecond, the waveforms' resolution, to one millisecond.
const PERIODS_NS: RangeInclusive<f64> = 1e-3..=1e6;

pub(crate) const AREAS: RangeInclusive<f64> = 0.0..=1e15;

/// The clock that a row's T_CK limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LimitedClock {
    #[default]
    Fast,
    Slow,
    Both,
    /// No limit of its own: it is added to the slowest block of the fast clock.
    Margin,
}

impl LimitedClock {
    pub(crate) const ALL: [(&str, Self); 4] = [
        ("fast", Self::Fast),
        ("slow", Self::Slow),
        ("both", Self::Both),
        ("margin", Self::Margin),
    ];
}

/// One block at one size. A size that is left out does not matter to the block.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Row {
    pub(crate) arch: Option<String>,
    pub(crate) name: String,
    pub(crate) s: Option<u32>,
    pub(crate) bits: Option<u32>,
    /// The multipliers or elements of the design that was measured. With `each`, the figures are for all.
    pub(crate) units: Option<u32>,
    /// That design's other parameters, as in `depth=3 window=4`.
    #[serde(default)]
    pub(crate) options: String,
    pub(crate) t_ck_ns: Option<f64>,
    pub(crate) area: Option<f64>,
    pub(crate) luts: Option<f64>,
    pub(crate) ffs: Option<f64>,
    pub(crate) dsps: Option<f64>,
    pub(crate) brams: Option<f64>,
    #[serde(default)]
    pub(crate) calibrated: bool,
    /// Whether the area is that of one of the design's several multipliers or processors.
    #[serde(default)]
    pub(crate) each: bool,
    #[serde(default)]
    pub(crate) domain: LimitedClock,
    pub(crate) source: Option<String>,
    /// In a total: the block in which the longest path ends.
    pub(crate) critical: Option<String>,
    /// In a total: the placer's seeds, and the whole design's period with each.
    #[serde(default, deserialize_with = "one_or_many")]
    pub(crate) seeds: Vec<u32>,
    #[serde(default, deserialize_with = "one_or_many")]
    pub(crate) periods_ns: Vec<f64>,
    /// The table's first row of the same block. A search fits thousands of designs, so names are
    /// compared once.
    #[serde(skip)]
    pub(crate) block: usize,
    /// Its first row at the same sizes and options.
    #[serde(skip)]
    pub(crate) design: usize,
}

impl Row {
    /// Letter case, a final full stop and the Unicode spelling of a letter do not matter.
    pub(crate) fn is_block(&self, name: &str) -> bool {
        let [own, other] = [&*self.name, name].map(|name| name.trim_end_matches('.'));
        if own.is_ascii() && other.is_ascii() {
            return own.eq_ignore_ascii_case(other);
        }
        own.nfkc().flat_map(char::to_lowercase).eq(other.nfkc().flat_map(char::to_lowercase))
    }

    pub(crate) fn is_of(&self, parts: &[&str]) -> bool {
        self.arch.as_deref().is_none_or(|arch| parts.contains(&arch))
    }

    pub(crate) fn count(&self, kind: Resource) -> Option<f64> {
        [self.luts, self.ffs, self.dsps, self.brams][kind as usize]
    }

    pub(crate) fn count_mut(&mut self, kind: Resource) -> &mut Option<f64> {
        match kind {
            Resource::Luts => &mut self.luts,
            Resource::Ffs => &mut self.ffs,
            Resource::Dsps => &mut self.dsps,
            Resource::Brams => &mut self.brams,
        }
    }

    /// T_CK, the area, and each count.
    pub(crate) fn figures(&self) -> [Option<f64>; 6] {
        [self.t_ck_ns, self.area, self.luts, self.ffs, self.dsps, self.brams]
    }

    /// Whether it has a key that a table of areas alone has not.
    pub(crate) fn is_itemised(&self) -> bool {
        let has_count = Resource::ALL.into_iter().any(|kind| self.count(kind).is_some());
        has_count || self.units.is_some() || !self.options.is_empty()
    }

    /// Spells its texts in one way, so that they can be compared.
    pub(crate) fn tidy(&mut self) {
        self.name = self.name.trim().to_owned();
        self.arch = self.arch.as_ref().map(|arch| arch.trim().to_lowercase());
        let plain = self.options.to_lowercase().replace('_', "-").replace([',', ';'], " ");
        let joined = plain.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        let mut pairs: Vec<&str> = joined.split_whitespace().collect();
        pairs.sort_unstable();
        self.options = pairs.join(" ");
    }

    pub(crate) fn option(&self, name: &str) -> Option<&str> {
        self.options.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    /// Whether the two were measured on one design.
    pub(crate) fn is_beside(&self, other: &Self) -> bool {
        (self.s, self.bits, self.units) == (other.s, other.bits, other.units)
            && self.options == other.options
    }

    /// A shipped table has no `names` to keep to.
    pub(crate) fn fault(&self, has_area_unit: bool, names: Option<Names<'_>>) -> Option<String> {
        let is_option = |names: Names<'_>, pair: &str| {
            let (name, value) = pair.split_once('=').unwrap_or_default();
            let is_it = |&OptionName { name: own, words, .. }: &OptionName<'_>| {
                own == name
                    && (words.contains(&value) || words.is_empty() && value.parse::<u32>().is_ok())
            };
            names.options.iter().any(is_it) && self.option(name) == Some(value)
        };
        let has_options =
            |&names: &Names<'_>| self.options.split_whitespace().all(|pair| is_option(names, pair));
        let is_stray =
            |it: &&OptionName<'_>| self.option(it.name).is_some() && !self.is_of(it.parts);
        Some(if self.name.is_empty() {
            "needs a name".into()
        } else if let Some(names) = names.filter(|names| !self.is_of(names.parts)) {
            format!("has an unknown arch; use one of {}", names.parts.join(", "))
        } else if let Some(names) = names.filter(|names| !has_options(names)) {
            let spelled = |&OptionName { name, words, .. }: &OptionName<'_>| match words {
                [] => format!("{name}=N"),
                words => format!("{name}={}", words.join("|")),
            };
            let known: Vec<_> = names.options.iter().map(spelled).collect();
            format!("needs options such as depth=3, each once, from {}", known.join(", "))
        } else if let Some(OptionName { name, parts, .. }) =
            names.and_then(|names| names.options.iter().find(is_stray))
        {
            format!("has {name}, which its design lacks; that is an option of {}", parts.join(", "))
        } else if self.figures().iter().all(Option::is_none) {
            "needs t_ck_ns, area or both; luts, ffs, dsps and brams may stand for the area".into()
        } else if self.t_ck_ns.is_some_and(|period| !PERIODS_NS.contains(&period)) {
            format!("needs a t_ck_ns from {} to {}", PERIODS_NS.start(), PERIODS_NS.end())
        } else if self.figures()[1..].iter().flatten().any(|area| !AREAS.contains(area)) {
            "needs an area from 0 to 1e15".into()
        } else if self.area.is_some() && !has_area_unit {
            "has an area, so the table needs a line such as area_unit = \"slices\" at its top, or that column"
                .into()
        } else if self.s == Some(0) || self.bits == Some(0) {
            "needs s and bits above zero".into()
        } else if self.units == Some(0) {
            "needs units above zero".into()
        } else {
            return None;
        })
    }

    pub(crate) fn clash(&self, other: &Self) -> Option<String> {
        let same_arch = self.arch.is_none() || other.arch.is_none() || self.arch == other.arch;
        let same_figure =
            self.figures().into_iter().zip(other.figures()).any(|(a, b)| a.and(b).is_some());
        let shape = |row: &Self| (row.s.is_some(), row.bits.is_some());
        if !(same_arch && same_figure && self.is_block(&other.name)) {
            None
        } else if shape(self) != shape(other) {
            Some("has s or bits in some rows only; give it in all of them or in none".into())
        } else if self.units.is_some() != other.units.is_some() {
            Some("has units in some rows only; give it in all of them or in none".into())
        } else {
            self.is_beside(other).then(|| "is given twice at the same size; remove one row".into())
        }
    }
}
