//! Sweeps over designs and sizes, as `cryptosim explore` makes them.
//!
//! A [`Study`] has the keys of a study file: lists to sweep, such as `arch`, `bits` and `s`, and
//! limits, such as `max_area` and `max_dsps`. Running it gives a [`Point`] for each design at each size.
//!
//! ```
//! use cryptosim::explore::Study;
//!
//! let study = Study::new().with("arch", "serial")?.with("bits", "2048")?.with("max_area", "10000")?;
//! let sweep = study.run()?;
//! let best = sweep.best().next().expect("some design fits");
//! assert_eq!((best.number("s"), best.crt, best.cores), (Some(69), true, 4));
//! # Ok::<(), cryptosim::explore::Error>(())
//! ```

use cryptosim_catalog::Choice;
use cryptosim_explore::sweep::{self, Row};
use cryptosim_text::respell;

use crate::timing::{Figure, Resources, Table};

/// What to sweep and what to ask. A key that is not set has the default of `cryptosim explore`.
#[derive(Clone, Debug, Default)]
pub struct Study(sweep::Study);

impl Study {
    /// All the RSA designs at their usual sizes, with no limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the TOML text of a study file.
    pub fn parse(text: &str) -> Result<Self, Error> {
        sweep::Study::parse(text).map(Self).map_err(|cause| Error::new(None, cause))
    }

    /// Sets `key` from the `text` that its flag would take, such as `1024,2048`, `1..16` or `50ms`.
    pub fn with(mut self, key: &str, text: &str) -> Result<Self, Error> {
        self.0.set(key, text).map_err(|cause| Error::new(Some(key), format!("{key}: {cause}")))?;
        Ok(self)
    }

    /// Works out every point, with the shipped table of its `device`, or else of each design.
    pub fn run(&self) -> Result<Sweep, Error> {
        self.sweep(None)
    }

    /// The same with those of your own `table`. A design that it gives no clock for is left out.
    pub fn run_with(&self, table: &Table) -> Result<Sweep, Error> {
        self.sweep(Some(table))
    }

    fn sweep(&self, table: Option<&Table>) -> Result<Sweep, Error> {
        let (mut study, table) = (self.0.clone(), table.map(cryptosim_catalog::timing::rows));
        study.settle(table).map_err(Error::of_sweep)?;
        let sweep = sweep::Sweep::run(&study, table).map_err(Error::of_sweep)?;
        Ok(Sweep {
            points: sweep.rows.iter().map(Point::new).collect(),
            best: sweep.answers().map(Point::new).collect(),
            nearest: sweep.nearest().map(Point::new).collect(),
        })
    }
}

/// What a study came to.
#[derive(Clone, Debug)]
pub struct Sweep {
    points: Vec<Point>,
    best: Vec<Point>,
    nearest: Vec<Point>,
}

impl Sweep {
    /// The points that the study lists, then the counts of cores that its limits call for, and then
    /// any better answers among the values that it leaves open.
    pub fn points(&self) -> impl ExactSizeIterator<Item = &Point> {
        self.points.iter()
    }

    /// The best point within the limits for each task and unit of area. There may be none.
    pub fn best(&self) -> impl ExactSizeIterator<Item = &Point> {
        self.best.iter()
    }

    /// For each task that has no best point, the one that comes nearest.
    pub fn nearest(&self) -> impl ExactSizeIterator<Item = &Point> {
        self.nearest.iter()
    }
}

/// One design at one size, with its figures.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Point {
    /// What it computes, such as `RSA-2048 signatures`. Only points of one task are compared.
    pub task: String,
    /// The design in a few words for people, such as `engine S=64 CRT x8`.
    pub label: String,
    /// The architecture, as the key `arch` names it.
    pub arch: &'static str,
    /// The length of the key or the field.
    pub bits: usize,
    /// Whether an operation is two half-size exponentiations.
    pub crt: bool,
    /// An engine's processors, or the copies of any other design side by side.
    pub cores: usize,
    /// The cycles from request to result: a closed form for RSA, and counted for a curve.
    pub cycles: u64,
    /// The clock period in nanoseconds.
    pub clock: Figure,
    /// The area of all its cores, if the table gives one.
    pub area: Option<Figure>,
    /// The table's unit of that area, before any conversion.
    pub area_unit: String,
    /// The cells of all its cores, as far as the table counts them.
    pub resources: Resources,
    /// The time from request to result. A comb's precomputation counts, unless `fixed_point` is set.
    pub latency_ms: f64,
    /// The throughput of all its cores together.
    pub ops_per_second: f64,
    /// Whether it meets the study's limits and fits its chip.
    pub is_feasible: bool,
    /// How many chips with this point on each would meet the limits, if any number would.
    pub chips: Option<u64>,
    /// Whether its cycles depend on the secret. It is then feasible only if the study names it.
    pub is_variable_time: bool,
    /// Whether no point of its task and unit is as good in area, latency and throughput, and better in one.
    pub is_on_front: bool,
    choice: Choice,
}

impl Point {
    fn new(row: &Row) -> Self {
        Self {
            task: row.task.clone(),
            label: row.point.describe(),
            arch: row.point.choice.arch().name(),
            bits: row.point.bits,
            crt: row.point.crt,
            cores: row.point.cores,
            cycles: row.work.cycles,
            resources: row.usage.resources,
            clock: row.clock.clone(),
            area: row.area.clone(),
            area_unit: row.area_unit.clone(),
            latency_ms: row.latency_ms,
            ops_per_second: row.throughput,
            is_feasible: row.is_feasible(),
            chips: row.chips(),
            is_variable_time: row.work.is_average(),
            is_on_front: row.is_on_front,
            choice: row.point.choice,
        }
    }

    /// The value of a parameter such as `s` or `radix`, if the design has it and it takes numbers.
    pub fn number(&self, parameter: &str) -> Option<usize> {
        self.choice.number(parameter)
    }

    /// The value of one such as `variant` or `algorithm`, which takes words.
    pub fn word(&self, parameter: &str) -> Option<&str> {
        self.choice.word(parameter)
    }
}

/// Why a study was refused. Its message gives the cause and the cure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    key: Option<String>,
    message: String,
}

impl Error {
    fn new(key: Option<&str>, cause: impl ToString) -> Self {
        let message = respell(&cause.to_string(), |key| format!("`{key}`"));
        Self { key: key.map(str::to_owned), message }
    }

    fn of_sweep(cause: cryptosim_explore::Error) -> Self {
        match &cause {
            cryptosim_explore::Error::Refused(refusal) => Self::new(Some(refusal.parameter), cause),
            _ => Self::new(None, cause),
        }
    }

    /// The key to change, where one is known to be at fault; `timing` for the table.
    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }
}
