//! Clock and area, as every design reports them.

use cryptosim_catalog::system::System;
use cryptosim_text::numbers::grouped;
use cryptosim_text::require;
use cryptosim_timing::{Basis, Block, Estimate, Figure, Resource, Resources, Table, Usage};
use serde::Serialize;

use crate::fields::{Named, as_word};
use crate::{Observer, Result};

/// What a timing table says of a design. Flattened into a report, it gives `clock` and `area`, and
/// `resources` where the table counts them.
#[derive(Clone, Debug, Serialize)]
pub struct Hardware {
    /// The chip that the table is for.
    #[serde(skip)]
    pub device: Option<String>,
    /// `None` if the table gives no period.
    pub clock: Option<Clock>,
    /// `None` if the table gives no area.
    pub area: Option<Area>,
    /// The block RAMs of an accelerator or an engine.
    #[serde(skip)]
    pub memories: Option<Memories>,
    /// What it takes of the chip.
    #[serde(
        rename = "resources",
        serialize_with = "resources",
        skip_serializing_if = "is_uncounted"
    )]
    pub usage: Usage,
}

fn resources<S: serde::Serializer>(usage: &Usage, serializer: S) -> Result<S::Ok, S::Error> {
    usage.resources.serialize(serializer)
}

fn is_uncounted(usage: &Usage) -> bool {
    is_unknown(&usage.resources)
}

pub(crate) fn is_unknown(resources: &Resources) -> bool {
    *resources == Resources::default()
}

/// Each known count with its name, as in `900 LUTs, 2 DSPs`.
pub fn counts(resources: Resources) -> String {
    let count =
        |kind: Resource| Some(format!("{} {}", grouped(kind.of(resources)?), kind.plural()));
    Resource::ALL.into_iter().filter_map(count).collect::<Vec<_>>().join(", ")
}

/// The clock that the design's cycles are counted in.
#[derive(Clone, Debug, Serialize)]
pub struct Clock {
    /// T_CK of the slowest block; in a system, with the margin.
    pub period_ns: f64,
    /// The name of that block.
    pub limited_by: String,
    /// Where the period comes from.
    #[serde(flatten)]
    pub provenance: Provenance,
    /// The second clock of an accelerator or an engine.
    #[serde(flatten)]
    pub slow: Option<SlowClock>,
}

/// A system's bus clock, which is divided from the processors' clock.
#[derive(Clone, Debug, Serialize)]
pub struct SlowClock {
    /// What integration adds to the fast period.
    pub margin_ns: f64,
    /// The divider Q.
    pub q: f64,
    /// Q fast periods.
    pub slow_period_ns: f64,
    /// The slowest block on this clock and its T_CK, if the table has one.
    #[serde(skip)]
    pub limit: Option<(String, f64)>,
}

/// The area of all the hardware that a run uses.
#[derive(Clone, Debug, Serialize)]
pub struct Area {
    /// The sum over the blocks.
    pub value: f64,
    /// The table's unit, such as slices.
    pub unit: String,
    /// Each block's share.
    pub blocks: Named<f64>,
    /// Where the least certain share comes from.
    #[serde(flatten)]
    pub provenance: Provenance,
    /// A system's block RAMs, which the value leaves out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brams: Option<usize>,
}

/// Where a figure comes from.
#[derive(Clone, Debug, Serialize)]
pub struct Provenance {
    /// How it was obtained.
    #[serde(serialize_with = "as_word")]
    pub basis: Basis,
    /// The paper and table, or the file, that it rests on.
    pub source: String,
}

/// A system's block RAMs of 4,096 bits.
#[derive(Clone, Debug)]
pub struct Memories {
    /// How many there are in all.
    pub total: usize,
    /// How many each store and buffer takes.
    pub blocks: Named<usize>,
    /// The entries V of the key store.
    pub keys: usize,
}

impl From<&Figure> for Provenance {
    fn from(figure: &Figure) -> Self {
        Self { basis: figure.basis, source: figure.source.clone() }
    }
}

impl Hardware {
    /// The bare design called `name`. Refuses a user's `table` that says nothing about it.
    pub(crate) fn bare(timing: &Estimate, table: Option<&Table>, name: &str) -> Result<Self> {
        require!(
            table.is_none() || !timing.blocks.is_empty(),
            Unusable,
            "timing",
            "the timing table has no block for this design with these options; it needs rows with arch = {name:?} or without arch, at this S and these options or at two others"
        );
        let clock = timing.clock().map(|(block, period)| Clock {
            period_ns: period.value,
            limited_by: block.to_owned(),
            provenance: period.into(),
            slow: None,
        });
        let (device, usage) = (timing.device.clone(), Usage::of(timing));
        Ok(Self { device, clock, area: area(timing), memories: None, usage })
    }

    /// An accelerator or an engine.
    pub(crate) fn of_system(system: &System) -> Self {
        let System { clocks, config, blocks, .. } = system;
        let slow = SlowClock {
            margin_ns: clocks.margin_ns,
            q: clocks.divider,
            slow_period_ns: system.time_ns(config.slow_halves) / 2.0,
            limit: clocks.slow_limit.clone(),
        };
        let clock = Clock {
            period_ns: clocks.fast.value,
            limited_by: clocks.limited_by.clone(),
            provenance: (&clocks.fast).into(),
            slow: Some(slow),
        };
        let total = config.brams().iter().map(|(_, count)| count).sum();
        Self {
            device: blocks.device.clone(),
            clock: Some(clock),
            area: area(blocks).map(|area| Area { brams: Some(total), ..area }),
            memories: Some(Memories {
                total,
                blocks: config.brams().into_iter().collect(),
                keys: config.keys,
            }),
            usage: system.usage(),
        }
    }

    /// This many `copies`, side by side.
    pub(crate) fn times(mut self, copies: usize) -> Self {
        if let Some(area) = &mut self.area {
            area.value *= copies as f64;
            area.blocks.0.iter_mut().for_each(|(_, share)| *share *= copies as f64);
            area.brams = area.brams.map(|count| count * copies);
        }
        if let Some(memories) = &mut self.memories {
            memories.total *= copies;
            memories.blocks.0.iter_mut().for_each(|(_, count)| *count *= copies);
        }
        Self { usage: self.usage.times(copies), ..self }
    }

    /// Says so if it does not fit its chip, or if its figures leave a part out.
    pub(crate) fn warn(&self, observer: &mut dyn Observer) {
        let shortages: Vec<String> = self.usage.shortages().map(ToString::to_string).collect();
        if !shortages.is_empty() {
            let (chip, needs) = (self.device.as_deref(), shortages.join(", and "));
            let chip = chip.unwrap_or("timing table's device");
            observer.note(&format!("this design does not fit the {chip}: it needs {needs}"));
        }
        if !self.usage.omitted.is_empty() {
            let parts = self.usage.omitted.join(" or ");
            observer.note(&format!(
                "the timing table has no rows for {parts}, so the whole area is unknown"
            ));
        }
    }

    /// The clock's period, if the table gives one.
    pub fn period_ns(&self) -> Option<f64> {
        self.clock.as_ref().map(|clock| clock.period_ns)
    }

    /// The time that `cycles` take, if the table gives a period.
    pub fn time_ns(&self, cycles: u64) -> Option<f64> {
        // Whole picoseconds keep binary fractions out of the JSON.
        self.period_ns().map(|period| (cycles as f64 * period * 1e3).round() / 1e3)
    }
}

fn area(timing: &Estimate) -> Option<Area> {
    let share = |block: &Block| Some((block.name.clone(), block.area.as_ref()?.value));
    timing.area().map(|whole| Area {
        value: whole.value,
        unit: timing.area_unit.clone(),
        blocks: timing.blocks.iter().filter_map(share).collect(),
        provenance: (&whole).into(),
        brams: None,
    })
}
