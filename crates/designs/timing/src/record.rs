//! A table that synthesis fills. Each design has a row for each block, and then a total.

use cryptosim_text::FileError;

use crate::row::Row;
use crate::table::{MOST_ROWS, RawTable};
use crate::write::{Contents, capacities, cells};
use crate::{Device, Resource, Resources};

const TOTAL: &str = "Total";

const COMMENT: &str = "\
# Written by `cryptosim synth`, which adds to this file and will not if it has been edited.
# A block's t_ck_ns is the longest path that ends in it. A total is the whole design.";

/// A design, as a table's rows name it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Build {
    /// Its value of the `arch` column.
    pub arch: &'static str,
    /// The longest modulus that it holds.
    pub bits: usize,
    /// S, if that can be chosen.
    pub word_bits: Option<usize>,
    /// Its multipliers or elements, if their number can be chosen.
    pub units: Option<usize>,
    /// Its other parameters.
    pub options: Vec<(&'static str, String)>,
}

/// What one design came to.
#[derive(Clone, Debug, PartialEq)]
pub struct Measurement {
    /// From the placement with the median clock.
    pub blocks: Vec<MeasuredBlock>,
    /// Each seed of the placer, with the whole design's period.
    pub periods_ns: Vec<(u32, f64)>,
}

/// One block of it.
#[derive(Clone, Debug, PartialEq)]
pub struct MeasuredBlock {
    /// What reports call it.
    pub name: String,
    /// Whether the design has one for each of its units. The figures are for all of them.
    pub each: bool,
    /// The longest path that ends in it.
    pub t_ck_ns: Option<f64>,
    /// On an ASIC, its gate equivalents.
    pub area: Option<f64>,
    /// On an FPGA, its cells.
    pub resources: Resources,
}

/// What designs are measured on.
#[derive(Clone, Debug)]
pub struct Technology {
    /// What reports call it.
    pub title: String,
    /// That of a chip. A library of standard cells has none, and its areas are gate equivalents.
    pub capacity: Option<Resources>,
}

impl From<&Device> for Technology {
    fn from(device: &Device) -> Self {
        Self { title: device.title.to_owned(), capacity: Some(device.capacity) }
    }
}

impl Measurement {
    /// The block in which the longest path ends, and that path's delay.
    pub fn clock(&self) -> Option<(&str, f64)> {
        let timed = self.blocks.iter().filter_map(|block| Some((&*block.name, block.t_ck_ns?)));
        timed.reduce(|slowest, next| if next.1 > slowest.1 { next } else { slowest })
    }

    /// The gate equivalents of the whole design.
    pub fn area(&self) -> Option<f64> {
        self.blocks.iter().map(|block| block.area).sum()
    }

    /// The cells of the whole design.
    pub fn resources(&self) -> Resources {
        Resource::total(self.blocks.iter().map(|block| block.resources))
    }
}

/// The designs that one set of tools has measured on one chip.
pub struct Record {
    technology: Technology,
    tools: String,
    rows: Vec<Row>,
}

impl Build {
    fn row(&self, name: &str, t_ck_ns: Option<f64>, resources: Resources) -> Row {
        let pairs = self.options.iter().map(|(name, value)| format!("{name}={value} "));
        let mut row = Row {
            arch: Some(self.arch.to_owned()),
            name: name.to_owned(),
            s: self.word_bits.map(|bits| bits as u32),
            bits: Some(self.bits as u32),
            units: self.units.map(|units| units as u32),
            options: pairs.collect(),
            t_ck_ns,
            ..Row::default()
        };
        for kind in Resource::ALL {
            *row.count_mut(kind) = kind.of(resources).map(|count| count as f64);
        }
        row.tidy();
        row
    }

    fn has(&self) -> impl Fn(&Row) -> bool {
        let own = self.row(TOTAL, None, Resources::default());
        move |row| row.arch == own.arch && row.is_beside(&own)
    }
}

impl Record {
    /// The most designs that fit a table, if each has no more blocks than ours have.
    pub const MOST_DESIGNS: usize = MOST_ROWS / 8;

    /// With no design yet.
    pub fn new(technology: Technology, tools: String) -> Self {
        Self { technology, tools, rows: Vec::new() }
    }

    /// Takes in the rows of the file `name`, which must have this record's chip and tools.
    pub fn resume(&mut self, text: &str, name: &str) -> Result<(), FileError> {
        let draft = RawTable::parse(text, name)?;
        let refuse = |message: String| Err(FileError::new(None, message + "; choose another file"));
        match (draft.tools, draft.device) {
            (None, _) => refuse("`cryptosim synth` did not write it".to_owned()),
            (Some(tools), _) if tools != self.tools => {
                refuse(format!("it was made with {tools}, and these are {}", self.tools))
            }
            (_, device) if device.as_deref() != Some(&self.technology.title) => {
                refuse(format!("it is for the {}", device.unwrap_or_default()))
            }
            _ => {
                self.rows = draft.rows.into_iter().map(|(_, row)| row).collect();
                Ok(())
            }
        }
    }

    /// How many designs it has.
    pub fn designs(&self) -> usize {
        self.rows.iter().filter(|row| row.name == TOTAL).count()
    }

    /// What `build` came to, if it has been measured.
    pub fn find(&self, build: &Build) -> Option<Measurement> {
        let has = build.has();
        let rows: Vec<&Row> = self.rows.iter().filter(|row| has(row)).collect();
        let (total, blocks) = rows.split_last()?;
        let block = |row: &&Row| MeasuredBlock {
            name: row.name.clone(),
            each: row.each,
            t_ck_ns: row.t_ck_ns,
            area: row.area,
            resources: Resource::gather(|kind| row.count(kind).map(|count| count as u64)),
        };
        Some(Measurement {
            blocks: blocks.iter().map(block).collect(),
            periods_ns: total.seeds.iter().copied().zip(total.periods_ns.clone()).collect(),
        })
    }

    /// Puts `measurement` in the place of any earlier one of `build`.
    pub fn add(&mut self, build: &Build, measurement: &Measurement) {
        let has = build.has();
        self.rows.retain(|row| !has(row));
        self.rows.extend(measurement.blocks.iter().map(|block| Row {
            each: block.each,
            area: block.area,
            ..build.row(&block.name, block.t_ck_ns, block.resources)
        }));
        let (critical, period) = measurement.clock().unzip();
        let (seeds, periods_ns) = measurement.periods_ns.iter().copied().unzip();
        let total = build.row(TOTAL, period, measurement.resources());
        let (critical, area) = (critical.map(str::to_owned), measurement.area());
        self.rows.push(Row { critical, seeds, periods_ns, area, ..total });
        // The order in which designs finish must not show. The sort is stable, so totals stay last.
        self.rows.sort_by_key(|it| (it.arch.clone(), it.options.clone(), it.s, it.bits, it.units));
    }

    fn contents(&self) -> Contents {
        let Technology { title, capacity } = &self.technology;
        let mut head =
            vec![("device", title.as_str().into()), ("tools", self.tools.as_str().into())];
        head.extend(capacity.map_or(vec![("area_unit", "GE".into())], capacities));
        Contents { head, rows: self.rows.iter().map(cells).collect() }
    }

    /// In TOML.
    pub fn to_toml(&self) -> String {
        self.contents().toml(COMMENT)
    }

    /// As rows of cells under a header.
    pub fn to_cells(&self) -> Vec<Vec<String>> {
        self.contents().grid()
    }
}
